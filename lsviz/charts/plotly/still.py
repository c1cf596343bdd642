"""A chart as one finished Plotly figure, marks and all, for tabs, reports and pictures."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lsviz.charts.layout.fonts import Type
from lsviz.charts.layout.labels import labels
from lsviz.charts.layout.panels import Layout, lay_out
from lsviz.charts.layout.space import lay_out_space
from lsviz.charts.parts import Box, Chart, Mark, Panel, Space
from lsviz.charts.plotly.figure import (
    Figure,
    along,
    annotation,
    axis_names,
    broken,
    plotly_layout,
)
from lsviz.charts.plotly.point_traces import base_figure, cap_size, dashes, legend_traces
from lsviz.charts.plotly.traces3d import still_space, turnable_space
from lsviz.charts.styles import STYLES

_Finished = tuple[Chart, Layout, list[dict[str, Any]]]  # The last are annotations.
_WIDTHS = (170, 220, 280, 350, 450, 600, 800)


def still_figure(chart: Chart, layout: Layout, scale: float = 1.0) -> Figure:
    """It takes its theme from `styles.template`. Squares are left out: they exist only in pixels."""
    figure = base_figure(chart, layout, scale)
    figure["layout"]["annotations"] = _words(chart, layout)
    under: list[dict[str, Any]] = []
    over: list[dict[str, Any]] = []
    for panel, (x, y) in zip(chart.panels, axis_names(chart), strict=True):
        for mark in panel.drawn_marks():
            if mark.shape != "squares":
                trace = _trace(panel, mark, scale) | {"xaxis": x, "yaxis": y}
                (over if STYLES[mark.role].front else under).append(trace)
    return figure | {"data": [*under, *figure["data"], *over]}


def _words(chart: Chart, layout: Layout) -> list[dict[str, Any]]:
    return [annotation(label, layout.box) for label in labels(chart, layout)]


def _bare(chart: Chart, box: Box, type: Type) -> _Finished:
    return chart, lay_out(chart, box, type), []


def at_any_width(
    chart: Chart | Space, height: float, type: Type, finish: Callable[[Chart, Box, Type], _Finished] = _bare
) -> dict[str, Any]:
    """For a page that cannot ask Python: it stretches the widest of the `settings` that it has room for."""
    if isinstance(chart, Space):
        spaces = (lay_out_space(chart.axes, chart.angle, Box(0, 0, w, height), type) for w in _WIDTHS)
        views = [
            {"width": each.box.width, "legend": [], "layout": turnable_space(chart, each)["layout"]}
            | {"untouched": still_space(chart, each)["layout"]}
            for each in spaces
        ]
        return {"data": chart.traces, "settings": views}
    sizes = [finish(chart, Box(0, 0, width, height), type) for width in _WIDTHS]
    data = [trace for trace in still_figure(chart, sizes[0][1])["data"] if not trace["showlegend"]]
    settings = [
        {"width": layout.box.width, "legend": legend_traces(own, layout)}
        | {"layout": plotly_layout(own, layout) | {"annotations": [*_words(own, layout), *notes]}}
        for own, layout, notes in sizes
    ]
    return {"data": data, "settings": settings}


def _trace(panel: Panel, mark: Mark, scale: float) -> dict[str, Any]:
    style = STYLES[mark.role]
    colour, width = mark.colour or style.colour, scale * (mark.width or style.width)
    x, y = mark.x, mark.y
    if mark.y2 is not None:
        x, y = broken(x, x if mark.x2 is None else mark.x2), broken(y, mark.y2)
    trace = {
        "type": "scatter",
        "x": along(panel.x, x),
        "y": along(panel.y, np.where(np.isfinite(y), y, np.nan)),
        "opacity": style.opacity,
        "hoverinfo": "skip",
        "showlegend": False,
    }
    if mark.shape == "dots":
        return trace | {"mode": "markers", "marker": {"color": colour, "size": width}}
    trace |= {
        "mode": "lines",
        "line": {"color": colour, "width": width, "dash": dashes(mark, scale)},
    }
    if mark.shape == "whiskers":
        cap = {"symbol": "line-ew" if mark.x2 is None else "line-ns", "size": cap_size(panel, scale)}
        trace |= {"mode": "lines+markers", "marker": cap | {"line": {"color": colour, "width": width}}}
    if mark.shape == "area":
        trace |= {"fill": "toself", "fillcolor": f"rgba{(*bytes.fromhex(colour[1:]), style.fill)}"}
    return trace
