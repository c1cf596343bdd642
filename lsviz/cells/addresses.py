"""Cells and rectangles by a spreadsheet's names for them. Inside, lines and columns count from 0."""

import re

from lsviz.errors import LsvizError
from lsviz.wording import quoted

_CORNER = r"\$?([A-Z]{1,3})\$?(0*[1-9]\d{0,8})?"
_FOOT = 10**9


def column_letters(column: int) -> str:
    return "" if column < 0 else column_letters(column // 26 - 1) + chr(ord("A") + column % 26)


def column_number(letters: str) -> int:
    return -1 if not letters else 26 * (column_number(letters[:-1]) + 1) + ord(letters[-1].upper()) - ord("A")


def rectangle(cells: str) -> tuple[range, range]:
    """The lines and columns of "B3:E40". "B3:E" runs to the foot of the file, and "B:E" from its top too."""
    found = re.fullmatch(f"{_CORNER}:{_CORNER}", "".join(cells.upper().split()))
    if not found:
        raise LsvizError(f"{quoted(cells)} is not a range of cells. Give its two corners, such as B3:E40.")
    top, bottom = sorted([int(found[2] or 1), int(found[4] or _FOOT)])
    left, right = sorted([column_number(found[1]), column_number(found[3])])
    return range(top - 1, bottom), range(left, right + 1)


def address(lines: range, columns: range) -> str:
    return f"{column_letters(columns[0])}{lines[0] + 1}:{column_letters(columns[-1])}{lines[-1] + 1}"
