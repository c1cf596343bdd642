"""What every kind of sample draws: its points, the fits so far, and the pile of their estimates."""

import numpy as np

from lsviz.arrays import Matrix, Rows, Vector
from lsviz.charts.parts import Axis, Mark, Panel
from lsviz.charts.styles import WALK
from lsviz.charts.teaching.canvas import Canvas, coarse
from lsviz.charts.views.adjusted import adjustment
from lsviz.documents.table import positions

_REACH = 5  # Of the parameter's axis, in standard errors to each side of the centre.
# By the size of a full set: bins in a standard error, and a height that few histograms exceed.
_BINS = {100: (2, 27), 1_000: (4, 130)}
_MOST_STRAIGHT, _MOST_OTHERS = 100, 30  # The fits left on the chart.


def fits(canvas: Canvas, values: Matrix) -> None:
    straight = canvas.teaching.fit.r is not None and canvas.teaching.layers.sampling.kind == "noise"
    most = _MOST_STRAIGHT if straight else _MOST_OTHERS
    canvas.curves("trail", values[-most:-1])
    canvas.curves("latest", values[-1])
    canvas.sheet(values[-1], WALK)


def points(canvas: Canvas, rows: Rows, targets: Vector, size: float | None = None) -> None:
    """At the x of these fitted rows."""
    fit, y = canvas.teaching.fit, canvas.teaching.objective.at(rows).as_y(targets)
    for name, panel in canvas.views.items():
        x = positions(canvas.at_rows[name][rows])
        drawn = adjustment(canvas.stage.study, name, fit.rows[rows])(y) if panel.adjust else y
        panel.marks.append(Mark("sample", "dots", x, coarse(drawn, panel.y), width=size))


def histogram(canvas: Canvas, estimates: Vector, centre: float, error: float, *also: float) -> Panel:
    """The axis takes in the places that are `also` given."""
    stage, sampling, name = canvas.stage, canvas.teaching.layers.sampling, canvas.teaching.watched
    key = f"samples/{id(stage.study.document.table)}/{name}/{sampling.kind}"
    across = stage.framing.axis(
        key, name, np.array([centre - _REACH * error, centre + _REACH * error, *also])
    )
    fineness, tallest = _BINS[sampling.full]
    width = error / fineness or (across.range[1] - across.range[0]) / 40
    bins, counts = np.unique(
        np.round((estimates[np.isfinite(estimates)] - centre) / width), return_counts=True
    )
    x = centre + width * (bins[:, None] + np.array([-0.5, -0.5, 0.5, 0.5, np.nan]))
    y = counts[:, None] * np.array([0, 1, 1, 0, np.nan])
    # An axis holds still while a slider plays, so it is made for a full set from the start.
    up = Axis(f"{key}/count", "count", (0, max(tallest, counts.max(initial=0))))
    return Panel(across, up, [Mark("count", "area", x.ravel(), y.ravel())])


def upright(role: str, panel: Panel, x: float, colour: str) -> Mark:
    return Mark(role, "line", np.full(2, x), np.array(panel.y.range), colour=colour)


def latest_only(canvas: Canvas) -> list[str]:
    sampling = canvas.teaching.layers.sampling
    return [f"The latest {sampling.full:,} are counted."] * (sampling.drawn > sampling.full)
