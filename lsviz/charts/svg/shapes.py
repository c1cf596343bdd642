"""Marks, markers and words as SVG elements. All places are in pixels."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

import numpy as np
from markupsafe import Markup, escape

from lsviz.arrays import Vector
from lsviz.charts.html.markup import tag
from lsviz.charts.layout.labels import Label
from lsviz.charts.parts import Mark
from lsviz.charts.plotly.figure import raised
from lsviz.charts.styles import QUIET, STYLES

_CAP = 5  # Half a whisker's cap.
_MOST_WITH_SHAPES = 2_000  # More are too small to tell apart by shape, and would make a large file.
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_RAISED = '<tspan dy="-0.6em" font-size="70%">'
# Plotly's symbols: how far each corner is from the middle, in radii, and the turn of the first from the top.
_CORNERS = {
    "square": ([2**0.5] * 4, 1 / 8),
    "diamond": ([1.3] * 4, 0),
    "triangle-up": ([1.15] * 3, 0),
    "triangle-down": ([1.15] * 3, 1 / 2),
    "pentagon": ([1.0] * 5, 0),
    "star": ([1.4, 0.55] * 5, 0),
    "hexagram": ([1.3, 0.75] * 6, 0),
}


def rules(ends: Iterable[Iterable[float]], opacity: float) -> Markup:
    """Grey lines, each given as x, y, x2 and y2."""
    path = "".join("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*each) for each in ends)
    return tag("path", d=path, stroke=QUIET, stroke_opacity=opacity)


def legible(text: str) -> str:
    """One control character in a column's name would make the whole file unreadable as XML."""
    return _NOT_IN_XML.sub(" ", text)


def words(
    text: str, x: float, y: float, size: float, anchor: str = "start", turn: float = 0, **look: object
) -> Markup:
    """One line, with y at its middle."""
    written = Markup(
        raised(str(escape(legible(text)))).replace("<sup>", _RAISED).replace("</sup>", "</tspan>")
    )
    place = f"translate({x:.1f} {y:.1f})" + f"rotate({turn:g})" * bool(turn)
    return tag("text", written, transform=place, dy="0.35em", font_size=size, text_anchor=anchor, **look)


def label(each: Label) -> Markup:
    return words(each.text, each.x, each.y, each.size, font_weight=600)


def mark_path(mark: Mark) -> Markup:
    style = STYLES[mark.role]
    colour = mark.colour or style.colour
    return tag(
        "path",
        d="".join(_steps(mark)),
        stroke=colour,
        stroke_width=mark.width or style.width,
        stroke_opacity=style.opacity,
        stroke_dasharray=style.dash or None,
        stroke_linecap=mark.shape == "dots" and "round",
        fill=colour if style.fill else "none",
        fill_opacity=style.fill or None,
    )


def _steps(mark: Mark) -> Iterator[str]:
    runs = (
        0 * start if end is None else end - start for start, end in ((mark.x, mark.x2), (mark.y, mark.y2))
    )
    rows = np.column_stack([mark.x, mark.y, *runs]).round(1)
    placed = np.isfinite(rows).all(axis=1)
    follows = np.roll(placed, 1) & (np.arange(placed.size) > 0)
    for (x, y, dx, dy), is_joined in zip(rows[placed].tolist(), follows[placed].tolist(), strict=True):
        if mark.shape in ("line", "area"):
            yield f"{'L' if is_joined else 'M'}{x:g} {y:g}"
            continue
        yield f"M{x:g} {y:g}l{dx:g} {dy:g}"
        if mark.shape == "whiskers":
            cap = f"m0 {-_CAP}v{2 * _CAP}" if abs(dx) > abs(dy) else f"m{-_CAP} 0h{2 * _CAP}"
            yield f"{cap}M{x:g} {y:g}{cap}"
        if mark.shape == "squares":
            yield f"l{dy:g} {-dx:g}l{-dx:g} {-dy:g}z"


def markers(x: Vector, y: Vector, marker: dict[str, Any]) -> Iterator[Markup]:
    """One path for each look that a Plotly `marker` gives the points."""
    usual = {"symbol": "circle", "size": 6} | marker
    looks = (
        each if isinstance(each := usual[key], list) else repeat(each) for key in ("symbol", "size", "color")
    )
    is_crowded = x.size > _MOST_WITH_SHAPES
    at = np.column_stack([x, y])
    at = 2 * (at / 2).round() if is_crowded else at.round(1)
    places: dict[tuple[str, float, str], dict[str, None]] = defaultdict(dict)
    for (across, down), is_placed, *look in zip(at.tolist(), np.isfinite(x + y), *looks, strict=False):
        if is_placed:
            places[look[0], look[1], look[2]][f"M{across:g} {down:g}"] = None
    for (symbol, size, colour), starts in places.items():
        shape = symbol.removesuffix("-open")
        step = _outline(shape, size / 2)
        if shape != symbol:
            paint = {"fill": "none", "stroke": colour, "stroke_width": 1.75}
        elif shape == "circle" or (is_crowded and shape != "diamond"):
            step, paint = "h0", {"stroke": colour, "stroke_width": size, "stroke_linecap": "round"}
        else:
            paint = {"fill": colour}
        yield tag("path", d=step.join(starts) + step, **paint)


def _outline(shape: str, radius: float) -> str:
    """Starting from its middle."""
    if shape not in _CORNERS:
        arc = f"a{radius:g} {radius:g} 0 1 0"
        return f"m{-radius:g} 0{arc} {2 * radius:g} 0{arc} {-2 * radius:g} 0"
    reaches, turn = _CORNERS[shape]
    angles = 2 * np.pi * (turn + np.arange(len(reaches)) / len(reaches))
    corners = (radius * np.array([np.sin(angles), -np.cos(angles)]) * reaches).T.round(1)
    return "m" + " ".join(f"{step:.1f}" for step in np.diff(corners, axis=0, prepend=0).ravel()) + "z"
