"""A fit at rows that it has not seen: which of them it can reach, and how far it misses them."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsviz.analysis.fitting.predictors import column, labels, numbers
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.memory import once_for_a_fit
from lsviz.arrays import Columns, Mask, Matrix, Vector
from lsviz.errors import LsvizError
from lsviz.models.bound import indicator

_FLAT = 1e-13


@dataclass(frozen=True)
class Miss:
    """Both misses are root mean squares in y's own unit, so that they can be compared."""

    test: float
    fitted: float
    n: int  # The test rows that were scored.
    skipped: int  # Those with a blank, a group that was not fitted, or an x where the curve is undefined.
    bias: float  # The mean of observed minus predicted.
    covered: int | None  # How many lie within their 95% prediction interval.


def axes(fit: Fit) -> tuple[str, ...]:
    """The x columns of numbers or dates."""
    return fit.problem.sample.encoding.numeric


def categories(fit: Fit) -> dict[str, tuple[str, ...]]:
    """The fitted values of each text predictor, and of the group column."""
    return dict(fit.problem.sample.encoding.levels)


def among(cells: NDArray[Any], values: Collection[str]) -> Mask:
    """Which cells hold one of these values, each written as a group's name is."""
    return np.fromiter(map(set(values).__contains__, labels(cells)), bool, len(cells))


class _Cloud:
    """The fitted rows in some of the inputs, as an ellipsoid that just holds them all."""

    def __init__(self, fitted: Mapping[str, Vector], names: Sequence[str]) -> None:
        known = np.column_stack([fitted[name] for name in names])
        self._names, self._centre = names, known.mean(axis=0)
        self._scale = np.where(np.ptp(known, axis=0) > 0, known.std(axis=0), 1.0)
        known = (known - self._centre) / self._scale
        # Where columns repeat one another the ellipsoid is flat, and any mix off it is far away.
        sizes, ways = np.linalg.eigh(known.T @ known)
        self._root = ways / np.sqrt(sizes.clip(_FLAT * max(sizes[-1], 1)))
        self._furthest = self._distances(known).max()

    def _distances(self, rows: Matrix) -> Vector:
        return np.asarray(((rows @ self._root) ** 2).sum(axis=1))

    def excludes(self, inputs: Mapping[str, Vector]) -> Mask:
        new = (np.column_stack([inputs[name] for name in self._names]) - self._centre) / self._scale
        return np.asarray(self._distances(new) > self._furthest * (1 + 1e-9))


_Ranges = dict[str | None, dict[str, tuple[float, float]]]  # By group, and then by x.


@once_for_a_fit  # A slider asks in every frame.
def _extent(fit: Fit) -> tuple[_Ranges, list[_Cloud]]:
    fitted, numeric = fit.problem.sample.inputs, axes(fit)
    ranges: _Ranges = {}
    for group in fit.groups or (None,):
        known = {axis: fitted[axis][fit.problem.members(group)] for axis in numeric}
        ranges[group] = {axis: (x.min(), x.max()) for axis, x in known.items()}
    text = [indicator(x, level) for x in fit.spec.x for level in categories(fit).get(x, ())[1:]]
    mixes = [numeric] * (len(numeric) > 1) + [(*numeric, *text)] * bool(text and len(fit.spec.x) > 1)
    return ranges, [_Cloud(fitted, names) for names in mixes]


def beyond_data(fit: Fit, columns: Columns) -> Mask:
    """Rows outside their own group's range of some x, or at a mix of several x unlike any that was fitted."""
    inputs, (ranges, clouds) = fit.inputs(columns), _extent(fit)
    beyond = np.zeros(len(next(iter(inputs.values()))), dtype=bool)
    for group, own in ranges.items():
        asked = among(column(columns, fit.spec.group), [group]) if fit.spec.group and group else slice(None)
        for axis, (low, high) in own.items():
            beyond[asked] |= (inputs[axis][asked] < low) | (inputs[axis][asked] > high)
    for cloud in clouds:
        beyond |= cloud.excludes(inputs)
    return beyond


@np.errstate(all="ignore")
def miss_on(fit: Fit, columns: Columns, rows: Mask) -> Miss:
    """How far the fit misses these rows of a table."""
    known = rows.copy()
    for name, levels in categories(fit).items():
        known &= among(column(columns, name), levels)
    observed = numbers(fit.spec.y, column(columns, fit.spec.y)[known], np.flatnonzero(known))
    band = fit.band({name: cells[known] for name, cells in columns.items()})
    scored = np.isfinite(observed - band.fit)
    if not scored.any():
        raise LsvizError("The fit can predict none of the test rows. Check them for blanks and new groups.")
    misses = (observed - band.fit)[scored]
    covered = None
    if (
        band.predict_low is not None
        and band.predict_high is not None
        and np.isfinite(band.predict_low[scored]).all()
    ):
        covered = int(((band.predict_low <= observed) & (observed <= band.predict_high)).sum())
    test, fitted = (float(np.hypot.reduce(r, initial=0)) / math.sqrt(r.size) for r in (misses, fit.residuals))
    return Miss(test, fitted, misses.size, int(rows.sum()) - misses.size, float(misses.mean()), covered)
