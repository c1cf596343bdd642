"""The board's charts as a reader sees them who cannot ask: every mark named, and the figure's settings met."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from lsviz.charts.board import board
from lsviz.charts.layout.fonts import Type
from lsviz.charts.layout.panels import Layout, lay_out
from lsviz.charts.parts import Box, Chart, Mark, Panel, Space
from lsviz.charts.pictures.greys import in_greys
from lsviz.charts.pictures.obstacles import visible_rows
from lsviz.charts.pictures.point_labels import point_labels
from lsviz.charts.pictures.result_box import ResultBox, result_box, with_headroom
from lsviz.charts.pictures.results import box_lines
from lsviz.charts.plotly.point_traces import marker_size, placeable
from lsviz.charts.stage import Stage
from lsviz.charts.styles import FIT, GUESS, QUIET, RESIDUAL, WALK
from lsviz.wording import counted

PIXELS_IN_A_POINT = 96 / 72
_NAMES = {
    "confidence": "95% confidence band",
    "prediction": "95% prediction band",
    "guess": "your guess",
    "flat": "mean",
    "latest": "fit to the latest sample",
    "trail": "fits to earlier samples",
    "sample": "latest sample",
    "walk": "the walk downhill",
}
_WHOSE = {FIT: "the fit", GUESS: "your guess", QUIET: "the mean", WALK: "the walk"}


class Finished(NamedTuple):
    chart: Chart
    layout: Layout
    annotations: list[dict[str, Any]]
    box: ResultBox | None


def finished_charts(stage: Stage) -> list[Chart | Space]:
    """The large chart, and a surface's side views. `stage` is from `figure_stage`."""
    first, *others = board(stage).charts
    sides = [each for each in others if each.name == "main"]
    charts = [_for_print(stage, each) if isinstance(each, Chart) else each for each in (first, *sides)]
    return list(map(in_greys, charts)) if stage.view.figure.black_and_white else charts


def with_room_for_results(stage: Stage, chart: Chart, area: Box, type: Type) -> Chart:
    """Wherever the box has been dragged, so that the axes hold still under it. A chosen top stays."""
    texts, study = box_lines(stage.study), stage.study
    is_held = stage.view.figure.limits_of(study.spec.y).high is not None or stage.framing.zoomed
    if not texts or is_held or len(study.axes) > 1:
        return chart
    return with_headroom(texts, chart, lay_out(chart, area, type))


def annotated(stage: Stage, chart: Chart, layout: Layout, scale: float = 1, inset: float = 0) -> Finished:
    """With the box of results and the labels of points."""
    texts, main = box_lines(stage.study), chart.panels[0]
    box = result_box(texts, chart, layout, stage.view.figure.box, inset) if texts else None
    radius = marker_size(main, scale) / 2
    notes = point_labels(stage.study, chart, layout, radius, [box.box] if box else [])
    return Finished(chart, layout, [*notes, *([box.annotation(layout.box)] if box else [])], box)


def cropped(charts: list[Chart | Space]) -> list[str]:
    """Limits and a zoom must not hide a point without a word."""
    hidden = set[int]()
    for panel in (panel for chart in charts if isinstance(chart, Chart) for panel in chart.panels):
        if panel.points:
            outside = placeable(panel, panel.points)
            outside[visible_rows(panel)] = False
            hidden.update(np.flatnonzero(outside).tolist())
    return [f"{counted(len(hidden), 'point')} outside the axes"] * bool(hidden)


def _for_print(stage: Stage, chart: Chart) -> Chart:
    size, panels = stage.view.figure.marker_size, []
    has_errors = any(mark.role == "error" for mark in chart.panels[0].marks)
    for panel in chart.panels:
        # Nobody can drag a handle here, and a stick to the curve would pass for an error bar.
        gone = ("handle", "residual") if has_errors else ("handle",)
        marks = [_named(mark) for mark in panel.marks if mark.role not in gone]
        points = panel.points and replace(panel.points, size=size and size * PIXELS_IN_A_POINT)
        panels.append(replace(panel, marks=marks, points=points))
        if has_errors and not points:
            panels[-1] = _residuals_with_errors(stage, panels[-1])
    if stage.view.layers.any_on and not stage.study.colour_by:
        marks = panels[0].marks
        marks[:] = [structs.replace(m, text="best fit") if m.role == "curve" else m for m in marks]
    return replace(chart, panels=panels)


def _named(mark: Mark) -> Mark:
    name = _NAMES.get(mark.role, "")
    if mark.role in ("squares", "miss"):
        name = f"{'squared ' * (mark.role == 'squares')}misses of {_WHOSE.get(mark.colour or FIT, 'the fit')}"
    return structs.replace(mark, text=name) if name and not mark.text else mark


def _residuals_with_errors(stage: Stage, panel: Panel) -> Panel:
    """As dots with their error bars, which show whether the misses are as large as they should be."""
    fit, bars = stage.fit, next((mark for mark in panel.marks if mark.role == "bar"), None)
    if fit is None or fit.sigma is None or bars is None or not np.array_equal(bars.y2, fit.residuals):
        return panel
    reach = 1.15 * float((np.abs(fit.residuals) + fit.sigma).max())
    marks = [
        *(mark for mark in panel.marks if mark is not bars),
        Mark(
            "error",
            "whiskers",
            bars.x,
            fit.residuals - fit.sigma,
            y2=fit.residuals + fit.sigma,
            colour=RESIDUAL,
        ),
        Mark("dot", "dots", bars.x, fit.residuals, colour=RESIDUAL, width=5),
    ]
    return replace(panel, marks=marks, y=replace(panel.y, range=(-reach, reach)))
