"""A 3D view's surfaces and lines as flat marks, which follow a drag many times faster than WebGL does."""

from dataclasses import replace
from typing import Any

import numpy as np

from lsviz.arrays import Matrix, Vector
from lsviz.charts.layout.labels import Label
from lsviz.charts.layout.space import SpaceLayout
from lsviz.charts.layout.wrapping import fitted
from lsviz.charts.parts import Axis, Mark, Space

_FLAT = 1e-4  # Of the height. A surface that bends less is drawn as one piece.


def shares(axis: Axis, values: Any) -> Vector:
    """Of a trace's values, which hold dates as text."""
    numbers = np.asarray(values)
    if numbers.dtype.kind in "OU":
        dates = numbers.astype("datetime64[ms]")
        numbers = np.where(np.isnat(dates), np.nan, dates.astype(float))
    return axis.shares(numbers)


def places(space: Space, coordinates: Any) -> Matrix:
    return np.column_stack([shares(*pair) for pair in zip(space.axes, coordinates, strict=True)])


def flat_marks(space: Space, layout: SpaceLayout) -> list[Mark]:
    """In pixels. What lies outside the axes is cut off, as Plotly cuts it."""
    marks = []
    for trace in space.traces:
        if trace["type"] == "surface":
            x, y = layout.pixels(_facets(space, trace)).round(1).T
            marks.append(Mark("sheet", "area", x, y, colour=trace["colorscale"][0][1]))
        elif trace["mode"] == "lines":
            ends = places(space, (trace[name] for name in "xyz"))
            ends[(np.abs(ends[:, :2] - 0.5) > 0.5).any(axis=1)] = np.nan
            x, y = layout.pixels(ends.clip(0, 1)).round(1).T
            marks.append(Mark("residual", "line", x, y, colour=trace["line"]["color"]))
    if space.pointed:
        x, y = layout.pixels(places(space, space.pointed.at)).T
        marks.append(Mark("held", "dots", x, y))
    return marks


def point_label(space: Space, layout: SpaceLayout) -> list[Label]:
    """Above the point under the pointer or in hand, since no axis is near enough to read it from."""
    if not space.pointed or not np.isfinite(at := layout.pixels(places(space, space.pointed.at))[0]).all():
        return []
    box, em = layout.box, layout.type.size
    block = fitted(space.pointed.text, replace(layout.type, bold=True), box.width - em)
    x = max(min(at[0] + em, box.right - block.width - em / 2), em / 2)
    return [
        Label("point", line, x, at[1] + (1.3 if at[1] < 2 * em else -1.3) * em, em) for line in block.lines
    ]


def _facets(space: Space, surface: dict[str, Any]) -> Matrix:
    """The outline of each piece, then a row of NaN."""
    x, y, z = (shares(axis, surface[name]) for axis, name in zip(space.axes, "xyz", strict=True))
    mesh = np.stack([*np.meshgrid(x, y), z], axis=-1)
    bends = (np.diff(z, 2, axis=0), np.diff(z, 2, axis=1), np.diff(np.diff(z, axis=0), axis=1))
    if all((np.abs(bend) < _FLAT / len(z)).all() for bend in bends):
        mesh = mesh[:: len(y) - 1, :: len(x) - 1]
    else:
        mesh = mesh[_every_other(len(y))][:, _every_other(len(x))]
    starts = np.stack([mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]], axis=2).reshape(-1, 4, 3)
    starts = starts[np.isfinite(starts).all(axis=(1, 2))]
    runs = np.roll(starts, -1, axis=1) - starts
    # Each side keeps the part between the floor and the top, and those parts joined up are the piece's.
    crossings = (np.array([0, 1]) - starts[..., 2:]) / np.where(runs[..., 2:] == 0, 1e-300, runs[..., 2:])
    kept = np.sort(crossings.clip(0, 1))
    ends = starts[:, :, None] + kept[..., None] * runs[:, :, None]
    inside = np.repeat(kept[..., 0] < kept[..., 1], 2, axis=1)
    ends = np.concatenate([ends.reshape(-1, 8, 3), np.full((len(ends), 1, 3), np.nan)], axis=1)
    inside[:, 1:] &= ~(inside[:, :-1] & (np.abs(np.diff(ends[:, :8], axis=1)) < 1e-9).all(axis=2))
    return np.asarray(ends[np.column_stack([inside, inside.any(axis=1)])])


def _every_other(count: int) -> list[int]:
    return [*range(0, count - 1, 2), count - 1]
