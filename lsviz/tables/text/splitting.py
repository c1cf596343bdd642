"""Lines of UTF-8 → cells, by Arrow where the lines are regular and by Python where they are not."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from lsviz import limits
from lsviz.errors import LsvizError
from lsviz.tables.batches import Batch, Numbers, batched, check_size, too_large
from lsviz.typed.kernels import Cells
from lsviz.typed.numerals import PLAIN

LONGEST_LINE = 500_000
# Titles and footnotes lie within this many bytes of the ends; what is between is usually regular.
EDGE = 16_000


def lines_of(text: bytes) -> Iterator[str]:
    check_size(count_lines(text), 0)
    file = io.TextIOWrapper(io.BytesIO(text), "utf-8", errors="replace")
    while line := file.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise too_large(LONGEST_LINE, "characters on one line")
        yield line


def split(text: bytes, separator: str) -> Iterator[Batch]:
    start, stop = _record_end(text, EDGE), _record_end(text, len(text) - EDGE, from_end=True)
    middle = _split_regular(text, start, stop, separator) if 0 < start < stop else None
    if middle is None:
        yield from batched(_records(text, separator))
    else:
        yield from batched(_records(text[:start], separator))
        yield from middle
        yield from batched(_records(text[stop:], separator))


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
    first = next(_records(text[start : text.find(b"\n", start)], separator), None) or [""]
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


def count_lines(text: bytes) -> int:
    data = np.frombuffer(text, np.uint8)
    parts = np.array_split(data, 1 + len(data) // 2**18)  # Parts that fit the cache are twice as quick.
    ends = b"\n\r" if b"\r" in text else b"\n"
    return max(sum(int(np.count_nonzero(part == end)) for part in parts) for end in ends)


def _records(text: bytes, separator: str) -> Iterator[list[str]]:
    def parsed(lines: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=separator, skipinitialspace=True)

    def remembered() -> Iterator[str]:
        for line in lines_of(text):
            taken.append(line)
            yield line

    taken: list[str] = []
    width = 0
    try:
        for record in parsed(remembered()):
            if len(taken) > 1 and _are_rows(taken, separator, width):
                yield from parsed(line.replace('"', "") if line.count('"') % 2 else line for line in taken)
            else:
                yield record
                width = len(record) or width
            taken.clear()
    except csv.Error:
        raise LsvizError(
            "A cell is too long to be part of a table. Look for a quotation mark that is never closed."
        ) from None


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the lines of one record are whole rows, which a stray quotation mark has run together."""
    whole = sum(line.count(separator) >= max(width - 1, 1) and bool(re.search(r"\d", line)) for line in lines)
    return whole > 1 and 2 * whole > len(lines)
