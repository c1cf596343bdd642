"""The charts for two x: a surface, and two side views to edit in."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.arrays import Matrix, Rows, Vector
from lsviz.charts.axes import spread
from lsviz.charts.parts import Axis, Chart, Mark, Panel, Pointed, Space
from lsviz.charts.plotly import traces3d
from lsviz.charts.plotly.figure import along
from lsviz.charts.plotly.point_traces import marker_style
from lsviz.charts.stage import Stage, columns_at
from lsviz.charts.styles import FIT, RESIDUAL, STYLES
from lsviz.charts.views.adjusted import adjustment, adjusts
from lsviz.charts.views.fit_marks import (
    MOST_STICKS,
    curve_marks,
    other_curve,
    residual_axis,
    residual_marks,
    stick_marks,
    with_residuals,
)
from lsviz.documents.study import Study
from lsviz.documents.table import cell_text, is_date, positions
from lsviz.formulas.numbers import significant

MOST_TO_FOLLOW = 2_000  # With more points than this, the others hold still during a drag.
_MESH = 20
_MOST_IN_SPACE = 5_000


def side_views(stage: Stage) -> Chart:
    """Each x against y. The curve is a cut through the surface at the other x's mean."""
    study, fit = stage.study, stage.fit
    up = stage.y_axis()
    misses = residual_axis(stage, fit.residuals if fit else np.empty(0), up)
    views = [
        Panel(
            stage.framing.column_axis(study, name, log=stage.view.log_x),
            up,
            points=stage.points(positions(study.columns[name])),
        )
        for name in study.axes
    ]
    if adjusts(study):
        _adjust(stage, views)
    bars = [Panel(view.x, misses) for view in views]
    for name, view, below in zip(study.axes, views, bars, strict=True):
        assert view.points
        x, y = view.points.x, view.points.y
        if fit:
            view.marks += stick_marks(stage, fit, x[fit.rows], view.drawn) + curve_marks(
                stage, fit, name, view
            )
            if stage.before:
                view.marks += other_curve(stage, stage.before, name, view.x, "before")
            below.marks += residual_marks(stage, fit, below, name, fit.residuals)
        if stage.held is not None:
            view.marks.append(Mark("held", "dots", x[[stage.held]], y[[stage.held]]))
    return with_residuals(stage, views, bars)


def _adjust(stage: Stage, views: list[Panel]) -> None:
    study, fit, up = stage.study, stage.study.fit, views[0].y
    assert fit
    rows = np.flatnonzero(study.shown)
    if stage.live and rows.size > MOST_TO_FOLLOW:  # One point hardly moves so many others.
        rows = np.array([] if stage.held is None else [stage.held], dtype=np.intp)
    heights = []
    for name, view in zip(study.axes, views, strict=True):
        assert view.points
        adjust, y = adjustment(study, name, rows), np.full(study.shown.size, np.nan)
        y[rows] = adjust(view.points.y[rows])
        view.points, view.along = replace(view.points, y=y), name
        view.adjust = (
            adjust if np.array_equal(rows, fit.rows) else partial(_when_asked, study, name, fit.rows)
        )
        heights.append(y[rows])
    # The guess's axis is its own, since one that was held over from the fit would give that away.
    whose = "adjusted" if stage.fit else "adjusted by a guess"
    axis = stage.framing.axis(
        f"{whose}/{up.key}/{hash(study.axes)}",
        f"{up.title}, adjusted",
        np.concatenate(heights),
        up.kind,
        up.column,
        f"{whose}/{study.spec.y}",
    )
    for view in views:
        view.y = replace(axis, brief="adjusted")


def _when_asked(study: Study, name: str, rows: Rows, heights: Vector) -> Vector:
    return adjustment(study, name, rows)(heights)


def surface(stage: Stage) -> Space:
    study = stage.study
    first, second = (stage.framing.column_axis(study, name, log=stage.view.log_x) for name in study.axes)
    axes = (first, second, stage.y_axis())
    place = [positions(study.columns[name]) for name in (*study.axes, study.spec.y)]
    space = Space("surface", axes, [], study.document.outlook.angle_of("surface"), np.empty(0, dtype=np.intp))
    row = stage.hovered if stage.held is None else stage.held
    if row is not None and row < study.shown.size:
        space.pointed = Pointed(tuple(float(values[row]) for values in place), _described(stage, row))
    if not stage.live:
        rows = np.flatnonzero(study.shown & np.isfinite(place).all(axis=0))
        space.rows = rows = rows[:: 1 + rows.size // _MOST_IN_SPACE]
        marker = _in_space(marker_style(stage.points(place[0]), rows, 0.45 * stage.scale))
        space.traces.append(
            traces3d.scatter([along(axis, values[rows]) for axis, values in zip(axes, place, strict=True)])
            | {"mode": "markers", "marker": marker, "customdata": (rows + 1).tolist(), "uid": "points3d"}
            | {"hoverinfo": "all", "hovertemplate": "Row %{customdata}<br>%{x}, %{y}, %{z}<extra></extra>"}
        )
    if fit := stage.fit:
        space.traces += [
            sheet(stage, axes, fit, series.colour or FIT, i) for i, series in enumerate(stage.series())
        ]
        if stage.view.residual_bars and fit.n <= MOST_STICKS:
            fitted_rows = [values[fit.rows] for values in place]
            space.traces.append(traces3d.sticks(axes, fitted_rows, fit.fitted, RESIDUAL, 4 * stage.scale))
    return space


def _described(stage: Stage, row: int) -> str:
    study = stage.study
    *x, y = (
        cell_text(column, row) if is_date(column) else significant(float(column[row]), 7)
        for column in (study.columns[name] for name in (*study.axes, study.spec.y))
    )
    return y if row == stage.held else f"Row {row + 1}: {', '.join(x)}, {y}"


def _in_space(marker: dict[str, Any]) -> dict[str, Any]:
    if "symbol" not in marker:
        return marker
    # 3D markers come in few shapes. A diamond is drawn small, and a hollow one is a hairline unless large.
    shapes = [("diamond" in symbol, symbol.endswith("-open")) for symbol in marker["symbol"]]
    return marker | {
        "symbol": [("diamond" if diamond else "circle") + "-open" * hollow for diamond, hollow in shapes],
        "size": [
            size * max(1 + hollow, 1 + 0.5 * diamond)
            for size, (diamond, hollow) in zip(marker["size"], shapes, strict=True)
        ],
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
    return traces3d.sheet(along(axes[0], x1), along(axes[1], x2), heights, colour, STYLES["sheet"].opacity)
