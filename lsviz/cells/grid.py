"""Every cell of a file, a sheet or a paste, before anything is known about where the table is."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Self

import numpy as np

from lsviz import limits
from lsviz.arrays import Mask
from lsviz.errors import LsvizError
from lsviz.typed.kernels import Cells, as_texts
from lsviz.typed.kinds import classify

SPARE_LINES = 10_000  # For what is above and below a table of the greatest length.


class Grid:
    """`kinds`, `values` and `percent` are indexed by column, then line."""

    remark = ""  # For the summary, if cells were changed on the way here.
    percent: Mask | None = None  # The cells that a sheet shows with a % sign.

    def __init__(self, lines: Sequence[Sequence[str]]) -> None:
        self._make_room(len(lines), max(map(len, lines), default=0))
        self._columns = [as_texts(map(str.strip, cells)) for cells in zip_longest(*lines, fillvalue="")]
        for column, cells in enumerate(self._columns):
            self.kinds[column], self.values[column] = classify(cells)

    def _make_room(self, height: int, width: int) -> None:
        check_size(height, width)
        self.height, self.width = height, width
        self.kinds, self.values = np.zeros((width, height), np.int8), np.empty((width, height))

    @classmethod
    def of_lines(cls, lines: Iterable[Sequence[str]]) -> Self:
        return cls(list(lines))

    def cell(self, line: int, column: int) -> str:
        return str(self._columns[column][line])

    def line(self, line: int, columns: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.cell(line, column) for column in columns)

    def text(self, column: int, wanted: Mask) -> Cells:
        """One column's cells on these lines, trimmed."""
        return self._columns[column][wanted]

    def stretches(self, columns: Iterable[int], mark: str) -> Iterator[tuple[int, slice, Cells]]:
        """The column, lines and cells of each part that may hold this mark."""
        for column in columns:
            if mark in "".join(self._columns[column]):
                yield column, slice(0, self.height), self._columns[column]


def check_size(lines: int, width: int) -> None:
    if lines > limits.ROWS + SPARE_LINES:
        raise too_large(limits.ROWS, "rows")
    if width > limits.COLUMNS:
        raise too_large(limits.COLUMNS, "columns")
    if lines * width > limits.CELLS:
        raise too_large(limits.CELLS, "cells")


def too_large(limit: int, things: str) -> LsvizError:
    return LsvizError(
        f"This file has more than {limit:,} {things}, the most that lsviz reads. "
        "Copy the part you need to a new file."
    )
