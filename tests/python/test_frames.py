"""What a frame's values mean, on the way in and on the way out."""

import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import truehit
from truehit import InputError, InputWarning, Rule

HIT = Rule("input x: real = 1\noutput hit = chance(x / 2)")
CODES = Rule("""
    input foe.code: "01" | "1" = "1"
    input name: int = 0
    input n: "1" | "2" = "1"
    output pick = if chance(0.5) then "007" else "7"
    output sure = 1
""")
SWEEP = {"foe.code": ["01", "1"], "name": [1, 2], "n": "2"}


def test_a_run_s_columns_have_the_types_of_what_they_hold():
    frame = truehit.run(CODES, set=SWEEP, trials=10).to_pandas()
    assert (set(frame["foe.code"]), set(frame["input:n"])) == ({"01", "1"}, {"2"})
    assert set(frame["choice"].dropna()) == {"007", "7"}
    assert frame["name"].dtype == np.int64
    assert truehit.run(HIT, set={"x": 2}, trials=10).to_pandas()["exact"].dtype == np.float64


def test_an_estimated_choice_stays_text():
    rule = Rule('input k: "01" | "02"\noutput hit = chance(if k == "01" then 0.1 else 0.9)')
    frame = truehit.fit(rule, pd.DataFrame({"hit": [1] * 20}), unknown="k").to_pandas()
    assert list(frame["estimate"].dropna()) == ["02"]


def test_a_simulated_choice_stays_text():
    frame = truehit.simulate(CODES, set=SWEEP, rows=100).to_pandas()
    assert (set(frame["foe.code"]), set(frame["pick"])) == ({"01", "1"}, {"007", "7"})
    assert frame["name"].dtype == np.int64


@pytest.mark.parametrize("decimal", ["point", "comma"])
@pytest.mark.parametrize("dtype", [float, "float32", "Float64", object, "category"])
def test_a_float_keeps_its_value_under_either_mark(decimal, dtype):
    frame = pd.DataFrame({"x": pd.Series([1.125, None], dtype=dtype), "hit": 1})
    assert truehit.fit(HIT, frame, decimal=decimal).expected == pytest.approx(2.125 / 2)


def test_numbers_and_strings_may_share_a_column():
    frame = pd.DataFrame({"x": [1.125, "1,125", Decimal("1.125"), np.float32(1.125)], "hit": 1})
    assert truehit.fit(HIT, frame, decimal="comma").expected == pytest.approx(2.25)


def test_long_whole_numbers_are_told_apart():
    frame = pd.DataFrame({"g": [2**60, 2**60 + 1, 2**60 + 1, 2**60 + 2], "hit": 1})
    assert [truehit.fit(HIT, frame, where={"g": 2**60 + i}).attempts for i in (0, 1)] == [1, 2]
    groups = truehit.fit(HIT, frame, by="g").groups
    assert [group.attempts for group in groups] == [1, 2, 1]
    assert [group.value for group in groups[1:]] == [str(2**60 + 1), str(2**60 + 2)]


def test_a_row_that_adds_up_is_kept_away_from_the_ends():
    frame = pd.DataFrame({"hits": [10, 20, 30], "trials": [100, 100, 200]})
    with pytest.warns(InputWarning, match="left out"):
        assert truehit.fit(HIT, frame).attempts == 200
    assert truehit.fit(HIT, frame.iloc[[0, 2, 1]]).attempts == 400


def test_a_tally_of_hits_and_misses_gets_a_warning():
    tally = pd.DataFrame({"hit": [1] * 60 + [0] * 50}).value_counts().reset_index()
    with pytest.warns(InputWarning, match="only 0 or 1"):
        truehit.fit(HIT, tally, column={"count": "trials"})


def test_a_line_break_in_a_cell_does_not_move_the_lines():
    frame = pd.DataFrame({"a\nb": ['"a"\nb', "c\r\nd\re", "f"], "x": [1, 1, 0], "hit": 1})
    assert truehit.fit(HIT, frame).impossible[0].line == 4
    assert truehit.fit(HIT, frame, where={"a\nb": '"a"\nb'}).attempts == 1


def test_a_value_that_no_row_has_gets_a_warning():
    frame = pd.DataFrame({"day": [1, 2], "side": ["a", "b"], "hit": 1})
    with pytest.warns(InputWarning, match="no row has `bb`") as caught:
        truehit.fit(HIT, frame, where={"day": 1, "side": ["A", "B", "bb"]})
    assert len(caught) == 1


def test_only_a_column_that_is_read_must_make_sense():
    frame = pd.DataFrame({"junk": [{"a": np.nan}, [pd.Timestamp(0)]], "hit": 1})
    assert truehit.fit(HIT, frame).attempts == 2
    with pytest.raises(InputError, match="junk"):
        truehit.fit(HIT, frame, column={"junk": "x"})


@pytest.mark.parametrize("value", [np.float32(0.1), np.float32([0.1]), np.nan, pd.NA])
def test_a_frame_s_own_value_finds_its_row(value):
    frame = pd.DataFrame({"g": np.float32([0.1, 0.2, np.nan]), "hit": 1})
    assert truehit.fit(HIT, frame, where={"g": value}).attempts == 1


def test_a_header_with_an_equals_sign_can_be_renamed():
    assert truehit.fit(HIT, pd.DataFrame({"a=b": [1]}), column={"a=b": "hit"}).observed == 1


@pytest.mark.parametrize("end", [None, np.inf])
def test_an_unknown_may_be_nested_and_open(end):
    rule = Rule("input foe.k: real 0..4\noutput hit = chance(foe.k / 4)")
    result = truehit.fit(
        rule, pd.DataFrame({"hit": [1, 1, 0, 1]}), unknown={"foe": {"k": (1, end)}}
    )
    assert result.unknowns["foe.k"].estimate == pytest.approx(3, rel=1e-3)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"set": {"x": {}}}, "the dict is empty"),
        ({"set": [{"x": 1}, {"x": 2}]}, '"cases"'),
        ({"set": pd.DataFrame({"x": [1]})}, '"cases"'),
        ({"where": {"a=b": 1}}, "Rename the column"),
        ({"column": {"hit": "a=b"}}, "has no `=`"),
        ({"against": Rule(HIT.text, "x=2")}, "Rename it"),
        ({"against": {"x": [1.3, 2]}}, "A rival has one value"),
        ({"unknown": {"x": range(0, 100, 5)}}, "two ends"),
        ({"unknown": {"x": [1, 2, 3]}}, "two ends"),
    ],
)
def test_an_argument_that_would_be_misread_is_refused(options, advice):
    with pytest.raises(InputError, match=advice):
        truehit.fit(HIT, pd.DataFrame({"hit": [1]}), **options)


def test_a_listing_is_pickled_and_says_that_its_frame_is_one_table():
    listing = pickle.loads(pickle.dumps(truehit.import_ohr("towel.rpg", list=True)))
    assert "Slime" in str(listing)
    with pytest.warns(InputWarning, match="first table"):
        assert list(listing.to_pandas()["name"]) == ["Bob", "Ada"]
