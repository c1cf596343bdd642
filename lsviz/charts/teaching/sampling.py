"""Another sample: the fits of repeated experiments, a histogram of one parameter, and its intervals."""

import numpy as np

from lsviz.analysis.teaching.simulation import SAMPLES, Samples
from lsviz.arrays import Mask, Vector
from lsviz.charts.html.markup import tag
from lsviz.charts.parts import Axis, Chart, Mark, Panel
from lsviz.charts.styles import FIT, GUESS, WALK
from lsviz.charts.teaching.canvas import Canvas, coarse
from lsviz.charts.views.adjusted import adjustment
from lsviz.documents.table import positions
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import significant

_REACH = 5  # Of the parameter's axis, in standard errors to each side of the truth.
_BINS_IN_AN_ERROR = 2
_TALLEST = 27  # Few histograms of a hundred have a taller bar.
_MOST_CURVED = 30  # The fits left on the chart, unless they are straight and so cost nothing.


def add(canvas: Canvas) -> None:
    teaching = canvas.teaching
    if not teaching.layers.sampling.on:
        return
    if not teaching.objective.free:
        raise LsvizError("Every parameter is fixed, so a sample has nothing to estimate.")
    samples, name = teaching.samples(), teaching.watched
    position, column = teaching.fit.names.index(name), teaching.fit.problem.free.index(name)
    truth, error = teaching.truth[position], samples.spread[column]
    estimates, reach, caught = (
        samples.values[:, position],
        samples.reach[:, column],
        samples.caught[:, column],
    )
    if len(estimates):
        _on_the_chart(canvas, samples)

    framing, key = canvas.stage.framing, f"samples/{id(canvas.stage.study.document.table)}/{name}"
    across = framing.axis(key, name, truth + np.array([-_REACH, _REACH]) * error)
    histogram = _histogram(across, estimates, truth, error)
    order = np.arange(1.0, len(estimates) + 1)
    intervals = Panel(across, Axis(f"{key}/order", "sample", (0, SAMPLES + 1)))
    low, high = (coarse(estimates + side * reach, across) for side in (-1, 1))
    for role, which in (("caught", caught), ("missed", ~caught)):
        intervals.marks.append(Mark(role, "sticks", low[which], order[which], high[which], order[which]))
    colour = GUESS if teaching.layers.samples_the_guess else FIT
    for panel in (histogram, intervals):
        panel.marks.append(Mark("truth", "line", np.full(2, truth), np.array(panel.y.range), colour=colour))
    canvas.board.charts.append(Chart("samples", [histogram, intervals], (1, 1.75)))

    source = "your guess" if teaching.layers.samples_the_guess else "the fit"
    canvas.say(f"Suppose {source} is the truth, with {name} {significant(truth)} (dashed).", "truth")
    _count(canvas, estimates, caught, error)


def _on_the_chart(canvas: Canvas, samples: Samples) -> None:
    fit = canvas.teaching.fit
    canvas.curves("trail", samples.values[:-1] if fit.r is not None else samples.values[-_MOST_CURVED:-1])
    canvas.curves("latest", samples.values[-1])
    canvas.sheet(samples.values[-1], WALK)
    y = canvas.teaching.objective.at(samples.rows).as_y(samples.targets[-1])
    for name, panel in canvas.views.items():
        x = positions(canvas.at_rows[name][samples.rows])
        drawn = adjustment(canvas.stage.study, name, fit.rows[samples.rows])(y) if panel.adjust else y
        panel.marks.append(Mark("sample", "dots", x, coarse(drawn, panel.y)))


def _histogram(across: Axis, estimates: Vector, truth: float, error: float) -> Panel:
    width = error / _BINS_IN_AN_ERROR
    bins, counts = np.unique(
        np.round((estimates[np.isfinite(estimates)] - truth) / width), return_counts=True
    )
    x = truth + width * (bins[:, None] + np.array([-0.5, -0.5, 0.5, 0.5, np.nan]))
    y = counts[:, None] * np.array([0, 1, 1, 0, np.nan])
    up = Axis(f"{across.key}/count", "count", (0, max(_TALLEST, counts.max(initial=0))))
    return Panel(across, up, [Mark("count", "area", x.ravel(), y.ravel())])


def _count(canvas: Canvas, estimates: Vector, caught: Mask, error: float) -> None:
    settled = estimates[np.isfinite(estimates)]
    if not estimates.size:
        canvas.say("No sample has been drawn yet.", "caught")
        return
    count = tag("strong", f"{caught.sum()} of {settled.size}")
    canvas.words.append(tag("p", "Intervals (95%) that catch it: ", count, data_layer="caught"))
    remarks = []
    if settled.size > 1:
        scatter = significant(float(np.std(settled, ddof=1)), 2)
        remarks.append(f"The estimates scatter by ±{scatter}; theory expects ±{significant(error, 2)}.")
    else:
        remarks += [f"This sample gives {significant(value)}." for value in settled.tolist()]
    if failed := estimates.size - settled.size:
        remarks.append(f"{failed} more could not be fitted.")
    fit = canvas.teaching.fit
    if not fit.is_plain or any(c.low is not None or c.high is not None for c in fit.spec.constraints):
        remarks.append("Samples are fitted by plain least squares, without limits.")
    canvas.say(" ".join(remarks), "scatter")
