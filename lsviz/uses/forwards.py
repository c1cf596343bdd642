"""From x to y, with both intervals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.prediction import axes, beyond_data
from lsviz.arrays import Columns, Vector
from lsviz.charts.stage import Stage
from lsviz.documents import topics
from lsviz.documents.derived import DAY
from lsviz.documents.questions import rows_to_predict
from lsviz.documents.table import cell_text, column_of, is_date, positions
from lsviz.formulas.numbers import UNDEFINED, significant
from lsviz.uses.answer import BEYOND, MOST_SHOWN, Answer, Cell, Remark, Use, heading, rounded, warnings


def _typed(stage: Stage, fit: Fit) -> str:
    return topics.typed(stage.study.document, topics.at(fit.spec))


def _is_asked(stage: Stage, fit: DiagnosedFit) -> bool:
    return bool(_typed(stage, fit).strip())


def _work_out(stage: Stage, fit: DiagnosedFit) -> list[Answer]:
    text, lead = _typed(stage, fit), ""
    if not text.strip():
        text = example(stage, fit)
        lead = "At the end of the extended curve:" if _forecasting(stage) else "For example:"
    rows = rows_to_predict(fit, text, stage.study.document.table.style)
    return [replace(predictions(fit, rows, stage.rivals), lead=lead)]


def _forecasting(stage: Stage) -> bool:
    return bool(stage.view.extend) and len(stage.study.axes) == 1


def example(stage: Stage, fit: Fit) -> str:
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


def predictions(fit: DiagnosedFit, rows: Columns, rivals: Sequence[Fit] = ()) -> Answer:
    band, beyond = fit.band(rows), beyond_data(fit, rows)
    numbers = np.column_stack([np.full(beyond.size, np.nan) if part is None else part for part in band])
    curves = np.array([band.fit, *(rival.curve(rows) for rival in rivals)])
    given = [heading(fit, name) for name in rows]
    notes = np.where(np.isfinite(band.fit), np.where(beyond, BEYOND, ""), "no value here").tolist()

    shown = []
    for i, (y, low, high, new_low, new_high) in enumerate(numbers[:MOST_SHOWN].tolist()):
        cells = [cell_text(column, i) for column in rows.values()]
        cells += rounded(y, (new_low, new_high), (low, high))
        shown.append([*cells, *([_fan(curves[:, i])] if rivals else []), notes[i]])
    y_name = heading(fit, fit.spec.y)
    titles = [y_name, "one new value (95%)", "their average (95%)", *["equally good models"] * bool(rivals)]
    remarks = [Remark("This fit has no error estimates, so there are no intervals.")]
    if band.low is not None:
        which = "The prediction interval is for one new value; the confidence interval, for their average."
        remarks = [Remark(which), *warnings(fit, bool(beyond.any()))]
    full: list[list[Cell]] = [
        [*(c[i] if c.dtype == float else cell_text(c, i) for c in rows.values()), *values, notes[i]]
        for i, values in enumerate(numbers.tolist())
    ]
    header = [*given, y_name, "average low", "average high", "new value low", "new value high", "note"]
    return Answer("Predictions", [[*given, *titles, "note"], *shown], [header, *full], remarks)


def _fan(values: Vector) -> str:
    known = values[np.isfinite(values)]
    if not known.size:
        return UNDEFINED
    low, high = float(known.min()), float(known.max())
    return rounded((low + high) / 2, (low, high))[1] if low < high else significant(low)


USE = Use("y from x", _work_out, _is_asked)
