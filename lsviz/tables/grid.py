"""Every cell of a file or a sheet, before anything is known about where the table is."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lsviz import limits
from lsviz.arrays import Mask, Rows
from lsviz.errors import LsvizError
from lsviz.tables.kinds import classify
from lsviz.tables.strings import Cells, blank_to_null

Batch = list[Cells]  # Some consecutive lines, as one array for each column.

BATCH_LINES = 5_000
SPARE_LINES = 10_000  # For what is above and below a table of the greatest length.
# Below this, compiling the patterns for each column costs more than matching them.
SHORT_BATCH = 2_000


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


def batched(lines: Iterable[Sequence[str]]) -> Iterator[Batch]:
    """Lines of any lengths, padded with blanks."""
    remaining, count, width = map(_narrow, lines), 0, 1
    while part := list(islice(remaining, BATCH_LINES)):
        count, width = count + len(part), max(width, *map(len, part))
        check_size(count, width)
        columns = [pa.array(column, pa.string()) for column in zip_longest(*part)]
        yield [blank_to_null(column) for column in columns] or [pa.nulls(len(part), pa.string())]


def _narrow(line: Sequence[str]) -> Sequence[str]:
    if len(line) > limits.COLUMNS:
        raise too_large(limits.COLUMNS, "columns")
    return line


class Grid:
    """`kinds` and `values` are indexed by column, then line."""

    def __init__(self, batches: Iterable[Batch]) -> None:
        parts = list(batches)
        self.height = sum(len(batch[0]) for batch in parts)
        self.width = max(map(len, parts), default=0)
        check_size(self.height, self.width)
        self.kinds = np.zeros((self.width, self.height), np.int8)
        self.values = np.empty((self.width, self.height))
        starts = accumulate((len(batch[0]) for batch in parts), initial=0)
        with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow's kernels release the interpreter's lock.
            list(pool.map(self._classify, parts, starts))
        self.columns = [
            pa.chunked_array(
                [batch[j] if j < len(batch) else pa.nulls(len(batch[0]), pa.string()) for batch in parts]
            )
            for j in range(self.width)
        ]

    def _classify(self, batch: Batch, start: int) -> None:
        lines = slice(start, start + len(batch[0]))
        step = len(batch) if len(batch[0]) < SHORT_BATCH else 1
        for first in range(0, len(batch), step):
            cells = pa.concat_arrays(batch) if step > 1 else batch[first]
            kinds, values = classify(cells)
            self.kinds[first : first + step, lines] = kinds.reshape(step, -1)
            self.values[first : first + step, lines] = values.reshape(step, -1)

    def cell(self, line: int, column: int) -> str:
        return str(self.columns[column][line].as_py() or "").strip() if self.kinds[column, line] else ""

    def line(self, line: int, columns: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.cell(line, column) for column in columns)

    def text(self, column: int, lines: Mask) -> Cells:
        """One column's cells on these lines, trimmed."""
        return blank_to_null(pc.utf8_trim_whitespace(self.columns[column].filter(lines).combine_chunks()))

    def transposed(self, lines: Rows, columns: Sequence[int]) -> "Grid":
        check_size(len(columns), len(lines))
        return Grid(
            batched([cell or "" for cell in self.columns[j].take(lines).to_pylist()] for j in columns)
        )
