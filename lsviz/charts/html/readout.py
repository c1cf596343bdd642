"""The words and numbers beside the chart: the fit's scores and its coefficients."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from markupsafe import Markup, escape

from lsviz.analysis.fitting.fitted_weights import LABELS
from lsviz.analysis.results.equation_terms import as_in_equation
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.statistics import Estimate
from lsviz.analysis.sentences.phrases import at_rest, interval_end
from lsviz.charts.html.drags import in_place_of
from lsviz.charts.html.markup import button, grid, join, tag
from lsviz.documents.commands.settings import Set
from lsviz.documents.runs.summarising import MANY_GROUPS
from lsviz.documents.study import Study
from lsviz.formulas.numbers import UNDEFINED, alike, p_value, rounded_by, significant, with_error
from lsviz.wording import counted, with_unit

HEADER = ["term", "value", "± error", "95% interval", "t", "p"]


def equation_lines(fit: Fit) -> list[str]:
    """As plain text, with the columns' whole names."""
    lines = zip(fit.groups or [""], fit.equations("display"), strict=True)
    return [f"{group}: {line}" if fit.groups else line for group, line in lines]


def scores(fit: Fit) -> dict[str, str]:
    """Each score by name, as it is shown."""
    unit = fit.units.get(fit.spec.y, "")
    shown = {"R²": "undefined" if fit.r_squared is None else share(fit.r_squared)}
    if fit.r is not None:
        shown["r"] = share(fit.r)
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
    "typical miss": "How far a point usually lies from the curve: the standard deviation of the residuals, s",
    "χ²": "The sum of the squared residuals, each divided by its uncertainty",
    "reduced χ²": "Near 1 when the residuals are as large as the uncertainties lead you to expect",
    "n": "The number of points fitted",
}


def score_title(name: str, in_class: bool = False) -> Markup:
    """A student needs the symbol, and in class its proper name too."""
    if name != "typical miss":
        return escape(name)
    return Markup("{} <var>s</var>").format("residual SD" if in_class else name)


def score_list(shown: dict[str, str], in_class: bool = False) -> Markup:
    entries = (
        f'<div title="{escape(_MEANINGS.get(name, ""))}" data-score="{escape(name)}">'
        f"<dt>{score_title(name, in_class)}</dt><dd>{escape(text)}</dd></div>"
        for name, text in shown.items()
    )
    return Markup(f"<dl>{''.join(entries)}</dl>")


def coefficients(fit: Fit, tests: bool = False, with_button: bool = True, remarks: bool = True) -> Markup:
    """The first table has the equation's numbers. Pointing at one shows more of its digits.

    The textbook's errors and the reduced degrees of freedom go under others, for want of columns.
    """
    if not fit.outcome.solution.converged:
        return Markup()
    if (len(fit.groups) >= MANY_GROUPS or (fit.groups and fit.model.seasons)) and not tests:
        return join(
            [choice_of_errors(fit, with_button) if remarks or fit.allowance else None, *_by_group(fit)]
        )
    own: tuple[tuple[Estimate, ...], ...]
    textbook: tuple[tuple[Estimate, ...], ...]
    replaced, own = _replaced(fit), (*as_in_equation(fit), fit.quantities)
    textbook = (*as_in_equation(fit.textbook), fit.textbook.quantities) if fit.allowance else own
    under = Markup("{}<br><small>{}</small>").format
    dofs: dict[str, float] = {}
    if tests and fit.allowance:
        dofs = dict(zip(fit.names, fit.errors_and_dofs(np.eye(len(fit.names)))[1].tolist(), strict=True))

    def line(row: Estimate, plain: Estimate) -> list[str]:
        cells = estimate_cells(row)
        cells[1:3] = _in_full(cells[1], row.value), _in_full(cells[2], row.stderr)
        if fit.allowance:
            error = with_error(plain.value, plain.stderr)[1] if plain.stderr else UNDEFINED
            cells[2] = under(cells[2], _in_full(error, plain.stderr))
        if row.stderr and math.isfinite(dofs.get(row.name, math.nan)):
            cells[4] = under(cells[4], f"{significant(dofs[row.name], 3)} df")
        if row.name in replaced:
            cells[3] = in_place_of(estimate_cells(replaced[row.name])[3], "…")
        return cells

    def table(title: str, width: int, rows: Sequence[Estimate], plain: Sequence[Estimate]) -> Markup | None:
        lines = (line(*pair)[:width] for pair in zip(rows, plain, strict=True))
        return grid([title, *HEADER[1:width]], lines, "lsviz-estimates") if rows else None

    widths = [6 if tests else 4] * 2 + [4]
    titles = ("term", "multiplied out", "derived")
    if fit.model.seasons and not tests:
        titles, own, textbook = ("season", "term", "derived"), _by_season(fit), _by_season(fit.textbook)
    tables = map(table, titles, widths, own, textbook)
    return join([choice_of_errors(fit, with_button) if remarks or fit.allowance else None, *tables])


def _by_season(fit: Fit) -> tuple[tuple[Estimate, ...], ...]:
    """Every season first, in the units of the sentence below. Their logarithms are left to the equation."""
    names = [name for season in fit.model.seasons for name in season.names]
    shown = [f"{name}, %" for name in names] if fit.model.inverse else names
    figures = (each for each in (*fit.coefficients, *fit.quantities) if each.parameter in shown)
    return (
        tuple(sorted(figures, key=lambda each: shown.index(each.parameter))),
        tuple(each for each in fit.coefficients if each.parameter not in names),
        tuple(each for each in fit.quantities if each.parameter not in shown),
    )


