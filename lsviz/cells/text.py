"""Lines of UTF-8 → cells."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator

import numpy as np

from lsviz.cells.grid import Grid, check_size, too_large
from lsviz.cells.separator import (
    SAMPLE_BYTES,
    SAMPLE_LINES,
    STAMP,
    Judge,
    data_lines,
    find_separator,
    named_separator,
)
from lsviz.errors import LsvizError
from lsviz.typed.kinds import TEXT
from lsviz.typed.options import AmbiguousFile, ReadOptions

LONGEST_LINE = 500_000
NO_TABLE = (
    "This file is not a table that lsviz can read. Use a CSV, text, Excel or OpenDocument file, "
    "or paste the cells."
)

GLUED = rf" *{STAMP}[-+−]?[.,]?\d[^ ]*(?: [^ \d]+)? *"
_MARKUP = rb"(?i)\s*(?:<[?!]|<(?:html|table|svg)\b|\{\s*[\"\\]|\[\s*[{\[]|%PDF)"


def separated(text: bytes, options: ReadOptions, judge: Judge) -> tuple[bytes, str]:
    """The text without what only announces it, and its separator."""
    text, separator = text.removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a"), options.separator
    if not text or text.isspace():
        raise LsvizError("There is nothing in this file. Export or copy the table again.")
    if re.match(_MARKUP, text[:SAMPLE_BYTES]):
        raise LsvizError(NO_TABLE)
    if declared := re.match(rb'(?i)"?sep=([\t ,;|:])"?[\t ,;|]*(?=[\r\n])', text):
        separator, text = separator or declared[1].decode(), text[declared.end() :]
    sample = data_lines(text)
    head = text[:SAMPLE_BYTES]
    try:
        separator = named_separator(separator) if separator else find_separator(head, sample, options, judge)
    except AmbiguousFile:
        check_size(count_lines(text), 0)  # No answer would help.
        raise
    return text, separator


def stamped_lines(grid: Grid) -> list[int]:
    """Some lines whose first cell is a time stamp and then a value, if most are so."""
    middle = range(grid.height // 2, grid.height)[:SAMPLE_LINES] if grid.width else []
    stamped = [n for n in middle if grid.kinds[0, n] == TEXT and re.fullmatch(GLUED, grid.cell(n, 0))]
    return stamped if 2 * len(stamped) > len(middle) else []


def lines_of(text: bytes) -> Iterator[str]:
    check_size(count_lines(text), 0)
    file = io.TextIOWrapper(io.BytesIO(text), "utf-8", errors="replace")
    while line := file.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise too_large(LONGEST_LINE, "characters on one line")
        yield line


def count_lines(text: bytes) -> int:
    data = np.frombuffer(text, np.uint8)
    parts = np.array_split(data, 1 + len(data) // 2**18)  # Parts that fit the cache are twice as quick.
    ends = b"\n\r" if b"\r" in text else b"\n"
    return max(sum(int(np.count_nonzero(part == end)) for part in parts) for end in ends)


def records(text: bytes, separator: str) -> Iterator[list[str]]:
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
