"""Rows that sum up the other rows, and so must not be fitted."""

import re

import numpy as np
from numpy.typing import ArrayLike

from lsviz.arrays import Mask, Matrix, Rows
from lsviz.cells.layout.shape import Shape, end_of
from lsviz.typed.kernels import distinct, matches, unnamed
from lsviz.typed.kinds import BLANK, MEASURE, NUMBER, TEXT

_TOTAL = (
    r"(?:grand |sub-? ?)?tota(?:ls?|le|al|ux)|sum|summe|gesamt|insgesamt|somme|suma|som[am]"
    r"|[иИ]того|ИТОГО|合计|合計|∑"
)
_AVERAGE = r"averages?|avg|means?|mittelwert|durchschnitt|moyenne|promedio|m[eéÉ]dia|gemiddelde|overall"
_STATISTIC = (
    r"median|min(?:imum)?|max(?:imum)?|count|n|range|variance|s\.?d|s\.?e\.?m?|cv"
    r"|st(?:d|andard)?\.? ?(?:dev(?:iation)?|err(?:or)?)?"
    r"|correlation|slope|gradient|intercept|r\^?[2²]"
)
_ALONE = r"(?i)[*_ ]*(?:{})(?: ?\(.*\))?[.:=*_ ]*"
_IN_A_PHRASE = r"(?i)[*_]*(?:.* )?(?:{})(?:[ :.*_(].*)?"
# What a row's label claims. "Total North" may be a sum, but so might "Total fat"; Max may be a name.
_LABELS = (
    _IN_A_PHRASE.format(_TOTAL),
    _IN_A_PHRASE.format(_AVERAGE),
    _ALONE.format(_TOTAL),
    _ALONE.format(f"{_AVERAGE}|{_STATISTIC}"),
)
EXAMINED_ROWS = 1_000
LONGEST_SECTION = 10_000
SHORTEST_SECTION = 3
SHORTEST_PROOF = 5
LONGEST_FOOT = 6
UNMARKED_CELLS = 10_000  # A larger table is an export, whose subtotals would have labels.


def find_totals(shape: Shape, rows: Mask) -> tuple[Mask, Mask]:
    """The lines that sum up others, and those that say that they do, but do not add up."""
    labels, totals = np.zeros((len(_LABELS), len(rows)), bool), np.zeros_like(rows)
    for column, kind in shape.kinds.items():
        if not (worded := rows & (shape.grid.kinds[column] == TEXT)).any():
            continue
        words, which = distinct(shape.grid.text(column, worded))
        if matches(words, unnamed(_IN_A_PHRASE.format(f"{_TOTAL}|{_AVERAGE}"), _LABELS[3])).any():
            found, counts = np.array([matches(words, label) for label in _LABELS]), np.bincount(which)
            found[3] &= (counts == 1) | (kind > TEXT)  # Average may be a grade,
            found &= 2 * counts <= rows.sum()  # and Total the name of what was measured.
            labels[:, worded] |= found[:, which]
            # A line that has such a word in place of its first value is no point, whatever it holds.
            totals[worded] |= found.max(axis=0)[which] & (column == shape.value_columns[0])
    summed, averaged, bare, statistic = labels
    data = rows & shape.record & ~totals & ~bare
    unlabelled = data & (shape.grid.kinds[shape.corner] == BLANK)
    # Under a label that is written once for each group, an ordinary row may equal the mean of those above.
    unlabelled &= 3 * np.count_nonzero(unlabelled) < np.count_nonzero(rows)
    unlabelled[:-1] &= ~shape.clean[1:] | (shape.fitting[:-1] > 1)
    candidates = np.flatnonzero((summed | averaged | unlabelled) & ~totals)
    for line in [*candidates[: EXAMINED_ROWS * (len(candidates) <= EXAMINED_ROWS)], end_of(data) - 1]:
        if not totals[line] and _adds_up(shape, data, int(line), labels):
            totals[line], data[line] = True, False
    # Among many rows of a firm called Total Oil, one or two will add up by chance.
    phrases = candidates[~bare[candidates] & ~unlabelled[candidates] & (candidates < end_of(data))]
    totals[phrases] &= 2 * totals[phrases].sum() + 2 >= len(phrases)
    totals[_unmarked_subtotals(shape, rows & ~totals)] = True
    totals[_proved_foot(shape, data & ~statistic & ~totals)] = True
    foot = end_of(data & ~statistic & ~totals)
    closing = foot + np.flatnonzero(rows[foot:] & (statistic | totals | bare)[foot:])
    if foot and summed[foot - 1] and _may_be_total(shape, data, foot - 1):
        bare[foot - 1] = True
    if foot and closing.size:
        among_others = len(closing) > 1 or not shape.filled[closing[0] - 1]
        totals[closing] |= statistic[closing] & among_others
        bare[closing] |= averaged[closing]
    return totals, bare & ~totals & (shape.fitting > 0)


