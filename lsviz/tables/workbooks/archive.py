"""Measures a zipped workbook before it is opened, and notes on the way what calamine does not tell.

Calamine lays out every cell between a sheet's corners, with a copy of each repeated text, so a tiny file can
ask for more memory than there is, and that ends the process. The size that a sheet declares may be untrue.
"""

import io
import re
import zipfile
from collections import defaultdict
from typing import IO
from xml.parsers import expat

from lsviz import limits
from lsviz.cells.addresses import column_number
from lsviz.cells.grid import check_size, too_large
from lsviz.errors import LsvizError
from lsviz.tables.workbooks.contents import Corner, Sheet
from lsviz.tables.workbooks.percentages import awaits_calculation, file_name, sheet_names, telling_styles
from lsviz.tables.workbooks.plain_rows import ROW_END, as_plain_rows

FREE_CELLS = 2_000_000  # A sheet may span this many cells however few are filled.
SPARSEST = 50  # Beyond that, one cell in so many must be.
BLOCK_BYTES = 2**18
_DIGITS = "0123456789"
_FORMULA = re.compile(rb'<c r="([A-Z]+\d+)"([^<>]*)><f\b[^<>]*>(?:[^<]*</f>)?(?:<v>([^<]*)</v>|<v ?/>)?</c>')


