"""Reading a curve backwards: every x that gives a measured y.

The interval holds each x whose 95% prediction interval, for the mean of that many readings, contains the
measurement. For a line this is Fieller's interval. It may be lopsided, and where the curve is too flat it has
no end, which an error carried through the slope would hide. Repeats that disagree more than the standards
did are judged by their own spread.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from lsviz import numerics
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.prediction import beyond_data
from lsviz.analysis.results.statistics import CONFIDENCE, multiplier, multipliers
from lsviz.arrays import Columns, Mask, Matrix, Rows, Vector
from lsviz.errors import LsvizError
from lsviz.formulas.evaluate import evaluate

MOST_UNKNOWNS = 200
MOST_READINGS = 20
_STEPS = 2_000
_FURTHEST = 1e6  # In spans of the data.


class Crossing(NamedTuple):
    """In x's own unit, or for dates in that of `fit.dates`. An end is infinite if the data set no limit."""

    x: float
    low: float | None
    high: float | None
    beyond: bool
    repeats_disagree: bool


@np.errstate(all="ignore")
def read_backwards(
    fit: Fit,
    name: str,
    unknowns: Sequence[Sequence[float]],
    fixed: Mapping[str, Any] = {},
    extend: float = 0,
    false_alarms: float = 1 - CONFIDENCE,
) -> list[list[Crossing]]:
    """For each unknown's repeated readings, the values of the column `name` that give them, in order.

    Those are all within the data and `extend` spans past them, and the nearest one further out on each side.
    `fixed` gives the group, and every other x. `false_alarms` is how often good repeats are said to disagree.
    """
    if not 0 < len(unknowns) <= MOST_UNKNOWNS or not all(0 < len(u) <= MOST_READINGS for u in unknowns):
        raise LsvizError(f"Give up to {MOST_UNKNOWNS} unknowns, with up to {MOST_READINGS} readings of each.")
    readings = np.full((len(unknowns), max(map(len, unknowns))), np.nan)
    for row, own in zip(readings, unknowns, strict=True):
        row[: len(own)] = own
    gauge = _Gauge(fit, name, fixed, readings, false_alarms, np.zeros(len(unknowns), bool))
    known = fit.problem.sample.inputs[name]
    first, span = float(known.min()), float(np.ptp(known)) or 1.0
    last = first + span * (1 + extend)
    grid = _with_turns(gauge, _grid(known, first, last, span))
    everyone = np.arange(len(unknowns))[:, None]
    gap, reach, _ = gauge.measure(grid, everyone)

    cells = [_crossed_cells(grid, row, first, last, span) for row in gap]
    who, cell = np.repeat(np.arange(len(cells)), list(map(len, cells))), np.concatenate(cells)
    roots = numerics.roots(gauge.gap, grid[cell], grid[cell + 1], who)
    # The sign also changes at a pole or a jump, where the curve never takes the value.
    real = np.abs(gauge.gap(roots, who)) <= 1e-3 * np.ptp(fit.problem.target)
    roots, who = roots[real], who[real]

    # Repeats are judged where they lie. Further along, the usual scatter may be another.
    disagree = np.isin(np.arange(len(unknowns)), who[gauge.measure(roots, who)[2]])
    gauge = replace(gauge, by_own_spread=disagree)
    reach[disagree] = gauge.measure(grid, everyone[disagree])[1]
    inside = np.abs(gap) <= reach
    low, high = (_ends(gauge, grid, inside, roots, who, side) for side in (-1, 1))
    reach = gauge.measure(roots, who)[1]
    beyond = beyond_data(fit, gauge.rows(roots))
    found: list[list[Crossing]] = [[] for _ in unknowns]
    for k, x in enumerate(roots.tolist()):
        start, end = (float(low[k]), float(high[k])) if reach[k] > 0 else (None, None)
        if not found[who[k]] or found[who[k]][-1].x != x:
            found[who[k]].append(Crossing(x, start, end, bool(beyond[k]), bool(disagree[who[k]])))
    return found