def total_label(cells: tuple[str, ...]) -> str:
    """What a summary row calls itself."""
    pattern = rf"(?i)\b(?:{_TOTAL}|{_AVERAGE}|{_STATISTIC})\b"
    return next((cell for cell in cells if re.search(pattern, cell)), "Total")


def _adds_up(shape: Shape, data: Mask, line: int, labels: Mask) -> bool:
    """Whether a line holds the sums or means of the section that it closes or opens, or of all the rest."""
    grid, (summed, averaged, bare, _) = shape.grid, labels[:, line]
    named, unlabelled = summed or averaged, grid.kinds[shape.corner, line] == BLANK
    columns = [j for j in shape.value_columns if NUMBER <= grid.kinds[j, line] <= MEASURE]
    if not named and shape.corner in columns and shape.filled[line - 1]:
        return False
    if len(columns) < (1 if named or unlabelled or shape.clashing[line] else 2):
        return False

    def sums_up(column: int, section: slice) -> bool | None:
        """None for a column that says nothing either way, such as the year that a section is for."""
        kinds, written = grid.kinds[column, section], grid.values[column, line]
        values = grid.values[column, section][others[section] & (kinds >= NUMBER) & (kinds <= MEASURE)]
        if len(values) < (1 if bare else 2 if summed else 3) or (
            len(values) > 1 and (values == written).all()
        ):
            return None
        total = values.clip(-1e100, 1e100).sum()
        if _agree(total, written, 5e-3 if named else 1e-4) and (summed or not named):
            return bool(named or values.min() < values.max())
        mean = total / len(values)
        rounded = named and _agree(mean, written, 0.02) and written in [round(mean, n) for n in range(4)]
        return bool((averaged or (unlabelled and not named)) and (rounded or _agree(mean, written)))

    others = data.copy()
    others[line] = False
    top = max(line - LONGEST_SECTION, 0)
    top += end_of(~others[top : max(line - 1, top)])  # An empty line may set the subtotal off.
    below = slice(line + 1, line + LONGEST_SECTION)
    bottom = below.start + int(np.append(others[below] & ~labels[0, below], False).argmin())
    sections = [slice(top, line), slice(line, bottom)][: 1 + named]
    if not others[line:].any() or not others[:line].any():
        sections.append(slice(None))
    for section in sections:
        verdicts = [found for column in columns if (found := sums_up(column, section)) is not None]
        # Under such a name, some of the columns may hold ratios.
        if sum(verdicts) > (0 if bare else len(verdicts) / 2 if named else len(columns) - 1):
            return True
    return False


def _may_be_total(shape: Shape, data: Mask, line: int) -> bool:
    """A last row such as "World total" may add up in one column only, or count more than the table lists."""
    verdicts = []
    for column in shape.value_columns:
        numbers = (shape.grid.kinds[column] >= NUMBER) & (shape.grid.kinds[column] <= MEASURE)
        values = shape.grid.values[column, :line][(data & numbers)[:line]]
        if numbers[line] and len(values) > 1:
            total, written = values.clip(-1e100, 1e100).sum(), shape.grid.values[column, line]
            verdicts.append((_agree(total, written, 5e-3), written > total))
    return bool(verdicts) and (any(same for same, _ in verdicts) or all(more for _, more in verdicts))


