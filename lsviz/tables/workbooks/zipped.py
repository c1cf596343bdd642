"""An .xlsx or .ods workbook, read by calamine."""

import datetime
import io
from typing import Any

from python_calamine import CalamineWorkbook, MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

from lsviz.tables.batches import check_size
from lsviz.tables.workbooks.archive import check_archive
from lsviz.tables.workbooks.contents import Sheet

EXAMINED_LINES = 500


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
        for column, cells in enumerate(zip(*rows[:EXAMINED_LINES], strict=True)):
            if any(isinstance(cell, datetime.time) and cell != datetime.time() for cell in cells):
                _count_past_midnight(rows, column)
        return Sheet(rows, merged, self._noted[name].percentages, self._noted[name].unsaved)


def _count_past_midnight(rows: list[list[Any]], column: int) -> None:
    """Among times, one of 24 hours or more comes as a date in the first year of the workbook's calendar."""
    for row in rows:
        if isinstance(day := row[column], datetime.date) and day.year in (1900, 1904):
            moment = (
                day if isinstance(day, datetime.datetime) else datetime.datetime.combine(day, datetime.time())
            )
            # The calendar of 1900 starts from 1, and has a 29 February.
            days = 0 if day.year == 1904 else 1 if day.month < 3 else 2
            row[column] = moment - datetime.datetime(day.year, 1, 1) + datetime.timedelta(days)
