"""Runs of consecutive lines, held as one array for each column."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa

from lsviz import limits
from lsviz.arrays import Matrix
from lsviz.errors import LsvizError
from lsviz.tables.kinds import BLANK, Kinds, classify, kinds_of_numbers
from lsviz.tables.strings import Cells, blank_to_null, raw_bytes

BATCH_LINES = 5_000
SPARE_LINES = 10_000  # For what is above and below a table of the greatest length.
# Below this, compiling the patterns for each column costs more than matching them.
SHORT_BATCH = 2_000


class TextBatch:
    def __init__(self, columns: list[Cells]) -> None:
        self._columns = columns
        self.width, self.height = len(columns), len(columns[0])

    def cells(self, column: int) -> Cells:
        return self._columns[column] if column < self.width else pa.nulls(self.height, pa.string())

    def may_hold(self, column: int, mark: str) -> bool:
        return bool((raw_bytes(self.cells(column)) == ord(mark)).any())

    def classify_into(self, kinds: Kinds, values: Matrix) -> None:
        if self.height < SHORT_BATCH:
            together = classify(pa.concat_arrays(self._columns))
            kinds[:], values[:] = (part.reshape(kinds.shape) for part in together)
        else:
            for column, cells in enumerate(self._columns):
                kinds[column], values[column] = classify(cells)


class NumberBatch:
    """Lines that Arrow could read straight into numbers. Their text is seldom needed, so it waits."""

    def __init__(self, numbers: Any, marks: str, read_text: Callable[[], Any]) -> None:
        self._numbers, self._marks, self._read_text = numbers, marks, read_text
        self.height, self.width = numbers.shape

    @cached_property
    def _text(self) -> TextBatch:
        return TextBatch([column.combine_chunks() for column in self._read_text().columns])

    def cells(self, column: int) -> Cells:
        return self._text.cells(column)

    def may_hold(self, column: int, mark: str) -> bool:
        return mark in self._marks

    def classify_into(self, kinds: Kinds, values: Matrix) -> None:
        for column, numbers in enumerate(self._numbers.columns):
            np.concatenate([np.asarray(chunk) for chunk in numbers.chunks], out=values[column])
            kinds[column] = kinds_of_numbers(values[column])
            if numbers.null_count:
                kinds[column, np.asarray(numbers.is_null())] = BLANK


Batch = TextBatch | NumberBatch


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
        yield TextBatch([blank_to_null(column) for column in columns] or [pa.nulls(len(part), pa.string())])


def _narrow(line: Sequence[str]) -> Sequence[str]:
    if len(line) > limits.COLUMNS:
        raise too_large(limits.COLUMNS, "columns")
    return line
