"""Each function against its command, and against the options that the command declares."""

import inspect
import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import truehit
from truehit import Rule, _native
from truehit._arguments import NEGATED, RENAMED

TOWEL = {"aim": 20, "dodge": 16}
KANCOLLE = {"master": "start2.txt", "data": "tables"}


@pytest.mark.parametrize(("command", "declared"), _native.declared_arguments().items())
def test_a_function_has_just_the_options_of_its_command(command, declared):
    function = getattr(truehit, command.replace(" ", "_").replace("-", "_"))
    names = set(inspect.signature(function).parameters) - {"progress", "formulas"}
    renamed = RENAMED | NEGATED.get(command, {})
    assert {renamed.get(name, name) for name in names} == set(declared)


@pytest.mark.parametrize("name", truehit.__all__)
def test_everything_public_has_a_docstring(name):
    public = getattr(truehit, name)
    methods = [m for n, m in vars(public).items() if n[0] != "_" and inspect.isfunction(m)]
    assert all(each.__doc__ for each in [public, *methods])


def test_the_package_says_that_it_has_types_and_the_program_s_version(command_line):
    assert (Path(truehit.__file__).parent / "py.typed").exists()
    assert command_line("--version") == f"truehit {truehit.__version__}\n"
    assert Path(command_line("examples").strip()) == truehit.examples().resolve()


def test_run_gives_the_cases_of_the_command_line(command_json):
    result = truehit.run("ohr-wiki", set={"aim": range(5, 101, 5), "dodge": 16}, trials=10**5)
    line = "run|ohr-wiki|--set|aim=5..100:5|--set|dodge=16|--trials|1e5"
    assert json.loads(result.to_json())["cases"] == command_json(line)["cases"]
    assert result.passed
    assert result.cases[3].outputs["hit"].exact == pytest.approx(89 / 90, rel=1e-12)


@pytest.mark.parametrize(
    ("function", "line"),
    [
        (
            lambda: truehit.solve(
                "ohr-engine", set={"dodge": 40}, vary={"aim": (0, 99)}, want="hit >= 90%"
            ),
            "solve|ohr-engine|--set|dodge=40|--for|aim=0..99|--want|hit >= 90%",
        ),
        (
            lambda: truehit.solve(
                "ohr-engine",
                set="dodge=40",
                vary="aim=0..99",
                want=["hit >= 50%", "hit <= 90%"],
                formula=False,
            ),
            "solve|ohr-engine|--set|dodge=40|--for|aim=0..99|--want|hit >= 50%|--want|hit <= 90%"
            "|--no-formula",
        ),
        (
            lambda: truehit.explain("ohr-engine", set=TOWEL, trace=2, seed=7),
            "explain|ohr-engine|--set|aim=20|--set|dodge=16|--trace|2|--seed|7",
        ),
        (lambda: truehit.rate("6/10", confidence=0.9), "rate|6/10|--confidence|90%"),
        (truehit.rules, "rules"),
        (lambda: truehit.rules("wager"), "rules|wager"),
    ],
)
def test_a_report_is_that_of_the_command_line(function, line, command_json):
    assert function().to_dict() == command_json(line)


def test_run_ranks_cases_picks_one_and_gives_a_distribution():
    dice = {
        "rule": ["input n: int", "output total = dice(n, 2)"],
        "cases": [{"name": "one", "inputs": {"n": 1}}, {"name": "two", "inputs": {"n": 2}}],
    }
    assert truehit.run(dice, trials=0, sort="total").ranking == ("scenario/two", "scenario/one")
    frame = truehit.run(dice, trials=0, case="tw", distribution=True).to_pandas()
    assert list(frame["value"]) == [2, 3, 4]
    assert list(frame["at_least"]) == [1, 0.75, 0.25]


def test_flags_that_are_turned_round_have_their_effect():
    hit = truehit.run("ohr-wiki", set=TOWEL, trials=10, exact=False).cases[0].outputs.hit
    assert hit.exact is None
    assert hit.n == 10


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (0.25, [0.25]),
        ("25%", [0.25]),
        (Fraction(1, 3), [1 / 3]),
        (np.float32(0.5), [0.5]),
        (np.int64(2), [2]),
        (1e-300, [1e-300]),
        (range(9, 0, -4), [9, 5, 1]),
        ("0..1:0.5", [0, 0.5, 1]),
        ([1, "50%", Fraction(1, 4)], [1, 0.5, 0.25]),
        ((3, 1), [3, 1]),
        (np.linspace(0, 0.3, 4), list(np.linspace(0, 0.3, 4))),
        (pd.Series([4, 2]), [4, 2]),
    ],
)
def test_set_takes_numbers_and_sweeps_to_the_last_bit(value, expected):
    echo = Rule("input a.b.x: real\noutput y = a.b.x")
    result = truehit.run(echo, set={"a": {"b.x": value}}, trials=0)
    assert [case.inputs["a.b.x"] for case in result.cases] == expected


