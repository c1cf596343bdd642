"""An .xlsx or .ods workbook, read by calamine."""

import datetime
import io
from dataclasses import replace
from typing import Any

from python_calamine import CalamineWorkbook, MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

from lsviz.cells.grid import check_size
from lsviz.tables.workbooks.archive import check_archive
from lsviz.tables.workbooks.contents import Sheet


class ZippedBook:
    def __init__(self, data: bytes) -> None:
        self._noted = check_archive(data)
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self.hidden = {
            sheet.name: sheet.visible != SheetVisibleEnum.Visible
            for sheet in self._book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }

    def sheet(self, name: str) -> Sheet:
        try:
            source = self._book.get_sheet_by_name(name, load_merged_cells=True)
            merged = source.merged_cell_ranges
        except MergedCellsNotSupported:  # OpenDocument.
            source, merged = self._book.get_sheet_by_name(name, load_merged_cells=False), []
        rows: list[list[Any]] = []
        if source.end is not None:
            check_size(source.end[0] + 1, source.end[1] + 1)
            # The margins are kept, so that lines have the sheet's own numbers.
            rows = source.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        noted = self._noted[name]
        for column in noted.time_columns.intersection(range(len(rows[0]) if rows else 0)):
            _count_past_midnight(rows, column)
        return replace(noted, rows=rows, merged=merged)


def _count_past_midnight(rows: list[list[Any]], column: int) -> None:
    """A time of 24 hours or more comes as a date in the first year of the workbook's calendar."""
    for row in rows:
        if isinstance(day := row[column], datetime.date) and day.year in (1900, 1904):
            moment = datetime.datetime.fromisoformat(day.isoformat())  # It may be a bare date.
            # The calendar of 1900 starts from 1, and has a 29 February.
            days = 0 if day.year == 1904 else 1 if day.month < 3 else 2
            row[column] = moment - datetime.datetime(day.year, 1, 1) + datetime.timedelta(days)
