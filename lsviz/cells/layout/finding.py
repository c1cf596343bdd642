"""Finding the table among titles, settings, notes, totals and further tables."""

import dataclasses
import statistics
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from lsviz.arrays import Mask, Rows
from lsviz.cells.grid import Grid
from lsviz.cells.layout.header_lines import (
    Header,
    find_header,
    has_numbers_as_names,
    header_at,
    is_rule,
    words_on,
)
from lsviz.cells.layout.shape import NO_NUMBERS, Shape, end_of, find_shape, runs
from lsviz.cells.layout.totals import find_totals, total_label
from lsviz.errors import LsvizError
from lsviz.typed.kernels import as_texts, distinct, matches
from lsviz.typed.kinds import BLANK, TEXT
from lsviz.typed.options import AmbiguousFile, ReadOptions
from lsviz.wording import counted, numbered, quoted

# A file with more gaps than this has them as a habit, and they divide nothing.
EXAMINED_GAPS = 500
EXAMINED_CELLS = 20_000  # Gaps × columns, which bounds the time that a wide file takes.
GAP_LINES = 20


@dataclasses.dataclass(frozen=True, eq=False)
class Layout:
    shape: Shape
    header: Header
    rows: Mask  # For each line, whether it is a row of the table.
    stop: int  # The line after the last row.
    columns: list[int]
    skipped: list[str]  # Phrases for the summary.
    doubtful: tuple[int, ...] = ()  # Rows that are called totals, but do not add up.

    @property
    def past_names(self) -> list[int]:
        """The columns to the right of the last name."""
        if self.header.names is None:
            return []
        lines = [words_on(self.shape, line, self.columns) for line in (self.header.names, self.header.groups)]
        return self.columns[end_of((np.array(lines) != "").any(axis=0)) :]


def find_layout(
    grid: Grid, header_row: int | None, last_row: int | None, header: Header | None = None
) -> Layout:
    """`header_row` and `last_row` are as in `ReadOptions`, and `header` is a known format's."""
    if header_row and header_row >= min(grid.height, last_row or grid.height):
        raise LsvizError(
            f"There are no rows below line {header_row:,}. Choose an earlier line for the names."
        )
    shape = find_shape(grid, slice(header_row or 0, last_row), first_block=bool(header_row))
    first, stop = _extent(shape, header_row or 0)
    if header is None and header_row is not None:
        header = header_at(shape, header_row - 1) if header_row else Header(first)
    header = header or _header(shape, first)
    stop = min(last_row or _before_filler(shape, stop), grid.height)

    rows = np.zeros(grid.height, bool)
    rows[header.start : stop] = shape.filled[header.start : stop] > 0
    repeats = _repeats_of_header(shape, header, rows)
    notes = _notes(shape, rows & ~repeats)
    rows &= ~(repeats | notes)
    totals, doubtful = find_totals(shape, rows)
    if last_row:
        totals[end_of(shape.clean & rows & ~totals) :] = False
    else:
        stop = _before_footer(shape, rows, totals)
    rows &= ~totals
    rows[stop:] = repeats[stop:] = notes[stop:] = False
    if not (rows & shape.record).any() or (header_row is None and _is_prose(shape, header, rows)):
        raise LsvizError(NO_NUMBERS)

    named = grid.kinds[:, header.names] != BLANK if header.names is not None else np.zeros(grid.width, bool)
    columns = [j for j in shape.columns if named[j] or ((grid.kinds[j] != BLANK) & rows).any()]
    skipped = _skipped(shape, header, stop, repeats, notes, totals)
    return Layout(shape, header, rows, stop, columns, skipped, tuple(np.flatnonzero(doubtful & rows)))


def settle_totals(layout: Layout, options: ReadOptions) -> Layout:
    """Such a row may be a point like any other, or the total of more than the table lists."""
    lines = np.array(layout.doubtful)
    if options.keep_totals or not lines.size:
        return layout
    if options.keep_totals is None:
        answers = {"Leave it out": False, "Fit it": True}
        raise AmbiguousFile(
            f"{quoted(total_label(layout.shape.cells(lines[0])))} on line {lines[0] + 1:,} does not add up "
            "from the rows around it. Choose whether to fit it with them.",
            "Set keep_totals to true or false (--keep-totals or --no-keep-totals).",
            {label: replace(options, keep_totals=keep) for label, keep in answers.items()},
        )
    rows, skipped = layout.rows.copy(), [*layout.skipped, _totals_phrase(layout.shape, lines)]
    rows[lines] = False
    return dataclasses.replace(layout, rows=rows, skipped=skipped)


