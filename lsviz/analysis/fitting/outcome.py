"""The least of the loss that the options ask for, and what may honestly be said of its errors."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lsviz.analysis.fitting.problem import Problem
from lsviz.analysis.fitting.solve_rows import SolveRows
from lsviz.analysis.fitting.weighted_solve import is_exact, solve, without_noise
from lsviz.analysis.fitting.wild_readings import reweighted, robust_start
from lsviz.arrays import Progress, Vector
from lsviz.errors import LsvizError
from lsviz.solver.errors_in_x import fit_both_errors, principal_axis
from lsviz.solver.solution import Solution, Variables, whiten
from lsviz.spec import Line


@dataclass(frozen=True, eq=False)
class Outcome:
    solution: Solution
    variables: Variables  # Where the curve was taken: with errors in x, at the adjusted points.
    sigma: Vector | None  # What each miss was divided by.
    misses: Vector  # After that division.
    exact: bool
    variance: float | None  # The covariance is variance·(JᵀJ)⁻¹. None where that would not be valid.
    variance_known: bool  # Given by the user, and not estimated from the misses.


def minimise(problem: Problem, previous: Mapping[str, float] | None, progress: Progress | None) -> Outcome:
    if problem.loss.reweight:
        solution = robust_start(problem, previous, progress)
    else:
        solution = solve(problem, SolveRows.of(problem), previous, progress)
    return concluded(problem, solution, is_first=previous is None)


def concluded(problem: Problem, solution: Solution, is_first: bool) -> Outcome:
    """From the least squares, or from a robust fit's start."""
    options, loss = problem.spec.options, problem.loss
    variables, sigma = problem.variables, problem.sigma
    exact = is_exact(problem, solution)
    if problem.has_errors_in_x:
        solution, variables, sigma = _with_errors_in_x(problem, solution)
    elif exact or (is_first and loss.is_plain and not options.ridge):
        solution = without_noise(problem, solution)
    elif loss.reweight:
        solution = reweighted(problem, solution, loss.reweight)

    misses = whiten(solution.residuals, sigma)
    if not np.isfinite(misses @ misses):
        raise LsvizError(
            "The misses are too large to work with. Check the uncertainties and any fixed values."
        )
    dof = len(misses) - solution.factor.rank
    known = bool(options.sigma and options.absolute_sigma and loss.is_plain)
    if options.ridge or not solution.converged:
        variance = None
    elif known:
        variance = 1.0
    elif exact or dof <= 0:
        variance = None
    else:
        variance = loss.variance(misses, solution.factor.rank)
    return Outcome(solution, variables, sigma, misses, exact, variance, known)


def _again(problem: Problem, points: SolveRows, earlier: Solution) -> Solution:
    return solve(problem, points, dict(zip(problem.groups.names, earlier.values.tolist(), strict=True)))


def _with_errors_in_x(problem: Problem, start: Solution) -> tuple[Solution, Variables, Vector]:
    sample, y = problem.sample, problem.target
    x, ones = sample.predictors[0], np.ones(len(y))

    def at(moved: Vector) -> Variables:
        return problem.model.variables(sample.inputs | {x.name: moved})

    def resolve(moved: Vector, target: Vector, sigma: Vector, earlier: Solution) -> Solution:
        return _again(problem, SolveRows(at(moved), target, sigma, sample.rows), earlier)

    if sample.sigma_x is None and problem.spec.model == Line() and not problem.groups.levels:
        # The rounds converge slowly on a round cloud of points, and a line's answer has a closed form.
        start = resolve(x.values, principal_axis(x.values, y), ones, start)
    adjusted = fit_both_errors(
        resolve,
        lambda solution, moved: solution.predict(at(moved), len(y)),
        start,
        x.values,
        y,
        ones if sample.sigma_x is None else sample.sigma_x,
        ones if problem.sigma is None else problem.sigma,
    )
    return adjusted.solution, at(adjusted.x), adjusted.sigma
