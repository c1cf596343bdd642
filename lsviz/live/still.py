"""What a page shows before Python starts, or with scripts blocked. It has the player's own classes."""

from typing import Any

from markupsafe import Markup

from lsviz.charts.board import board
from lsviz.charts.html.markup import join, tag
from lsviz.charts.parts import Chart, Space
from lsviz.charts.stage import Stage
from lsviz.charts.svg import chart_picture
from lsviz.controls import audience

# By the names that web/live/live.css picks them with. Where scripts run, the nearest is stretched to fit.
_LARGE = {"phone": (360, 330), "tablet": (520, 440), "laptop": (820, 520), "desktop": (1250, 820)}
_SMALL = {"phone": (360, 260), "tablet": (620, 340)}
_IN_3D = {"any": (520, 520)}
_NO_SCRIPTS = "This is a still picture. To move it, open this file in a web browser that allows scripts."


def still(stage: Stage, view: dict[str, Any], notes: str) -> Markup:
    regions, document = view["frame"]["regions"] | {"notes": Markup(notes)}, stage.study.document
    hero, *others = board(stage, with_text=False).charts

    def region(name: str) -> Markup:
        return tag("div", regions.get(name), data_region=name)

    toolbar = tag(
        "div", tag("span", regions["alterations"], data_region="alterations"), class_="lsviz-toolbar"
    )
    aside = [
        tag("div", *(_pictures(chart, _SMALL) for chart in others), class_="lsviz-others"),
        *map(region, ("change", "layers", "coefficients", "meaning", "notes", "footnote")),
    ]
    body = [
        tag("div", toolbar, tag("div", _pictures(hero, _LARGE), class_="lsviz-hero"), class_="lsviz-stage"),
        tag("div", *aside, class_="lsviz-aside"),
    ]
    headline = tag("div", region("equation"), region("scores"), class_="lsviz-headline")
    shown = tag("div", headline, tag("div", *body, class_="lsviz-body"), class_="lsviz-board", data_tool="")
    scene = tag("div", audience.caption(document), class_="lsviz-text") if document.scenes else None
    parts = [
        tag("h1", view["around"]["title"]),
        tag("p", _NO_SCRIPTS, class_="lsviz-actions", id="lsviz-why-still"),
        tag("div", scene, class_="lsviz-scene"),
        tag("div", shown, class_="lsviz-stand"),
    ]
    frame = tag("div", *parts, class_="lsviz-frame", data_open="")
    return tag("main", frame, id="lsviz-still", class_="lsviz-player", data_lsviz="still")


def _pictures(chart: Chart | Space, sizes: dict[str, tuple[int, int]]) -> Markup:
    sizes = _IN_3D if isinstance(chart, Space) else sizes
    drawn = join(tag("div", chart_picture(chart, *size), data_for=name) for name, size in sizes.items())
    return tag("div", drawn, class_="lsviz-plot lsviz-pictures", data_chart=chart.name)