def check_archive(data: bytes) -> dict[str, Sheet]:
    """Refuses what is too large, and returns the percentages, times and unsaved formulas of each sheet."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        check_unpacked(sum(part.file_size for part in parts))
        names = [part.filename.lower() for part in parts]
        is_known = any(name == "content.xml" or name.endswith("workbook.xml") for name in names)
        if not is_known or any(name.endswith("workbook.bin") for name in names):  # .xlsb is not measured.
            raise LsvizError(
                "This is a zip archive, or a kind of document that lsviz cannot read. "
                "Unpack it, or save the table as .xlsx or CSV."
            )
        shared_lengths: list[int] = []
        noted: dict[str, Sheet] = defaultdict(Sheet)
        no_values = (b"", b"0") if awaits_calculation(archive) else (b"",)
        styles, sheets = telling_styles(archive), sheet_names(archive)
        for part in sorted(parts, key=lambda part: "sharedstrings" not in part.filename.lower()):
            if _is_xml(archive, part):
                with archive.open(part) as file:
                    sheet = sheets.get(file_name(part.filename), "")
                    _Measure(shared_lengths, styles, noted, sheet).follow(file, no_values)
        return noted


def _is_xml(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bool:
    if part.filename.endswith((".vml", ".svg")):  # Drawings, which need not be well formed.
        return False
    with archive.open(part) as file:
        return file.read(100).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def check_unpacked(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise too_large(limits.UNPACKED_BYTES // 2**20, "MB when unpacked")


def check_span(height: int, width: int, filled: int) -> None:
    if _is_sparse(height, width, filled):
        raise LsvizError(
            f"A sheet is nearly empty, but has cells as far out as row {height:,} and column "
            f"{width:,}. Delete the stray cells, or copy the table to a new workbook."
        )
    check_size(height, width)


def _is_sparse(height: int, width: int, filled: int) -> bool:
    return height * width > FREE_CELLS + SPARSEST * filled


def _corner(address: str) -> Corner:
    letters = address.rstrip(_DIGITS)
    return int(address[len(letters) :]) - 1, column_number(letters[:8])


class _Measure:
    """Follows the rows and cells of one XML part, in Excel's form or OpenDocument's."""

    def __init__(
        self, shared_lengths: list[int], styles: dict[str, str], noted: dict[str, Sheet], sheet: str
    ) -> None:
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._shared_lengths = shared_lengths
        self._styles, self._noted, self._sheet = styles, noted, sheet
        self._characters = 0
        self._begin_sheet()

    def follow(self, file: IO[bytes], no_values: tuple[bytes, ...]) -> None:
        unsaved, is_calculated, tail = [], False, b""
        while block := file.read(BLOCK_BYTES):
            if not is_calculated and b"<f" in tail + block:
                found = _FORMULA.findall(tail + block)
                is_calculated = any(value not in no_values or b't="str"' in rest for _, rest, value in found)
                unsaved += [address for address, _, _ in found]
            head, row_end, rest = block.partition(ROW_END)
            rows, last_end, tail = rest.rpartition(ROW_END)
            self._parser.Parse(head + row_end)
            self._whole_rows(rows + last_end)
            self._parser.Parse(tail)
        self._parser.Parse(b"", True)
        if not is_calculated:
            self._noted[self._sheet].unsaved += [_corner(address.decode()) for address in set(unsaved)]

    def _whole_rows(self, xml: bytes) -> None:
        """Of ordinary rows that cannot take the sheet past a limit, only the last needs parsing."""
        rows = as_plain_rows(xml, self._width, self._styles) if self._width <= limits.COLUMNS else None
        if rows is None or _is_sparse(rows.height, self._width, self._filled):
            self._parser.Parse(xml)
            return
        self._count_characters(sum(self._shared_lengths[index] for index in rows.shared))
        before = self._filled
        self._parser.Parse(rows.last)
        if self._filled > before:  # Otherwise the rows lie inside a comment, and fill nothing.
            self._filled += rows.filled
            for line, column, style in rows.styled:
                self._note_style(line, column, style)

    def _begin_sheet(self) -> None:
        self._row = self._column = self._height = self._width = self._filled = 0
        self._row_copies = self._copies = 1

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                self._excel_cell(attributes)
            case "v" | "is":
                self._fill(1)
            case "row":
                self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            case "si":
                self._shared_lengths.append(0)
                self._parser.CharacterDataHandler = self._shared_text
            case "table":
                self._sheet = attributes.get("table:name", "")
                self._begin_sheet()
            case "table-row":
                self._row_copies = int(attributes.get("table:number-rows-repeated", 1))
                self._row, self._column = self._row + self._row_copies, 0
            case "table-cell" | "covered-table-cell":
                self._open_document_cell(attributes)
            case "s":  # A run of spaces.
                self._count_characters(self._copies * int(attributes.get("text:c", 1)))

    def _excel_cell(self, attributes: dict[str, str]) -> None:
        self._column += 1
        if address := attributes.get("r"):
            line, column = _corner(address)
            self._row, self._column = line + 1, column + 1
        self._parser.CharacterDataHandler = self._shared_index if attributes.get("t") == "s" else None
        if (style := attributes.get("s", "0")) in self._styles:
            self._note_style(self._row - 1, self._column - 1, style)

    def _open_document_cell(self, attributes: dict[str, str]) -> None:
        repeats = int(attributes.get("table:number-columns-repeated", 1))
        self._column += repeats
        self._copies = repeats * self._row_copies
        if any("value" in name or "formula" in name for name in attributes):
            self._fill(self._copies)
            self._own_text(attributes.get("office:string-value", ""))
        self._parser.CharacterDataHandler = self._own_text
        if attributes.get("office:value-type") == "percentage":
            block = self._row - self._row_copies, self._column - repeats, self._row_copies, repeats
            self._noted[self._sheet].percentages.append(block)

    def _note_style(self, line: int, column: int, style: str) -> None:
        if "%" in self._styles[style]:
            self._noted[self._sheet].percentages.append((line, column, 1, 1))
        else:
            self._noted[self._sheet].time_columns.add(column)

    def _fill(self, cells: int) -> None:
        self._filled += cells
        if self._row > self._height or self._column > self._width:
            self._height, self._width = max(self._height, self._row), max(self._width, self._column)
            if self._height * self._width > FREE_CELLS:
                check_span(self._height, self._width, self._filled)

    def _shared_text(self, text: str) -> None:
        self._shared_lengths[-1] += len(text)

    def _shared_index(self, text: str) -> None:
        if text.strip().isdecimal():
            self._count_characters(self._shared_lengths[int(text)])

    def _own_text(self, text: str) -> None:
        self._count_characters(self._copies * len(text))

    def _count_characters(self, count: int) -> None:
        self._characters += count
        check_unpacked(self._characters)
