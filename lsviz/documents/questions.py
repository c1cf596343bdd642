"""What is typed or pasted under Predict: rows of x to predict at, and readings of y to trace back."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsviz.analysis.fitting.predictors import labels, loosely_read
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.prediction import categories
from lsviz.arrays import Columns, Vector
from lsviz.documents.table import is_blank, is_text
from lsviz.errors import LsvizError
from lsviz.typed import UNSETTLED, Entry, ReadOptions, read_entries
from lsviz.typed.commas import at_commas

MOST_ROWS = 10_000
_MOST_CHARACTERS = 2_000_000
_NUMBERS = np.empty(0)
_MONTH_FIRST = re.compile(r"[A-Za-z]{3,9}\.? \d{1,2}, \d{4}[\d: ]*")  # Jan 5, 2030
_NAMED = re.compile(r"([^\W\d_][^\t:;,]*)[\t:;,](.*)")
_NUMBERED = re.compile(r"(\d[^\t:;,]*):(\s.*)")  # 1: 0.52
_SPACED = re.compile(r"([^\W\d_]\S*) (.*)")
_WHOLE = re.compile(r"[0-9]{1,15}")
_ALIKE = 0.25  # Repeated readings are seldom further apart than this share of their size.
_ZERO_LED = re.compile(r"\d 0\d\d(?!\d)")  # Nobody writes 000 or 050 as a number of its own.
_GROUPED = re.compile(r"[-+−]?\d{1,3}(?: \d{3}){1,2}(?:[.,]\d+)?")
# 40 500 and 250 500, but not 512 520 515. Readings are averaged, so a wrong split would go unseen.
_PERHAPS_GROUPED = re.compile(r"(?<![\d.,])\d\d? \d{3}(?!\d)|^[-+−]?\d{3} \d{3}(?:[.,]\d+)?$")

_Sample = tuple[str, str, list[str]]  # Its place, its name and its cells.


def rows_to_predict(fit: Fit, text: str, style: ReadOptions = UNSETTLED) -> Columns:
    """A line is a row, in the order of x or of a first line of names. Without its group it gets every one."""
    levels = every_level(fit)
    every_row = (
        row
        for place, given in _given(fit, text, style)
        for row in product(*(_choices(name, given.get(name, ""), levels, place) for name in fit.spec.inputs))
    )
    rows = list(islice(every_row, MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise LsvizError(f"At most {MOST_ROWS:,} rows can be predicted at once. Give fewer.")
    cells = {name: [row[k] for row in rows] for k, name in enumerate(fit.spec.inputs)}
    return {
        name: np.array(own, fit.columns[name].dtype)
        if name in levels
        else _read(own, _like(fit, name), style)
        for name, own in cells.items()
    }


def unknowns(
    text: str, style: ReadOptions = UNSETTLED, like: Vector = _NUMBERS
) -> list[tuple[str, list[float]]]:
    """A line is one sample: its name, if it has one, and then its repeated readings."""
    lines = _lines(text)
    if len(lines) > 1 and not re.search(r"\d", lines[0].text):  # Pasted with its titles.
        del lines[0]
    samples = _without_numbering(
        lines, [(place, *_name_and_readings(place, line, style)) for place, line in lines]
    )
    entries = [Entry(place, cell) for place, _, cells in samples for cell in cells]
    values = iter(_read(entries, like, style).tolist())
    found = []
    for place, name, cells in samples:
        readings = [value for value in islice(values, len(cells)) if not np.isnan(value)]
        if not readings:
            raise LsvizError(f"{place} has no reading. Give one, or remove the line.")
        found.append((name, readings))
    return found


def typed_value(fit: Fit, name: str, text: str, style: ReadOptions = UNSETTLED) -> Any:
    """One value for one x."""
    levels = every_level(fit).get(name, {})
    if (label := _as_fitted(text, levels)) in levels:
        return levels[label]
    column = _read([Entry(name, text)], _like(fit, name), style)
    if is_blank(column)[0]:
        raise LsvizError(f"Give a value for “{name}”.")
    return column[0]


def every_level(fit: Fit) -> dict[str, dict[str, Any]]:
    """For the group column and each text predictor, a cell that stands for each of its fitted values."""
    found = {}
    for name, levels in categories(fit).items():
        cells = fit.columns[name]
        distinct = np.array(levels, dtype=object) if cells.dtype == object else np.unique(cells[fit.rows])
        found[name] = dict(zip(labels(distinct), distinct, strict=True))
    return found


def _lines(text: str) -> list[Entry]:
    lines = text.splitlines() if len(text) <= _MOST_CHARACTERS else None
    if lines is None or sum(1 for line in lines if line.strip()) > MOST_ROWS:
        raise LsvizError(
            f"At most {MOST_ROWS:,} lines or {_MOST_CHARACTERS:,} characters are read at once. Give fewer."
        )
    return [Entry(f"Line {number}", line.strip(" ")) for number, line in enumerate(lines, 1) if line.strip()]


def _given(fit: Fit, text: str, style: ReadOptions) -> Iterator[tuple[str, dict[str, str]]]:
    """The place of each row, and its cells by column."""
    lines, names, levels = _lines(text), fit.spec.inputs, categories(fit)
    needed = [name for name in names if name not in levels]
    header = _header(lines[0].text, needed or names) if len(lines) > 1 else None
    for place, line in lines[bool(header) :]:
        cells = _cells(line) if fit.dates else _spaced_cells(place, line, _ZERO_LED)
        if len(cells) == 1 < len(needed) == line.count(",") + 1:  # Nothing else would make it a row.
            cells = [cell.strip() for cell in line.split(",")]
        if header:
            yield place, dict(zip(header, cells, strict=False))
        elif len(needed) == 1 and not _has_levels(cells, names, levels):  # Several values of x on one line.
            yield from (
                (place, {needed[0]: cell}) for cell in _listed(Entry(place, line), cells, style) if cell
            )
        elif len(cells) in (len(names), len(needed)):
            yield place, dict(zip(names if len(cells) == len(names) else needed, cells, strict=True))
        else:
            raise LsvizError(f"{place}: give {'; '.join(needed or names)}, with semicolons between.")


def _name_and_readings(place: str, line: str, style: ReadOptions) -> tuple[str, list[str]]:
    named = _NAMED.fullmatch(line) or _NUMBERED.fullmatch(line) or _SPACED.fullmatch(line)
    name, rest = named.groups() if named else ("", line)
    cells = _spaced_cells(place, rest.strip(" "), _ZERO_LED, _PERHAPS_GROUPED)
    if any(re.fullmatch(r"[-+−]?0,\d+", cell) for cell in cells):  # 0 and 52 are not repeats.
        return name.strip(), cells
    return name.strip(), _listed(Entry(place, rest), cells, style)


def _without_numbering(lines: Sequence[Entry], samples: list[_Sample]) -> list[_Sample]:
    """A whole number at the start of a line may be the sample's own, and must not be averaged in."""
    numbers, doubts, is_unlike = [], [], False
    for (_, line), (place, name, cells) in zip(lines, samples, strict=True):
        first, *rest = [cell for cell in cells if cell] or [""]
        if not (rest and _WHOLE.fullmatch(first)) or _NAMED.fullmatch(line) or _NUMBERED.fullmatch(line):
            continue
        others = loosely_read(np.array([cell.replace(",", ".") for cell in rest]))
        unlike = not np.any(np.abs(others - int(first)) <= _ALIKE * np.abs(others))
        has_decimals = not all(map(_WHOLE.fullmatch, rest))
        if (unlike and (has_decimals or "\t" in line or name)) or (name and has_decimals):
            doubts.append((place, name, cells))
        numbers.append(int(first))
        is_unlike |= unlike
    counts_up = len(numbers) == len(samples) > 1 and bool(np.all(np.diff(numbers) == 1))
    if counts_up and is_unlike:
        return [(place, f"{name} {cells[0]}".strip(), cells[1:]) for place, name, cells in samples]
    if doubts or (counts_up and numbers[0] == 1):
        place, name, (first, *rest) = (doubts or samples)[0]
        as_name = f"{name} {first}: {'; '.join(rest)}".strip()
        raise LsvizError(
            f"{place}: is {first} part of the sample's name, or a reading? End the name with a colon: "
            f"“{as_name}” or “{name or 'A'}: {'; '.join([first, *rest])}”."
        )
    return samples


