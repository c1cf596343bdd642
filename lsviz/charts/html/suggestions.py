"""A small picture of a suggested fit, and its caption."""

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.sentences.titles import offered_title, title, title_on
from lsviz.charts.html.thumbnails import thumbnail
from lsviz.charts.stage import Series, columns_at
from lsviz.documents.table import positions
from lsviz.models.families import CONSTANT
from lsviz.spec import Formula, Terms

_SAMPLES = 160


def sketch(fit: Fit) -> str:
    """The curves over the points. With several x, observed against fitted."""
    if len(fit.spec.x) > 1 or not fit.problem.sample.predictors:
        ends = np.array([fit.fitted.min(), fit.fitted.max()])
        return thumbnail([(ends, ends)], (fit.fitted, fit.observed))
    (name,), group = fit.spec.x, fit.spec.group
    x = positions(fit.columns[name][fit.rows])
    curves = []
    for level in fit.groups or [None]:
        members = fit.problem.members(level)
        along = np.linspace(x[members].min(), x[members].max(), _SAMPLES)
        series = Series(fixed={group: fit.columns[group][fit.rows[members][0]]} if group else {})
        curves.append((along, fit.curve(columns_at(fit, {name: along}, series))))
    return thumbnail(curves, (x, fit.observed))


def caption(fit: Fit) -> str:
    model, x = fit.spec.model, fit.spec.x
    if isinstance(model, Formula):  # Only these two are suggested.
        return offered_title(model) if len(x) == 1 else "Product of powers"
    if isinstance(model, Terms) and model != CONSTANT:
        short = offered_title(model, len(x))
        return " + ".join(fit.model.names[1:]) if short == title(model, len(x)) else short
    return " + ".join(x) if fit.family.is_straight and len(x) > 1 else title_on(fit.spec, fit.columns)
