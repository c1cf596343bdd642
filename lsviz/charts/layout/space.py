"""A 3D view laid out in a box: as large as its ticks and titles allow, from any angle.

It has no perspective, so a height is as long at the back as at the front, and every place on the screen
follows from one matrix. Each axis is labelled in a strip along an edge of the outline. The outline is convex,
so the strips stay clear of it and of one another. Their depths change smoothly with the angle, and so the
view does not jump as it turns.
"""

import math
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from msgspec import Struct

from lsviz.arrays import Matrix, Vector
from lsviz.charts.layout.fonts import Type
from lsviz.charts.layout.ticks import Ticks, share_along, ticks
from lsviz.charts.layout.wrapping import Block, fitted
from lsviz.charts.parts import Axis, Box
from lsviz.documents.outlook import Angle

Axes = tuple[Axis, Axis, Axis]

_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_TALLNESS = (0.7, 1.3)  # The least and most height, in sides of the floor.
_END_ON = 0.2  # An axis foreshortened to less than this has no labels.
_CROSSING = 0.65  # The sine of an angle from the upright.
_GAP, _EDGE = 0.45, 0.5  # In ems: between an axis, its ticks and its title, and around the whole.


class Caption(Struct, frozen=True):
    """One line, with its middle at x and y, turned clockwise by so many degrees."""

    role: str
    text: str
    x: float
    y: float
    size: float
    turn: float = 0


@dataclass(frozen=True, eq=False)
class SpaceLayout:
    axes: Axes
    box: Box
    asked: Type
    type: Type  # Smaller, in a small box.
    angle: Angle
    sides: Vector  # The true lengths of the three axes, in pixels.
    middle: Vector  # Where the view's centre is on the screen.
    ticks: tuple[Ticks, ...]
    captions: list[Caption]

    @property
    def rise(self) -> float:
        """The pixels from the floor to the top."""
        return float(self.sides[2] * bearings(self.angle, self.sides)[1, 2])

    def pixels(self, shares: Matrix) -> Matrix:
        """Of places that run from 0 to 1 along each axis."""
        return self.middle + (shares - 0.5) @ _on_screen(self.angle, self.sides)


def bearings(angle: Angle, sides: Vector) -> Matrix:
    """The directions to the screen's right, to its top, and to the eye.

    The angle is for a cube. The line of sight stretches with the view, so that a plane turned edge-on
    is still so in a frame of another shape.
    """
    around = math.radians(angle.around)
    above = math.atan(math.tan(math.radians(angle.above)) * sides[2] / sides[0])
    right = np.array([math.cos(around), math.sin(around), 0])
    level, upright = np.array([right[1], -right[0], 0]), np.array([0, 0, 1])
    cos, sin = math.cos(above), math.sin(above)
    return np.array([right, cos * upright - sin * level, cos * level + sin * upright])


def lay_out_space(axes: Axes, angle: Angle, box: Box, asked: Type) -> SpaceLayout:
    """The shape and the ticks suit the box, and do not change with the angle."""
    type = asked.times(min(min(box.width, 1.15 * box.height) / (27 * asked.size), 1))
    em, usual = type.size, np.abs(_on_screen(Angle(), np.ones(3)))
    side = max(box.width - 8 * em, 2 * em) / usual[:, 0].sum()
    tallness = np.clip((box.height - 3 * em) / side / usual[:, 1].sum(), *_TALLNESS)
    shape = np.array([1, 1, tallness])
    side = min(side, max(box.height - 4 * em, 2 * em) / np.abs(_on_screen(Angle(), shape))[:, 1].sum())
    marked = tuple(
        ticks(axis, round(side * length), type.times(0.92), i == 2, (math.inf, math.inf))
        for i, (axis, length) in enumerate(zip(axes, (0.9, 0.9, 0.6 * tallness), strict=True))
    )

    drawn = _on_screen(angle, shape)
    edges = [_Edge(axes[i], marked[i], type, drawn, i, shape[i]) for i in range(3)]
    room = np.array([box.width, box.height]) - 2 * _EDGE * em
    # A label of y may stick out above or below whichever corner it is at.
    overhang = np.sign(_CORNERS[:, 2:]) * (0, -edges[2].seen * edges[2].extent[1] / 2)
    for _ in range(3):  # A shorter edge takes more lines for its title, which leaves it shorter still.
        depths = [edge.title_depth(side) for edge in edges]
        reaches = [edge.reach(depth) for edge, depth in zip(edges, depths, strict=True)]
        scaled = np.vstack([_CORNERS @ drawn, *(reach[0] for reach in reaches)])
        fixed = np.vstack([overhang, *(reach[1] for reach in reaches)])
        apart, taken = scaled[:, None] - scaled, fixed[:, None] - fixed
        side = max(float(((room - taken)[apart > 0.01] / apart[apart > 0.01]).min()), 1)
    outline = side * scaled + fixed
    middle = np.array([box.left + box.width / 2, box.top + box.height / 2])
    middle -= (outline.min(axis=0) + outline.max(axis=0)) / 2

    written: list[tuple[Matrix, list[Caption]]] = []
    titles = [edge.title(side, middle, depth) for edge, depth in zip(edges, depths, strict=True)]
    labels = (label for edge in reversed(edges) for label in edge.labels(side, middle))
    for corners, captions in (*filter(None, titles), *labels):
        if not any(_meet(corners, other) for other, _ in written):  # At a corner that two axes share.
            written.append((corners, captions))
    captions = [caption for _, own in written for caption in own]
    return SpaceLayout(axes, box, asked, type, angle, side * shape, middle, marked, captions)


