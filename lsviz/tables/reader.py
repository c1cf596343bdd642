"""The one reader behind the app, the library and the command line."""

import dataclasses
import os
import re
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np
import pandas as pd
from msgspec.structs import asdict, replace

from lsviz import limits
from lsviz.errors import LsvizError
from lsviz.tables.batches import too_large
from lsviz.tables.grid import Grid
from lsviz.tables.layout.finding import Layout, find_layout, settle_totals
from lsviz.tables.layout.formats import known_format
from lsviz.tables.layout.shape import NO_NUMBERS
from lsviz.tables.layout.sideways import may_lie_sideways, surely_lies_sideways, transposed
from lsviz.tables.text.delimited import read_text, to_utf8, unpacked
from lsviz.tables.values.columns import ColumnReader
from lsviz.tables.workbooks.sheets import Workbook, is_workbook
from lsviz.typed.options import UNSETTLED, ReadOptions
from lsviz.wording import counted, listed, quoted

PREVIEW_LINES = 100
PREVIEW_COLUMNS = 30


@dataclasses.dataclass(frozen=True, eq=False)
class Reading:
    table: pd.DataFrame  # float64, datetime64 or text columns. Times and durations are seconds.
    units: dict[str, str]
    summary: str
    sheets: tuple[str, ...]
    choices: ReadOptions  # What was in fact used.
    preview: list[list[str]]  # The file's first lines as cells, all of one length.


def read(data: bytes | str, options: ReadOptions = UNSETTLED) -> Reading:
    """The table in a file's bytes, or in pasted cells."""
    options = _checked(asdict(options))
    if len(data) > limits.FILE_BYTES:
        raise too_large(limits.FILE_BYTES // 2**20, "MB")
    if isinstance(data, bytes) and is_workbook(data):
        return _read_workbook(Workbook(data), options)
    text = to_utf8(data) if isinstance(data, bytes) else data.encode(errors="replace")
    grid, separator = read_text(text, options)
    options = replace(options, sheet=None, separator=separator)
    return _read_layout(_find_table(grid, options), options)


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
    grid = unpacked(grid)
    known = known_format(grid, options.last_row)
    if known and options.header_row in (None, known[0].row):
        return find_layout(grid, known[0].start, known[1], known[0])
    return find_layout(grid, options.header_row, options.last_row)


def _read_workbook(book: Workbook, options: ReadOptions) -> Reading:
    if options.sheet is not None and options.sheet not in book.sheets:
        raise LsvizError(f"There is no sheet {quoted(options.sheet)}. Choose from: {', '.join(book.sheets)}.")
    sheet, layout = _best_sheet(book, options)
    reading = _read_layout(layout, replace(options, sheet=sheet, separator=None), book.sheets)
    return reading if book.has_formats else _without_doubtful_percent(reading)


def _without_doubtful_percent(reading: Reading) -> Reading:
    """Without its format, 0.29 under "%" may be 29% or 0.29%."""
    in_percent = [name for name, unit in reading.units.items() if re.search("(?i)%|percent", unit)]
    fractions = [name for name in in_percent if (reading.table[name].dropna().abs() <= 1).mean() >= 0.5]
    if not fractions:
        return reading
    units = {name: unit for name, unit in reading.units.items() if name not in fractions}
    remark = f"{listed(fractions)} may hold 0.5 for 50% (save as .xlsx to read percentages)"
    return dataclasses.replace(reading, units=units, summary=f"{reading.summary}; {remark}")


def _best_sheet(book: Workbook, options: ReadOptions) -> tuple[str, Layout]:
    """The first sheet with something to fit, since a cover or notes often come before it."""
    small: list[tuple[str, Layout]] = []
    refusals: list[LsvizError] = []
    for sheet in book.sheets if options.sheet is None else [options.sheet]:
        try:
            layout = _find_table(book.grid(sheet), options)
        except LsvizError as error:
            refusals.append(error)
            continue
        if len(layout.shape.value_columns) > 1 and np.count_nonzero(layout.rows) > 2:
            return sheet, layout
        small = small or [(sheet, layout)]
    if not small:
        raise refusals[0] if refusals else LsvizError(NO_NUMBERS)
    return small[0]


def _read_layout(layout: Layout, options: ReadOptions, sheets: tuple[str, ...] = ()) -> Reading:
    grid, names = layout.shape.grid, layout.header.names
    if options.transpose is None:
        options = replace(options, transpose=surely_lies_sideways(layout))
    options = replace(options, header_row=0 if names is None else names + 1, last_row=layout.stop)
    skipped = layout.skipped if options.transpose else []
    layout = settle_totals(transposed(layout) if options.transpose else layout, options)
    skipped = skipped + layout.skipped
    if np.count_nonzero(layout.rows) > limits.ROWS:
        raise too_large(limits.ROWS, "rows")
    table = ColumnReader(layout, options).read()
    phrases = [
        counted(len(table.frame), "row"),
        f"sheet {quoted(options.sheet or '')} of {len(sheets)}" if len(sheets) > 1 else "",
        "transposed" if options.transpose else "",
        f"{listed(skipped)} skipped" if skipped else "",
        _about_names(layout),
        grid.remark,
        *table.remarks,
    ]
    if not options.transpose and may_lie_sideways(layout):
        phrases.append("transpose if the data run along the rows")
    summary = "; ".join(filter(None, phrases))
    return Reading(table.frame, table.units, summary, sheets, table.choices, _preview(grid))


def _about_names(layout: Layout) -> str:
    names, units = layout.header.names, layout.header.units
    if names is None:
        return "no column names"
    numbers = f"numbers on line {names + 1} read as names" if layout.shape.fitting[names] else ""
    return ", ".join(filter(None, [numbers, "" if units is None else f"units from line {units + 1}"]))


def _preview(grid: Grid) -> list[list[str]]:
    lines, columns = range(min(grid.height, PREVIEW_LINES)), range(min(grid.width, PREVIEW_COLUMNS))
    return [list(grid.line(line, columns)) for line in lines]
