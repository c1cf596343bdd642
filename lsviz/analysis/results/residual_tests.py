"""Tests on a fit's misses, from arrays.

Near its optimum every model is linear, with an orthonormal basis Q for the directions in which the curve
can move. Leaving rows out and adding terms are then projections, so no test needs another fit.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lsviz import numerics
from lsviz.analysis.results.statistics import correlation
from lsviz.arrays import Matrix, Rows, Vector, blocks

ROUNDING = 1e-9
ORTHONORMAL = 1e-11  # Directions this near to it need no second copy.
NEW_SHARE = 0.05  # A term is new if the model cannot imitate this share of its squared length.
TREND_DOF = 6  # With fewer, no trend in the misses' size can be seen.
MOST_PEELED = 5
PEELED_UP_TO = 5_000  # With more rows, a few outliers cannot hide each other.


class Finding(NamedTuple):
    size: float
    p: float


@dataclass(frozen=True, eq=False)
class Misses:
    values: Vector
    basis: Matrix

    @classmethod
    def off(cls, values: Vector, directions: Matrix) -> Self:
        """What is left of the values after a fit to these directions, which are of about unit length."""
        lengths, axes = np.linalg.eigh(directions.T @ directions)
        seen, basis = lengths > ROUNDING, directions
        if (np.abs(lengths - 1) > ORTHONORMAL).any():
            basis = directions @ (axes[:, seen] / np.sqrt(lengths[seen]))
        return cls(values - basis @ (values @ basis), basis)

    @property
    def dof(self) -> int:
        return len(self.values) - int(self.basis.shape[1])

    @cached_property
    def rss(self) -> float:
        return float(self.values @ self.values)

    @cached_property
    def leverage(self) -> Vector:
        leverage: Vector = np.einsum("ij,ij->i", self.basis, self.basis)
        return leverage

    @cached_property
    def standardised(self) -> Vector:
        """In units of each miss's own standard deviation. 0 where the curve must pass through the point."""
        scaled, variance = np.empty(len(self.values)), self.rss / self.dof or np.inf
        for rows in blocks(len(scaled)):
            slack = 1 - self.leverage[rows]
            scaled[rows] = self.values[rows] / np.sqrt(np.where(slack > ROUNDING, slack, np.inf) * variance)
        return scaled

    def only(self, positions: Rows) -> Self:
        return self.off(self.values[positions], self.basis[positions])

    def with_terms(self, candidates: Iterable[Vector], most: int) -> "Misses":
        """After also fitting the first few candidates that the model cannot already imitate."""
        basis, values = self.basis, self.values
        for term in candidates:
            new = term - basis @ (term @ basis)
            if new @ new > NEW_SHARE * (term @ term):
                new /= np.linalg.norm(new)
                basis, values = np.column_stack([basis, new]), values - new * (values @ new)
                if basis.shape[1] == self.basis.shape[1] + most:
                    break
        return Misses(values, basis)


def improvement(before: Misses, after: Misses, independence: float = 1.0) -> Finding:
    """The share of the squared misses that added terms remove, and its F test.

    `independence` is how much each point counts for, below 1 where neighbours move together.
    """
    return _f_test(before, after.rss, after.dof, independence)


def gain_from(misses: Misses, terms: Matrix) -> Finding:
    """The same for a block of terms, from their inner products alone, so that no basis is copied."""
    terms = terms / np.linalg.norm(terms, axis=0)
    imitated = misses.basis.T @ terms
    lengths, axes = np.linalg.eigh(terms.T @ terms - imitated.T @ imitated)
    new = lengths > ROUNDING
    gain = float(np.sum((misses.values @ terms @ axes[:, new]) ** 2 / lengths[new]))
    return _f_test(misses, max(misses.rss - gain, 0.0), misses.dof - int(new.sum()))


def _f_test(before: Misses, rss: float, dof: int, independence: float = 1.0) -> Finding:
    added = before.dof - dof
    if added < 1 or dof < 1 or not before.rss:
        return Finding(0.0, 1.0)
    gain = max(before.rss - rss, 0.0)
    f = gain / added * dof / rss * independence if rss else math.inf
    return Finding(gain / before.rss, float(numerics.f_above(added, dof, f)))


