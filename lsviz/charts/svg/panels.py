"""A flat chart as SVG: each panel's axes, marks and points, and the legend."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby

import numpy as np
from markupsafe import Markup
from msgspec.structs import replace

from lsviz.arrays import Vector
from lsviz.charts.html.markup import tag
from lsviz.charts.layout.labels import labels
from lsviz.charts.layout.legend import GAP, KEY, Legend
from lsviz.charts.layout.panels import Layout, Placed
from lsviz.charts.layout.ticks import share_along
from lsviz.charts.layout.wrapping import Block
from lsviz.charts.parts import Box, Chart, Mark, Panel
from lsviz.charts.plotly.figure import axis_names
from lsviz.charts.plotly.point_traces import base_figure
from lsviz.charts.plotly.traces3d import Trace
from lsviz.charts.styles import DATA, STYLES, TYPE_SIZE
from lsviz.charts.svg.shapes import label, mark_path, markers, rules, words

_FAR = 20_000  # Pixels. Browsers slow down on places much further out.


def flat_chart(chart: Chart, layout: Layout) -> Iterator[Markup]:
    """The points and the legend's samples come from the screen's own traces."""
    traces = base_figure(chart, layout, layout.type.size / TYPE_SIZE)["data"]
    for panel, placed, (name, _) in zip(chart.panels, layout.panels, axis_names(chart), strict=True):
        box, marks = placed.box, panel.drawn_marks()
        under, over = (
            [mark_path(_in_pixels(mark, panel, box)) for mark in marks if STYLES[mark.role].front == front]
            for front in (False, True)
        )
        points = (part for each in traces if each.get("xaxis") == name for part in _points(each, panel, box))
        yield from _axes(panel, placed)
        yield tag("svg", *under, *points, *over, x=box.left, y=box.top, width=box.width, height=box.height)
    yield from _legend([each for each in traces if each["showlegend"]], layout.legend)
    yield from map(label, labels(chart, layout))


@np.errstate(all="ignore")
def _pixels(panel: Panel, box: Box, x: Vector, y: Vector) -> tuple[Vector, Vector]:
    """From the panel's top left corner."""
    across, down = box.width * panel.x.shares(x), box.height * (1 - panel.y.shares(y))
    return across.clip(-_FAR, _FAR), down.clip(-_FAR, _FAR)


def _in_pixels(mark: Mark, panel: Panel, box: Box) -> Mark:
    # An area goes on below a log axis.
    y = np.maximum(mark.y, 0) if mark.shape == "area" and panel.y.kind == "log" else mark.y
    x2, y2 = _pixels(panel, box, mark.x if mark.x2 is None else mark.x2, y if mark.y2 is None else mark.y2)
    x, y = _pixels(panel, box, mark.x, y)
    return replace(mark, x=x, y=y, x2=x2, y2=y2)


def _points(trace: Trace, panel: Panel, box: Box) -> Iterator[Markup]:
    if trace["type"] == "heatmap":
        yield _density(trace["z"][::-1], box)
    elif panel.points:
        rows = np.array(trace["customdata"], dtype=np.intp) - 1
        yield from markers(*_pixels(panel, box, panel.points.x[rows], panel.points.y[rows]), trace["marker"])


def _density(shades: list[list[int]], box: Box) -> Markup:
    """Each run of cells with one shade is a stroke."""
    strokes: dict[int, str] = defaultdict(str)
    for y, row in enumerate(shades):
        x = 0
        for shade, cells in groupby(row):
            length = len(list(cells))
            strokes[shade] += f"M{x} {y}h{length}"
            x += length
    paths = (
        tag("path", d=d, opacity=f"{0.15 + 0.85 * shade / max(strokes):.2f}")
        for shade, d in strokes.items()
        if shade
    )
    stretch = f"scale({box.width / len(shades[0]):g} {box.height / len(shades):g})translate(0 0.5)"
    return tag("g", *paths, transform=stretch, stroke=DATA, shape_rendering="crispEdges")


def _axes(panel: Panel, placed: Placed) -> Iterator[Markup]:
    box, across, up = placed.box, placed.x, placed.y
    xs = [box.left + box.width * share_along(panel.x, value) for value in across.ticks.values]
    ys = [box.bottom - box.height * share_along(panel.y, value) for value in up.ticks.values]
    left, bottom = box.left - 0.5, box.bottom + 0.5
    yield rules([*((x, box.top, x, bottom) for x in xs), *((left, y, box.right, y) for y in ys)], 0.14)
    yield rules([(left, box.top, left, bottom), (left, bottom, box.right, bottom)], 0.55)
    for x, block in zip(xs, across.ticks.labels, strict=True) if across.labelled else ():
        if across.ticks.turned:
            yield from _lines(block, x, bottom + 3, "end", turned=True)
        else:
            yield from _lines(block, x, bottom + 1 + block.height / 2, "middle")
    for y, block in zip(ys, up.ticks.labels, strict=True) if up.labelled else ():
        yield from _lines(block, left - 3, y, "end")
    y = box.bottom + across.tick_depth + across.title.height / 2
    yield from _lines(across.title, box.left + box.width / 2, y, "middle")
    x = box.left - placed.indent - up.tick_depth - up.title_depth + up.title.height / 2
    yield from _lines(up.title, x, box.top + box.height / 2, "middle", turned=True)


def _lines(block: Block, x: float, y: float, anchor: str, turned: bool = False) -> Iterator[Markup]:
    """The middle line is at x and y. Turned, they read upwards."""
    for i, line in enumerate(block.lines):
        step = (i + 0.5) * block.type.line - block.height / 2
        yield words(line, x + step * turned, y + step * (not turned), block.type.size, anchor, -90 * turned)


def _legend(entries: list[Trace], key: Legend) -> Iterator[Markup]:
    blocks = [*key.names.values(), *[Block((f"and {key.unlisted} more",), key.type)] * bool(key.unlisted)]
    tops = list(accumulate(key.row_heights, initial=key.top + GAP))
    widths = (key.cell or KEY + block.width + GAP for block in blocks)
    lefts = list(accumulate(widths, initial=key.left))
    for i, (block, entry) in enumerate(zip(blocks, entries, strict=True)):
        row, column = divmod(i, key.columns)
        x, y = lefts[column], (tops[row] + tops[row + 1]) / 2
        yield from _sample(entry, x + KEY / 2, y)
        yield from _lines(block, x + KEY, y, "start")


def _sample(entry: Trace, x: float, y: float) -> Iterator[Markup]:
    if "lines" in entry["mode"]:
        line, start = entry["line"], f"M{x - 15:.1f} {y:.1f}h30"
        if "fill" in entry:
            yield tag("path", d=f"{start}v6h-30z", fill=entry["fillcolor"])
        dash = line["dash"] != "solid" and line["dash"]
        yield tag("path", d=start, stroke=line["color"], stroke_width=line["width"], stroke_dasharray=dash)
    if "markers" in entry["mode"]:
        yield from markers(np.array([x]), np.array([y]), entry["marker"])
