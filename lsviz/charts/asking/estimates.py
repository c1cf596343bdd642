"""The class's samples: their estimates piling up, and the intervals that miss the truth."""

import numpy as np
from markupsafe import Markup

from lsviz.charts.asking.roll import Entry, Roll
from lsviz.charts.html.markup import join, tag
from lsviz.charts.teaching import sampling
from lsviz.charts.teaching.canvas import Canvas
from lsviz.documents.asking import asked
from lsviz.formulas.numbers import significant, with_error


def add(canvas: Canvas, roll: Roll) -> Markup:
    if not roll.answers:
        return Markup()
    source = asked.sampler(canvas.teaching)
    samples, name = asked.samples(canvas.teaching, roll.question, roll.answers), source.watched
    position, column = source.fit.names.index(name), source.fit.problem.free.index(name)
    estimates, reach, caught = samples.values[:, position], samples.reach[:, column], samples.caught[:, column]
    truth = None if canvas.teaching.hidden else float(source.truth[position])
    canvas.curves("trail", samples.values)
    charts = canvas.board.charts
    charts[:] = [chart for chart in charts if chart.name != "samples"]
    charts.append(sampling.pile(canvas, name, estimates, reach, caught, truth, samples.spread[column]))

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
