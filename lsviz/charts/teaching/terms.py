"""The parts: each term of the model as a curve of its own, with their sum."""

import numpy as np

from lsviz.charts.axes import spread
from lsviz.charts.markup import button, tag
from lsviz.charts.parts import Axis, Chart, Mark, Panel
from lsviz.charts.several_x import tile
from lsviz.charts.stage import columns_at
from lsviz.charts.styles import FIT, GROUP_COLOURS
from lsviz.charts.teaching.canvas import Canvas, lines
from lsviz.documents.actions import Adopt
from lsviz.documents.document import changed
from lsviz.errors import LsvizError
from lsviz.formulas.printing import show
from lsviz.spec import Polynomial

_COLOURS = [colour for colour in GROUP_COLOURS if colour != FIT]
_MOST_PANELS = 4
_MOST_NAMED = 7
_PLACES = 120


def add(canvas: Canvas) -> None:
    teaching, stage = canvas.teaching, canvas.stage
    if not teaching.layers.parts:
        return
    if teaching.hidden:
        raise LsvizError("The parts add up to the fit, so they are hidden with it.")
    if not stage.study.axes:
        raise LsvizError("The parts are drawn along an x of numbers or dates. Choose one.")
    panels = [_panel(canvas, name) for name in stage.study.axes[:_MOST_PANELS]]
    tile(panels)
    canvas.board.charts.append(Chart("parts", panels))
    if sum(mark.role == "part" for mark in panels[0].marks) == 1:
        canvas.say("This model is a single term, so its only part is the whole curve.", "parts")
    else:
        others = " Every other x is held at its mean." * (len(panels) > 1)
        canvas.say(f"At every x the thin curves add up to the thick one.{others}", "parts")
    _orthogonality(canvas)


def _panel(canvas: Canvas, name: str) -> Panel:
    stage, fit = canvas.stage, canvas.teaching.fit
    shared = canvas.views[name].x if canvas.views else stage.framing.column_axis(stage.study, name)
    across = Axis(shared.key, shared.title, shared.range, shared.kind)
    x = spread(across, _PLACES)
    by_series = [fit.parts(columns_at(fit, {name: x}, series)) for series in stage.series()]
    parts = {label: np.array([found[label] for found in by_series]) for label in by_series[0]}
    total = np.sum(list(parts.values()), axis=0)

    model = fit.model
    title = fit.spec.y if model.plain or not model.inverse else show(model.left, "display")
    inside = np.stack([total, *parts.values()])[..., _PLACES // 16 : -_PLACES // 16]  # Where the data are.
    up = stage.framing.axis(f"parts/{across.key}/{hash(fit.spec)}", title, np.append(inside, 0))
    panel = Panel(across, up, [Mark("rule", "line", np.array(across.range), np.zeros(2))])
    for i, (label, curves) in enumerate(parts.items()):
        named = label if len(parts) <= _MOST_NAMED else ""
        panel.marks.append(lines("part", panel, x, curves, _COLOURS[i % len(_COLOURS)], named))
    panel.marks.append(lines("sum", panel, x, total, text="sum"))
    return panel


def _orthogonality(canvas: Canvas) -> None:
    fit = canvas.teaching.fit
    spec, options = fit.spec, fit.spec.options
    plain = (
        not (spec.group or options.sigma or options.ridge or spec.constraints) and options.loss == "squares"
    )
    if not (isinstance(spec.model, Polynomial) and spec.model.intercept and len(spec.x) == 1 and plain):
        return
    if spec.model.basis == "data":
        canvas.say(
            "These parts are orthogonal on the data: a higher degree leaves the earlier ones as they are."
        )
    else:
        switch = button("Make them orthogonal", Adopt(changed(spec, "model.basis", "data")))
        canvas.words.append(tag("p", "A higher degree changes all of these parts. ", switch))
