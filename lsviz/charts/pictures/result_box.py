"""The box of results: how large it is, and which empty corner it takes."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from lsviz.charts.layout.fonts import Type
from lsviz.charts.layout.panels import Layout
from lsviz.charts.layout.wrapping import Block, wrapped
from lsviz.charts.parts import Box, Chart, Range
from lsviz.charts.pictures.obstacles import LINE, Obstacles
from lsviz.charts.plotly.figure import lines

_PAD, _INSET = 0.45, 0.6  # In ems: inside the box, and between it and the axes.
_SHRINKING = (1, 0.9, 0.8, 0.7, 0.6)
_MOST_OF_ROOM = 0.7
_CORNERS = ((0, 1), (1, 1), (1, 0), (0, 0))
_SIDES = ((0.5, 1), (1, 0.5), (0, 0.5), (0.5, 0))
_HEADROOM = (0.15, 0.3, 0.5, 0.8)  # Shares of the y axis that may be added to it.


class ResultBox(NamedTuple):
    words: Block
    box: Box
    room: Box  # Where it can go: over the panels, and never over the words around them.
    cost: float = 0

    def annotation(self, paper: Box) -> dict[str, Any]:
        box, pad = self.box, _PAD * self.words.type.size
        return {
            "name": "results",
            "text": lines(self.words),
            "font": {"size": self.words.type.size},
            "align": "left",
            "showarrow": False,
            "bgcolor": "white",
            "bordercolor": "#888888",
            "borderwidth": 1,
            "borderpad": pad - 1,
            "width": box.width - 2 * pad,
            "height": box.height - 2 * pad,
            "xref": "paper",
            "xanchor": "left",
            "x": (box.left - paper.left) / paper.width,
            "yref": "paper",
            "yanchor": "top",
            "y": (paper.bottom - box.top) / paper.height,
        }


def result_box(
    texts: list[str], chart: Chart, layout: Layout, place: Range | None, inset: float = 0
) -> ResultBox:
    """With no `place` it takes the emptiest. The `inset` at the left of the panels holds a 3D view."""
    boxes, em = [each.box for each in layout.panels], layout.type.size
    left, top = 0 if inset else min(box.left for box in boxes), min(box.top for box in boxes)
    room = Box(left, top, max(box.right for box in boxes) - left, max(box.bottom for box in boxes) - top)
    room = _inside(room, _INSET * em)
    homes = [
        _inside(box, _INSET * em) for box, panel in zip(boxes, chart.panels, strict=True) if panel.points
    ]
    words = _set(texts, layout.type, room if inset or len(homes) != 1 else homes[0])
    size = words.width + 2 * _PAD * words.type.size, words.height + 2 * _PAD * words.type.size
    if place or inset:
        return ResultBox(words, _at(room, size, place or (0, 1)), room)
    obstacles = [Obstacles(panel, box) for panel, box in zip(chart.panels, boxes, strict=True)]
    homes = [home for home in homes if home.width >= size[0] and home.height >= size[1]] or [room]
    places = (_at(home, size, shares) for shares, home in product((*_CORNERS, *_SIDES), homes))
    costs = {box: sum(each.cost(box, _INSET * em) for each in obstacles) for box in places}
    # A corner is worth the edge of a band.
    best = next((box for box in list(costs)[: 4 * len(homes)] if not costs[box]), None)
    best = best or min(costs, key=lambda box: math.floor(costs[box]))
    return ResultBox(words, best, room, costs[best])


def with_headroom(texts: list[str], chart: Chart, layout: Layout) -> Chart:
    """If no corner is empty, the y axis is lengthened until one is."""
    for each in (chart, *_taller(chart)):
        if result_box(texts, each, layout, None).cost < LINE:
            return each
    return chart


def _taller(chart: Chart) -> Iterator[Chart]:
    main, *others = chart.panels
    low, high = main.y.range
    for share in _HEADROOM:
        top = high * (high / low) ** share if main.y.kind == "log" else high + share * (high - low)
        if math.isfinite(top):
            yield replace(chart, panels=[replace(main, y=replace(main.y, range=(low, top))), *others])


def _set(texts: list[str], type: Type, room: Box) -> Block:
    """Smaller type, and then fewer results. A number is never cut short."""
    for share, part in ((share, part) for part in (_MOST_OF_ROOM, 1) for share in _SHRINKING):
        own = replace(type, size=share * type.size)
        width, height = (part * side - 2 * _PAD * own.size for side in room[2:])
        blocks = [wrapped(text, own, width if part == 1 else math.inf) for text in texts]
        whole = Block(tuple(line for block in blocks for line in block.lines), own)
        if whole.width <= width and whole.height <= height:
            return whole
    kept: list[str] = []
    while blocks and (len(kept) + len(blocks[0].lines) + 1) * own.line <= height:
        kept += blocks.pop(0).lines
    return Block((*kept, *[f"and {len(blocks)} more"] * bool(blocks)), own)


def _inside(box: Box, gap: float) -> Box:
    return Box(box.left + gap, box.top + gap, max(box.width - 2 * gap, 1), max(box.height - 2 * gap, 1))


def _at(room: Box, size: Range, shares: Range) -> Box:
    (width, height), (across, up) = size, shares
    return Box(room.left + across * (room.width - width), room.top + (1 - up) * (room.height - height), *size)
