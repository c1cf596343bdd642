"""What is typed or pasted under Predict: rows of x to predict at, and readings of y to trace back."""

import re
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsviz.analysis.encoding import labels
from lsviz.analysis.prediction import categories
from lsviz.analysis.result import Fit
from lsviz.arrays import Columns
from lsviz.errors import LsvizError
from lsviz.tables import read_cell

MOST_ROWS = 10_000
_MONTH_FIRST = re.compile(r"[A-Za-z]{3,9}\.? \d{1,2}, \d{4}[\d: ]*")  # Jan 5, 2030
_NAMED = re.compile(r"([^\W\d_][^\t:;,]*)[\t:;,](.*)|([^\W\d_]\S*) (.*)")


def rows_to_predict(fit: Fit, text: str) -> Columns:
    """A line is a row, in the order of x or of a first line of names. Without its group it gets every one."""
    lines = _lines(text)
    names = list(fit.spec.inputs)
    kinds = every_level(fit)
    needed = [name for name in names if name not in kinds]
    header = _header(lines[0][1], needed or names) if lines else None
    rows: list[dict[str, Any]] = []
    for number, line in lines[bool(header) :]:
        cells = _cells(line, spaces=not fit.dates)
        if header:
            given = [dict(zip(header, cells, strict=False))]
        elif len(needed) == 1 and not _has_levels(cells, names, categories(fit)):
            given = [{needed[0]: cell} for cell in cells if cell]  # Several values of x on one line.
        elif len(cells) in (len(names), len(needed)):
            given = [dict(zip(names if len(cells) == len(names) else needed, cells, strict=True))]
        else:
            raise LsvizError(f"Line {number}: give {'; '.join(needed or names)}, with semicolons between.")
        for row in given:
            choices = [_choices(fit, name, row.get(name), kinds, number) for name in names]
            for choice in product(*choices):
                rows.append(dict(zip(names, choice, strict=True)))
                if len(rows) > MOST_ROWS:
                    raise LsvizError(f"At most {MOST_ROWS:,} rows can be predicted at once. Give fewer.")
    return {name: np.array([row[name] for row in rows], dtype=fit.columns[name].dtype) for name in names}


def unknowns(text: str) -> list[tuple[str, list[float]]]:
    """A line is one sample: its name, if it has one, and then its repeated readings."""
    found = []
    for number, line in _lines(text):
        if number == 1 and not re.search(r"\d", line) and "\n" in text.strip():  # Pasted with its titles.
            continue
        named = _NAMED.fullmatch(line)
        name, rest = (named[1] or named[3], named[2] or named[4] or "") if named else ("", line)
        readings = [_read(cell, np.empty(0), number) for cell in _cells(rest, spaces=True) if cell]
        known = [reading for reading in readings if reading is not None]
        if not known:
            raise LsvizError(f"Line {number} has no reading. Give one, or remove the line.")
        found.append((name.strip(), known))
    return found


def typed_value(fit: Fit, name: str, text: str) -> Any:
    """One value for one x."""
    cell = every_level(fit).get(name, {}).get(text)
    value = read_cell(text, _like(fit, name)) if cell is None else cell
    if value is None:
        raise LsvizError(f"Give a value for “{name}”.")
    return value


def every_level(fit: Fit) -> dict[str, dict[str, Any]]:
    """For the group column and each text predictor, a cell that stands for each of its fitted values."""
    found = {}
    for name, levels in categories(fit).items():
        cells = fit.columns[name]
        distinct = np.array(levels, dtype=object) if cells.dtype == object else np.unique(cells[fit.rows])
        found[name] = dict(zip(labels(distinct), distinct, strict=True))
    return found


def _lines(text: str) -> list[tuple[int, str]]:
    lines = [(number, line.strip(" ")) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if len(lines) > MOST_ROWS:
        raise LsvizError(f"At most {MOST_ROWS:,} lines can be read at once. Give fewer.")
    return lines


def _cells(line: str, spaces: bool) -> list[str]:
    """A comma with no space after it is left alone, because it may be a decimal mark."""
    if _MONTH_FIRST.fullmatch(line):
        return [line]
    separator = "\t" if "\t" in line else ";" if ";" in line else r",\s"
    if spaces and not re.search(separator, line) and not re.search(r"[^\d\s.,eE+−-]", line):
        return line.split()
    return [cell.strip() for cell in re.split(separator, line)]


def _header(line: str, needed: Sequence[str]) -> list[str] | None:
    cells = _cells(line, spaces=False)
    return cells if set(needed) <= set(cells) else None


def _has_levels(cells: Sequence[str], names: Sequence[str], levels: Mapping[str, Sequence[str]]) -> bool:
    """Whether a line is one whole row. A word in it must be meant as a group, even if it is misspelt."""
    if not levels or len(cells) != len(names):
        return False
    pairs = [(cell, levels[name]) for name, cell in zip(names, cells, strict=True) if name in levels]
    return all(cell in known or cell[:1].isalpha() for cell, known in pairs)


def _choices(fit: Fit, name: str, text: str | None, kinds: Mapping[str, Any], line: int) -> list[Any]:
    if name not in kinds:
        return [_read(text or "", _like(fit, name), line)]
    if not text:
        return list(kinds[name].values())
    if text not in kinds[name]:
        raise LsvizError(f"Line {line}: {name} cannot be “{text}”. Use one of: {', '.join(kinds[name])}.")
    return [kinds[name][text]]


def _like(fit: Fit, name: str) -> NDArray[Any]:
    """An x of numbers may be stored as text, for a slip in a row that is left out."""
    return fit.columns[name] if name in fit.dates else np.empty(0)


def _read(text: str, like: NDArray[Any], line: int) -> Any:
    try:
        return read_cell(text, like)
    except LsvizError as error:
        raise LsvizError(f"Line {line}: {error}".replace(", or leave the cell empty", "")) from error
