"""What is special to flat fits: a line's table of sums, and a plane's normal vector."""

from collections.abc import Iterator

import numpy as np
from markupsafe import Markup

from lsviz.analysis.results.normal_equations import System
from lsviz.charts.html.markup import grid
from lsviz.charts.working.figures import MOST_DIGITS, TOO_FEW, Printed, agree, figures_for
from lsviz.charts.working.typesetting import Passage, number, table_rows, vector
from lsviz.formulas import algebra
from lsviz.formulas.numbers import significant
from lsviz.formulas.printing import show
from lsviz.formulas.tree import Column, Expr

_SUM_DIGITS = 10  # Sxx is the difference of two sums, and keeps fewer digits than either.
_CANCELLED = 1e-4
_WEAK = 0.1  # A result below this share of its natural size is not owed all its figures.
_PRODUCTS = (("xx", "x^2", r"\bar x^2"), ("xy", "xy", r"\bar x \bar y"), ("yy", "y^2", r"\bar y^2"))


def _flat(system: System) -> dict[Expr, float]:
    """Each term's coefficient, if the model is a line, a plane or a hyperplane."""
    fit, form = system.fit, system.fit.problem.form
    if not (form and system.is_linear) or form.offset != algebra.ZERO:
        return {}
    found = dict(zip(form.terms, fit.values.tolist(), strict=True))
    flat = len(found) == len(form.terms) and found.keys() - {algebra.ONE} == set(map(Column, fit.spec.x))
    return found if flat else {}


def plane(system: System) -> Iterator[Passage]:
    spec = system.fit.spec
    if len(spec.x) > 1 and (found := _flat(system)):
        normal = np.array([-1, *(found[Column(name)] for name in spec.x)])
        yield Passage(
            f"The {'plane' if len(spec.x) == 2 else 'hyperplane'} meets the y axis at the intercept b. Its "
            f"normal vector n stands at a right angle to it, in the order y, {', '.join(spec.x)}.",
            [f"b = {number(found.get(algebra.ONE, 0.0))}", f"n = {vector(normal)}"],
        )


