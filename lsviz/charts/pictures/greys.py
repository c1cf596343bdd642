"""Black and white, in which dashes and shades say what colours said."""

import re
from dataclasses import replace
from typing import Any

from msgspec import structs

from lsviz.charts.parts import Chart, Mark, Space
from lsviz.charts.plotly.point_traces import BLACK, group_dash, group_shade
from lsviz.charts.styles import GROUP_COLOURS, STYLES

_GREY, _PALE = "#707070", "#a8a8a8"
_INK = dict.fromkeys(("curve", "error", "fitted", "dot"), BLACK) | dict.fromkeys(("residual", "trail"), _PALE)
_TOLD_BY_COLOUR = ("curve", "faint", "squares", "miss")


def in_greys(chart: Chart | Space) -> Chart | Space:
    if isinstance(chart, Space):
        return replace(chart, traces=_shaded(chart.traces))
    panels = [
        replace(
            panel,
            marks=list(map(_mark, panel.marks)),
            points=panel.points and replace(panel.points, in_greys=True),
        )
        for panel in chart.panels
    ]
    return replace(chart, panels=panels)


def _mark(mark: Mark) -> Mark:
    dash = STYLES[mark.role].dash
    if mark.role in _TOLD_BY_COLOUR and mark.colour in GROUP_COLOURS:
        # Misses are the fit's unless they have another colour, and the fit has the second.
        dash = group_dash(GROUP_COLOURS.index(mark.colour) - (mark.role in ("squares", "miss")))
    return structs.replace(mark, colour=_INK.get(mark.role, _GREY), dash=dash)


def _shaded(part: Any) -> Any:
    """Plotly traces, whose colours may be anywhere."""
    if isinstance(part, dict):
        return {key: each if key in ("x", "y", "z") else _shaded(each) for key, each in part.items()}
    if isinstance(part, list):
        return list(map(_shaded, part))
    if isinstance(part, str) and re.fullmatch(r"#\w{6,8}", part) and part[:7] in GROUP_COLOURS:
        return group_shade(GROUP_COLOURS.index(part[:7]))
    return part
