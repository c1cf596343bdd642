"""Points that share their x: how well they agree, and whether the curve misses by more than that."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lsviz import numerics
from lsviz.analysis.results.fit import Fit
from lsviz.arrays import Rows, Vector, factorised

MOST_ROWS = 100_000


class LackOfFit(NamedTuple):
    """The residual sum of squares in two parts, in the scale that was fitted."""

    squares: float
    dof: int
    pure_squares: float
    pure_dof: int
    f: float
    p: float


@dataclass(frozen=True, eq=False)
class Replicates:
    """Each array but `sets` has an entry for each distinct x, group by group."""

    sets: Rows  # The entry of each fitted row.
    firsts: Rows  # One of its fitted rows.
    counts: Rows
    means: Vector
    deviations: Vector  # NaN for a lone point.

    @property
    @np.errstate(all="ignore")
    def cvs(self) -> Vector:
        """In percent. NaN where the mean is not clear of 0, since the ratio then says nothing."""
        return np.where(
            np.abs(self.means) > self.deviations, 100 * self.deviations / np.abs(self.means), np.nan
        )

    @property
    def typical_cv(self) -> float | None:
        known = self.cvs[np.isfinite(self.cvs)]
        return float(np.median(known)) if known.size else None


@np.errstate(all="ignore")
def replicates_of(fit: Fit) -> Replicates | None:
    """None if no x repeats."""
    if fit.n > MOST_ROWS:
        return None
    sample, sets = fit.problem.sample, np.zeros(fit.n, np.intp)
    keys = [
        *(factorised(cells)[0] for cells in sample.categories.values()),
        *(x.values for x in sample.predictors),
    ]
    for key in keys:
        sets = np.unique(sets * fit.n + np.unique(key, return_inverse=True)[1], return_inverse=True)[1]
    _, firsts, counts = np.unique(sets, return_index=True, return_counts=True)
    if counts.size == fit.n:
        return None
    means = np.bincount(sets, fit.observed) / counts
    deviations = np.sqrt(np.bincount(sets, (fit.observed - means[sets]) ** 2) / (counts - 1))
    return Replicates(sets, firsts, counts, means, deviations)


def lack_of_fit(fit: Fit, found: Replicates) -> LackOfFit | None:
    """The F test against a model with a free level at each x. For a nonlinear curve it is approximate."""
    sets, misses, sigma = found.sets, fit.working_residuals, fit.outcome.sigma
    dof, pure_dof = found.counts.size - fit.rank, fit.n - found.counts.size
    differ = (fit.observed != fit.observed[found.firsts][sets]).any()
    if not (fit.is_plain and fit.outcome.solution.converged and differ) or dof < 1:
        return None
    roots = np.ones(fit.n) if sigma is None else sigma.min() / sigma
    common = roots * (np.bincount(sets, roots * misses) / np.bincount(sets, roots**2))[sets]
    squares, pure = float(common @ common), float(((misses - common) ** 2).sum())
    if not 0 < pure < np.inf:
        return None
    f = squares / dof / (pure / pure_dof)
    return LackOfFit(squares, dof, pure, pure_dof, f, float(numerics.f_above(dof, pure_dof, f)))
