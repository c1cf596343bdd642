"""Operations on a column of text, here for NumPy's arrays. `tables.strings` registers Arrow's faster ones.

So a pattern must mean the same to Python and to RE2. Python backtracks: no text may match a repeated group
in two ways. It folds the case of ASCII letters only: give others in both cases.
"""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import singledispatch
from itertools import repeat
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lsviz.arrays import Mask, Rows, Vector

Cells = Any  # An array of strings, NumPy's or Arrow's.
Dates = NDArray[np.datetime64]

_ISO = r"\d{4}-\d\d-\d\d(?:[T ]\d\d(?::\d\d(?::\d\d(?:\.\d{1,6})?)?)?)?"


def as_texts(texts: Iterable[str]) -> Cells:
    return np.fromiter(texts, object)


def picked(cells: Cells, wanted: Mask) -> Cells:
    return cells if wanted.all() else cells.take(np.flatnonzero(wanted))


def filled(cells: Cells) -> Cells:
    return picked(cells, ~are_blank(cells))


def unnamed(*patterns: str) -> str:
    """One pattern for all of these, in any case, without the names of their groups."""
    return "(?i:" + re.sub(r"\?P<\w+>", "?:", "|".join(patterns).replace("(?i)", "")) + ")"


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace(r"\PL", r"(?u:[\W\d_])").replace(r"\pL", r"(?u:[^\W\d_])"), re.ASCII)


@singledispatch
def matches(cells: Cells, pattern: str) -> Mask:
    """Which cells match the pattern from end to end."""
    return np.fromiter(map(_compiled(pattern).fullmatch, cells), bool, len(cells))


@singledispatch
def are_blank(cells: Cells) -> Mask:
    return np.asarray(cells == "", bool)


@singledispatch
def extract(cells: Cells, pattern: str) -> dict[str, Cells]:
    """Each named group's text, which is empty where the group or the whole pattern did not match."""
    regex = _compiled(pattern)
    rows = [match.groups("") if match else ("",) * regex.groups for match in map(regex.fullmatch, cells)]
    groups = np.array(rows, object).reshape(-1, regex.groups)
    return {name: groups[:, number - 1] for name, number in regex.groupindex.items()}


@singledispatch
def substituted(cells: Cells, pattern: str, new: str) -> Cells:
    return as_texts(map(_compiled(pattern).sub, repeat(new), cells))


@singledispatch
def replaced(cells: Cells, old: str, new: str) -> Cells:
    return as_texts(text.replace(old, new) for text in cells)


@singledispatch
def trimmed(cells: Cells, characters: str) -> Cells:
    return as_texts(text.strip(characters) for text in cells)


@singledispatch
def stripped(cells: Cells) -> Cells:
    return as_texts(map(str.strip, cells))


@singledispatch
def normalised(cells: Cells, form: Literal["NFC", "NFKC"]) -> Cells:
    return as_texts(unicodedata.normalize(form, text) for text in cells)


@singledispatch
def joined(cells: Cells, *others: Cells | str) -> Cells:
    return sum(others, cells)


@singledispatch
def chained(cells: Cells, *others: Cells) -> Cells:
    return np.concatenate([cells, *others])


@singledispatch
def patched(cells: Cells, where: Mask, others: Cells | str) -> Cells:
    return np.where(where, others, cells)


@singledispatch
def distinct(cells: Cells) -> tuple[Cells, Rows]:
    """The different texts in the order that they come, and which of them each cell holds."""
    places: dict[str, int] = {}
    which = np.array([places.setdefault(text, len(places)) for text in cells], np.intp)
    return as_texts(places), which


@singledispatch
def are_ascii(cells: Cells) -> bool:
    return all(map(str.isascii, cells))


@singledispatch
def to_floats(cells: Cells) -> Vector:
    """Plain numerals, correctly rounded; NaN for an empty cell."""
    return np.array([float(text or "nan") for text in cells])


@singledispatch
def to_labels(cells: Cells) -> Any:
    """A table's column of text."""
    return np.where(are_blank(cells), np.array(None), cells)


@singledispatch
def cast_plain(cells: Cells) -> Vector | None:
    """The values, if every cell is blank or a plain numeral, with a decimal point or comma."""
    with suppress(ValueError):
        values = np.array([float(text.replace(",", ".") or "nan") for text in cells])
        if are_ascii(cells) and "_" not in "".join(cells):  # float() takes 1_000, and any script's digits.
            return values
    return None


@singledispatch
def cast_iso(cells: Cells) -> Dates | None:
    """The dates, if every cell is blank or written as 2024-01-31, with or without a time."""
    with suppress(ValueError):
        if all(map(_compiled(_ISO).fullmatch, filter(None, cells))):
            return np.array(cells, "datetime64[us]")
    return None
