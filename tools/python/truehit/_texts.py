"""Rules, scenarios and logs that are held in memory. Each serves wherever its file would."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from truehit import _native
from truehit._errors import BadValueError, expected
from truehit._frames import frame_of_csv
from truehit._jobs import finish
from truehit._records import Record
from truehit._results import target_path

if TYPE_CHECKING:
    import pandas as pd


def _save(path: object, extension: str, text: str) -> None:
    target = target_path(path)
    _native.check_delivery(target, extension)
    finish(_native.start_saving(target, text.encode()))


@dataclass(frozen=True)
class Rule:
    """A rule's text. `name` is as a file's: it starts the ids, and so picks the rolls."""

    __module__ = "truehit"

    text: str
    name: str = "rule"

    def __post_init__(self) -> None:
        for argument in ("text", "name"):
            if not isinstance(getattr(self, argument), str):
                raise expected("a string", getattr(self, argument)).blamed_on(argument)
        if not self.name or {"/", "\0"} & set(self.name):
            raise BadValueError("expected a name that a file could have.").blamed_on("name")

    def __str__(self) -> str:
        return self.text


class Scenario(Record):
    """What an importer made, for `run`. It has the scenario's fields, and prints as its notes."""

    __module__ = "truehit"

    notes: tuple[str, ...]
    """What was assumed and skipped."""

    def __init__(self, text: str, notes: list[str]) -> None:
        super().__init__(json.loads(text))
        vars(self).update(_text=text, notes=tuple(notes))

    def __repr__(self) -> str:
        return "\n".join(self.notes)

    def to_json(self) -> str:
        """The text of the scenario's file."""
        return str(self._text)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .json file, whole or not at all."""
        _save(path, ".json", self._text)


@dataclass(frozen=True)
class Log:
    """Rows for `fit`. `notes` say what was left out, and `passed` whether all could be read."""

    __module__ = "truehit"

    _text: str
    notes: tuple[str, ...] = ()
    passed: bool = True
    _text_columns: frozenset[str] = frozenset()

    def __repr__(self) -> str:
        rows = self._text.count("\n") - 1
        return "\n".join(self.notes) or f"<truehit.Log of {rows:,} rows>"

    def to_csv(self) -> str:
        """The text of the log's file."""
        return self._text

    def to_pandas(self) -> pd.DataFrame:
        """A row for each attempt. An empty cell is a missing value."""
        return frame_of_csv(self._text, self._text_columns)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .csv file, whole or not at all."""
        _save(path, ".csv", self._text)
