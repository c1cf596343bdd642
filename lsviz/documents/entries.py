"""Typed or pasted values, read a column at a time, since a cell at a time takes minutes for a long paste."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lsviz.arrays import Vector
from lsviz.documents.table import column_of, is_blank, is_date, is_text
from lsviz.errors import LsvizError
from lsviz.tables import AmbiguousFile, ReadOptions, dates, read_cell, times
from lsviz.tables.kinds import DATE, NOTED, TIME, classify
from lsviz.tables.numerals import DOUBTFUL
from lsviz.tables.strings import Cells, matches

UNSETTLED = ReadOptions()


class Entry(NamedTuple):
    place: str  # For a refusal, such as "Line 3".
    text: str


def read_entries(
    entries: Sequence[Entry], like: NDArray[Any], style: ReadOptions = UNSETTLED
) -> NDArray[Any]:
    """As a column of the same kind as `like`. `style` is what the open file settled about 1,234 and 03/04."""
    column = column_of([None] * len(entries), like)
    if entries and not is_text(like):
        cells = pa.array([text.encode(errors="replace").strip() for _, text in entries], pa.string())
        column[:] = _dates(cells, style) if is_date(like) else _numbers(cells, style)
    read_alone = cache(lambda text: read_cell(text, like))
    for i in np.flatnonzero(is_blank(column)).tolist():  # Words, blanks, and slips to be explained.
        try:
            column[i] = read_alone(entries[i].text)
        except LsvizError as error:
            raise LsvizError(f"{entries[i].place}: {error}") from error
    return column


def _numbers(cells: Cells, style: ReadOptions) -> Vector:
    """NaN wherever there is any doubt."""
    kinds, values = classify(cells)
    values = np.where((kinds == NOTED) | np.isinf(values), np.nan, values)
    doubtful = matches(cells, DOUBTFUL) & matches(cells, ".*,.*")
    if style.decimal in (".", None):
        values[doubtful] = np.rint(1000 * values[doubtful]) if style.decimal else np.nan
    if (timed := kinds == TIME).any():
        clocks = cells.filter(timed)
        values[timed] = times.parse_times(clocks, style.clock or times.likely_clock(clocks, ""))
    return values


def _dates(cells: Cells, style: ReadOptions) -> NDArray[Any]:
    """NaT wherever there is any doubt."""
    values = np.full(len(cells), "NaT", "datetime64[us]")
    dated = classify(cells)[0] == DATE
    with suppress(AmbiguousFile):
        values[dated] = dates.parse_dates(cells.filter(dated), dates.settle_order([cells], style)).values
    return values
