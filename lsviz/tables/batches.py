"""Runs of consecutive lines, held as one array for each column."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa

from lsviz import limits
from lsviz.arrays import Matrix, Vector
from lsviz.cells.grid import check_size, too_large
from lsviz.tables.strings import as_cells, raw_bytes
from lsviz.typed.kernels import Cells
from lsviz.typed.kinds import BLANK, Kinds, classify, kinds_of_numbers

BATCH_LINES = 5_000
# Below this, compiling the patterns for each column costs more than matching them.
SHORT_BATCH = 2_000


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column that came as numbers and blanks. Its text is seldom needed, so it waits."""

    values: Any  # A chunked Arrow array of floats.
    marks: str  # The decimal marks that the text may hold.
    write: Callable[[], Cells]

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def text(self) -> Cells:
        return self.write()

    def classify_into(self, kinds: Kinds, values: Vector) -> None:
        np.concatenate([np.asarray(chunk) for chunk in self.values.chunks], out=values)
        kinds[:] = kinds_of_numbers(values)
        if self.values.null_count:
            kinds[np.asarray(self.values.is_null())] = BLANK


class Batch:
    def __init__(self, columns: Sequence[Cells | Numbers]) -> None:
        self._columns = columns
        self.width, self.height = len(columns), len(columns[0])

    def _column(self, column: int) -> Cells | Numbers:
        return self._columns[column] if column < self.width else pa.nulls(self.height, pa.string())

    def cells(self, column: int) -> Cells:
        cells = self._column(column)
        return cells.text if isinstance(cells, Numbers) else cells

    def may_hold(self, column: int, mark: str) -> bool:
        cells = self._column(column)
        return mark in cells.marks if isinstance(cells, Numbers) else ord(mark) in raw_bytes(cells)

    def classify_into(self, kinds: Kinds, values: Matrix) -> None:
        short: dict[int, Cells] = {}
        for column, cells in enumerate(self._columns):
            if isinstance(cells, Numbers):
                cells.classify_into(kinds[column], values[column])
            elif self.height < SHORT_BATCH:
                short[column] = cells
            else:
                kinds[column], values[column] = classify(cells)
        if short:
            together = classify(pa.concat_arrays(short.values()))
            kinds[list(short)], values[list(short)] = (part.reshape(-1, self.height) for part in together)


def batched(lines: Iterable[Sequence[str]]) -> Iterator[Batch]:
    """Lines of any lengths, padded with blanks."""
    remaining, count, width = map(_narrow, lines), 0, 1
    while part := list(islice(remaining, BATCH_LINES)):
        count, width = count + len(part), max(width, *map(len, part))
        check_size(count, width)
        columns = [as_cells(column) for column in zip_longest(*part)]
        yield Batch(columns or [pa.nulls(len(part), pa.string())])


def _narrow(line: Sequence[str]) -> Sequence[str]:
    if len(line) > limits.COLUMNS:
        raise too_large(limits.COLUMNS, "columns")
    return line
