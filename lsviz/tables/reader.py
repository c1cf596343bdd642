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
from lsviz.cells.chosen import chosen_layout
from lsviz.cells.grid import Grid, too_large
from lsviz.cells.layout.shape import NO_NUMBERS
from lsviz.cells.plate import find_plate, possible_plate, read_plate
from lsviz.cells.reading import Account, Source, find_table, read_layout
from lsviz.errors import LsvizError
from lsviz.tables.encoding import as_utf8
from lsviz.tables.text.delimited import read_text, unpacked
from lsviz.tables.workbooks.sheets import UnsavedFormulas, Workbook, is_workbook
from lsviz.typed.options import UNSETTLED, ReadOptions
from lsviz.wording import quoted


@dataclasses.dataclass(frozen=True, eq=False)
class Reading(Account):
    table: pd.DataFrame  # float64, datetime64 or text columns. Times and durations are seconds.
    may_be_plate: bool = False  # It was read as a table, but has a plate's shape.


def read(data: bytes | str, options: ReadOptions = UNSETTLED, lenient: bool = False) -> Reading:
    """The table in a file's bytes, or in pasted cells. If `lenient`, `kinds` may name absent columns."""
    source = open_source(data, options)
    if blocks := find_plate(source.grid, options):
        columns, account = read_plate(blocks, source)
    elif options.cells:
        layout = chosen_layout(source.grid, options.cells, options.header_row, options.last_row)
        columns, account = read_layout(layout, source)
    else:
        columns, account = read_layout(find_table(source.grid, options), source)
    for name in [] if lenient else options.kinds:
        if name not in columns:
            raise LsvizError(f"There is no column {quoted(name)}. Choose from: {', '.join(columns)}.")
    may_be_plate = not blocks and bool(possible_plate(source.grid, options))
    return Reading(**vars(account), table=pd.DataFrame(columns, copy=False), may_be_plate=may_be_plate)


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
            if find_plate(grid := unpacked(book.grid(sheet)), options):
                return sheet, grid
            layout = find_table(grid, options)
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
