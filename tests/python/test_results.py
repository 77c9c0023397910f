"""Results as objects, frames, arrays, files and pages."""

import copy
import html
import pickle
import re
import subprocess
import sys

import pytest

import truehit
from truehit import Rule

ATTACK = Rule("""
    input bonus: int = 0
    let roll = dice(1, 4)
    output damage = roll + dice(1, 2) + bonus
    output kind = if roll == 1 then "NA" else "-big"
""")


@pytest.fixture
def result():
    return truehit.run(ATTACK, set={"bonus": [0, -10]}, trials=1000)


def test_a_result_cannot_be_changed(result):
    with pytest.raises(AttributeError, match="read-only"):
        result.passed = False
    with pytest.raises(AttributeError, match="read-only"):
        del result.cases[0].id
    with pytest.raises(TypeError):
        result.cases[0].outputs["damage"] = None
    with pytest.raises(TypeError):
        result.cases[0] = None
    result.to_dict()["cases"].clear()
    assert len(result.to_dict()["cases"]) == 2


def test_a_missing_field_names_those_that_there_are(result):
    with pytest.raises(AttributeError, match=r"no field `exakt`.*exact"):
        _ = result.cases[0].outputs.damage.exakt
    assert "cases" in dir(result)
    assert [output.kind for output in result.cases[0].outputs.values()] == ["mean", "shares"]


def test_a_result_is_true_only_if_it_passed():
    assert truehit.run(Rule("output a = chance(0.5)\nformula a = 0.5"), trials=0)
    assert not truehit.run(Rule("output a = chance(0.5)\nformula a = 0.6"), trials=0)


def test_a_distribution_gives_arrays(result):
    distribution = result.cases[0].outputs.damage.distribution
    values, chances = distribution.exact.to_numpy()
    assert list(values) == [2, 3, 4, 5, 6]
    assert list(chances * 8) == [1, 2, 2, 2, 1]
    values, counts = distribution.empirical.to_numpy()
    assert counts.sum() == 1000
    assert values @ counts / 1000 == pytest.approx(result.cases[0].outputs.damage.empirical)


def test_a_frame_has_a_row_for_each_figure_and_keeps_text_as_it_is(result):
    frame = result.to_pandas().fillna({"choice": ""})
    assert sorted(frame[["bonus", "output", "choice", "exact"]].values.tolist()) == [
        [-10, "damage", "", -6],
        [-10, "kind", "-big", 0.75],
        [-10, "kind", "NA", 0.25],
        [0, "damage", "", 4],
        [0, "kind", "-big", 0.75],
        [0, "kind", "NA", 0.25],
    ]
    assert frame["passed"].dtype == bool
    assert frame["low"][0] == result.cases[0].outputs.damage.interval[0]


def test_only_to_pandas_needs_pandas():
    script = """if True:
        import sys
        sys.modules["pandas"] = None
        import truehit
        log = truehit.simulate("ohr-wiki", set={"aim": 20, "dodge": 16})
        print(truehit.fit("ohr-wiki", log).attempts)
        log.to_pandas()"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "1000\n"
    assert "`to_pandas()` needs pandas" in done.stderr


def test_a_notebook_gets_the_page_inside_one_frame():
    result = truehit.run({"name": '"></iframe><b>', "rule": ["output a = 1"]}, trials=0)
    shown = re.fullmatch(r'<iframe [^<>]* srcdoc="([^"<>]*)"></iframe>', result._repr_html_())
    assert html.unescape(shown[1]) == result.to_html()
    assert "<b>" not in result.to_html()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda r: pickle.loads(pickle.dumps(r))])
def test_a_result_can_go_to_another_process(result, clone):
    twin = clone(result)
    assert (twin.passed, twin.cases, str(twin)) == (True, result.cases, str(result))
    assert twin.to_pandas().equals(result.to_pandas())


def test_save_goes_by_the_extension_and_spares_a_scenario(result, folder):
    result.save(folder / "a.md")
    assert (folder / "a.md").read_text() == result.to_markdown()
    (folder / "mine.json").write_text('{"rule": "wager"}')
    for path, message in [
        ("mine.json", "would overwrite the scenario"),
        ("a.doc", "extension"),
        ("none/a.csv", "none/a.csv"),
        (3, "`path`"),
    ]:
        with pytest.raises(truehit.InputError, match=message):
            result.save(path)
    assert (folder / "mine.json").read_text() == '{"rule": "wager"}'


def test_a_scenario_and_a_log_are_saved_for_the_command_line(command_json):
    truehit.import_ohr("towel.rpg", hero="Bob").save("game.json")
    assert "Bob" in command_json("run|game.json|--trials|0")["cases"][0]["id"]
    truehit.simulate("ohr-wiki", set={"aim": 20, "dodge": 16}, rows=30).save("log.csv")
    assert command_json("fit|ohr-wiki|log.csv")["simulated_rows"] == 30


def test_passed_takes_in_the_baseline_and_the_field_does_not():
    old = truehit.run(Rule("output a = chance(0.5)"), trials=0)
    new = truehit.run(Rule("output a = chance(0.6)"), trials=0, baseline=old)
    assert (new.passed, new["passed"]) == (False, True)
    assert list(new.to_pandas()["exact"]) == pytest.approx([0.6])
