"""The kinds of Plotly trace that the 3D views are made of."""

from collections.abc import Sequence
from typing import Any

from lsviz.arrays import Matrix, Vector
from lsviz.charts.parts import Axis, Space
from lsviz.charts.plotly.figure import Figure, along, axis_range, broken, plain_in_3d

Trace = dict[str, Any]


def space_figure(space: Space) -> Figure:
    scene: dict[str, Any] = {
        "aspectmode": space.aspect,
        "camera": {"eye": {"x": -1.3, "y": -2.2, "z": 0.6}, "center": {"x": 0, "y": 0, "z": -0.15}},
    }
    for name, axis in zip("xyz", space.axes, strict=True):
        scene[f"{name}axis"] = axis_range(axis) | {"title": {"text": plain_in_3d(axis.title)}}
    # Plotly keeps the user's camera for as long as `uirevision` stays the same.
    revision = "|".join(axis.key for axis in space.axes)
    margin = {"l": 0, "r": 0, "t": 0, "b": 0}
    return {
        "data": space.traces,
        "layout": {"scene": scene, "margin": margin, "showlegend": False, "uirevision": revision},
    }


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
