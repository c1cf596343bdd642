"""The chart for a text column as the only x: its values side by side, each with its points and its mean."""

import numpy as np

from lsviz import limits
from lsviz.analysis.fitting.predictors import holds_categories
from lsviz.charts.parts import Axis, Chart, Panel
from lsviz.charts.stage import Stage
from lsviz.charts.views.fit_marks import band_marks, held_mark, stick_marks
from lsviz.documents.levels import levels

_WIDTH = 0.6  # Of each value's strip, as a share of the distance to the next.
_GOLDEN = (5**0.5 - 1) / 2  # Its multiples spread evenly, so a row keeps its place whatever others do.


def category_chart(stage: Stage) -> Chart | None:
    """None unless there is one x, of few enough values to name along an axis."""
    study, fit = stage.study, stage.fit
    name, *others = study.spec.inputs
    if others or not holds_categories(study.columns[name]):
        return None
    found = levels(np.where(study.shown, study.columns[name], np.array(None)))
    if len(found.names) > limits.GROUPS:
        return None
    aside = (np.arange(1, found.index.size + 1) * _GOLDEN % 1 - 0.5) * 0.9 * _WIDTH
    x = np.where(found.index < 0, np.nan, found.index + aside)
    key = f"{id(study.document.table)}/{name}/{len(found.names)}"
    across = Axis(key, stage.view.x_label or name, (-0.5, len(found.names) - 0.5), names=found.names)
    panel = Panel(across, stage.y_axis(), points=stage.points(x))
    if fit:
        panel.marks += stick_marks(stage, fit, x[fit.rows])
        for series in stage.series():
            value = series.fixed[name]
            ends = found.names.index(value) + np.array([-0.5, 0.5]) * _WIDTH
            band = fit.band({name: np.full(2, value, dtype=object)})
            panel.marks += band_marks(stage, ends, band, series.colour)
    panel.marks += held_mark(stage, x)
    return Chart("main", [panel])
