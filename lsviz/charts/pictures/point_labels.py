"""Labels on chosen points, each on the side where it covers least."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from lsviz.charts.layout.panels import Layout
from lsviz.charts.layout.wrapping import Block, fitted
from lsviz.charts.parts import Axis, Box, Chart
from lsviz.charts.pictures.obstacles import POINT, Obstacles, point_pixels, visible_rows
from lsviz.charts.plotly.figure import along, lines
from lsviz.documents.point_names import usual_label
from lsviz.documents.study import Study

_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
_FURTHER = (0, 1.2, 2.5, 4.5)  # In ems. A label that is not next to its point has a line to it.
_FOR_A_LINE = 3  # Its cost for each em, against that of covering ink.


def point_labels(
    study: Study, chart: Chart, layout: Layout, radius: float, boxes: list[Box]
) -> list[dict[str, Any]]:
    """Annotations for the first panel, clear of the `boxes`. `radius` is a marker's."""
    panel, room, type = chart.panels[0], layout.panels[0].box, layout.type.times(0.9)
    chosen = dict(study.document.view.figure.labels)
    if not (chosen and panel.points):
        return []
    rows = np.intersect1d(list(chosen), visible_rows(panel))
    places, obstacles, taken, notes = point_pixels(panel, room, rows), Obstacles(panel, room), [*boxes], []

    def cost(each: tuple[float, Box]) -> float:
        further, box = each
        covered = obstacles.cost(box, 0.7 * radius) + 10 * POINT * sum(map(box.meets, taken))
        return covered + _FOR_A_LINE * further

    # Those nearest a corner have the least choice, and so go first.
    middle = np.array([[room.left + room.width / 2], [room.top + room.height / 2]])
    for i in np.argsort(-np.hypot(*(places - middle)), kind="stable").tolist():
        row, (x, y) = int(rows[i]), places[:, i].tolist()
        words = fitted(chosen[row] or usual_label(study, row), type, max(0.3 * room.width, 5 * type.size), 3)
        further, box = min(_around(x, y, words, radius, room), key=cost)
        taken.append(box)
        right, down = box.left + box.width / 2 - x, box.top + box.height / 2 - y
        note = {"xref": "x", "x": _place(panel.x, panel.points.x[row]), "xanchor": "center"}
        note |= {"yref": "y", "y": _place(panel.y, panel.points.y[row]), "yanchor": "middle"}
        note |= {"text": lines(words), "font": {"size": type.size}, "borderpad": 0, "showarrow": further > 0}
        line = {"ax": right, "ay": down, "arrowhead": 0, "arrowwidth": 0.75, "standoff": radius}
        notes.append(note | (line if further else {"xshift": right, "yshift": -down}))
    return notes


def _around(x: float, y: float, words: Block, radius: float, room: Box) -> Iterator[tuple[float, Box]]:
    """The places for a label, each slid inside the room, with how much further off it is than it need be."""
    width, height = words.width, words.height
    for further, (right, down) in product(_FURTHER, _SIDES):
        gap = (radius + (0.25 + further) * words.type.size) / math.hypot(right, down)
        left, top = x - width / 2 + right * (gap + width / 2), y - height / 2 + down * (gap + height / 2)
        left, top = (
            max(min(left, room.right - width), room.left + 4),
            max(min(top, room.bottom - height), room.top),
        )
        yield further, Box(left, top, width, height)


def _place(axis: Axis, value: float) -> Any:
    return math.log10(value) if axis.kind == "log" else along(axis, np.array([value]))[0]
