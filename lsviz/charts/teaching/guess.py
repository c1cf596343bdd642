"""Your guess: its curve and handles, and its place in the headline while the fit is hidden."""

import math

import numpy as np
from markupsafe import Markup

from lsviz.charts import readout
from lsviz.charts.fit_marks import residual_marks
from lsviz.charts.markup import button, tag
from lsviz.charts.parts import Mark
from lsviz.charts.styles import GUESS
from lsviz.charts.teaching.canvas import Canvas, one
from lsviz.documents.grips import Grip
from lsviz.documents.handles import handles
from lsviz.documents.table import positions
from lsviz.documents.teaching import Teaching
from lsviz.formulas import algebra
from lsviz.formulas.printing import show
from lsviz.formulas.tree import Expr, Number, Parameter


def add(canvas: Canvas) -> None:
    teaching = canvas.teaching
    if teaching.hidden:
        _take_the_fits_place(canvas)
    if not teaching.layers.shows_guess:
        return
    canvas.curves("guess", teaching.guess)
    canvas.sheet(teaching.guess, GUESS)
    if found := handles(teaching):
        (panel,) = canvas.views.values()
        heights = teaching.fit.curve(found.columns, teaching.guess)
        # A handle that has left the chart waits at its edge, where it can still be reached.
        for i, (x, y) in enumerate(zip(found.x, np.clip(heights, *panel.y.range), strict=True)):
            name = f"Handle {i + 1} of your guess"
            panel.marks.append(Mark("handle", "dots", one(x), one(y), text=name, handle=f"curve/{i}"))
    if not teaching.hidden:
        lines = _equations(teaching)
        canvas.words.append(tag("p", f"Your guess: {'; '.join(lines)}", class_="lsviz-guess"))


def _take_the_fits_place(canvas: Canvas) -> None:
    teaching, regions = canvas.teaching, canvas.board.regions
    guessing = teaching.layers.shows_guess
    regions["equation"] = _headline(teaching) if guessing else tag("p", "The best fit is hidden.")
    regions["scores"] = readout.score_list({"n": f"{teaching.fit.n:,}"})
    regions["coefficients"] = button("Reveal the best fit", Grip("reveal"))

    fit = teaching.fit
    for (name, view), below in zip(
        canvas.views.items(), canvas.main.panels[len(canvas.views) :], strict=False
    ):
        # Its own key, since the axis that was here has the size of the fit's residuals.
        reach = (view.y.range[1] - view.y.range[0]) / 2
        below.y = canvas.stage.framing.axis(f"guess/{view.y.key}", "residual", np.array([-reach, reach]))
        if guessing:
            residuals = np.nan_to_num(fit.observed - fit.curve(canvas.at_rows, teaching.guess))
            rule, bars = residual_marks(below.x, positions(canvas.at_rows[name]), residuals)
            below.marks += [rule, Mark("bar", "sticks", bars.x, bars.y, None, bars.y2, GUESS, bars.width)]


def _headline(teaching: Teaching) -> Markup:
    lines = _equations(teaching)
    length = sum(map(len, lines))
    size = "long" if length > 130 else "medium" if length > 45 or len(lines) > 1 else "short"
    where = tag("span", "where " + "; ".join(teaching.fit.where), class_="lsviz-where")
    return tag(
        "div",
        tag("p", f"Your guess: {lines[0]}"),
        *(tag("p", line) for line in lines[1:]),
        where if teaching.fit.where else None,
        class_=f"lsviz-{size}",
    )


def _equations(teaching: Teaching) -> list[str]:
    fit, guess = teaching.fit, teaching.guess
    model, few = fit.model, teaching.objective.thinned
    # Terms that nearly cancel, as with years for x, need more digits to give the curve that is drawn.
    sizes = np.abs(few.tangent(guess) * few.sigma[:, None] * guess[few.free])
    excess = float(sizes.max(initial=0) / (np.ptp(few.target) or np.inf))
    digits = 3 + math.ceil(math.log10(min(excess, 1e12))) if excess > 1 else 3
    numbers: dict[Expr, Expr] = {
        Parameter(name): Number(float(f"{value:.{digits}g}"))
        for name, value in zip(fit.names, guess.tolist(), strict=True)
    }
    left = fit.spec.y if model.plain or not model.inverse else show(model.left, "display")
    sides = (fit.problem.groups.within(model.plain or model.working, group) for group in fit.groups or [None])
    return [
        f"{left} = {show(algebra.substitute(side, numbers), 'display')}" + (f" ({group})" if group else "")
        for side, group in zip(sides, fit.groups or [None], strict=True)
    ]
