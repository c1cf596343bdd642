"""One weighted least-squares solve of a problem, by the linear solver wherever it applies."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lsviz.analysis.fitting.problem import Problem
from lsviz.analysis.fitting.search_plans import optimise
from lsviz.analysis.fitting.solve_rows import UNDEFINED, SolveRows
from lsviz.arrays import Progress, Vector
from lsviz.errors import LsvizError
from lsviz.formulas.evaluate import evaluate, gradient
from lsviz.formulas.printing import show
from lsviz.formulas.tree import Parameter
from lsviz.solver.linear import ROUNDING, UndefinedTerm
from lsviz.solver.linear_model import LinearProblem, LinearSolution, rounding_errors
from lsviz.solver.nonlinear import Optimum
from lsviz.solver.separable import Separable, as_separable
from lsviz.solver.solution import CurveSolution, Solution, factor_of, stack

FEW_ROWS = 2_000
FURTHEST_X = 1e4  # In spans of the data. An x further from 0 than this is a count, and is not rounded.


def solve(
    problem: Problem,
    points: SolveRows,
    previous: Mapping[str, float] | None,
    progress: Progress | None = None,
) -> Solution:
    """With `previous` this is one of many quick solves: no search, and no polish of the last digits."""
    if problem.form is not None:
        linear = _linear(problem, problem.form, points, precise=previous is None)
        try:
            if solution := linear.solve(problem.constraints):
                return solution
        except UndefinedTerm:
            raise _undefined(problem) from None
    return at_optimum(problem, points, optimise(problem, points, previous, progress))


def is_exact(problem: Problem, solution: Solution) -> bool:
    """Whether the misses are no more than the rounding of the data."""
    target, root_n = problem.target, np.sqrt(len(problem.target))
    misses, size = np.linalg.norm(solution.residuals), np.linalg.norm(target)
    if problem.model.inverse is not None and size > 1e-3:
        size += root_n  # A logarithm near 0 carries the rounding of a y near 1.
    if misses > ROUNDING * size * FURTHEST_X * 100:
        return False
    # The rounding of x reaches y through the curve's slope.
    spans = [abs(x.centre) / (x.high - x.low) for x in problem.sample.predictors if x.high > x.low]
    size += np.ptp(target) * root_n * min(max(spans, default=0.0), FURTHEST_X)
    return bool(misses <= ROUNDING * size * (1 if isinstance(solution, LinearSolution) else 4))


def without_noise(problem: Problem, solution: Solution) -> Solution:
    """A coefficient of −6·10⁻¹⁶ is 0, provided that the curve moves by no more than rounding."""
    form = problem.form
    if not (form and form.is_linear and isinstance(solution, LinearSolution)):
        return solution
    zeros = np.flatnonzero(np.abs(solution.values) < rounding_errors(solution, problem.target, problem.sigma))
    if not len(zeros):
        return solution
    held = solution.held | dict.fromkeys(zeros.tolist(), 0.0)
    simpler = _linear(problem, form, SolveRows.of(problem), precise=True).holding(held)
    moved = np.linalg.norm(simpler.residuals - solution.residuals)
    if not (moved <= ROUNDING * np.linalg.norm(problem.target) or is_exact(problem, simpler)):
        return solution
    return replace(solution, values=simpler.values, coefficients=simpler.coefficients)


def _linear(problem: Problem, form: Separable, points: SolveRows, precise: bool) -> LinearProblem:
    centres = tuple((x.name, x.centre) for x in problem.sample.predictors)
    penalty = ridge_penalty(problem, form) if problem.spec.options.ridge else None
    return LinearProblem(form, points.variables, points.y, points.sigma, centres, penalty, precise)


def ridge_penalty(problem: Problem, form: Separable) -> Vector:
    """Each term's spread within its own group, so that ridge ignores units and leaves intercepts alone."""
    n = len(problem.target)
    spreads = [
        np.broadcast_to(evaluate(term, problem.variables), n)[problem.members(copy.group)].std()
        for term, copy in zip(form.terms, problem.groups.copies, strict=True)
    ]
    weight = 1.0 if problem.sigma is None else np.mean(problem.sigma**-2)
    penalty: Vector = np.sqrt(problem.spec.options.ridge * weight) * np.array(spreads)
    return penalty


def _undefined(problem: Problem) -> LsvizError:
    form = as_separable(problem.model.separable, problem.model.names)  # Without the groups' switches.
    for term in (form.offset, *form.terms) if form else ():
        bad = ~np.isfinite(np.broadcast_to(evaluate(term, problem.variables), len(problem.target)))
        problem.sample.refuse(
            bad, f"{show(term, 'display')} is undefined or too large there", "Change the model"
        )
    return LsvizError("The model's terms are too large to work with. Rescale x, or choose a simpler model.")


def at_optimum(problem: Problem, points: SolveRows, optimum: Optimum) -> Solution:
    names, n = problem.groups.names, len(points.y)
    free = tuple(Parameter(name) for name in problem.free if name not in optimum.at_limit)
    curve, slopes = gradient(problem.working, points.variables, optimum.values, free)
    residuals = points.y - curve
    problem.sample.refuse(~np.isfinite(residuals), *UNDEFINED)
    tangent = stack(slopes, n)
    return CurveSolution(
        values=np.array([optimum.values[name] for name in names]),
        residuals=residuals,
        factor=factor_of(tangent, points.sigma),
        tangent=tangent if n <= FEW_ROWS and points.variables is problem.variables else None,
        sensitivity=np.eye(len(names))[:, [names.index(parameter.name) for parameter in free]],
        converged=optimum.converged,
        at_limit=optimum.at_limit,
        runaway=optimum.runaway,
        expr=problem.working,
        params=optimum.values,
        free=free,
    )
