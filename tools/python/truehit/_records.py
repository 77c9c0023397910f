"""JSON objects as read-only Python ones."""

from __future__ import annotations

import copy
import reprlib
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from numpy.typing import NDArray

# A field may hold a million cases.
_BRIEF = reprlib.Repr()
_BRIEF.maxlevel, _BRIEF.maxdict, _BRIEF.maxstring = 3, 20, 200


class Record(Mapping[str, Any]):
    """A JSON object that cannot be changed. A field is `record.name` or `record["name"]`.

    An object in it is a Record too, and a list is a tuple.
    """

    __module__ = "truehit"

    def __init__(self, fields: dict[str, Any]) -> None:
        vars(self)["_fields"] = fields

    if TYPE_CHECKING:

        @cached_property
        def _fields(self) -> dict[str, Any]: ...

    @cached_property
    def _frozen(self) -> dict[str, Any]:
        return {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._frozen:
            self._frozen[name] = frozen(self._fields[name])
        return self._frozen[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._fields:
            raise AttributeError(f"there is no field `{name}`. There are: {', '.join(self)}.")
        return self[name]

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a result is read-only. `to_dict()` gives a copy to change.")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __eq__(self, other: object) -> bool:
        return self._fields == (other._fields if isinstance(other, Record) else other)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, self)]

    def __repr__(self) -> str:
        return f"Record({', '.join(f'{k}={_BRIEF.repr(v)}' for k, v in self._fields.items())})"

    @property
    def values(self) -> Any:
        """The list of that name, where the JSON has one, and otherwise a mapping's method."""
        return self["values"] if isinstance(self._fields.get("values"), list) else super().values

    def to_dict(self) -> dict[str, Any]:
        """A copy in plain dicts and lists."""
        return copy.deepcopy(self._fields)


class Distribution(Record):
    """The exact or the empirical side of a number's `distribution`."""

    def to_numpy(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The values, and their exact chances or their counts in the sample.

        If `bin_width` is not 0, each value is the low edge of a bin.
        """
        import numpy as np

        is_exact = "chances" in self._fields
        rows = self._fields["chances" if is_exact else "counts"]
        weights = np.array([row[1] for row in rows], np.float64 if is_exact else np.int64)
        return np.array([row[0] for row in rows], np.float64), weights


def frozen(value: Any) -> Any:
    """Any JSON value, made read-only."""
    if isinstance(value, list):
        return tuple(map(frozen, value))
    if not isinstance(value, dict):
        return value
    has_table = isinstance(value.get("quantiles"), dict) and value.keys() & {"chances", "counts"}
    return Distribution(value) if has_table else Record(value)
