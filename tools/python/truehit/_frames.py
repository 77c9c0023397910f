"""Between the engine's CSV and pandas, which is imported only when it is needed."""

from __future__ import annotations

import io
import math
import re
import sys
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Any, TypeGuard

from truehit._errors import BadValueError
from truehit._values import json_text

if TYPE_CHECKING:
    import pandas as pd

# The columns of reports that hold names, and those that hold figures, whatever they look like.
TEXT_COLUMNS = frozenset(
    {"id", "scenario", "case", "output", "choice", "term", "name", "note", "reason", "moved_by"}
    | {"figure", "warning", "detail", "help", "summary", "gap_to_first", "gap_to_previous"}
)
REAL_COLUMNS = frozenset(
    {"empirical", "low", "high", "exact", "formula", "z", "p_value", "range_low", "range_high"}
    | {"value", "chance", "at_least", "at_most", "bin_width", "behind", "expected", "estimate"}
    | {"resolution", "lead", "before", "after", "change", "figure from", "figure to"}
)

# The apostrophe that keeps a spreadsheet from running a cell.
_GUARD = r"^'(?=\s*[=+\-@])"


def text_inputs(cases: Iterable[Mapping[str, Any]]) -> set[str]:
    """The inputs that are a choice or a list in any of a run's cases."""
    inputs = (pair for case in cases for pair in case["inputs"].items())
    return {name for name, value in inputs if isinstance(value, str | list)}


def frame_of_csv(
    text: str, text_columns: Collection[str], real_columns: Collection[str] = ()
) -> pd.DataFrame:
    """Numbers keep every bit, and only an empty cell is missing."""
    try:
        import pandas as pd
    except ImportError as error:
        raise ImportError("`to_pandas()` needs pandas. Install it, or use `to_csv()`.") from error

    frame = pd.read_csv(
        io.StringIO(text),
        dtype=dict.fromkeys(text_columns, str),
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
        low_memory=False,
    )
    whole = [name for name in frame.select_dtypes("integer").columns if name in real_columns]
    frame = frame.astype(dict.fromkeys(whole, float))
    return frame.replace(_GUARD, "", regex=True) if "'" in text else frame


def is_frame(value: object) -> TypeGuard[pd.DataFrame]:
    """Whether it is a DataFrame, which it cannot be unless pandas is loaded."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def is_missing(value: object) -> bool:
    """Whether a frame would hold it as an empty cell."""
    pandas = sys.modules.get("pandas")
    if pandas is not None and (value is pandas.NA or value is pandas.NaT):
        return True
    return value is None or (isinstance(value, float) and math.isnan(value))


def _cell(value: Any, mark: str) -> Any:
    if isinstance(value, list | tuple | Mapping) or getattr(value, "ndim", 0) > 0:
        try:
            return json_text(value)
        except BadValueError:  # which the engine refuses in turn, if it reads the column
            return str(value)
    is_real = isinstance(value, float | Decimal) or (
        hasattr(value, "dtype") and value.dtype.kind == "f"
    )
    return str(value).replace(".", mark) if is_real and not math.isnan(value) else value


def csv_of_frame(frame: pd.DataFrame, mark: str) -> str:
    """A line for each row, with `mark` as the decimal mark.

    A missing value is an empty cell, a list is JSON, and a named index is a column.
    """
    if frame.columns.nlevels > 1:
        raise BadValueError("the frame's columns have several levels. Give each one name.")
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame.copy(deep=False)
    for place, dtype in enumerate(frame.dtypes):
        if dtype == "object" or (mark != "." and dtype.kind in "fO"):
            cells = frame.iloc[:, place]
            # map() would turn whole numbers beside a missing value into floats.
            plain = type(cells)([_cell(cell, mark) for cell in cells.array], dtype=object)
            frame.isetitem(place, plain.to_numpy())
    text = frame.to_csv(index=False, lineterminator="\n").replace("\r", " ")
    # To the engine, a line break in a name is a space anyway.
    return re.sub(r'"[^"]*"', lambda quoted: quoted[0].replace("\n", " "), text)
