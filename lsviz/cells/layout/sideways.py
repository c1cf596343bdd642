"""Tables whose series run along the rows, as the World Bank's and many plate readers' do."""

import re
from itertools import takewhile

import numpy as np

from lsviz import limits
from lsviz.cells.grid import check_size
from lsviz.cells.layout.finding import Layout, find_layout
from lsviz.typed.kinds import TEXT

SHORTEST_SERIES = 4
MANY_YEARS = 10  # With fewer, one year may well be meant to be fitted against another.
_YEAR = r"(?:1[7-9]|2[01])\d\d"


def may_lie_sideways(layout: Layout) -> bool:
    """Whether labelled rows hold more values than there are rows, or one for each of many years."""
    width = len(layout.shape.value_columns)
    if layout.shape.kinds.get(layout.columns[0]) != TEXT or width < SHORTEST_SERIES:
        return False
    return bool(width > np.count_nonzero(layout.rows) or _has_values_as_names(layout))


def surely_lies_sideways(layout: Layout) -> bool:
    """It has a column for each of many years; or too few rows to fit as it lies, and no words as names."""
    if not may_lie_sideways(layout):
        return False
    rows, named = np.count_nonzero(layout.rows), layout.header.names is not None
    if named and len(_years(layout)) >= MANY_YEARS:
        return bool(rows < limits.COLUMNS)
    return bool(rows == 2 or (rows == 1 and named)) and (not named or _has_values_as_names(layout))


def _years(layout: Layout) -> set[str]:
    """The years that head the columns of values; none if anything else heads one."""
    top = layout.header.names if layout.header.names is not None else int(layout.rows.argmax())
    heads = layout.shape.grid.line(top, layout.shape.value_columns)
    return set(heads) if all(re.fullmatch(_YEAR, head) for head in heads) else set()


def _has_values_as_names(layout: Layout) -> bool:
    shape, names = layout.shape, layout.header.names
    headings = 0 if names is None else np.count_nonzero(shape.grid.kinds[shape.value_columns, names] > TEXT)
    return bool(headings >= SHORTEST_SERIES)


def columns_as_lines(layout: Layout) -> list[list[str]]:
    """Each column's name and cells."""
    lines = layout.rows.copy()
    if layout.header.names is not None:
        lines[layout.header.names] = True
    check_size(len(layout.columns), int(lines.sum()))
    return [[cell or "" for cell in layout.shape.grid.text(j, lines).tolist()] for j in layout.columns]


def transposed(layout: Layout) -> Layout:
    """The table on its side, without what was around it. A column of labels becomes the names."""
    labels = list(takewhile(lambda column: layout.shape.kinds.get(column) == TEXT, layout.columns))
    turned = columns_as_lines(layout)
    if labels:
        # In one country's file, it is not the country that tells the rows apart, but the indicator.
        best = max(range(len(labels)), key=lambda column: len(set(turned[column])))
        turned.insert(0, turned.pop(best))
        if _years(layout):
            turned[0][0] = "Year"  # The corner named the labels below it, such as countries.
    labelled = layout.header.names is not None or bool(labels)
    return find_layout(layout.shape.grid.of_lines(turned), int(labelled), None)
