"""Values typed or pasted for a table that is already open. A cell at a time, a long paste takes minutes."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lsviz.arrays import Mask, Vector
from lsviz.errors import LsvizError
from lsviz.typed import dates, times
from lsviz.typed.kernels import Cells, as_texts, matches
from lsviz.typed.kinds import DATE, LONGEST_VALUE, MISSING, NOTED, TEXT, TIME, Kinds, classify
from lsviz.typed.numerals import DOLLARS_OR_POUNDS, DOUBTFUL
from lsviz.typed.options import UNSETTLED, AmbiguousFile, ReadOptions
from lsviz.wording import quoted

_SURE_COMMA = r"[^.,]*(?:\d,\d\d?|,\d{4,}|\d{4},\d+)(?:[^\d.,][^.,]*)?"
_DATE_CURE = "Type it as year-month-day, such as 2024-03-31."


class Entry(NamedTuple):
    place: str  # For a refusal, such as "Line 3".
    text: str

    def refusal(self, words: str) -> LsvizError:
        return LsvizError(f"{self.place}: {words}" if self.place else words)

    @property
    def cell(self) -> str:
        return self.text.encode(errors="replace").decode().strip()


def read_entries(
    entries: Sequence[Entry], like: NDArray[Any], style: ReadOptions = UNSETTLED
) -> NDArray[Any]:
    """As a column of the same kind as `like`. `style` is what the table settles about 1,234 and 03/04."""
    texts = [entry.cell for entry in entries]
    if like.dtype.kind == "O" or not texts:
        return np.array([text or None for text in texts], like.dtype)
    cells = as_texts(text if len(text) <= LONGEST_VALUE else "unreadable" for text in texts)
    kinds, values = classify(cells)
    if like.dtype.kind == "M":
        _refuse_dates_without_year(entries, cells, like)
        return _dates(entries, cells, kinds, style).astype(like.dtype)
    if style.decimal == ",":
        _refuse_points_for_thousands(entries, cells, values, like)
    return _numbers(entries, cells, kinds, values, style)


def are_words(entries: Sequence[Entry]) -> Mask:
    """Which have letters in them, and are neither a value nor a mark for a missing one."""
    cells = as_texts(entry.cell[:LONGEST_VALUE] for entry in entries)
    kinds, _ = classify(cells)
    lettered = np.array([any(map(str.isalpha, text)) for text in cells], bool)
    words: Mask = lettered & np.isin(kinds, (TEXT, DATE))
    return words


def _refuse_points_for_thousands(
    entries: Sequence[Entry], cells: Cells, values: Vector, like: Vector
) -> None:
    """lsviz itself shows decimal points, so 1.234 is in doubt only where 1234 suits the column better."""
    pointed = np.array(["." in text for text in cells])
    pointed[pointed] = matches(cells[pointed], DOUBTFUL)
    if pointed.any() and (sizes := np.abs(like[np.isfinite(like) & (like != 0)])).size:
        small = np.abs(values)
        doubts = pointed & (sizes.min() > small * np.maximum(1000 * small / sizes.max(), 1))
        if doubts.any():
            raise _doubt(entries[int(doubts.argmax())], ".", ",")


def _doubt(entry: Entry, mark: str, decimal: str) -> LsvizError:
    text, word = entry.cell, "comma" if mark == "," else "point"
    readings = f"{text.replace(mark, decimal)} or {text.replace(mark, '')}"
    return entry.refusal(f"The {word} in {text} could mark decimals or thousands. Type {readings}.")


def _numbers(
    entries: Sequence[Entry], cells: Cells, kinds: Kinds, values: Vector, style: ReadOptions
) -> Vector:
    values = np.where(kinds == NOTED, np.nan, values)
    if (timed := kinds == TIME).any():
        clocks = cells[timed]
        values[timed] = times.parse_times(clocks, style.clock or times.likely_clock(clocks, ""))
    doubtful = np.array(["," in text for text in cells])
    # Cells that come together were written alike, whatever the table's own mark.
    decimal = "," if matches(cells[doubtful], _SURE_COMMA).any() else style.decimal
    doubtful[doubtful] = matches(cells[doubtful], DOUBTFUL)
    thousands = doubtful.copy()
    thousands[doubtful] = decimal == "." if decimal else matches(cells[doubtful], DOLLARS_OR_POUNDS)
    values[thousands] = np.rint(1000 * values[thousands])
    unreadable = np.isnan(values) & (kinds > MISSING)
    if (faults := np.flatnonzero(unreadable | (doubtful & ~thousands & (decimal is None)))).size:
        entry, text = entries[faults[0]], entries[faults[0]].cell
        if unreadable[faults[0]]:
            cure = "Type one such as 12.5, or leave it empty."
            raise entry.refusal(f"{quoted(text)} is not a number. {cure}")
        raise _doubt(entry, ",", ".")
    return np.where(np.isinf(values), np.nan, values)


def _refuse_dates_without_year(entries: Sequence[Entry], cells: Cells, like: NDArray[Any]) -> None:
    """They are read as days of about 2001, which suits only a table that was written in the same way."""
    if (yearless := matches(cells, dates.YEARLESS)).any():
        known = like[~np.isnat(like)]
        if known.size and not np.datetime64("1998") <= known.min() < np.datetime64("2002"):
            entry = entries[int(yearless.argmax())]
            raise entry.refusal(f"{entry.cell} needs its year in full. {_DATE_CURE}")


def _dates(entries: Sequence[Entry], cells: Cells, kinds: Kinds, style: ReadOptions) -> NDArray[Any]:
    def parsed(some: Cells) -> NDArray[Any]:
        return dates.parse_dates(some, dates.settle_order(some, style)).values

    values, dated = np.full(len(cells), "NaT", "datetime64[us]"), kinds == DATE
    with suppress(AmbiguousFile):
        values[dated] = parsed(cells[dated])
    # Each alone, to find the one at fault.
    for i in np.flatnonzero(np.isnat(values) & (kinds > MISSING)).tolist():
        entry, text = entries[i], entries[i].cell
        try:
            values[i] = parsed(cells[i : i + 1])[0] if dated[i] else values[i]
        except AmbiguousFile:
            raise entry.refusal(f"{text} could have the day or the month first. {_DATE_CURE}") from None
        if np.isnat(values[i]):
            raise entry.refusal(f"{quoted(text)} is not a date. {_DATE_CURE}")
    return values
