"""How well replicates agree, and the test of the curve against them."""

import math

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.results.replicates import Replicates, lack_of_fit, replicates_of
from lsviz.charts.stage import Stage
from lsviz.charts.views.means import verdict
from lsviz.documents.table import cell_text
from lsviz.formulas.numbers import UNDEFINED, p_value, significant, with_error
from lsviz.uses.answer import MOST_SHOWN, Answer, Cell, Remark, Use, heading


def percent(value: float | None, decimals: int = 1) -> str:
    return UNDEFINED if value is None or math.isnan(value) else f"{value:,.{decimals}f}%".replace("-", "−")


def _is_offered(stage: Stage, fit: DiagnosedFit) -> bool:
    """An x that repeats here and there by chance makes no replicates."""
    found = replicates_of(fit)
    return found is not None and bool(stage.view.replicates or found.counts.min() > 1)


def _work_out(stage: Stage, fit: DiagnosedFit) -> list[Answer]:
    found = replicates_of(fit)
    return [_means(fit, found), _test(fit, found)] if found else []


def _means(fit: DiagnosedFit, found: Replicates) -> Answer:
    names = fit.spec.inputs
    header = [*(heading(fit, name) for name in names), "n", f"mean {heading(fit, fit.spec.y)}", "SD", "CV"]
    shown: list[list[str]] = [header]
    full: list[list[Cell]] = [[*header[:-1], "CV (%)"]]
    columns = [fit.columns[name] for name in names]
    figures = (
        each.tolist()
        for each in (fit.rows[found.firsts], found.counts, found.means, found.deviations, found.cvs)
    )
    for row, count, mean, deviation, cv in zip(*figures, strict=True):
        places = [float(cells[row]) if cells.dtype == float else cell_text(cells, row) for cells in columns]
        full.append([*places, count, mean, *(None if math.isnan(each) else each for each in (deviation, cv))])
        if len(shown) <= MOST_SHOWN:
            pair = (
                with_error(mean, deviation)
                if deviation > 0
                else (significant(mean, 6), significant(deviation))
            )
            shown.append([*(cell_text(cells, row, 6) for cells in columns), str(count), *pair, percent(cv)])
    return Answer("Replicates", shown, full, [Remark("The CV is the standard deviation over the mean.")])


def _test(fit: DiagnosedFit, found: Replicates) -> Answer:
    test = lack_of_fit(fit, found)
    if test is None:
        needs = "plain least squares, replicates that differ, and more values of x than parameters"
        return Answer("Lack of fit", remarks=[Remark(f"The test of lack of fit needs {needs}.")])
    header = ["source", "sum of squares", "degrees of freedom", "F", "p"]
    shown = [
        ["Lack of fit", significant(test.squares), f"{test.dof:,}", significant(test.f), p_value(test.p)],
        ["Pure error", significant(test.pure_squares), f"{test.pure_dof:,}", "", ""],
    ]
    full: list[list[Cell]] = [
        ["Lack of fit", test.squares, test.dof, test.f, test.p],
        ["Pure error", test.pure_squares, test.pure_dof, None, None],
    ]
    assumed = (
        "The test takes the replicates as independent and, after any weights, equally scattered at each x."
    )
    return Answer(
        "Lack of fit", [header, *shown], [header, *full], [Remark(verdict(test), "plain"), Remark(assumed)]
    )


USE = Use("Replicates", _work_out, lambda stage, _: bool(stage.view.replicates), _is_offered)
