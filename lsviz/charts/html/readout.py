"""The words and numbers beside the chart: the equation, its scores and its coefficients."""

import math
from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from lsviz.analysis.fitting.fitted_weights import LABELS
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.statistics import Estimate
from lsviz.analysis.sentences.phrases import at_rest, interval_end
from lsviz.charts.html.drags import in_place_of
from lsviz.charts.html.markup import button, grid, join, tag
from lsviz.documents.commands.settings import Set
from lsviz.documents.study import Study
from lsviz.formulas.numbers import UNDEFINED, p_value, significant, with_error
from lsviz.wording import counted, with_unit

HEADER = ["term", "value", "± error", "95% interval", "t", "p"]
_MOST_EQUATIONS = 12


def equation_lines(fit: Fit) -> list[str]:
    lines = fit.equations("display")
    return (
        [f"{group}: {line}" for group, line in zip(fit.groups, lines, strict=True)] if fit.groups else lines
    )


def equation(fit: Fit, folded: bool = True) -> Markup:
    lines, solution = equation_lines(fit), fit.outcome.solution
    return headline(
        lines if solution.converged else ["Not a result: the fit did not settle.", *lines], fit.where, folded
    )


def headline(lines: Sequence[str], where: Sequence[str], folded: bool = True) -> Markup:
    """Of very many groups' equations, the later ones are a click away: they would fill the screen."""
    parts = [tag("p", line) for line in lines]
    if folded and len(parts) > _MOST_EQUATIONS:
        shown, others = parts[: _MOST_EQUATIONS // 2], parts[_MOST_EQUATIONS // 2 :]
        parts = [*shown, tag("details", tag("summary", f"{len(others)} more equations"), *others)]
    key = tag("span", "where " + "; ".join(where), class_="lsviz-where") if where else None
    return tag("div", *parts, key, class_="lsviz-equations")


def scores(fit: Fit) -> dict[str, str]:
    """Each score by name, as it is shown."""
    unit = fit.units.get(fit.spec.y, "")
    shown = {"R²": "undefined" if fit.r_squared is None else _share(fit.r_squared)}
    if fit.r is not None:
        shown["r"] = _share(fit.r)
    if fit.typical_miss is not None:
        shown["typical miss"] = f"±{with_unit(significant(fit.typical_miss, 3), unit)}"
    if fit.chi2 is not None:
        shown["χ²"] = significant(fit.chi2, 4)
    if fit.reduced_chi2 is not None:
        shown["reduced χ²"] = significant(fit.reduced_chi2, 3)
    return shown | {"n": f"{fit.n:,}"}


_MEANINGS = {
    "R²": "The share of the variation in y that the fit explains",
    "r": "The correlation of x and y",
    "typical miss": "How far a point usually lies from the curve: the residual standard deviation",
    "χ²": "The sum of the squared misses, each divided by its uncertainty",
    "reduced χ²": "Near 1 when the misses are as large as the uncertainties lead you to expect",
    "n": "The number of points fitted",
}


def score_list(shown: dict[str, str]) -> Markup:
    entry = Markup('<div title="{}" data-score="{}"><dt>{}</dt><dd>{}</dd></div>')
    return tag(
        "dl", *(entry.format(_MEANINGS.get(name, ""), name, name, text) for name, text in shown.items())
    )


def coefficients(fit: Fit, tests: bool = False, with_button: bool = True, remarks: bool = True) -> Markup:
    """The textbook's errors and the reduced degrees of freedom go under others, for want of columns."""
    if not fit.outcome.solution.converged:
        return Markup()
    lines, count = [estimate_cells(row) for row in (*fit.coefficients, *fit.quantities)], len(fit.names)
    under = Markup("{}<br><small>{}</small>").format
    for line, error in zip(lines, textbook_errors(fit), strict=False):
        line[2] = under(line[2], error)
    if tests and fit.allowance:
        for line, error, dof in zip(lines, *fit.errors_and_dofs(np.eye(count)), strict=False):
            if math.isfinite(error + dof):
                line[4] = under(line[4], f"{significant(dof, 3)} df")
    replaced = _replaced(fit)
    for line in lines:
        if line[0] in replaced:
            line[3] = in_place_of(_interval(replaced[line[0]]), "…")

    def table(title: str, rows: list[list[str]], width: int) -> Markup | None:
        return (
            grid([title, *HEADER[1:width]], (row[:width] for row in rows), "lsviz-estimates")
            if rows
            else None
        )

    tables = table("term", lines[:count], 6 if tests else 4), table("derived", lines[count:], 4)
    return join([_choice_of_errors(fit, with_button) if remarks or fit.allowance else None, *tables])


def _replaced(fit: Fit) -> dict[str, Estimate]:
    """In a drag, the estimates whose intervals wait for its end, as they were when it began."""
    start = at_rest(fit)
    rows = () if start is fit else (*start.coefficients, *start.quantities)
    return {row.name: row for place, row in enumerate(rows) if not fit.is_linear or place in start.profile}


def _choice_of_errors(fit: Fit, with_button: bool) -> Markup | None:
    """It goes above the table, whose end may be out of sight."""
    if fit.allowance:
        text = f"{allowed_for(fit)} Small figures are the textbook's (Excel's)."
        other = button("Use textbook errors", Set("spec.options.errors", "textbook"))
    elif fit.spec.options.errors == "textbook" and (found := at_rest(fit).findings):
        text = f"These are the textbook's (Excel's) errors. They ignore {found.words}."
        other = button("Use automatic errors", Set("spec.options.errors", "auto"))
    else:
        return None
    return tag("p", tag("small", text), " ", other if with_button else None, class_="lsviz-allowance")


def allowed_for(fit: Fit) -> str:
    return f"The errors allow for {fit.allowance.words}." if fit.allowance else ""


def assumptions(fit: Fit) -> list[str]:
    """What the table's figures rest on, where nothing else on the board shows it."""
    weights = LABELS.get(fit.spec.options.weighting)
    pooled = len(fit.groups) > 1 and fit.variance and not (fit.allowance or fit.outcome.variance_known)
    return [f"Weighted by {weights}"] * bool(weights) + [
        "The errors assume that the groups share one scatter"
    ] * bool(pooled)


def textbook_errors(fit: Fit) -> list[str]:
    """Of the coefficients and then the quantities, if they are not the ones in use."""
    rows = (*fit.textbook.coefficients, *fit.textbook.quantities) if fit.allowance else ()
    return [with_error(row.value, row.stderr)[1] if row.stderr else UNDEFINED for row in rows]


def interval(start: str, end: str) -> str:
    """An empty end is one that the data put no limit on."""
    if start and end:
        return f"{start} to {end}"
    return f"at least {start}" if start else f"at most {end}" if end else "no limit"


def derived(fit: Fit) -> Markup:
    """What the user worked out from the parameters, for a room that does not see the table."""
    asked = fit.quantities if fit.spec.quantities and fit.outcome.solution.converged else ()
    replaced = _replaced(fit)

    def line(each: Estimate) -> str:
        value, error = with_error(each.value, each.stderr)
        settled = replaced.get(each.name, each)
        if math.isinf((settled.high or 0) - (settled.low or 0)):  # An error would claim a limit on each side.
            return f"{each.name} = {value} ({_interval(each) if settled is each else '…'})"
        return f"{each.name} = {value}" + f" ± {error}" * bool(each.stderr)

    return join(tag("p", line(each)) for each in asked)


def omissions(study: Study) -> list[str]:
    """Every reason, other than the user's edits, for which a row is not in the fit or on the chart."""
    fit, view = study.fit, study.document.view
    counts = {"held back as a test set": int(study.held_back.sum())}
    counts["filtered out"] = int((~study.shown).sum()) - len(study.document.edits.deleted)
    if fit:
        counts["with a missing value, not fitted"] = fit.missing.size
        counts["outside the fitted range"] = int(study.use.sum()) - fit.n - fit.missing.size
    logged = [*(study.axes if view.log_x else ()), *([study.spec.y] if view.log_y else [])]
    hidden = [
        study.shown & (study.columns[name] <= 0) for name in logged if study.columns[name].dtype == float
    ]
    counts["at or below 0, which a log axis cannot show"] = int(np.any(hidden, axis=0).sum())
    return [f"{counted(count, 'row')} {why}" for why, count in counts.items() if count > 0]


def resting(study: Study) -> list[str]:
    """For whoever is working on the fit. An audience has no use for it."""
    return [f"Kept, but not used by this model: {'; '.join(study.resting)}"] * bool(study.resting)


def estimate_cells(row: Estimate) -> list[str]:
    if row.value is None:
        return [row.name, *[UNDEFINED] * 5]
    if not row.stderr:
        return [row.name, significant(row.value, 6), *[UNDEFINED] * 4]
    error = with_error(row.value, row.stderr)[1]
    # The value gets three digits more than its error warrants, so that it can be checked and reused.
    value = significant(row.value, max(5, _digits(row.value, row.stderr)))
    return [row.name, value, error, _interval(row), significant(row.t, 3), p_value(row.p)]


def _interval(row: Estimate) -> str:
    if row.low is None or row.high is None or row.value is None or row.stderr is None:
        return UNDEFINED
    return interval(*(interval_end(end, row.value, row.stderr) for end in (row.low, row.high)))


def _digits(value: float, error: float) -> int:
    return min(15, len(str(int(min(abs(value) / error, 1e15)))) + 1)


def _share(value: float) -> str:
    """Four decimals, or as many more as keep an imperfect fit from reading as 1."""
    if abs(value) >= 1000:
        return significant(value, 4)
    decimals = next((d for d in range(4, 10) if abs(round(value, d)) != 1), 4)
    return f"{value:.{decimals}f}".replace("-", "−")
