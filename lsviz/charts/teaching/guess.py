"""Your guess: its curve and handles, and its place in the headline while the fit is hidden."""

import math

import numpy as np
from msgspec.structs import replace

from lsviz.charts.html import equations, readout
from lsviz.charts.html.markup import button, tag
from lsviz.charts.parts import Mark
from lsviz.charts.styles import GUESS
from lsviz.charts.teaching.canvas import Canvas, one
from lsviz.charts.teaching.tally import written
from lsviz.charts.views.fit_marks import residual_marks
from lsviz.documents.commands.settings import Set
from lsviz.documents.teaching.handles import handles
from lsviz.documents.teaching.teaching import Teaching
from lsviz.formulas import algebra
from lsviz.formulas.numbers import to_figures
from lsviz.formulas.tree import Expr, Number, Parameter

_REVEAL = tag("div", button("Reveal the best fit", Set("view.layers.hide_fit", False)), class_="lsviz-reveal")


def add(canvas: Canvas) -> None:
    teaching = canvas.teaching
    if teaching.hidden:
        _take_the_fits_place(canvas)
    if not teaching.layers.shows_guess:
        return
    draw(canvas)
    if not teaching.hidden and len(teaching.path) == 1:  # A walk's words need the room.
        canvas.words += equations.paragraphs(_equations(teaching), "lsviz-guess")


def draw(canvas: Canvas) -> None:
    teaching = canvas.teaching
    canvas.curves("guess", teaching.guess)
    canvas.sheet(teaching.guess, GUESS)
    if found := handles(teaching):
        (panel,) = canvas.views.values()
        heights = found.heights(teaching.guess)
        # A handle that has left the chart waits at its edge, where it can still be reached.
        for i, (x, y) in enumerate(zip(found.x, np.clip(heights, *panel.y.range), strict=True)):
            name = f"Handle {i + 1} of your guess"
            panel.marks.append(Mark("handle", "dots", one(x), one(y), text=name, handle=f"curve/{i}"))
        for k, series in enumerate(canvas.stage.series() if teaching.study.colour_by else ()):
            own = found.curves == k  # Its middle tells whose curve a handle bends.
            y = np.clip(heights[own], *panel.y.range)
            panel.marks.append(Mark("owner", "dots", found.x[own], y, colour=series.colour))


def _take_the_fits_place(canvas: Canvas) -> None:
    teaching, regions = canvas.teaching, canvas.board.regions
    guessing = teaching.layers.shows_guess
    regions["equation"] = (
        equations.headline(_equations(teaching)) if guessing else tag("p", "The best fit is hidden.")
    )
    scores = {}
    if guessing:
        name = "S" if teaching.objective.distance.is_plain else "total"
        scores[name] = written(teaching.guess_total)
    regions["scores"] = readout.score_list(scores | {"n": f"{teaching.fit.n:,}"})
    canvas.words.append(_REVEAL)

    fit = teaching.fit
    for (name, view), below in zip(
        canvas.views.items(), canvas.main.panels[len(canvas.views) :], strict=False
    ):
        # Its own key, since the axis that was here has the size of the fit's residuals.
        reach = 0.6 * (view.y.range[1] - view.y.range[0])
        below.y = canvas.stage.framing.axis(f"guess/{view.y.key}", "residual", np.array([-reach, reach]))
        if guessing:
            residuals = np.nan_to_num(fit.observed - canvas.heights(teaching.guess))
            rule, *marks = residual_marks(canvas.stage, fit, below, name, residuals)
            below.marks += [rule, *(replace(mark, colour=GUESS) for mark in marks)]


def _equations(teaching: Teaching) -> equations.Equations:
    fit, guess = teaching.fit, teaching.guess
    model, excess = fit.model, teaching.objective.thinned.cancellation(guess)
    # Terms that nearly cancel, as with years for x, need more digits to give the curve that is drawn.
    digits = 3 + math.ceil(math.log10(min(excess, 1e12))) if excess > 1 else 3
    numbers: dict[Expr, Expr] = {
        Parameter(name): Number(to_figures(value, digits))
        for name, value in zip(fit.names, guess.tolist(), strict=True)
    }
    sides: dict[str | None, Expr] = {}
    for group in fit.groups or (None,):
        right = algebra.substitute(fit.problem.groups.within(model.plain or model.working, group), numbers)
        sides[f"Your guess for {group}" if group else "Your guess"] = right
    return equations.in_html(fit, sides, None if model.plain or not model.inverse else model.left)
