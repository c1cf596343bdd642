"""Which columns a fit starts with."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsviz.arrays import Columns
from lsviz.cells.values.moments import is_decimal_year
from lsviz.documents.numbering import new_numbering
from lsviz.errors import LsvizError
from lsviz.wording import quoted

_COUNTER = (
    r"(?i)[#n№i]|pts?|seq|unnamed: \d+|rownames|.*(?:\b|_)(?:id|no|nr|num|number|index|idx|#)\.?"
    r"|(?:row|obs|observation|reading|sample|record|point|trial|run|case|item|entry|measurement|scan|frame)s?"
)
_DATE_PART = r"(?i)year|yr|yy(?:yy)?|quarter|month|mon?|m[mn]|week|day|dy|dd|doy|hour|hr|hh|minute"
_TIME_PART = rf"{_DATE_PART}|time\b.*"
_CLOCK = r"(?i)t|.*(?:\b|_)time(?:\b|_).*|.*[(\[](?:m?s|sec|min|h)[)\]]|t ?/ ?\w+"
_MEANT_AS_X = rf"{_CLOCK}|x(?:[\W_].*)?"
_OUTCOME = "sales|sold|revenue|turnover|profit|demand"
_EMPTY = 3
_MOST_KINDS = 20
EXAMINED_ROWS = 1_000


def default_roles(columns: Columns) -> tuple[str, str]:
    """The first two usable columns as (x, y), passing over any that are unlikely to be meant.

    A last column such as Sales is y. Where the table has no x, it is the name that the row's number takes.
    """
    usable = [name for name, values in columns.items() if values.dtype.kind in "fM"]
    numbers = [name for name in usable if columns[name].dtype.kind == "f"]
    if len(usable) < 2 or not numbers:
        _refuse_spoilt_numbers(columns)
    if not numbers:
        raise LsvizError(
            "A fit needs a column of numbers. If the data run along the rows, transpose the table."
        )
    flaws = {name: _flaw(name, columns) for name in usable}
    ranked = sorted(usable, key=flaws.__getitem__)
    if _lacks_x(flaws, numbers):
        is_lone = len(flaws) == 1
        kinds = (name for name, cells in columns.items() if is_lone and _holds_kinds(cells))
        return next(kinds, new_numbering(columns).name), ranked[0]
    heads = {name: columns[name][:EXAMINED_ROWS] for name in numbers[1:-1]}
    years = columns[numbers[0]][:EXAMINED_ROWS]
    if decimal_year := next((name for name in heads if is_decimal_year(heads[name], years)), None):
        later = usable[usable.index(decimal_year) :]
        ranked = [decimal_year, *sorted(later[1:], key=flaws.__getitem__)]
    x, *others = ranked
    if x in numbers and others[0] not in numbers:
        return others[0], x
    # Parts of one moment, such as a year and a month, are not fitted against each other.
    parts = _TIME_PART if x not in numbers else _DATE_PART if re.fullmatch(_DATE_PART, x) else None
    choices = [name for name in others if name in numbers]
    y = min(choices, key=lambda name: (flaws[name], bool(parts and re.fullmatch(parts, name))))
    outcome = _OUTCOME if parts else f"{_OUTCOME}|price"  # Over time, a price is as often a cause.
    y = next((n for n in (y, numbers[-1]) if n in choices and not flaws[n] and _has_word(n, outcome)), y)
    return (y, x) if x in numbers and usable.index(y) < usable.index(x) else (x, y)


def _has_word(name: str, words: str) -> bool:
    return bool(re.search(rf"(?i)(?<![a-z])(?:{words})(?![a-z])", name))


def _holds_kinds(cells: NDArray[Any]) -> bool:
    """A few words that repeat. A line through rows that are sorted by them would show a false trend."""
    head = cells[:EXAMINED_ROWS]
    return cells.dtype.kind == "O" and 1 < len(set(head) - {None}) <= min(len(head) / 2, _MOST_KINDS)


def _refuse_spoilt_numbers(columns: Columns) -> None:
    """A fit against the row's number would hide that x could not be read. Labels such as 7A repeat."""
    for name, values in columns.items():
        cells = [cell for cell in values[:EXAMINED_ROWS] if isinstance(cell, str)]
        numerals = {cell: None for cell in cells if re.match(r"\W?\d", cell)}
        spoilt = [cell for cell in numerals if re.match(r"\W?\d.*[^\d.,]", cell)]
        if spoilt and 2 * len(numerals) > len(cells):
            raise LsvizError(
                f"{name} holds text such as {quoted(spoilt[0])}: write plain numbers or dates there."
            )


def _lacks_x(flaws: dict[str, int], numbers: list[str]) -> bool:
    """There is one column of values, or the first is named as x and left empty, with nothing in its place."""
    first, *_ = flaws
    filled = [name for name, flaw in flaws.items() if flaw < _EMPTY]
    if len(flaws) == 1 or (len(filled) == 1 and filled[0] in numbers):
        return True
    has_stand_in = any(name not in numbers or re.fullmatch(_MEANT_AS_X, name) for name in filled)
    return flaws[first] == _EMPTY and bool(re.fullmatch(_MEANT_AS_X, first)) and not has_stand_in


def _flaw(name: str, columns: Columns) -> int:
    """3 for an empty column, 2 for a constant one, 1 for row numbers, and otherwise 0."""
    values = columns[name]
    known = values[~np.isnan(values)]
    if not known.size:
        return _EMPTY
    if known.size > 1 and (known == known[0]).all():
        return 2
    if values.dtype.kind != "f" or (np.diff(known[:EXAMINED_ROWS]) != 1).any():
        return 0
    # Days and doses may run 1, 2, 3 as well, so the name has to agree, or a clock must follow.
    unnamed = name == "Column 1" and "Column 2" not in columns and known[0] in (0, 1)
    return int(bool(unnamed or re.fullmatch(_COUNTER, name)) or _is_before_clock(name, columns))


def _is_before_clock(name: str, columns: Columns) -> bool:
    """The next column is a time in steps too even to have been measured against this count."""
    names = list(columns)
    following = names[min(names.index(name) + 1, len(names) - 1)]
    if (
        re.fullmatch(_MEANT_AS_X, name)
        or not re.fullmatch(_CLOCK, following)
        or columns[following].dtype != float
    ):
        return False
    steps = np.diff(columns[following][:EXAMINED_ROWS])
    return steps.size > 2 and bool(0 < steps.max() <= 1.01 * steps.min())
