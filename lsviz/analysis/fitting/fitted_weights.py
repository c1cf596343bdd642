"""Weights of 1/ŷ or 1/ŷ², for noise that grows with the signal.

They come from the curve and not from the readings, which would favour those that happen to be low. So the
fit is repeated with the last curve's weights until they settle.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lsviz.analysis.fitting.outcome import Outcome, minimise
from lsviz.analysis.fitting.peak_plans import with_peaks_chosen
from lsviz.analysis.fitting.problem import Problem
from lsviz.arrays import Mask, Progress, Vector
from lsviz.solver.solution import Variables, has_settled

POWERS = {"1/y": 0.5, "1/y^2": 1.0}  # σ is in proportion to this power of the curve.
LABELS = {"1/y": "1/ŷ", "1/y^2": "1/ŷ²"}
ROUNDS = 200
UNDAMPED_ROUNDS = 10


def solve_with_weights(
    problem: Problem, previous: Mapping[str, float] | None, progress: Progress | None
) -> tuple[Problem, Outcome]:
    """The problem with the σ that its answer implies, and that answer."""
    problem = with_peaks_chosen(problem, progress)
    outcome = minimise(problem, previous, progress)
    if problem.spec.options.weighting == "equal":
        return problem, outcome
    # The unweighted curve may dip through 0 where the readings do not.
    sizes = np.maximum(np.abs(_curve(problem, outcome)), np.abs(problem.sample.observed))
    for rounds in range(ROUNDS):
        _refuse(problem, ~(sizes > 0))
        problem = replace(problem, sigma=sigma_at(problem, sizes, problem.variables))
        values = dict(zip(problem.groups.names, outcome.solution.values.tolist(), strict=True))
        outcome = minimise(problem, values, None)
        curve = _curve(problem, outcome)
        change = np.abs(curve) / sizes
        if settled := has_settled(float(np.abs(change - 1).max()), rounds):
            break
        sizes = sizes * (change if rounds < UNDAMPED_ROUNDS else np.sqrt(change))
    _refuse(problem, ~(curve * np.median(curve) > 0))
    if not settled:
        outcome = replace(outcome, solution=replace(outcome.solution, converged=False), variance=None)
    return problem, outcome


def sigma_at(problem: Problem, curve: Vector, variables: Variables) -> Vector:
    """In the left side's scale, and up to a common factor."""
    sigma: Vector = np.abs(curve) ** POWERS[problem.spec.options.weighting]
    return sigma * problem.left_slope(curve, variables)


def _curve(problem: Problem, outcome: Outcome) -> Vector:
    return problem.to_y(outcome.solution.predict(problem.variables, len(problem.target)), problem.variables)


def _refuse(problem: Problem, bad: Mask) -> None:
    label = LABELS[problem.spec.options.weighting]
    problem.sample.refuse(bad, f"the curve reaches 0 there, so {label} is no weight", "Weight points equally")
