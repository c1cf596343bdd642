"""The words that change during a drag, placed in a layout that does not: readings, and labels on marks."""

from dataclasses import replace
from itertools import accumulate, product

from msgspec import Struct

from lsviz.charts.layout.legend import GAP, KEY
from lsviz.charts.layout.panels import Layout
from lsviz.charts.layout.ticks import share_along
from lsviz.charts.layout.wrapping import Block, fitted, shrunk
from lsviz.charts.parts import Box, Chart, Panel, Reading


class Label(Struct, frozen=True):
    """One line of bold type, which starts at x and has its middle at y. In pixels."""

    role: str
    text: str
    x: float
    y: float
    size: float


def labels(chart: Chart, layout: Layout) -> list[Label]:
    found = _readings(chart.readings[0], layout) if chart.readings else []
    for panel, placed in zip(chart.panels, layout.panels, strict=False):
        found += _on_marks(panel, placed.box, layout)
    return found


def _readings(reading: Reading, layout: Layout) -> list[Label]:
    box, key, room = layout.box, layout.legend, layout.heading
    heading = shrunk(reading.heading, room.type, box.width - 2 * GAP, len(room.lines))
    found = _lines("reading", heading, box.left + GAP, box.top)
    tops, type = list(accumulate(key.row_heights, initial=key.top + GAP)), replace(key.type, bold=True)
    for i, name in enumerate(key.names):
        if name in reading.by_group:
            row, column = divmod(i, key.columns)
            # The readings of a column line up, after its longest name.
            start = KEY + max(each.width for each in list(key.names.values())[column :: key.columns])
            start += 0.6 * type.size
            block = shrunk(reading.by_group[name], type, key.cell - start)
            middle = (tops[row] + tops[row + 1]) / 2
            found += _lines("reading", block, key.left + column * key.cell + start, middle - block.height / 2)
    return found


def _on_marks(panel: Panel, box: Box, layout: Layout) -> list[Label]:
    """Each goes at a corner of its mark where it is inside the panel and clear of the others, if any is."""
    type, found = replace(layout.type, bold=True), []
    taken: list[Box] = []
    for mark in panel.marks:
        if mark.shape != "label":
            continue
        x = box.left + box.width * share_along(panel.x, mark.x[0])
        y = box.bottom - box.height * share_along(panel.y, mark.y[0])
        block, aside = fitted(mark.text, type, 0.45 * box.width + type.size, 2), 0.5 * type.size
        lefts = [x + aside, x - aside - block.width][:: -1 if x > box.left + box.width / 2 else 1]
        corners = product((y - aside - block.height, y + aside), lefts)
        places = (Box(left, top, block.width, block.height) for top, left in corners)
        place = next((p for p in places if box.holds(p) and not any(map(p.meets, taken))), None)
        if place:
            taken.append(place)
            found += _lines(mark.role, block, place.left, place.top)
    return found


def _lines(role: str, block: Block, left: float, top: float) -> list[Label]:
    type = block.type
    return [
        Label(role, line, round(left, 1), round(top + (i + 0.5) * 1.04 * type.line, 1), round(type.size, 1))
        for i, line in enumerate(block.lines)
    ]
