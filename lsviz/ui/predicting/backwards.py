"""From y to x: a calibration curve, read for unknown samples."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import streamlit as st

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.inverse import Crossing, read_backwards
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.prediction import axes
from lsviz.charts.html.readout import interval
from lsviz.charts.stage import Stage
from lsviz.documents.questions import every_level, typed_value, unknowns
from lsviz.documents.table import cell_text
from lsviz.formulas.numbers import UNDEFINED, significant
from lsviz.ui.predicting import answers
from lsviz.ui.widgets import literal, say

Line = tuple[list[str], Crossing | None]  # What was asked, and one of its answers.


def show(stage: Stage, fit: DiagnosedFit) -> None:
    if not axes(fit):
        say("Reading backwards needs an x of numbers or dates.")
        return
    question, answer = st.columns([1, 3])
    with question:
        label = literal(f"Measured {answers.heading(fit, fit.spec.y)}")
        hint = "One sample on each line, with any repeats side by side"
        text = answers.asked(st.text_area, label, f"measured {fit.spec.y}", stage, placeholder=hint)
        name = axes(fit)[0]
        if len(axes(fit)) > 1:
            name = answers.asked(st.selectbox, "Solve for", "solve for", stage, name, options=axes(fit))
        others = {other: _ask(stage, fit, other) for other in fit.spec.x if other != name}
        st.button("Find x")  # Leaving the box is what sends its text.
    with answer, answers.refusals():
        style = stage.study.document.table.style
        if samples := unknowns(text, style, fit.observed):
            fixed = {other: typed_value(fit, other, typed, style) for other, typed in others.items()}
            _answer(stage, fit, name, samples, fixed)
        else:
            say(f"Type a measured {fit.spec.y} to get every {name} that gives it, with an interval.")
            say("Repeats that agree narrow the interval, and a sample can have a name: “A: 0.52 0.55 0.51”.")


def _ask(stage: Stage, fit: Fit, name: str) -> str:
    label, about = literal(f"When {answers.heading(fit, name)} is"), f"when {name}"
    if levels := list(every_level(fit).get(name, ())):
        return answers.asked(st.selectbox, label, about, stage, levels[0], options=levels)
    middle = cell_text(np.sort(fit.columns[name][fit.rows]), fit.n // 2)
    return answers.asked(st.text_input, label, about, stage, middle)


def _answer(
    stage: Stage,
    fit: DiagnosedFit,
    name: str,
    samples: Sequence[tuple[str, list[float]]],
    fixed: Mapping[str, Any],
) -> None:
    lines = list(_lines(stage, fit, name, samples, fixed))
    asked = ["sample", f"measured {answers.heading(fit, fit.spec.y)}", *filter(None, [fit.spec.group])]
    x_name = answers.heading(fit, name)
    answers.show_table(
        "Values of x",
        [*asked, x_name, "95% interval", "note"],
        [[*cells, *_rounded(fit, name, x), _remark(x)] for cells, x in lines[: answers.MOST_SHOWN]],
    )
    say("The interval allows for the scatter of the readings and for the uncertainty of the curve.")
    answers.warn(fit, any(x and x.beyond for _, x in lines))
    answers.offer_copy(
        [*asked, x_name, "low", "high", "note"],
        [[*cells, *_in_full(fit, name, x), _remark(x)] for cells, x in lines],
    )


def _lines(
    stage: Stage, fit: Fit, name: str, samples: Sequence[tuple[str, list[float]]], fixed: Mapping[str, Any]
) -> Iterator[Line]:
    group, readings = fit.spec.group, [own for _, own in samples]
    curves: dict[tuple[str, ...], dict[str, Any]] = {(): {}}
    if group:
        curves = {(label,): {group: cell} for label, cell in every_level(fit)[group].items()}
    found = {
        label: read_backwards(fit, name, readings, {**fixed, **own}, stage.view.extend)
        for label, own in curves.items()
    }
    for k, (title, own) in enumerate(samples):
        measured = "; ".join(significant(reading, 15) for reading in own)
        for label, crossings in found.items():
            asked = [title or str(k + 1), measured, *label]
            yield from ((asked, crossing) for crossing in crossings[k])
            if not crossings[k]:
                yield asked, None


def _remark(crossing: Crossing | None) -> str:
    if crossing is None:
        return "the curve never gets there"
    return "; ".join(
        [answers.BEYOND] * crossing.beyond + ["the repeats disagree"] * crossing.repeats_disagree
    )


def _rounded(fit: Fit, name: str, crossing: Crossing | None) -> tuple[str, str]:
    if crossing is None:
        return UNDEFINED, UNDEFINED
    if name not in fit.dates:
        return answers.rounded(*crossing[:3])
    x, start, end = (_date(fit, name, each) for each in crossing[:3])
    return x, UNDEFINED if crossing.low is None else interval(start, end)


def _in_full(fit: Fit, name: str, crossing: Crossing | None) -> Sequence[str | float | None]:
    numbers = crossing[:3] if crossing else (None, None, None)
    return [_date(fit, name, each) for each in numbers] if name in fit.dates else numbers


def _date(fit: Fit, name: str, number: float | None) -> str:
    """To the day where the data span years, to the minute for days, and otherwise to the second."""
    if number is None or not math.isfinite(number):
        return ""
    scale = fit.dates[name]
    unit = {"years": "D", "months": "D", "days": "m"}.get(scale.unit, "s")
    return cell_text(scale.dates(np.array([number])).astype(f"datetime64[{unit}]"), 0)
