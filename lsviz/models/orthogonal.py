"""Orthogonal polynomials, all from the recurrence pₖ₊₁ = (aₖu + bₖ)·pₖ − cₖ·pₖ₋₁, with u from −1 to 1."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lsviz.arrays import Matrix, Vector
from lsviz.formulas import algebra
from lsviz.formulas.origins import counted_from
from lsviz.formulas.tree import Number
from lsviz.models.bound import Combination, Predictor, numbered

Recurrence = tuple[tuple[float, float, float], ...]

_SYMBOLS = {"legendre": "P", "chebyshev": "T", "data": "Q"}
_TITLES = {
    "legendre": "Legendre polynomials",
    "chebyshev": "Chebyshev polynomials",
    "data": "polynomials orthogonal on the data's points",
}


@dataclass(frozen=True)
class Orthogonal:
    column: str
    kind: str
    low: float
    high: float
    centre: float
    recurrence: Recurrence

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(
            f"{numbered(_SYMBOLS[self.kind], k + 1)}({self.column})" for k in range(len(self.recurrence))
        )

    @property
    def description(self) -> str:
        reach = f"{self.column} from {self.low:.10g} to {self.high:.10g}"
        return f"{_SYMBOLS[self.kind]}ₖ are {_TITLES[self.kind]}, for {reach}"

    def values(self, x: Vector) -> Matrix:
        return np.array(self._recur(_mapped(x, self.low, self.high)))

    def spelled(self) -> list[Combination]:
        u = _mapped(np.polynomial.Polynomial([self.centre, 1]), self.low, self.high)
        base = counted_from(self.column, self.centre)
        return [
            {algebra.power(base, Number(float(k))): float(c) for k, c in enumerate(polynomial.coef)}
            for polynomial in self._recur(u)
        ]

    def _recur(self, u: Any) -> list[Any]:
        found: list[Any] = [0.0, 1.0]
        for a, b, c in self.recurrence:
            found.append((a * u + b) * found[-1] - c * found[-2])
        return found[2:]


def orthogonal(x: Predictor, kind: str, degree: int) -> Orthogonal:
    if kind == "legendre":
        recurrence = tuple(((2 * k + 1) / (k + 1), 0.0, k / (k + 1)) for k in range(degree))
    elif kind == "chebyshev":
        recurrence = tuple((2.0 if k else 1.0, 0.0, 1.0) for k in range(degree))
    else:
        recurrence = _on_points(_mapped(x.values, x.low, x.high), degree)
    return Orthogonal(x.name, kind, x.low, x.high, x.centre, recurrence)


def _on_points(u: Vector, degree: int) -> Recurrence:
    """Stieltjes' procedure, with each polynomial's mean square made 1."""
    steps = []
    before, current, size = np.zeros_like(u), np.ones_like(u), 0.0
    for _ in range(degree):
        middle = float(u * current @ current) / len(u)
        following = (u - middle) * current - size * before
        last_size, size = size, float(np.sqrt(following @ following / len(u)))
        gain = 1 / size if size > 1e-9 else 0.0  # There are only as many polynomials as distinct points.
        steps.append((gain, -middle * gain, last_size * gain))
        before, current = current, following * gain
    return tuple(steps)


def _mapped(x: Any, low: float, high: float) -> Any:
    return (x - (low + high) / 2) / ((high - low) / 2 or 1.0)
