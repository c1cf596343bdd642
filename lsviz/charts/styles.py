"""One colour for each role. All are mid-tones, which stand out from a white and a dark page alike."""

from typing import Any

from msgspec import Struct

from lsviz.charts.layout.fonts import SCREEN, Font

TYPE_SIZE = 13  # In pixels, at a desk.

DATA = "#2f7fc6"
FIT = "#dd5a12"
RESIDUAL = "#12917a"
GUESS = "#b45fc0"
QUIET = "#858b96"
WALK = "#b08500"
MISSED = "#d9548a"
GROUP_COLOURS = (DATA, FIT, RESIDUAL, GUESS, WALK, MISSED, "#6f78e0", QUIET)
GROUP_SYMBOLS = ("circle", "square", "triangle-up", "triangle-down", "pentagon", "star", "hexagram")


class Style(Struct, frozen=True):
    colour: str
    width: float = 1.5  # In pixels: a line's thickness or a dot's diameter.
    dash: str = ""
    opacity: float = 1.0
    fill: float = 0.0  # The opacity of an area's or a square's inside.
    front: bool = False  # Over the points, not under them.


STYLES = {
    "curve": Style(FIT, 2.75, front=True),
    "confidence": Style(FIT, 0, fill=0.12),
    "prediction": Style(FIT, 1, dash="5,4", opacity=0.7, fill=0.05),
    "residual": Style(RESIDUAL, 1.5, opacity=0.9),
    "bar": Style(RESIDUAL, 5, opacity=0.8),
    "sheet": Style(FIT, 0.75, opacity=0.24, fill=0.23),
    "error": Style(DATA, 1.25, front=True),
    "dot": Style(DATA, 7, opacity=0.8),
    "rule": Style(QUIET, 1),
    "shade": Style(QUIET, 0, fill=0.1),
    "faint": Style(QUIET, 2, dash="6,5", front=True),
    "held": Style(DATA, 14, front=True),
    "forecast": Style(FIT, 7, front=True),
    "probe": Style(FIT, 16, front=True),
    "mix": Style(GUESS, 13, front=True),
    "setting": Style(GUESS, 1.5, opacity=0.7, front=True),
    "peak": Style(QUIET, 1.5),
    "peak area": Style(QUIET, 0, fill=0.2),
    "baseline": Style(QUIET, 1.25, dash="5,4"),
    "best": Style(WALK, 12, front=True),
    "near best": Style(WALK, 0, fill=0.13),
    # The teaching layers.
    "guess": Style(GUESS, 2.75, dash="9,4", front=True),
    "handle": Style(GUESS, 20, opacity=0.9, front=True),
    "owner": Style(GUESS, 11, front=True),
    "miss": Style(GUESS, 1.5, opacity=0.75),
    "squares": Style(FIT, 1, opacity=0.6, fill=0.16),
    "flat": Style(QUIET, 2, dash="2,4", front=True),
    "contour": Style(DATA, 1, opacity=0.55, fill=0.07),
    "lowest": Style(FIT, 11, front=True),
    "walk": Style(WALK, 2.5, front=True),
    "footprint": Style(WALK, 7, front=True),
    "latest": Style(WALK, 3, dash="14,3,3,3", front=True),
    "trail": Style(WALK, 1, opacity=0.35),
    "part": Style(QUIET, 1.75, front=True),
    "sum": Style(FIT, 4, opacity=0.85, front=True),
    "truth": Style(FIT, 2, dash="6,4", front=True),
    "sample": Style(WALK, 6, front=True),
    "count": Style(WALK, 1, fill=0.4),
    "caught": Style(QUIET, 1.25, opacity=0.8),
    "missed": Style(MISSED, 3, front=True),
    # A class's answers.
    "guesses": Style(GUESS, 1.5, opacity=0.45),
    "crowd": Style(GUESS, 0.75, opacity=0.25),
    "estimates": Style(WALK, 1.5, opacity=0.6),
    "leader": Style(GUESS, 3),
    "marked": Style(GUESS, 9, opacity=0.6, front=True),
}


def group_colour(index: int) -> str:
    return GROUP_COLOURS[index % len(GROUP_COLOURS)]


def group_symbol(index: int) -> str:
    return GROUP_SYMBOLS[index % len(GROUP_SYMBOLS)]


def template(dark: bool, font_size: int = TYPE_SIZE, font: Font = SCREEN) -> dict[str, Any]:
    """The Plotly template: all that differs between the two themes, and between a desk and a hall."""
    ink, card, line = ("#d5d9e0", "#262b35", "#565d6b") if dark else ("#30343f", "#eceef2", "#b9bec8")
    # The grid is drawn over the residual bars, so it must let them through.
    axis = {"gridcolor": "rgba(133,139,150,0.14)", "linecolor": line, "zeroline": False, "showline": True}
    flat = axis | {"minorloglabels": "complete"}
    deep = axis | {"showbackground": False, "showspikes": False, "gridcolor": line, "nticks": 5}
    deep |= {"tickangle": 0, "tickfont": {"size": round(0.85 * font_size)}}
    return {
        "layout": {
            "font": {"family": font.family, "size": font_size, "color": ink},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "hoverlabel": {"bgcolor": card, "bordercolor": line, "font": {"color": ink}},
            "xaxis": flat,
            "yaxis": flat,
            "scene": {"xaxis": deep, "yaxis": deep, "zaxis": deep},
        }
    }
