"""One cell, typed into a table that is already open."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lsviz.errors import LsvizError
from lsviz.tables import dates, times
from lsviz.tables.kinds import DATE, MISSING, NOTED, TIME, classify
from lsviz.tables.numerals import DOUBTFUL
from lsviz.tables.options import AmbiguousFile, ReadOptions
from lsviz.tables.strings import Cells, matches
from lsviz.tables.wording import quoted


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
    if np.isnan(value) or kind == NOTED:
        raise LsvizError(f"{quoted(text)} is not a number. Type one such as 12.5, or leave the cell empty.")
    if "," in text and matches(cells, DOUBTFUL).all():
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
