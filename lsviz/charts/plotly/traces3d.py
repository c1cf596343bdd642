"""A 3D view as a Plotly figure, and the kinds of trace that it is made of."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lsviz.arrays import Matrix, Vector
from lsviz.charts.layout.space import SpaceLayout, bearings
from lsviz.charts.layout.wrapping import fitted
from lsviz.charts.parts import Axis, Box, Space
from lsviz.charts.plotly.figure import Figure, along, axis_range, broken, plain, plain_in_3d, raised

Trace = dict[str, Any]

_DISTANCE = 10  # Of the eye. Without perspective it need only be outside the view.


def space_figure(space: Space, layout: SpaceLayout, paper: Box | None = None) -> Figure:
    """Without its words. `paper` is the whole figure's box, if the view takes only a part of it."""
    box, paper = layout.box, paper or layout.box
    across = [(side - paper.left) / paper.width for side in (box.left, box.right)]
    up = [(paper.bottom - side) / paper.height for side in (box.bottom, box.top)]
    scene = viewport(layout) | {"aspectmode": "manual", "dragmode": False, "domain": {"x": across, "y": up}}
    for name, axis, marked in zip("xyz", space.axes, layout.ticks, strict=True):
        grid = {"tickvals": along(axis, np.array(marked.values, dtype=float)), "showticklabels": False}
        scene[f"{name}axis"] = axis_range(axis) | grid | {"title": {"text": ""}}
    margin = {"l": 0, "r": 0, "t": 0, "b": 0}
    return {"data": space.traces, "layout": {"scene": scene, "margin": margin, "showlegend": False}}


def viewport(layout: SpaceLayout) -> dict[str, Any]:
    """Plotly's unit, without perspective, is half the height of the view."""
    box, (right, up, back) = layout.box, bearings(layout.angle, layout.sides)
    unit = box.height / 2
    x, y = (layout.middle - (box.left + box.width / 2, box.top + unit)) / unit
    centre = y * up - x * right
    camera = {"eye": centre + _DISTANCE * back, "center": centre, "up": np.array([0, 0, 1])}
    return {
        "camera": {name: _named(each) for name, each in camera.items()}
        | {"projection": {"type": "orthographic"}},
        "aspectratio": _named(layout.sides / unit),
    }


def still_space(space: Space, layout: SpaceLayout, paper: Box | None = None) -> Figure:
    """With its words, which stay with it if the figure is made wider."""
    paper = paper or layout.box
    figure, middle = (
        space_figure(space, layout, paper),
        (paper.left + paper.width / 2, paper.top + paper.height / 2),
    )
    figure["layout"]["annotations"] = [
        {
            "text": raised(plain(each.text)) if each.role == "tick" else plain(each.text),
            "textangle": each.turn,
        }
        | {"font": {"size": each.size, "family": layout.type.font.family}, "showarrow": False, "borderpad": 0}
        | {"xref": "paper", "x": 0.5, "xanchor": "center", "xshift": each.x - middle[0]}
        | {"yref": "paper", "y": 0.5, "yanchor": "middle", "yshift": middle[1] - each.y}
        for each in layout.captions
    ]
    return figure


def turnable_space(space: Space, layout: SpaceLayout) -> Figure:
    """For a page that cannot ask Python: Plotly turns and labels it, with room for any angle."""
    box = layout.box
    sides = layout.sides * min(box.height, 0.72 * box.width) / np.linalg.norm(layout.sides)
    middle = np.array([box.left + box.width / 2, box.top + 0.46 * box.height])
    figure = space_figure(space, replace(layout, sides=sides, middle=middle))
    scene = figure["layout"]["scene"]
    scene["dragmode"] = "turntable"
    for name, axis, side in zip("xyz", space.axes, sides, strict=True):
        title = "".join(fitted(axis.title, layout.type, 0.8 * side).lines)
        scene[f"{name}axis"] = axis_range(axis) | {"title": {"text": plain_in_3d(title)}}
    return figure


def _named(vector: Vector) -> dict[str, float]:
    return dict(zip("xyz", vector.tolist(), strict=True))


def path(points: Matrix, colour: str, width: float) -> Trace:
    """A line through the points, which are rows of x, y and z."""
    return scatter(points.T.tolist()) | _stroke(colour, width)


def scatter(coordinates: Sequence[list[Any]]) -> Trace:
    return {"type": "scatter3d", "hoverinfo": "skip"} | dict(zip("xyz", coordinates, strict=True))


def sticks(axes: Sequence[Axis], points: Sequence[Vector], ends: Vector, colour: str, width: float) -> Trace:
    """Upright, from each point to another height."""
    x, y, z = points
    lines = map(along, axes, (broken(x, x), broken(y, y), broken(z, ends)))
    return scatter(list(lines)) | _stroke(colour, width)


def sheet(x: Sequence[Any], y: Sequence[Any], heights: Matrix, colour: str, opacity: float) -> Trace:
    return {
        "type": "surface",
        "x": list(x),
        "y": list(y),
        "z": heights.tolist(),
        "colorscale": [[0, colour], [1, colour]],
        "opacity": opacity,
        "showscale": False,
        "hoverinfo": "skip",
        "contours": {name: {"highlight": False} for name in "xyz"},
    }


def _stroke(colour: str, width: float) -> Trace:
    return {"mode": "lines", "line": {"color": colour, "width": width}}
