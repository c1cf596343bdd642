"""Fits side by side, and groups side by side, as tables with a sentence of verdict."""

from collections.abc import Mapping

from markupsafe import Markup

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.statistics import Estimate
from lsviz.analysis.selection.significance import FTest, GroupTests, is_testable, nested_test, obstacle
from lsviz.analysis.selection.suggest import TIE
from lsviz.analysis.sentences.titles import describe
from lsviz.charts.html.markup import grid, join, tag
from lsviz.charts.html.readout import scores
from lsviz.formulas.numbers import UNDEFINED, p_value, significant, with_error
from lsviz.wording import listed

THIS_FIT = "This fit"


def fit_table(fit: Fit, pinned: Mapping[str, Fit]) -> Markup:
    """A pinned fit whose scores cannot stand beside this one's shows the reason in their place."""
    behind = _behind_best(fit, pinned)

    def row(name: str, other: Fit) -> list[object]:
        if why := obstacle(fit, other):
            return [name, other.rank, *[UNDEFINED] * 3, f"Not comparable: {why}"]
        shown = scores(other)
        gap = UNDEFINED if name not in behind else f"+{behind[name]:,.1f}" if behind[name] else "best"
        test = "" if name == THIS_FIT else "The same" if other is fit else _against(fit, other)
        label = f"{name}: {describe(fit.spec, columns=fit.columns)}" if name == THIS_FIT else name
        return [label, other.rank, shown["R²"], shown.get("typical miss", UNDEFINED), gap, test]

    header = ["fit", "parameters", "R²", "typical miss", "AICc", "against this fit"]
    return grid(header, (row(*each) for each in {THIS_FIT: fit, **pinned}.items()), "lsviz-comparison")


def fit_verdict(fit: Fit, pinned: Mapping[str, Fit]) -> str:
    behind = _behind_best(fit, {name: other for name, other in pinned.items() if other is not fit})
    if len(behind) < 2:
        return ""
    leaders = ["this fit" if name == THIS_FIT else f"“{name}”" for name, gap in behind.items() if gap <= TIE]
    if len(leaders) > 1:
        return f"The data cannot choose between {listed(leaders)}."
    return f"For its number of parameters, {leaders[0]} suits the data best."


def group_table(fit: Fit, tests: GroupTests) -> Markup:
    rows: dict[tuple[bool, str], dict[str | None, Estimate]] = {}
    for derived, estimates in enumerate((fit.coefficients, fit.quantities)):
        for estimate in estimates:
            rows.setdefault((bool(derived), estimate.parameter), {})[estimate.group] = estimate

    def row(derived: bool, name: str) -> list[object]:
        found = rows[derived, name]
        values = (_plus_or_minus(found.get(group) or found[None]) for group in fit.groups)
        test = None if derived else tests.by_parameter.get(name)
        verdict = _with_test("Yes" if test.is_clear else "Not clearly", test) if test else ""
        return [f"{name} (shared)" if None in found else name, *values, verdict]

    return grid(
        ["parameter", *fit.groups, "do they differ?"], (row(*key) for key in rows), "lsviz-comparison"
    )


def group_verdict(fit: Fit, tests: GroupTests) -> str:
    if len(fit.groups) < 2:
        return "There is only one group."
    if (test := tests.overall) is None:
        why = (
            "a fit by plain least squares"
            if not is_testable(fit)
            else "some scatter, and more points than parameters"
        )
        return f"Whether the groups differ cannot be tested: that needs {why}."
    if test.is_clear:
        return f"The groups differ: separate curves fit better than chance explains ({_figures(test)})."
    return (
        f"The groups do not clearly differ: one curve for all of them does about as well ({_figures(test)})."
    )


def _behind_best(fit: Fit, pinned: Mapping[str, Fit]) -> dict[str, float]:
    """How far each comparable fit's AICc is above the lowest, as the table shows it."""
    aiccs = {
        name: other.aicc
        for name, other in {THIS_FIT: fit, **pinned}.items()
        if other.aicc is not None and not obstacle(fit, other)
    }
    return {name: round(aicc - min(aiccs.values()), 1) for name, aicc in aiccs.items()}


def _against(fit: Fit, other: Fit) -> object:
    if (test := nested_test(fit, other)) is None:
        both = is_testable(fit) and is_testable(other)
        return "No F test: " + ("neither extends the other" if both else "it needs plain least squares")
    if other.rank > fit.rank:
        return _with_test("Clearly better" if test.is_clear else "Not clearly better", test)
    unclear = "Simpler, and not clearly worse" if test.is_bound else "Simpler, and about as good"
    return _with_test("Clearly worse" if test.is_clear else unclear, test)


def _with_test(words: str, test: FTest) -> Markup:
    return join([words, " ", tag("small", _figures(test))])


def _figures(test: FTest) -> str:
    p, dof = p_value(test.p), f"{test.dof:.1f}".removesuffix(".0")
    sign = "" if p.startswith("<") else "≤ " if test.is_bound else "= "
    return f"F({test.extra}, {dof}) = {significant(test.f, 3)}, p {sign}{p}"


def _plus_or_minus(estimate: Estimate) -> str:
    return " ± ".join(with_error(estimate.value, estimate.stderr)[: 2 if estimate.stderr else 1])
