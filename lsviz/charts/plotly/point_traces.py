"""The data's Plotly traces: every point, or for a large table their density and the extreme ones."""

from typing import Any

import numpy as np

from lsviz.arrays import Mask, Rows
from lsviz.charts.axes import spread
from lsviz.charts.layout.legend import group_names, is_named
from lsviz.charts.layout.panels import Layout
from lsviz.charts.parts import Chart, Panel, Points
from lsviz.charts.plotly.figure import Figure, along, axis_names, legend_entry, lines, plain, plotly_layout
from lsviz.charts.styles import DATA, GUESS, QUIET, group_colour, group_symbol
from lsviz.charts.views.strips import crowd
from lsviz.documents.levels import levels

MOST_POINTS = 20_000
_MOST_IN_SVG = 2_000
# In the colour, since each marker with an opacity of its own slows every frame.
_SEE_THROUGH = "d9"
_MOST_EXTREMES = 500
_ENTRY: dict[str, Any] = {"type": "scatter", "mode": "markers", "x": [None], "y": [None], "showlegend": True}


def base_figure(chart: Chart, layout: Layout, scale: float = 1.0) -> Figure:
    """The axes, points and legend, without the marks. `scale` enlarges the points for a room."""
    traces = []
    for panel, (x, y) in zip(chart.panels, axis_names(chart), strict=True):
        own: list[dict[str, Any]] = [{"type": "scatter", "x": [], "y": []}]  # Plotly drops unused axes.
        if panel.points:
            own = _point_traces(panel, panel.points, scale)
            own[-1]["uid"] = f"points{x[1:]}"
        traces += [trace | {"xaxis": x, "yaxis": y, "showlegend": False} for trace in own]
    return {"data": [*traces, *legend_traces(chart, layout, scale)], "layout": plotly_layout(chart, layout)}


def legend_traces(chart: Chart, layout: Layout, scale: float = 1.0) -> list[dict[str, Any]]:
    looks: dict[str, dict[str, Any]] = {}
    for panel in chart.panels:
        looks |= _group_entries(panel.points, scale)
        looks |= {mark.text: legend_entry(mark) for mark in panel.marks if is_named(mark)}
    entries = [looks[name] | {"name": lines(block) or " "} for name, block in layout.legend.names.items()]
    if unlisted := layout.legend.unlisted:
        entries.append(_ENTRY | {"name": f"and {unlisted} more", "marker": {"color": "rgba(0,0,0,0)"}})
    return entries


def _point_traces(panel: Panel, points: Points, scale: float) -> list[dict[str, Any]]:
    """The last is the markers, which are the points that can be picked up."""
    placeable = _placeable(panel, points)
    if np.count_nonzero(placeable) <= MOST_POINTS:
        return [_markers(panel, points, np.flatnonzero(placeable), scale)]
    counts, extreme = crowd(panel, points, placeable)
    touched = np.array(sorted(points.altered), dtype=np.intp)
    rows = np.union1d(extreme[:: 1 + extreme.size // _MOST_EXTREMES], touched[placeable[touched]])
    return [_density(panel, counts), _markers(panel, points, rows, scale)]


def marker_style(points: Points, rows: Rows, scale: float = 1.0) -> dict[str, Any]:
    """Shape and colour say the group; a diamond is an altered point, and a hollow one is not fitted."""
    size = scale * (10 if rows.size <= 100 else 7 if rows.size <= 600 else 4.5)
    used = np.zeros(points.shown.size, dtype=bool)
    used[points.used] = True
    style = {"size": size, "line": {"width": 0}, "color": DATA + _SEE_THROUGH}
    if points.groups is None and not points.altered and used[rows].all():
        return style
    index = [0] * rows.size if points.groups is None else levels(points.groups).index[rows].tolist()
    colours, symbols, sizes, outlines = [], [], [], []
    for row, group, solid in zip(rows.tolist(), index, used[rows].tolist(), strict=True):
        altered = row in points.altered
        colours.append(
            GUESS if altered and points.groups is None else QUIET if group < 0 else group_colour(group)
        )
        symbols.append(("diamond" if altered else group_symbol(max(group, 0))) + ("" if solid else "-open"))
        sizes.append(max(size, 9 * scale) if altered else size)
        outlines.append(0 if solid else 1.75)
    return style | {
        "color": [colour + _SEE_THROUGH for colour in colours],
        "symbol": symbols,
        "size": sizes,
        "opacity": 1,  # Plotly takes a list of sizes for a bubble chart, and would dim it.
        "line": {"width": outlines},
    }


def _placeable(panel: Panel, points: Points) -> Mask:
    ok: Mask = points.shown & np.isfinite(points.x) & np.isfinite(points.y)
    for axis, values in ((panel.x, points.x), (panel.y, points.y)):
        if axis.kind == "log":
            ok &= values > 0
    return ok


def _markers(panel: Panel, points: Points, rows: Rows, scale: float) -> dict[str, Any]:
    place = "%{y}" if panel.x.names else "%{x}, %{y}"
    trace = {
        "type": "scatter" if rows.size <= _MOST_IN_SVG else "scattergl",
        "mode": "markers",
        "x": along(panel.x, points.x[rows]),
        "y": along(panel.y, points.y[rows]),
        "customdata": (rows + 1).tolist(),
        "marker": marker_style(points, rows, scale),
        "hovertemplate": f"Row %{{customdata}}<br>{place}<extra></extra>",
    }
    if points.labels is not None:
        trace["text"] = [plain(label or "") for label in points.labels[rows]]
        trace["hovertemplate"] = f"Row %{{customdata}}: %{{text}}<br>{place}<extra></extra>"
    return trace


def _group_entries(points: Points | None, scale: float) -> dict[str, dict[str, Any]]:
    return {
        name: _ENTRY | {"marker": {"color": group_colour(i), "symbol": group_symbol(i), "size": 9 * scale}}
        for i, name in enumerate(group_names(points))
    }


def _density(panel: Panel, counts: Rows) -> dict[str, Any]:
    tall, wide = counts.shape
    shades = np.ceil(20 * np.sqrt(counts / max(counts.max(), 1))).astype(int)
    return {
        "type": "heatmap",
        "x": along(panel.x, spread(panel.x, wide + 1)),
        "y": along(panel.y, spread(panel.y, tall + 1)),
        "z": shades.tolist(),
        "colorscale": [[0, f"{DATA}00"], [0.05, f"{DATA}30"], [1, DATA]],
        "showscale": False,
        "hoverinfo": "skip",
    }
