"""The data as they were opened, and the plain values that stand for their cells in JSON and on charts."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsviz.arrays import Columns, Mask, Vector
from lsviz.typed import UNSETTLED, ReadOptions

# A date is its milliseconds since 1970, as on a Plotly axis.
Value = float | str | None
FIRST_DATE = -62_135_596_800_000  # The year 1.
LAST_DATE = 253_402_300_800_000  # The year 10000.


class Table:
    """Never changed, and compared by identity: every step of the undo history shares one."""

    def __init__(
        self,
        name: str,
        columns: Columns,
        units: Mapping[str, str],
        about: str = "",
        credit: str = "",
        style: ReadOptions = UNSETTLED,
    ) -> None:
        self.name = name
        self.columns = {title: _in_microseconds(column) for title, column in columns.items()}
        self.units = dict(units)
        self.about = about
        self.credit = credit
        self.style = style  # How its file wrote numbers and dates, and so how typed ones are read.
        self.size = row_count(columns)

    @property
    def stem(self) -> str:
        """For the files that are made from it. "Run 1.5" has no ending to lose."""
        return re.sub(r"\.[A-Za-z]{2,5}$", "", self.name) or "fit"

    @property
    def layout(self) -> frozenset[tuple[str, str, str]]:
        """Each column's name, kind and unit."""
        return frozenset(
            (name, cells.dtype.kind, self.units.get(name, "")) for name, cells in self.columns.items()
        )

    @property
    def cell_count(self) -> int:
        return self.size * len(self.columns)

    @property
    def bytes(self) -> int:
        """Roughly: a cell of text is an object of its own."""
        return self.size * sum(70 if is_text(column) else 8 for column in self.columns.values())


def row_count(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def is_text(column: NDArray[Any]) -> bool:
    return column.dtype.kind == "O"


def is_date(column: NDArray[Any]) -> bool:
    return column.dtype.kind == "M"


def is_blank(column: NDArray[Any]) -> Mask:
    blank: Mask = column == None if is_text(column) else np.isnan(column)  # noqa: E711 (elementwise)
    return blank


def positions(column: NDArray[Any]) -> Vector:
    """Where a column of numbers or dates lies on an axis."""
    if is_date(column):
        milliseconds: Vector = (column - np.datetime64(0, "us")) / np.timedelta64(1, "ms")
        return milliseconds
    return column


def column_of(values: Any, like: NDArray[Any]) -> NDArray[Any]:
    """The inverse of `positions`, for text too: plain values as a column of the same kind as `like`."""
    if is_text(like):
        return np.array(values, dtype=object)
    numbers = np.asarray(values, dtype=float)
    return np.round(numbers * 1000).astype("datetime64[us]") if is_date(like) else numbers


def values_of(column: NDArray[Any]) -> list[Value]:
    plain = (column if is_text(column) else positions(column)).astype(object)
    plain[is_blank(column)] = None
    return list(plain)


def cell_text(column: NDArray[Any], row: int, digits: int = 15) -> str:
    value = column[row]
    if is_text(column):
        return value or ""
    if np.isnan(value):
        return ""
    if is_date(column):
        return str(np.datetime_as_string(value, unit="auto")).replace("T", " ")
    return f"{value:.{digits}g}"


def _in_microseconds(column: NDArray[Any]) -> NDArray[Any]:
    return column.astype("datetime64[us]", copy=False) if is_date(column) else column
