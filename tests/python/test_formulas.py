"""The caller's own functions as formulas."""

import functools
import math
import threading

import numpy as np
import pytest

import truehit
from truehit import InputError, Rule

TRIES = "input n: int\ninput p: real = 0.25\noutput any_hit = any(chance(p) for i in 1..n)\n"


def judged(function, rule=TRIES, **options):
    options = {"set": {"n": [1, 2, 3]}, "trials": 10_000, **options}
    return truehit.run(Rule(rule), formulas={"any_hit": function}, **options)


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(
    ("text", "function", "passes"),
    [
        ("1 - pow(1 - p, n)", lambda n, p: 1 - (1 - p) ** n, True),
        ("n * p", lambda n, p: n * p, False),
    ],
)
def test_a_function_is_judged_just_as_the_same_formula_is(text, function, passes, exact):
    scenario = {"claims": [{"of": "any_hit", "min": 0.2}], "sweep": {"n": [1, 2, 3]}}
    options = {"trials": 10_000, "exact": exact}
    written = truehit.run({**scenario, "rule": Rule(f"{TRIES}formula any_hit = {text}")}, **options)
    given = truehit.run(
        {**scenario, "rule": Rule(TRIES)}, formulas={"any_hit": function}, **options
    )
    assert (given.cases, given.tests, given.passed) == (written.cases, written.tests, passes)


def test_a_function_replaces_the_rule_s_own_formula():
    result = judged(lambda n: 1 - 0.75**n, TRIES + "formula any_hit = 1 / (n - 2)")
    assert [case.outputs.any_hit.formula for case in result.cases] == [0.25, 0.4375, 0.578125]
    assert result.passed


def test_a_value_that_rounds_to_one_agrees_and_a_tiny_error_does_not():
    assert judged(lambda n: 1 - 0.75**n, set={"n": 200}, trials=0).passed
    rare = "output any_hit = chance(pow(0.5, 50))"
    assert judged(lambda: 0.5**50, rare, set={}, trials=0).passed
    assert not judged(lambda: 0.5**49, rare, set={}, trials=0).passed
    assert not judged(lambda: 0, rare, set={}, trials=0).passed


def test_it_gets_the_inputs_that_it_names_once_for_each_case_on_the_caller_s_thread():
    rule = """
        input n: int
        input twice: int = 2 * n
        input unset: int
        input crit: bool = true
        input kind: "a" | "b" = "b"
        input foes: list of int = [3, 4]
        input target.hp: real = 1.5
        input target.luck: int
        output any_hit = n > 0"""
    calls = []

    def function(n, /, twice, crit, kind, foes, target, *, target_hp, unset=-1, other=-2):
        assert threading.current_thread() is threading.main_thread()
        assert (type(n), crit, kind, foes, unset, other) == (int, True, "b", (3, 4), -1, -2)
        assert (dict(target), target.hp, target_hp) == ({"hp": 1.5}, 1.5, 1.5)
        calls.append((n, twice))
        return np.float32(1)

    assert judged(function, rule, set={"n": range(1, 601)}, trials=0).passed
    assert calls == [(n, 2 * n) for n in range(1, 601)]


def test_what_a_partial_has_bound_is_not_replaced():
    result = judged(functools.partial(lambda n, p: p, p=0.5), trials=0)
    assert result.cases[0].outputs.any_hit.formula == 0.5


def test_in_a_batch_it_serves_the_rules_that_have_its_output():
    rules = [Rule("output a = 1", "one"), Rule("input n: int = 2\noutput b = n", "two")]
    result = truehit.run(rules, formulas={"b": lambda n: n}, trials=0)
    assert (result.cases[0].outputs.a.formula, result.cases[1].outputs.b.formula) == (None, 2)


def test_its_exception_comes_back_as_itself_before_any_roll():
    mine = LookupError("mine")

    def function(n):
        if n == 3:
            raise mine
        return 0

    with pytest.raises(LookupError) as caught:
        judged(function, trials=10**15)
    assert caught.value is mine
    assert "rule[n=3]" in mine.__notes__[0]


def test_it_may_itself_call_truehit():
    def solved(n):
        return truehit.run(Rule(TRIES), set={"n": n}, trials=0).cases[0].outputs.any_hit.exact

    assert judged(solved).passed


@pytest.mark.parametrize(
    ("formulas", "message"),
    [
        ({"any_hit": lambda: math.nan}, r"rule\[n=1\].*finite"),
        ({"any_hit": lambda: 10**400}, "finite"),
        ({"any_hit": lambda: None}, "give a number"),
        ({"any_hit": lambda: "0.5"}, "give a number"),
        ({"any_hit": lambda: 1j}, "give a number"),
        ({"any_hit": lambda: np.ones(2)}, "give a number"),
        ({"any_hit": lambda **inputs: 0}, "names no input"),
        ({"any_hit": lambda nn: 0}, "no input `nn`"),
        ({"any_hit": lambda unset: 0}, "unset"),
        ({"any_hit": 0.5}, "expected a function"),
        ({"anyhit": lambda: 0}, "Did you mean `any_hit`"),
        ({"kind": lambda: 0}, "is a choice"),
        (lambda: 0, "expected a dict"),
    ],
)
def test_a_faulty_formula_is_named(formulas, message):
    rule = Rule(TRIES + 'input unset: int\noutput kind = if n > 1 then "a" else "b"')
    with pytest.raises(InputError, match=message) as caught:
        truehit.run(rule, set={"n": [1]}, formulas=formulas, trials=0)
    assert caught.value.argument == "formulas"
    assert "`formulas" in str(caught.value)


def test_a_failed_assertion_shows_the_whole_table(pytester):
    pytester.makepyfile("""
        import truehit

        def test_hit():
            r = truehit.run("ohr-wiki", set={"aim": range(5, 30, 5), "dodge": 16}, trials=0,
                            formulas={"hit": lambda: 0.986})
            assert r.passed, r""")
    outcome = pytester.runpytest_subprocess()
    outcome.assert_outcomes(failed=1)
    outcome.stdout.re_match_lines([r" +aim=20 +98\.889% +98\.600% +DIFFERS"])


def test_an_input_comes_before_a_mapping_s_method():
    names = ["items", "values", "keys", "get"]
    rule = "".join(f"input bag.{name}: int = 1\n" for name in names) + "output any_hit = 4"
    assert judged(lambda bag: bag.items + bag.values + bag.keys + bag.get, rule, set={}).passed


def test_keywords_that_would_stay_empty_get_a_warning():
    with pytest.warns(truehit.InputWarning, match="only the inputs that it names"):
        judged(lambda n, **_: 1 - 0.75**n)


@pytest.mark.parametrize(("p", "agrees"), [(1e-15, True), (1e-16, False)])
def test_a_function_that_loses_its_digits_differs(p, agrees):
    result = judged(lambda n, p: 1 - (1 - p) ** n, set={"n": 3, "p": p}, trials=0)
    assert result.passed == agrees
