"""The board as the browser receives it. `web/types.d.ts` describes the same shapes."""

from typing import Any

import msgspec
import numpy as np
from markupsafe import Markup

from lsviz.charts.board import board as board_of
from lsviz.charts.html import findings
from lsviz.charts.layout.fonts import SCREEN, Font, Type
from lsviz.charts.layout.labels import labels
from lsviz.charts.layout.panels import Layout, lay_out
from lsviz.charts.layout.space import SpaceLayout, lay_out_space
from lsviz.charts.parts import Axis, Board, Box, Chart, Panel, Space
from lsviz.charts.plotly.figure import CONFIG, axis_names
from lsviz.charts.plotly.flattened import flat_marks, places, point_label
from lsviz.charts.plotly.point_traces import base_figure
from lsviz.charts.plotly.traces3d import space_figure, viewport
from lsviz.charts.stage import Stage
from lsviz.charts.styles import STYLES, TYPE_SIZE, template
from lsviz.charts.views.sliding import bare
from lsviz.charts.views.two_x import MOST_TO_FOLLOW
from lsviz.documents.commands.peaks import Seen
from lsviz.documents.mix import needs_sliders
from lsviz.spec import Record

_USUAL_SIZE = (640, 520)  # Until the browser has measured the chart.
_LEAST_SWEEP = 0.35  # Of a 3D view's height.
_LEAST_SIDE, _MOST_SIDE = 60, 20_000


class Message(Record, frozen=True):
    """The browser shows each number once, even if a later change has succeeded."""

    number: int = 0
    text: str = ""
    stands: bool = False


