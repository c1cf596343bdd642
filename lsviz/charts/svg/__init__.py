"""A board's chart as SVG, written with no browser, for where no script runs or none has run yet."""

from markupsafe import Markup

from lsviz.charts.board import board
from lsviz.charts.html.markup import tag
from lsviz.charts.layout.fonts import PRINT, Type
from lsviz.charts.layout.panels import lay_out
from lsviz.charts.layout.space import lay_out_space
from lsviz.charts.parts import Box, Chart, Space
from lsviz.charts.stage import Stage
from lsviz.charts.styles import TYPE_SIZE
from lsviz.charts.svg.panels import flat_chart
from lsviz.charts.svg.shapes import legible
from lsviz.charts.svg.space import deep_chart


def picture(stage: Stage, width: int, height: int) -> Markup:
    """The chart that takes the board's large place."""
    return chart_picture(board(stage, with_text=False).charts[0], width, height)


def chart_picture(chart: Chart | Space, width: int, height: int, ink: str = "currentColor") -> Markup:
    """It has no ids, styles or background, so that any number can stand on a light or a dark page."""
    box, type = Box(0, 0, width, height), Type(TYPE_SIZE, PRINT)
    if isinstance(chart, Space):
        *across, up = chart.axes
        parts = deep_chart(chart, lay_out_space(chart.axes, chart.angle, box, type))
    else:
        across, up = [panel.x for panel in chart.panels], chart.panels[0].y
        parts = flat_chart(chart, lay_out(chart, box, type))
    return tag(
        "svg",
        *parts,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        role="img",
        aria_label=legible(f"{up.title} against {', '.join(dict.fromkeys(axis.title for axis in across))}"),
        color=ink,
        fill="currentColor",
        font_family=PRINT.family,
        text_rendering="geometricPrecision",
    )
