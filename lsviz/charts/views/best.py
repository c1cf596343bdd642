"""The best x on the chart: a line at it, its interval shaded, and with one axis a dot on the curve."""

import math

import numpy as np

from lsviz.analysis.decisions.optimum import Best
from lsviz.analysis.fitting.date_scales import since_1970
from lsviz.analysis.results.fit import Fit
from lsviz.charts.parts import Chart, Mark, Panel
from lsviz.charts.stage import Stage
from lsviz.charts.views.sliding import panels_by_x
from lsviz.documents import goals
from lsviz.documents.mix import spans
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import significant, to_error

_MOST_SEARCHES_IN_A_FRAME = 4
_MOST_SHADED = 4


def add_best(stage: Stage, fit: Fit, chart: Chart) -> None:
    study, curves = stage.study, stage.series()
    try:
        goal = goals.goal(study, fit)
        if stage.live and len(curves) * len(goal.varied) ** 2 > _MOST_SEARCHES_IN_A_FRAME:
            return
        optima = goals.optima(fit, goal)
    except LsvizError:
        return  # The answer says why.
    panels, colours = panels_by_x(study, chart), {series.name: series.colour for series in curves}
    for label, found in optima.items():
        colour = colours.get(label)
        for name, best in zip(goal.varied, found.best, strict=True):
            if name not in panels or not math.isfinite(found.value + best.x):
                continue
            panel, x = panels[name], np.array([place(fit, name, best.x)])
            bottom, top = (np.array([end]) for end in panel.y.range)
            if len(optima) <= _MOST_SHADED:
                panel.marks[:0] = _shade(fit, name, best, panel, colour)
            is_on_curve = not goal.held and len(study.axes) == 1
            y = np.array([found.fitted]) if is_on_curve else top
            panel.marks.append(Mark("best", "sticks", x, bottom, y2=y, colour=colour, width=1.5))
            if is_on_curve:
                panel.marks.append(Mark("best", "dots", x, y, colour=colour))
            if len(optima) == 1 and len(study.axes) <= 2:
                subject = f"{goal.name} is {goal.way}" if is_on_curve and not goal.is_curve else goal.way
                words = f"{subject} at {'the edge' if best.edge else _written(fit, name, best)}"
                panel.marks.append(Mark("best", "label", x, y if is_on_curve else bottom, text=words))


def place(fit: Fit, name: str, x: float) -> float:
    """Where a number that the model reads lies on its column's axis."""
    return float(since_1970(fit.dates[name].dates(x))) if name in fit.dates else x


def _shade(fit: Fit, name: str, best: Best, panel: Panel, colour: str | None) -> list[Mark]:
    if not (math.isfinite(best.low) or math.isfinite(best.high)):
        return []
    span, (bottom, top) = spans(fit)[name], panel.y.range
    low = place(fit, name, best.low) if math.isfinite(best.low) else span.low
    high = place(fit, name, best.high) if math.isfinite(best.high) else span.high
    if best.edge:
        low, high = (place(fit, name, best.x), high) if best.edge < 0 else (low, place(fit, name, best.x))
    return [
        Mark(
            "near best", "area", np.array([low, high, high, low]), np.repeat([bottom, top], 2), colour=colour
        )
    ]


def _written(fit: Fit, name: str, best: Best) -> str:
    if name in fit.dates:
        return fit.dates[name].written(best.x)
    reach = min(best.x - best.low, best.high - best.x)
    return to_error([best.x], reach)[0] if 0 < reach < math.inf else significant(best.x)
