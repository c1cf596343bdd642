"""Orthogonal distance regression: minimise Σ ((y − f(x + δ))/σy)² + (δ/σx)² over the parameters and each δ.

With the curve straightened at x + δ, where its slope is s, the best δ has a closed form. What is left is an
ordinary fit of y + s·δ at x + δ, with variance σy² + s²σx². Repeating the two steps is Gauss–Newton on the
whole problem, and the last fit's covariance is the whole problem's too.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lsviz.arrays import Vector
from lsviz.solver.solution import Solution, defined, has_settled

ROUNDS = 300

# The least-squares solution for these x, y and σ, continuing from an earlier one.
Resolve = Callable[[Vector, Vector, Vector, Solution], Solution]


@dataclass(frozen=True, eq=False)
class Adjusted:
    solution: Solution
    x: Vector  # x + δ
    sigma: Vector  # √(σy² + s²σx²)


def fit_both_errors(
    resolve: Resolve,
    curve: Callable[[Solution, Vector], Vector],
    start: Solution,
    x: Vector,
    y: Vector,
    sigma_x: Vector,
    sigma_y: Vector,
) -> Adjusted:
    span = float(np.ptp(x))
    step = np.maximum(1e-4 * np.clip(sigma_x, 1e-4 * span, span), 1e-12 * np.abs(x))
    unit = np.clip(sigma_x, 1e-12 * span, span) + 1e5 * np.spacing(np.abs(x))

    def straighten(solution: Solution, at: Vector) -> tuple[Vector, Vector, Vector]:
        left, right = at - step, at + step
        slope = defined((curve(solution, right) - curve(solution, left)) / (right - left))
        return slope, y + slope * (at - x), np.hypot(sigma_y, slope * sigma_x)

    solution, moved = start, x
    slope, target, sigma = straighten(solution, moved)
    residuals = y - curve(solution, moved)
    last, damping = np.zeros_like(x), np.ones_like(x)
    for rounds in range(ROUNDS):
        change = x + slope * (sigma_x / sigma) ** 2 * residuals - moved
        size = float(np.abs(change / unit).max())
        if rounds and has_settled(size, rounds):
            return Adjusted(solution, moved, sigma)
        # Where the curve bends sharply, a point can swing from side to side.
        swinging = (change * last < 0) & (2 * np.abs(change) > np.abs(last))
        damping = np.where(swinging, damping / 2, np.minimum(1.2 * damping, 1))
        last, change = change, damping * change
        moved = np.where(np.isfinite(curve(solution, moved + change)), moved + change, moved)
        slope, target, sigma = straighten(solution, moved)
        solution = resolve(moved, target, sigma, solution)
        residuals = solution.residuals
    return Adjusted(replace(solution, converged=False), moved, sigma)


def principal_axis(x: Vector, y: Vector) -> Vector:
    """The heights at x of the straight line with the least perpendicular distances."""
    across, up = x - x.mean(), y - y.mean()
    angle = np.arctan2(2 * across @ up, across @ across - up @ up) / 2
    heights: Vector = y.mean() + np.tan(angle) * across
    return heights
