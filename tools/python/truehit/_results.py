"""A command's result: the fields of its JSON, and its reports."""

from __future__ import annotations

import html
import json
import os
from functools import cached_property
from typing import TYPE_CHECKING, Any

from truehit import _native
from truehit._errors import BadValueError, InputError, warn
from truehit._frames import REAL_COLUMNS, TEXT_COLUMNS, frame_of_csv, text_inputs
from truehit._jobs import finish
from truehit._records import Record
from truehit._values import encoded, path_text

if TYPE_CHECKING:
    import pandas as pd

# The report is a page of its own, so its styles and its script stay inside the frame.
_FRAME = (
    '<iframe title="truehit" style="width: 100%; height: 480px; border: 0" onload="this.style.'
    "height = Math.min(900, this.contentDocument.documentElement.offsetHeight || 480) + 'px'\""
    ' srcdoc="{}"></iframe>'
)


class Formats:
    """A report, written when it is asked for. A pickle holds it in every format."""

    def __init__(self, report: _native.Report | dict[str, str | InputError] | None) -> None:
        self._report = report or {}

    def __getitem__(self, format: str) -> str:
        if not isinstance(self._report, dict):
            return finish(self._report.start_writing(format))
        text = self._report[format]
        if isinstance(text, InputError):
            raise text
        return text

    def __reduce__(self) -> tuple[type[Formats], tuple[dict[str, str | InputError]]]:
        texts: dict[str, str | InputError] = {}
        for format in _native.format_names():
            try:
                texts[format] = self[format]
            except InputError as refusal:  # a game's listing has no JSON
                texts[format] = refusal
        return Formats, (texts,)


def target_path(path: object) -> bytes:
    """The argument of a `save()`."""
    try:
        return encoded(path_text(path))
    except BadValueError as error:
        raise error.blamed_on("path") from None


class Result(Record):
    """What a command found, with the fields of its JSON. It prints as the command's table."""

    __module__ = "truehit"

    def __init__(self, formats: Formats, passed: bool) -> None:
        vars(self).update(_formats=formats, _passed=passed)

    @cached_property
    def _fields(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.to_json()))
        except InputError:  # a game's listing has only tables
            return {}

    @property
    def passed(self) -> bool:
        """Whether the command would exit with 0. It is also the result's truth value."""
        return bool(self._passed)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self._written("table").rstrip("\n")

    def _repr_html_(self) -> str:
        return _FRAME.format(html.escape(self.to_html()))

    def _written(self, format: str) -> str:
        return str(self._formats[format])

    def to_json(self) -> str:
        """The text of `--format json`."""
        return self._written("json")

    def to_csv(self) -> str:
        """The text of `--format csv`."""
        return self._written("csv")

    def to_markdown(self) -> str:
        """The text of `--format markdown`."""
        return self._written("markdown")

    def to_html(self) -> str:
        """The page of `--format html`."""
        return self._written("html")

    def to_pandas(self) -> pd.DataFrame:
        """The rows and columns of the CSV."""
        unknowns = self._fields.get("unknowns", {}).values()
        has_choice = any(isinstance(unknown["estimate"], str) for unknown in unknowns)
        text_columns = TEXT_COLUMNS | {"estimate"} if has_choice else TEXT_COLUMNS
        return frame_of_csv(self.to_csv(), text_columns, REAL_COLUMNS)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file as `--out` does: whole or not at all, in the format of its extension."""
        target = target_path(path)
        text = self._written(_native.format_for_report(target))
        finish(_native.start_saving(target, text.encode()))


class Listing(Result):
    """A game's heroes, enemies, attacks and items, as tables."""

    def _written(self, format: str) -> str:
        if format == "csv":
            warn("a CSV or a frame holds only the first table. Print the result to see them all.")
        return super()._written(format)


class RunResult(Result):
    """What `run` found. With a baseline, its reports are those of the command line."""

    __module__ = "truehit"

    cases: tuple[Record, ...]
    summary: Record
    comparison: Result | None
    """What moved since the baseline, if there is one."""

    def __init__(self, reply: _native.Reply) -> None:
        super().__init__(Formats(reply["report"]), reply["passed"])
        vars(self).update(_results=self._formats, comparison=None)
        if reply["comparison"]:
            comparison = Result(Formats(reply["comparison"]), False)
            vars(comparison)["_passed"] = comparison["passed"]
            vars(self).update(_results=Formats(reply["results"]), comparison=comparison)

    def to_pandas(self) -> pd.DataFrame:
        """The run's own CSV: a row for each case and output, with a column for each input."""
        text = self._results["csv"]
        header = text[: text.index("\n")].split(",")
        inputs = set(header[header.index("scenario") + 1 : header.index("output")])
        words = text_inputs(self._fields["cases"])
        text_columns = {name for name in inputs if name.removeprefix("input:") in words}
        return frame_of_csv(text, text_columns | (TEXT_COLUMNS - inputs), REAL_COLUMNS - inputs)
