"""From x to y, with both intervals."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.prediction import axes, beyond_data
from lsviz.arrays import Columns, Vector
from lsviz.charts.stage import Stage
from lsviz.documents.derived import DAY
from lsviz.documents.questions import rows_to_predict
from lsviz.documents.table import cell_text, column_of, is_date, positions
from lsviz.formulas.numbers import UNDEFINED, significant
from lsviz.ui.predicting import answers
from lsviz.ui.widgets import literal, say


def show(stage: Stage, fit: DiagnosedFit) -> None:
    question, answer = st.columns([1, 3])
    names, example = axes(fit) or fit.spec.x, _example(stage, fit)
    label, hint = "; ".join(answers.heading(fit, name) for name in names), "One on each line, or paste cells"
    with question:
        about = f"at {'; '.join(fit.spec.x)}"
        text = answers.asked(
            st.text_area, literal(label), about, stage, placeholder=f"Such as {example}\n{hint}"
        )
        st.button("Predict y")  # Leaving the box is what sends its text.
    with answer, answers.refusals():
        rows = rows_to_predict(fit, text if text.strip() else example, stage.study.document.table.style)
        if not text.strip():
            say("At the end of the extended curve:" if _forecasting(stage) else "For example:")
        _answer(fit, rows, stage.rivals)


def _forecasting(stage: Stage) -> bool:
    return bool(stage.view.extend) and len(stage.study.axes) == 1


def _example(stage: Stage, fit: Fit) -> str:
    """A row in the middle of the data, or else the end of the forecast."""
    cells = []
    for name in axes(fit) or fit.spec.x:
        column = fit.columns[name]
        if name not in stage.study.axes:
            cells.append(cell_text(column, fit.rows[0]))
        elif _forecasting(stage):
            x = positions(column[stage.study.shown])
            span = np.nanmax(x) - np.nanmin(x)
            step = 10 ** np.floor(np.log10(span / 100 or 1))
            if is_date(column):
                step = DAY if span > 10 * DAY else 1_000
            end = np.round((np.nanmax(x) + stage.view.extend * span) / step) * step
            cells.append(cell_text(column_of([end], column), 0))
        else:
            cells.append(cell_text(np.partition(column[fit.rows], fit.n // 2), fit.n // 2))
    return "; ".join(cells)


def _answer(fit: DiagnosedFit, rows: Columns, rivals: Sequence[Fit]) -> None:
    band, beyond = fit.band(rows), beyond_data(fit, rows)
    numbers = np.column_stack([np.full(beyond.size, np.nan) if part is None else part for part in band])
    curves = np.array([band.fit, *(rival.curve(rows) for rival in rivals)])
    given = [answers.heading(fit, name) for name in rows]
    remarks = np.where(np.isfinite(band.fit), np.where(beyond, answers.BEYOND, ""), "no value here").tolist()

    shown = []
    for i, (y, low, high, new_low, new_high) in enumerate(numbers[: answers.MOST_SHOWN].tolist()):
        value, curve = answers.rounded(y, low, high)
        cells = [cell_text(column, i) for column in rows.values()]
        cells += [value, answers.rounded(y, new_low, new_high)[1], curve]
        shown.append([*cells, *([_fan(curves[:, i])] if rivals else []), remarks[i]])
    y_name = answers.heading(fit, fit.spec.y)
    titles = [y_name, "one new value (95%)", "their average (95%)", *["equally good models"] * bool(rivals)]
    answers.show_table("Predictions", [*given, *titles, "note"], shown)
    if band.low is None:
        say("This fit has no error estimates, so there are no intervals.")
    else:
        say(
            "One new value falls in the prediction interval; the average of many, in the confidence interval."
        )
        answers.warn(fit, bool(beyond.any()))
    answers.offer_copy(
        [*given, y_name, "average low", "average high", "new value low", "new value high", "note"],
        [
            [*(c[i] if c.dtype == float else cell_text(c, i) for c in rows.values()), *values, remarks[i]]
            for i, values in enumerate(numbers.tolist())
        ],
    )


def _fan(values: Vector) -> str:
    known = values[np.isfinite(values)]
    if not known.size:
        return UNDEFINED
    low, high = float(known.min()), float(known.max())
    return answers.rounded((low + high) / 2, low, high)[1] if low < high else significant(low)
