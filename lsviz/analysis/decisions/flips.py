"""An x that seems to push y one way by itself, and the other way in the model, and the columns to blame.

The slope of y on one x alone is its own effect plus the slope, on that x, of what each other column adds to
the curve. For a straight model that sum is exact.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from lsviz.analysis.decisions.drivers import Driver
from lsviz.analysis.decisions.response import Response, at_level, is_additive, typical_rows
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.prediction import categories
from lsviz.analysis.results.statistics import multiplier
from lsviz.arrays import Vector
from lsviz.models.bound import indicator

_MOST_ROWS = 5_000
_MOST_CAUSES = 3


@dataclass(frozen=True)
class Flip:
    driver: Driver
    alone: float  # The change in y over the same move, with the other columns ignored.
    causes: tuple[str, ...]  # The fewest that would turn the sign, the strongest first.
    rises: bool | None  # Whether the first goes up with this x. None if it is text.


@np.errstate(all="ignore")
def flips(fit: Fit, found: Sequence[Driver]) -> list[Flip]:
    return list(_flips(fit, found))


def _flips(fit: Fit, found: Sequence[Driver]) -> Iterator[Flip]:
    inputs, rows, levels = fit.problem.sample.inputs, typical_rows(fit, _MOST_ROWS), categories(fit)
    some = {name: values[rows] for name, values in inputs.items()}

    by_name = {driver.name: driver for driver in found}

    @cache
    def added_by(name: str) -> Vector:
        if is_additive(fit) and name not in levels and np.isfinite(change := by_name[name].change):
            return change * _way(fit, by_name[name])[rows]
        held = at_level(fit, name, levels[name][0]) if name in levels else {name: np.median(some[name])}
        without = some | {key: np.full(rows.size, value) for key, value in held.items()}
        return fit.fitted[rows] - Response(fit, without).y()[0]

    for driver in found:
        if driver.turns or not abs(driver.change) > 1e-9 * np.ptp(fit.observed):
            continue
        way = _way(fit, driver)
        alone, is_clear = _slope(way, fit.observed)
        if not is_clear or alone * driver.change >= 0:
            continue
        others = [name for name in fit.spec.inputs if name != driver.name]
        pushes = {name: np.sign(alone) * _slope(way[rows], added_by(name))[0] for name in others}
        ranked = sorted((name for name in others if pushes[name] > 0), key=lambda name: -pushes[name])
        if ranked:
            enough = np.searchsorted(np.cumsum([pushes[name] for name in ranked]), abs(driver.change)) + 1
            rises = None if ranked[0] in levels else _slope(way, inputs[ranked[0]])[0] > 0
            yield Flip(driver, alone, tuple(ranked[: min(int(enough), _MOST_CAUSES)]), rises)


def _way(fit: Fit, driver: Driver) -> Vector:
    """For each row, 0 at the driver's start and 1 at its end. NaN for the other values of a text x."""
    inputs, start, end = fit.problem.sample.inputs, driver.start, driver.end
    if isinstance(start, str) or isinstance(end, str):
        before, after = (inputs[indicator(driver.name, str(level))] for level in (start, end))
        return np.where(before + after > 0, after, np.nan)
    return (inputs[driver.name] - start) / (end - start)


def _slope(x: Vector, y: Vector) -> tuple[float, bool]:
    """And whether it stands clear of 0, for a sign that is only noise has nothing to explain."""
    known = np.isfinite(x + y)
    if (n := int(known.sum())) < 3:
        return 0.0, False
    x, y = x[known] - x[known].mean(), y[known] - y[known].mean()
    slope = (x @ y) / (x @ x)
    error = np.sqrt(((y - slope * x) ** 2).sum() / (n - 2) / (x @ x))
    return float(slope), bool(abs(slope) > multiplier(n - 2) * error)
