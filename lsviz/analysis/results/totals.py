"""The 95% interval for a sum of new values.

The rows' own intervals cannot be added up. Their noise partly cancels, though less so if it comes in runs,
and the curve's error, which they share, does not. For runs the noise is a first-order autoregression on the
calendar, under some independent noise, and the interval is averaged over both by restricted likelihood.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lsviz import numerics
from lsviz.analysis.results.findings import LEAST_DOF
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.statistics import CONFIDENCE, multipliers
from lsviz.arrays import Columns, Mask, Matrix, Rows, Vector
from lsviz.formulas.evaluate import gradient
from lsviz.models.response import WORKING

# The kinds of noise: the correlation of its autoregression, and that part's share of the variance.
_STEPS = np.append(np.arange(0, 0.8, 0.1), [0.8, 0.85, 0.9, 0.94, 0.98])
CORRELATIONS, SHARES = np.tile(_STEPS, 3), np.repeat([1.0, 0.65, 0.35], len(_STEPS))
PRIOR = np.outer([0.5, 0.25, 0.25], np.gradient(_STEPS) / np.gradient(_STEPS).sum()).ravel()
MOST_ROWS, MOST_CELLS = 1_000, 100_000  # The latest rows decide the kind.
_MOST_PLACES = 2_000_000  # A long gap is shortened, so that the calendar fits in this many.
_APART = 400  # Periods between two series, over which the strongest correlation dies away.


class Total(NamedTuple):
    value: float
    low: float | None = None
    high: float | None = None


class Timing(NamedTuple):
    """For each row, the number of its series and of its period."""

    series: Rows
    periods: NDArray[Any]


@dataclass(frozen=True, eq=False)
class Totals:
    fit: Fit
    rows: Columns  # The new ones.
    past: Timing  # Of the fitted rows.
    future: Timing

    @np.errstate(all="ignore")
    def of(self, chosen: Mask) -> Total:
        fit, (working, _, variables) = self.fit, self._linear
        value = float(fit.problem.to_y(working, variables)[chosen].sum())
        if fit.variance is None or not np.isfinite(value):
            return Total(value)
        slopes = np.ones(len(working))
        if fit.model.inverse is not None:
            slopes = gradient(fit.model.inverse, {**variables, WORKING.name: working}, {}, [WORKING])[1][0]
        weights = np.where(chosen, slopes, 0.0)
        reach = self._reach_of_series(weights)
        low, high = (
            (value - reach, value + reach) if fit.model.inverse is None else self._bent(weights, reach)
        )
        return Total(value, low, high) if low <= high else Total(value)

    @cached_property
    def allows_for_runs(self) -> bool:
        """Runs too faint for the fit's own test still swell a total, so it is enough that they are likely."""
        fit = self.fit
        if fit.spec.options.errors == "textbook" or not fit.variance or fit.outcome.exact:
            return False
        if fit.dof < LEAST_DOF or not np.isfinite(weights := self._likelihood[0]).all():
            return False
        return bool(fit.allowance and fit.allowance.runs) or bool(weights[0] < PRIOR[0])

    def _reach_of_series(self, weights: Vector) -> float:
        """Series that miss together, as a firm's regions do, cancel less than independent ones."""
        whole, numbers = self._reach(weights), np.unique(self.future.series[weights != 0])
        if len(numbers) < 2:
            return whole
        own = np.array([self._reach(weights * (self.future.series == number)) for number in numbers])
        shared = self._togetherness * (own.sum() ** 2 - own @ own)
        return float(min(np.sqrt(whole**2 + shared), own.sum()))

    def _reach(self, weights: Vector) -> float:
        """To each side of this weighted sum, in the scale that is fitted."""
        used = weights != 0
        slope = (weights[used] @ self._linear[1][used])[None]
        error, dof = self.fit.errors_along(slope)
        if self.allows_for_runs and np.isfinite(error[0]):
            return self._reach_with_runs(weights, slope[0])
        size, multiplier = self._scatter
        noise = np.linalg.norm((weights * size * multiplier)[used])
        return float(np.hypot(multipliers(dof)[0] * error[0], noise))

    def _reach_with_runs(self, weights: Vector, slope: Vector) -> float:
        """The total's miss is one weighted sum of the noise, past and future."""
        fit, (likelihood, variances) = self.fit, self._likelihood
        pulls = fit.orthonormal @ (slope @ fit.outcome.solution.factor.root) * self._sizes
        along = np.bincount(self._places, np.append(-pulls, np.nan_to_num(weights * self._scatter[0])))
        lagged = np.fft.irfft(np.abs(np.fft.rfft(along, 2 * len(along))) ** 2)[: min(len(along), _APART)]
        powers = SHARES[:, None] * CORRELATIONS[:, None] ** np.arange(len(lagged))
        errors = np.sqrt(variances * (lagged[0] + 2 * powers[:, 1:] @ lagged[1:]))
        low, high = 0.0, 4 * float(errors.max())
        for _ in range(4):
            reaches = np.linspace(low, high, 16)
            outside = numerics.f_above(1, fit.dof, (reaches[:, None] / errors) ** 2) @ likelihood
            last = min(int(np.sum(outside > 1 - CONFIDENCE)), len(reaches) - 1)
            low, high = reaches[last - 1], reaches[last]
        return float(high)

    def _bent(self, weights: Vector, reach: float) -> tuple[float, float]:
        """Under log y, the part of the miss that all rows share moves them together.

        The rest averages out, but to more than the curve: exp gains more from a rise than it loses by a fall.
        """
        fit, (working, tangent, variables), used = self.fit, self._linear, weights != 0

        def total(shift: Vector | float) -> float:
            return float(fit.problem.to_y(working + shift, variables)[used].sum())

        size, multiplier = self._scatter
        common = abs(reach / weights.sum())
        own = size**2 + fit.errors_along(tangent)[0] ** 2 - (common / np.mean(multiplier)) ** 2
        own = np.sqrt(np.maximum(own, 0)) * (used.sum() > 1)
        lift = (total(own) + total(-own)) / 2 / total(0.0)
        below, middle, above = (lift * total(side * common) for side in (-1, 0, 1))
        is_ordered = (below - middle) * (above - middle) <= 0  # Not so past a pole, as of 1/y.
        return (min(below, above), max(below, above)) if is_ordered else (np.nan, np.nan)

    @cached_property
    def _linear(self) -> tuple[Vector, Matrix, Any]:
        variables = self.fit.model.variables(self.fit.inputs(self.rows))
        return *self.fit.outcome.solution.linearise(variables, len(self.future.series)), variables

    @cached_property
    def _scatter(self) -> tuple[Vector, Vector | float]:
        working, _, variables = self._linear
        return self.fit.scatter(self.rows, variables, working)

    @cached_property
    def _sizes(self) -> Vector:
        """The standard deviation of each fitted row's working residual."""
        fit, variables = self.fit, self.fit.problem.variables
        if fit.allowance and fit.allowance.parts:
            return fit.allowance.new_point(fit, variables, fit.outcome.solution.predict(variables, fit.n))[0]
        return np.full(fit.n, np.sqrt(fit.allowance.level if fit.allowance else fit.variance or 0.0))

    @cached_property
    def _places(self) -> Rows:
        """Of the fitted rows and then the new ones, on one line: series after series, repeats in turn."""
        series, periods = (np.append(*pair) for pair in zip(self.past, self.future, strict=True))
        order = np.lexsort((periods, series))
        gaps = np.where(np.diff(series[order]) > 0, _APART, np.diff(periods[order]))
        repeats = round(self.fit.n / max(self.fit.n - np.sum(gaps == 0), 1))
        gaps = np.clip((gaps - 1) * repeats + 1, 1, np.clip(_MOST_PLACES // len(order), 2, _APART))
        places = np.empty(len(order), np.intp)
        places[order] = np.append(0, np.cumsum(gaps))
        return places

    @cached_property
    @np.errstate(all="ignore")
    def _likelihood(self) -> tuple[Vector, Vector]:
        """The weight of each kind of noise, and the noise's variance under it, in units of `_sizes`."""
        fit = self.fit
        rows = np.argsort(self.past.periods, kind="stable")[-min(MOST_ROWS, MOST_CELLS // (fit.rank + 1)) :]
        rows = rows[np.argsort(self._places[rows])]
        sizes, gaps = self._sizes[rows], np.diff(self._places[rows])
        basis, lengths, _ = np.linalg.svd(fit.orthonormal[rows] / sizes[:, None], full_matrices=False)
        basis = basis[:, lengths > 1e-9 * lengths.max(initial=0)]
        columns = np.column_stack([basis, fit.working_residuals[rows] / sizes])
        surprises, spreads = _filtered(columns, gaps)
        pivots = np.log(np.abs(np.diagonal(np.linalg.qr(surprises, "r"), 0, 1, 2)))
        dof = len(rows) - basis.shape[1]
        scores = -np.log(spreads).sum(axis=1) - pivots[:, :-1].sum(axis=1) - dof * pivots[:, -1]
        weights = PRIOR * np.exp(scores - scores.max())
        return weights / weights.sum(), np.exp(2 * pivots[:, -1]) / dof

    @cached_property
    def _togetherness(self) -> float:
        """The mean correlation of two series' misses in the same period."""
        misses, (series, periods) = self.fit.working_residuals, self.past
        sizes = np.sqrt(np.bincount(series, misses**2) / np.bincount(series))[series]
        misses, periods = np.nan_to_num(misses / sizes), np.unique(periods, return_inverse=True)[1]
        counts = np.bincount(periods)
        products = np.sum(np.bincount(periods, misses) ** 2) - misses @ misses
        return float(np.clip(products / max(float(counts @ (counts - 1)), 1.0), 0, 1))


def _filtered(columns: Matrix, gaps: Rows) -> tuple[Matrix, Matrix]:
    """Kalman's filter, for each kind of noise: what is new in each row, in units of its spread; and that."""
    surprises, spreads = np.empty((len(PRIOR), *columns.shape)), np.empty((len(PRIOR), len(columns)))
    state, doubt = np.zeros((len(PRIOR), columns.shape[1])), SHARES
    for k, (row, gap) in enumerate(zip(columns, [0, *gaps], strict=True)):
        carried = CORRELATIONS**gap
        state, doubt = state * carried[:, None], SHARES + carried**2 * (doubt - SHARES)
        variance, new = doubt + 1 - SHARES, row - state
        spreads[:, k] = np.sqrt(variance)
        surprises[:, k] = new / spreads[:, k, None]
        state, doubt = state + (doubt / variance)[:, None] * new, doubt * (1 - doubt / variance)
    return surprises, spreads
