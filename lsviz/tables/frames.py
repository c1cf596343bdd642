"""Between DataFrames, typed cells and the plain columns that fitting works on."""

import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pandas.api import types

from lsviz.arrays import Columns
from lsviz.errors import LsvizError
from lsviz.tables import dates, times
from lsviz.tables.header import unique
from lsviz.tables.kinds import DATE, MISSING, TIME, classify
from lsviz.tables.options import AmbiguousFile, ReadOptions
from lsviz.tables.strings import Cells, matches
from lsviz.tables.wording import quoted

_COUNTER = (
    r"(?i)[#n№i]|unnamed: \d+|rownames|.*(?:\b|_)(?:id|no|nr|num|number|index|idx|#)\.?"
    r"|(?:row|obs|observation|reading|sample|record|point|trial|run|case|item|entry|measurement|scan|frame)s?"
)
_DATE_PART = r"(?i)year|yr|yy(?:yy)?|month|mo|mm|day|dy|dd|doy|hour|hr|hh|minute"
_TIME_PART = rf"{_DATE_PART}|time\b.*"
_DECIMAL_DATE = r"(?i)decimal(?:[ _](?:date|year))?"


def to_columns(table: pd.DataFrame) -> dict[str, NDArray[Any]]:
    """Any DataFrame's columns as float64, datetime64 or text. Those that are float64 are not copied."""
    names = unique([" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in table])
    return {name: _to_array(column) for name, (_, column) in zip(names, table.items(), strict=True)}


def _to_array(column: "pd.Series[Any]") -> NDArray[Any]:
    if column.dtype == np.float64:
        return column.to_numpy()
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    held = types.infer_dtype(column, skipna=True)
    if held in ("datetime64", "datetime", "date"):
        moments = pd.to_datetime(column, errors="coerce", utc=column.dtype == object)
        return moments.dt.tz_localize(None).to_numpy("datetime64[us]")
    if held in ("timedelta64", "timedelta"):
        return pd.to_timedelta(column).dt.total_seconds().to_numpy(float)
    if held in ("floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"):
        return column.to_numpy(float, na_value=np.nan)
    return np.where(column.isna(), np.array(None), column.astype("str").to_numpy(object))


def default_roles(columns: Columns) -> tuple[str, str]:
    """The first two usable columns as (x, y), passing over any that are unlikely to be meant."""
    usable = [name for name, values in columns.items() if values.dtype.kind in "fM"]
    numbers = [name for name in usable if columns[name].dtype.kind == "f"]
    if len(usable) < 2 or not numbers:
        raise LsvizError(
            "A fit needs two columns of numbers, or one of dates and one of numbers. "
            "If the data run along the rows, transpose the table."
        )
    flaws = {name: _flaw(name, columns) for name in usable}
    ranked = sorted(usable, key=flaws.__getitem__)
    # A decimal date stands for the year and month that come before it.
    decimal = [i for i, name in enumerate(ranked[:-1]) if re.fullmatch(_DECIMAL_DATE, name)]
    x, *others = ranked[decimal[0] :] if decimal and ranked[decimal[0] + 1] in numbers else ranked
    if x in numbers and others[0] not in numbers:
        return others[0], x
    # Parts of one moment, such as a year and a month, are not fitted against each other.
    parts = _TIME_PART if x not in numbers else _DATE_PART if re.fullmatch(_DATE_PART, x) else None
    choices = [name for name in others if name in numbers]
    y = min(choices, key=lambda name: (flaws[name], bool(parts and re.fullmatch(parts, name))))
    return (y, x) if x in numbers and usable.index(y) < usable.index(x) else (x, y)


def _flaw(name: str, columns: Columns) -> int:
    """3 for an empty column, 2 for a constant one, 1 for row numbers, and otherwise 0."""
    values = columns[name]
    known = values[~pd.isna(values)]
    if not known.size:
        return 3
    if known.size > 1 and (known == known[0]).all():
        return 2
    if values.dtype.kind != "f":
        return 0
    # Days and doses may run 1, 2, 3 as well, so the name has to agree.
    unnamed = name == "Column 1" and "Column 2" not in columns and known[0] in (0, 1)
    return int(bool(unnamed or re.fullmatch(_COUNTER, name)) and (known[1:] == known[:-1] + 1).all())


def read_cell(text: str, like: NDArray[Any]) -> float | np.datetime64 | str | None:
    """What is typed into a column like this one; None for a blank."""
    text = text.encode(errors="replace").decode().strip()
    if like.dtype.kind == "O":
        return text or None
    cells = pa.array([text], pa.string())
    [kind], [value] = classify(cells)
    if kind <= MISSING:
        return None
    if like.dtype.kind == "M":
        return _read_date(cells, kind)
    if kind == TIME:
        return float(times.parse_times(cells, times.likely_clock(cells, ""))[0])
    if np.isnan(value):
        raise LsvizError(f"{quoted(text)} is not a number. Type one such as 12.5, or leave the cell empty.")
    if matches(cells, r"\D*[1-9]\d{0,2},\d{3}\D*").all():
        readings = f"{text.replace(',', '.')} or {text.replace(',', '')}"
        raise LsvizError(f"The comma in {text} could mark decimals or thousands. Type {readings}.")
    return float(value)


def _read_date(cells: Cells, kind: int) -> np.datetime64:
    cure = "Type it as year-month-day, such as 2024-03-31."
    try:
        date: np.datetime64 = dates.parse_dates(cells, dates.settle_order([cells], ReadOptions())).values[0]
    except AmbiguousFile:
        raise LsvizError(f"{cells[0]} could have the day or the month first. {cure}") from None
    if kind != DATE or np.isnat(date):
        raise LsvizError(f"{quoted(cells[0].as_py())} is not a date. {cure}")
    return date
