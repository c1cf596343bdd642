"""A run's points and curve, thinned for a small picture."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.arrays import Columns, Rows, Vector
from lsviz.documents.levels import levels
from lsviz.documents.study import Study
from lsviz.documents.table import column_of, is_text, positions

_MOST_DOTS, _CURVE_POINTS = 100, 48


class Sketch(NamedTuple):
    points: tuple[Vector, Vector]
    curves: Sequence[tuple[Vector, Vector]] = ()


@np.errstate(all="ignore")
def sketch(whole: Study, columns: Columns, rows: Rows, fit: DiagnosedFit | None = None) -> Sketch:
    """With several x, it is observed against fitted."""
    spec, view = fit.spec if fit else whole.spec, whole.document.view
    step = 1 + len(rows) // _MOST_DOTS
    cells, y = columns[spec.x[0]], columns[spec.y][rows[::step]]
    if len(spec.x) > 1 or is_text(cells) or not len(rows):
        if fit is None or not len(rows):
            return Sketch((np.arange(len(y), dtype=float), positions(y)))
        fitted = fit.curve({name: columns[name][rows[::step]] for name in spec.inputs})
        return Sketch((fitted, y), [(np.sort(fitted)[[0, -1]],) * 2])

    def placed(x: Vector, y: Vector) -> tuple[Vector, Vector]:
        across, up = (np.log10(np.where(v > 0, v, np.nan)) for v in (x, y))
        return across if view.log_x else x, up if view.log_y else y

    x, curves = positions(cells[rows]), []
    drawn = x[x > 0] if view.log_x else x
    if fit and fit.outcome.solution.converged and drawn.size:
        along = (np.geomspace if view.log_x else np.linspace)(drawn.min(), drawn.max(), _CURVE_POINTS)
        at, column = {spec.x[0]: column_of(along, cells)}, spec.group
        groups = levels(columns[column][rows]).values[:, None] if column else ()
        places = [at | {str(column): np.repeat(group, len(along))} for group in groups] or [at]
        curves = [placed(along, fit.curve(place)) for place in places]
    return Sketch(placed(x[::step], positions(y)), curves)
