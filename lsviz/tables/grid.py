"""A grid held in Arrow's arrays, for files of any size."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, product
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from lsviz.arrays import Mask
from lsviz.cells.grid import Grid
from lsviz.tables.batches import Batch, batched
from lsviz.tables.strings import blank_to_null
from lsviz.typed.kernels import Cells


class BatchedGrid(Grid):
    def __init__(self, batches: Iterable[Batch], remark: str = "", percent: Mask | None = None) -> None:
        self.remark, self.percent, self._batches = remark, percent, list(batches)
        *self._starts, height = accumulate((batch.height for batch in self._batches), initial=0)
        self._make_room(height, max((batch.width for batch in self._batches), default=0))
        if len(self._batches) == 1:  # Starting a thread would take longer than a small file does.
            self._classify(next(self.batches()))
            return
        with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow's kernels release the interpreter's lock.
            list(pool.map(self._classify, self.batches()))

    @classmethod
    def of_lines(cls, lines: Iterable[Sequence[str]]) -> Self:
        return cls(batched(lines))

    def _classify(self, part: tuple[slice, Batch]) -> None:
        lines, batch = part
        batch.classify_into(self.kinds[: batch.width, lines], self.values[: batch.width, lines])

    def batches(self) -> Iterator[tuple[slice, Batch]]:
        for start, batch in zip(self._starts, self._batches, strict=True):
            yield slice(start, start + batch.height), batch

    def cell(self, line: int, column: int) -> str:
        if not self.kinds[column, line]:
            return ""
        which = bisect_right(self._starts, line) - 1
        return str(self._batches[which].cells(column)[line - self._starts[which]].as_py()).strip()

    def text(self, column: int, wanted: Mask) -> Cells:
        parts = [
            batch.cells(column) if wanted[lines].all() else batch.cells(column).filter(wanted[lines])
            for lines, batch in self.batches()
            if wanted[lines].any()
        ]
        return blank_to_null(pc.utf8_trim_whitespace(pa.chunked_array(parts, pa.string()).combine_chunks()))

    def stretches(self, columns: Iterable[int], mark: str) -> Iterator[tuple[int, slice, Cells]]:
        for (lines, batch), column in product(self.batches(), columns):
            if batch.may_hold(column, mark):
                yield column, lines, batch.cells(column)