def _by_group(fit: Fit) -> Iterator[Markup]:
    """A row for each group, and then what they share. A cell has room for a value and its error."""
    titles = ("season", "term") if fit.model.seasons else (fit.spec.group, "multiplied out")
    tables = _by_season(fit) if fit.model.seasons else (*as_in_equation(fit), fit.quantities)
    for title, estimates in zip((*titles, "derived"), tables, strict=True):
        cells = {(each.group, each.parameter): each for each in estimates}
        if names := list(dict.fromkeys(name for group, name in cells if group is not None)):
            rows = [[group, *(stacked(cells.get((group, name))) for name in names)] for group in fit.groups]
            header = [title, *names]
            if fit.model.seasons and len(names) > len(rows):  # Twelve months do not fit across.
                header, *rows = map(list, zip(header, *rows, strict=True))
            yield grid(header, rows, "lsviz-by-group")
        if shared := [estimate_cells(each)[:4] for each in estimates if each.group is None]:
            yield grid(["shared", *HEADER[1:4]], shared, "lsviz-estimates")


def stacked(each: Estimate | None) -> str:
    if each is None:
        return ""
    _, value, error, *_ = estimate_cells(each)
    return join([_in_full(value, each.value), tag("small", f"± {error}") if each.stderr else None])


def _in_full(text: str, number: float | None) -> str:
    return Markup(f'<span title="{number:.10g}">{escape(text)}</span>') if number else text


def _replaced(fit: Fit) -> dict[str, Estimate]:
    """In a drag, the estimates whose intervals wait for its end, as they were when it began."""
    start = at_rest(fit)
    rows = () if start is fit else (*start.coefficients, *start.quantities)
    return {row.name: row for place, row in enumerate(rows) if not fit.is_linear or place in start.profile}


def choice_of_errors(fit: Fit, with_button: bool, with_textbook: bool = True) -> Markup | None:
    """It goes above the table, whose end may be out of sight."""
    if fit.allowance:
        text = allowed_for(fit) + " Small figures are the textbook's (Excel's)." * with_textbook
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
    return [
        *method(fit),
        *[f"Weighted by {weights}"] * bool(weights),
        *["The errors assume that the groups share one scatter"] * bool(pooled),
    ]


def method(fit: Fit) -> list[str]:
    """Where it is not plain least squares, which nothing in an equation shows."""
    ridge = fit.spec.options.ridge
    return [f"Fitted by {fit.loss.criterion}"] * (not fit.loss.is_plain) + [
        f"With ridge, λ = {significant(ridge)}"
    ] * bool(ridge)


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
            return f"{each.name} = {value} ({estimate_cells(each)[3] if settled is each else '…'})"
        return f"{each.name} = {value}" + f" ± {error}" * bool(each.stderr)

    return join(tag("p", line(each)) for each in asked)


def omissions(study: Study) -> list[str]:
    """Every reason, other than the user's edits, for which a row is not in the fit or on the chart."""
    fit, view = study.fit, study.document.view
    counts = {"held back as a test set": int(study.held_back.sum())}
    counts["filtered out"] = int((~study.shown).sum()) - len(study.document.edits.deleted)
    counts["filtered out"] -= study.rows_in_other_runs
    if fit:
        counts["with a missing value, not fitted"] = fit.missing.size
        counts["outside the fitted range"] = int(study.use.sum()) - fit.n - fit.missing.size
    logged = [*(study.axes if view.log_x else ()), *([study.spec.y] if view.log_y else [])]
    hidden = [
        study.shown & (study.columns[name] <= 0) for name in logged if study.columns[name].dtype == float
    ]
    counts["at or below 0, which a log axis cannot show"] = int(np.any(hidden, axis=0).sum())
    run = [f"This is the run “{study.run}”"] * bool(study.run)
    return run + [f"{counted(count, 'row')} {why}" for why, count in counts.items() if count > 0]


def resting(study: Study) -> list[str]:
    """For whoever is working on the fit. An audience has no use for it."""
    return [f"Kept, but not used by this model: {'; '.join(study.resting)}"] * bool(study.resting)


def give_or_take(value: float | None, error: float | None, figures: int = 2) -> str:
    if value is None or not error:
        return significant(value, 6)
    return " ± ".join(with_error(value, error, figures))


def estimate_cells(row: Estimate, figures: int = 2, commas: bool = True) -> list[str]:
    """The value, its error and its interval all stop at the error's last figure."""
    if row.value is None or not row.stderr:
        return [row.name, significant(row.value, 6, commas), *[UNDEFINED] * 4]
    pair = [rounded_by(each, row.stderr, figures) for each in (row.value, row.stderr)]
    ends = [
        interval_end(end, row.value, row.stderr, figures) for end in (row.low, row.high) if end is not None
    ]
    # A profile's end can be so far off that the value would be lost in its notation.
    is_near = all(abs((end or 0) - row.value) < 100 * row.stderr for end in (row.low, row.high))
    value, error, *limits = (
        alike([*pair, *ends], commas) if is_near else [*alike(pair, commas), *alike(ends, commas)]
    )
    span = interval(*limits) if len(limits) == 2 else UNDEFINED
    return [row.name, value, error, span, significant(row.t, 3, commas), p_value(row.p)]


def share(value: float) -> str:
    """Four decimals, or as many more as keep an imperfect fit from reading as 1."""
    if abs(value) >= 1000:
        return significant(value, 4)
    decimals = next((d for d in range(4, 10) if abs(round(value, d)) != 1), 4)
    return f"{value:.{decimals}f}".replace("-", "−")
