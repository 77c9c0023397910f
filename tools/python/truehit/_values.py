"""Python's values as the text that the engine reads. The engine judges what the text says."""

import json
import math
import numbers
import os
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from truehit._errors import BadValueError, expected

# Ten times the engine's limit on cases. A longer list is refused before it is copied.
MOST_VALUES = 10**7


def too_many() -> BadValueError:
    """The error for a list past the limit."""
    return BadValueError(f"too many values: the limit is {MOST_VALUES:,}.")


def plain(value: Any) -> Any:
    """NumPy's and pandas' numbers and arrays as Python's own."""
    if not hasattr(value, "dtype") or not hasattr(value, "tolist") or isinstance(value, type):
        return value
    if value.size > MOST_VALUES:
        raise too_many()
    if getattr(value.dtype, "kind", "") in ("m", "M"):  # which would become nanoseconds
        raise expected("numbers, not times", value)
    if getattr(value.dtype, "kind", "") == "f" and value.dtype.itemsize < 8:
        import numpy as np

        # A float32 is the number that it prints as, here as in a frame.
        return np.asanyarray(value).astype(str).astype(float).tolist()
    return value.tolist()


def encoded(text: str) -> bytes:
    """UTF-8, in which the bytes of a file's name are kept."""
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeError:
        raise BadValueError("the text holds a lone surrogate, which is no character.") from None


def text(value: object) -> str:
    """A string that the engine can take as an argument."""
    if not isinstance(value, str):
        raise expected("a string", value)
    if not value or "\0" in value:
        raise BadValueError("the text holds a NUL character." if value else "the text is empty.")
    return str.__str__(value)


def path_text(value: object) -> str:
    """A file's or a folder's path."""
    if not isinstance(value, str | os.PathLike):
        raise expected("a path", value)
    return text(os.fsdecode(value))


def number_text(value: object) -> str:
    """A finite number with all its digits, or a string such as "85%"."""
    value = plain(value)
    if isinstance(value, str):
        return text(value)
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        raise expected("a number", value)
    if isinstance(value, numbers.Rational):
        top, bottom = int(value.numerator), int(value.denominator)
        if max(abs(top), bottom).bit_length() > 1024:
            raise BadValueError("the number has more digits than a double can hold.")
        return str(top) if bottom == 1 else f"{top}/{bottom}"
    if isinstance(value, Decimal) and value.is_finite():
        return str(value)
    if isinstance(value, Decimal) or not math.isfinite(value):
        raise BadValueError(f"expected a finite number, but got {value}.")
    return repr(float(value))


def scalar_text(value: object) -> str:
    """A number, a bool or a choice."""
    value = plain(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, str | numbers.Real | Decimal):
        raise expected("a number, a bool or a string", value)
    return number_text(value)


def range_text(values: range) -> str:
    """As in 5..100:5. Its end is the range's last value."""
    if not values:
        raise BadValueError("the range is empty.")
    step = "" if values.step == 1 else f":{number_text(values.step)}"
    return f"{number_text(values[0])}..{number_text(values[-1])}{step}"


def _end_text(value: object, open_end: float) -> str:
    value = plain(value)
    is_open = value is None or (isinstance(value, float) and value == open_end)
    return "" if is_open else number_text(value)


def ends_text(value: object) -> str:
    """LOW..HIGH, from a pair, a range or a string. None or infinity is an open end."""
    value = plain(value)
    if isinstance(value, range) and value.step == 1:
        return range_text(value)
    if isinstance(value, list | tuple) and len(value) == 2:
        return f"{_end_text(value[0], -math.inf)}..{_end_text(value[1], math.inf)}"
    if isinstance(value, list | tuple | range):
        raise BadValueError("expected only the two ends, such as (0, 100), with no steps between.")
    if not isinstance(value, str):
        raise expected("a pair such as (1, 2)", value)
    return text(value)


def _json_value(value: Any, count: list[int]) -> Any:
    value = plain(value)
    if isinstance(value, Mapping | list | tuple | range):
        count[0] += len(value[: MOST_VALUES + 1] if isinstance(value, range) else value)
        if count[0] > MOST_VALUES:
            raise too_many()
        if isinstance(value, Mapping):
            return {text(key): _json_value(each, count) for key, each in value.items()}
        return [_json_value(each, count) for each in value]
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, os.PathLike):
        return path_text(value)
    written = scalar_text(value)
    return value if isinstance(value, int | float) else written


def json_text(value: object, indent: int | None = None) -> str:
    """Nested dicts, lists, ranges and arrays. A fraction becomes a string such as "1/3"."""
    try:
        return json.dumps(_json_value(value, [0]), ensure_ascii=False, indent=indent)
    except RecursionError:
        raise BadValueError("it is nested too deeply, or holds itself.") from None


def input_text(value: object) -> str:
    """What follows NAME= in `--set`."""
    if isinstance(value, tuple) and value and all(isinstance(v, list) for v in value):
        return json_text(value)[1:-1]  # a sweep of a list input
    value = plain(value)
    if isinstance(value, range):
        return range_text(value)
    if isinstance(value, list | tuple):
        return json_text(value)
    if not isinstance(value, str | numbers.Real | Decimal):
        raise expected("a number, a bool, a string, a range, a list or an array", value)
    return scalar_text(value)
