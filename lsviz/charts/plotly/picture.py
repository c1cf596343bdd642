"""The chart as a picture that stands alone: under its title and equation, over what was done to the data."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from msgspec import structs

from lsviz.analysis.sentences.titles import describe
from lsviz.charts.html import readout
from lsviz.charts.html.equations import is_unreadable, set_in
from lsviz.charts.html.what_if import changes
from lsviz.charts.layout.fonts import PRINT, Type
from lsviz.charts.layout.space import lay_out_space
from lsviz.charts.layout.wrapping import Block, fitted, wrapped
from lsviz.charts.parts import Box, Chart, Mark, Panel, Space
from lsviz.charts.pictures.finishing import (
    PIXELS_IN_A_POINT,
    Finished,
    cropped,
    finished,
    finished_charts,
    marker_key,
)
from lsviz.charts.pictures.limited_axes import LimitedFraming, figure_stage
from lsviz.charts.pictures.obstacles import point_pixels, visible_rows
from lsviz.charts.pictures.results import box_lines
from lsviz.charts.plotly.figure import Figure, lines
from lsviz.charts.plotly.raised_text import MARKED, with_exponents
from lsviz.charts.plotly.still import still_figure
from lsviz.charts.plotly.traces3d import still_space
from lsviz.charts.stage import Stage
from lsviz.charts.styles import TYPE_SIZE, template
from lsviz.documents.figure_settings import FigureSettings
from lsviz.spec import Peaks

_INCH = 2.54
_DOTS_FOR_PRINT, _DOTS_FOR_A_SLIDE = 300, 144  # In an inch.
_MOST_DOTS = 16_000_000  # Safari draws no more on one canvas.
_EQUATION_ROOM = 6  # In ems.
_MOST_FOR_WORDS = 0.5  # Of the height.
_SPACE_SHARE = 0.52  # Of the width, for a surface beside its side views.
_MOST_MOVES = 8
_FEW_MARKERS = 5_000


@dataclass(frozen=True)
class Picture:
    """Places are in the figure's own pixels, of which there are 96 in an inch."""

    figure: Figure
    centimetres: tuple[float, float]
    dots: tuple[int, int]  # A PNG's.
    dots_in_a_metre: int
    about: str
    remarks: list[str]  # On settings that could not be met.
    is_slow: bool  # To draw.
    box: tuple[Box, Box] | None  # The box of results, and the room in which it can move.
    points: list[tuple[int, float, float, bool]]  # Each row, its place, and whether it has a label.


def picture(stage: Stage) -> Picture:
    """A finished figure on white. While the fit is hidden it shows no more than the board does."""
    settings = stage.view.figure
    width, height = (round(side / _INCH * 96) for side in (settings.width, settings.height))
    asked = (settings.type_size or usual_type_size(settings)) * PIXELS_IN_A_POINT
    stage = replace(figure_stage(stage), scale=0.8 * asked / TYPE_SIZE)
    charts, texts = finished_charts(stage), box_lines(stage.study)
    equations, footing = _equations(stage), [_moves(stage), _facts(stage, texts), _stamp(stage, charts)]

    # The stamp is never cut or covered, so it is the type that gives way.
    type = Type(asked, PRINT)
    while True:
        edge = type.size
        above = _heading(stage, equations, type, width - 2 * edge)
        below = [_packed(phrases, _sized(type, 0.9), width - 2 * edge) for phrases in footing if phrases]
        top, bottom = (edge + sum(map(_height, blocks)) for blocks in (above, below))
        if top + bottom <= _MOST_FOR_WORDS * height and 20 * type.size <= width:
            break
        type = _sized(type, 0.95)

    area = Box(0, 0, width - 2 * round(edge), height - round(top) - round(bottom))
    figure, drawn = _figure(stage, texts, charts, type, area)
    notes = [*_stacked(above, 1, top - 0.7 * edge), *_stacked(below, 0, -0.4 * edge)]
    margin = {"l": round(edge), "r": round(edge), "t": round(top), "b": round(bottom), "autoexpand": False}
    layout = figure["layout"] | {
        "width": width,
        "height": height,
        "margin": margin,
        "annotations": [*figure["layout"]["annotations"], *drawn.annotations, *notes],
        "template": print_template(settings, round(type.size)),
        "paper_bgcolor": "white",
    }
    # WebGL points would come out of an SVG as a bitmap.
    data = [
        trace | {"type": "scatter"} if trace["type"] == "scattergl" else trace for trace in figure["data"]
    ]

    assert isinstance(stage.framing, LimitedFraming)
    remarks = list(stage.framing.unused.values())
    if settings.type_size and (used := drawn.layout.type.size) < 0.99 * asked:
        remarks.append(f"The type is down to {used / PIXELS_IN_A_POINT:.2g} pt, so that the words fit.")
    if drawn.box and drawn.box.left_out:
        remarks.append("The box has no room for every result. Choose fewer, or a larger size.")
    return _measured({"data": data, "layout": layout}, settings, drawn, remarks)


