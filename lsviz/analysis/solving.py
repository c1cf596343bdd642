"""One weighted least-squares solve of a problem, by the linear solver wherever it applies."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lsviz.analysis.problem import Problem
from lsviz.analysis.searching import Points, optimise
from lsviz.arrays import Progress, Vector
from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.printing import show
from lsviz.formulas.tree import Parameter
from lsviz.solver.linear import UndefinedTerm, factorise
from lsviz.solver.linear_model import LinearProblem, LinearSolution
from lsviz.solver.separable import Separable
from lsviz.solver.solution import CurveSolution, Solution, factor_of, whiten

ROUNDING = 8 * float(np.finfo(np.float64).eps)


def solve(
    problem: Problem, points: Points, previous: Mapping[str, float] | None, progress: Progress | None = None
) -> Solution:
    """With `previous` this is one of many quick solves, so it neither searches nor polishes the last digits."""
    if problem.form is not None:
        linear = _linear(problem, problem.form, points, precise=previous is None)
        try:
            if solution := linear.solve(problem.constraints):
                return solution
        except UndefinedTerm:
            raise _undefined(problem, problem.form) from None
    return _nonlinear(problem, points, previous, progress)


def is_exact(problem: Problem, solution: Solution) -> bool:
    """Whether the misses are no more than the rounding of the data."""
    misses = float(np.linalg.norm(solution.residuals))
    size = float(np.linalg.norm(problem.target))
    if problem.model.inverse is not None:
        size += np.sqrt(len(problem.target)) if size > 1e-3 else 0  # A logarithm's rounding is not relative.
    return misses <= ROUNDING * size * (1 if isinstance(solution, LinearSolution) else 4)


def without_noise(problem: Problem, solution: Solution) -> Solution:
    """In an exact fit, a coefficient of −6·10⁻¹⁶ is 0, provided that the fit stays exact."""
    form = problem.form
    if not (form and form.is_linear and isinstance(solution, LinearSolution)):
        return solution
    noise = ROUNDING * np.linalg.norm(whiten(problem.target, problem.sigma))
    zeros = np.flatnonzero(np.abs(solution.values) < noise * solution.factor.spread(solution.sensitivity))
    if not len(zeros):
        return solution
    points = Points(problem.variables, problem.target, problem.sigma)
    simpler = _linear(problem, form, points, precise=True).holding(
        solution.held | dict.fromkeys(zeros.tolist(), 0.0)
    )
    if not is_exact(problem, simpler):
        return solution
    return replace(solution, values=simpler.values, coefficients=simpler.coefficients)


def _linear(problem: Problem, form: Separable, points: Points, precise: bool) -> LinearProblem:
    centres = tuple((x.name, x.centre) for x in problem.sample.predictors)
    penalty = _penalty(problem, form) if problem.spec.options.ridge else None
    return LinearProblem(form, points.variables, points.y, points.sigma, centres, penalty, precise)


def _penalty(problem: Problem, form: Separable) -> Vector:
    """Each term's spread within its own group, so that ridge ignores units and leaves intercepts alone."""
    n = len(problem.target)
    spreads = [
        np.broadcast_to(evaluate(term, problem.variables), n)[problem.members(copy.group)].std()
        for term, copy in zip(form.terms, problem.groups.copies, strict=True)
    ]
    weight = 1.0 if problem.sigma is None else np.mean(problem.sigma**-2)
    penalty: Vector = np.sqrt(problem.spec.options.ridge * weight) * np.array(spreads)
    return penalty


def _undefined(problem: Problem, form: Separable) -> LsvizError:
    for term in (form.offset, *form.terms):
        values = np.broadcast_to(evaluate(term, problem.variables), len(problem.target))
        if not np.isfinite(values).all():
            switches = {problem.groups.switch(group): algebra.ONE for group in problem.groups.levels}
            shown = algebra.substitute(term, switches) if switches else term
            shown = show(shown, "display").removesuffix("·1")
            problem.sample.refuse(
                ~np.isfinite(values), f"{shown} is undefined or too large there", "Change the model"
            )
    return LsvizError("The model's terms are too large to work with. Rescale x, or choose a simpler model.")


def _nonlinear(
    problem: Problem, points: Points, previous: Mapping[str, float] | None, progress: Progress | None
) -> Solution:
    try:
        optimum = optimise(problem, points, previous, progress)
    except LsvizError as error:
        _blame_rows(problem, error)
        raise
    names = problem.groups.names
    free = [name for name in problem.free if name not in optimum.at_limit]
    n, values = len(points.y), np.array([optimum.values[name] for name in names])
    sensitivity = np.eye(len(names))[:, [names.index(name) for name in free]]
    solution = CurveSolution(
        values,
        points.y,
        factorise(np.empty((0, 0))),
        sensitivity,
        optimum.converged,
        optimum.at_limit,
        optimum.runaway,
        problem.working,
        optimum.values,
        tuple(map(Parameter, free)),
    )
    curve, tangent = solution.linearise(points.variables, n)
    problem.sample.refuse(~np.isfinite(curve), "the model is undefined there", "Change the model")
    return replace(solution, residuals=points.y - curve, factor=factor_of(tangent, points.sigma))


def _blame_rows(problem: Problem, error: LsvizError) -> None:
    """The search counts rows within what it was given, and the user needs them counted in the table."""
    if error.rows and not problem.groups.levels:
        bad = np.isin(np.arange(len(problem.target)), error.rows)
        problem.sample.refuse(bad, "the model is undefined there", "Change the model")
