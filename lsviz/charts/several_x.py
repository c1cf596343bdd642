"""The charts for two x (a surface, with two side views to edit in) and for more (partial plots)."""

import math
from typing import Any

import numpy as np

from lsviz.analysis.result import Fit
from lsviz.arrays import Matrix, Vector
from lsviz.charts.axes import spread
from lsviz.charts.figure import along
from lsviz.charts.fit_marks import (
    MOST_STICKS,
    curve_marks,
    other_curve,
    residual_axis,
    residual_marks,
    stick_marks,
    with_residuals,
)
from lsviz.charts.parts import Axis, Chart, Mark, Panel, Range, Space
from lsviz.charts.points import marker_style
from lsviz.charts.stage import Series, Stage, columns_at
from lsviz.charts.still import broken
from lsviz.charts.styles import FIT, RESIDUAL
from lsviz.documents.table import positions

_MESH = 20
_MOST_IN_SPACE = 5_000
_MOST_PARTIAL_PLOTS = 11


def side_views(stage: Stage) -> Chart:
    """Each x against y. The curve is a cut through the surface at the other x's mean."""
    study, fit = stage.study, stage.fit
    up = stage.y_axis()
    misses = residual_axis(stage, fit.residuals if fit else np.empty(0), up)
    views, bars = [], []
    for name, across in zip(study.axes, ((0, 0.48), (0.52, 1)), strict=True):
        x = positions(study.columns[name])
        axis = stage.framing.column_axis(study, name, log=stage.view.log_x)
        views.append(Panel(axis, up, points=stage.points(x), across=across, up=(0.28, 1)))
        bars.append(Panel(axis, misses, across=across, up=(0, 0.2)))
        if fit:
            views[-1].marks += stick_marks(stage, fit, x[fit.rows]) + curve_marks(stage, fit, name, views[-1])
            if stage.view.residual_bars and fit.n <= MOST_STICKS:
                views[-1].marks.append(Mark("fitted", "dots", x[fit.rows], fit.fitted))
            if stage.before:
                views[-1].marks += other_curve(stage, stage.before, name, axis, "before")
            bars[-1].marks += residual_marks(axis, x[fit.rows], fit.residuals)
    return with_residuals(stage, views, bars)


def surface(stage: Stage, sides: Chart) -> Space:
    first, second = sides.panels[:2]
    axes = (first.x, second.x, first.y)
    assert first.points and second.points
    place = (first.points.x, second.points.x, first.points.y)
    rows = np.flatnonzero(stage.study.shown & np.isfinite(place).all(axis=0))
    rows = rows[:: 1 + rows.size // _MOST_IN_SPACE]
    marker = marker_style(first.points, rows, 0.45 * stage.scale)
    if "symbol" in marker:  # 3D markers come in few shapes.
        marker["symbol"] = [
            s if s.startswith("diamond") else "circle" + "-open" * ("-open" in s) for s in marker["symbol"]
        ]
    traces = [
        _trace3d(axes, [values[rows] for values in place])
        | {"mode": "markers", "marker": marker, "customdata": (rows + 1).tolist(), "uid": "points3d"}
        | {"hoverinfo": "all", "hovertemplate": "Row %{customdata}<br>%{x}, %{y}, %{z}<extra></extra>"}
    ]
    if fit := stage.fit:
        traces += [
            sheet(stage, axes, fit, series.colour or FIT, i) for i, series in enumerate(stage.series())
        ]
        if stage.view.residual_bars and fit.n <= MOST_STICKS:
            x1, x2 = (values[fit.rows] for values in place[:2])
            ends = [broken(x1, x1), broken(x2, x2), broken(fit.observed, fit.fitted)]
            traces.append(
                _trace3d(axes, ends)
                | {"mode": "lines", "line": {"color": RESIDUAL, "width": 4 * stage.scale}}
            )
    return Space("surface", axes, traces)


def sheet(
    stage: Stage, axes: tuple[Axis, ...], fit: Fit, colour: str, series: int = 0, values: Vector | None = None
) -> dict[str, Any]:
    """The fitted surface, or the one that other parameter `values` give."""
    x1, x2 = (spread(axis, _MESH) for axis in axes[:2])
    mesh = dict(zip(stage.study.axes, (np.tile(x1, _MESH), np.repeat(x2, _MESH)), strict=True))
    heights: Matrix = fit.curve(columns_at(fit, mesh, stage.series()[series]), values).reshape(_MESH, _MESH)
    return {
        "type": "surface",
        "x": along(axes[0], x1),
        "y": along(axes[1], x2),
        "z": heights.tolist(),
        "colorscale": [[0, colour], [1, colour]],
        "opacity": 0.35,
        "showscale": False,
        "hoverinfo": "skip",
        "contours": {name: {"highlight": False} for name in "xyz"},
    }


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
        at = dict(columns_at(fit, {name: x[fit.rows]}, Series()))
        if study.colour_by:  # Each point is measured against its own group's curve.
            at[study.colour_by] = study.columns[study.colour_by][fit.rows]
        effect = fit.curve(at)
        adjusted = _over_all_rows(stage, fit, effect + fit.residuals)
        title = f"{study.spec.y}, adjusted"
        panel = Panel(
            axis, stage.framing.axis(f"partial/{axis.key}/{up.key}/{hash(study.spec)}", title, adjusted)
        )
        panel.points, panel.marks = stage.points(x, adjusted), curve_marks(stage, fit, name, panel)
        if stage.view.residual_bars and fit.n <= MOST_STICKS:
            panel.marks.append(Mark("residual", "sticks", x[fit.rows], adjusted[fit.rows], y2=effect))
        panels.append(panel)
    tile(panels)
    return Chart("main", panels)


def tile(panels: list[Panel]) -> None:
    """Arrange panels in rows, with room for each one's axis labels."""
    wide = math.ceil(math.sqrt(len(panels)))
    tall = math.ceil(len(panels) / wide)
    for i, panel in enumerate(panels):
        panel.across = _slot(i % wide, wide, 0.11)
        panel.up = _slot(tall - 1 - i // wide, tall, 0.16)


def _slot(index: int, count: int, gap: float) -> Range:
    size = (1 - gap * (count - 1)) / count
    return index * (size + gap), min(index * (size + gap) + size, 1)


def _observed_against_fitted(stage: Stage, up: Axis) -> Panel:
    fit = stage.fit
    across = Axis(f"fitted/{up.key}", f"fitted {stage.study.spec.y}", up.range, up.kind)
    if fit is None:
        return Panel(across, _read_only(up))
    ends = np.array(up.range)
    marks = [*stick_marks(stage, fit, fit.fitted), Mark("curve", "line", ends, ends)]
    return Panel(across, _read_only(up), marks, stage.points(_over_all_rows(stage, fit, fit.fitted)))


def _over_all_rows(stage: Stage, fit: Fit, values: Vector) -> Vector:
    result = np.full(stage.study.shown.size, np.nan)
    result[fit.rows] = values
    return result


def _read_only(axis: Axis) -> Axis:
    return Axis(axis.key, axis.title, axis.range, axis.kind)


def _trace3d(axes: tuple[Axis, ...], place: list[Vector]) -> dict[str, Any]:
    named = {name: along(axis, values) for name, axis, values in zip("xyz", axes, place, strict=True)}
    return {"type": "scatter3d", "hoverinfo": "skip"} | named