def outliers(misses: Misses, level: float) -> Rows:
    """Positions that fail a t test with Bonferroni's allowance for having looked at every point.

    Two outliers can inflate the scatter enough to hide each other, so the worst few are peeled off in turn
    and all those up to the last failure are reported (Rosner's procedure).
    """
    left = np.arange(len(misses.values))
    found = peeled = left[:0]
    rounds = min(MOST_PEELED, 1 + misses.dof // 8) if len(left) <= PEELED_UP_TO else 1
    for turn in range(rounds):
        if misses.dof < 2:
            break
        t = numerics.t_quantile(misses.dof - 1, level / (2 * len(left)))
        sizes = np.abs(misses.standardised)
        failing = sizes > math.sqrt(misses.dof / (1 + (misses.dof - 1) / t**2))
        worst = np.flatnonzero(failing) if failing.any() else [sizes.argmax()]
        peeled = np.concatenate([peeled, left[worst]])
        if failing.any():
            found = peeled
        if turn + 1 < rounds:
            kept = np.delete(np.arange(len(left)), worst)
            before, misses, left = misses.rss, misses.only(kept), left[kept]
            if misses.rss < ROUNDING**2 * before:
                break
    return np.sort(found)


def neighbour_correlation(misses: Misses, order: Rows) -> Finding:
    """The correlation of each miss with the next, against its exact mean and variance for this design."""
    values, basis, dof = misses.values[order], misses.basis[order], misses.dof
    if dof < 3 or not misses.rss:
        return Finding(0.0, 1.0)
    averaged = np.zeros_like(basis)  # A·Q, where rᵀAr is the sum of products of neighbours.
    averaged[1:] += basis[:-1] / 2
    averaged[:-1] += basis[1:] / 2
    inner = basis.T @ averaged
    mean = -np.trace(inner) / dof
    squares = (len(values) - 1) / 2 - 2 * np.vdot(averaged, averaged) + np.vdot(inner, inner)
    variance = 2 * (squares / dof - mean**2) / (dof + 2)
    size = float(values[1:] @ values[:-1]) / misses.rss
    z = (size - mean) / math.sqrt(variance) if variance > 0 else 0.0
    return Finding(size, float(numerics.normal_below(-z)))


def spread_trend(misses: Misses, along: Vector) -> Finding:
    """The spread in the top third of `along` over that in the bottom third, and a test of the trend."""
    order = np.argsort(along, kind="stable")
    order = order[misses.leverage[order] < 1 - ROUNDING]
    third = len(order) // 3
    along = along[order]
    if misses.dof < TREND_DOF or not third or along[third - 1] == along[-third]:
        return Finding(1.0, 1.0)
    # This power of a normal value's size is close to normal itself, and tames outliers.
    sizes = np.abs(misses.standardised[order]) ** (2 / 3)
    ranks = along.searchsorted(along)
    # Ties stay together, so the order of the rows does not matter.
    low, high = (
        part.sum() / len(part) for part in (sizes[ranks <= ranks[third - 1]], sizes[ranks >= ranks[-third]])
    )
    if not (low and high and sizes.max() - sizes.min() > ROUNDING):
        return Finding(1.0, 1.0)
    r = correlation(ranks.astype(float), sizes, None) or 0.0
    return Finding(float(high / low) ** 1.5, float(numerics.beta_below((misses.dof - 1) / 2, 0.5, 1 - r * r)))


def remoteness(predictors: Matrix, position: int) -> float:
    """The chance that any point lies this far from the others, were the x columns normal."""
    centred = predictors - predictors.mean(axis=0)
    n, scale = len(centred), np.linalg.norm(centred, axis=0)
    basis = Misses.off(np.zeros(n), centred / np.where(scale > 0, scale, 1)).basis
    d, share = basis.shape[1], float(basis[position] @ basis[position]) * n / (n - 1)
    return n * float(numerics.beta_above(d / 2, (n - d - 1) / 2, min(share, 1.0))) if 0 < d < n - 1 else 1.0
