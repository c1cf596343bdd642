"""The class's guesses and predictions: every one faint, and where they lie on the error landscape."""

import numpy as np
from markupsafe import Markup

from lsviz.analysis.teaching.terrain import Terrain
from lsviz.arrays import Matrix, Vector
from lsviz.charts.asking.roll import CROWD, Entry, Roll
from lsviz.charts.html.markup import join, tag
from lsviz.charts.parts import Axis, Chart, Mark, Panel
from lsviz.charts.stage import columns_at
from lsviz.charts.styles import DATA, FIT, GUESS
from lsviz.charts.teaching.canvas import Canvas, coarse, one
from lsviz.charts.teaching.tally import written
from lsviz.documents.asking import asked
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import significant

_LEADERS = 3
_TORCH = 0.15  # While the fit is hidden, the ground shows this far around the lowest guess.
_FAN = 0.025  # Of the x axis. Marks at one x are spread this far to each side, so that all can be seen.
_GOLDEN = (5**0.5 - 1) / 2
_PLACE = Markup('<tr data-total="{0}"><th scope="row">{0}</th><td><bdi>{1}</bdi></td><td>{2}</td></tr>')


def add(canvas: Canvas, roll: Roll) -> Markup:
    teaching, students = canvas.teaching, list(roll.answers)
    if not students:
        return Markup()
    values = _drawn(canvas, roll)
    few = teaching.objective if teaching.fit.n * len(values) < 1e6 else teaching.objective.thinned
    totals = few.total(values)
    order = [i for i in np.argsort(totals, kind="stable").tolist() if np.isfinite(totals[i])]
    if order:
        canvas.curves("leader", values[order[0]])
        _landscape(canvas, values[order])
    if roll.audience.listed:
        return roll.listing(map(Entry, students, map(written, totals.tolist())))
    leaders = zip(("1st", "2nd", "3rd"), order[:_LEADERS], strict=False)
    lines = [
        _PLACE.format(place, roll.names.get(students[i], ""), written(totals[i])) for place, i in leaders
    ]
    if not teaching.hidden:
        lines.insert(0, _PLACE.format("best fit", "", written(float(few.total(teaching.fit.values)))))
    title = tag("caption", teaching.objective.distance.total)
    return tag("table", title, tag("tbody", *lines), class_="lsviz-leaders")


def add_predictions(canvas: Canvas, roll: Roll) -> Markup:
    teaching, at = canvas.teaching, roll.question.at
    if at is None:
        _drawn(canvas, roll)
        given = ((who, answer.values) for who, answer in roll.answers.items())
        return roll.on_request(
            Entry(who, ", ".join(f"{name} {significant(value, 3)}" for name, value in values))
            for who, values in given
        )
    panel = prediction_panel(canvas, at)
    marks = np.array([dict(answer.values).get(asked.MARK, np.nan) for answer in roll.answers.values()])
    truth = mark_truth(canvas, panel, at)
    if not marks.size:
        return Markup()
    sideways = (2 * ((0.5 + _GOLDEN * np.arange(marks.size)) % 1) - 1) * _FAN * min(marks.size / 10, 1)
    low, high = panel.x.range
    x = at * (high / low) ** sideways if panel.x.kind == "log" else at + (high - low) * sideways
    width = None if marks.size <= CROWD else 5
    panel.marks.insert(0, Mark("marked", "dots", x, np.clip(marks, *panel.y.range), width=width))
    lines = [_PLACE.format("class's median", "", significant(float(np.median(marks)), 4))]
    if truth.size == 1 and not teaching.hidden:
        nearest = int(np.abs(marks - truth).argmin())
        name = roll.names.get(list(roll.answers)[nearest], "")
        lines.append(_PLACE.format("nearest", name, significant(marks[nearest], 4)))
        lines.insert(0, _PLACE.format("best fit", "", significant(truth[0], 4)))
    entries = map(Entry, roll.answers, (significant(value, 4) for value in marks.tolist()))
    table = tag("table", tag("tbody", *lines), class_="lsviz-leaders")
    return join([table, roll.listing(entries) if roll.audience.listed else None])


def prediction_panel(canvas: Canvas, at: float) -> Panel:
    """With a rule at the x that is asked about."""
    if len(canvas.views) != 1:
        raise LsvizError(
            "A point can be predicted only on a chart with one x. Choose one, or ask for the curve."
        )
    (panel,) = canvas.views.values()
    panel.marks.append(Mark("faint", "line", np.full(2, at), np.array(panel.y.range)))
    return panel


