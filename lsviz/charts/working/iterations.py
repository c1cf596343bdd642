"""A nonlinear fit's last stretch, replayed from a rough start with the landscape's own steps."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lsviz.analysis.results.normal_equations import System
from lsviz.analysis.teaching.descents import STRETCHES, descend
from lsviz.analysis.teaching.objective import Objective
from lsviz.arrays import Matrix
from lsviz.charts.html.markup import grid
from lsviz.charts.working.typesetting import DIGITS, MOST_COLUMNS, Notation, Passage, table_rows
from lsviz.documents.document import changed
from lsviz.formulas.numbers import significant, to_figures
from lsviz.spec import Constraint, Options

_ARRIVED = 1e-3  # As a share of the least sum of squares.


def iterations(system: System, say: Notation) -> Iterator[Passage]:
    fit = system.fit
    if system.is_linear or not fit.loss.is_smooth:
        return
    objective = _objective(system).thinned
    path = _path(system, objective)
    totals = objective.total(path) * (0.5 if say.by_columns else 1)
    shown = system.free[:MOST_COLUMNS]
    rows = table_rows(
        len(path), lambda k: [str(k), *(significant(value, DIGITS) for value in (*path[k, shown], totals[k]))]
    )
    words = "Levenberg–Marquardt steps, replayed from a rough version of the answer, until S hardly falls."
    if objective.weight > 1:
        words += f" They use a sample of {objective.target.size:,} points, so they end a little to one side."
    if len(shown) < len(system.free):
        words += f" The first {len(shown)} parameters are shown."
    yield Passage(words, grid(["step", *(fit.names[k] for k in shown), "S"], rows, "lsviz-iterations"))


def _objective(system: System) -> Objective:
    """The sum of squares of the fit's last round: its weights, its points and its free parameters."""
    fit = system.fit
    held = {
        name: Constraint(name, fixed=value)
        for name, value in zip(fit.names, fit.values.tolist(), strict=True)
        if name not in system.names
    }
    problem = replace(
        fit.problem, spec=changed(fit.spec, "options", Options()), constraints=fit.problem.constraints | held
    )
    return replace(
        Objective.of(fit),
        problem=problem,
        variables=fit.outcome.variables,
        target=system.y,
        sigma=system.weights**-0.5,
    )


def _path(system: System, objective: Objective) -> Matrix:
    """From the answer rounded to the fewest digits that still lead back to it, and not to another dip."""
    best = system.fit.values
    lengths = np.linalg.norm(objective.tangent(best), axis=0)
    scale = 1 / np.where(lengths > 0, lengths, 1.0)
    goal = (1 + _ARRIVED) * objective.total(best) + 1e-14 * system.inner(system.y, system.y)
    for digits in (1, 2, 3, 4, DIGITS, 15):
        start = best.copy()
        start[system.free] = [to_figures(value, digits) for value in system.w]
        path = descend(objective, "levenberg-marquardt", start, scale, STRETCHES[0])
        if objective.total(path[-1]) <= goal:
            break
    return path
