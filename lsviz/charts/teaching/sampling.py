"""Another sample: the fits of repeated experiments, a histogram of one parameter, and its intervals."""

import numpy as np

from lsviz.analysis.teaching.simulation import SAMPLES
from lsviz.arrays import Mask, Vector
from lsviz.charts.html.markup import tag
from lsviz.charts.parts import Axis, Chart, Mark, Panel
from lsviz.charts.styles import FIT, GUESS
from lsviz.charts.teaching import piles, resampling
from lsviz.charts.teaching.canvas import Canvas, coarse
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import significant


def add(canvas: Canvas) -> None:
    teaching = canvas.teaching
    sampling = teaching.layers.sampling
    if not sampling.on:
        return
    if not teaching.objective.free:
        raise LsvizError("Every parameter is fixed, so a sample has nothing to estimate.")
    {"noise": _simulation, "shuffle": resampling.shuffles, "bootstrap": resampling.bootstrap}[sampling.kind](
        canvas
    )


def _simulation(canvas: Canvas) -> None:
    teaching = canvas.teaching
    samples, name = teaching.samples(), teaching.watched
    position, column = teaching.fit.names.index(name), teaching.fit.problem.free.index(name)
    truth, error = teaching.truth[position], samples.spread[column]
    estimates, reach, caught = (
        samples.values[:, position],
        samples.reach[:, column],
        samples.caught[:, column],
    )
    if len(estimates):
        piles.fits(canvas, samples.values)
        piles.points(canvas, samples.rows, samples.targets[-1])

    histogram = piles.histogram(canvas, estimates, truth, error)
    intervals = interval_panel(histogram.x, estimates, reach, caught, SAMPLES)
    colour = GUESS if teaching.layers.samples_the_guess else FIT
    for panel in (histogram, intervals):
        panel.marks.append(piles.upright("truth", panel, truth, colour))
    canvas.board.charts.append(Chart("samples", [histogram, intervals], (1, 1.75)))

    source = "your guess" if teaching.layers.samples_the_guess else "the fit"
    canvas.say(f"Suppose {source} is the truth, with {name} {significant(truth)} (dashed).", "truth")
    _count(canvas, estimates, caught, error)


def interval_panel(across: Axis, estimates: Vector, reach: Vector, caught: Mask, room: int) -> Panel:
    """One over another, with room for that many."""
    order = np.arange(1.0, len(estimates) + 1)
    panel = Panel(across, Axis(f"{across.key}/order", "sample", (0, room + 1)))
    low, high = (coarse(estimates + side * reach, across) for side in (-1, 1))
    for role, which in (("caught", caught), ("missed", ~caught)):
        panel.marks.append(Mark(role, "sticks", low[which], order[which], high[which], order[which]))
    return panel


def _count(canvas: Canvas, estimates: Vector, caught: Mask, error: float) -> None:
    settled = estimates[np.isfinite(estimates)]
    if not estimates.size:
        canvas.say("No sample has been drawn yet.", "caught")
        return
    count = tag("strong", f"{caught.sum()} of {settled.size}")
    canvas.words.append(tag("p", "Intervals (95%) that catch it: ", count, data_layer="caught"))
    remarks = piles.latest_only(canvas)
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
