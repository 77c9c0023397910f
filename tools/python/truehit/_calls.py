"""The one way from a function of the package to its command."""

from __future__ import annotations

from typing import Any

from truehit import _native
from truehit._arguments import Arguments, flag
from truehit._errors import BadValueError, warn
from truehit._formulas import formulas_of
from truehit._jobs import finish
from truehit._results import Formats, Result

# A sweep may fail in a million cases for one reason.
_MOST_TROUBLES = 5


def take_progress(given: dict[str, Any]) -> bool | None:
    """Removes `progress`, which is no argument of a command."""
    wanted = given.pop("progress", None)
    try:
        return None if wanted is None else flag(wanted)
    except BadValueError as error:
        raise error.blamed_on("progress") from None


def call(command: str, given: dict[str, Any]) -> _native.Reply:
    """`given` is the function's own arguments, by name."""
    given = dict(given)
    progress = take_progress(given)
    formulas = formulas_of(given.pop("formulas", None))
    arguments = Arguments(command, given)
    signatures = [formula.signature for formula in formulas]
    job = _native.start_call(command, arguments.words, arguments.files, signatures)
    reply = finish(job, progress, formulas)
    troubles = reply["troubles"]
    for trouble in troubles[:_MOST_TROUBLES]:
        warn(trouble)
    if len(troubles) > _MOST_TROUBLES:
        warn(f"and so on: there are {len(troubles):,} errors in all.")
    return reply


def result_of(reply: _native.Reply) -> Result:
    """For a command that gives a report."""
    return Result(Formats(reply["report"]), reply["passed"])
