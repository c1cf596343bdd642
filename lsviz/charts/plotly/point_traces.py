"""The data's Plotly traces: every point, or for a large table their density and the extreme ones."""

from typing import Any

import numpy as np

from lsviz.arrays import Mask, Rows
from lsviz.charts.axes import spread
from lsviz.charts.layout.legend import group_names, is_named
from lsviz.charts.layout.panels import Layout
from lsviz.charts.parts import Chart, Mark, Panel, Points
from lsviz.charts.plotly.figure import Figure, along, axis_names, lines, plain, plotly_layout
from lsviz.charts.styles import DATA, GUESS, QUIET, STYLES, group_colour, group_symbol
from lsviz.charts.views.strips import crowd
from lsviz.documents.levels import levels

MOST_POINTS = 20_000
_MOST_IN_SVG = 2_000
# In the colour, since each marker with an opacity of its own slows every frame.
_SEE_THROUGH, _PALE = "d9", "8c"
_OVER_ERRORS = 7.5  # A marker's size.
BLACK = "#000000"
_SHADES = (BLACK, "#b4b4b4", "#646464", "#dcdcdc")
_DASHES = ("", "9,5", "2.5,4", "12,4,2.5,4", "5,3", "18,5", "10,3,2.5,3,2.5,3", "2.5,9")
_EDGE = 0.7  # Around a grey marker.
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
        looks |= {mark.text: _mark_entry(mark, panel, scale) for mark in panel.marks if is_named(mark)}
    entries = [looks[name] | {"name": lines(block) or " "} for name, block in layout.legend.names.items()]
    if unlisted := layout.legend.unlisted:
        entries.append(_ENTRY | {"name": f"and {unlisted} more", "marker": {"color": "rgba(0,0,0,0)"}})
    return entries


def group_shade(index: int) -> str:
    """With the seven symbols, these keep 28 groups apart."""
    return _SHADES[index % len(_SHADES)]


def group_dash(index: int) -> str:
    return _DASHES[index % len(_DASHES)]


def dashes(mark: Mark, scale: float) -> str:
    return _pattern(STYLES[mark.role].dash if mark.dash is None else mark.dash, scale)


def marker_size(panel: Panel, scale: float) -> float:
    """Smaller under error bars, which it would swallow."""
    points = panel.points
    if points is None:
        return _OVER_ERRORS * scale
    usual = _usual_size(np.count_nonzero(points.shown))
    return points.size or scale * (min(usual, _OVER_ERRORS) if _has_errors(panel) else usual)


def cap_size(panel: Panel, scale: float) -> float:
    """Plotly draws a line symbol 1.4 times as long as its size, so a cap stands out from its marker."""
    return marker_size(panel, scale) if panel.points else 0.7 * marker_size(panel, scale)


