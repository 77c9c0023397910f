"""The caller's functions as formulas."""

from __future__ import annotations

import functools
import inspect
import math
from collections.abc import Callable, Mapping
from typing import Any

from truehit import _native, _values
from truehit._errors import BadValueError, expected, warn
from truehit._records import Record

_NAMELESS = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


class _Group(Record):
    """Inputs by name. One called `items` or `keys` comes before a mapping's method."""

    def __getitem__(self, name: str) -> Any:
        return _argument(self._fields[name])

    def __getattribute__(self, name: str) -> Any:
        if not name.startswith("_") and name in self._fields:
            return self[name]
        return super().__getattribute__(name)


def _argument(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_argument, value))
    return _Group(value) if isinstance(value, dict) else value


def _nested(inputs: dict[str, Any]) -> dict[str, Any]:
    """{"target.hp": 5} as {"target": {"hp": 5}}. A name that is also a group is the group."""
    top: dict[str, Any] = {}
    for name in sorted(inputs, key=len, reverse=True):
        *groups, last = name.split(".")
        group = top
        for part in groups:
            group = group.setdefault(part, {})
        group.setdefault(last, inputs[name])
    return top


class Formula:
    """One output's function. A call gives its value at each of the engine's points."""

    def __init__(self, output: str, function: Callable[..., Any]) -> None:
        self._output = output
        self._function = function
        if not callable(function):
            raise expected("a function", function)
        try:
            declared = inspect.signature(function).parameters.values()
        except (TypeError, ValueError):
            raise BadValueError("its parameters have no names. Wrap it in a lambda.") from None
        bound = function.keywords if isinstance(function, functools.partial) else {}
        self._parameters = [p for p in declared if p.kind not in _NAMELESS and p.name not in bound]
        if not self._parameters and any(p.kind in _NAMELESS for p in declared):
            raise BadValueError("it names no input. Write it as `lambda aim, dodge: ...`.")
        if not bound and any(p.kind is p.VAR_KEYWORD for p in declared):
            warn(f'`formulas["{output}"]` gets only the inputs that it names, and none by `**`.')
        self.signature = (
            _values.encoded(output),
            [(p.name, p.default is not p.empty) for p in self._parameters],
        )

    def __call__(self, points: list[_native.Point]) -> list[float]:
        return [self._value_at(case, _nested(inputs)) for case, inputs in points]

    def _value_at(self, case: str, inputs: dict[str, Any]) -> float:
        by_place, by_name = [], {}
        for parameter in self._parameters:
            name = parameter.name
            # A required group is absent if none of its inputs has a value.
            absent = _Group({}) if parameter.default is parameter.empty else parameter.default
            value = _argument(inputs[name]) if name in inputs else absent
            if parameter.kind is parameter.POSITIONAL_ONLY:
                by_place.append(value)
            else:
                by_name[name] = value
        try:
            result = self._function(*by_place, **by_name)
        except Exception as error:
            error.add_note(f'in `formulas["{self._output}"]`, for the case {case}')
            raise
        try:
            return _finite(result)
        except BadValueError as error:
            fault = BadValueError(f"in the case {case}: {error}", self._output)
            raise fault.blamed_on("formulas") from None


def _finite(result: Any) -> float:
    result = _values.plain(result)
    try:
        if isinstance(result, str) or not hasattr(result, "__float__"):
            raise TypeError
        number = float(result)
    except OverflowError:
        number = math.inf
    except (TypeError, ValueError):
        raise expected("it to give a number", result) from None
    if not math.isfinite(number):
        raise BadValueError(f"expected it to give a finite number, but got {number}.")
    return number


def formulas_of(functions: object) -> list[Formula]:
    """The argument `formulas`."""
    formulas: list[Formula] = []
    output = None
    try:
        if functions is not None and not isinstance(functions, Mapping):
            raise expected('a dict such as {"hit": lambda aim, dodge: ...}', functions)
        for key, function in (functions or {}).items():
            output = None
            output = _values.text(key)
            formulas.append(Formula(output, function))
    except BadValueError as error:
        error.key = output
        raise error.blamed_on("formulas") from None
    return formulas
