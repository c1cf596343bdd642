"""The class's samples: their estimates piling up, and the intervals that miss the truth."""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

from lsviz.arrays import Mask, Vector
from lsviz.charts.asking.roll import CROWD, Entry, Roll
from lsviz.charts.html.markup import join, tag
from lsviz.charts.parts import Chart
from lsviz.charts.styles import FIT
from lsviz.charts.teaching import piles
from lsviz.charts.teaching.canvas import Canvas
from lsviz.charts.teaching.sampling import interval_panel
from lsviz.documents.asking import asked
from lsviz.formulas.numbers import significant, with_error

_FEWEST = 12  # The axes have room for this many from the start.


def add(canvas: Canvas, roll: Roll) -> Markup:
    if not roll.answers:
        return Markup()
    source = asked.sampler(canvas.teaching)
    samples, name = asked.samples(canvas.teaching, roll.question, roll.answers), source.watched
    position, column = source.fit.names.index(name), source.fit.problem.free.index(name)
    estimates, reach, caught = (
        samples.values[:, position],
        samples.reach[:, column],
        samples.caught[:, column],
    )
    truth = None if canvas.teaching.hidden else float(source.truth[position])
    canvas.curves("estimates" if len(estimates) <= CROWD else "trail", samples.values)
    _pile(replace(canvas, teaching=source), estimates, reach, caught, truth, samples.spread[column])

    def entry(student: str, value: float, half: float, catches: bool) -> Entry:
        interval = " ± ".join(with_error(value, half)) if np.isfinite(value + half) else "no fit"
        return Entry(student, interval + " (misses)" * (truth is not None and not catches))

    verdict = None
    if truth is not None:
        count = tag("strong", f"{caught.sum()} of {np.isfinite(estimates).sum()}")
        words = f" intervals (95%) catch the true {name}, {significant(truth)}."
        verdict = tag("p", count, words, data_layer="caught")
    entries = map(entry, roll.answers, estimates.tolist(), reach.tolist(), caught.tolist())
    return join([verdict, roll.on_request(entries)])


def _pile(
    canvas: Canvas, estimates: Vector, reach: Vector, caught: Mask, truth: float | None, error: float
) -> None:
    """While the truth is hidden, neither the axis nor an interval's colour may point at it."""
    settled = estimates[np.isfinite(estimates)]
    if not settled.size:
        return
    histogram = piles.histogram(canvas, estimates, settled[0] if truth is None else truth, error, *settled)
    room = max(len(estimates), _FEWEST)
    tallest = np.nanmax(histogram.marks[0].y)
    histogram.y = replace(histogram.y, range=(0, max(room / 3, tallest)), whole=True)
    intervals = interval_panel(histogram.x, estimates, reach, caught | (truth is None), room)
    for panel in (histogram, intervals) if truth is not None else ():
        panel.marks.append(piles.upright("truth", panel, truth or 0.0, FIT))
    canvas.board.charts.append(Chart("samples", [histogram, intervals], (1, 1.75)))