def _point_traces(panel: Panel, points: Points, scale: float) -> list[dict[str, Any]]:
    """The last is the markers, which are the points that can be picked up."""
    shown = placeable(panel, points)
    if np.count_nonzero(shown) <= MOST_POINTS:
        return [_markers(panel, points, np.flatnonzero(shown), scale)]
    counts, extreme = crowd(panel, points, shown)
    touched = np.array(sorted(points.altered), dtype=np.intp)
    rows = np.union1d(extreme[:: 1 + extreme.size // _MOST_EXTREMES], touched[shown[touched]])
    return [
        _density(panel, counts, group_shade(2) if points.in_greys else DATA),
        _markers(panel, points, rows, scale),
    ]


def marker_style(
    points: Points, rows: Rows, scale: float = 1.0, panel: Panel | None = None
) -> dict[str, Any]:
    """Shape and colour say the group; a diamond is an altered point, and a hollow one is not fitted.

    Under a panel's error bars it is pale, so that one which is shorter than the marker still shows.
    """
    size = marker_size(panel, scale) if panel else scale * _usual_size(rows.size)
    is_pale = bool(panel and _has_errors(panel))
    fill = _PALE if is_pale else _SEE_THROUGH
    used = np.zeros(points.shown.size, dtype=bool)
    used[points.used] = True
    if points.groups is None and not points.altered and used[rows].all():
        return {"size": size, "line": {"width": 0}, "color": (BLACK if points.in_greys else DATA) + fill}
    index = [0] * rows.size if points.groups is None else levels(points.groups).index[rows].tolist()
    colours, symbols, sizes, outlines = [], [], [], []
    for row, group, solid in zip(rows.tolist(), index, used[rows].tolist(), strict=True):
        altered = row in points.altered
        colour = GUESS if altered and points.groups is None else QUIET if group < 0 else group_colour(group)
        if points.in_greys:
            colour = group_shade(max(group, 0)) if solid else BLACK
        colours.append(colour + (fill if solid else _SEE_THROUGH))
        symbols.append(("diamond" if altered else group_symbol(max(group, 0))) + ("" if solid else "-open"))
        sizes.append(max(size, 9 * scale) if altered else size)
        outlines.append((_EDGE * scale if points.in_greys else 0) if solid else 1.75)
    return {
        "color": colours,
        "symbol": symbols,
        "size": sizes,
        "opacity": 1,  # Plotly takes a list of sizes for a bubble chart, and would dim it.
        "line": {"width": outlines, "color": BLACK},
    }


def placeable(panel: Panel, points: Points) -> Mask:
    ok: Mask = points.shown & np.isfinite(points.x) & np.isfinite(points.y)
    for axis, values in ((panel.x, points.x), (panel.y, points.y)):
        if axis.kind == "log":
            ok &= values > 0
    return ok


def _usual_size(count: int | np.integer) -> float:
    return 10 if count <= 100 else 7 if count <= 600 else 4.5


def _has_errors(panel: Panel) -> bool:
    return any(mark.role == "error" for mark in panel.marks)


def _pattern(dash: str, scale: float) -> str:
    return ",".join(f"{scale * float(length):.3g}px" for length in dash.split(",")) if dash else "solid"


def _markers(panel: Panel, points: Points, rows: Rows, scale: float) -> dict[str, Any]:
    place = "%{y}" if panel.x.names else "%{x}, %{y}" + " (adjusted)" * bool(panel.adjust)
    trace = {
        "type": "scatter" if rows.size <= _MOST_IN_SVG else "scattergl",
        "mode": "markers",
        "x": along(panel.x, points.x[rows]),
        "y": along(panel.y, points.y[rows]),
        "customdata": (rows + 1).tolist(),
        "marker": marker_style(points, rows, scale, panel),
        "hovertemplate": f"Row %{{customdata}}<br>{place}<extra></extra>",
    }
    if points.labels is not None:
        trace["text"] = [plain(label or "") for label in points.labels[rows]]
        trace["hovertemplate"] = f"Row %{{customdata}}: %{{text}}<br>{place}<extra></extra>"
    return trace


def _group_entries(points: Points | None, scale: float) -> dict[str, dict[str, Any]]:
    entries = {}
    for name, i in group_names(points).items():
        marker = {"color": group_colour(i), "symbol": group_symbol(i), "size": 9 * scale}
        entries[name] = _ENTRY | {"marker": marker}
        if points and points.in_greys:  # Only its dashes tie a curve to its points.
            entries[name] |= {
                "mode": "lines+markers",
                "marker": marker
                | {"color": group_shade(i), "size": 7 * scale, "line": {"width": _EDGE, "color": BLACK}},
                "line": {"color": BLACK, "width": 1.5, "dash": _pattern(group_dash(i), 0.6)},
            }
    return entries


def _mark_entry(mark: Mark, panel: Panel, scale: float) -> dict[str, Any]:
    style = STYLES[mark.role]
    is_each_groups = len({each.colour for each in panel.marks if each.text == mark.text}) > 1
    colour = QUIET if is_each_groups else mark.colour or style.colour
    line = {
        "color": colour,
        "width": min(mark.width or style.width, 2.5),
        "dash": dashes(mark, min(scale, 1)),
    }
    if mark.shape in ("area", "squares"):
        fill = f"rgba{(*bytes.fromhex(colour[1:]), style.fill)}"
        return _ENTRY | {"mode": "lines", "line": line, "fill": "toself", "fillcolor": fill}
    return _ENTRY | {
        "mode": "markers" if mark.shape == "dots" else "lines",
        "marker": {"color": colour},
        "line": line,
    }


def _density(panel: Panel, counts: Rows, colour: str) -> dict[str, Any]:
    tall, wide = counts.shape
    shades = np.ceil(20 * np.sqrt(counts / max(counts.max(), 1))).astype(int)
    return {
        "type": "heatmap",
        "x": along(panel.x, spread(panel.x, wide + 1)),
        "y": along(panel.y, spread(panel.y, tall + 1)),
        "z": shades.tolist(),
        "colorscale": [[0, f"{colour}00"], [0.05, f"{colour}30"], [1, colour]],
        "showscale": False,
        "hoverinfo": "skip",
    }
