"""Bad input is an InputError that says where."""

import inspect
import math
import pickle
from decimal import Decimal

import numpy as np
import pytest

import truehit
from truehit import InputError, Rule

TOWEL = {"scenario": "ohr-wiki", "set": {"aim": 20, "dodge": 16}}
KANCOLLE = {"master": "start2.txt", "data": "tables"}
SOUND_CALLS = {
    "run": TOWEL,
    "solve": {**TOWEL, "vary": "spread", "want": "hit > 0.5"},
    "explain": TOWEL,
    "sample": TOWEL,
    "simulate": TOWEL,
    "fit": {**TOWEL, "log": "night-export.csv"},
    "diff": {"old": "a.json", "new": "a.json"},
    "rate": {"rate": 0.5},
    "rules": {},
    "import_ohr": {"game": "towel.rpg"},
    "import_kancolle": {"deck": "deck.txt", **KANCOLLE},
    "import_kancolle_log": {"path": "night-export.csv", **KANCOLLE},
}
PARAMETERS = [
    (function, name)
    for function in SOUND_CALLS
    for name in inspect.signature(getattr(truehit, function)).parameters
]

LOOP = []
LOOP.append(LOOP)
NEST = {}
NEST["a"] = NEST
NEVER_VALID = [
    object(),
    math.nan,
    -math.inf,
    Decimal("NaN"),
    10**5000,
    1j,
    b"x",
    {1},
    iter([1]),
    np.ndarray,
    np.datetime64("2020-01-01T00:00:00.000000001"),
    "",
    "a\0b",
    "\ud800",
    [[None]],
    LOOP,
    NEST,
    {1: 2},
    np.broadcast_to(0, 10**12),
]


@pytest.mark.parametrize(("function", "name"), PARAMETERS)
def test_a_value_that_suits_no_argument_is_blamed_on_its_own(function, name):
    for value in NEVER_VALID:
        with pytest.raises(InputError, match=f"`{name}") as caught:
            getattr(truehit, function)(**{**SOUND_CALLS[function], name: value})
        assert caught.value.argument == name


@pytest.mark.parametrize(
    "name",
    ["trials", "seed", "threads", "alpha", "confidence", "exact_budget", "precision", "tolerance"],
)
@pytest.mark.parametrize("value", [-1, -(2**64), True, "nan", "1e999", [1]])
def test_a_number_out_of_range_is_blamed_on_its_argument(name, value):
    with pytest.raises(InputError, match=f"`{name}`"):
        truehit.run(**TOWEL, **{name: value})


@pytest.mark.parametrize("name", ["trials", "seed", "threads"])
@pytest.mark.parametrize("value", [2**64, 1e300, 0.5])
def test_a_count_must_fit(name, value):
    with pytest.raises(InputError, match=f"`{name}`"):
        truehit.sample(**TOWEL, **{name: value})


@pytest.mark.parametrize(
    "value",
    [*NEVER_VALID[:14], None, 2**64, 1.5, [], [1, math.nan], range(0), range(10**30), LOOP],
    ids=lambda value: type(value).__name__,
)
def test_a_bad_input_is_named(value):
    with pytest.raises(InputError, match="`set") as caught:
        truehit.run("ohr-wiki", set={"aim": value, "dodge": 16})
    assert caught.value.argument == "set"


def test_an_error_in_a_rule_has_its_line_and_column():
    with pytest.raises(ValueError, match="`bonus`") as caught:
        truehit.run(Rule("let a = 1\noutput b = a + bonus", name="mine"))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.column, error.argument) == ("mine.rule", 2, 16, None)


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: truehit.run("output a = 1"), "truehit.Rule(text)"),
        (lambda: truehit.run(**TOWEL, tolerance=0.1), "`tolerance` needs a `baseline`"),
        (lambda: truehit.run("ohr-wiki", set={"aim": -1}), '`set["aim"]`'),
        (lambda: truehit.solve(**TOWEL, vary="aimm", want="hit > 0"), "`vary`"),
        (lambda: truehit.solve(**TOWEL, vary=None, want="hit > 0"), "`vary`: this is missing"),
        (lambda: truehit.import_ohr("towel.rpg", hero=[]), "`hero`: the list is empty"),
        (lambda: Rule(None), "`text`"),
        (lambda: Rule("", "a/b"), "`name`"),
    ],
)
def test_a_message_speaks_of_python_s_arguments(call, advice):
    with pytest.raises(InputError) as caught:
        call()
    assert advice in str(caught.value)


def test_a_faulty_trial_fails_its_case_with_a_warning_from_the_caller_s_line():
    rule = Rule("input low: int\noutput a = 1 / randint(low, 9)")
    with pytest.warns(truehit.InputWarning, match=r"rule\[low=0\]") as caught:
        result = truehit.run(rule, set={"low": [0, 1]}, trials=1000)
    assert caught[0].filename == __file__
    assert [case.passed for case in result.cases] == [False, True]


def test_a_guessed_encoding_is_a_warning(folder):
    text = "# 命中率を計算します。これは日本語の説明です。\noutput a = 1\n"
    (folder / "old.rule").write_bytes(text.encode("shift-jis"))
    with pytest.warns(truehit.InputWarning, match="`encoding"):
        truehit.rules("old.rule")
    assert truehit.rules("old.rule", encoding="shift-jis").outputs[0].name == "a"
