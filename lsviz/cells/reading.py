"""A grid → its table, with an account of what was skipped or assumed."""

import dataclasses
from typing import Any

import numpy as np
from msgspec.structs import replace

from lsviz import limits
from lsviz.arrays import Mask
from lsviz.cells.addresses import address
from lsviz.cells.chosen import turned
from lsviz.cells.grid import Grid, too_large
from lsviz.cells.layout.finding import Layout, find_layout, settle_totals
from lsviz.cells.layout.formats import known_format
from lsviz.cells.layout.names import column_names
from lsviz.cells.layout.sideways import may_lie_sideways, surely_lies_sideways, transposed
from lsviz.cells.values.columns import ColumnReader
from lsviz.typed.options import ReadOptions
from lsviz.wording import counted, listed


@dataclasses.dataclass(frozen=True, eq=False)
class Source:
    """A file's cells, or those of one of its sheets."""

    grid: Grid
    choices: ReadOptions  # With the sheet, encoding and separator that were used.
    sheets: tuple[str, ...] = ()
    remark: str = ""


@dataclasses.dataclass(frozen=True, eq=False)
class Place:
    """Where the table lies among those cells."""

    names: int | None
    units: int | None
    rows: Mask
    columns: dict[int, str]  # With the name of each, unless the table was transposed.

    @property
    def cells(self) -> str:
        rows = np.flatnonzero(self.rows)
        lines = range(rows[0] if self.names is None else self.names, rows[-1] + 1)
        return address(lines, range(min(self.columns), max(self.columns) + 1))


@dataclasses.dataclass(frozen=True, eq=False)
class Account:
    """What was found, apart from the columns themselves."""

    units: dict[str, str]
    summary: str
    sheets: tuple[str, ...]
    choices: ReadOptions  # What was in fact used.
    place: Place


def find_table(grid: Grid, options: ReadOptions) -> Layout:
    known = known_format(grid, options.last_row)
    if known and options.header_row in (None, known[0].row):
        return find_layout(grid, known[0].start, known[1], known[0])
    return find_layout(grid, options.header_row, options.last_row)


def read_layout(layout: Layout, source: Source) -> tuple[dict[str, Any], Account]:
    options, names = source.choices, layout.header.names
    if options.transpose is None:
        options = replace(options, transpose=not options.cells and surely_lies_sideways(layout))
    options = replace(options, header_row=layout.header.row, last_row=layout.stop)
    labels = [""] * len(layout.columns)
    if not options.transpose:
        layout = settle_totals(layout, options)
        labels = column_names(layout.shape, layout.header, layout.columns)
    place = Place(names, layout.header.units, layout.rows, dict(zip(layout.columns, labels, strict=True)))
    skipped = layout.skipped
    if options.transpose:
        layout = turned(layout) if options.cells else settle_totals(transposed(layout), options)
        skipped = skipped + layout.skipped
    if np.count_nonzero(layout.rows) > limits.ROWS:
        raise too_large(limits.ROWS, "rows")
    table = ColumnReader(layout, options).read()
    phrases = [
        counted(np.count_nonzero(layout.rows), "row"),
        source.remark,
        f"cells {options.cells}" if options.cells else "",
        "transposed" if options.transpose else "",
        f"{listed(skipped)} skipped" if skipped else "",
        _about_names(layout),
        source.grid.remark,
        *table.remarks,
    ]
    if not options.transpose and may_lie_sideways(layout):
        phrases.append("transpose if the data run along the rows")
    summary = "; ".join(filter(None, phrases))
    return table.columns, Account(table.units, summary, source.sheets, table.choices, place)


def _about_names(layout: Layout) -> str:
    names, units = layout.header.names, layout.header.units
    if names is None:
        return "no column names"
    numbers = f"numbers on line {names + 1} read as names" if layout.shape.fitting[names] else ""
    return ", ".join(filter(None, [numbers, "" if units is None else f"units from line {units + 1}"]))
