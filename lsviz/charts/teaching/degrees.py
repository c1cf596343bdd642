"""A polynomial's miss at every degree: on the points that it was fitted to, and on those held back."""

from dataclasses import replace

import numpy as np

from lsviz.analysis.fit_columns import fit_columns
from lsviz.charts.html.markup import grid
from lsviz.charts.parts import Axis, Chart, Mark, Panel
from lsviz.charts.styles import DATA, MISSED
from lsviz.charts.teaching.canvas import Canvas
from lsviz.charts.views.fit_marks import MOST_STICKS
from lsviz.documents.document import changed
from lsviz.documents.holdout import unseen_miss
from lsviz.documents.study import Study
from lsviz.documents.table import positions
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import significant
from lsviz.spec import Polynomial

_HIGHEST = 10  # Unless the model's own degree is higher.
_MOST_ROWS = 20_000
_LINES = {"fitted points": ("part", DATA), "test points": ("truth", MISSED)}


def add(canvas: Canvas) -> None:
    teaching, study = canvas.teaching, canvas.stage.study
    model = study.spec.model
    if not teaching.layers.degrees or not isinstance(model, Polynomial):
        return
    if teaching.hidden:
        raise LsvizError("The errors by degree are hidden with the fit.")
    if teaching.fit.n > _MOST_ROWS:
        raise LsvizError(f"Every degree is fitted only for up to {_MOST_ROWS:,} rows. Filter the data.")
    own = unseen_miss(study)
    if own is None:
        raise LsvizError(
            "The errors by degree need a test set. Hold some rows back, under Predict, Test the fit."
        )
    _test_sticks(canvas)
    highest = max(_HIGHEST, model.degree)
    degrees = np.arange(highest + 1.0)
    misses = np.array([_misses(study, degree) for degree in range(highest + 1)])

    key = f"degrees/{id(study.document.table)}/{hash(study.document.shaping)}"
    visible = misses[misses > 1e-6 * np.nanmax(misses)]  # An exact fit leaves the chart by its floor.
    up = canvas.stage.framing.axis(key, "error", visible, "log")
    marks = [Mark("rule", "line", np.full(2, float(model.degree)), np.array(up.range))]
    for (name, (role, colour)), heights in zip(_LINES.items(), misses.T, strict=True):
        marks += [
            Mark(role, "line", degrees, heights, colour=colour, text=name),
            Mark("dot", "dots", degrees, heights, colour=colour),
        ]
    across = Axis(f"{key}/{highest}", "degree", (-0.5, highest + 0.5), whole=True)
    canvas.board.charts.append(Chart("degrees", [Panel(across, up, marks)]))
    fitted = 0.0 if teaching.fit.outcome.exact else own.fitted
    row = [f"degree {model.degree}", significant(fitted, 3), significant(own.test, 3)]
    canvas.words.append(grid(["root-mean-square error", *_LINES], [row], "lsviz-degrees"))


def _test_sticks(canvas: Canvas) -> None:
    study, fit = canvas.stage.study, canvas.teaching.fit
    rows = np.flatnonzero(study.held_back)
    if len(canvas.views) == 1 and 0 < rows.size <= MOST_STICKS:
        ((name, view),) = canvas.views.items()
        at = {title: column[rows] for title, column in study.columns.items()}
        x, y = positions(at[name]), positions(at[study.spec.y])
        view.marks.append(Mark("residual", "sticks", x, y, y2=fit.curve(at), colour=MISSED))


def _misses(study: Study, degree: int) -> tuple[float, float]:
    spec = changed(study.spec, "model.degree", degree)
    try:
        miss = unseen_miss(
            replace(
                study,
                fit=fit_columns(
                    study.columns, spec, use=study.use, units=study.document.table.units, lenient=True
                ),
            )
        )
    except LsvizError:  # Too few points for this degree.
        miss = None
    return (miss.fitted, miss.test) if miss else (np.nan, np.nan)
