"""Rows that sum up the other rows, and so must not be fitted."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lsviz.arrays import Mask, Rows
from lsviz.tables.kinds import BLANK, MEASURE, MONEY, NUMBER, TEXT, fits
from lsviz.tables.shape import Shape, end_of
from lsviz.tables.strings import matches

_TOTAL = (
    r"(?:grand |sub-? ?)?tota(?:ls?|le|al|ux)|sum|summe|gesamt|insgesamt|somme|suma|som[am]"
    r"|итого|合计|合計|∑"
)
_AVERAGE = r"averages?|avg|means?|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde|overall"
_STATISTIC = (
    r"median|min(?:imum)?|max(?:imum)?|count|n|range|variance|s\.?d|s\.?e\.?m?|cv"
    r"|st(?:d|andard)?\.? ?(?:dev(?:iation)?|err(?:or)?)?"
)
_DECORATED = r"(?i)[*_ ]*(?:{})(?: ?\(.*\))?[.:=*_ ]*"
_IN_A_PHRASE = rf"(?i)(?:.* )?(?:{_TOTAL}|{_AVERAGE})(?:[ :].*)?"
LAST_ROWS = 20


def find_totals(shape: Shape, rows: Mask) -> Mask:
    """Which of these lines are totals, averages and the like."""
    totals = np.zeros_like(rows)
    start = max(end_of(rows) - LAST_ROWS, 0)
    last = start + np.flatnonzero(rows[start:])
    for column, kind in shape.kinds.items():
        worded = rows & (shape.grid.kinds[column] == TEXT)
        if worded.any():
            totals[worded] |= _labelled(shape, column, worded, among_values=kind > TEXT)
    totals[last] |= _closing_statistics(shape, rows, last, totals)
    remaining = last[~totals[last] & shape.record[last]]
    if remaining.size and _adds_up(shape, rows & ~totals, int(remaining[-1])):
        totals[remaining[-1]] = True
    return totals


def total_label(cells: tuple[str, ...]) -> str:
    """What a summary row calls itself."""
    pattern = rf"(?i)\b(?:{_TOTAL}|{_AVERAGE}|{_STATISTIC})\b"
    return next((cell for cell in cells if re.search(pattern, cell)), "Total")


def _labelled(shape: Shape, column: int, worded: Mask, among_values: bool) -> Mask:
    cells = shape.grid.text(column, worded)
    if among_values:  # Where a value belongs, any such word is a label.
        return matches(cells, _IN_A_PHRASE) | matches(cells, _DECORATED.format(_STATISTIC))
    labels = cells.dictionary_encode()
    found: Mask = matches(labels.dictionary, _DECORATED.format(f"(?:.* )?(?:{_TOTAL})"))[
        np.asarray(labels.indices)
    ]
    # In a column that says "Total" on most rows, it is the name of what was measured.
    return found & (2 * np.count_nonzero(found) < np.count_nonzero(shape.record[shape.core]))


def _closing_statistics(shape: Shape, rows: Mask, last: Rows, totals: Mask) -> Mask:
    """Max may be a name and Average a grade, so such labels count only once, at the foot of the table."""
    sure, possible = totals[last].copy(), totals[last] | ~shape.record[last]
    for column in [column for column, kind in shape.kinds.items() if kind <= TEXT]:
        cells = pa.array([shape.grid.cell(line, column) for line in last], pa.string())
        named = matches(cells, _DECORATED.format(f"(?:{_TOTAL}|{_AVERAGE})(?: .*)?"))
        weak = matches(cells, _DECORATED.format(_STATISTIC))
        for i in np.flatnonzero(named | weak):
            if pc.sum(pc.equal(shape.grid.text(column, rows), cells[i])).as_py() == 1:
                sure[i] |= named[i]
                possible[i] = True
    closing: Mask = np.logical_and.accumulate(possible[::-1])[::-1] & shape.record[last]
    after_gap = closing.any() and not shape.filled[last[closing.argmax()] - 1]
    is_summary = (sure & closing).any() or np.count_nonzero(closing) > 1 or after_gap
    return closing & (is_summary and not closing.all())


def _adds_up(shape: Shape, rows: Mask, line: int) -> bool:
    """Whether a last row, whatever its label, holds the sums of the rows above, or their means under none."""
    grid, corner = shape.grid, min(shape.kinds)
    columns = [j for j in shape.value_columns if grid.kinds[j, line] in (NUMBER, MONEY, MEASURE)]
    unlabelled = grid.kinds[corner, line] == BLANK
    if not columns or (len(columns) < 2 and not unlabelled and not shape.clashing[line]):
        return False
    if corner in columns and shape.filled[line - 1]:
        return False
    for column in columns:
        above = grid.values[column, :line][(rows & fits(grid.kinds[column], shape.kinds[column]))[:line]]
        if len(above) < 3 or above.min() == above.max():
            return False
        with np.errstate(all="ignore"):
            summaries = [above.sum(), above.mean()] if unlabelled else [above.sum()]
            if not np.isclose(summaries, grid.values[column, line], rtol=1e-4, atol=0).any():
                return False
    return True
