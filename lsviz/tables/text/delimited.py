"""A text file or pasted cells → a grid."""

import numpy as np
import pyarrow.compute as pc

from lsviz.arrays import Mask
from lsviz.cells.aligned import split_aligned
from lsviz.cells.layout.shape import end_of
from lsviz.cells.separator import (
    SEPARATORS,
    STAMP,
    data_lines,
    detect_separator,
)
from lsviz.cells.text import GLUED, lines_of, separated, stamped_lines
from lsviz.tables.batches import Batch, batched
from lsviz.tables.grid import BatchedGrid
from lsviz.tables.strings import blank_to_null
from lsviz.tables.text.splitting import split
from lsviz.typed.kernels import extract, matches
from lsviz.typed.kinds import TEXT, column_kind
from lsviz.typed.options import ReadOptions


def read_text(text: bytes, options: ReadOptions) -> tuple[BatchedGrid, str]:
    """The cells in some UTF-8, and the separator that was used."""
    text, separator = separated(text, options, _most_consistent)
    if separator == " ":
        return BatchedGrid(batched(split_aligned(lines_of(text), data_lines(text)))), separator
    return BatchedGrid(split(text, separator)), separator


def unpacked(grid: BatchedGrid) -> BatchedGrid:
    """Splits a first column that holds a CSV file's whole lines, or a time stamp and then a value."""
    if grid.width == 1 and column_kind(grid.kinds[0]) == TEXT:
        text = "\n".join(pc.fill_null(grid.text(0, np.ones(grid.height, bool)), "").to_pylist()).encode()
        if (separator := detect_separator(data_lines(text), _most_consistent)) != " ":  # Not sentences.
            grid = BatchedGrid(split(text, separator), "the single column split into several")
    if not (stamped := stamped_lines(grid)):
        return grid
    width = end_of(grid.kinds[:, stamped].max(axis=1) > 0)
    parts = (_unglued(batch, grid.kinds[width:, lines].sum(axis=0) == 0) for lines, batch in grid.batches())
    return BatchedGrid(parts, "time stamps set apart from the first value")


def _unglued(batch: Batch, short: Mask) -> Batch:
    """Every line moves one column to the right, but for a header that already has a name for the stamps."""
    cells = [batch.cells(column) for column in range(batch.width + 1)]
    glued, parts = matches(cells[0], GLUED), extract(cells[0], f" *(?:{STAMP})?(?P<rest>(?s:.*))")
    moved = [pc.if_else(glued, parts["stamp"], None), blank_to_null(parts["rest"]), *cells[1:-1]]
    return Batch([pc.if_else(glued | short, new, old) for new, old in zip(moved, cells, strict=True)])


def _most_consistent(outlines: list[str]) -> str:
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = [SimpleDialect(separator, '"', "") for separator in SEPARATORS.values()]
    scores = ConsistencyDetector().compute_consistency_scores("\n".join(outlines), dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)