def usual_type_size(settings: FigureSettings) -> float:
    """In points: 8 for one column of a journal, 9 for a page and 15 for a slide."""
    width = min(settings.width, 1.8 * settings.height)
    return float(round(np.interp(width, [8.5, 16.5, 34, 60], [8, 9, 15, 26])))


def print_template(settings: FigureSettings, size: int = TYPE_SIZE) -> dict[str, Any]:
    """Axes with ticks, dark enough to outlast a photocopy."""
    look = template(False, size)["layout"]
    ink = "#000000" if settings.black_and_white else look["font"]["color"]
    axis = {
        "linecolor": ink,
        "tickcolor": ink,
        "ticks": "inside",
        "ticklen": size / 3,
        "gridcolor": "#ededed",
    }
    look |= {name: look[name] | axis | {"layer": "below traces"} for name in ("xaxis", "yaxis")}
    if settings.black_and_white:
        greys = {"gridcolor": "#c0c0c0", "linecolor": "#c0c0c0"}
        look["scene"] = {name: each | greys for name, each in look["scene"].items()}
    return {"layout": look | {"font": look["font"] | {"color": ink}, "legend": {"bgcolor": "rgba(0,0,0,0)"}}}


def caveats(stage: Stage) -> list[str]:
    """What an audience must be told besides the count of altered points, seeing no more of the work."""
    notes = stage.fit.solver_notes if stage.fit else ()
    return [*readout.omissions(stage.study), *(note.text for note in notes if note.code == "no-convergence")]


def _measured(figure: Figure, settings: FigureSettings, drawn: Finished, remarks: list[str]) -> Picture:
    sides = settings.width, settings.height
    most = int(_INCH * math.sqrt(_MOST_DOTS / math.prod(sides)))
    density = _DOTS_FOR_A_SLIDE if settings.preset == "Slide" else min(_DOTS_FOR_PRINT, most)
    across, up = (round(side / _INCH * density) for side in sides)
    about = f"{sides[0]:g} × {sides[1]:g} cm. PNG: {across} × {up} pixels, {density} dpi."

    def on_page(box: Box) -> Box:
        margin = figure["layout"]["margin"]
        return box._replace(left=box.left + margin["l"], top=box.top + margin["t"])

    panel, labelled = drawn.chart.panels[0], dict(settings.labels)
    rows = visible_rows(panel)
    rows = rows if rows.size <= _FEW_MARKERS else rows[:0]
    places = point_pixels(panel, on_page(drawn.layout.panels[0].box), rows).round(1).T.tolist()
    points = [(row, x, y, row in labelled) for row, (x, y) in zip(rows.tolist(), places, strict=True)]
    box = (on_page(drawn.box.box), on_page(drawn.box.room)) if drawn.box else None
    is_slow = sum(len(trace.get("customdata", ())) for trace in figure["data"]) > _FEW_MARKERS
    return Picture(
        figure, sides, (across, up), round(100 * density / _INCH), about, remarks, is_slow, box, points
    )


def _equations(stage: Stage) -> list[str]:
    fit = stage.fit if stage.view.figure.equation else None
    lines, key = set_in(MARKED, fit, fit.right_sides) if fit else ([], "")
    parts = [*lines, *[key] * bool(key)]
    return [", ".join(parts)] if len(lines) == 1 else parts


def _heading(stage: Stage, equations: list[str], type: Type, width: float) -> list[Block]:
    blocks = [fitted(stage.view.title, replace(_sized(type, 1.5), bold=True), width, 2)]
    if equations and stage.fit:
        # An equation cut short would be a wrong one, so one that is too long gives way to the fit's name.
        tries = (
            [wrapped(line, _sized(type, share), width) for line in equations] for share in (1.2, 1, 0.85)
        )
        joined = (Block(tuple(line for each in one for line in each.lines), one[0].type) for one in tries)
        named = fitted(
            f"{stage.fit.spec.y}: {describe(stage.fit.spec, columns=stage.fit.columns)}",
            _sized(type, 1.2),
            width,
            2,
        )
        # Several peaks' terms say less than their name.
        is_of_peaks = isinstance(stage.fit.spec.model, Peaks) and is_unreadable(stage.fit)
        room = 0 if is_of_peaks else _EQUATION_ROOM * type.size
        blocks.append(next((each for each in joined if _height(each) <= room), named))
    return [block for block in blocks if block.lines]


