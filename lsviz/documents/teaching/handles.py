"""The handles by which a guessed curve is bent: one for each coefficient, so a line has two."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lsviz.analysis.results.memory import remembered
from lsviz.analysis.teaching.objective import pseudo_inverse
from lsviz.arrays import Columns, Matrix, Rows, Vector
from lsviz.documents.levels import levels
from lsviz.documents.table import column_of, positions
from lsviz.documents.teaching.teaching import Teaching

_MOST_ON_A_CURVE = 8
_INSET = 0.12  # Of the data's span, at each end.
_NEWTON_ROUNDS = 8  # For a model that is linear in a function of y, such as log y.
_INSISTENCE = 1e4


@dataclass(frozen=True, eq=False)
class Handles:
    x: Vector
    columns: Columns  # The rows at which the curve is read.
    curves: Rows  # Which group's curve each is on.
    heights: Callable[[Vector], Vector]  # For some parameter values.


def handles(teaching: Teaching) -> Handles | None:
    """Only a model that is linear in its coefficients can be made to pass through any chosen places."""
    return remembered(teaching.fit, "handles", teaching.study.document.view.log_x, lambda: _handles(teaching))


def _handles(teaching: Teaching) -> Handles | None:
    study, fit = teaching.study, teaching.fit
    count = sum(
        any(copy.parameter == name and copy.name in fit.problem.free for copy in fit.problem.groups.copies)
        for name in fit.model.names
        if name not in fit.problem.sample.inputs or name in study.axes  # A text column's steps need none.
    )
    cyclic = fit.family.is_cyclic  # Handles a period apart would fight.
    if len(study.axes) != 1 or not fit.is_linear or cyclic or not 0 < count <= _MOST_ON_A_CURVE:
        return None
    (name,) = study.axes
    x = positions(study.columns[name][fit.rows])
    low, high = x.min(), x.max()
    shares = np.linspace(1 - _INSET, _INSET, count)[::-1]
    logged = study.document.view.log_x and low > 0
    places = low * (high / low) ** shares if logged else low + (high - low) * shares

    firsts = np.zeros(1, dtype=np.intp)
    if study.colour_by:
        firsts = np.unique(levels(study.columns[study.colour_by]).index[fit.rows], return_index=True)[1]
    curves, along = np.repeat(np.arange(firsts.size), count), np.tile(places, firsts.size)
    columns = {title: column[fit.rows[firsts[curves]]] for title, column in study.columns.items()}
    columns[name] = column_of(along, study.columns[name])
    return Handles(along, columns, curves, fit.curves_at(columns))


def pulled(teaching: Teaching, all_handles: Handles, index: int, height: float) -> Vector:
    """The guess with one handle at a new height. Others give way only where curves share coefficients."""
    fit, free, values = teaching.fit, teaching.objective.free, teaching.guess.copy()

    def solver() -> Matrix:
        weights = np.where(all_handles.curves == all_handles.curves[index], _INSISTENCE, 1.0)
        tangent = np.nan_to_num(fit.jacobian(all_handles.columns, values)[:, free] * weights[:, None])
        return pseudo_inverse(tangent) * weights

    wanted = all_handles.heights(values).copy()
    gap, wanted[index] = height - wanted[index], height
    if fit.model.inverse is None:  # One step, and the same one in every frame.
        values[free] += remembered(fit, ("pull", index), all_handles, solver)[:, index] * gap
        return values
    for _ in range(_NEWTON_ROUNDS):
        values[free] += solver() @ (wanted - all_handles.heights(values))
    return values
