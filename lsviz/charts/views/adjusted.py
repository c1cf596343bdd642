"""Points adjusted for the other x: where each would be if those had their typical values.

A point is moved by the gap between the model at its own row and the curve that the chart draws, so it stays
as far from that curve as it is from the model.
"""

from dataclasses import dataclass

import numpy as np

from lsviz.arrays import Rows, Vector
from lsviz.charts.stage import Series, columns_at
from lsviz.documents.study import Study
from lsviz.documents.table import is_blank, is_text, positions
from lsviz.documents.teaching.teaching import Teaching


@dataclass(frozen=True, eq=False)
class Adjustment:
    """For some rows: the model's value, and the drawn curve's."""

    own: Vector
    drawn: Vector
    in_proportion: bool  # On a log axis, where a difference could take a point below 0.

    @np.errstate(all="ignore")
    def __call__(self, y: Vector) -> Vector:
        return y * (self.drawn / self.own) if self.in_proportion else y + (self.drawn - self.own)

    def undone(self, y: Vector) -> Vector:
        return Adjustment(self.drawn, self.own, self.in_proportion)(y)


def adjusts(study: Study) -> bool:
    """A hidden fit would show in the points, so then only a guess adjusts them. The mean is of y as it is."""
    layers = study.document.view.layers
    if study.fit is None or layers.flat:
        return False
    return not layers.hide_fit or Teaching(study, study.fit).layers.shows_guess


def adjustment(study: Study, name: str, rows: Rows) -> Adjustment:
    """For a chart along the column `name`. Each point is measured against its own group's curve."""
    fit = study.fit
    assert fit
    values = None if study.visible_fit else Teaching(study, fit).guess
    at = dict(columns_at(fit, {name: positions(study.columns[name][rows])}, Series()))
    own = {each: study.columns[each][rows] for each in at}
    for each, cells in own.items():
        if is_text(cells) or each == fit.spec.group:
            # A row that is not fitted may be of a group that the fit does not know.
            known = set(study.columns[each][fit.rows].tolist())
            strange = is_blank(cells) | np.array([cell not in known for cell in cells.tolist()], dtype=bool)
            cells[strange] = at[each][strange]
            if each == study.colour_by:
                at[each] = cells
    model, drawn = fit.curve(own, values), fit.curve(at, values)
    in_proportion = study.document.view.log_y and len(study.axes) == 2
    in_proportion = in_proportion and not ((model <= 0) | (drawn <= 0)).any()
    return Adjustment(model, drawn, in_proportion)
