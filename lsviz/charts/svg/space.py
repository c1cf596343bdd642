"""A 3D view as SVG: the grid on its three far walls, its flattened marks, and its points."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np
from markupsafe import Markup

from lsviz.charts.layout.space import SpaceLayout, bearings
from lsviz.charts.layout.ticks import share_along
from lsviz.charts.parts import Space
from lsviz.charts.plotly.flattened import flat_marks, places
from lsviz.charts.svg.shapes import mark_path, markers, rules, words

_GROWTH, _LARGEST = 1.9, 12  # WebGL draws a marker about this much larger than it is asked to.


def deep_chart(space: Space, layout: SpaceLayout) -> Iterator[Markup]:
    yield rules(_grid(layout), 0.35)
    yield from map(mark_path, flat_marks(space, layout))
    for trace in space.traces:
        if trace.get("mode") == "markers":
            at = places(space, (trace[name] for name in "xyz"))
            at[(np.abs(at - 0.5) > 0.5).any(axis=1)] = np.nan
            size = np.minimum(_GROWTH * np.array(trace["marker"]["size"]), _LARGEST).round(1).tolist()
            x, y = layout.pixels(at).T
            yield from markers(x, y, trace["marker"] | {"size": size})
    for each in layout.captions:
        yield words(each.text, each.x, each.y, each.size, "middle", each.turn)


def _grid(layout: SpaceLayout) -> Iterator[list[float]]:
    far = bearings(layout.angle, layout.sides)[2] < 0
    for wall, marked, along in permutations(range(3)):
        shares = [share_along(layout.axes[marked], value) for value in layout.ticks[marked].values]
        for share in (*shares, *[far[marked]] * (wall < marked)):
            ends = np.empty((2, 3))
            ends[:, wall], ends[:, marked], ends[:, along] = far[wall], share, (0, 1)
            yield layout.pixels(ends).ravel().tolist()
