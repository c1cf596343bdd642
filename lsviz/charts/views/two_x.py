"""The charts for two x: a surface, and two side views to edit in."""

from typing import Any

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.arrays import Matrix, Vector
from lsviz.charts.axes import spread
from lsviz.charts.parts import Axis, Chart, Mark, Panel, Space
from lsviz.charts.plotly import traces3d
from lsviz.charts.plotly.figure import along
from lsviz.charts.plotly.point_traces import marker_style
from lsviz.charts.stage import Stage, columns_at
from lsviz.charts.styles import FIT, RESIDUAL
from lsviz.charts.views.fit_marks import (
    MOST_STICKS,
    curve_marks,
    held_mark,
    other_curve,
    residual_axis,
    residual_marks,
    stick_marks,
    with_residuals,
)
from lsviz.documents.table import positions

_MESH = 20
_MOST_IN_SPACE = 5_000


def side_views(stage: Stage) -> Chart:
    """Each x against y. The curve is a cut through the surface at the other x's mean."""
    study, fit = stage.study, stage.fit
    up = stage.y_axis()
    misses = residual_axis(stage, fit.residuals if fit else np.empty(0), up)
    views, bars = [], []
    for name in study.axes:
        x = positions(study.columns[name])
        axis = stage.framing.column_axis(study, name, log=stage.view.log_x)
        views.append(Panel(axis, up, points=stage.points(x)))
        bars.append(Panel(axis, misses))
        if fit:
            views[-1].marks += stick_marks(stage, fit, x[fit.rows]) + curve_marks(stage, fit, name, views[-1])
            if stage.view.residual_bars and fit.n <= MOST_STICKS:
                views[-1].marks.append(Mark("fitted", "dots", x[fit.rows], fit.fitted))
            if stage.before:
                views[-1].marks += other_curve(stage, stage.before, name, axis, "before")
            bars[-1].marks += residual_marks(axis, x[fit.rows], fit.residuals)
        views[-1].marks += held_mark(stage, x)
    return with_residuals(stage, views, bars)


def surface(stage: Stage, sides: Chart) -> Space:
    first, second = sides.panels[:2]
    axes = (first.x, second.x, first.y)
    assert first.points and second.points
    place = (first.points.x, second.points.x, first.points.y)
    rows = np.flatnonzero(stage.study.shown & np.isfinite(place).all(axis=0))
    rows = rows[:: 1 + rows.size // _MOST_IN_SPACE]
    marker = _in_space(marker_style(first.points, rows, 0.45 * stage.scale))
    traces = [
        traces3d.scatter([along(axis, values[rows]) for axis, values in zip(axes, place, strict=True)])
        | {"mode": "markers", "marker": marker, "customdata": (rows + 1).tolist(), "uid": "points3d"}
        | {"hoverinfo": "all", "hovertemplate": "Row %{customdata}<br>%{x}, %{y}, %{z}<extra></extra>"}
    ]
    if fit := stage.fit:
        traces += [
            sheet(stage, axes, fit, series.colour or FIT, i) for i, series in enumerate(stage.series())
        ]
        if stage.view.residual_bars and fit.n <= MOST_STICKS:
            fitted_rows = [values[fit.rows] for values in place]
            traces.append(traces3d.sticks(axes, fitted_rows, fit.fitted, RESIDUAL, 4 * stage.scale))
    return Space("surface", axes, traces)


def _in_space(marker: dict[str, Any]) -> dict[str, Any]:
    if "symbol" not in marker:
        return marker
    hollow = [symbol.endswith("-open") for symbol in marker["symbol"]]
    return marker | {
        # 3D markers come in few shapes, and a hollow one is a hairline unless it is large.
        "symbol": [
            ("diamond" if symbol.startswith("diamond") else "circle") + "-open" * is_hollow
            for symbol, is_hollow in zip(marker["symbol"], hollow, strict=True)
        ],
        "size": [size * (1 + is_hollow) for size, is_hollow in zip(marker["size"], hollow, strict=True)],
        # Given a list of sizes, Plotly draws bubbles: half as wide, paler, and edged in white.
        "sizeref": 0.5,
        "opacity": 1,
        "line": {"width": 0},
    }


def sheet(
    stage: Stage, axes: tuple[Axis, ...], fit: Fit, colour: str, series: int = 0, values: Vector | None = None
) -> traces3d.Trace:
    """The fitted surface, or the one that other parameter `values` give."""
    x1, x2 = (spread(axis, _MESH) for axis in axes[:2])
    mesh = dict(zip(stage.study.axes, (np.tile(x1, _MESH), np.repeat(x2, _MESH)), strict=True))
    heights: Matrix = fit.curve(columns_at(fit, mesh, stage.series()[series]), values).reshape(_MESH, _MESH)
    return traces3d.sheet(along(axes[0], x1), along(axes[1], x2), heights, colour, 0.35)