def _is_prose(shape: Shape, header: Header, rows: Mask) -> bool:
    """A number or two in running text do not make a table."""
    if np.count_nonzero(rows & (shape.fitting > 1)) > 2:
        return False
    clean = np.count_nonzero(rows & shape.clean)
    one_sentence = header.names is None and clean < 2 and TEXT in shape.kinds.values()
    return bool(one_sentence or np.count_nonzero(shape.filled) > 3 * clean + 3)


def _header(shape: Shape, first: int) -> Header:
    """With no names, a short line at the top is a count of the rows, a date, or a station's position."""
    header = find_header(shape, first)
    if header.names is None:
        top, below = header.start, slice(header.start + 1, header.start + 4)
        if shape.clean[below].any() and 2 * shape.filled[top] <= shape.fitting[below].min():
            return find_header(shape, top + 1) if top == first else Header(top + 1)
    return header


def _extent(shape: Shape, top: int) -> tuple[int, int]:
    """The first clean line of the table that holds the main block, and the line after its last."""
    starts, stops = (edge + top for edge in runs(shape.record[top:]))
    if not starts.size:
        raise LsvizError(NO_NUMBERS)
    half = min(EXAMINED_GAPS, EXAMINED_CELLS // len(shape.columns)) // 2
    if len(starts) > 2 * half + 1:
        starts, stops = np.delete(starts, np.s_[half + 1 : -half]), np.delete(stops, np.s_[half : -half - 1])
    pieces = [slice(int(start), int(stop)) for start, stop in zip(starts, stops, strict=True)]
    heading = [shape.cells(line) for line in _gap(shape, 0, pieces[0])]
    tables, names, seen = [[pieces[0]]], [heading[-1:]], set(heading)
    for before, piece in pairwise(pieces):
        gap = _gap(shape, before.stop, piece)
        if _starts_a_table(shape, gap, seen, set_off=not shape.filled[before.stop : piece.start].all()):
            tables.append([])
            names.append([shape.cells(gap[-1])])
            seen = set()
        seen.update(map(shape.cells, gap))
        tables[-1].append(piece)

    def share_of_core(piece: slice) -> int:
        return int(shape.fitting[max(piece.start, shape.core.start) : min(piece.stop, shape.core.stop)].sum())

    shares = [sum(map(share_of_core, table)) for table in tables] if len(tables) > 1 else [1]
    main = int(np.argmax(np.array(shares) >= max(shares) / 2))
    table = tables[names.index(names[main])]  # Of several runs with the same names, the first.
    usual = statistics.median_high(np.trim_zeros(np.sort(shape.fitting[shape.core][-1000:])).tolist() or [0])
    alike = [piece for piece in table if len(table) == 1 or _is_alike(shape, piece, usual)] or table
    return alike[0].start + int(shape.clean[alike[0]].argmax()), alike[-1].stop


def _gap(shape: Shape, start: int, piece: slice) -> list[int]:
    """The lines of words before a piece, and its own first line if that names columns with numbers."""
    lines = range(max(start, piece.start - GAP_LINES), piece.start)
    gap = [line for line in lines if shape.filled[line] and not is_rule(shape, line)]
    return [*gap, piece.start] if has_numbers_as_names(shape, piece.start) else gap


def _starts_a_table(shape: Shape, gap: list[int], seen: set[tuple[str, ...]], set_off: bool) -> bool:
    """New names start a new table, and so do the same names under a new title."""

    def is_names(line: int) -> bool:
        words = {*words_on(shape, line, list(shape.kinds))} - {""}
        names = {*words_on(shape, line, shape.value_columns)} - {""}
        names_all = len(names) == len(shape.value_columns) > min(shape.filled[line], 2)
        stands_out = set_off or len(gap) > 1 or names_all or shape.clashing[line] == len(shape.kinds)
        distinct = len(words) >= min(2, len(shape.kinds)) + (len(shape.kinds) == 1 and not set_off)
        return bool(stands_out and distinct and not (shape.comment[line] and len(gap) == 1 and not set_off))

    return any(map(is_names, gap)) and any(shape.cells(line) not in seen for line in gap)


def _is_alike(shape: Shape, piece: slice, usual: int) -> bool:
    """Whether a run of lines has most of the usual values, or at least begins as the rows above it do."""
    begun = (shape.grid.kinds[shape.corner, piece] > TEXT) & (piece.start >= shape.core.start)
    return bool((shape.clean[piece] & ((shape.fitting[piece] > usual // 2) | begun)).any())


def _repeats_of_header(shape: Shape, header: Header, rows: Mask) -> Mask:
    repeats = np.zeros_like(rows)
    for line in range(header.top, header.start):
        same = rows & (shape.clashing == shape.clashing[line]) & (shape.filled == shape.filled[line])
        for column in shape.columns:
            if not same.any():
                break
            words, which = distinct(shape.grid.text(column, same))
            same[same] = as_texts(words.tolist())[which] == shape.grid.cell(line, column)
        repeats |= same
    return repeats


def _notes(shape: Shape, rows: Mask) -> Mask:
    """Comments, rules, lone remarks where a value belongs, and words that begin in an empty margin."""
    if not (rows & ~shape.clean).any():
        return np.zeros_like(rows)
    lone = (shape.filled == 1) & (shape.clashing == 1) & (len(shape.kinds) > 1)
    if not (margin := shape.grid.kinds[shape.columns[0]])[rows & shape.clean].any():
        lone |= (margin == TEXT) & (shape.grid.kinds[shape.value_columns[0]] == TEXT)
    rules = rows & (shape.fitting == 0)
    for column in shape.kinds:
        if rules.any():
            rules[rules] = matches(shape.grid.text(column, rules), "[-=_:+ ]{3,}")
    notes: Mask = rows & (shape.comment | lone | rules)
    return notes


def _before_filler(shape: Shape, stop: int) -> int:
    """A run that ends early may be filled out to its planned length with one lone value, such as 0:00:00."""
    end = end_of(shape.fitting[:stop] > 1)
    if not end or stop - end < 3 or shape.grid.kinds[shape.value_columns[1:], end:stop].max() > TEXT:
        return stop
    tail = np.zeros(shape.grid.height, bool)
    tail[end:stop] = shape.fitting[end:stop] > 0
    cells = shape.grid.text(shape.value_columns[0], tail)
    return end if len(cells) > 2 and len(distinct(cells)[0]) == 1 else stop


def _before_footer(shape: Shape, rows: Mask, totals: Mask) -> int:
    """Where the rows stop: after the last clean one, a total begins the footer."""
    last_clean = end_of(shape.clean & rows & ~totals)
    closing = totals[last_clean:]
    return end_of(rows[: last_clean + int(closing.argmax())]) if closing.any() else end_of(rows)


def _skipped(shape: Shape, header: Header, stop: int, repeats: Mask, notes: Mask, totals: Mask) -> list[str]:
    phrases, points = [], shape.clean & (shape.fitting > 1) & ~totals
    if above := np.count_nonzero(shape.filled[: header.top]):
        is_table = np.count_nonzero(points[: header.top]) > 1
        other = f"{counted(above, 'line')} above (with another table)"
        phrases.append(other if is_table else counted(above, "title line"))
    others = set(range(header.top, header.start)) - {header.names, header.units, header.groups}
    if spare := [line for line in others if shape.filled[line] and not is_rule(shape, line)]:
        phrases.append(counted(len(spare), "line") + " under the names")
    if shape.beside:
        phrases.append(f"{counted(shape.beside, 'column')} of settings beside the data")
    if empty := np.count_nonzero(shape.filled[header.start : stop] == 0):
        phrases.append(counted(empty, "empty row"))
    if repeats.any():
        phrases.append(counted(np.count_nonzero(repeats), "repeated header line"))
    if notes.any():
        phrases.append(f"notes on {numbered('line', np.flatnonzero(notes))}")
    if totals.any():
        phrases.append(_totals_phrase(shape, np.flatnonzero(totals)))
    if below := np.count_nonzero((shape.filled[stop:] > 0) & ~totals[stop:]):
        further = f" (a further table, after line {stop:,})" if np.count_nonzero(points[stop:]) > 1 else ""
        phrases.append(f"{counted(below, 'line')} below{further}")
    return phrases


def _totals_phrase(shape: Shape, lines: Rows) -> str:
    label = total_label(shape.cells(lines[0]))
    if len(lines) > 1:
        return f"{len(lines):,} summary rows such as {quoted(label)} ({numbered('line', lines)})"
    return "a Total row" if label.lower() == "total" else f"the summary row {quoted(label)}"
