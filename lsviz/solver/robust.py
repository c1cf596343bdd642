"""Losses that give outliers less say, as repeated weighted least squares on any model."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lsviz import numerics
from lsviz.arrays import Mask, Matrix, Vector
from lsviz.solver.solution import Solution, defined, has_settled

HUBER_CORNER = 1.345  # In standard deviations: 95% as efficient as least squares on normal noise.
MAD_PER_SIGMA = 0.6744897501960817
LEAST_CORNER = 1e-150
ROUNDS = 500
TOLERANCE = 1e-8
VERTEX_ROUNDS = 30
VERTEX_ROWS = 5_000

# The least-squares solution for these σ, continuing from an earlier one.
Resolve = Callable[[Vector, Solution], Solution]


def huber(resolve: Resolve, start: Solution, sigma: Vector) -> Solution:
    """Squares for small misses and distances for large ones; the corner follows the median miss."""
    solution = start
    floor = _floor(start.residuals / sigma)
    for rounds in range(ROUNDS):
        misses = solution.residuals / sigma
        corner = max(huber_corner(misses), floor)
        solution = resolve(sigma * np.sqrt(np.maximum(np.abs(misses) / corner, 1)), solution)
        change = float(np.abs(solution.residuals / sigma - misses).max()) / corner
        if has_settled(change, rounds) or corner == floor:
            return solution
    return replace(solution, converged=False)


def huber_corner(misses: Vector) -> float:
    """The size past which a miss counts by its distance, not its square."""
    return max(HUBER_CORNER * float(np.median(np.abs(misses))) / MAD_PER_SIGMA, LEAST_CORNER)


def huber_variance(misses: Vector, rank: int) -> float | None:
    """What multiplies (AᵀA)⁻¹ in the covariance, with Huber's small-sample correction."""
    n, corner = len(misses), huber_corner(misses)
    inside = float(np.mean(np.abs(misses) <= corner))
    if n <= rank or corner == LEAST_CORNER:
        return None
    correction = 1 + rank / n * (1 - inside) / inside
    return float((correction / inside) ** 2 * np.sum(np.clip(misses, -corner, corner) ** 2) / (n - rank))


def least_absolute(
    resolve: Resolve, tangent: Callable[[Solution], Matrix], start: Solution, sigma: Vector
) -> Solution:
    """The least sum of distances.

    Reweighting only creeps towards the optimum, which passes through as many points as there are
    parameters. A linear programme on the tangent says which, and a solve that trusts only them lands there.
    """

    def cost(solution: Solution) -> float:
        return float(np.abs(solution.residuals / sigma).sum())

    solution, floor = start, _floor(start.residuals / sigma)
    for _ in range(VERTEX_ROUNDS):
        before = solution
        for _ in range(3):
            misses = np.abs(solution.residuals / sigma)
            solution = resolve(
                sigma * np.sqrt(np.maximum(misses, max(1e-6 * misses.mean(), floor))), solution
            )
        touched = _touched(tangent(solution) / sigma[:, None], solution.residuals / sigma)
        solution = min(solution, resolve(sigma * np.where(touched, 1e-6, 1.0), solution), before, key=cost)
        if cost(before) - cost(solution) <= TOLERANCE * cost(before) + floor:
            return solution
    return replace(solution, converged=False)


def _touched(tangent: Matrix, misses: Vector) -> Mask:
    """The rows that the best step on the tangent passes through."""
    touched = np.zeros(len(misses), dtype=bool)
    if not (tangent.size and misses.any()):
        return touched
    tangent = defined(tangent)
    peaks = np.abs(tangent).max(axis=0)  # A runaway's slopes can overflow the factorisation.
    basis = np.linalg.qr(tangent / np.where(peaks > 0, peaks, 1.0))[0] * np.sqrt(len(misses))
    near = np.argsort(np.abs(misses))[:VERTEX_ROWS]  # The others will not change sides.
    signs = np.sign(misses)
    signs[near] = 0
    gains = misses[near] / np.abs(misses[near]).max() if misses[near].any() else misses[near]
    if (step := numerics.least_distances(basis[near], gains, signs @ basis)) is not None:
        left = np.abs(gains - basis[near] @ step)
        touched[near[left <= 1e-9]] = True
    return touched


def _floor(misses: Vector) -> float:
    return max(1e-12 * float(np.abs(misses).max()), LEAST_CORNER)
