"""Excel and OpenDocument workbooks → cells, which are read by the same rules as those of a text file."""

import datetime
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from types import NoneType
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CellError, PasswordError

from lsviz.cells.addresses import column_letters
from lsviz.errors import LsvizError
from lsviz.tables.batches import BATCH_LINES, Batch, Numbers
from lsviz.tables.grid import BatchedGrid
from lsviz.tables.strings import as_cells
from lsviz.tables.workbooks.contents import PASSWORD, Corner
from lsviz.tables.workbooks.percentages import scale_percentages
from lsviz.tables.workbooks.xls import XlsBook
from lsviz.tables.workbooks.zipped import ZippedBook
from lsviz.typed.kernels import Cells
from lsviz.wording import counted

ZIP, COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
EDGE_LINES = 100  # Names and totals get batches of their own, so that those between are only numbers.
MOST_UNSAVED = 2


class UnsavedFormulas(LsvizError):
    """Another sheet is no substitute for this one."""


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, COMPOUND_FILE))


class Workbook:
    def __init__(self, data: bytes) -> None:
        with _refusing_damage():
            self._book = ZippedBook(data) if data.startswith(ZIP) else XlsBook(data)
        hidden = self._book.hidden
        self.sheets = tuple(sorted(hidden, key=lambda name: (hidden[name], name.lower() != "data")))

    def grid(self, name: str) -> BatchedGrid:
        with _refusing_damage():
            sheet = self._book.sheet(name)
        rows, unsaved = sheet.rows, _blank_unsaved(sheet.rows, sheet.unsaved)
        percent = scale_percentages(rows, sheet.percentages) if rows and sheet.percentages else None
        copies = sum(
            _fill_down(rows, top, last, left) for (top, left), (last, right) in sheet.merged if left == right
        )
        merged = f"{counted(copies, 'merged cell')} filled from above" if copies else ""
        return BatchedGrid(_batches(rows), "; ".join(filter(None, [merged, unsaved])), percent)


def _blank_unsaved(rows: list[list[Any]], formulas: list[Corner]) -> str:
    """A remark on a few, such as totals. A column of them is no use."""
    cure = "Open the workbook in Excel or LibreOffice, save it, and try again."
    for column, count in Counter(column for _, column in formulas).most_common(1):
        if count > MOST_UNSAVED:
            raise UnsavedFormulas(
                f"The formulas in column {column_letters(column)} have no stored values. {cure}"
            )
    for line, column in formulas:
        if line < len(rows) and column < len(rows[line]):
            rows[line][column] = None
    remark = f"no stored value for {counted(len(formulas), 'formula')} (open and save the workbook)"
    return remark if formulas else ""


def _fill_down(rows: list[list[Any]], first: int, last: int, column: int) -> int:
    """Repeats a group's label on the rows of numbers that it is merged over, and counts the copies."""
    if first >= len(rows) or column >= len(rows[first]) or rows[first][column] in (None, ""):
        return 0

    def has_numbers(line: int) -> bool:
        return any(isinstance(cell, int | float) for cell in rows[line])

    line = first
    while line < min(last, len(rows) - 1) and rows[line + 1][column] in (None, ""):
        if not (has_numbers(line) and has_numbers(line + 1)):  # A name, merged over the lines of a header.
            break
        line += 1
        rows[line][column] = rows[first][column]
    return line - first


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (LsvizError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise LsvizError(PASSWORD) from None
    except BaseException as error:  # A panic in calamine's Rust is no Exception.
        raise LsvizError(
            "This file is damaged, or is not a workbook. Save it again as .xlsx or CSV, or paste the cells."
        ) from error


def _batches(rows: list[list[Any]]) -> Iterator[Batch]:
    footer = max(len(rows) - EDGE_LINES, 0)
    for start, stop in pairwise(sorted({0, *range(EDGE_LINES, footer, BATCH_LINES), footer, len(rows)})):
        yield Batch([_column(cells) for cells in zip(*rows[start:stop], strict=True)])


def _column(cells: Sequence[object]) -> Cells | Numbers:
    if not set(map(type, cells)) <= {float, NoneType}:
        return _text(cells)
    values = pa.chunked_array([pa.array(cells, pa.float64())])
    known = np.asarray(values.drop_null())
    # From 1e16, a number is written 1.5e+16.
    whole = ((known == np.rint(known)) & (np.abs(known) < 1e16)).all()
    return Numbers(values, "" if whole else ".", lambda: _text(values.to_pylist()))


def _text(cells: Sequence[object]) -> Cells:
    return as_cells([None if cell is None else _written(cell) for cell in cells])


def _written(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A fourth decimal shows that the point in 1.234 does not mark thousands.
        return f"{text}0" if text[-4:-3] == "." else text
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, datetime.timedelta):
        return f"-{-cell}" if cell.days < 0 else str(cell)
    return str(cell)
