"""Whether the commas in a typed cell belong to a number, or set several apart."""

import re

from lsviz.typed.entries import Entry
from lsviz.typed.options import ReadOptions

_LISTED = re.compile(r"[-+−]?(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}(?:,\d\d\d?)*,\d{3}(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+−]?(\d+|\d{1,3}\.\d{3}),(\d+)(?:[eE][-+]?\d+)?")


def at_commas(cell: Entry, style: ReadOptions, may_guess: bool = True) -> list[str]:
    """The table's decimal mark says whether 10,20 is one number or two. If it cannot, the user must."""
    text, parts = cell.text, cell.text.split(",")
    if len(parts) == 1 or not all(map(_LISTED.fullmatch, parts)):
        return [text]
    decimal, grouped = _DECIMAL_COMMA.fullmatch(text), _THOUSANDS.fullmatch(text)
    if decimal and style.decimal in (",", "both"):
        return [text]
    # 1,500, but not 100,200.
    if may_guess and grouped and len(parts) == 2 and len(parts[0].lstrip("-+−")) < 3:
        return [text]
    # Among decimal points, 90,5 and 0,5 are still more likely a habit than a list.
    rises = decimal and style.decimal == "." and 0 < float(decimal[1]) < float(decimal[2])
    if not grouped and (not decimal or (may_guess and rises)):
        return parts
    one = text.replace(",", "") if grouped else text.replace(".", "").replace(",", ".")
    raise cell.refusal(f"{text} could be one number or a list. Type {one} or {'; '.join(parts)}.")