def test_set_takes_bools_choices_and_lists():
    rule = Rule("""
        input crit: bool
        input kind: "a, b" | "c"
        input foes: list of int
        output y = sum(foes) + (if crit then 100 else 0) + (if kind == "c" then 1000 else 0)""")

    def figures(**inputs):
        return [case.outputs.y.exact for case in truehit.run(rule, set=inputs, trials=0).cases]

    assert figures(crit=np.True_, kind="a, b", foes=np.array([1, 2])) == [103]
    assert figures(crit=False, kind=["a, b", "c"], foes=[]) == [0, 1000]
    assert figures(crit=False, kind="c", foes=([1, 2], [7])) == [1003, 1007]


def test_a_scenario_is_a_path_a_dict_a_rule_or_a_list_of_those(folder):
    die = Rule("input n: int = 6\noutput roll = dice(1, n)", name="die")
    (folder / "die.rule").write_text("output roll = 100")
    with_file = {"name": "file", "rule": "die.rule"}
    swept = {"rule": die, "sweep": {"n": np.array([2, 4])}}
    result = truehit.run([die, with_file, swept], trials=0)
    assert [(case.id, case.outputs.roll.exact) for case in result.cases] == [
        ("die", 3.5),
        ("file", 100),
        ("scenario-2[n=2]", 1.5),
        ("scenario-2[n=4]", 2.5),
    ]
    assert truehit.run(folder / "die.rule", trials=0).cases[0].outputs.roll.exact == 100


def test_a_rule_s_source_is_a_rule():
    source = truehit.rules("ohr-wiki", source=True)
    hit = truehit.run(source, set=TOWEL, trials=0).cases[0].outputs.hit
    assert hit.exact == pytest.approx(89 / 90)


def test_diff_and_a_baseline_take_results_and_files():
    def run(p, **options):
        return truehit.run(Rule(f"output hit = chance({p})"), trials=0, **options)

    run(0.5).save("old.json")
    assert truehit.diff("old.json", run(0.5)).passed
    assert truehit.diff(run(0.5), run(0.75)).moved[0].moves[0].change == 0.25
    moved = run(0.75, baseline="old.json")
    assert not moved.passed
    assert not moved.comparison.passed
    assert list(moved.to_pandas()["exact"]) == [0.75]
    assert run(0.75, baseline=run(0.5), tolerance=0.3).comparison.passed


@pytest.mark.parametrize(
    ("function", "line"),
    [
        (
            lambda: truehit.import_ohr("towel.rpg", hero="Bob", level=range(1, 9, 4), min_hit=0.6),
            "ohr|towel.rpg|--hero|Bob|--level|1,5|--min-hit|60%",
        ),
        (
            lambda: truehit.import_ohr(
                "towel.rpg", fights=True, uses=(2, 15), all_weapons=True, all_attacks=True
            ),
            "ohr|towel.rpg|--fights|--uses|2..15|--all-weapons|--all-attacks",
        ),
        (
            lambda: truehit.import_kancolle(
                "deck.txt", enemy=[1503, 1502], swap="2:1=Torpedo", **KANCOLLE
            ),
            "kancolle|deck.txt|--master|start2.txt|--data|tables|--enemy|1503,1502"
            "|--swap|2:1=Torpedo",
        ),
    ],
)
def test_an_import_is_that_of_the_command_line_and_runs(function, line, command_line):
    scenario = function()
    expected = json.loads(command_line("import|" + line))
    assert scenario["cases"] == truehit.Record(expected)["cases"]
    assert scenario.get("claims") == truehit.Record(expected).get("claims")
    assert scenario.notes[-1].startswith("Imported")
    ran = truehit.run(scenario, trials=100, exact=False)
    assert len(ran.cases) >= len(expected["cases"])


def test_a_game_is_listed():
    assert "Bob" in str(truehit.import_ohr("towel.rpg", list=True))


def test_battle_logs_become_a_log_and_an_unreadable_one_is_a_warning(command_line, folder):
    log = truehit.import_kancolle_log("night-export.csv", **KANCOLLE)
    line = "import|kancolle-log|night-export.csv|--master|start2.txt|--data|tables"
    assert log.to_csv() == command_line(line)
    assert log.passed
    by_frame = truehit.fit("kancolle-night-logged", log.to_pandas(), outcome="seen")
    by_text = truehit.fit("kancolle-night-logged", log, outcome="seen")
    assert by_frame.log_likelihood == by_text.log_likelihood

    (folder / "broken.json").write_text("{")
    with pytest.warns(truehit.InputWarning) as caught:
        log = truehit.import_kancolle_log(["night-export.csv", "broken.json"], **KANCOLLE)
    assert "broken.json" in str(caught[0].message)
    assert not log.passed


def test_a_sweep_of_a_list_input_may_have_one_value():
    rule = truehit.Rule("input a: list of int\noutput b = len(a)")
    assert truehit.run(rule, set={"a": ([1, 2],)}, trials=0).cases[0].inputs.a == (1, 2)
