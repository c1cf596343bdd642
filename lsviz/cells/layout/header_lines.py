"""The lines that name a table's columns and give their units."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from lsviz.cells.layout.shape import Shape
from lsviz.typed.kinds import BLANK, NUMBER, TEXT
from lsviz.typed.units import is_surely_unit, looks_like_unit

SEARCHED_LINES = 300
HEADER_LINES = 5
LONGEST_NAME = 200
LONGEST_SYMBOL = 4


@dataclass(frozen=True)
class Header:
    start: int  # The first line of data.
    names: int | None = None
    units: int | None = None
    groups: int | None = None  # A line above the names that completes them.
    corner: str = ""  # The first column's name, if the line of names has something else there.

    @property
    def row(self) -> int:
        """As `ReadOptions` gives it."""
        return 0 if self.names is None else self.names + 1

    @property
    def top(self) -> int:
        return min(line for line in (self.start, self.names, self.groups) if line is not None)


def find_header(shape: Shape, first: int) -> Header:
    """The header above `first`, which is the first line that is wholly like data."""
    above = _lines_above(shape, first)
    if has_numbers_as_names(shape, first) and not _is_named(shape, first, above):
        return header_at(shape, first)
    start = first
    while above and shape.record[above[0]] and not shape.clean[above[0]]:
        line = above.pop(0)
        if shape.fitting[line] and _has_key(shape, line) and not _is_named(shape, line, above):
            one_of_a_list = (
                len(shape.kinds) == 2 and above and above[0] == line - 1 and shape.filled[line - 1] > 1
            )
            is_names = _is_full(shape, line) and not one_of_a_list and not shape.cells(line)[0].endswith(":")
            return header_at(shape, line) if is_names else Header(start)
        start = line if shape.fitting[line] or _is_full(shape, line) else start
    header = _header_among(shape, above[:HEADER_LINES], start)
    if header.names == start - 1 and start < first and is_units(shape, start):  # A row of dashes: no units.
        return Header(start + 1, header.names, start, header.groups)
    return header


def header_at(shape: Shape, names: int) -> Header:
    """The header whose names are on this line, with any lines of words below it."""
    start, units = names + 1, None
    for line in range(start, min(start + HEADER_LINES, shape.grid.height)):
        if units is None and is_units(shape, line):
            units = line
        elif shape.record[line] and not is_rule(shape, line):
            break
        start = line + 1
    return Header(start, names, units, _groups_above(shape, names))


def has_numbers_as_names(shape: Shape, line: int) -> bool:
    """Years, or evenly stepped numbers such as a plate's 1 to 12, above numbers that are not so."""
    grid = shape.grid
    columns = [column for column in shape.value_columns if grid.kinds[column, line] == NUMBER]
    below = slice(line + 1, line + 6)
    if len(columns) < 2 or 2 * shape.filled[line] < len(shape.kinds) or not shape.fitting[below].any():
        return False
    rows = np.where(
        grid.kinds[columns, line : below.stop] == NUMBER, grid.values[columns, line : below.stop], 0
    )
    rows = np.clip(rows, -1e15, 1e15)
    whole, steps = (rows == np.rint(rows)).all(axis=0), np.diff(rows, axis=0)
    years = whole & ((rows >= 1700) & (rows <= 2200)).all(axis=0) & (steps != 0).all(axis=0)
    even = np.isclose(steps, steps[0], atol=0).all(axis=0) & (steps[0] > 0)
    stands_out = grid.kinds[shape.corner, line] == BLANK or (whole[0] and not whole[1:].any())
    if years[0]:
        return not ((rows[:, 1:] >= 1700) & (rows[:, 1:] <= 2200)).all(axis=0).any()
    set_apart = shape.corner not in columns and stands_out
    return bool(even[0] and not even[1:].any() and len(columns) > 2 and set_apart)


def is_rule(shape: Shape, line: int) -> bool:
    text = "|".join(shape.grid.line(line, shape.columns))
    return not text.strip("-=_~+:| ") and re.search("--|==|__|:-|-:", text) is not None


def words_on(shape: Shape, line: int | None, columns: list[int]) -> list[str]:
    if line is None:
        return [""] * len(columns)
    cells = dict(zip(shape.columns, shape.grid.line(line, shape.columns), strict=True))
    first = shape.columns[0]
    if shape.comment[line]:
        cells[first] = re.sub(r"^(?:#+|//)(?! ?of\b) ?", "", cells[first])
    if shape.filled[line] == 1:
        # Names may be set apart by spaces, though the values below them are not.
        names = re.split(r"\s+(?![(\[])" if shape.comment[line] else r"\s{2,}|\t", cells[first])
        is_title = re.search(r"^[A-Z][a-z]+ [a-z]|[:=]|\s[\d.]+$", cells[first][:LONGEST_NAME])
        if len(names) == len(shape.kinds) > 1 and not is_title:
            cells = dict(zip(shape.kinds, names, strict=True))
    tidy = (" ".join(cells.get(column, "").split())[:LONGEST_NAME].rstrip(",") for column in columns)
    return [unicodedata.normalize("NFC", cell) for cell in tidy]