@dataclass(frozen=True)
class _Gauge:
    """Compares readings with the curve in the scale that was fitted, such as log y, where errors add up."""

    fit: Fit
    name: str
    fixed: Mapping[str, Any]
    readings: Matrix  # One row for each unknown, padded with NaN.
    false_alarms: float
    by_own_spread: Mask

    def rows(self, x: Vector) -> Columns:
        scale = self.fit.dates.get(self.name)
        rows = {
            name: np.full(x.size, value, self.fit.columns[name].dtype) for name, value in self.fixed.items()
        }
        return rows | {self.name: scale.dates(x) if scale else x}

    def curve(self, x: Vector) -> Vector:
        return self.fit.curve(self.rows(x))

    def gap(self, x: Vector, who: Rows) -> Vector:
        return self.measure(x, who)[0]

    def excess(self, x: Vector, who: Rows) -> Vector:
        gap, reach, _ = self.measure(x, who)
        return np.abs(gap) - reach

    def measure(self, x: Vector, who: Rows) -> tuple[Vector, Vector, Mask]:
        """How far the mean reading is from the curve, how far chance could put it, and if repeats differ."""
        fit, rows = self.fit, self.rows(x)
        band, inputs = fit.band(rows), {name: v[:, None] for name, v in fit.inputs(rows).items()}

        def working(y: Matrix) -> Matrix:
            return evaluate(fit.model.left, inputs | {fit.spec.y: y})

        readings = self.readings[who]
        taken = ~np.isnan(readings)
        count, centre = taken.sum(axis=-1), working(band.fit[:, None])[:, 0]
        mean = np.where(taken, working(readings), 0.0).sum(axis=-1) / count
        gap = mean - centre
        if band.high is None or band.predict_high is None:
            return gap, np.full(gap.shape, np.nan), np.zeros(gap.shape, bool)
        curve, point = ((working(end[:, None])[:, 0] - centre) ** 2 for end in (band.high, band.predict_high))
        squares = np.where(taken, (working(readings) - mean[..., None]) ** 2, 0.0).sum(axis=-1)
        usual, repeats = point - curve, np.maximum(count - 1, 1)
        # Noise that drifts is much the same in every repeat, and does not average out.
        expected = usual if fit.allowance and fit.allowance.runs else usual / count
        own = multipliers(repeats.astype(float)) ** 2 * squares / repeats / count
        disagree = squares * multiplier(math.inf) ** 2 > usual * _chi2_limits(self.false_alarms)[repeats - 1]
        scatter = np.where(self.by_own_spread[who], np.maximum(own, expected), expected)
        return gap, np.sqrt(curve + scatter), disagree


@cache
def _chi2_limits(chance: float) -> Vector:
    """The χ² that is exceeded with this chance, for 1, 2, … degrees of freedom."""
    return np.asarray(numerics.chi2_limit(np.arange(1, MOST_READINGS), chance))


def _grid(known: Vector, first: float, last: float, span: float) -> Vector:
    """Even steps, the data's own x, and steps that grow away from the data and shrink towards zero."""
    outward = span * np.geomspace(1 / _STEPS, _FURTHEST, _STEPS // 2)
    own = np.sort(known)[:: 1 + known.size // (5 * _STEPS)]
    small = first * np.geomspace(1e-12, 1, 100)
    return np.unique(
        np.concatenate([first - outward, small, np.linspace(first, last, _STEPS), own, last + outward])
    )


def _with_turns(gauge: _Gauge, grid: Vector) -> Vector:
    """Add each peak and trough, or the two crossings close beside one could share a step and be missed."""
    slopes = np.sign(np.diff(gauge.curve(grid)))
    if not slopes.any():
        raise LsvizError(
            f"The curve is flat, so a reading says nothing about “{gauge.name}”. Try another model."
        )
    before = np.flatnonzero(slopes[:-1] * slopes[1:] < 0)
    if not before.size:
        return grid
    ends = grid[before], grid[before + 2]
    return np.union1d(grid, numerics.minima(lambda x, sign: -sign * gauge.curve(x), *ends, slopes[before]))


def _crossed_cells(grid: Vector, gap: Vector, first: float, last: float, span: float) -> Rows:
    sign = np.sign(gap)
    cells = np.flatnonzero((sign[:-1] * sign[1:] <= 0) & (sign[:-1] != sign[1:]))
    distance = np.maximum(first - grid[cells], grid[cells + 1] - last).clip(min=0)
    # An answer that is much further out than another is only a quirk of the formula.
    outside = cells[(distance > 0) & (distance <= max(span, 3 * distance.min(initial=math.inf)))]
    below, above = outside[grid[outside] < first], outside[grid[outside] >= first]
    return np.concatenate([below[-1:], cells[distance == 0], above[:1]])


def _ends(gauge: _Gauge, grid: Vector, inside: Mask, roots: Vector, who: Rows, side: int) -> Vector:
    """Walk to one side of each root, as far as the readings stay within reach of the curve."""
    outer, inner = np.full((2, roots.size), np.nan)
    for unknown in np.unique(who):
        own, outside = np.flatnonzero(who == unknown), np.flatnonzero(~inside[unknown])
        place = np.searchsorted(grid[outside], roots[own]) - (side < 0)
        closed = (place >= 0) & (place < outside.size)
        own, step = own[closed], outside[place[closed]]
        outer[own] = grid[step]
        inner[own] = side * np.maximum(side * roots[own], side * grid[(step - side).clip(0, grid.size - 1)])
    ends, closed = np.full(roots.size, np.nan), np.isfinite(outer)
    ends[closed] = numerics.roots(gauge.excess, outer[closed], inner[closed], who[closed])
    return np.where(np.isnan(ends), side * np.inf, ends)
