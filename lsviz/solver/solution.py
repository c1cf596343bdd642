"""What every least-squares solve returns, whether it took one factorisation or a search."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lsviz.arrays import Matrix, Vector
from lsviz.formulas.evaluate import evaluate, gradient
from lsviz.formulas.tree import Expr, Parameter
from lsviz.solver.linear import Factor, factorise

Variables = Mapping[str, Vector]


@dataclass(frozen=True, eq=False, kw_only=True)
class Solution(ABC):
    """Uncertainty is held in coordinates of the solver's own choosing, in which it is well conditioned."""

    values: Vector
    residuals: Vector
    factor: Factor  # Of the tangent at the data, divided by σ.
    sensitivity: Matrix  # d values / d coordinates. A fixed parameter's row is zero.
    converged: bool = True
    at_limit: tuple[str, ...] = ()  # Held at a bound, or at the end of what its ψ can reach.
    runaway: tuple[str, ...] = ()  # Best at a value that it never reaches.
    tangent: Matrix | None = None  # At the data as measured, if the rows are few enough to keep it.

    def predict(self, variables: Variables, n: int) -> Vector:
        return self.linearise(variables, n)[0]

    @abstractmethod
    def linearise(self, variables: Variables, n: int) -> tuple[Vector, Matrix]:
        """The curve, and its tangent: d curve / d coordinates."""

    def weighted_by(self, variables: Variables, sigma: Vector | None) -> Self:
        """The same answer, with the uncertainty that other weights give it."""
        tangent = self.linearise(variables, len(self.residuals))[1]
        return replace(self, factor=factor_of(tangent, sigma))


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveSolution(Solution):
    """A formula at its optimum. The coordinates are the free parameters themselves."""

    expr: Expr
    params: dict[str, float]
    free: tuple[Parameter, ...]

    def predict(self, variables: Variables, n: int) -> Vector:
        return np.broadcast_to(evaluate(self.expr, variables, self.params), n)

    def linearise(self, variables: Variables, n: int) -> tuple[Vector, Matrix]:
        curve, slopes = gradient(self.expr, variables, self.params, self.free)
        return np.broadcast_to(curve, n), stack(slopes, n)


def has_settled(change: float, rounds: int) -> bool:
    """Whether a change, in σ, is small enough. The aim eases, since rounding may put it out of reach."""
    return change <= min(1e-9 * 1.1**rounds, 1e-4)


def factor_of(tangent: Matrix, sigma: Vector | None) -> Factor:
    return factorise(defined(whiten(tangent, sigma)))


def defined(slopes: Matrix) -> Matrix:
    """With 0 for a derivative that is undefined, as at the foot of a square root: it tells nothing."""
    finite = np.isfinite(slopes)
    return slopes if finite.all() else np.where(finite, slopes, 0.0)


def stack(columns: Sequence[Vector], n: int) -> Matrix:
    matrix = np.empty((n, len(columns)), order="F")
    for position, column in enumerate(columns):
        matrix[:, position] = column
    return matrix


def whiten(values: Matrix, sigma: Vector | None) -> Matrix:
    """Divide each row by its standard deviation, so that no factorisation handles weights."""
    return values if sigma is None else (values.T / sigma).T
