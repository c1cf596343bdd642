"""A chart laid out in a box: each panel gets what its ticks, its titles and the legend leave."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import TypeVar

from lsviz.charts.layout.fonts import Type
from lsviz.charts.layout.legend import Legend, beside, heading_room, legend, legend_names
from lsviz.charts.layout.ticks import Ticks, named_ticks, share_along, ticks
from lsviz.charts.layout.wrapping import Block, fitted
from lsviz.charts.parts import Axis, Box, Chart, Panel

_T = TypeVar("_T")

_SHRINKING = (1, 0.9, 0.8, 0.7, 0.6, 0.5)
# In ems: from the ticks' labels to the title, the chart's own edge, and the least between two panels.
STANDOFF, _EDGE, _BETWEEN = 0.45, 0.75, 1.5
_TICK = 0.25  # In ems, from an axis to its labels.
_ZERO = 0.29  # In ems, half a digit: the 0 at the start of an axis always has room.
_USUAL_LEFT = 4.45  # In ems. A chart that is given this much need not shift when a label gains a digit.
_LEAST_WIDTH, _LEAST_HEIGHT = 7, 5  # In ems, of a panel that is worth looking at.


@dataclass(frozen=True)
class Side:
    """What is written along one axis. One that shares its neighbour's labels has ticks for its grid alone."""

    ticks: Ticks
    title: Block
    labelled: bool
    upright: bool

    @property
    def tick_depth(self) -> float:
        return self.ticks.depth(self.upright) + _TICK * self.title.type.size + 2 if self.labelled else 0

    @property
    def title_depth(self) -> float:
        return self.title.height + STANDOFF * self.title.type.size if self.title.lines else 0

    @property
    def harmed(self) -> int:
        labels = self.ticks.labels if self.labelled else ()
        return (
            self.title.harmed
            + any(label.harmed for label in labels)
            + (self.labelled and self.ticks.count < 2)
        )


@dataclass(frozen=True)
class Placed:
    box: Box  # Inside the axes.
    x: Side
    y: Side
    indent: float = 0  # Of the y title, which brings it in line with the others of its column.


@dataclass(frozen=True)
class Layout:
    box: Box
    type: Type  # Smaller than was asked for, if the chart is crowded.
    heading: Block
    legend: Legend
    panels: list[Placed]


def lay_out(chart: Chart, box: Box, type: Type, inset: float = 0) -> Layout:
    """Words are wrapped, then set smaller, and only then shortened.

    The legend is above the panels, or beside them if the box is low. They leave `inset` pixels at the left.
    """
    names, types = legend_names(chart), list(dict.fromkeys(map(type.times, _SHRINKING)))
    heading = heading_room(chart, box, type)
    legends = (legend(names, chart, box, box.top + heading.height, each) for each in types)
    key = _least_harmed((each.harmed, each) for each in legends)
    room = Box(box.left + inset, key.bottom, box.width - inset, box.bottom - key.bottom)
    if len(key.row_heights) > 1 and (column := beside(names, chart, box, key.top, type)):
        narrower = Box(room.left, key.top, column.left - room.left, box.bottom - key.top)
        if _worth(narrower) > _worth(room) * (1 - 0.2 * bool(key.harmed)):
            key, room = column, narrower
    tries = (_Grid(chart, room, each).settled() for each in types)
    grid = _least_harmed((each.harm(), each) for each in tries)
    return Layout(box, grid.type, heading, key, grid.placed)


def _worth(room: Box) -> float:
    """Its height, unless it is too narrow to use it."""
    return min(room.width / 1.5, room.height)


def _least_harmed(tries: Iterator[tuple[float, _T]]) -> _T:
    """The first that is whole, or else the first of the least harmed."""
    found = []
    for harm, each in tries:
        if not harm:
            return each
        found.append((harm, each))
    return min(found, key=lambda pair: pair[0])[1]