def _unmarked_subtotals(shape: Shape, rows: Mask) -> list[int]:
    """Rows that look like any other. One may add up by chance, so every section must end in one."""
    columns = _number_columns(shape)
    start, stop = int(rows.argmax()), end_of(rows & shape.clean)
    if len(columns) < 2 or not 0 < stop - start <= UNMARKED_CELLS // len(columns):
        return []
    # The last subtotal may lie just below the last line that the user chose.
    lines = np.flatnonzero(np.append(rows[:stop], shape.clean[stop : stop + 2]) & shape.clean[: stop + 2])
    values = _numbers(shape, columns, lines, blank=0)
    ends: list[int] = []
    top, needed = 0, np.count_nonzero(lines < stop)
    while top < needed and (length := _section_length(values[top:])):
        ends.append(top + length)
        top += length + 1
    has_grand_total = top == needed - 1 and _agree(values[ends].sum(axis=0), values[top]).sum() > 1
    if len(ends) < 2 or (top < needed and not has_grand_total):
        return []
    return [int(line) for line in lines[ends + [top] * bool(has_grand_total)] if line < stop]


def _proved_foot(shape: Shape, data: Mask) -> Rows:
    """The last rows, if each holds a statistic of all the rest, whatever it is called and in any language."""
    columns = _number_columns(shape)
    lines = np.flatnonzero(data)
    if len(columns) < 2 or len(lines) * len(columns) > UNMARKED_CELLS:
        return lines[:0]
    values = _numbers(shape, columns, lines, blank=np.nan)
    if np.isnan(values).any():
        return lines[:0]
    for start in range(max(len(lines) - LONGEST_FOOT, SHORTEST_PROOF), len(lines)):
        body, foot = values[:start], values[start:, None]
        if np.linalg.matrix_rank(body) < 2:  # On a line through 0, y follows x.
            break
        doubles = _agree(body[:-1].sum(axis=0), body[-1]).all()  # Then every row sums up those above.
        telling = _agree(body.sum(axis=0), foot[:, 0]).all(axis=1) & ~doubles
        if shape.kinds.get(shape.corner) == TEXT:  # With a label, it may be more than a sum.
            spread, count = body.std(axis=0, ddof=1), np.full(len(columns), start)
            others = np.array([spread, body.std(axis=0), spread / start**0.5, count])
            telling |= np.any(_agree(others, foot, 5e-3).all(axis=2), axis=1)
        at_mean = _agree(body.mean(axis=0), foot[:, 0], 5e-3).all(axis=1)  # As an ordinary row may be.
        if telling.any() and (telling | at_mean).all():
            return lines[start:]
    return lines[:0]


def _number_columns(shape: Shape) -> list[int]:
    return [column for column in shape.value_columns if shape.kinds[column] in (NUMBER, MEASURE)]


def _numbers(shape: Shape, columns: list[int], lines: Rows, blank: float) -> Matrix:
    """A row for each line, small enough to be summed."""
    cells = np.ix_(np.array(columns), lines)
    return np.where(shape.grid.kinds[cells] > TEXT, shape.grid.values[cells], blank).T.clip(-1e100, 1e100)


def _section_length(values: Matrix) -> int | None:
    """How many rows come before the first that holds their sums."""
    summed = _agree(values.cumsum(axis=0)[:-1], values[1:])
    summed &= values[1:] > np.maximum.accumulate(values)[:-1]
    keys = np.logical_and.accumulate(values == values[0])[1:]  # Such as the year that a section is for.
    for length in 1 + np.flatnonzero((summed | keys).all(axis=1) & (summed.sum(axis=1) > 1)):
        # Points on a line through 0 add up in y whenever they do in x.
        if length >= SHORTEST_SECTION and np.linalg.matrix_rank(values[:length, summed[length - 1]]) > 1:
            return int(length)
    return None


def _agree(sums: ArrayLike, written: ArrayLike, within: float = 1e-4) -> Mask:
    """Whether they are the same but for rounding."""
    return np.asarray(np.isclose(sums, written, rtol=within, atol=0))