def _plain(value: Any) -> Any:
    if isinstance(value, Markup):
        return "".join(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise NotImplementedError(type(value))


_encoder = msgspec.json.Encoder(enc_hook=_plain)


def encode(value: Any) -> str:
    """JSON, with arrays as lists and NaN as null."""
    return _encoder.encode(value).decode()


def view(stage: Stage) -> dict[str, Any]:
    return {
        "type": "view",
        "version": stage.version,
        "look": look(stage.scale, stage.font),
        "styles": STYLES,
        **drawing(stage),
        "blank": not stage.study.shown.size,
        "locked": stage.locked,
        "peaks": None if stage.is_students else Seen.of(stage.study),
        "leftOut": stage.study.document.edits.left_out,
    }


def drawing(stage: Stage) -> dict[str, Any]:
    """The part of a view that depends on the sizes of the charts."""
    drawn = board_of(stage)
    main = next((each for each in drawn.charts if isinstance(each, Chart) and each.name == "main"), None)
    stage.backdrop = bare(main) if main and needs_sliders(stage.study) else None
    plots = [plot(chart, stage) for chart in drawn.charts]
    for panel in (panel for each in plots for panel in each["panels"] if stage.locked):
        panel["x"]["column"] = panel["y"]["column"] = None
    return {"plots": plots, "frame": frame(drawn, stage)}


def notes(stage: Stage) -> dict[str, Any]:
    """Sent after the view, since on a large table they take longer than the fit."""
    return {"type": "notes", "version": stage.version, "html": findings.notes(stage)}


def look(scale: float = 1.0, font: Font = SCREEN) -> dict[str, Any]:
    size = round(TYPE_SIZE * scale)
    light, dark = (template(is_dark, size, font) for is_dark in (False, True))
    return {"config": CONFIG, "light": light, "dark": dark, "scale": scale}


def frame(board: Board, stage: Stage, moving: bool = False) -> dict[str, Any]:
    """All that changes during a drag. Only while something is `moving` do marks stand in for a surface."""
    found: dict[str, Any] = {"marks": {}, "labels": {}, "places": {}, "scenes": {}, "regions": board.regions}
    for chart in board.charts:
        name, layout = chart.name, stage.layouts.get(chart.name)
        if isinstance(chart, Chart):
            found["marks"][name] = [panel.drawn_marks() for panel in chart.panels]
            found["labels"][name] = labels(chart, layout) if isinstance(layout, Layout) else []
            found["places"][name] = [_places(panel) for panel in chart.panels] if moving else []
        elif isinstance(layout, SpaceLayout):
            found["labels"][name] = point_label(chart, layout)
            if not moving:
                found["scenes"][name] = scene(layout)
            elif chart.rows is not None:
                found["marks"][name] = [flat_marks(chart, layout)]
    return found


def scene(layout: SpaceLayout) -> dict[str, Any]:
    """All that changes while a 3D view is turned."""
    return {"angle": layout.angle, "viewport": viewport(layout), "captions": layout.captions}


def spaces(board: Board) -> dict[str, Any]:
    """The 3D views that no marks stand in for."""
    return {each.name: each.traces for each in board.charts if isinstance(each, Space) and each.rows is None}


def plot(chart: Chart | Space, stage: Stage) -> dict[str, Any]:
    """The figure is text, so that the browser can tell at a glance that it need not be drawn again."""
    size = stage.sizes.get(chart.name, _USUAL_SIZE)
    box = Box(0, 0, *(min(max(side, _LEAST_SIDE), _MOST_SIDE) for side in size))
    em = round(TYPE_SIZE * stage.scale)
    if isinstance(chart, Space):
        seen = stage.layouts[chart.name] = lay_out_space(chart.axes, chart.angle, box, Type(em, stage.font))
        figure = space_figure(chart, seen)
        figure["layout"] |= {"width": box.width, "height": box.height}
        return {"name": chart.name, "figure": encode(figure), "panels": _in_space(chart, seen), "size": size}
    layout = stage.layouts[chart.name] = lay_out(chart, box, Type(em, stage.font))
    figure = base_figure(chart, layout, stage.scale * layout.type.size / em)  # Points shrink with the type.
    figure["layout"] |= {"width": box.width, "height": box.height}
    drawn = {trace["xaxis"]: trace["customdata"] for trace in figure["data"] if "customdata" in trace}
    panels = [
        _panel(panel, *names, drawn.get(names[0], []))
        for panel, names in zip(chart.panels, axis_names(chart), strict=True)
    ]
    # A phone makes the chart taller by this many lines, for its legend and for each further pair of tiles.
    entries = len(layout.legend.names) + layout.legend.unlisted
    rows = entries / (1 if chart.readings else 2) + (0 if chart.rows else 8 * ((len(panels) - 1) // 2))
    return {"name": chart.name, "figure": encode(figure), "panels": panels, "size": size, "rows": rows}


def _panel(panel: Panel, x_name: str, y_name: str, row_numbers: list[int]) -> dict[str, Any]:
    points = None
    if panel.points:
        rows = np.array(row_numbers, dtype=np.intp) - 1
        points = {"rows": rows, "x": panel.points.x[rows], "y": panel.points.y[rows]}
    return {
        "x": _axis(panel.x, x_name),
        "y": _axis(panel.y, y_name),
        "points": points,
        "adjusted": panel.along,
    }


def _places(panel: Panel) -> dict[str, Any] | None:
    """Adjusted points all move with the fit."""
    points = panel.points
    if not (panel.adjust and points) or np.count_nonzero(points.shown) > MOST_TO_FOLLOW:
        return None
    rows = np.flatnonzero(points.shown)
    return {"rows": rows, "x": points.x[rows], "y": points.y[rows]}


def _in_space(space: Space, layout: SpaceLayout) -> list[dict[str, Any]]:
    """A panel whose values are pixels, with what it takes to lift a point."""
    if space.rows is None:
        return []
    up, at = space.axes[2], places(space, (space.traces[0][name] for name in "xyz"))
    inside = (np.abs(at - 0.5) <= 0.5).all(axis=1)
    (x, y), floors = layout.pixels(at[inside]).T, layout.pixels(at[inside] * (1, 1, 0))[:, 1]
    lift = {"floors": floors, "rise": layout.rise, "range": up.range, "log": up.kind == "log"}
    # Seen from above a height is short, and the hand must not sweep the whole axis in a few pixels.
    lift["pace"] = min(layout.rise / (_LEAST_SWEEP * layout.box.height), 1)
    across = _axis(Axis(space.name, "", (0, 1)), "x")
    points = {"rows": space.rows[inside], "x": x, "y": y}
    return [{"x": across, "y": _axis(up, "y"), "points": points, "adjusted": "", "lift": lift}]


def _axis(axis: Axis, name: str) -> dict[str, Any]:
    return {
        "key": axis.key,
        "name": f"{name[0]}axis{name[1:]}",
        "zoom": axis.name,
        "column": axis.column,
        "named": bool(axis.names),
    }
