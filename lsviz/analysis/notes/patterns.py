"""Whether a fit's misses show a shape that the model lacks."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

import numpy as np

from lsviz.analysis.notes.note import Cure, Note
from lsviz.analysis.notes.spread import Spread, evened, gain, likeliest_spread
from lsviz.analysis.results import residual_tests
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.residual_tests import Finding, Misses
from lsviz.arrays import Mask, Rows, Vector
from lsviz.solver.solution import whiten

_WILDEST = 1e6  # In median misses.
LEVEL = 0.007  # For each test, so that together they fire on about 3% of clean data.
SHAPE_ROWS = 20_000  # Enough to see any bend that matters.
STRETCHES = 200
MOST_MARKED = 1_000
MOST_CROSSED = 4  # Columns whose products are each tried as a bend.
HIGHEST_TRIED = 12  # The degree of the polynomials that look for a bend.

# The smallest effects worth a note, however certain a large table makes them.
BEND_SHARE = 0.03
CORRELATION = 0.25


def leaves_pattern(fit: Fit) -> bool:
    """Whether neighbouring misses go together, as any shape that the model lacks makes them."""
    return not fit.outcome.exact and Patterns.of(fit).has_runs


def misses_of(fit: Fit, positions: Rows | slice = slice(None)) -> Misses:
    """A robust fit's wildest misses are drawn in, or their rounding errors would drown the others."""
    misses = fit.working_residuals[positions]
    reach = _WILDEST * np.median(np.abs(misses)) if fit.loss.reweight else 0
    return Misses.off(np.clip(misses, -reach, reach) if reach else misses, fit.orthonormal[positions])