def _lines_above(shape: Shape, line: int) -> list[int]:
    """The nearest first, without empty lines and rules."""
    lines = range(line - 1, max(line - SEARCHED_LINES, 0) - 1, -1)
    return [n for n in lines if shape.filled[n] and (line - n > 2 * HEADER_LINES or not is_rule(shape, n))]


def _is_full(shape: Shape, line: int) -> bool:
    words = words_on(shape, line, list(shape.kinds))
    filled = sum(map(bool, words))
    if filled == 1 and len(shape.kinds) == 2:  # A title, unless it is over the second column.
        return bool(shape.grid.kinds[shape.corner, line] == BLANK)
    is_half_full = 2 * filled >= len(shape.kinds) and filled >= min(2, len(shape.kinds))
    return is_half_full or merged_width(words) > 1


def merged_width(words: list[str]) -> int:
    """3 for "dose,Control,,,Treated,,", where each name was merged over its replicates. Otherwise 1."""
    places = [place for place, word in enumerate(words) if word]
    width = places[2] - places[1] if len(places) > 2 else 0
    is_even = width > 2 and [*places, len(words)] == [0, *range(1, len(words) + 1, width)]
    return width if is_even else 1


def _is_words(shape: Shape, line: int) -> bool:
    return bool(shape.clashing[line] and not shape.fitting[line])


def _has_key(shape: Shape, line: int) -> bool:
    """Whether a line with some numbers in it starts with a name, as a header or a setting does."""
    return shape.grid.kinds[shape.corner, line] in (BLANK, TEXT)


def _is_named(shape: Shape, line: int, above: list[int]) -> bool:
    """Whether a line that might be the header has a better one directly above it."""
    if not above or not _is_words(shape, above[0]):
        return False
    names = above[0]
    if shape.filled[names] < shape.filled[line] or (names < line - 1 and not shape.filled[line - 1]):
        return False
    one_of_a_list = len(shape.kinds) == 2 and names > 0 and shape.fitting[names - 1] > 0
    return not one_of_a_list


def is_units(shape: Shape, line: int) -> bool:
    if shape.fitting[line] or not shape.filled[line]:
        return False
    if not shape.clashing[line]:
        return set(shape.cells(line)) - {""} == {"-"}
    cells = [cell for cell in words_on(shape, line, shape.value_columns) if cell]
    is_brief = all(len(cell) <= LONGEST_SYMBOL or looks_like_unit(cell) for cell in cells)
    return 2 * sum(map(looks_like_unit, cells)) + (is_brief and any(map(is_surely_unit, cells))) > len(cells)


def _header_among(shape: Shape, above: list[int], start: int) -> Header:
    """Picks the names and units from the lines of words above the data."""
    names, units = _names_and_units(shape, above)
    if names is None:
        return Header(start)
    if (
        names > 0
        and (units is not None or not shape.filled[names + 1])
        and _abbreviates(shape, names, names - 1)
    ):
        names -= 1
    return Header(start, names, units, _groups_above(shape, names))


def _names_and_units(shape: Shape, above: list[int]) -> tuple[int | None, int | None]:
    words = list(takewhile(lambda line: not shape.fitting[line], above))
    for i, line in enumerate(words[:3]):
        for names in above[i + 1 : i + 3] if is_units(shape, line) else []:
            if _can_have_units(shape, names, line):
                return names, line
    for line in words or [line for line in above[:1] if shape.comment[line] and shape.clashing[line]]:
        if shape.comment[line] and re.match(r"[^(\[]*=", shape.cells(line)[0]):  # A setting.
            break
        completes = _groups_above(shape, line) is not None and _is_full(shape, line - 1)
        if (completes or _is_full(shape, line)) and (shape.clashing[line] or shape.comment[line]):
            return line, None
    return None, None


def _can_have_units(shape: Shape, names: int, units: int) -> bool:
    if shape.clean[names] or shape.fitting[names + 1 : units].any():
        return False
    if shape.fitting[names] and _is_named(shape, names, _lines_above(shape, names)):
        return False  # The values of some settings.
    kinds, groups = shape.grid.kinds, _groups_above(shape, names)
    lines = slice(names if groups is None else groups, names + 1)
    covers = all(kinds[j, lines].any() for j in shape.value_columns[1:] if kinds[j, units])
    return bool(shape.filled[names:units].all() and covers and _is_full(shape, names))


def _abbreviates(shape: Shape, short: int, long: int) -> bool:
    """Data loggers write "Time, Force" and then "t, F"."""
    pairs = list(zip(shape.cells(short), shape.cells(long), strict=True))
    initials = sum(brief[:1].lower() == name[:1].lower() for brief, name in pairs)
    shorter = all(0 < len(brief) <= min(len(name), 5) for brief, name in pairs)
    return _is_words(shape, long) and shorter and 2 * initials >= len(pairs)


def _groups_above(shape: Shape, names: int) -> int | None:
    """The line above the names, if they repeat or have gaps without it."""
    if names == 0 or shape.fitting[names - 1]:
        return None
    upper, lower = (words_on(shape, line, list(shape.kinds)) for line in (names - 1, names))
    named = [name for name in lower if name]
    completes = any(group and not name for group, name in zip(upper, lower, strict=True))
    repeats = len(set(named)) < len(named)
    return names - 1 if sum(map(bool, upper)) > 1 and (repeats or completes) else None
