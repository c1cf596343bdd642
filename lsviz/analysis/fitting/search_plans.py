"""Nonlinear problems that are better searched in parts: groups, the period of a series, and fits of log y."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from msgspec import structs

from lsviz.analysis.fitting.peak_plans import found_peaks, one_way
from lsviz.analysis.fitting.problem import Problem
from lsviz.analysis.fitting.solve_rows import SolveRows, Values
from lsviz.arrays import Progress
from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.tree import Number, Parameter
from lsviz.models.bound import BoundModel
from lsviz.solver.linear_model import LinearProblem
from lsviz.solver.nonlinear import Optimum
from lsviz.solver.separable import as_separable
from lsviz.spec import Constraint

ANCHORS = 4  # How many groups' own fits are tried as starts for the shared parameters.
LONGEST_MULTIPLE = 6  # The highest harmonic that a series' strongest wave is taken to be.
SIGNIFICANT_GAIN = 12.0  # In n·log(sum of squares): more than picking the best of a few gives by chance.


def optimise(
    problem: Problem, points: SolveRows, previous: Values | None, progress: Progress | None
) -> Optimum:
    groups = problem.groups
    if not groups.levels:
        return _one_curve(problem.model, points, problem.constraints, previous, progress)
    if not groups.shared:
        return _each_group(problem, points, {}, previous, progress)
    if previous is not None:
        return _together(problem, points, previous)

    shared = {name: problem.constraints[name] for name in groups.shared if name in problem.constraints}
    common = {c.parameter: c for c in problem.model.constraints} | shared
    subsets = [points.only(problem.members(group)) for group in groups.levels]
    subsets = sorted((s for s in subsets if len(s.y) > len(groups.parameters)), key=lambda s: -len(s.y))
    anchors = [points, *subsets[:ANCHORS]]
    found: list[Optimum] = []
    for position, subset in enumerate(anchors):
        anchor = _one_curve(problem.model, subset, common, None, None).values
        held = {name: Constraint(name, fixed=anchor[name]) for name in groups.shared}
        try:
            start = _each_group(problem, points, held, None, _share(progress, position, len(anchors)))
            found.append(_together(problem, points, start.values))
        except LsvizError:
            if not position:  # One group's values may leave the formula undefined in another.
                raise
    return min(found, key=lambda optimum: points.cost(problem.working, optimum.values))


def _together(problem: Problem, points: SolveRows, start: Values) -> Optimum:
    rules: Mapping[str, Constraint] = problem.constraints
    if peaks := problem.model.peaks:
        endings = [problem.groups.name("", group) for group in problem.groups.levels]
        rules = one_way(peaks, rules, start, endings)
    return points.solve(problem.working, rules, start)


def _each_group(
    problem: Problem,
    points: SolveRows,
    held: dict[str, Constraint],
    previous: Values | None,
    progress: Progress | None,
) -> Optimum:
    groups, whole = problem.groups, Optimum({}, converged=True)
    for position, group in enumerate(groups.levels):
        names = {parameter: groups.name(parameter, group) for parameter in groups.parameters}
        constraints = {
            parameter: structs.replace(problem.constraints[name], parameter=parameter)
            for parameter, name in names.items()
            if name in problem.constraints
        }
        start = previous and {parameter: previous[name] for parameter, name in names.items()}
        subset, share = points.only(problem.members(group)), _share(progress, position, len(groups.levels))
        own = _one_curve(problem.model, subset, constraints | held, start, share)
        whole = Optimum(
            whole.values | {names[parameter]: value for parameter, value in own.values.items()},
            whole.converged and own.converged,
            whole.at_limit + tuple(map(names.__getitem__, own.at_limit)),
            whole.runaway + tuple(map(names.__getitem__, own.runaway)),
        )
    return whole


def _one_curve(
    model: BoundModel,
    points: SolveRows,
    constraints: Mapping[str, Constraint],
    previous: Values | None,
    progress: Progress | None,
) -> Optimum:
    if model.peaks:
        rows = points if model.plain is None else points.unlogged()
        previous = previous or found_peaks(model.peaks, rows, constraints, progress)
        constraints = one_way(model.peaks, constraints, previous)
    elif previous is None and model.cycles:
        previous = _find_periods(model, points, constraints, progress)
    elif previous is None and model.plain is not None:
        # Without the logarithm the search can see which parameters are linear.
        start = points.unlogged().solve(model.plain, constraints, None, progress).values
        previous = start if np.isfinite(points.cost(model.working, start)) else None
    return points.solve(model.working, constraints, previous, progress)


def _find_periods(
    model: BoundModel, points: SolveRows, constraints: Mapping[str, Constraint], progress: Progress | None
) -> Values:
    """Find each column's strongest wave, then ask which harmonic of the series it is."""
    periods: dict[str, float] = {}
    left = points
    for cycle in model.cycles:
        name = cycle.parameter
        wave = left.solve(cycle.probe, {name: constraints[name]}, None, progress).values
        periods[name] = wave[name]
        left = replace(left, y=left.y - evaluate(cycle.probe, left.variables, wave))

    def series(periods: dict[str, float]) -> dict[str, float]:
        names = tuple(name for name in model.names if name not in periods)
        known = {Parameter(name): Number(value) for name, value in periods.items()}
        form = as_separable(algebra.substitute(model.working, known), names)
        assert form is not None
        solution = LinearProblem(form, points.variables, points.y, points.sigma, precise=False).holding({})
        return dict(zip(names, solution.values.tolist(), strict=True)) | periods

    best = series(periods)
    exact = 1e-24 * points.cost(algebra.ZERO, {})
    for cycle in model.cycles:
        name, limit = cycle.parameter, constraints[cycle.parameter]
        multiples = range(2, min(cycle.harmonics, LONGEST_MULTIPLE) + 1)
        for period in [multiple * periods[name] for multiple in multiples if limit.fixed is None]:
            if limit.high is None or period <= limit.high:
                rival = series({key: best[key] for key in periods} | {name: period})
                needed = points.cost(model.working, best) * np.exp(-SIGNIFICANT_GAIN / len(points.y))
                best = rival if points.cost(model.working, rival) + exact < needed else best
    return best


def _share(progress: Progress | None, position: int, count: int) -> Progress | None:
    return progress and (lambda done: progress((position + done) / count))
