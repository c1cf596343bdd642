"""The chart for more than two x: observed against fitted, and a partial plot for each."""

from dataclasses import replace

import numpy as np

from lsviz.charts.parts import Axis, Chart, Mark, Panel
from lsviz.charts.stage import Stage, over_all_rows
from lsviz.charts.views.adjusted import adjustment
from lsviz.charts.views.fit_marks import MOST_STICKS, curve_marks, stick_marks
from lsviz.documents.table import positions

_MOST_PARTIAL_PLOTS = 11


def partial_plots(stage: Stage) -> Chart:
    """Observed against fitted, then each x's effect with every other x at its mean."""
    study, fit = stage.study, stage.fit
    names = study.axes[:_MOST_PARTIAL_PLOTS]
    up = stage.y_axis()
    panels = [_observed_against_fitted(stage, up)]
    for name in names:
        x = positions(study.columns[name])
        axis = _read_only(stage.framing.column_axis(study, name))
        if fit is None:
            panels.append(Panel(axis, _read_only(up), points=stage.points(x)))
            continue
        adjust = adjustment(study, name, fit.rows)
        adjusted = over_all_rows(fit, adjust(fit.observed))
        key = f"partial/{axis.key}/{up.key}/{hash(study.spec)}"
        heights = stage.framing.axis(key, f"{study.spec.y}, adjusted", adjusted, name=f"partial/{name}")
        panel = Panel(axis, replace(heights, brief="adjusted"))
        panel.points, panel.marks = stage.points(x, adjusted), curve_marks(stage, fit, name, panel)
        if stage.view.residual_bars and fit.n <= MOST_STICKS:
            across, tops = x[fit.rows], adjusted[fit.rows]
            panel.marks += [
                Mark("residual", "sticks", across[own], tops[own], y2=adjust.drawn[own], colour=colour)
                for colour, own in stage.by_colour(fit)
            ]
        panels.append(panel)
    return Chart("main", panels)


def _observed_against_fitted(stage: Stage, up: Axis) -> Panel:
    fit = stage.fit
    across = Axis(f"fitted/{up.key}", f"fitted {stage.study.spec.y}", up.range, up.kind, brief="fitted")
    up = replace(up, brief="observed")
    if fit is None:
        return Panel(across, _read_only(up))
    ends = np.array(up.range)
    marks = [*stick_marks(stage, fit, fit.fitted), Mark("curve", "line", ends, ends)]
    return Panel(across, _read_only(up), marks, stage.points(over_all_rows(fit, fit.fitted)))


def _read_only(axis: Axis) -> Axis:
    return replace(axis, column=None)
