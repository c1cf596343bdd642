"""The box of results: how large it is, and which empty corner it takes."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from lsviz.charts.layout.fonts import Type
from lsviz.charts.layout.panels import Layout, lay_out
from lsviz.charts.layout.wrapping import Block, wrapped
from lsviz.charts.parts import Box, Chart, Range
from lsviz.charts.pictures.obstacles import LINE, POINT, Obstacles
from lsviz.charts.plotly.figure import lines

_PAD, _INSET = 0.45, 0.6  # In ems: inside the box, and between it and the axes.
_SHRINKING = (1, 0.9, 0.8, 0.7)
_MOST_OF_ROOM, _MOST_BESIDE = 0.7, 0.38
_CORNERS = ((0, 1), (1, 1), (1, 0), (0, 0))
_SIDES = ((0.5, 1), (1, 0.5), (0, 0.5), (0.5, 0))
_HEADROOM = (0.15, 0.3, 0.5)  # Shares of the y axis that may be added to it.


class ResultBox(NamedTuple):
    words: Block
    box: Box
    room: Box  # Where it can go: over the panels, and never over the words around them.
    left_out: bool  # Some results found no room.
    cost: float = 0

    def moved(self, shares: Range) -> "ResultBox":
        return self._replace(box=_at(self.room, _size(self.words), shares))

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


def with_box(
    texts: list[str], chart: Chart, area: Box, type: Type, may_grow: bool
) -> tuple[Chart, Layout, ResultBox]:
    """In an empty corner, for which the y axis `may_grow`. Failing that, in a strip beside the panels."""
    layout = lay_out(chart, area, type)
    first = _emptiest(texts, chart, layout)
    if first.cost < LINE:
        return chart, layout, first
    for taller in _taller(chart) if may_grow else ():
        own = lay_out(taller, area, type)
        if (found := _emptiest(texts, taller, own)).cost < LINE:
            return taller, own, found
    words = _set(texts, layout.type, area._replace(width=_MOST_BESIDE * area.width), (1,))
    if first.cost < POINT or _left_out(words, texts) > first.left_out:
        return chart, layout, first
    strip = _size(words)[0] + _INSET * layout.type.size
    layout = replace(lay_out(chart, area._replace(width=area.width - strip), type), box=area)
    panels = _around(layout)
    room = panels._replace(width=area.right - panels.left, height=area.bottom - panels.top)
    words = _set(texts, words.type, room._replace(width=strip), (1,))
    return chart, layout, ResultBox(words, room, room, _left_out(words, texts)).moved((1, 1))


def over_space(texts: list[str], layout: Layout) -> ResultBox:
    """Above a 3D view at the left of the panels, which makes room for it."""
    panels = _around(layout)
    room = panels._replace(left=0, width=panels.right)
    words = _set(texts, layout.type, room._replace(width=panels.left))
    return ResultBox(words, room, room, _left_out(words, texts)).moved((0, 1))


def _emptiest(texts: list[str], chart: Chart, layout: Layout) -> ResultBox:
    gap, pairs = _INSET * layout.type.size, list(zip(chart.panels, layout.panels, strict=True))
    room = _inside(_around(layout), gap)
    homes = [_inside(placed.box, gap) for panel, placed in pairs if panel.points] or [room]
    words = _set(texts, layout.type, homes[0])
    obstacles = [Obstacles(panel, placed.box) for panel, placed in pairs]
    places = [_at(home, _size(words), shares) for shares, home in product((*_CORNERS, *_SIDES), homes)]
    costs = {box: sum(each.cost(box, gap) for each in obstacles) for box in places}
    clear = (box for box in places[: len(_CORNERS) * len(homes)] if not costs[box])
    best = next(clear, min(costs, key=lambda box: math.floor(costs[box])))  # A corner is worth a band's edge.
    left_out = _left_out(words, texts)
    return ResultBox(words, best, room, left_out, costs[best] + POINT * left_out)


def _taller(chart: Chart) -> Iterator[Chart]:
    main, *others = chart.panels
    low, high = main.y.range
    for share in _HEADROOM:
        top = high * (high / low) ** share if main.y.kind == "log" else high + share * (high - low)
        if math.isfinite(top):
            yield replace(chart, panels=[replace(main, y=replace(main.y, range=(low, top))), *others])


def _set(texts: list[str], type: Type, room: Box, parts: tuple[float, ...] = (_MOST_OF_ROOM, 1)) -> Block:
    """Smaller type, and then fewer results. A number is never cut short."""
    for part, share in product(parts, _SHRINKING):
        own = replace(type, size=share * type.size)
        width, height = (part * side - 2 * _PAD * own.size for side in room[2:])
        blocks = [
            wrapped(text, own, width if (part, share) == (1, _SHRINKING[-1]) else math.inf) for text in texts
        ]
        whole = Block(tuple(line for block in blocks for line in block.lines), own)
        if whole.width <= width and whole.height <= height:
            return whole
    kept: list[str] = []
    while blocks and (len(kept) + len(blocks[0].lines) + 1) * own.line <= height:
        kept += blocks.pop(0).lines
    return Block((*kept, *[f"and {len(blocks)} more"] * bool(blocks)), own)


def _left_out(words: Block, texts: list[str]) -> bool:
    return "".join("".join(words.lines).split()) != "".join("".join(texts).split())


def _size(words: Block) -> Range:
    pads = 2 * _PAD * words.type.size
    return words.width + pads, words.height + pads


def _around(layout: Layout) -> Box:
    boxes = [each.box for each in layout.panels]
    left, top = min(box.left for box in boxes), min(box.top for box in boxes)
    return Box(left, top, max(box.right for box in boxes) - left, max(box.bottom for box in boxes) - top)


def _inside(box: Box, gap: float) -> Box:
    return Box(box.left + gap, box.top + gap, max(box.width - 2 * gap, 1), max(box.height - 2 * gap, 1))


def _at(room: Box, size: Range, shares: Range) -> Box:
    (width, height), (across, up) = size, shares
    return Box(room.left + across * (room.width - width), room.top + (1 - up) * (room.height - height), *size)
