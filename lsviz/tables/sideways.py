"""Tables whose series run along the rows, as the World Bank's and many plate readers' do."""

import re

import numpy as np
import pyarrow.compute as pc

from lsviz.tables.batches import batched, check_size
from lsviz.tables.grid import Grid
from lsviz.tables.kinds import TEXT
from lsviz.tables.layout import Layout, find_layout

SHORTEST_SERIES = 4
_YEAR = r"(?:1[7-9]|2[01])\d\d"


def may_lie_sideways(layout: Layout) -> bool:
    """Whether labelled rows hold more values than there are rows, or one for each of many years."""
    width = len(layout.shape.value_columns)
    if layout.shape.kinds.get(layout.columns[0]) != TEXT or width < SHORTEST_SERIES:
        return False
    return bool(width > np.count_nonzero(layout.rows) or _has_values_as_names(layout))


def surely_lies_sideways(layout: Layout) -> bool:
    """As it lies it has too few rows to fit, and no words name its columns."""
    unnamed = layout.header.names is None or _has_values_as_names(layout)
    rows = np.count_nonzero(layout.rows)
    has_two_series = rows == 2 or (rows == 1 and layout.header.names is not None)
    return bool(unnamed and has_two_series and may_lie_sideways(layout))


def _has_values_as_names(layout: Layout) -> bool:
    shape, names = layout.shape, layout.header.names
    headings = 0 if names is None else np.count_nonzero(shape.grid.kinds[shape.value_columns, names] > TEXT)
    return bool(headings >= SHORTEST_SERIES)


def transposed(layout: Layout) -> Layout:
    """The table on its side, without what was around it. Its first column becomes the names."""
    grid, lines = layout.shape.grid, layout.rows.copy()
    if layout.header.names is not None:
        lines[layout.header.names] = True
    labelled = layout.header.names is not None or layout.shape.kinds.get(layout.columns[0]) == TEXT
    check_size(len(layout.columns), int(lines.sum()))
    turned = [pc.fill_null(grid.text(column, lines), "").to_pylist() for column in layout.columns]
    heads = [turned[i][0] for i, column in enumerate(layout.columns) if column in layout.shape.value_columns]
    if layout.shape.kinds.get(layout.columns[0]) == TEXT and all(re.fullmatch(_YEAR, head) for head in heads):
        turned[0][0] = "Year"  # The corner named the labels below it, such as countries.
    return find_layout(Grid(batched(turned)), int(labelled), None)
