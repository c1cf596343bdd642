"""Where each standard error comes from."""

from collections.abc import Iterator

import numpy as np

from lsviz.analysis.results.normal_equations import System
from lsviz.charts.working.typesetting import Notation, Passage, kept, matrix, number
from lsviz.formulas.printing import latex_name


def standard_errors(system: System, say: Notation) -> Iterator[Passage]:
    fit = system.fit.textbook
    errors, variance = fit.errors[system.free], fit.variance
    if fit.covariance is None or not variance or not np.isfinite(errors).all():
        return
    inverse, s = fit.covariance[np.ix_(system.free, system.free)] / variance, float(np.sqrt(variance))
    gram = say.gram
    if fit.outcome.variance_known:
        yield Passage(
            "The uncertainties are trusted, so the weights already hold the size of the noise.", ["s = 1"]
        )
    elif fit.loss.reweight:
        gram = say.at + r"\operatorname{diag}(1/\sigma^2) " * (fit.sigma is not None) + say.a
        yield Passage(
            "A robust fit judges the noise from the residuals near 0, and not from S.", [f"s = {number(s)}"]
        )
    else:
        yield Passage(
            "The size of the noise is judged from the residuals. Each of the p parameters has used up one "
            "of the n degrees of freedom.",
            [
                rf"s = \sqrt{{\frac{{{say.inner('r', 'r')}}}{{n - p}}}}"
                rf" = \sqrt{{\frac{{{number(variance * fit.dof)}}}{{{fit.dof}}}}} = {number(s)}"
            ],
        )
    nearly = "" if system.is_linear else " For a curve this holds as far as it is linear near the answer."
    yield Passage(
        f"Noise in y passes into the parameters. Their covariance is s² times this matrix.{nearly}",
        [f"C = ({gram})^{{-1}} = {matrix(inverse)}"],
    )
    lines = (
        rf"\operatorname{{SE}}({latex_name(system.names[k])}) &= s \sqrt{{C_{{{k + 1},{k + 1}}}}}"
        rf" = {number(s)} \sqrt{{{number(inverse[k, k])}}} = {number(errors[k])}"
        for k in kept(errors.size).tolist()
    )
    allowance = system.fit.allowance
    yield Passage(
        "Each standard error is the square root of a variance on that diagonal."
        + (f" These are the textbook's. The table's also allow for {allowance.words}." if allowance else ""),
        [r"\begin{aligned}" + r" \\ ".join(lines) + r"\end{aligned}"],
    )