def _moves(stage: Stage) -> list[str]:
    rows = changes(stage, stage.before, stage.fit) if stage.fit and stage.before else []
    moves = [f"{name}: {old} → {new}" for name, old, new, change in rows if change != "0"]
    moves[_MOST_MOVES:] = ["…"] * (len(moves) > _MOST_MOVES)
    return ["Before → now.", *_parted(moves, ";")] if moves else []


def _facts(stage: Stage, texts: list[str]) -> list[str]:
    scores = readout.scores(stage.fit) if stage.fit and stage.view.figure.scores else {}
    has_errors = any("±" in line for line in texts)
    said = _parted(
        [f"{readout.score_title(name).striptags()} = {value}" for name, value in scores.items()], ","
    )
    return [*said, *["Results are ± one standard error."] * has_errors]


def _stamp(stage: Stage, charts: list[Chart | Space]) -> list[str]:
    altered = stage.study.alterations
    parts = (*[f"Points: {altered}"] * bool(altered), *cropped(charts), *caveats(stage))
    return [*(f"{part.removesuffix('.')}." for part in parts), *marker_key(stage.study)]


def _parted(phrases: list[str], mark: str) -> list[str]:
    return [phrase + (mark if i < len(phrases) else ".") for i, phrase in enumerate(phrases, 1)]


def _packed(phrases: list[str], type: Type, width: float) -> Block:
    """A line ends between two phrases, unless one is longer than a line."""
    rows = [phrases[0]]
    for phrase in phrases[1:]:
        joined = f"{rows[-1]} {phrase}"
        rows[-1:] = [joined] if type.width(joined) <= width else [rows[-1], phrase]
    return Block(tuple(line for row in rows for line in wrapped(row, type, width).lines), type)


def _sized(type: Type, share: float) -> Type:
    return replace(type, size=share * type.size)


def _height(block: Block) -> float:
    return block.height + 0.3 * block.type.size


def _stacked(blocks: list[Block], y: int, top: float) -> list[dict[str, Any]]:
    """Annotations, one under another from `top` pixels above the plot's upper (1) or lower (0) edge."""
    notes = []
    for block in blocks:
        place = {"x": 0, "y": y, "xref": "paper", "yref": "paper", "yshift": top, "borderpad": 0}
        look = {"xanchor": "left", "yanchor": "top", "align": "left", "showarrow": False}
        font = {"size": block.type.size, "weight": 700 if block.type.bold else 400}
        notes.append(place | look | {"text": with_exponents(lines(block)), "font": font})
        top -= _height(block)
    return notes


def _figure(
    stage: Stage, texts: list[str], charts: list[Chart | Space], type: Type, area: Box
) -> tuple[Figure, Finished]:
    """A surface comes with the side views, from which values can be read."""
    space, chart = charts[0] if isinstance(charts[0], Space) else None, charts[-1]
    assert isinstance(chart, Chart)
    scale = type.size / TYPE_SIZE * (0.8 if space else 1)
    drawn = finished(stage, texts, chart, area, type, scale, _SPACE_SHARE * area.width * bool(space))
    panels = list(map(with_squares, drawn.chart.panels, (each.box for each in drawn.layout.panels)))
    flat = still_figure(replace(drawn.chart, panels=panels), drawn.layout, scale)
    if space is None:
        return flat, drawn
    # The box of results starts above the view, and the view holds still when it is dragged away.
    under_legend = drawn.layout.panels[0].box.top - type.size / 2
    top = min(drawn.box.room.top + drawn.box.box.height if drawn.box else under_legend, area.height / 2)
    left = Box(0, top, _SPACE_SHARE * area.width, area.height - top)
    deep = still_space(space, lay_out_space(space.axes, space.angle, left, type), area)
    flat["layout"]["annotations"] += deep["layout"]["annotations"]
    data = [*(trace | {"showlegend": False} for trace in deep["data"]), *flat["data"]]
    return {"data": data, "layout": flat["layout"] | {"scene": deep["layout"]["scene"]}}, drawn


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
    return structs.replace(squares, shape="area", x=xs, y=ys, x2=None, y2=None)