def _cells(line: str) -> list[str]:
    """A comma with no space after it is left alone, because it may be a decimal mark."""
    if _MONTH_FIRST.fullmatch(line):
        return [line]
    separator = "\t" if "\t" in line else ";" if ";" in line else r",\s"
    return [cell.strip() for cell in re.split(separator, line)]


def _spaced_cells(place: str, line: str, *doubts: re.Pattern[str]) -> list[str]:
    """Bare numbers may also be set apart by spaces, unless those could mark thousands."""
    if re.search(r"[^\d .,eE+−-]|, ", line) or (_GROUPED.fullmatch(line) and _ZERO_LED.search(line)):
        return _cells(line)
    if any(doubt.search(line) for doubt in doubts):
        raise LsvizError(
            f"{place}: a space could mark thousands or separate two numbers. "
            "Write each number without spaces, with semicolons between."
        )
    return line.split()


def _listed(line: Entry, cells: list[str], style: ReadOptions) -> list[str]:
    """Where no tab or semicolon sets the numbers apart, a comma may."""
    if "\t" in line.text or ";" in line.text:
        return cells
    return [part for cell in cells for part in at_commas(Entry(line.place, cell), style)]


def _header(line: str, needed: Sequence[str]) -> list[str] | None:
    cells = _cells(line)
    return cells if set(needed) <= set(cells) else None


def _has_levels(cells: Sequence[str], names: Sequence[str], levels: Mapping[str, Sequence[str]]) -> bool:
    """Whether a line is one whole row. A word in it must be meant as a group, even if it is misspelt."""
    if not levels or len(cells) != len(names):
        return False
    pairs = [(cell, levels[name]) for name, cell in zip(names, cells, strict=True) if name in levels]
    return all(cell in known or cell[:1].isalpha() for cell, known in pairs)


def _choices(name: str, text: str, levels: Mapping[str, Mapping[str, Any]], place: str) -> list[Any]:
    """The levels that a cell stands for, or else the cell itself, to be read later."""
    if name not in levels:
        return [Entry(place, text)]
    if not text:
        return list(levels[name].values())
    if (label := _as_fitted(text, levels[name])) not in levels[name]:
        raise LsvizError(f"{place}: {name} cannot be “{text}”. Use one of: {', '.join(levels[name])}.")
    return [levels[name][label]]


def _as_fitted(text: str, known: Collection[str]) -> str:
    """“South” for “south”, if just one label differs only in case."""
    alike = [] if text in known else [label for label in known if label.casefold() == text.casefold()]
    return alike[0] if len(alike) == 1 else text


def _like(fit: Fit, name: str) -> NDArray[Any]:
    """An x of numbers may be stored as text, for a slip in a row that is left out."""
    return _NUMBERS if is_text(fit.columns[name]) else fit.columns[name]


def _read(entries: Sequence[Entry], like: NDArray[Any], style: ReadOptions) -> NDArray[Any]:
    try:
        return read_entries(entries, like, style)
    except LsvizError as error:
        raise LsvizError(str(error).replace(", or leave it empty", "")) from error
