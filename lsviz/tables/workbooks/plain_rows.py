"""Recognises a stretch of an .xlsx sheet's XML as ordinary rows, at a small part of the cost of parsing it.

The pattern admits only whole rows in which every cell gives its own address. It has no room for a comment, a
prefix or a character reference, so what is counted in the bytes is what a parser would find.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

import pyarrow as pa

from lsviz.cells.addresses import column_letters
from lsviz.typed.kernels import matches

ROW_END = b"</row>"

_ATTRIBUTES = r'(?: [a-zA-Z][\w:]*="[\w:. ]*")*'
_STYLE = r'(?: s="\d+")?'
_TEXT = r"(?:[ -%'-;=?-~]|&(?:amp|lt|gt|quot);)*"  # Printable ASCII without markup.
_FORMULA = rf"<f{_ATTRIBUTES}(?:/>|>{_TEXT}</f>)"
_CONTENT = (
    rf'(?: t="(?:n|b|e|d|str)")?>(?:{_FORMULA})?<v>{_TEXT}</v>'
    rf'| t="s"><v>\d+</v>| t="inlineStr"><is><t>{_TEXT}</t></is>'
)
_EMPTY_CELL = rf'<c r="[A-Z]+\d{{1,7}}"{_STYLE}(?: t="\w+")?(?: ?/>|></c>)'
_FILLED_CELL = re.compile(rb'<c r="[A-Z]+([1-9]\d{0,6})"[^<>/]*><[fvi]')


@dataclass(frozen=True)
class PlainRows:
    last: bytes  # The last row, which has a value and is the lowest that does.
    height: int  # Its number.
    filled: int  # How many cells above it have values.
    shared: list[int]  # Which shared texts those cells use.
    styled: list[tuple[int, int, str]]  # The line, column and style of those in the styles asked for.


def as_plain_rows(xml: bytes, width: int, styles: Collection[str] = ()) -> PlainRows | None:
    """None unless these are ordinary rows, with no value beyond this many columns or below the last row."""
    above, start, rest = xml.rpartition(b"<row ")
    last_cell = _FILLED_CELL.search(rest)
    if not above or last_cell is None:
        return None
    columns = {column_letters(column): column for column in range(width)}
    address = f"(?:{'|'.join(columns)})(?:{_up_to(last_cell[1].decode())})"
    row = rf'<row{_ATTRIBUTES}(?:/>|>(?:<c r="{address}"{_STYLE}(?:{_CONTENT})</c>|{_EMPTY_CELL})*</row>)'
    if not matches(pa.array([xml], pa.binary()), f"(?:{row})*").all():
        return None
    filled = above.count(b"</c>") - above.count(b'"></c>')
    shared = re.findall(rb't="s"><v>(\d+)', above)
    in_style = rf'<c r="([A-Z]+)(\d+)" s="({"|".join(styles)})"'
    found = re.findall(in_style, above.decode()) if styles else []
    styled = [(int(number) - 1, columns[name], style) for name, number, style in found if name in columns]
    return PlainRows(start + rest, int(last_cell[1]), filled, list(map(int, shared)), styled)


def _up_to(number: str) -> str:
    """A pattern for the whole numbers up to this one: it has fewer digits, or a smaller one somewhere."""
    fewer = [rf"\d{{{size}}}" for size in range(1, len(number))]
    smaller = [
        rf"{number[:place]}[0-{int(digit) - 1}]\d{{{len(number) - place - 1}}}"
        for place, digit in enumerate(number)
        if digit != "0"
    ]
    return "|".join([number, *fewer, *smaller])
