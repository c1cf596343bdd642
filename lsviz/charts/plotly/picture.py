"""The chart as a picture that stands alone: under its title and equation, over what was done to the data."""

import textwrap
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lsviz.charts.board import board
from lsviz.charts.html import readout
from lsviz.charts.html.what_if import changes
from lsviz.charts.layout.fonts import PRINT, Type
from lsviz.charts.layout.panels import lay_out
from lsviz.charts.parts import Box, Chart, Mark, Panel, Space
from lsviz.charts.plotly.figure import Figure, plain, space_figure
from lsviz.charts.plotly.still import still_figure
from lsviz.charts.stage import Stage
from lsviz.charts.styles import template

_LETTER = 0.52  # A generous mean width of its letters, as a share of their height.
_LEADING = 1.3  # Plotly's.
_EQUATION_ROOM = 6  # In ems.
_SPACE_SHARE = 0.52  # Of the width, for a surface beside its side views.


@dataclass(frozen=True)
class Size:
    width: int  # In CSS pixels, 96 to the inch.
    height: int
    density: float  # A PNG's pixels for each of those.
    scale: float  # Of the type, lines and points.
    about: str


SIZES = {
    "Slide": Size(1280, 720, 1.5, 1.5, "1920 × 1080 pixels"),
    "Paper": Size(624, 432, 3.125, 0.85, "6.5 × 4.5 inches at 300 dots an inch"),
}


@dataclass(frozen=True)
class _Text:
    lines: list[str]
    size: float
    weight: int = 400

    @property
    def height(self) -> float:
        return (len(self.lines) * _LEADING + 0.3) * self.size


def picture(stage: Stage, size: Size) -> Figure:
    """A finished figure on white. While the fit is hidden it shows no more than the board does."""
    em = 13 * size.scale
    edge = 1.5 * em
    above, below = (words(stage, size.width - 2 * edge, em) for words in (_heading, _footing))
    charts = board(replace(stage, scale=0.8 * size.scale)).charts
    margin = {
        "l": edge,
        "r": edge,
        "t": edge + sum(text.height for text in above),
        "b": edge + sum(text.height for text in below),
    }
    area = Box(0, 0, size.width - 2 * edge, size.height - margin["t"] - margin["b"])
    figure = _figure(charts, size.scale, area)

    left, top, foot = edge - margin["l"], margin["t"] - edge, -0.6 * em
    notes = [*_stacked(above, 1, left, top), *_stacked(below, 0, left, foot)]
    layout = figure["layout"] | {
        "width": size.width,
        "height": size.height,
        "margin": margin | {"autoexpand": False},
        "annotations": [*notes, *figure["layout"].get("annotations", [])],
        "template": template(False, round(em)),
        "paper_bgcolor": "white",
    }
    # WebGL points would come out of an SVG as a bitmap.
    data = [
        trace | {"type": "scatter"} if trace["type"] == "scattergl" else trace for trace in figure["data"]
    ]
    return {"data": data, "layout": layout}


def _heading(stage: Stage, width: float, em: float) -> list[_Text]:
    texts = [_set([stage.view.title], width, 1.6 * em, weight=700, most=2)]
    if fit := stage.fit:
        lines = [*readout.equation_lines(fit), *(f"where {line}" for line in fit.where)]
        # An equation cut short would be a wrong one, so one that is too long gives way to the fit's name.
        settings = (_set(lines, width, share * em) for share in (1.25, 1.05, 0.85))
        named = _set([f"{fit.spec.y}: {fit.kind}"], width, 1.25 * em, most=2)
        texts.append(next((text for text in settings if text.height <= _EQUATION_ROOM * em), named))
    return [text for text in texts if text.lines]


