"""Lines of UTF-8 → cells, by Arrow where the lines are regular and by Python where they are not."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any

import pyarrow as pa
import pyarrow.csv

from lsviz import limits
from lsviz.cells.grid import check_size
from lsviz.cells.text import count_lines, records
from lsviz.tables.batches import Batch, Numbers, batched
from lsviz.typed.kernels import Cells
from lsviz.typed.numerals import PLAIN

# Titles and footnotes lie within this many bytes of the ends; what is between is usually regular.
EDGE = 16_000


def split(text: bytes, separator: str) -> Iterator[Batch]:
    start, stop = _record_end(text, EDGE), _record_end(text, len(text) - EDGE, from_end=True)
    middle = _split_regular(text, start, stop, separator) if 0 < start < stop else None
    if middle is None:
        yield from batched(records(text, separator))
    else:
        yield from batched(records(text[:start], separator))
        yield from middle
        yield from batched(records(text[stop:], separator))


def _record_end(text: bytes, near: int, from_end: bool = False) -> int:
    """Just after a line end; 0 if there is none, or if it may be inside quotes."""
    end = text.find(b"\n", max(near, 0)) + 1
    quotes = text.count(b'"', end) if from_end else text.count(b'"', 0, end)
    return 0 if quotes % 2 else end


def _split_regular(text: bytes, start: int, stop: int, separator: str) -> list[Batch] | None:
    """Arrow's reader, which is ten times as quick as Python's, for lines that all have the same length."""
    quoted = text.find(b'"', start, stop) >= 0
    if quoted and text.find(f'{separator} "'.encode(), start, stop) >= 0:
        return None  # Arrow takes a quote after a space as part of the cell.
    first = next(records(text[start : text.find(b"\n", start)], separator), None) or [""]
    width = len(first)
    # Arrow fills even an empty line out to the full width, so the lines may need counting first.
    check_size(count_lines(text) if len(text) * width > limits.CELLS else 0, width)
    names = [str(column) for column in range(width)]
    mark = "," if "," in "".join(first) else "."

    @cache
    def read_as(kind: Any) -> Any:
        return pyarrow.csv.read_csv(
            pa.BufferReader(memoryview(text)[start:stop]),
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=quoted, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, kind),
                null_values=[""],
                strings_can_be_null=True,
                decimal_point=mark,
            ),
        )

    def text_of(name: str) -> Cells:
        return read_as(pa.string())[name].combine_chunks()

    if not quoted and all(re.fullmatch(f"(?:{PLAIN})? *", cell[:100]) for cell in first):
        with suppress(pa.ArrowInvalid):
            marks = mark if text.find(mark.encode(), start, stop) >= 0 else ""
            numbers = read_as(pa.float64())
            return [Batch([Numbers(numbers[name], marks, partial(text_of, name)) for name in names])]
    try:
        table = read_as(pa.string())
    except pa.ArrowInvalid:
        return None
    if quoted and table.num_rows != text.count(b"\n", start, stop):
        return None  # Some cell runs over several lines, perhaps by mistake.
    return [Batch(batch.columns) for batch in table.to_batches()]
