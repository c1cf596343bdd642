"""Excel's old format, read by xlrd. Calamine gives no formats for it, and a damaged file aborts it.

xlrd trusts a few sizes and links in the file, with which a small one could use up all memory. Those are
checked here first.
"""

import datetime
import io
import struct
from typing import Any

import numpy as np
import xlrd
from xlrd.compdoc import CompDoc

from lsviz.errors import LsvizError
from lsviz.tables.workbooks.archive import check_span, check_unpacked
from lsviz.tables.workbooks.contents import PASSWORD, Sheet
from lsviz.tables.workbooks.percentages import format_codes, shows_only_time

_BEGINNING, _SHEET, _ENCRYPTION = 0x809, 0x85, 0x2F
_NOTHING = bytes([xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK])
_UNWANTED = (0x18, 0x1B8, 0x800)  # Names, links and their tips, which xlrd would expand without limit.


class XlsBook:
    def __init__(self, data: bytes) -> None:
        self._book = xlrd.open_workbook(
            file_contents=_records(data),
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
        self.hidden = dict(
            zip(self._book.sheet_names(), map(bool, self._book._sheet_visibility), strict=True)
        )
        codes = {key: format_codes(each.format_str or "") for key, each in self._book.format_map.items()}
        self._codes = [codes.get(style.format_key, "") for style in self._book.xf_list]

    def sheet(self, name: str) -> Sheet:
        source = self._book.sheet_by_name(name)
        self._book.unload_sheet(name)
        kinds = [bytes(source.row_types(line)).rstrip(_NOTHING) for line in range(source.nrows)]
        lengths = list(map(len, kinds))
        height, width = len(np.trim_zeros(lengths, "b")), max(lengths, default=0)
        check_span(height, width, sum(len(line) - line.count(0) for line in kinds))
        sheet, characters = Sheet([[None] * width for _ in range(height)]), 0
        for line, row in enumerate(sheet.rows):
            for column, cell in enumerate(source.row_slice(line, 0, lengths[line])):
                row[column] = self._value(cell)
                if cell.ctype == xlrd.XL_CELL_TEXT:
                    characters += len(cell.value)
                elif cell.ctype == xlrd.XL_CELL_NUMBER and "%" in self._codes[cell.xf_index]:
                    sheet.percentages.append((line, column, 1, 1))
        check_unpacked(characters)
        sheet.merged = [((top, left), (end - 1, right - 1)) for top, end, left, right in source.merged_cells]
        return sheet

    def _value(self, cell: Any) -> Any:
        match cell.ctype:
            case xlrd.XL_CELL_BOOLEAN:
                return bool(cell.value)
            case xlrd.XL_CELL_ERROR:
                return xlrd.error_text_from_code.get(cell.value, "#N/A")
            case xlrd.XL_CELL_DATE if abs(cell.value) < 2_900_000:  # The calendar ends in 9999.
                # A time in the thousands of days is a moment whose day is not shown.
                is_time = shows_only_time(self._codes[cell.xf_index]) and cell.value < 10_000
                if is_time or cell.value < 1:
                    return datetime.timedelta(milliseconds=round(cell.value * 86_400_000))
                moment = xlrd.xldate_as_datetime(cell.value, self._book.datemode)
                return moment.date() if moment.time() == datetime.time() else moment
        return None if cell.value == "" else cell.value


class _Container(CompDoc):  # type: ignore[misc]
    def _get_stream(
        self, data: bytes, base: int, links: list[int], size: int, start: int, *rest: Any, **named: Any
    ) -> Any:
        sector, seen = start, set()
        while sector >= 0:
            if sector in seen:
                raise ValueError("A stream runs in a circle.")
            seen.add(sector)
            sector = links[sector]
        stream = super()._get_stream(data, base, links, size, start, *rest, **named)
        if named.get("name") == "directory":
            branches = np.frombuffer(stream, "<i4").reshape(-1, 32)[:, 17:20]
            if (np.unique(branches[branches > 0], return_counts=True)[1] > 1).any():
                raise ValueError("The directory is no tree.")
        return stream


def _records(data: bytes) -> bytes:
    """The workbook's stream of records, with those that are not wanted made unknown."""
    container = _Container(data, logfile=io.StringIO())
    if any(entry.name == "EncryptedPackage" for entry in container.dirlist):  # An .xlsx, inside.
        raise LsvizError(PASSWORD)
    stream = bytearray(container.get_named_stream("Workbook") or container.get_named_stream("Book"))
    at, beginnings, sheets = 0, set(), {0}
    while at + 4 <= len(stream):
        kind, length = struct.unpack_from("<HH", stream, at)
        if kind == _ENCRYPTION:
            raise LsvizError(PASSWORD)
        if kind == _BEGINNING:
            beginnings.add(at)
        elif kind == _SHEET and stream[at + 9] == 0:
            sheets.add(struct.unpack_from("<i", stream, at + 4)[0])
        elif kind in _UNWANTED:
            stream[at : at + 2] = b"\xff\xff"
        at += 4 + length
    if not sheets <= beginnings:
        raise ValueError("A sheet begins inside a record.")
    return bytes(stream)
