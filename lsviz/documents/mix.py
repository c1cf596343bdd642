"""The mix: one value for each x, as its slider or choice has it. Until moved, it is a middle value."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.memory import once_for_a_fit
from lsviz.analysis.results.prediction import categories
from lsviz.arrays import Columns
from lsviz.documents import topics
from lsviz.documents.commands.settings import Ask
from lsviz.documents.document import Document, changed
from lsviz.documents.questions import every_level, typed_value
from lsviz.documents.study import Study
from lsviz.documents.table import FIRST_DATE, LAST_DATE, column_of, is_date, positions
from lsviz.errors import LsvizError
from lsviz.models.bound import indicator

SLIDE, HOLD = "slide/", "hold/"  # Before a column's name, as a grip's handle. Sliding also reads off.

Mix = dict[str, float | str]  # A place on the column's axis, or the label of a text value.


class Span(NamedTuple):
    low: float
    middle: float
    high: float
    is_whole: bool


def has_mix(study: Study) -> bool:
    return study.visible_fit is not None and len(study.spec.x) > 1


def needs_sliders(study: Study) -> bool:
    """With one axis and one text x, the handle on the curve already reads off every mix."""
    return has_mix(study) and (len(study.axes), len(study.spec.inputs)) != (1, 2)


def spans(fit: Fit) -> dict[str, Span]:
    return _usual(fit)[0]


@once_for_a_fit
def _usual(fit: Fit) -> tuple[dict[str, Span], dict[str, str]]:
    """Kept, since a slider's frame has no time for a pass over the rows. Text takes its commonest value."""
    inputs, levels = fit.problem.sample.inputs, categories(fit)
    commonest = {
        name: own[int(np.argmax([inputs[indicator(name, level)].sum() for level in own]))]
        for name, own in levels.items()
    }
    found = {}
    for name in (name for name in fit.spec.x if name not in levels):
        x = positions(fit.columns[name][fit.rows]) if name in fit.dates else inputs[name]
        middle = np.partition(x, x.size // 2)[x.size // 2]
        found[name] = Span(float(x.min()), float(middle), float(x.max()), bool((x == np.floor(x)).all()))
    return found, commonest


def mix(study: Study, fit: Fit) -> Mix:
    (numeric, commonest), document = _usual(fit), study.document
    found: Mix = {}
    for name in fit.spec.inputs:
        kept = topics.typed(document, topics.slid(name))
        if name in commonest:
            found[name] = kept if kept in categories(fit)[name] else commonest[name]
            continue
        place = document.view.probe if study.axes == (name,) else None
        with suppress(ValueError):
            place = float(kept) if place is None else place
        low, high = (FIRST_DATE, LAST_DATE) if name in fit.dates else (-math.inf, math.inf)
        found[name] = place if place is not None and low < place < high else numeric[name].middle
    return found


def as_row(fit: Fit, values: Mix) -> Columns:
    def column(name: str, value: float | str) -> np.ndarray:
        like = fit.columns[name]
        if not isinstance(value, str):
            return column_of([value], like) if is_date(like) else np.array([value])
        return np.array([value if like.dtype == object else every_level(fit)[name][value]], like.dtype)

    return {name: column(name, value) for name, value in values.items()}


def moved(study: Study, handle: str, value: float | str | None) -> Document:
    """After a grip on one x's slider, box or choice. An emptied box goes back to the middle."""
    document, fit, name = study.document, study.visible_fit, handle.partition("/")[2]
    if fit is None or name not in fit.spec.inputs or value is None:
        return document
    if name in categories(fit):
        if value not in categories(fit)[name]:
            return document
    elif isinstance(value, str) and value.strip():
        value = float(positions(np.array([typed_value(fit, name, value, document.table.style)]))[0])
    if isinstance(value, float) and not math.isfinite(value):
        raise LsvizError(f"“{name}” must be a finite number. Give another.")
    document = Ask(topics.slid(name), str(value)).apply(document)
    if not handle.startswith(SLIDE):
        return document
    if study.axes == (name,) and not isinstance(value, str):
        return changed(document, "view.probe", float(value))
    return changed(document, "view.probe", start(study, fit)) if document.view.probe is None else document


def start(study: Study, fit: Fit) -> float:
    """What `view.probe` holds when the sliders are switched on: the first x's place."""
    return next((value for value in mix(study, fit).values() if not isinstance(value, str)), 0.0)
