"""From y to x: a calibration curve, read for unknown samples."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.inverse import Crossing, read_backwards
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.prediction import axes
from lsviz.charts.html.readout import interval
from lsviz.charts.stage import Stage
from lsviz.documents import topics
from lsviz.documents.questions import every_level, typed_value, unknowns
from lsviz.documents.table import cell_text
from lsviz.formulas.numbers import FULL_DIGITS, UNDEFINED, significant
from lsviz.uses.answer import BEYOND, MOST_SHOWN, Answer, Remark, Use, heading, hint, rounded, warnings
from lsviz.wording import listed

Line = tuple[list[str], Crossing | None]  # What was asked, and one of its answers.


def _typed(stage: Stage, fit: Fit) -> str:
    return topics.typed(stage.study.document, topics.measured(fit.spec))


def _is_asked(stage: Stage, fit: DiagnosedFit) -> bool:
    return bool(_typed(stage, fit).strip())


def _work_out(stage: Stage, fit: DiagnosedFit) -> list[Answer]:
    style, (name, others) = stage.study.document.table.style, unknown_and_given(stage, fit)
    if samples := unknowns(_typed(stage, fit), style, fit.observed):
        fixed = {other: typed_value(fit, other, typed, style) for other, typed in others.items()}
        return [_answer(stage, fit, name, samples, fixed)]
    return hint(
        f"Type a measured {fit.spec.y} to get every {name} that gives it, with an interval.",
        "Repeats that agree narrow the interval, and a sample can have a name: “A: 0.52 0.55 0.51”.",
    )


def unknown_and_given(stage: Stage, fit: Fit) -> tuple[str, dict[str, str]]:
    """The x to solve for, and the text of each other."""
    document = stage.study.document

    def chosen(about: str, options: Sequence[str]) -> str:
        return text if (text := topics.typed(document, about)) in options else options[0]

    def given(name: str) -> str:
        if levels := list(every_level(fit).get(name, ())):
            return chosen(topics.when(name), levels)
        middle = cell_text(np.sort(fit.columns[name][fit.rows]), fit.n // 2)
        return topics.typed(document, topics.when(name), middle)

    unknown = chosen(topics.SOLVE_FOR, axes(fit))
    return unknown, {name: given(name) for name in fit.spec.x if name != unknown}


def _answer(
    stage: Stage,
    fit: DiagnosedFit,
    name: str,
    samples: Sequence[tuple[str, list[float]]],
    fixed: Mapping[str, Any],
) -> Answer:
    lines = list(_lines(stage, fit, name, samples, fixed))
    asked = ["sample", f"measured {heading(fit, fit.spec.y)}", *filter(None, [fit.spec.group])]
    x_name = heading(fit, name)
    shown = [[*cells, *_rounded(fit, name, x), _remark(x)] for cells, x in lines[:MOST_SHOWN]]
    full = [[*cells, *_in_full(fit, name, x), _remark(x)] for cells, x in lines]
    given = [f"{heading(fit, other)} is {text}" for other, text in unknown_and_given(stage, fit)[1].items()]
    return Answer(
        "Values of x",
        [[*asked, x_name, "95% interval", "note"], *shown],
        [[*asked, x_name, "low", "high", "note"], *full],
        [
            Remark(
                "The interval allows for the scatter of the readings and for the uncertainty of the curve."
            ),
            *warnings(fit, any(x and x.beyond for _, x in lines)),
        ],
        f"When {listed(given)}:" if given else "",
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
        measured = "; ".join(significant(reading, FULL_DIGITS, commas=False) for reading in own)
        for label, crossings in found.items():
            asked = [title or str(k + 1), measured, *label]
            yield from ((asked, crossing) for crossing in crossings[k])
            if not crossings[k]:
                yield asked, None


def _remark(crossing: Crossing | None) -> str:
    if crossing is None:
        return "the curve never gets there"
    return "; ".join([BEYOND] * crossing.beyond + ["the repeats disagree"] * crossing.repeats_disagree)


def _rounded(fit: Fit, name: str, crossing: Crossing | None) -> Sequence[str]:
    if crossing is None:
        return UNDEFINED, UNDEFINED
    if name not in fit.dates:
        return rounded(crossing[0], (crossing.low, crossing.high))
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


USE = Use("x from y", _work_out, _is_asked, lambda _, fit: bool(axes(fit)))
