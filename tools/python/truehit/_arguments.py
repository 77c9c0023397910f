"""A function's arguments as those of its command, with what is not on disk as files in memory."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from truehit import _values
from truehit._errors import BadValueError, expected
from truehit._frames import csv_of_frame, is_frame, is_missing
from truehit._results import RunResult
from truehit._texts import Log, Rule, Scenario

Path: TypeAlias = str | os.PathLike[str]
ScenarioLike: TypeAlias = Path | Rule | Mapping[str, Any]
Inputs: TypeAlias = Mapping[str, Any] | str | Sequence[str]
Number: TypeAlias = float | str  # a string may be "95%" or "1e9"
Names: TypeAlias = int | str | Sequence[int | str]

Convert: TypeAlias = Callable[[Any], list[str]]

# The parameters that the command line calls otherwise, and the flags that it turns round.
RENAMED = {"scenario": "path", "vary": "for"}
NEGATED = {"run": {"exact": "no_exact"}, "solve": {"formula": "no_formula"}}

_FLAGS = frozenset(
    {"all", "all_attacks", "all_weapons", "distribution", "enemies_attack", "exact", "fights"}
    | {"formula", "list", "source", "spells", "uncertainty"}
)

_MOST_DEPTH = 64


def _one(convert: Callable[[Any], str]) -> Convert:
    return lambda value: [convert(value)]


def _each(convert: Callable[[Any], str]) -> Convert:
    def convert_each(value: Any) -> list[str]:
        value = _values.plain(value)
        if not isinstance(value, list | tuple | range):
            return [convert(value)]
        if not value:  # which would be read as the default, and that is often "all"
            raise BadValueError("the list is empty. Give at least one value.")
        if value[_values.MOST_VALUES :]:
            raise _values.too_many()
        return [convert(each) for each in value]

    return convert_each


def _strings(value: Any) -> list[str]:
    """The command line's NAME=VALUE strings, in place of a dict."""
    if not isinstance(value, str | list | tuple):
        raise expected("a dict", value)
    return _each(_values.text)(value) if value or isinstance(value, str) else []


