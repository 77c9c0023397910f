"""Between the engine's CSV and pandas, which is imported only when it is needed."""

from __future__ import annotations

import io
import sys
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any, TypeGuard

from truehit._errors import BadValueError
from truehit._values import json_text

if TYPE_CHECKING:
    import pandas as pd

# The columns of reports that hold names, even where all of them look like numbers.
_TEXT_COLUMNS = ("id", "scenario", "case", "output", "choice", "term", "name", "note", "reason")

# The apostrophe that keeps a spreadsheet from running a cell.
_GUARD = r"^'(?=\s*[=+\-@])"


def frame_of_csv(text: str, text_columns: Collection[str] = _TEXT_COLUMNS) -> pd.DataFrame:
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
    return frame.replace(_GUARD, "", regex=True) if "'" in text else frame


def is_frame(value: object) -> TypeGuard[pd.DataFrame]:
    """Whether it is a DataFrame, which it cannot be unless pandas is loaded."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def _cell(value: Any) -> Any:
    is_list = isinstance(value, list | tuple | Mapping) or getattr(value, "ndim", 0) > 0
    return json_text(value) if is_list else value


def csv_of_frame(frame: pd.DataFrame) -> str:
    """A missing value is an empty cell, a list is JSON, and a named index is a column."""
    if frame.columns.nlevels > 1:
        raise BadValueError("the frame's columns have several levels. Give each one name.")
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame.copy(deep=False)
    for place, dtype in enumerate(frame.dtypes):
        if dtype == "object":
            cells = frame.iloc[:, place]
            # map() would turn whole numbers beside a missing value into floats.
            plain = type(cells)([_cell(cell) for cell in cells], dtype=object)
            frame.isetitem(place, plain.to_numpy())
    return frame.to_csv(index=False, lineterminator="\n")
