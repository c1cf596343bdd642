"""A range and a first guess for each parameter, which contain the best fit without pointing at it.

A linear model starts as a flat line at height c, with coefficients w₀. The best ones are w₀ + A⁺(y − c), so
by Cauchy–Schwarz each lies within ‖its row of A⁺‖·‖y − c‖ of its start. That uses the spread of y, and not
which y goes with which x. No such bound exists for a nonlinear model, so there each parameter gets the
narrowest of a few coarse ranges that holds it, which tells only its sign and rough size.
"""

import math
from typing import NamedTuple

import numpy as np

from lsviz.analysis.teaching.objective import Objective, pseudo_inverse
from lsviz.arrays import Vector
from lsviz.formulas.numbers import to_figures
from lsviz.models.bound import Predictor

_MARGIN = 1.2
_START = 0.4  # How far along its range a nonlinear parameter starts. Never at 0, which flattens a curve.


class Span(NamedTuple):
    low: float
    high: float
    start: float

    @property
    def step(self) -> float:
        return 10.0 ** math.floor(math.log10((self.high - self.low) / 250))


def spans(objective: Objective, best: Vector) -> dict[str, Span]:
    """For the free parameters."""
    if not objective.free:
        return {}
    few = objective.thinned
    best = np.where(np.isfinite(best), best, 0.0)
    found = _linear(few, best) if objective.is_linear else _coarse(few, best)
    return dict(zip(objective.problem.free, found, strict=True))


def _linear(objective: Objective, best: Vector) -> list[Span]:
    origin = best.copy()
    origin[objective.free] = 0.0
    height = Predictor.neat(objective.mean, float(np.ptp(objective.target)) / 2)
    solver = pseudo_inverse(objective.tangent(origin))
    starts = solver @ ((height - objective.predict(origin)) / objective.sigma)
    reaches = _MARGIN * np.hypot.reduce(solver, axis=1) * _spread(objective, height)
    starts[np.abs(starts) < 1e-7 * reaches] = 0.0
    return [
        _round(start - reach, start + reach, to_figures(start, 12))
        for start, reach in zip(starts.tolist(), reaches.tolist(), strict=True)
    ]


def _coarse(objective: Objective, best: Vector) -> list[Span]:
    # A range is of no use unless moving across it moves the curve about as far as y varies.
    least = _spread(objective, objective.mean) / np.hypot.reduce(objective.tangent(best), axis=0)
    on_axes = [(x.low, x.high) for x in objective.problem.sample.predictors]
    found = []
    for value, width in zip(best[objective.free].tolist(), least.tolist(), strict=True):
        width = width if 0 < width < 1e3 * (abs(value) or 1.0) else 1.0
        size = _next_size(max(_MARGIN * abs(value), width))
        own = (-size, size) if abs(value) < width / 4 else (0.0, size) if value > 0 else (-size, 0.0)
        suitable = [(a, b) for a, b in on_axes if a < value < b and b - a >= width]
        low, high = min([own, *suitable], key=lambda ends: ends[1] - ends[0])
        near, far = (0.0, math.copysign(size, value)) if (low, high) == own else (low, high)
        found.append(_round(low, high, Predictor.neat(near + _START * (far - near), (high - low) / 10)))
    return found


def _spread(objective: Objective, height: float) -> float:
    spread = float(np.linalg.norm((objective.target - height) / objective.sigma))
    return spread or float(np.linalg.norm((abs(height) or 1.0) / objective.sigma))


def _next_size(value: float) -> float:
    """The next of …, 1, 3, 10, 30, …"""
    decade = 10.0 ** math.ceil(math.log10(min(value, 1e300)))
    return 0.3 * decade if value <= 0.3 * decade else decade


def is_usable(low: float, high: float) -> bool:
    return 1e-290 < high - low < 1e300


def _round(low: float, high: float, start: float) -> Span:
    if not is_usable(low, high):  # The parameter has no effect on these rows.
        return Span(-1.0, 1.0, 0.0)
    unit = 10.0 ** math.floor(math.log10((high - low) / 4))
    low, high = (Predictor.neat(end, unit) for end in (low - 0.499 * unit, high + 0.499 * unit))
    return Span(low, high, start)
