"""The band above the panels: what Read off says, and the legend, with each group's reading by its name."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from lsviz import limits
from lsviz.charts.layout.fonts import Type
from lsviz.charts.layout.wrapping import Block, fitted, wrapped
from lsviz.charts.parts import Box, Chart, Mark, Points
from lsviz.documents.levels import levels

# Plotly's measures, in pixels: before an entry's name, between entries, and the least height of a name.
KEY, GAP, _LEAST_HEIGHT = 40, 5, 16
_MOST_OF_HEIGHT, _MOST_OF_WIDTH = 0.36, 0.38
_ENOUGH_LEFT = 28  # In ems. A legend may take more than its share of a box that is taller.


@dataclass(frozen=True)
class Legend:
    type: Type
    left: float
    top: float
    names: dict[str, Block] = field(default_factory=dict)  # As they are set, by the whole name.
    unlisted: int = 0  # Those that found no room, which a last entry counts.
    columns: int = 1
    cell: float = 0  # The width of every entry, or 0 for one row in which each takes what it needs.

    @property
    def row_heights(self) -> list[float]:
        heights = [block.height for block in self.names.values()] + [self.type.line] * bool(self.unlisted)
        rows = (heights[i : i + self.columns] for i in range(0, len(heights), self.columns))
        return [max(*row, _LEAST_HEIGHT) + 3 for row in rows]

    @property
    def bottom(self) -> float:
        return self.top + sum(self.row_heights) + GAP * bool(self.names)

    @property
    def harmed(self) -> int:
        return sum(block.harmed for block in self.names.values()) + 2 * self.unlisted


def group_names(points: Points | None) -> dict[str, int]:
    """Those on show, each with its colour's number. None if there are too many to tell apart."""
    if points is None or points.groups is None:
        return {}
    found = levels(points.groups)
    shown = np.flatnonzero(np.bincount(found.index[points.shown] + 1)[1:]).tolist()
    return {found.names[i]: i for i in shown} if len(shown) <= limits.GROUPS else {}


def is_named(mark: Mark) -> bool:
    return bool(mark.text) and mark.shape != "label" and not mark.handle


def legend_names(chart: Chart) -> list[str]:
    """The groups, which are the same in every panel, and then the marks that have names."""
    points = next((panel.points for panel in chart.panels if panel.points and not panel.x.names), None)
    names = [*group_names(points), *(m.text for panel in chart.panels for m in panel.marks if is_named(m))]
    return list(dict.fromkeys(names))


def heading_room(chart: Chart, box: Box, type: Type) -> Block:
    """It suits the longest heading, so that the panels hold still wherever the handle goes."""
    texts = [each.heading for each in chart.readings[1:]] or [""]
    bold = replace(type.times(1.2), bold=True)
    for share in (1, 0.85):
        block = max((wrapped(text, bold.times(share), box.width - 2 * GAP) for text in texts), key=_area)
        if len(block.lines) < 2:
            break
    return block


def legend(names: list[str], chart: Chart, box: Box, top: float, type: Type) -> Legend:
    reading = _reading_room(chart, type)
    whole = {name: fitted(name, type, math.inf) for name in names}
    needs = [KEY + block.width + reading + GAP for block in whole.values()]
    if not reading and sum(needs) < box.width:
        return Legend(type, box.left, top, whole, columns=max(len(names), 1))
    if len(names) * max(needs, default=0) < box.width:
        return Legend(type, box.left, top, whole, 0, max(len(names), 1), max(needs, default=0))

    def grid(count: int, columns: int, lines: int) -> Legend:
        cell = (box.width - 1) / columns
        kept = min(reading, 0.6 * (cell - KEY))
        blocks = {name: fitted(name, type, cell - KEY - GAP - kept, lines) for name in names[:count]}
        return Legend(type, box.left, top, blocks, len(names) - count, columns, cell)

    room = max(_MOST_OF_HEIGHT * box.height, box.height - _ENOUGH_LEFT * type.size, 2 * type.line)
    widest = max(int(box.width / (KEY + reading + min(max(needs) - KEY - reading, 6 * type.size))), 1)
    natural = min(max(int(box.width / max(needs)), 1), widest)
    grids = [
        grid(len(names), columns, lines)
        for columns in range(natural, widest + 1)
        for lines in ((1,) if reading else (1, 2))
    ]
    fitting = [each for each in grids if each.bottom - box.top <= room]
    if fitting:
        return min(fitting, key=lambda each: (each.harmed, each.bottom if not each.harmed else each.columns))
    rows = max(int((room - (top - box.top) - GAP) / (max(type.line, _LEAST_HEIGHT) + 3)), 1)
    return grid(min(max(rows * widest - 1, 1), len(names)), widest, 1)


def beside(names: list[str], chart: Chart, box: Box, top: float, type: Type) -> Legend | None:
    """One column at the right, if it is whole and leaves most of the width."""
    for each in (type, type.times(0.85)):
        reading = _reading_room(chart, each)
        room = _MOST_OF_WIDTH * box.width - KEY - GAP - reading
        blocks = {name: fitted(name, each, room, 1 if reading else 2) for name in names}
        cell = KEY + max(block.width for block in blocks.values()) + reading + 2 * GAP
        column = Legend(each, box.right - cell, top, blocks, cell=cell)
        if not column.harmed and column.bottom + GAP < box.bottom:
            return column
    return None


def _reading_room(chart: Chart, type: Type) -> float:
    values = (text for each in chart.readings[1:] for text in each.by_group.values())
    return max((replace(type, bold=True).width(text) + 0.6 * type.size for text in values), default=0)


def _area(block: Block) -> tuple[int, float]:
    return len(block.lines), block.width