def _on_screen(angle: Angle, sides: Vector) -> Matrix:
    """Each axis as it is drawn: so far to the right, and so far down."""
    return np.asarray(sides[:, None] * bearings(angle, sides)[:2].T * (1, -1))


class _Edge:
    """The edge of the outline that carries one axis's labels: the lowest, or for y the leftmost."""

    def __init__(self, axis: Axis, marked: Ticks, type: Type, drawn: Matrix, index: int, true: float) -> None:
        self.axis, self.type, self.run = axis, type, drawn[index]
        self.length = max(math.hypot(*self.run), 1e-9)
        self.seen = min(self.length / true / _END_ON, 1)
        self.along = self.run / self.length
        out = np.array([-self.along[1], self.along[0]])
        # Seen from the front, the second x is upright on the screen, and y's labels are at the left.
        self.out = out if out @ ((-1, 0) if index == 2 else (1e-9, 1)) > 0 else -out
        # The labels of an x change sides as it passes the upright, so room opens on the other side first.
        self.crossing = max(1 - abs(self.along[0]) / _CROSSING, 0) * (index < 2)
        starts = _CORNERS[_CORNERS[:, index] < 0] @ drawn
        self.start = starts[np.argmax(starts @ self.out)]
        self.ticks = [
            (share_along(axis, v), label) for v, label in zip(marked.values, marked.labels, strict=True)
        ]
        self.extent = np.max([(0, 0), *((each.width, each.height) for each in marked.labels)], axis=0)
        self.tick_depth = float(self.extent @ np.abs(self.out)) + _GAP * type.size

    def title_depth(self, side: float) -> float:
        """Room for a further line opens just before it is needed."""
        lengths = self.type.width(self.axis.title) / (side * self.length)
        return self.type.line * (1 + sum(min(max(5 * (lengths - at), 0), 1) for at in (0.7, 1.35)))

    def reach(self, title_depth: float) -> tuple[Matrix, Matrix]:
        """The corners of its words: the part that grows with the view, and the part that does not."""
        gap = _GAP * self.type.size
        outer = (self.tick_depth + gap + title_depth) * self.out
        label = gap * self.out + self.extent @ np.abs(self.out) / 2 * self.out + _SQUARE * self.extent
        ends = [share for share, _ in self.ticks[:1] + self.ticks[-1:]]
        shares = np.array([0, 1, *np.repeat(ends, len(label))])
        scaled = self.start + shares[:, None] * self.run
        fixed = self.seen * np.vstack([outer, outer, *[label] * len(ends)])
        mirror = np.array([-1, 1])
        if self.crossing:
            return np.vstack([scaled, scaled * mirror]), np.vstack([fixed, self.crossing * fixed * mirror])
        return scaled, fixed

    def title(self, side: float, middle: Vector, depth: float) -> tuple[Matrix, list[Caption]] | None:
        types = (self.type.times(share) for share in (1.08, 1, 0.9, 0.8, 0.7))
        for type in types:
            block = fitted(self.axis.title, type, side * self.length, int(1.001 * depth / type.line))
            if not block.harmed and block.lines:
                break
        if self.seen < 1 or block.lines in ((), ("…",)):
            return None
        away = self.tick_depth + _GAP * self.type.size + block.height / 2
        centre = middle + side * (self.start + self.run / 2) + away * self.out
        reading = self.along if self.along @ (1, -0.2) > 0 else -self.along  # Nearly upright reads upwards.
        return _written("title", block, centre, reading)

    def labels(self, side: float, middle: Vector) -> list[tuple[Matrix, list[Caption]]]:
        """Every one, or every second or third if the axis is foreshortened."""
        found = []
        for share, label in self.ticks if self.seen == 1 else ():
            away = _GAP * self.type.size + np.abs(self.out) @ (label.width, label.height) / 2
            centre = middle + side * (self.start + share * self.run) + away * self.out
            found.append(_written("tick", label, centre, np.array([1.0, 0])))
        for every in range(1, len(found)):
            kept = found[::every]
            if not any(_meet(a[0], b[0], _GAP * self.type.size) for a, b in pairwise(kept)):
                return kept
        return found[:1]


def _written(role: str, block: Block, centre: Vector, reading: Vector) -> tuple[Matrix, list[Caption]]:
    """Its corners, and its lines."""
    down = np.array([-reading[1], reading[0]])
    turn, size = round(math.degrees(math.atan2(reading[1], reading[0])), 1), block.type.size
    captions = []
    for i, line in enumerate(block.lines):
        x, y = (centre + ((i + 0.5) * block.type.line - block.height / 2) * down).round(1).tolist()
        captions.append(Caption(role, line, x, y, size, turn))
    return centre + (_SQUARE * (block.width, block.height)) @ np.array([reading, down]), captions


def _meet(first: Matrix, second: Matrix, gap: float = 0) -> bool:
    """Two rectangles are apart if they are so along one of their sides."""
    (a, _, b, _), (c, _, d, _) = first.tolist(), second.tolist()
    if (
        math.hypot(a[0] + b[0] - c[0] - d[0], a[1] + b[1] - c[1] - d[1])
        > math.dist(a, b) + math.dist(c, d) + 2 * gap
    ):
        return False  # Most are far apart, which is quicker to see.
    sides = np.vstack([first[1:3] - first[:2], second[1:3] - second[:2]])
    one, other, slack = first @ sides.T, second @ sides.T, gap * np.hypot(*sides.T)
    return bool(((one.min(0) < other.max(0) + slack) & (other.min(0) < one.max(0) + slack)).all())
