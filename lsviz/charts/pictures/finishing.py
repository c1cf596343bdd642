"""The board's charts for a reader who cannot ask: every mark named, and the figure's settings met."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from lsviz.charts.board import board
from lsviz.charts.layout.fonts import Type
from lsviz.charts.layout.legend import is_named
from lsviz.charts.layout.panels import Layout, lay_out
from lsviz.charts.parts import Box, Chart, Mark, Panel, Space
from lsviz.charts.pictures.greys import in_greys
from lsviz.charts.pictures.obstacles import visible_rows
from lsviz.charts.pictures.point_labels import point_labels
from lsviz.charts.pictures.result_box import ResultBox, over_space, with_box
from lsviz.charts.plotly.point_traces import marker_size, placeable
from lsviz.charts.stage import Stage
from lsviz.charts.styles import FIT, GUESS, QUIET, RESIDUAL, WALK
from lsviz.charts.views.fit_marks import MOST_STICKS
from lsviz.charts.views.means import shows_means
from lsviz.documents.study import Study
from lsviz.wording import counted

PIXELS_IN_A_POINT = 96 / 72
_CURVE_WIDTH = 1.9
_OVER_RESIDUALS = (3, 1)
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


def finished(
    stage: Stage, texts: list[str], chart: Chart, area: Box, type: Type, scale: float = 1, inset: float = 0
) -> Finished:
    """Laid out, with a box of the `texts` and the labels of points. A left `inset` is for a 3D view."""
    study, figure, box = stage.study, stage.view.figure, None
    if texts and not inset:
        # Room is made wherever the box has been dragged, so that the axes hold still under it.
        is_held = figure.limits_of(study.spec.y).high is not None or stage.framing.zoomed
        chart, layout, box = with_box(texts, chart, area, type, len(study.axes) < 2 and not is_held)
    else:
        layout = lay_out(chart, area, type, inset)
        box = over_space(texts, layout) if texts else None
    box = box.moved(figure.box) if box and figure.box else box
    radius = marker_size(chart.panels[0], scale) / 2
    notes = point_labels(study, chart, layout, radius, [box.box] if box else [])
    return Finished(chart, layout, [*notes, *([box.annotation(area)] if box else [])], box)


def cropped(charts: list[Chart | Space]) -> list[str]:
    """Limits and a zoom must not hide a point without a word."""
    hidden = set[int]()
    for panel in (panel for chart in charts if isinstance(chart, Chart) for panel in chart.panels):
        if panel.points:
            outside = placeable(panel, panel.points)
            outside[visible_rows(panel)] = False
            hidden.update(np.flatnonzero(outside).tolist())
    return [f"{counted(len(hidden), 'point')} outside the axes"] * bool(hidden)


def marker_key(study: Study) -> list[str]:
    fit, document = study.fit, study.document
    plate = document.plate  # Its other wells have no concentration to be drawn at.
    drawn = study.shown & plate.holding(study.shown.size, "standard") if plate else study.shown
    are_hollow = fit is not None and int(drawn.sum()) > fit.n + fit.missing.size
    are_diamonds = bool(document.edits.altered_rows(document.table))
    return [
        *["Points are means, with bars of ± one standard deviation."] * shows_means(study),
        *["Hollow points were not fitted."] * are_hollow,
        *["Diamonds were edited or added."] * are_diamonds,
    ]


def _for_print(stage: Stage, chart: Chart) -> Chart:
    size, panels = stage.view.figure.marker_size, []
    has_errors = any(mark.role == "error" for mark in chart.panels[0].marks)
    # Nobody can drag a handle here, and a stick to the curve would pass for an error bar.
    gone = ("handle", "residual") if has_errors else ("handle",)
    for panel in chart.panels:
        marks = [_named(mark) for mark in panel.marks if mark.role not in gone]
        marks = [_curve(m, any(map(is_named, marks))) if m.role == "curve" else m for m in marks]
        marks.sort(key=lambda mark: mark.role == "error")
        points = panel.points and replace(panel.points, size=size and size * PIXELS_IN_A_POINT)
        own = replace(panel, marks=marks, points=points)
        panels.append(_residuals(stage, own) if any(mark.role == "bar" for mark in marks) else own)
    return replace(chart, panels=panels, rows=_OVER_RESIDUALS if len(chart.rows) == 2 else chart.rows)


def _named(mark: Mark) -> Mark:
    name = mark.text or _NAMES.get(mark.role, "")
    if mark.role in ("squares", "miss"):
        whose = _WHOSE.get(mark.colour or FIT, "the fit")
        name = f"{'squared ' * (mark.role == 'squares')}residuals of {whose}"
    return structs.replace(mark, text=name)


def _curve(mark: Mark, has_legend: bool) -> Mark:
    """Alone it needs no legend, and a group's is named with its points."""
    return structs.replace(mark, text="best fit" * (has_legend and not mark.colour), width=_CURVE_WIDTH)


def _residuals(stage: Stage, panel: Panel) -> Panel:
    """With uncertainties they are dots with error bars, which show whether they are as large as expected."""
    fit, marks, reach = stage.fit, panel.marks, panel.y.range[1]
    if fit and fit.sigma is not None and fit.n <= MOST_STICKS:
        bars = [mark for mark in marks if mark.role == "bar"]
        marks = [mark for mark in marks if mark.role != "bar"]
        for bar, (colour, own) in zip(bars, stage.by_colour(fit), strict=True):
            middle, sigma = fit.residuals[own], fit.sigma[own]
            if not np.array_equal(bar.y if bar.y2 is None else bar.y2, middle):  # Merged into strips.
                marks.append(bar)
                continue
            marks += [
                Mark(
                    "error", "whiskers", bar.x, middle - sigma, y2=middle + sigma, colour=colour or RESIDUAL
                ),
                Mark("dot", "dots", bar.x, middle, colour=colour or RESIDUAL, width=5),
            ]
        reach = 1.1 * float((np.abs(fit.residuals) + fit.sigma).max())
    # A round number must lie well out along so short an axis, or only its 0 has room for a label.
    rounds = 10.0 ** np.floor(np.log10(reach)) * np.array([1, 2, 5, 10])
    reach = max(reach, 1.1 * float(rounds[rounds >= 0.6 * reach][0]))
    return replace(panel, marks=marks, y=replace(panel.y, range=(-reach, reach)))