def school_method(system: System) -> Iterator[Passage]:
    fit, found = system.fit, _flat(system)
    if not (len(fit.spec.x) == 1 and len(found) == len(system.free) == 2):
        return
    if fit.spec.options.ridge or not fit.loss.is_smooth or system.has_errors_in_x:
        return
    name, weights, y = fit.spec.x[0], system.weights, system.y
    x = fit.problem.variables[name]
    w, n = ("W ", r"\sum W") if system.is_weighted else ("", "n")
    meanings = {"x": name, "y": show(fit.model.left, "display")}
    renamed = "".join(f" {letter} is {text}." for letter, text in meanings.items() if letter != text)

    total = float(weights.sum())
    means = {"x": float(weights @ x) / total, "y": float(weights @ y) / total}
    raw, centred = {"x": x, "y": y}, {"x": x - means["x"], "y": y - means["y"]}
    sums = {pair: system.inner(centred[pair[0]], centred[pair[1]]) for pair, _, _ in _PRODUCTS}
    wholes = {pair: system.inner(raw[pair[0]], raw[pair[1]]) for pair in sums}
    corrections = {pair: total * means[pair[0]] * means[pair[1]] for pair in sums}
    slope, intercept = found[Column(name)], found[algebra.ONE]

    def works(printed: Printed) -> bool:
        """Each step from the one before it, and the sums of squares from the table's totals too."""
        mean, count = {letter: printed(value) for letter, value in means.items()}, printed(total)
        for pair, wanted in sums.items():
            u, v = pair[0], pair[1]
            from_totals = printed(total * means[u]) * printed(total * means[v]) / count
            taken = np.array([printed(corrections[pair]), count * mean[u] * mean[v], from_totals])
            size = np.sqrt(sums[u + u]) * np.sqrt(sums[v + v]) * _WEAK if np.ptp(y) else np.inf
            if not agree(printed(wholes[pair]) - taken, wanted, size):
                return False
        return agree(mean["y"] - printed(slope) * mean["x"], intercept, _WEAK * (np.ptp(y) or np.inf))

    needed = figures_for(works)
    digits = needed or MOST_DIGITS
    sum_digits = max(digits, _SUM_DIGITS)
    yield Passage(f"Add up each column.{renamed}", _table_of_sums(system, digits, sum_digits))
    yield Passage(
        "The line passes through the mean point.",
        [
            rf"(\bar x, \bar y) = \left(\frac{{\sum {w}x}}{{{n}}}, \frac{{\sum {w}y}}{{{n}}}\right)"
            rf" = ({number(means['x'], digits)},\ {number(means['y'], digits)})"
        ],
    )
    lines, cancels = [], False
    for pair, product, of_means in _PRODUCTS:
        u, v = pair[0], pair[1]
        whole, correction = wholes[pair], corrections[pair]
        cancels |= u == v and 0 < sums[pair] < _CANCELLED * whole
        lines.append(
            rf"S_{{{pair}}} &= \textstyle\sum {w}{product} - {of_means} \cdot {n}"
            f" &&= {number(whole, sum_digits)} {'+' if correction < 0 else '-'}"
            f" {number(abs(correction), sum_digits)} &&= {number(sums[pair], digits)}"
        )
    caution = " These subtractions lose many digits, so lsviz takes the means off first." if cancels else ""
    yield Passage(
        f"The sums of squares and products about that point.{caution}{'' if needed else TOO_FEW}",
        [r"\begin{aligned}" + r" \\ ".join(lines) + r"\end{aligned}"],
    )
    yield Passage(
        "The slope, and the intercept that puts the line through the mean point.",
        [
            rf"\text{{slope}} = \frac{{S_{{xy}}}}{{S_{{xx}}}} = {number(slope, digits)}",
            rf"\text{{intercept}} = \bar y - \text{{slope}} \cdot \bar x = {number(intercept)}",
        ],
    )
    r = sums["xy"] / np.sqrt(sums["xx"]) / np.sqrt(sums["yy"]) if np.ptp(y) else np.nan
    yield Passage(
        "The correlation, also called r." + (" It has the robust weights in it." if system.corner else ""),
        [rf"r = \frac{{S_{{xy}}}}{{\sqrt{{S_{{xx}} S_{{yy}}}}}} = {number(r)}"],
    )
    if system.is_weighted:
        return
    if np.isfinite(r):
        sx, sy = (np.sqrt(sums[pair] / (fit.n - 1)) for pair in ("xx", "yy"))
        yield Passage(
            "The standard deviations of x and y. One sx further along, the line is r times sy higher, "
            "which gives the slope b again.",
            [
                rf"s_x = \sqrt{{\frac{{S_{{xx}}}}{{n - 1}}}} = {number(sx)}",
                rf"s_y = \sqrt{{\frac{{S_{{yy}}}}{{n - 1}}}} = {number(sy)}",
                rf"b = r \frac{{s_y}}{{s_x}} = {number(r)} \cdot \frac{{{number(sy)}}}{{{number(sx)}}}"
                f" = {number(slope)}",
            ],
        )
    if fit.variance:
        s = np.sqrt(fit.variance)
        yield Passage(
            "The standard deviation of the residuals. The line has used up two degrees of freedom.",
            [
                r"s = \sqrt{\frac{\sum (y - \hat y)^2}{n - 2}}"
                rf" = \sqrt{{\frac{{{number(fit.rss)}}}{{{fit.n - 2}}}}} = {number(s)}"
            ],
        )
        of_slope = s / np.sqrt(sums["xx"])
        of_intercept = np.hypot(s / np.sqrt(fit.n), means["x"] * of_slope)
        yield Passage(
            "The standard errors. A wider spread of x fixes the slope better, and an x far from 0 fixes the "
            "intercept worse.",
            [
                rf"\operatorname{{SE}}(\text{{slope}}) = \frac{{s}}{{\sqrt{{S_{{xx}}}}}}"
                f" = {number(of_slope)}",
                r"\operatorname{SE}(\text{intercept}) = s \sqrt{\frac{1}{n} + \frac{\bar x^2}{S_{xx}}}"
                f" = {number(of_intercept)}",
            ],
        )


def _table_of_sums(system: System, digits: int, sum_digits: int) -> Markup:
    fit = system.fit
    x, y = fit.problem.variables[fit.spec.x[0]], system.y
    columns = {"x": x, "y": y, "x²": x * x, "xy": x * y, "y²": y * y}
    if system.is_weighted:
        columns = {f"W{title}": system.weights * v for title, v in ({"": np.ones(fit.n)} | columns).items()}
    rows = table_rows(
        fit.n, lambda i: [str(fit.rows[i] + 1), *(significant(v[i], digits) for v in columns.values())]
    )
    sums = (significant(values.sum(), sum_digits) for values in columns.values())
    return grid(["row", *columns], [*rows, [f"Σ (n = {fit.n:,})", *sums]], "lsviz-sums")
