"""The one reader behind the app, the library and the command line."""

import dataclasses
import os
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np
import pandas as pd
from msgspec.structs import asdict, replace

from lsviz import limits
from lsviz.arrays import Mask
from lsviz.cells.addresses import address
from lsviz.cells.chosen import chosen_layout, turned
from lsviz.cells.layout.finding import Layout, find_layout, settle_totals
from lsviz.cells.layout.formats import known_format
from lsviz.cells.layout.names import column_names
from lsviz.cells.layout.shape import NO_NUMBERS
from lsviz.cells.layout.sideways import may_lie_sideways, surely_lies_sideways, transposed
from lsviz.cells.values.columns import ColumnReader
from lsviz.errors import LsvizError
from lsviz.tables.batches import too_large
from lsviz.tables.encoding import as_utf8
from lsviz.tables.grid import Grid
from lsviz.tables.text.delimited import read_text, unpacked
from lsviz.tables.workbooks.sheets import UnsavedFormulas, Workbook, is_workbook
from lsviz.typed.options import UNSETTLED, ReadOptions
from lsviz.wording import counted, listed, quoted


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
class Reading:
    table: pd.DataFrame  # float64, datetime64 or text columns. Times and durations are seconds.
    units: dict[str, str]
    summary: str
    sheets: tuple[str, ...]
    choices: ReadOptions  # What was in fact used.
    place: Place


def read(data: bytes | str, options: ReadOptions = UNSETTLED, lenient: bool = False) -> Reading:
    """The table in a file's bytes, or in pasted cells. If `lenient`, `kinds` may name absent columns."""
    source = open_source(data, options)
    if options.cells:
        layout = chosen_layout(source.grid, options.cells, options.header_row, options.last_row)
    else:
        layout = _find_table(source.grid, options)
    reading = _read_layout(layout, source)
    names = list(reading.table.columns)
    for name in [] if lenient else options.kinds:
        if name not in names:
            raise LsvizError(f"There is no column {quoted(name)}. Choose from: {', '.join(names)}.")
    return reading


def open_source(data: bytes | str, options: ReadOptions) -> Source:
    options = _checked(asdict(options))
    if len(data) > limits.FILE_BYTES:
        raise too_large(limits.FILE_BYTES // 2**20, "MB")
    if isinstance(data, bytes) and is_workbook(data):
        book = Workbook(data)
        sheet, grid = _best_sheet(book, options)
        remark = f"sheet {quoted(sheet)} of {len(book.sheets)}" if len(book.sheets) > 1 else ""
        return Source(grid, replace(options, sheet=sheet, encoding=None, separator=None), book.sheets, remark)
    text, encoding = as_utf8(data, options.encoding)
    grid, separator = read_text(text, options)
    remark = f"encoding {encoding}{'' if options.encoding else ' assumed'}" if encoding else ""
    choices = replace(options, sheet=None, encoding=encoding, separator=separator)
    return Source(unpacked(grid), choices, (), remark)


def read_table(path_or_file: str | os.PathLike[str] | IO[bytes] | IO[str], **options: Any) -> pd.DataFrame:
    """The table in a CSV, text, Excel or OpenDocument file. The options are the fields of `ReadOptions`.

    `.attrs["summary"]` says what was skipped or assumed, and `.attrs["units"]` has the columns' units.
    """
    choices = _checked(options)
    try:
        if isinstance(path_or_file, str | os.PathLike):
            with Path(path_or_file).expanduser().open("rb") as file:
                data: bytes | str = file.read(limits.FILE_BYTES + 1)
        else:
            data = path_or_file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        name = getattr(error, "filename", None) or "The file"
        raise LsvizError(
            f"{name} could not be opened: {getattr(error, 'strerror', None) or error}."
        ) from None
    reading = read(data, choices)
    reading.table.attrs.update(units=reading.units, summary=reading.summary)
    return reading.table


def _checked(options: dict[str, Any]) -> ReadOptions:
    try:
        return msgspec.convert(options, ReadOptions)
    except msgspec.ValidationError as error:
        known = ", ".join(ReadOptions.__struct_fields__)
        raise LsvizError(f"A reading option is wrong ({error}). The options are {known}.") from None


def _find_table(grid: Grid, options: ReadOptions) -> Layout:
    known = known_format(grid, options.last_row)
    if known and options.header_row in (None, known[0].row):
        return find_layout(grid, known[0].start, known[1], known[0])
    return find_layout(grid, options.header_row, options.last_row)


def _best_sheet(book: Workbook, options: ReadOptions) -> tuple[str, Grid]:
    """The first sheet with something to fit, since a cover or notes often come before it."""
    if options.sheet is not None and options.sheet not in book.sheets:
        raise LsvizError(f"There is no sheet {quoted(options.sheet)}. Choose from: {', '.join(book.sheets)}.")
    if not book.sheets:
        raise LsvizError(NO_NUMBERS)
    sheets = book.sheets if options.sheet is None else [options.sheet]
    small, unreadable = [], []
    for sheet in sheets if len(sheets) > 1 else []:
        grid = None
        try:
            layout = _find_table(grid := unpacked(book.grid(sheet)), options)
        except UnsavedFormulas:
            raise
        except LsvizError:
            unreadable += [sheet] * (grid is None)
            continue
        if len(layout.shape.value_columns) > 1 and np.count_nonzero(layout.rows) > 2:
            return sheet, grid
        small.append(sheet)
    sheet = [*small, *unreadable, *sheets][0]  # What is wrong with a sheet says more than an empty cover.
    return sheet, unpacked(book.grid(sheet))


def _read_layout(layout: Layout, source: Source) -> Reading:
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
        counted(len(table.frame), "row"),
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
    return Reading(table.frame, table.units, summary, source.sheets, table.choices, place)


def _about_names(layout: Layout) -> str:
    names, units = layout.header.names, layout.header.units
    if names is None:
        return "no column names"
    numbers = f"numbers on line {names + 1} read as names" if layout.shape.fitting[names] else ""
    return ", ".join(filter(None, [numbers, "" if units is None else f"units from line {units + 1}"]))
