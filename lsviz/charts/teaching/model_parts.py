"""The parts: each term of the model as a curve of its own, with their sum."""

import numpy as np

from lsviz.analysis.fit_columns import fit_columns
from lsviz.arrays import Matrix, Vector
from lsviz.charts.html.markup import button, tag
from lsviz.charts.parts import Axis, Chart, Mark, Panel
from lsviz.charts.stage import columns_at
from lsviz.charts.styles import FIT, GROUP_COLOURS
from lsviz.charts.teaching.canvas import Canvas, left_side, lines
from lsviz.charts.views.fit_marks import samples
from lsviz.documents.commands.remodelling import Adjust
from lsviz.documents.document import changed
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import significant
from lsviz.spec import Polynomial
from lsviz.wording import listed

_COLOURS = [colour for colour in GROUP_COLOURS if colour != FIT]
_MOST_PANELS = 4
_MOST_NAMED = 7
_DWARFING = 8
_ROUNDING = 1e-9


def add(canvas: Canvas) -> None:
    teaching, stage = canvas.teaching, canvas.stage
    if not teaching.layers.parts:
        return
    if teaching.hidden:
        raise LsvizError("The parts add up to the fit, so they are hidden with it.")
    if not stage.study.axes:
        raise LsvizError("The parts are drawn along an x of numbers or dates. Choose one.")
    axes = {name: _across(canvas, name) for name in stage.study.axes[:_MOST_PANELS]}
    places = {name: samples(teaching.fit, axis) for name, axis in axes.items()}
    parts = {name: _parts(canvas, name, x) for name, x in places.items()}
    first = next(iter(parts.values()))
    base = _dwarfing_constant(first) if len(axes) == 1 else None
    if len(first) == 1:
        canvas.say("This model is a single term, so its only part is the whole curve.", "parts")
    elif base:
        size = significant(first.pop(base)[0, 0])
        canvas.say(f"The thin curves add up to the thick one. Add {base}, {size}, to get the fit.", "parts")
    else:
        others = " Every other x is held at its mean." * (len(axes) > 1)
        canvas.say(f"At every x the thin curves add up to the thick one.{others}", "parts")
    panels = [_panel(canvas, axis, places[name], parts[name]) for name, axis in axes.items()]
    canvas.board.charts.append(Chart("parts", panels))
    _orthogonality(canvas)


def _across(canvas: Canvas, name: str) -> Axis:
    stage = canvas.stage
    return canvas.views[name].x if canvas.views else stage.framing.column_axis(stage.study, name)


def _parts(canvas: Canvas, name: str, x: Vector) -> dict[str, Matrix]:
    """Each has a row for each group."""
    fit = canvas.teaching.fit
    by_series = [fit.parts(columns_at(fit, {name: x}, series)) for series in canvas.stage.series()]
    return {label: np.array([found[label] for found in by_series]) for label in by_series[0]}


def _dwarfing_constant(parts: dict[str, Matrix]) -> str | None:
    """A constant beside which every other part would look flat."""
    sizes = {label: np.abs(np.nan_to_num(curves)).max() for label, curves in parts.items()}
    largest, *others = sorted(sizes, key=sizes.__getitem__, reverse=True)
    dwarfs = others and sizes[largest] > _DWARFING * sizes[others[0]] and np.ptp(parts[largest]) == 0
    return largest if dwarfs else None


def _panel(canvas: Canvas, across: Axis, x: Vector, parts: dict[str, Matrix]) -> Panel:
    fit, total = canvas.teaching.fit, np.sum(list(parts.values()), axis=0)
    inside = np.stack([total, *parts.values()])[..., x.size // 16 : -x.size // 16]  # Where the data are.
    key = f"parts/{across.key}/{hash(fit.spec)}"
    up = canvas.stage.framing.axis(key, left_side(fit), np.append(inside, 0))
    panel = Panel(across, up, [Mark("rule", "line", np.array(across.range), np.zeros(2))])
    for i, (label, curves) in enumerate(parts.items()):
        named = label if len(parts) <= _MOST_NAMED else ""
        panel.marks.append(lines("part", panel, x, curves, _COLOURS[i % len(_COLOURS)], named))
    panel.marks.append(lines("sum", panel, x, total, text="sum"))
    return panel


def _orthogonality(canvas: Canvas) -> None:
    fit = canvas.teaching.fit
    spec = fit.spec
    plain = fit.is_plain and not (spec.group or fit.problem.sigma is not None or spec.constraints)
    if not (isinstance(spec.model, Polynomial) and spec.model.intercept and len(spec.x) == 1 and plain):
        return
    if spec.model.basis == "data":
        canvas.say(
            "These parts are orthogonal on the data: a higher degree leaves the earlier ones as they are."
        )
    else:
        switch = button("Make them orthogonal", Adjust("Polynomial", "basis", "data"))
        canvas.words.append(tag("p", _next_degree(canvas, spec.model.degree + 1), switch))


def _next_degree(canvas: Canvas, degree: int) -> str:
    """Found by fitting it, since with a symmetric x an odd power leaves the even ones alone."""
    fit, study = canvas.teaching.fit, canvas.stage.study
    try:
        higher = fit_columns(fit.columns, changed(fit.spec, "model.degree", degree), use=study.use)
    except LsvizError:  # There are too few points for it.
        return ""
    if higher.rank <= fit.rank:
        return ""
    few = canvas.teaching.objective.thinned
    moves = (higher.values[:degree] - fit.values) * np.abs(few.tangent(fit.values)).max(axis=0)
    upset = np.abs(moves) > _ROUNDING * np.abs(few.target).max()
    if upset.all() or not upset.any():
        return f"Degree {degree} would change {'all' if upset.any() else 'none'} of these parts. "
    names = listed([name for name, changes in zip(fit.names, upset, strict=True) if changes])
    return f"Degree {degree} would change some of these parts: {names}. "
