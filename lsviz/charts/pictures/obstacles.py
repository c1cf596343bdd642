"""Where a panel has ink, so that words can be put where it has none. All is in pixels."""

from collections.abc import Iterator

import numpy as np

from lsviz.arrays import Matrix, Rows, Vector
from lsviz.charts.parts import Box, Mark, Panel

_MOST = 20_000
_STEP = 3  # Between the places that stand for a line.
POINT, LINE, _BAND = 20.0, 1.0, 0.001  # What it costs to cover one such place.


class Obstacles:
    def __init__(self, panel: Panel, box: Box) -> None:
        rows = visible_rows(panel)
        rows = rows[:: 1 + rows.size // _MOST]
        parts = [(point_pixels(panel, box, rows), POINT)]
        for mark in panel.drawn_marks():
            cost = _BAND if mark.shape == "area" and mark.role != "squares" else LINE
            parts += [(places, cost) for places in _ink(mark, panel, box)]
        self._places = np.hstack([places for places, _ in parts])
        self._costs = np.concatenate([np.full(places.shape[1], cost) for places, cost in parts])

    def cost(self, box: Box, clearance: float) -> float:
        x, y = self._places
        across = (x > box.left - clearance) & (x < box.right + clearance)
        return float(self._costs[across & (y > box.top - clearance) & (y < box.bottom + clearance)].sum())


def visible_rows(panel: Panel) -> Rows:
    if (points := panel.points) is None:
        return np.empty(0, dtype=np.intp)
    (left, right), (bottom, top) = panel.x.range, panel.y.range
    inside = (points.x >= left) & (points.x <= right) & (points.y >= bottom) & (points.y <= top)
    return np.flatnonzero(points.shown & inside)


def point_pixels(panel: Panel, box: Box, rows: Rows) -> Matrix:
    points = panel.points
    return _pixels(panel, box, points.x[rows], points.y[rows]) if points else np.empty((2, 0))


def _pixels(panel: Panel, box: Box, x: Vector, y: Vector) -> Matrix:
    across, up = panel.x.shares(x).clip(-2, 3), panel.y.shares(y).clip(-2, 3)
    return np.array([box.left + box.width * across, box.bottom - box.height * up])


def _ink(mark: Mark, panel: Panel, box: Box) -> Iterator[Matrix]:
    start = _pixels(panel, box, mark.x, mark.y)
    if mark.shape == "dots":
        yield start
        return
    if mark.y2 is None:
        start, end = start[:, :-1], start[:, 1:]
    else:
        end = _pixels(panel, box, mark.x if mark.x2 is None else mark.x2, mark.y2)
    lengths = np.nan_to_num(np.hypot(*(end - start)))
    counts = np.ceil(lengths / max(_STEP, lengths.sum() / _MOST)).astype(np.intp)
    piece = np.repeat(np.arange(counts.size), counts)
    along = (np.arange(piece.size) - (counts.cumsum() - counts)[piece]) / counts[piece]
    yield np.hstack([start[:, piece] + along * (end - start)[:, piece], end])
