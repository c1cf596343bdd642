"""The chart for one x: points and curve, over the residuals on the same axis."""

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.arrays import Vector
from lsviz.charts.axes import spread
from lsviz.charts.parts import Axis, Chart, Mark, Panel
from lsviz.charts.stage import Stage, columns_at
from lsviz.charts.styles import group_colour
from lsviz.charts.views.fit_marks import (
    curve_marks,
    held_mark,
    other_curve,
    residual_axis,
    residual_marks,
    stick_marks,
    with_residuals,
)
from lsviz.charts.views.forecast import forecast_marks, room_across, room_up
from lsviz.charts.views.means import draw_means, reach_of_means
from lsviz.charts.views.peaks import peak_marks
from lsviz.charts.views.probe import add_probe
from lsviz.charts.views.second_file import second_file_marks
from lsviz.documents.forecasting import drawn_forecast
from lsviz.documents.table import positions

_MOST_ROOM = 3  # Times the range of y.


def curve_chart(stage: Stage) -> Chart:
    study, view, fit = stage.study, stage.view, stage.fit
    (name,) = study.axes
    x = positions(study.columns[name])
    tests = second_file_marks(stage, name)
    asked_x, asked_y = _asked_about(stage, x)
    forecast = drawn_forecast(study)
    asked_x, asked_y = asked_x + room_across(forecast), asked_y + room_up(forecast)
    across = stage.framing.column_axis(
        study, name, view.x_label, view.log_x, [*_ahead(stage, x), *asked_x, *(mark.x for mark in tests)]
    )
    bars = reach_of_means(study)
    up = stage.y_axis(
        [
            *_forecast(stage, name, across),
            *(bars or _error_bars(stage)),
            *asked_y,
            *(mark.y for mark in tests),
        ]
    )
    main = Panel(across, up, tests, stage.points(x))
    residuals = fit.residuals if fit else np.empty(0)
    below = Panel(across, residual_axis(stage, residuals, main.y))
    if fit:
        measured = x if fit.n == x.size else x[fit.rows]
        main.marks += _beyond_data(stage, fit, main, measured)
        main.marks += forecast_marks(stage, forecast, main)
        main.marks += peak_marks(stage, fit, main)
        main.marks += stick_marks(stage, fit, measured)
        main.marks += _other_fits(stage, name, across)
        main.marks += curve_marks(stage, fit, name, main)
        below.marks += residual_marks(stage, fit, below, name, residuals)
    if bars:
        draw_means(stage, main, x)
    chart = with_residuals(stage, [main], [below])
    if fit:
        add_probe(stage, fit, chart)
    main.marks += held_mark(stage, x)
    return chart


def _other_fits(stage: Stage, name: str, axis: Axis) -> list[Mark]:
    marks = []
    for i, (title, pinned) in enumerate(stage.pinned.items()):
        marks += other_curve(stage, pinned, name, axis, title, group_colour(i + 2))
    for rival in stage.rivals:
        marks += other_curve(stage, rival, name, axis, "equally good models")
    if stage.before:
        marks += other_curve(stage, stage.before, name, axis, "before")
    if stage.without:
        marks += other_curve(stage, stage.without, name, axis)
    return marks


def _error_bars(stage: Stage) -> list[Vector]:
    fit = stage.study.fit
    return [] if fit is None or fit.sigma is None else [fit.observed - fit.sigma, fit.observed + fit.sigma]


def _ahead(stage: Stage, x: Vector) -> list[Vector]:
    known = x[stage.study.shown & np.isfinite(x)] if stage.view.extend else x[:0]
    return [np.array([known.max() + stage.view.extend * np.ptp(known)])] if known.size else []


@np.errstate(all="ignore")
def _asked_about(stage: Stage, x: Vector) -> tuple[list[Vector], list[Vector]]:
    """Room for a class's predictions: as much above as below, so that it gives no hint."""
    question, fit, view = stage.view.question, stage.study.fit, stage.view
    if not (stage.audience and question and fit) or question.at is None:
        return [], []
    at, x, y = np.array([question.at]), x[fit.rows], fit.observed
    (wanted,), x = (np.log(each[each > 0]) if view.log_x and at > 0 else each for each in (at, x))
    y = np.log(y[y > 0]) if view.log_y else y
    if not (x.size and y.size):
        return [at], []
    beyond = np.nan_to_num(max(x.min() - wanted, wanted - x.max(), 0) / np.ptp(x))
    room = min(1.5 * beyond, _MOST_ROOM) * np.ptp(y)
    ends = np.array([y.min() - room, y.max() + room])
    return [at], [np.exp(ends) if view.log_y else ends]


def _forecast(stage: Stage, name: str, axis: Axis) -> list[Vector]:
    """Where an extended curve goes, as far as that leaves the data readable."""
    fit = stage.fit
    if fit is None or not stage.view.extend or stage.live:
        return []
    x = spread(axis, 100)[10:-4]
    y = np.concatenate([fit.curve(columns_at(fit, {name: x}, series)) for series in stage.series()])
    room = (1 + 2 * stage.view.extend) * np.ptp(fit.observed)
    return [np.clip(y, fit.observed.min() - room, fit.observed.max() + room)]


def _beyond_data(stage: Stage, fit: Fit, panel: Panel, x: Vector) -> list[Mark]:
    if not stage.view.extend:
        return []
    (left, right), (bottom, top) = panel.x.range, panel.y.range
    heights = np.array([bottom, bottom, top, top])
    return [
        Mark("shade", "area", np.array([start, end, end, start]), heights)
        for start, end in ((left, x.min()), (x.max(), right))
    ]