class _Grid:
    """Margins depend on labels, and labels on the room that margins leave. So margins grow until they do."""

    def __init__(self, chart: Chart, room: Box, type: Type) -> None:
        self.panels, self.room, self.type, self.tiled = chart.panels, room, type, not chart.rows
        count, em = len(chart.panels), type.size
        self.columns = _best_columns(count, room, em) if self.tiled else count // len(chart.rows)
        self.shares = chart.rows or (1,) * math.ceil(count / self.columns)
        self.lefts = [_USUAL_LEFT * em * (room.width > 32 * em)] + [_BETWEEN * em] * (self.columns - 1)
        self.unders = [_BETWEEN * em] * len(self.shares)
        self.placed: list[Placed] = []

    def settled(self) -> "_Grid":
        em = self.type.size
        for _ in range(8):
            before = [*self.lefts, *self.unders]
            self.placed = [self._place(i, box) for i, box in enumerate(self._boxes())]
            for column in range(self.columns):
                own = self.placed[column :: self.columns]
                deepest = max(each.y.tick_depth for each in own)
                need = deepest + max(each.y.title_depth for each in own) + (_EDGE * em if column else 2)
                self.lefts[column] = max(self.lefts[column], math.ceil(need))
                self.placed[column :: self.columns] = [
                    replace(each, indent=deepest - each.y.tick_depth) for each in own
                ]
            for i, each in enumerate(self.placed):
                row = i // self.columns
                need = each.x.tick_depth + each.x.title_depth + (em if row < len(self.shares) - 1 else 2)
                self.unders[row] = max(self.unders[row], math.ceil(need))
            if before == [*self.lefts, *self.unders]:
                break
        return self

    def harm(self) -> float:
        em, first = self.type.size, self.placed[0].box
        fill = min(first.width / (_LEAST_WIDTH * em), first.height / (_LEAST_HEIGHT * em))
        return sum(each.x.harmed + each.y.harmed for each in self.placed) + 20 * max(1 - fill, 0)

    def _boxes(self) -> list[Box]:
        room, em = self.room, self.type.size
        width = max((room.width - sum(self.lefts) - _EDGE * em) / self.columns, 2)
        free = room.height - sum(self.unders) - _EDGE * em
        heights = [free * share / sum(self.shares) for share in self.shares]
        # A low panel, such as the residuals', is made tall enough for three ticks.
        least = min(4.2 * em, 0.7 * free / len(heights))
        heights = [max(height, least) for height in heights]
        heights[heights.index(max(heights))] -= sum(heights) - free
        lefts = [room.left + left + i * width for i, left in enumerate(accumulate(self.lefts))]
        steps = (height + under for height, under in zip(heights, self.unders, strict=True))
        tops = list(accumulate(steps, initial=room.top + _EDGE * em))
        cells = (divmod(i, self.columns) for i in range(len(self.panels)))
        return [
            Box(round(lefts[column]), round(tops[row]), int(width), max(int(heights[row]), 2))
            for row, column in cells
        ]

    def _place(self, index: int, box: Box) -> Placed:
        panel, em = self.panels[index], self.type.size
        left = self.panels[index - 1] if index % self.columns else None
        under = self.panels[index + self.columns] if index + self.columns < len(self.panels) else None
        y = self._y_side(panel, box, left)
        # The lowest label of y hangs below its panel, where the first of x would meet it.
        corner = y.labelled and any(share_along(panel.y, v) * box.height < 0.7 * em for v in y.ticks.values)
        overhang = _ZERO * em if corner else max(y.tick_depth, (_EDGE - 0.2) * em), (_EDGE - 0.2) * em
        if panel.x.names:
            marked = named_ticks(panel.x, box.width, self.type, 0.3 * self.room.height)
        else:
            marked = ticks(panel.x, box.width, self.type, False, overhang)
        labelled = under is None or under.x.key != panel.x.key
        title = self._title(
            panel.x if labelled else None, box.width + em, self.room.height / len(self.shares)
        )
        return Placed(box, Side(marked, title, labelled, False), y)

    def _y_side(self, panel: Panel, box: Box, left: Panel | None) -> Side:
        labelled = left is None or left.y.key != panel.y.key
        titled = labelled and (left is None or left.y.title != panel.y.title)
        length = box.height + 1.1 * self.type.size
        title = self._title(panel.y if titled else None, length, self.room.width / self.columns)
        return Side(ticks(panel.y, box.height, self.type, True), title, labelled, True)

    def _title(self, axis: Axis | None, length: float, depth: float) -> Block:
        """`depth` is the size of the panel's cell at right angles to the title, which may take a quarter."""
        if axis is None:
            return Block((), self.type)
        type = replace(self.type, size=round(1.15 * self.type.size, 1))
        lines = min(max(int(depth / 4 / self.type.line), 1), 3)
        whole = [(axis.title, type, min(lines, 2)), (axis.title, self.type, lines)]
        settings = [*whole, (axis.brief, type, 1), (axis.brief, self.type, 1)] if axis.brief else whole
        for text, each, most in settings:
            block = fitted(text, each, length, most)
            if not block.harmed:
                break
        return block


def _best_columns(count: int, room: Box, em: float) -> int:
    """The number that makes the panels largest. Slopes are hard to see in flat ones."""

    def size(columns: int) -> float:
        rows = math.ceil(count / columns)
        return min((room.width / columns - 4 * em) / 1.1, room.height / rows - 4 * em)

    return max(range(1, count + 1), key=size)