def mark_truth(canvas: Canvas, panel: Panel, at: float) -> Vector:
    """The fit at that x, for each group. Nothing while it is hidden."""
    fit, (name,) = canvas.stage.fit, canvas.views
    if fit is None:
        return np.empty(0)
    y = np.concatenate([fit.curve(columns_at(fit, {name: one(at)}, each)) for each in canvas.stage.series()])
    panel.marks.append(Mark("lowest", "dots", np.full(y.size, at), y, width=16))
    return y


def _drawn(canvas: Canvas, roll: Roll) -> Matrix:
    values = asked.curves(canvas.teaching, roll.answers.values())
    canvas.curves("guesses" if len(values) <= CROWD else "crowd", values)
    return values


def _landscape(canvas: Canvas, values: Matrix) -> None:
    """`values` run from the lowest guess up."""
    teaching = canvas.teaching
    plane = [teaching.fit.names.index(name) for name in teaching.plane]
    if not plane:
        return
    best = None if teaching.hidden else teaching.fit.values
    terrain = Terrain(teaching.objective.thinned, values[0] if best is None else best, plane)
    places = np.column_stack([values[:, plane], terrain.objective.total(values)])[:, :2]
    panel = _ground(canvas, terrain, places, best is not None)
    x, y = (np.clip(places[:, i], *axis.range) for i, axis in enumerate((panel.x, panel.y)))
    width = None if len(values) <= CROWD else 5
    dots = [Mark("marked", "dots", x, y, width=width), Mark("lowest", "dots", x[:1], y[:1], colour=GUESS)]
    panel.marks[:0] = dots
    canvas.board.charts.append(Chart("landscape", [panel]))
    ground = "Bluer ground is lower." if len(plane) == 2 else ""
    if best is None:
        ground = f"Until the reveal, you see only the ground around the lowest. {ground}"
    key = tag("p", f"Each dot is a guess. {ground}".strip(), class_="lsviz-quiet")
    canvas.board.regions["layers"] = join([canvas.board.regions.get("layers"), key])


def _ground(canvas: Canvas, terrain: Terrain, places: Matrix, revealed: bool) -> Panel:
    """Around where the guesses are, which says nothing of the fit that they do not."""
    teaching, centre = canvas.teaching, terrain.held[terrain.plane]
    axes = [_axis(canvas, name, places[:, i], centre[i]) for i, name in enumerate(teaching.plane)]
    reaches = (_TORCH * (axis.range[1] - axis.range[0]) for axis in axes)
    torch = [(at - reach, at + reach) for at, reach in zip(centre, reaches, strict=True)]
    lit = [axis.range for axis in axes] if revealed else torch
    if len(axes) == 1:
        x = np.linspace(lit[0][0], lit[0][1], 200)
        top = 1.2 * np.quantile(places[:, 1], 0.9)
        axes.append(canvas.stage.framing.axis(f"{axes[0].key}/S", "S", np.array([0, top])))
        marks = [Mark("part", "line", x, coarse(terrain.heights(x), axes[1]), colour=DATA)]
        centre = np.append(centre, terrain.objective.total(terrain.held))
    else:
        rings = terrain.ellipses(lit[0], lit[1]) if revealed else None
        rings = rings or terrain.contours(lit[0], lit[1], few=not revealed)
        marks = [Mark("contour", "area", coarse(x, axes[0]), coarse(y, axes[1])) for x, y in rings]
    if revealed:
        lowest = one(centre[0]), one(centre[1])
        marks += [
            Mark("lowest", "dots", *lowest, colour=FIT),
            Mark("label", "label", *lowest, text="best fit"),
        ]
    return Panel(axes[0], axes[1], marks)


def _axis(canvas: Canvas, name: str, guessed: Vector, centre: float) -> Axis:
    """The odd wild guess waits at its edge."""
    span, study = canvas.teaching.spans[name], canvas.stage.study
    width = span.high - span.low
    ends = np.clip(np.quantile(guessed, [0.03, 0.97], method="nearest"), span.low - width, span.high + width)
    around = np.clip(centre, span.low - width, span.high + width) + np.array([-0.1, 0.1]) * width
    key = f"guesses/{id(study.document.table)}/{hash((study.spec.x, study.spec.y, study.spec.model))}/{name}"
    return canvas.stage.framing.axis(key, name, np.append(ends, around))