class Patterns:
    """Some of a fit's points in the order of x, group after group. With several x, in the table's order."""

    def __init__(self, fit: Fit, misses: Misses, positions: Rows, sigma: Vector | None = None) -> None:
        """`sigma` is what the misses were divided by, beyond the fit's own."""
        self.fit, self.predictors = fit, fit.problem.sample.predictors
        self.positions, self.misses, self.sigma = positions, misses, sigma
        self.members: list[Mask] = [np.asarray(fit.problem.members(group))[positions] for group in fit.groups]
        along = [self.predictors[0].values[positions]] if len(self.predictors) == 1 else []
        keys = (*along, *self.members)
        self.order = np.lexsort(keys) if keys else np.arange(len(positions))

    @classmethod
    def of(cls, fit: Fit) -> "Patterns":
        positions = _stretches(fit) if fit.n > SHAPE_ROWS else np.arange(fit.n)
        return cls(fit, misses_of(fit, positions), positions)

    def without(self, positions: Rows) -> "Patterns":
        kept = np.flatnonzero(~np.isin(self.positions, positions))
        if len(kept) == len(self.positions):
            return self
        return Patterns(self.fit, self.misses.only(kept), self.positions[kept])

    @cached_property
    def straightened(self) -> Misses:
        return self._bent(2 if len(self.predictors) == 1 else 1)

    @cached_property
    def bend(self) -> Finding:
        # Misses that wander together bend by chance, so they count as fewer independent points.
        rho = self._leftover.size if self.has_runs_beside_bend else 0.0
        return residual_tests.improvement(self.misses, self.straightened, (1 - rho) / (1 + rho))

    @cached_property
    def is_curved(self) -> bool:
        found = self.bend.p < LEVEL and self.bend.size > BEND_SHARE
        return found and (self._evened is None or self._evened.is_curved)

    @cached_property
    def has_runs(self) -> bool:
        """Along x, as a sign of a shape, in any order of the rows. Runs of the noise are in `findings`."""
        found = _is_run(residual_tests.neighbour_correlation(self.misses, self.order))
        return found and (self._evened is None or self._evened.has_runs)

    @property
    def has_runs_beside_bend(self) -> bool:
        return _is_run(self._leftover) and (self._evened is None or self._evened.has_runs_beside_bend)

    def outliers(self, whole: Misses, suspects: Rows) -> Rows:
        """Those of the fit's `whole` misses that still stand out if the noise may fan out as it does here."""
        if not len(suspects) or not (spread := self._spread or self._spread_with(whole, suspects)):
            return suspects
        sigma = spread.at(self._scales(slice(None), self.fit.fitted))
        return np.intersect1d(suspects, residual_tests.outliers(evened(whole, sigma), LEVEL))

    def curved(self, cure: Cure | None) -> Note:
        bend = np.abs(self.misses.values - self.straightened.values)
        text = "The misses bend: the data have a shape that this model lacks."
        return Note("curved", text, self.rows(bend >= np.quantile(bend, 0.7)), cure)

    def weighted(self, term: Vector) -> Vector:
        sigma = self.fit.outcome.sigma
        return whiten(
            whiten(term, None if sigma is None else sigma[self.positions] / sigma.max()), self.sigma
        )

    def rows(self, chosen: Mask | Rows) -> tuple[int, ...]:
        rows = self.fit.rows[self.positions[chosen]]
        return tuple(rows[:: len(rows) // MOST_MARKED + 1].tolist())

    @cached_property
    def curve(self) -> Vector:
        """Evaluated afresh: y less the miss differs by rounding at equal x, which would break their tie."""
        fit, rows = self.fit, self.fit.rows[self.positions]
        return fit.curve({name: fit.columns[name][rows] for name in fit.spec.inputs})

    @cached_property
    def _spread(self) -> Spread | None:
        return likeliest_spread(self.straightened, self._scales(self.positions, self.curve))

    def _spread_with(self, whole: Misses, suspects: Rows) -> Spread | None:
        """Among few points, the suspects may be all of a fan's loud end. The others must lean its way too."""
        positions = np.union1d(self.positions, suspects)
        spread = likeliest_spread(whole.only(positions), self._scales(positions, self.fit.fitted[positions]))
        scales = self._scales(self.positions, self.curve)
        return spread if spread and self.misses.dof > 1 and gain(self.misses, spread.at(scales)) > 0 else None

    @cached_property
    def _evened(self) -> "Patterns | None":
        """The same points, weighted for a fan if there may be one. A finding must hold both ways."""
        if self.sigma is not None or not self._spread:
            return None
        sigma = self._spread.at(self._scales(self.positions, self.curve))
        return Patterns(self.fit, evened(self.misses, sigma), self.positions, sigma)

    def _scales(self, positions: Rows | slice, curve: Vector) -> list[Vector]:
        """What noise may grow with."""
        return [curve, *(x.values[positions] for x in self.predictors[:MOST_CROSSED])]

    @cached_property
    def _leftover(self) -> Finding:
        return residual_tests.neighbour_correlation(self.straightened, self.order)

    def _bent(self, terms: int) -> Misses:
        """After adding the gentlest bends that the model lacks: in each x and group, and across the x."""
        misses = self.misses
        along = [x.values[self.positions] for x in self.predictors]
        if len(along) > MOST_CROSSED:
            along.append(self.curve)
        else:  # Beside the squares of two columns, the square of their sum stands for their product.
            along += [_scaled(a) + _scaled(b) for a, b in combinations(along, 2) if np.ptp(a) and np.ptp(b)]
        for inside in self.members or [np.ones(len(self.positions), dtype=bool)]:
            for x in along:
                if misses.dof > terms + 1 and inside.any() and np.ptp(x[inside]):
                    misses = misses.with_terms(map(self.weighted, _polynomials(x, inside)), terms)
        return misses


def _stretches(fit: Fit) -> Rows:
    """Short stretches of neighbours from all along x, which show both its shape and its runs."""
    predictors, length = fit.problem.sample.predictors, SHAPE_ROWS // STRETCHES
    starts = np.linspace(0, fit.n - length, STRETCHES).astype(np.intp)
    ranks = (starts[:, None] + np.arange(length)).ravel()
    return np.sort(np.argsort(predictors[0].values)[ranks]) if len(predictors) == 1 else ranks


def _polynomials(x: Vector, inside: Mask) -> Iterator[Vector]:
    scaled = _scaled(x[inside])
    for degree in range(HIGHEST_TRIED + 1):
        term = np.zeros(len(x))
        term[inside] = np.polynomial.legendre.legval(scaled, np.eye(degree + 1)[-1])
        yield term


def _scaled(x: Vector) -> Vector:
    scaled: Vector = 2 * (x - x.min()) / np.ptp(x) - 1
    return scaled


def _is_run(correlation: Finding) -> bool:
    return correlation.p < LEVEL and correlation.size > CORRELATION
