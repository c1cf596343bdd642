"""The table in a rectangle that the user has chosen. Each of its lines is the names, the units or a row."""

import numpy as np

from lsviz.cells.addresses import address, rectangle
from lsviz.cells.grid import Grid
from lsviz.cells.layout.finding import Layout
from lsviz.cells.layout.header_lines import Header, has_numbers_as_names, is_units
from lsviz.cells.layout.shape import Shape, count_cells, end_of
from lsviz.cells.layout.sideways import columns_as_lines
from lsviz.errors import LsvizError
from lsviz.typed.kinds import TEXT, column_kind


def chosen_layout(grid: Grid, cells: str, header_row: int | None, last_row: int | None = None) -> Layout:
    lines, columns = rectangle(cells)
    lines = lines[: max((last_row or lines.stop) - lines.start, 0)]
    columns = range(grid.width)[columns.start : columns.stop]
    filled = np.flatnonzero(grid.kinds[columns.start : columns.stop, lines.start : lines.stop].any(axis=0))
    if not filled.size:
        raise LsvizError(f"There is nothing in {cells}. Choose other cells.")
    top, stop = lines.start + int(filled[0]), lines.start + int(filled[-1]) + 1
    if header_row and header_row >= stop:
        raise LsvizError(
            f"{cells} has no rows below line {header_row:,}. Choose an earlier line for the names."
        )
    shape = _shape(grid, slice(max(top, header_row or 0), stop), columns)
    names = _names_line(shape, top) if header_row is None else header_row - 1 if header_row else None
    units = names + 1 if names is not None and names + 1 < stop and is_units(shape, names + 1) else None
    start = max(top, *(-1 if line is None else line + 1 for line in (names, units)))
    if start == stop:
        raise LsvizError(f"{cells} holds only names. Choose the rows below them too.")
    rows = np.zeros(grid.height, bool)
    rows[start:stop] = True
    used = [
        j for j in columns if grid.kinds[j, start:stop].any() or (names is not None and grid.kinds[j, names])
    ]
    return Layout(shape, Header(start, names, units), rows, stop, used, [])


def turned(layout: Layout) -> Layout:
    """The chosen table on its side."""
    grid = layout.shape.grid.of_lines(columns_as_lines(layout))
    return chosen_layout(grid, address(range(grid.height), range(grid.width)), None)


def _shape(grid: Grid, core: slice, columns: range) -> Shape:
    """The first line has no say in what a column holds, since it may be the names."""
    kinds = {j: column_kind(grid.kinds[j, core][1:]) or column_kind(grid.kinds[j, core]) for j in columns}
    filled, fitting, clashing = count_cells(grid, columns, kinds)
    return Shape(grid, core, list(columns), 0, kinds, filled, fitting, clashing, np.zeros(grid.height, bool))


def _names_line(shape: Shape, top: int) -> int | None:
    """The first line if it is like names, or else the nearest line of words above it."""
    words = shape.grid.kinds[shape.columns, : top + 1] == TEXT
    is_words = words.any(axis=0) & (shape.fitting[: top + 1] == 0)
    if shape.value_columns:  # A row of labels and missing values is a row.
        is_words &= (shape.clashing[: top + 1] > 0) | (shape.filled[: top + 1] == words.sum(axis=0))
    is_heading = is_words & (2 * shape.filled[: top + 1] > len(shape.columns))
    if not (top and is_heading[top - 1]):  # Under names, a line with any value in it is a row.
        if has_numbers_as_names(shape, top) or (words[0, top] and shape.corner in shape.value_columns):
            return top
        if top and not is_words[top] and has_numbers_as_names(shape, top - 1):
            return top - 1
    if not is_words.any():
        return None
    line = end_of(is_words) - 1
    if line and is_heading[line - 1] and is_units(shape, line):
        return line - 1
    return line if line == top or is_heading[line] else None
