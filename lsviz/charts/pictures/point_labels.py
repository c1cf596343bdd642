"""Labels on chosen points, each on the side where it covers least."""

import math
from itertools import product
from typing import Any

import numpy as np

from lsviz.charts.layout.panels import Layout
from lsviz.charts.layout.wrapping import fitted
from lsviz.charts.parts import Axis, Box, Chart
from lsviz.charts.pictures.obstacles import POINT, Obstacles, point_pixels, visible_rows
from lsviz.charts.plotly.figure import along, lines
from lsviz.documents.study import Study
from lsviz.documents.table import cell_text, is_text

ROW_NUMBER = ""
_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
_FURTHER = (0, 1.2, 2.5, 4.5)  # In ems. A label that is not next to its point has a line to it.
_DIGITS = 6


def label_column(study: Study) -> str:
    """The chosen column, or else the first that names the rows, or else their numbers."""
    chosen = study.document.view.figure.label_by
    if chosen == ROW_NUMBER or chosen in study.columns:
        return chosen or ROW_NUMBER
    spare = (
        name for name, cells in study.columns.items() if is_text(cells) and name not in study.spec.inputs
    )
    return next(spare, ROW_NUMBER)


def usual_label(study: Study, row: int) -> str:
    column = label_column(study)
    return (column and cell_text(study.columns[column], row, _DIGITS)) or f"row {row + 1}"


def point_labels(
    study: Study, chart: Chart, layout: Layout, radius: float, taken: list[Box]
) -> list[dict[str, Any]]:
    """Annotations for the first panel. `radius` is a marker's, and they keep clear of what is `taken`."""
    panel, room, type = chart.panels[0], layout.panels[0].box, layout.type.times(0.9)
    chosen = dict(study.document.view.figure.labels)
    if not (chosen and panel.points):
        return []
    rows, obstacles, taken = (
        np.intersect1d(list(chosen), visible_rows(panel)),
        Obstacles(panel, room),
        [*taken],
    )
    notes = []
    for row, (x, y) in zip(rows.tolist(), point_pixels(panel, room, rows).T.tolist(), strict=True):
        words = fitted(chosen[row] or usual_label(study, row), type, max(0.3 * room.width, 5 * type.size), 3)
        tries = []
        for further, (right, down) in product(_FURTHER, _SIDES):
            gap = (radius + (0.3 + further) * type.size) / math.hypot(right, down)
            shift = right * (gap + words.width / 2), down * (gap + words.height / 2)
            box = Box(
                x + shift[0] - words.width / 2, y + shift[1] - words.height / 2, words.width, words.height
            )
            clashes = 100 * (not room.holds(box)) + 10 * sum(map(box.meets, taken))
            tries.append(
                (
                    POINT * clashes + obstacles.cost(box, radius / math.sqrt(2)) + further / 2,
                    further,
                    shift,
                    box,
                )
            )
        _, further, shift, box = min(tries, key=lambda each: each[0])
        taken.append(box)
        place = {"x": _place(panel.x, panel.points.x[row]), "y": _place(panel.y, panel.points.y[row])}
        leader = {"ax": shift[0], "ay": shift[1], "arrowhead": 0, "arrowwidth": 0.75, "standoff": radius}
        look = {"text": lines(words), "font": {"size": type.size}, "borderpad": 0, "showarrow": bool(further)}
        aside = leader if further else {"xshift": shift[0], "yshift": -shift[1]}
        notes.append(
            {"xref": "x", "yref": "y", "xanchor": "center", "yanchor": "middle"} | place | look | aside
        )
    return notes


def _place(axis: Axis, value: float) -> Any:
    return math.log10(value) if axis.kind == "log" else along(axis, np.array([value]))[0]
