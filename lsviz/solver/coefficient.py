"""The range and the inverse of a coefficient function ψ(α), found numerically so that any ψ can be typed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lsviz.arrays import Vector
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.numbers import to_figures
from lsviz.formulas.tree import Expr

_SIZES = np.unique(np.concatenate([np.logspace(-300, 300, 1201), np.logspace(-3, 3, 1201)]))
_GRID = np.concatenate([-_SIZES[::-1], [0.0], _SIZES])
_STEPS = np.linspace(0, 1, 257)
_ZOOMS = 8


@dataclass(frozen=True)
class Extreme:
    value: float  # ψ
    at: float  # α, which is infinite if ψ only approaches the value.


@dataclass(frozen=True, eq=False)
class CoefficientFunction:
    expr: Expr
    name: str
    grid: Vector  # Every α tried, in order.
    heights: Vector  # ψ there.

    def __call__(self, alpha: Vector | float) -> Vector:
        return evaluate(self.expr, {}, {self.name: alpha})

    def extreme(self, sign: float) -> Extreme:
        """The lowest ψ for a sign of 1, and the highest for −1."""
        signed = np.where(np.isnan(self.heights), np.inf, sign * self.heights)
        best = signed.min()
        for end in (-1, 0):
            if signed[end] == best and abs(self.grid[end]) == _SIZES[-1]:
                at = np.copysign(np.inf, self.grid[end])
                return Extreme(float(self(at) if not np.isnan(self(at)) else self.heights[end]), float(at))
        ties = np.flatnonzero(signed <= best + 1e-4 * abs(best)) if np.isfinite(best) else [signed.argmin()]
        found = [self._dip(signed, position, sign) for position in self._preferred(np.asarray(ties))[:40]]
        return min(found, key=lambda extreme: to_figures(sign * extreme.value, 12))

    def invert(self, value: float) -> float | None:
        """The conventional α with ψ(α) = value: the smallest, and positive if either sign will do."""
        sides = np.sign(self.heights - value)
        if value == 0 and self.heights[0] == self.heights[-1] and abs(self.heights[-1]) < 1e-299:
            return float("inf")
        for position in self._preferred(np.flatnonzero(sides[:-1] * sides[1:] <= 0))[:40]:
            alpha = _zoom(lambda alphas: np.abs(self(alphas) - value), *self.grid[position : position + 2])
            nearby = np.abs(self.heights[position : position + 2]).min()
            if abs(self(alpha) - value) <= 1e-9 * max(abs(value), min(nearby, 1e-3)):  # Not a pole or a step.
                return alpha
        return None

    def _dip(self, signed: Vector, position: int, sign: float) -> Extreme:
        around = self.grid[max(position - 1, 0) : position + 2]
        alpha = _zoom(lambda alphas: sign * self(alphas), around[0], around[-1])
        if not sign * self(alpha) < signed[position]:
            alpha = float(self.grid[position])
        return Extreme(float(self(alpha)), alpha)

    def _preferred(self, positions: np.ndarray) -> list[int]:
        alphas = self.grid[positions]
        return list(positions[np.argsort(np.where(alphas < 0, -1.1 * alphas, alphas), kind="stable")])


@lru_cache(maxsize=256)
def survey(expr: Expr, name: str, low: float, high: float) -> tuple[CoefficientFunction, Extreme, Extreme]:
    """ψ for α between the bounds, with its lowest and highest values."""
    ends = [bound for bound in (low, high) if np.isfinite(bound)]
    between = low + _STEPS[1:-1] * (high - low) if len(ends) == 2 else np.empty(0)
    grid = np.unique(np.concatenate([_GRID[(low <= _GRID) & (high >= _GRID)], ends, between]))
    function = CoefficientFunction(expr, name, grid, evaluate(expr, {}, {name: grid}))
    return function, function.extreme(1), function.extreme(-1)


def _zoom(objective: Callable[[Vector], Vector], low: float, high: float) -> float:
    for _ in range(_ZOOMS):
        alphas = low + _STEPS * (high - low)
        best = int(np.fmin(objective(alphas), np.inf).argmin())
        low, high = alphas[max(best - 1, 0)], alphas[min(best + 1, len(alphas) - 1)]
    return float(alphas[best])
