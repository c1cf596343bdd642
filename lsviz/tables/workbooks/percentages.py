"""What calamine does not tell, read from the XML: a cell that holds 0.29 may show 29%, or a time."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np

from lsviz import limits
from lsviz.arrays import Mask
from lsviz.cells.grid import too_large
from lsviz.formulas.numbers import to_figures
from lsviz.tables.workbooks.contents import Block

_BUILT_IN = {"9": "0%", "10": "0.00%"} | dict.fromkeys(["18", "19", "20", "21", "45", "47"], "h:mm")
_LITERAL = r'"[^"]*"|[\\_*].|\[(?![hH]+\])[^\]]*\]'


def format_codes(code: str) -> str:
    """A number format without its colours and its literal text, in which a % does not multiply."""
    return re.sub(_LITERAL, "", code[:255])


def shows_only_time(code: str) -> bool:
    return bool(re.search("(?i)[hs]", code)) and not re.search("(?i)[dy]", code)


def telling_styles(archive: ZipFile) -> dict[str, str]:
    """The formats of an .xlsx workbook's styles that show a percentage or a time, by the style's number."""
    styles = _part(archive, "xl/styles.xml")
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = _BUILT_IN | {code.get("numFmtId", ""): format_codes(code.get("formatCode", "")) for code in own}
    used = [codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/{*}xf")]
    return {str(number): code for number, code in enumerate(used) if "%" in code or shows_only_time(code)}


def sheet_names(archive: ZipFile) -> dict[str, str]:
    """The name of each .xlsx sheet, by the name of its file."""
    links = _part(archive, "xl/_rels/workbook.xml.rels")
    files = {link.get("Id"): file_name(link.get("Target", "")) for link in links}
    return {
        files.get(link, ""): sheet.get("name", "")
        for sheet in _part(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id")
    }


def awaits_calculation(archive: ZipFile) -> bool:
    """Programs that cannot calculate store 0 for each formula, and ask the spreadsheet to do it."""
    settings = _part(archive, "xl/workbook.xml").iterfind("{*}calcPr")
    return any(each.get("fullCalcOnLoad") in ("1", "true") for each in settings)


def file_name(path: str) -> str:
    return PurePosixPath(path.lower().replace("\\", "/")).name


def scale_percentages(rows: list[list[Any]], blocks: Iterable[Block]) -> Mask:
    """Turns 0.29 into 29 in these blocks, and marks them by column, then line."""
    marked = np.zeros((len(rows[0]), len(rows)), bool)
    for line, column, height, width in blocks:
        marked[column : column + width, line : line + height] = True
    for column, line in zip(*(places.tolist() for places in marked.nonzero()), strict=True):
        if type(value := rows[line][column]) in (int, float):
            rows[line][column] = to_figures(100 * value, 15)  # Unrounded, it is 28.999999999999996.
    return marked


def _part(archive: ZipFile, path: str) -> ElementTree.Element:
    found = [name for name in archive.namelist() if name.lower().replace("\\", "/") == path]
    if found and archive.getinfo(found[0]).file_size > limits.STYLE_BYTES:
        raise too_large(limits.STYLE_BYTES // 2**20, "MB of styles or sheet names")
    return ElementTree.fromstring(archive.read(found[0]) if found else "<absent/>")