def _flattened(group: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    if prefix.count(".") > _MOST_DEPTH:
        raise BadValueError("it is nested too deeply, or holds itself.")
    for key, value in group.items():
        name = prefix + _values.text(key)
        if "=" in name:
            raise BadValueError("an input's name has no `=`.")
        if not isinstance(value, Mapping):
            yield name, value
        elif value:
            yield from _flattened(value, name + ".")
        else:
            raise BadValueError("the dict is empty. Give a value, or leave the key out.", name)


def _by_input(value: Any, written: Callable[[Any], str]) -> list[str]:
    """Each input's name, followed by `written` of its value."""
    if not isinstance(value, Mapping):
        return _strings(value)
    found: dict[str, str] = {}
    for name, each in _flattened(value):
        try:
            if name in found:
                raise BadValueError("this is repeated: nested and dotted keys mean the same.")
            found[name] = written(each)
        except BadValueError as error:
            error.key = name
            raise
    return [name + text for name, text in found.items()]


def _assignments(value: Any) -> list[str]:
    is_list = isinstance(value, list | tuple)
    if is_frame(value) or (is_list and any(isinstance(each, Mapping) for each in value)):
        raise BadValueError(
            'expected one dict. To list cases, give a scenario: {"rule": ..., "cases": [...]}.'
        )
    return _by_input(value, lambda each: "=" + _values.input_text(each))


def _ranges(value: Any) -> list[str]:
    return _by_input(value, lambda ends: "" if ends is None else "=" + _values.ends_text(ends))


def _cell_text(value: Any) -> str:
    value = _values.plain(value)
    is_empty = is_missing(value) or (isinstance(value, str) and not value)
    return "" if is_empty else _values.scalar_text(value)


def _cells(value: Mapping[Any, Any]) -> list[tuple[str, str]]:
    return [(_values.text(key), cell) for key in value for cell in _each(_cell_text)(value[key])]


def _filters(value: Any) -> list[str]:
    if not isinstance(value, Mapping):
        return _strings(value)
    pairs = _cells(value)
    for header, _ in pairs:
        if "=" in header:
            raise BadValueError("it cannot name a column that has `=`. Rename the column.", header)
    return ["=".join(pair) for pair in pairs]


def _renamings(value: Any) -> list[str]:
    if not isinstance(value, Mapping):
        return _strings(value)
    pairs = _cells(value)
    for header, name in pairs:
        if "=" in name:
            raise BadValueError("an input's name has no `=`.", header)
    return ["=".join(pair) for pair in pairs]


def _levels(value: Any) -> str:
    if isinstance(value, range):
        return _values.range_text(value)
    return ",".join(_each(_values.number_text)(value))


def _rate(value: Any) -> str:
    written = _values.number_text(value)
    if isinstance(value, str) or "/" not in written:
        return written
    raise BadValueError('a Fraction forgets its count. Write "6/10", or give a float.')


def flag(value: Any) -> bool:
    """Only a bool will do, since "no" is true."""
    value = _values.plain(value)
    if not isinstance(value, bool):
        raise expected("True or False", value)
    return value


class Arguments:
    """`words` holds each argument's values, by the command's own name for it."""

    def __init__(self, command: str, given: Mapping[str, Any]) -> None:
        self.words: dict[str, list[bytes]] = {}
        self.files: dict[bytes, bytes] = {}
        self._stems: Counter[str] = Counter()
        decimal = given.get("decimal")
        self._mark = "," if isinstance(decimal, str) and decimal == "comma" else "."
        negated = NEGATED.get(command, {})
        converters = _CONVERTERS | self._file_converters(command)
        for name, value in given.items():
            try:
                if name in _FLAGS:
                    words = ["true"] if flag(value) != (name in negated) else []
                elif value is None and name != "scenario":
                    continue
                else:
                    words = converters[name](value)
                if words:
                    key = negated.get(name) or RENAMED.get(name, name)
                    self.words[key] = [_values.encoded(word) for word in words]
            except BadValueError as error:
                raise error.blamed_on(name) from None

    def _file_converters(self, command: str) -> dict[str, Convert]:
        return {
            "scenario": (_each if command == "run" else _one)(self._scenario),
            **_named("rule name" if command == "rules" else "rule", _one(self._rule)),
            **_named("baseline old new", _one(self._result)),
            "against": _each(self._rival),
            "log": _one(self._log),
            "deck": _one(self._deck),
        }

    def _add_file(self, stem: str, extension: str, text: str) -> str:
        """Puts a file in the current folder, under a name that hides no other."""
        self._stems[stem] += 1
        if self._stems[stem] > 1:
            return self._add_file(f"{stem}-{self._stems[stem]}", extension, text)
        # The stem starts the ids, which must not depend on what is on the disk.
        for name in (stem + extension, stem + extension.upper()):
            if not os.path.lexists(_values.encoded(name)):
                self.files[_values.encoded(name)] = _values.encoded(text)
                return name
        return self._add_file(stem, extension, text)

    def _rule(self, value: Any) -> str:
        if isinstance(value, Rule):
            return self._add_file(value.name, ".rule", value.text)
        if not isinstance(value, str | os.PathLike):
            raise expected("a built-in rule's name, a path or a truehit.Rule", value)
        if isinstance(value, str) and ("\n" in value or value.startswith("output ")):
            raise BadValueError("this looks like a rule's text. Give truehit.Rule(text).")
        return _values.path_text(value)

    def _scenario(self, value: Any) -> str:
        if isinstance(value, Scenario):
            return self._add_file("scenario", ".json", value.to_json())
        if isinstance(value, Mapping):
            if isinstance(value.get("rule"), Rule):
                value = {**value, "rule": self._rule(value["rule"])}
            return self._add_file("scenario", ".json", _values.json_text(value, indent=1))
        if not isinstance(value, str | os.PathLike | Rule):
            raise expected("a built-in rule's name, a path, a dict or a truehit.Rule", value)
        return self._rule(value)

    def _rival(self, value: Any) -> str:
        if isinstance(value, Mapping) and "rule" not in value:
            return "; ".join(_assignments(value))
        path = self._scenario(value)
        if not isinstance(value, str) and {"=", ";"} & set(path):
            raise BadValueError("a rival's name or path cannot have `=` or `;`. Rename it.")
        return path

    def _result(self, value: Any) -> str:
        if isinstance(value, RunResult):
            return self._add_file("result", ".json", value.to_json())
        if not isinstance(value, str | os.PathLike):
            raise expected("a result of `run`, or the path of its JSON", value)
        return _values.path_text(value)

    def _log(self, value: Any) -> str:
        if isinstance(value, Log):
            return self._add_file("log", ".csv", value.to_csv())
        if is_frame(value):
            return self._add_file("frame", ".csv", csv_of_frame(value, self._mark))
        if not isinstance(value, str | os.PathLike):
            raise expected("a path, a DataFrame or a truehit.Log", value)
        return _values.path_text(value)

    def _deck(self, value: Any) -> str:
        if isinstance(value, Mapping):
            return self._add_file("deck", ".json", _values.json_text(value))
        return _values.path_text(value)


def _named(names: str, convert: Convert) -> dict[str, Convert]:
    return dict.fromkeys(names.split(), convert)


_CONVERTERS = {
    **_named(
        "alpha confidence exact_budget exact_memory fleet min_hit precision rows seed threads "
        "tolerance trace trials",
        _one(_values.number_text),
    ),
    **_named("case decimal encoding engine name outcome sort", _one(_values.text)),
    **_named("by swap want", _each(_values.text)),
    **_named("attack enemy equip hero", _each(_values.number_text)),
    **_named("checkpoint data game master translation", _one(_values.path_text)),
    **_named("unknown vary", _ranges),
    "column": _renamings,
    "where": _filters,
    "path": _each(_values.path_text),
    "set": _assignments,
    "level": _one(_levels),
    "uses": _one(_values.ends_text),
    "rate": _one(_rate),
}
