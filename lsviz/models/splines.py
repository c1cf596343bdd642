"""B-splines, whose pieces hold about equal numbers of distinct x values and continue beyond the data."""

import math
from dataclasses import dataclass

import numpy as np

from lsviz import numerics
from lsviz.arrays import Matrix, Vector
from lsviz.formulas import algebra
from lsviz.formulas.origins import counted_from
from lsviz.formulas.tree import Expr, Number
from lsviz.models.bound import Combination, Predictor, numbered


@dataclass(frozen=True)
class BSplines:
    """All but the first, which the intercept replaces: together they would sum to it."""

    column: str
    degree: int
    low: float
    knots: tuple[float, ...]
    high: float

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(f"{numbered('B', k + 1)}({self.column})" for k in range(len(self.knots) + self.degree))

    @property
    def description(self) -> str:
        joins = ", ".join(f"{knot:.10g}" for knot in self.knots)
        return f"Bₖ are B-splines of degree {self.degree}" + (
            joins and f", joined at {self.column} = {joins}"
        )

    def values(self, x: Vector) -> Matrix:
        return self._splines(x)

    def spelled(self) -> list[Combination]:
        """One piece's polynomial, and at each knot the jump in the highest derivative."""
        x, degree = self.column, self.degree
        starts = np.array([self.low, *self.knots])
        origin = Predictor.neat(self.low, (self.knots[0] if self.knots else self.high) - self.low)
        first = np.polynomial.Polynomial([origin - self.low, 1])
        taylor = [self._splines(starts[:1], k)[:, 0] / math.factorial(k) for k in range(degree + 1)]
        jumps = np.diff(self._splines(starts, degree).T, axis=0) / math.factorial(degree)
        terms = [algebra.power(counted_from(x, origin), Number(float(k))) for k in range(degree + 1)]
        terms += [algebra.power(hinge(x, knot), Number(float(degree))) for knot in self.knots]
        shift = np.array([np.pad((first**k).coef, (0, degree - k)) for k in range(degree + 1)])
        numbers = np.vstack([shift.T @ taylor, jumps])
        return [{term: float(c) for term, c in zip(terms, own, strict=True) if c} for own in numbers.T]

    def _splines(self, x: Vector, derivative: int = 0) -> Matrix:
        return numerics.b_splines(np.array([self.low, *self.knots, self.high]), self.degree, x, derivative)[
            1:
        ]


def b_splines(x: Predictor, pieces: int, degree: int) -> BSplines:
    return BSplines(x.name, degree, x.low, knots(x, pieces), x.high if x.high > x.low else x.low + 1)


def knots(x: Predictor, pieces: int) -> tuple[float, ...]:
    distinct = np.unique(x.values)
    if len(distinct) == 1:
        return ()
    edges = np.interp(np.linspace(0, len(distinct) - 1, pieces + 1), np.arange(len(distinct)), distinct)
    gaps = np.diff(edges)
    room = np.minimum(gaps[:-1], gaps[1:]) / 5
    return tuple(map(x.neat, edges[1:-1].tolist(), room.tolist()))


def hinge(column: str, knot: float) -> Expr:
    return algebra.call("max", counted_from(column, knot), algebra.ZERO)
