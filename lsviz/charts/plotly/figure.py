"""A chart as a Plotly figure: plain dictionaries, since building `go.Figure` takes longer than a fit."""

import html
import re
from typing import Any

import numpy as np

from lsviz.arrays import Vector
from lsviz.charts.layout.labels import Label
from lsviz.charts.layout.panels import STANDOFF, Layout, Side
from lsviz.charts.layout.wrapping import Block
from lsviz.charts.parts import Axis, Box, Chart
from lsviz.formulas.symbols import RAISED, UNRAISED

Figure = dict[str, Any]

CONFIG = {"showSendToCloud": False, "displayModeBar": False, "displaylogo": False, "showTips": False}

_POWER = re.compile(f"(?<=10)[{RAISED}]+$")
_LOWERED = str.maketrans(RAISED, UNRAISED.replace("-", "−"))


def plain(text: str) -> str:
    """Users' text, safe from Plotly's HTML, its %{templates} and its $LaTeX$."""
    return html.escape(text, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def plain_in_3d(text: str) -> str:
    """3D text has no templates or LaTeX, and decodes only a few entities."""
    return html.escape(text, quote=False)


def along(axis: Axis, values: Vector) -> list[Any]:
    """Dates go as text, because Plotly reads a number on a date axis in the browser's time zone."""
    if axis.kind != "date":
        return list(values.tolist())
    dates = np.datetime_as_string(np.round(values).astype("datetime64[ms]"))
    return [None if date == "NaT" else date for date in dates.tolist()]


def broken(start: Vector, end: Vector) -> Vector:
    """Separate segments as one line with gaps."""
    return np.column_stack([start, end, np.full(start.size, np.nan)]).ravel()


def axis_names(chart: Chart) -> list[tuple[str, str]]:
    """Plotly's names for each panel's axes: x and y, x2 and y2, and so on."""
    return [(f"x{n}", f"y{n}") for n in ["", *range(2, len(chart.panels) + 1)]]


def lines(block: Block) -> str:
    return "<br>".join(map(plain, block.lines))


def plotly_layout(chart: Chart, layout: Layout) -> dict[str, Any]:
    """Plotly is left nothing to decide. Its "paper" is the layout's box, with no margin around it."""
    box, key = layout.box, layout.legend
    result: dict[str, Any] = {
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0, "autoexpand": False},
        "font": {"family": layout.type.font.family, "size": layout.type.size},
        "hovermode": "closest",
        "dragmode": False,
        "showlegend": bool(key.names),
        "legend": {"x": _across(key.left, box), "y": _up(key.top, box), "xanchor": "left", "yanchor": "top"}
        | {"orientation": "h" if key.columns > 1 else "v", "maxheight": box.height}
        | {"font": {"size": key.type.size}, "itemclick": False, "itemdoubleclick": False}
        | (
            {"entrywidthmode": "fraction", "entrywidth": key.cell / box.width}
            if key.cell and key.columns > 1
            else {}
        ),
    }
    leaders: dict[str, str] = {}
    for panel, placed, (x, y) in zip(chart.panels, layout.panels, axis_names(chart), strict=True):
        own = placed.box
        across = axis_range(panel.x) | _side(panel.x, placed.x, layout, 0)
        across |= {"domain": [_across(own.left, box), _across(own.right, box)], "anchor": y}
        up = axis_range(panel.y) | _side(panel.y, placed.y, layout, placed.indent)
        up |= {"domain": [_up(own.bottom, box), _up(own.top, box)], "anchor": x}
        for axis, name, shared in ((across, x, panel.x.key), (up, y, panel.y.key)):
            if leaders.setdefault(name[0] + shared, name) != name:
                axis["matches"] = leaders[name[0] + shared]
        result[f"xaxis{x[1:]}"] = across
        result[f"yaxis{y[1:]}"] = up
    return result


def annotation(label: Label, paper: Box) -> dict[str, Any]:
    return {
        "text": plain(label.text),
        "font": {"size": label.size, "weight": 600},
        "showarrow": False,
        "xref": "paper",
        "x": _across(label.x, paper),
        "xanchor": "left",
        "yref": "paper",
        "y": _up(label.y, paper),
        "yanchor": "middle",
        "borderpad": 0,
        "borderwidth": 0,
    }


def _across(x: float, paper: Box) -> float:
    return min((x - paper.left) / paper.width, 1)


def _up(y: float, paper: Box) -> float:
    return max((paper.bottom - y) / paper.height, 0)


def axis_range(axis: Axis) -> dict[str, Any]:
    ends = np.array(axis.range, dtype=float)
    return {
        "type": axis.kind,
        "range": along(axis, np.log10(ends) if axis.kind == "log" else ends),
        "autorange": False,
        # For tooltips, and a 3D view's ticks. Money and counts read better in full.
        "exponentformat": "none" if 1 <= np.abs(ends).max() < 1e9 and axis.kind == "linear" else "power",
        "separatethousands": bool(np.abs(ends).max() >= 1e4),
    }


def _side(axis: Axis, side: Side, layout: Layout, indent: float) -> dict[str, Any]:
    ticks, title = side.ticks, side.title
    texts = [lines(label) or " " for label in ticks.labels]
    return {
        "title": {
            "text": lines(title),
            "font": {"size": title.type.size},
            "standoff": indent + STANDOFF * title.type.size,
        },
        "showticklabels": side.labelled,
        "tickvals": along(axis, np.array(ticks.values, dtype=float)),
        "ticktext": texts if axis.names else list(map(raised, texts)),
        "tickfont": {"size": ticks.labels[0].type.size if ticks.labels else layout.type.size},
        "tickangle": -90 * ticks.turned,
        "ticklabeloverflow": "allow",
    }


def raised(tick: str) -> str:
    """Few fonts have every raised digit."""
    return _POWER.sub(lambda power: f"<sup>{power[0].translate(_LOWERED)}</sup>", tick)