def _footing(stage: Stage, width: float, em: float) -> list[_Text]:
    fit, facts, moves = stage.fit, [], []
    if fit:
        facts.append(", ".join(f"{name} = {value}" for name, value in readout.scores(fit).items()))
    if altered := stage.study.alterations:
        facts.append(f"Points: {altered}")
    if fit and stage.before:
        rows = changes(stage, stage.before, fit)
        moves = [f"{name}: {old} → {new}" for name, old, new, change in rows if change != "0"]
    lines = [f"Before → now. {'; '.join(moves)}" if moves else "", ". ".join([*facts, *caveats(stage)])]
    return [_set(lines, width, 0.9 * em, most=3)]


def _set(lines: list[str], width: float, size: float, weight: int = 400, most: int | None = None) -> _Text:
    """Each line wrapped to the width, into at most so many."""
    letters = int(width / (_LETTER * size))
    parts = (textwrap.wrap(line, letters, max_lines=most, placeholder=" …") for line in lines)
    return _Text([part for each in parts for part in each], size, weight)


def caveats(stage: Stage) -> list[str]:
    """What an audience must be told besides the count of altered points, seeing no more of the work."""
    notes = stage.fit.solver_notes if stage.fit else ()
    return [*readout.omissions(stage.study), *(note.text for note in notes if note.code == "no-convergence")]


def _stacked(texts: list[_Text], y: int, left: float, top: float) -> list[dict[str, Any]]:
    """Annotations, one under another from `top` pixels above the plot's upper (1) or lower (0) edge."""
    notes = []
    for text in texts:
        place = {"x": 0, "y": y, "xref": "paper", "yref": "paper", "xshift": left, "yshift": top}
        look = {"xanchor": "left", "yanchor": "top", "align": "left", "showarrow": False}
        font = {"size": text.size, "weight": text.weight}
        notes.append(place | look | {"text": "<br>".join(map(plain, text.lines)), "font": font})
        top -= text.height
    return notes


def _figure(charts: list[Chart | Space], scale: float, area: Box) -> Figure:
    """The board's large chart. A surface comes with the side views, from which values can be read."""
    first, *others = charts
    type = Type(round(13 * scale), PRINT)
    if isinstance(first, Chart):
        layout = lay_out(first, area, type)
        panels = [
            with_squares(*pair) for pair in zip(first.panels, (p.box for p in layout.panels), strict=True)
        ]
        return still_figure(replace(first, panels=panels), layout, scale)
    space = space_figure(first)
    sides = next((chart for chart in others if isinstance(chart, Chart) and chart.name == "main"), None)
    if sides is None:
        return space
    flat = still_figure(sides, lay_out(sides, area, type, _SPACE_SHARE * area.width), 0.8 * scale)
    scene = space["layout"]["scene"] | {"domain": {"x": [0, _SPACE_SHARE]}}
    data = [*(trace | {"showlegend": False} for trace in space["data"]), *flat["data"]]
    return {"data": data, "layout": flat["layout"] | {"scene": scene}}


def with_squares(panel: Panel, box: Box) -> Panel:
    """Squares become areas, now that the panel's size in pixels is known."""
    if "log" in (panel.x.kind, panel.y.kind):
        return panel
    x_pixel = np.ptp(panel.x.range) / box.width
    y_pixel = np.ptp(panel.y.range) / box.height
    marks = [_outlines(mark, x_pixel / y_pixel) if mark.shape == "squares" else mark for mark in panel.marks]
    return replace(panel, marks=marks)


def _outlines(squares: Mark, x_per_y: float) -> Mark:
    assert squares.y2 is not None
    x, y, x2, y2 = squares.x, squares.y, squares.x if squares.x2 is None else squares.x2, squares.y2
    across, up, gap = (y - y2) * x_per_y, (x2 - x) / x_per_y, np.full(x.size, np.nan)
    xs = np.column_stack([x, x2, x2 + across, x + across, x, gap]).ravel()
    ys = np.column_stack([y, y2, y2 + up, y + up, y, gap]).ravel()
    return Mark(squares.role, "area", xs, ys, colour=squares.colour, width=squares.width, text=squares.text)
