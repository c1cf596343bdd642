"""The shuffle test and the bootstrap: each sample on the chart, the pile of estimates, and what it says."""

import numpy as np

from lsviz.arrays import Rows, Vector
from lsviz.charts.html.markup import tag
from lsviz.charts.parts import Chart, Mark, Panel
from lsviz.charts.styles import FIT, MISSED
from lsviz.charts.teaching import piles
from lsviz.charts.teaching.canvas import Canvas, coarse
from lsviz.charts.views.fit_marks import MOST_STICKS
from lsviz.documents.teaching.draws import Draws
from lsviz.formulas.numbers import significant, to_error

_TIED = 1e-9  # Of the real estimate. A shuffle that gives it again counts, whatever the rounding.
_ENOUGH = 100  # Samples, before anything is concluded from them.
_SELDOM = 0.05
_DOT, _MOST_REPEATS = 9.0, 4  # The area of a dot tells how often its row was drawn.


def shuffles(canvas: Canvas) -> None:
    teaching, draws = canvas.teaching, Draws(canvas.teaching)
    name, spread = teaching.watched, draws.resampler.chance_spread(draws.tested)
    real, estimates = _estimates(draws)
    panel = piles.histogram(canvas, estimates, 0.0, spread, real, -real)
    left, right = panel.x.range
    for ends in ((left, -abs(real)), (abs(real), right)):
        _shade(panel, *ends, MISSED)
    _show(canvas, draws, panel)

    within = " within each group" * bool(teaching.fit.groups)
    only_term = len(teaching.fit.model.names) == 2 and teaching.fit.sigma is None
    dealt = "The y values are" if only_term else "What the other terms leave unexplained is"
    canvas.say(
        f"{dealt} shuffled{within}, so that any {name} is chance. The real one is {significant(real)}.",
        "truth",
    )
    if not estimates.size:
        canvas.say("No shuffle has been drawn yet.", "extreme")
        return
    rows = _some_rows(canvas)
    piles.points(canvas, rows, draws.latest()[rows])
    extreme, count = (
        int(np.sum(np.abs(estimates) >= abs(real) - _TIED * max(abs(real), spread))),
        estimates.size,
    )
    result = tag("strong", f"{extreme:,} of {count:,}")
    canvas.words.append(tag("p", "Shuffles at least as far from 0: ", result, data_layer="extreme"))
    if count < _ENOUGH:
        remark = f"This one gives {significant(estimates[-1])}."
    else:
        share = (
            f"about {significant(extreme / count, 2)}"
            if extreme
            else f"likely under {significant(3 / count, 1)}"
        )
        verdict = "seldom goes" if extreme <= _SELDOM * count else "can easily go"
        remark = f"So the p-value is {share}. Chance alone {verdict} so far."
    _remark(canvas, remark)


def bootstrap(canvas: Canvas) -> None:
    teaching, draws = canvas.teaching, Draws(canvas.teaching)
    error = float(draws.resampler.spread[draws.tested])
    real, estimates = _estimates(draws)
    settled = estimates[np.isfinite(estimates)]
    panel = piles.histogram(canvas, estimates, real, error)
    ends = np.quantile(settled, [0.025, 0.975]).tolist() if settled.size >= _ENOUGH else []
    if ends:
        _shade(panel, ends[0], ends[1], FIT)
    _show(canvas, draws, panel)

    within = ", group by group" * bool(teaching.fit.groups)
    canvas.say(
        f"Each sample picks {teaching.fit.n:,} of the points with repeats{within}. "
        "A larger dot was picked more often.",
        "truth",
    )
    if not estimates.size:
        canvas.say("No sample has been drawn yet.", "interval")
        return
    counts, rows = np.minimum(draws.latest(), _MOST_REPEATS), _some_rows(canvas)
    for times in range(1, _MOST_REPEATS + 1):
        if (picked := rows[counts[rows] == times]).size:
            piles.points(canvas, picked, teaching.objective.target[picked], _DOT * times**0.5)
    if ends:
        scatter = float(np.std(settled, ddof=1))
        result = tag("strong", " to ".join(to_error(ends, scatter)))
        canvas.words.append(
            tag("p", f"The middle 95% put {teaching.watched} at ", result, data_layer="interval")
        )
        remark = f"They scatter by ±{significant(scatter, 2)}; theory expects ±{significant(error, 2)}."
    elif np.isfinite(estimates[-1]):
        remark = f"This one gives {significant(estimates[-1])}, and the data {significant(real)}."
    else:
        remark = ""
    failed = estimates.size - settled.size
    _remark(canvas, remark + f" {failed:,} of {estimates.size:,} could not be fitted." * bool(failed))


def _estimates(draws: Draws) -> tuple[float, Vector]:
    """The data's own, and the samples'."""
    fit = draws.teaching.fit
    position = fit.names.index(draws.teaching.watched)
    return float(fit.values[position]), draws.values[:, position]


def _show(canvas: Canvas, draws: Draws, panel: Panel) -> None:
    real, estimates = _estimates(draws)
    panel.marks.append(piles.upright("truth", panel, real, FIT))
    if estimates.size:
        piles.fits(canvas, draws.values)
        # Until the bars are tall enough to see, each sample leaves a dot.
        dots = coarse(estimates if estimates.size < _ENOUGH else estimates[-1:], panel.x)
        floor = np.full(dots.size, 0.04 * panel.y.range[1])
        panel.marks += [
            Mark("sample", "dots", dots, floor),
            Mark("sample", "dots", dots[-1:], floor[-1:], width=12),
        ]
    canvas.board.charts.append(Chart("resamples", [panel]))


def _shade(panel: Panel, low: float, high: float, colour: str) -> None:
    x, y = np.array([low, low, high, high]), np.array(panel.y.range)[[0, 1, 1, 0]]
    panel.marks.insert(0, Mark("shade", "area", x, y, colour=colour))


def _some_rows(canvas: Canvas) -> Rows:
    size = canvas.teaching.fit.n
    return np.linspace(0, size - 1, min(size, MOST_STICKS)).round().astype(np.intp)


def _remark(canvas: Canvas, first: str) -> None:
    fit = canvas.teaching.fit
    remarks = [first, *piles.latest_only(canvas)]
    if fit.n > MOST_STICKS:
        remarks.append(f"All {fit.n:,} points are used, and some are drawn.")
    if fit.allowance and fit.allowance.runs:
        remarks.append("These residuals come in runs, which such samples break up, so they are too sure.")
    canvas.say(" ".join(remarks).strip(), "scatter")
