"""A text file or pasted cells → a grid."""

import codecs
import re

import numpy as np
import pyarrow.compute as pc

from lsviz.arrays import Mask
from lsviz.cells.aligned import split_aligned
from lsviz.cells.layout.shape import end_of
from lsviz.cells.separator import (
    SAMPLE_BYTES,
    SAMPLE_LINES,
    STAMP,
    data_lines,
    detect_separator,
    find_separator,
    named_separator,
)
from lsviz.errors import LsvizError
from lsviz.tables.batches import Batch, batched, check_size
from lsviz.tables.grid import Grid
from lsviz.tables.strings import blank_to_null
from lsviz.tables.text.splitting import count_lines, lines_of, split
from lsviz.typed.kernels import extract, matches
from lsviz.typed.kinds import TEXT, column_kind
from lsviz.typed.options import AmbiguousFile, ReadOptions

NO_TABLE = (
    "This file is not a table that lsviz can read. Use a CSV, text, Excel or OpenDocument file, "
    "or paste the cells."
)

_GLUED = rf" *{STAMP}[-+−]?[.,]?\d[^ ]*(?: [^ \d]+)? *"
_MARKUP = rb"(?i)\s*(?:<[?!]|<(?:html|table|svg)\b|\{\s*[\"\\]|\[\s*[{\[]|%PDF)"


def read_text(text: bytes, options: ReadOptions) -> tuple[Grid, str]:
    """The cells in some UTF-8, and the separator that was used."""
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
        separator = named_separator(separator) if separator else find_separator(head, sample, options)
    except AmbiguousFile:
        check_size(count_lines(text), 0)  # No answer would help.
        raise
    if separator == " ":
        return Grid(batched(split_aligned(lines_of(text), sample))), separator
    return Grid(split(text, separator)), separator


def unpacked(grid: Grid) -> Grid:
    """Splits a first column that holds a CSV file's whole lines, or a time stamp and then a value."""
    if grid.width == 1 and column_kind(grid.kinds[0]) == TEXT:
        text = "\n".join(pc.fill_null(grid.text(0, np.ones(grid.height, bool)), "").to_pylist()).encode()
        if (separator := detect_separator(data_lines(text))) != " ":  # Not sentences.
            grid = Grid(split(text, separator), "the single column split into several")
    middle = range(grid.height // 2, grid.height)[:SAMPLE_LINES] if grid.width else []
    stamped = [n for n in middle if grid.kinds[0, n] == TEXT and re.fullmatch(_GLUED, grid.cell(n, 0))]
    if 2 * len(stamped) <= len(middle):
        return grid
    width = end_of(grid.kinds[:, stamped].max(axis=1) > 0)
    parts = (_unglued(batch, grid.kinds[width:, lines].sum(axis=0) == 0) for lines, batch in grid.batches())
    return Grid(parts, "time stamps set apart from the first value")


def _unglued(batch: Batch, short: Mask) -> Batch:
    """Every line moves one column to the right, but for a header that already has a name for the stamps."""
    cells = [batch.cells(column) for column in range(batch.width + 1)]
    glued, parts = matches(cells[0], _GLUED), extract(cells[0], f" *(?:{STAMP})?(?P<rest>(?s:.*))")
    moved = [pc.if_else(glued, parts["stamp"], None), blank_to_null(parts["rest"]), *cells[1:-1]]
    return Batch([pc.if_else(glued | short, new, old) for new, old in zip(moved, cells, strict=True)])
