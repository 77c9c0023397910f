"""The commands that give a report. `help(truehit)` has the keywords that they share."""

from __future__ import annotations

import pathlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, overload

from truehit._arguments import Inputs, Number, Path, ScenarioLike
from truehit._calls import call, result_of
from truehit._results import Result, RunResult
from truehit._texts import Rule


def run(
    scenario: ScenarioLike | Sequence[ScenarioLike],
    *,
    set: Inputs | None = None,
    case: str | None = None,
    trials: Number | None = None,
    formulas: Mapping[str, Callable[..., Any]] | None = None,
    rule: Path | Rule | None = None,
    sort: str | None = None,
    distribution: bool = False,
    precision: Number | None = None,
    checkpoint: Path | None = None,
    engine: Literal["vector", "reference"] | None = None,
    exact: bool = True,
    uncertainty: bool = False,
    baseline: Path | RunResult | None = None,
    tolerance: Number | None = None,
    all: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    exact_budget: Number | None = None,
    exact_memory: Number | None = None,
    alpha: Number | None = None,
    confidence: Number | None = None,
    encoding: str | None = None,
    progress: bool | None = None,
) -> RunResult:
    """Rolls scenarios, works out their exact values, and checks that the two agree.

    Args:
        scenario: A built-in rule's name, a file, a folder, a scenario as a dict, a `Rule`, or a
            list of those.
        trials: For each case; 0 for analytic values only.
        formulas: By output, a function that is judged in place of the rule's `formula`. It is
            called once for each case, with the inputs that its parameters name.
        rule: Runs the same cases under this rule instead.
        sort: Ranks the cases by this figure, such as "hit", or "-rounds" for the lowest first.
        distribution: Whether the reports give the chance of each value of a number.
        precision: Rolls each case until its intervals are within this on either side.
        checkpoint: A file that saves progress, and that a second call goes on from.
        engine: The fast sampler or the plain one.
        exact: Whether to work out exact values.
        uncertainty: Whether to move uncertain constants through their ranges.
        baseline: An earlier result. The run fails if a case moved by more than `tolerance`.
        all: Whether the table lists every case of a long sweep.
    """
    return RunResult(call("run", locals()))


def solve(
    scenario: ScenarioLike,
    *,
    vary: str | Mapping[str, Any],
    want: str | Sequence[str],
    set: Inputs | None = None,
    case: str | None = None,
    formula: bool = True,
    trials: Number | None = None,
    seed: int | None = None,
    threads: int | None = None,
    exact_budget: Number | None = None,
    exact_memory: Number | None = None,
    alpha: Number | None = None,
    encoding: str | None = None,
    progress: bool | None = None,
) -> Result:
    """Finds the values of an input at which a target is met. The lowest is the result's `value`.

    Args:
        vary: The input, as "aim" for its declared range or as {"aim": (0, 999)}.
        want: A target such as "hit >= 90%", or several that must all hold.
        formula: Whether to search on the rule's formula, where it has one.
        trials: At each value that cannot be solved.
    """
    return result_of(call("solve", locals()))


def explain(
    scenario: ScenarioLike,
    *,
    set: Inputs | None = None,
    case: str | None = None,
    trace: int | None = None,
    trials: Number | None = None,
    seed: int | None = None,
    threads: int | None = None,
    exact_budget: Number | None = None,
    exact_memory: Number | None = None,
    alpha: Number | None = None,
    encoding: str | None = None,
    progress: bool | None = None,
) -> Result:
    """Shows the defaults that a case uses, and each named term's value or distribution.

    Args:
        trace: Also shows this many trials, step by step.
        trials: For what cannot be solved.
    """
    return result_of(call("explain", locals()))


def diff(
    old: Path | RunResult,
    new: Path | RunResult,
    *,
    tolerance: Number | None = None,
    all: bool = False,
    alpha: Number | None = None,
    encoding: str | None = None,
) -> Result:
    """Says which cases moved between two results of `run`, and what changed in their making.

    Args:
        tolerance: A drift that is accepted, such as 0.001.
        all: Whether the table lists every change.
    """
    return result_of(call("diff", locals()))


def rate(rate: Number, *, confidence: Number | None = None) -> Result:
    """Shows "6/10", "25%", 0.25, "1 in 4" or "3 to 1 against" in every form.

    A count also gets an interval.
    """
    return result_of(call("rate", locals()))


@overload
def rules(name: Path | Rule, *, source: Literal[True], encoding: str | None = None) -> Rule: ...
@overload
def rules(
    name: Path | Rule | None = None, *, source: Literal[False] = False, encoding: str | None = None
) -> Result: ...
def rules(
    name: Path | Rule | None = None, *, source: bool = False, encoding: str | None = None
) -> Result | Rule:
    """Lists the built-in rules, or describes one rule's inputs and outputs.

    With `source`, it gives that rule's text, with the parts that it uses, for editing.
    """
    reply = call("rules", locals())
    return result_of(reply) if reply["text"] is None else Rule(reply["text"])


def examples() -> pathlib.Path:
    """The folder of example scenarios. Its folder `rules` has the text of the built-in rules."""
    return pathlib.Path(__file__).parent / "share" / "truehit" / "scenarios"
