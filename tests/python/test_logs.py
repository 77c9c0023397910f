"""`sample`, and `fit` on a frame."""

import numpy as np
import pandas as pd
import pytest

import truehit
from truehit import InputError, Rule

ATTACK = Rule("""
    input bonus: real = 1.5
    input skill: real = 0.5
    let hit = chance(skill * bonus)
    output hit = hit
    output damage = dice(2, 6) given hit
    output spread = uniform(20, 140)
    output kind = if hit then "hit" else "miss"
""")


def test_a_sample_holds_the_trials_that_run_counts():
    trials = 200_003
    sample = truehit.sample(ATTACK, trials=trials, seed=5)
    counted = truehit.run(ATTACK, trials=trials, seed=5).cases[0].outputs
    assert [array.dtype for array in sample.values()] == [bool, np.int64, np.float64, object]
    assert sample["hit"].sum() == counted.hit.hits == (sample["kind"] == "hit").sum()
    values, counts = np.unique(sample["damage"].compressed(), return_counts=True)
    assert tuple(zip(values, counts, strict=True)) == counted.damage.distribution.empirical.counts
    assert sample["spread"].mean() == pytest.approx(counted.spread.empirical, rel=1e-12)
    assert sample["spread"].max() == counted.spread.distribution.empirical.max


def test_an_output_is_masked_just_where_its_given_fails():
    sample = truehit.sample(ATTACK, trials=1001)
    assert np.array_equal(sample["damage"].mask, ~sample["hit"])
    assert not np.ma.isMaskedArray(sample["hit"])
    assert pd.DataFrame(sample)["damage"].isna().sum() == (~sample["hit"]).sum()


def test_a_sample_has_the_rule_s_own_odds():
    hit = truehit.sample("ohr-wiki", set={"aim": 20, "dodge": 16})["hit"]
    assert hit.shape == (10**6,)
    assert hit.mean() == pytest.approx(89 / 90, abs=5 * np.sqrt(89 / 90**2 / 10**6))


def test_a_sample_is_of_one_case_and_may_be_empty():
    with pytest.raises(InputError, match=r'`case="rule\[bonus=0\]"`'):
        truehit.sample(ATTACK, set={"bonus": [0, 2]})
    assert truehit.sample(ATTACK, set={"bonus": [0, 2]}, case="rule[bonus=2]")["hit"].all()
    assert truehit.sample(ATTACK, trials=0)["damage"].shape == (0,)


def test_a_faulty_trial_is_an_error_with_its_line():
    with pytest.raises(InputError) as caught:
        truehit.sample(Rule("\noutput a = 1 / randint(0, 9)"))
    assert caught.value.line == 2


def test_a_fit_finds_the_constant_that_the_counts_give():
    frame = pd.DataFrame({"skill": 0.5, "hit": [True] * 70 + [False] * 30})
    bonus = truehit.fit(ATTACK, frame, outcome="hit", unknown={"bonus": (1, 2)}).unknowns["bonus"]
    assert bonus.estimate == pytest.approx(0.7 / 0.5, rel=1e-4)
    assert bonus.interval[0] < 1.4 < bonus.interval[1]


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, pd.NaT])
@pytest.mark.parametrize("dtype", [object, None])
def test_a_missing_value_is_an_empty_cell(missing, dtype):
    frame = pd.DataFrame(
        {"skill": [0.125, missing, 0.25], "damage": [7, 2, missing], "row": [1, 2, 3]}, dtype=dtype
    )
    hits = truehit.fit(ATTACK, frame.assign(hit=True), outcome="hit")
    assert hits.expected == pytest.approx(1.5 * (0.125 + 0.5 + 0.25))
    assert truehit.fit(ATTACK, frame, outcome="damage").rows_without_outcome == 1


def test_a_frame_s_numbers_lists_and_named_index_are_read_as_they_are():
    rule = Rule("""
        input skill: real
        input gear: list of "gun" | "radar"
        output hit = chance(skill / 10 + len(gear) / 4)""")
    frame = pd.DataFrame(
        {"gear": [["gun", "radar"], np.array(["gun"])], "hit": [1, 0]},
        index=pd.Index([1.125, 2.375], name="skill"),
    )
    before = frame.copy()
    assert truehit.fit(rule, frame).expected == pytest.approx(0.35 + 0.75)
    assert frame.equals(before)


def test_fit_s_options_take_dicts():
    frame = pd.DataFrame({"Won": [1, 0, 1, 1], "side": ["a", "b", "c", None], "skill": 0.1})
    result = truehit.fit(
        ATTACK,
        frame,
        outcome="hit",
        column={"Won": "hit", "skill": None},
        where={"side": ["a", "b", None]},
        by="side",
        against=[{"bonus": 1}, Rule("output hit = chance(0.1)", "rare")],
    )
    assert (result.attempts, result.observed, len(result.groups)) == (3, 2, 3)
    assert [fit.expected for fit in [result, *result.against]] == pytest.approx([2.25, 1.5, 0.3])


def test_the_values_of_an_unknown_choice_are_a_field():
    rule = Rule('input k: "a" | "b"\noutput hit = chance(if k == "a" then 0.1 else 0.9)')
    result = truehit.fit(rule, pd.DataFrame({"hit": [1] * 20}), unknown="k")
    assert result.unknowns.k.values == ("b",)


def test_a_bad_cell_leads_to_its_row():
    frame = pd.DataFrame({"skill": [0.5, 0.5, np.inf], "hit": 1})
    with pytest.raises(InputError, match="inf") as caught:
        truehit.fit(ATTACK, frame, outcome="hit")
    assert caught.value.line == 4
    assert "n + 2" in caught.value.__notes__[0]
