"""Samples made from the data themselves: shuffles, for a test, and the bootstrap, for an interval.

A shuffle asks what one coefficient would be if its term did not matter. It fits the other terms alone, deals
that fit's residuals out afresh, and adds them back (Freedman and Lane's method). For a line the only other
term is the constant, so this is a plain shuffle of y. The bootstrap draws whole rows, with replacement.
Both keep every row within its group, and both count residuals in units of their σ.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lsviz.analysis.teaching.objective import Objective, pseudo_inverse
from lsviz.analysis.teaching.simulation import MOST_SLOPES, refit
from lsviz.arrays import Matrix, Vector
from lsviz.errors import LsvizError

RESAMPLES = 1_000
BATCH = 50  # Each batch has random numbers of its own, so that it can be made without those before it.
_MOST_ROWS = 20_000
_MOST_PRODUCTS = 2_000_000  # Rows × parameters².
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Resampler:
    """Matrices have a row for each sample."""

    objective: Objective
    best: Vector  # The least-squares values.
    seed: int

    def __post_init__(self) -> None:
        objective, size, count = self.objective, self.objective.target.size, len(self.objective.free)
        most = min(_MOST_ROWS, _MOST_PRODUCTS // count**2) if objective.is_linear else MOST_SLOPES // count
        if size > most:  # A part of the rows would give another answer than the whole.
            raise LsvizError(
                f"A thousand fits of this model take too long with more than {most:,} rows. "
                "Use fewer rows, or simulated samples."
            )
        if size <= count:
            raise LsvizError(f"This needs more points than the model's {count} parameters. Add some.")
        if not np.trace(self._solver @ self._terms) > count - 0.5:
            raise LsvizError("These data cannot tell the parameters apart. Simplify the model.")

    def shuffled(self, batch: int, tested: int) -> Matrix:
        """New values of the left side. `tested` counts among the free parameters."""
        left = self._left_without(tested)
        return self.objective.target + self.objective.sigma * (left[self._rows(batch, False)] - left)

    def shuffled_fits(self, batch: int, tested: int) -> Matrix:
        changes = (self.shuffled(batch, tested) - self.objective.target) / self.objective.sigma
        return self._moved(changes @ self._solver.T)

    def chance_spread(self, tested: int) -> float:
        """About how far the shuffles' coefficients scatter."""
        return float(np.std(self._left_without(tested)) * np.hypot.reduce(self._solver[tested]))

    def counts(self, batch: int) -> Matrix:
        """How many times the bootstrap draws each row."""
        size = self.objective.target.size
        return np.array([np.bincount(rows, minlength=size) for rows in self._rows(batch, True)], dtype=float)

    def bootstrap_fits(self, batch: int) -> Matrix:
        """NaN where the rows drawn cannot fix every parameter, as when all have one x."""
        objective, counts = self.objective, self.counts(batch)
        # In an orthonormal basis the normal equations lose no digits, and a batch is one product of matrices.
        basis = np.linalg.qr(self._terms)[0]
        size, count = basis.shape
        grams = (counts @ (basis[:, :, None] * basis[:, None]).reshape(size, -1)).reshape(-1, count, count)
        known = np.linalg.eigvalsh(grams)[:, 0] > _ROUNDING
        values = np.full((BATCH, self.best.size), np.nan)
        if objective.is_linear:
            moves = np.linalg.solve(grams[known], ((counts[known] * self._misses) @ basis)[..., None])[..., 0]
            values[known] = self._moved(moves @ (self._solver @ basis).T)
        elif known.any():
            targets, starts = (np.tile(each, (known.sum(), 1)) for each in (objective.target, self.best))
            values[known] = refit(objective, targets, starts, self.spread, counts[known])[0]
        return values

    @cached_property
    def spread(self) -> Vector:
        """The textbook's standard errors, from the scatter about the fit."""
        size, count = self._terms.shape
        spread: Vector = np.hypot.reduce(self._solver, axis=1) * np.hypot.reduce(self._misses)
        return spread / float(np.sqrt(size - count))

    @cached_property
    def _terms(self) -> Matrix:
        return self.objective.tangent(self.best)

    @cached_property
    def _solver(self) -> Matrix:
        return pseudo_inverse(self._terms)

    @cached_property
    def _misses(self) -> Vector:
        return self.objective.misses(self.best)

    def _moved(self, changes: Matrix) -> Matrix:
        values = np.tile(self.best, (len(changes), 1))
        values[:, self.objective.free] += changes
        return values

    def _left_without(self, tested: int) -> Vector:
        """The residuals of a fit by the other terms alone."""
        objective = self.objective
        if not objective.is_linear:
            raise LsvizError(
                "A shuffle tests whether one term of a sum matters, and this curve is no such sum. "
                "The bootstrap works for it."
            )
        others = np.delete(self._terms, tested, axis=1)
        term, flat = self._terms[:, tested], 1 / objective.sigma
        both = np.column_stack([term, flat])
        own, off_flat = (both - others @ (pseudo_inverse(others) @ both) if others.size else both).T
        if np.hypot.reduce(off_flat) > 1e-6 * np.hypot.reduce(flat):
            raise LsvizError(
                "A shuffle leaves the mean of y as it is, so it needs a free intercept, and cannot test "
                "that. Watch a slope, in a model with an intercept."
            )
        left: Vector = self._misses + self.best[objective.free[tested]] * own
        return left

    def _rows(self, batch: int, repeating: bool) -> NDArray[np.intp]:
        """The row that takes each row's place."""
        random = np.random.default_rng([self.seed, batch])
        taken = np.empty((BATCH, self.objective.target.size), np.intp)
        for rows in self.objective.strata:
            if repeating:
                taken[:, rows] = random.choice(rows, (BATCH, rows.size))
            else:
                taken[:, rows] = random.permuted(np.tile(rows, (BATCH, 1)), axis=1)
        return taken
