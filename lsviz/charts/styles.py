"""One colour for each role. All are mid-tones, which stand out from a white and a dark page alike."""

from typing import Any

from msgspec import Struct

DATA = "#2f7fc6"
FIT = "#dd5a12"
RESIDUAL = "#12917a"
GUESS = "#b45fc0"
QUIET = "#858b96"
GROUP_COLOURS = (DATA, FIT, RESIDUAL, GUESS, "#b08500", "#d9548a", "#6f78e0", QUIET)
GROUP_SYMBOLS = ("circle", "square", "triangle-up", "triangle-down", "pentagon", "star", "hexagram")


class Style(Struct, frozen=True):
    colour: str
    width: float = 1.5  # In pixels: a line's thickness, a dot's diameter, a label's height.
    dash: str = ""
    opacity: float = 1.0
    fill: float = 0.0  # The opacity of an area's or a square's inside.
    front: bool = False  # Over the points, not under them.


STYLES = {
    "curve": Style(FIT, 2.75, front=True),
    "confidence": Style(FIT, 0, fill=0.15),
    "prediction": Style(FIT, 1, dash="5,4", opacity=0.7, fill=0.05),
    "residual": Style(RESIDUAL, 1.5, opacity=0.75),
    "bar": Style(RESIDUAL, 5, opacity=0.8),
    "fitted": Style(FIT, 4),
    "error": Style(DATA, 1.25, opacity=0.8),
    "dot": Style(DATA, 7, opacity=0.8),
    "rule": Style(QUIET, 1),
    "shade": Style(QUIET, 0, fill=0.1),
    "faint": Style(QUIET, 2, dash="6,5", front=True),
    "label": Style(QUIET, 13, front=True),
    "held": Style(DATA, 14, front=True),
    "probe": Style(FIT, 16, front=True),
    "reading": Style(QUIET, 16, front=True),
}


def group_colour(index: int) -> str:
    return GROUP_COLOURS[index % len(GROUP_COLOURS)]


def group_symbol(index: int) -> str:
    return GROUP_SYMBOLS[index % len(GROUP_SYMBOLS)]


def template(dark: bool, font_size: int = 13) -> dict[str, Any]:
    """The Plotly template: all that differs between the two themes, and between a desk and a hall."""
    ink, grid, line = ("#d5d9e0", "#262b35", "#565d6b") if dark else ("#30343f", "#eceef2", "#b9bec8")
    axis = {"gridcolor": grid, "linecolor": line, "zeroline": False, "showline": True}
    flat = axis | {"automargin": True, "title": {"standoff": 8}, "exponentformat": "power"}
    deep = axis | {"showbackground": False, "showspikes": False, "gridcolor": line, "nticks": 6}
    return {
        "layout": {
            "font": {"family": '"Source Sans", system-ui, sans-serif', "size": font_size, "color": ink},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "hoverlabel": {"bgcolor": grid, "bordercolor": line, "font": {"color": ink}},
            "xaxis": flat,
            "yaxis": flat,
            "scene": {"xaxis": deep, "yaxis": deep, "zaxis": deep},
        }
    }
