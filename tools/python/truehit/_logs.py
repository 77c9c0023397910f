"""The commands that take or give single trials. `help(truehit)` has their shared keywords."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from truehit import _native
from truehit._arguments import Arguments, Inputs, Number, Path, ScenarioLike
from truehit._calls import call, result_of, take_progress
from truehit._errors import InputError
from truehit._frames import is_frame, text_inputs
from truehit._jobs import finish
from truehit._results import Formats, Result
from truehit._texts import Log

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray


def fit(
    scenario: ScenarioLike,
    log: Path | pd.DataFrame | Log,
    *,
    outcome: str | None = None,
    unknown: Inputs | None = None,
    against: ScenarioLike | Sequence[ScenarioLike] | None = None,
    by: str | Sequence[str] | None = None,
    where: Inputs | None = None,
    column: Mapping[str, str | None] | str | Sequence[str] | None = None,
    set: Inputs | None = None,
    decimal: Literal["point", "comma"] | None = None,
    exact: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    exact_budget: Number | None = None,
    exact_memory: Number | None = None,
    alpha: Number | None = None,
    confidence: Number | None = None,
    encoding: str | None = None,
    progress: bool | None = None,
) -> Result:
    """Tests a rule against a log of real attempts, and estimates its constants.

    Args:
        scenario: As for `run`. It needs a rule: a Python function cannot be fitted.
        log: A file, a DataFrame or a `Log`. A frame's missing value is an empty cell.
        outcome: The output that the log records, if the rule has several.
        unknown: The inputs to estimate, as names or as {"bonus": (1, 2)}.
        against: Rivals to compare with: rules, scenarios, or other inputs as {"bonus": 1.5}.
        by: Also tests each group of rows that share a value of these columns.
        where: Uses only the rows with this value, or one of these: {"side": ["a", "b"]}.
        column: Reads a column as an input, the outcome or "trials". None ignores it.
        set: Inputs that the log lacks.
        decimal: The log's decimal mark, if its numbers do not show it.
        exact: Whether to solve each row exactly, even where the rule has a closed form.
    """
    given = dict(locals())
    if is_frame(log) and decimal is None:
        given["decimal"] = "point"
    try:
        return result_of(call("fit", given))
    except InputError as error:
        if is_frame(log) and (error.file or "").lower() == "frame.csv" and (error.line or 0) > 1:
            error.add_note("The frame's header is line 1, so its row `iloc[n]` is line n + 2.")
        if error.argument == "against" and "[" in str(error).partition("=")[2]:
            error.add_note('A rival has one value. For several, write [{"k": 1.3}, {"k": 2}].')
        raise


def _simulated_text_columns(given: dict[str, Any]) -> frozenset[str]:
    """A log's text does not tell the choice "1" from the number, but a run's JSON does."""
    shared = {name: given[name] for name in ("scenario", "set", "threads", "encoding")}
    arguments = Arguments("run", {**shared, "trials": 1, "exact": False})
    reply = finish(_native.start_call("run", arguments.words, arguments.files, []), warns=False)
    cases = json.loads(Formats(reply["report"])["json"])["cases"]
    inputs = {name for case in cases for name in case["inputs"]}
    outputs = (pair for case in cases for pair in case.get("outputs", {}).items())
    choices = {name for name, output in outputs if output["kind"] == "shares"}
    return frozenset(text_inputs(cases) | (choices - inputs) | {f"output.{c}" for c in choices})


def simulate(
    scenario: ScenarioLike,
    *,
    set: Inputs | None = None,
    rows: Number | None = None,
    seed: int | None = None,
    threads: int | None = None,
    exact_budget: Number | None = None,
    exact_memory: Number | None = None,
    encoding: str | None = None,
    progress: bool | None = None,
) -> Log:
    """Rolls a log of `rows` attempts, 1,000 by default, to plan an experiment or to try out `fit`.

    The scenario's cases take turns, and each row is labelled as simulated.
    """
    given = dict(locals())
    text = call("simulate", given)["text"] or ""
    return Log(text, _text_columns=_simulated_text_columns(given))


def sample(
    scenario: ScenarioLike,
    *,
    set: Inputs | None = None,
    case: str | None = None,
    trials: Number | None = None,
    seed: int | None = None,
    threads: int | None = None,
    encoding: str | None = None,
    progress: bool | None = None,
) -> dict[str, NDArray[Any]]:
    """Rolls one case, a million times by default, and gives each output's value in every trial.

    These are the very trials that `run` counts for the same case and seed. A rate is an array of
    bool, a number of int64 if it can only be whole and else of float64, and a choice of strings.
    An output with a `given` is a masked array, masked where that fails.
    """
    given = dict(locals())
    import numpy as np

    wanted = take_progress(given)
    arguments = Arguments("sample", given)
    columns = finish(_native.start_sample(arguments.words, arguments.files), wanted)
    arrays = {}
    for name, numbers, absent, symbols in columns:
        values = np.array(symbols, object)[numbers] if symbols else numbers
        arrays[name] = values if absent is None else np.ma.MaskedArray(values, absent)
    return arrays
