"""The calculation in the user's own numbers, and the checks on it."""

from collections.abc import Iterator

import numpy as np

from lsviz.analysis.results.normal_equations import System
from lsviz.charts.html.markup import grid
from lsviz.charts.working.figures import MOST_DIGITS, TOO_FEW, Printed, agree, figures_for, solved
from lsviz.charts.working.typesetting import (
    DIGITS,
    MOST_COLUMNS,
    Notation,
    Passage,
    is_small,
    kept,
    labels,
    matrix,
    number,
    vector,
)
from lsviz.formulas.numbers import significant
from lsviz.solver.linear import GRAM_CONDITION
from lsviz.solver.linear_model import LinearSolution
from lsviz.solver.solution import whiten

_CHECK_DIGITS = 8
_SMALL = 1e-3  # A term below this share of y's range is as good as 0, and is not owed all its figures.


def calculation(system: System, say: Notation) -> Iterator[Passage]:
    fit = system.fit
    absolute = not fit.loss.is_smooth
    name = "design matrix" if system.is_linear else "Jacobian at the answer"
    cut = "" if is_small(fit.n, len(system.free)) else " Dots stand for the rest."
    needed = _figures_to_solve(system) if system.is_linear and not absolute else DIGITS
    after = _figures_of_answer(system)
    digits = max(needed or MOST_DIGITS, after)
    given = [f"{say.letter} = {matrix(say.turned(system.matrix), digits)}", f"y = {vector(system.y, digits)}"]
    if say.weight:
        given.append(rf"\operatorname{{diag}} W = {vector(system.weights, digits)}")
    if fit.spec.options.ridge:
        given.append(rf"\operatorname{{diag}} \Lambda = {vector(system.penalty, digits)}")
    yield Passage(
        f"The {name} has a {say.point} for each point ({fit.n:,}) and a {say.term} for each "
        f"{'term' if system.is_linear else 'parameter'} ({len(system.free)}).{cut}",
        given,
    )
    if system.is_linear and not absolute:
        yield from _normal_equations(system, say, digits, "" if needed else TOO_FEW)

    letter = "w" if system.is_linear or absolute else r"\alpha"
    answer = [f"{letter} = {labels(system.names)} = {vector(system.w, after)}"]
    errors = fit.textbook.errors[system.free]
    if np.isfinite(errors).all():
        kind = "textbook " * bool(fit.allowance)
        answer.append(rf"\text{{{kind}standard errors}} = {vector(errors)}")
    yield Passage("The answer.", answer)
    curve = f"{say.a}w" if system.is_linear else f"f({letter}; x)"
    yield Passage(
        "The fitted values, and what is left over.",
        [
            rf"\hat y = {curve} = {vector(system.fitted, after)}",
            rf"r = y - \hat y = {vector(system.residuals)}",
        ],
    )
    yield Passage(route(system))


def _figures_to_solve(system: System) -> int | None:
    """Enough for each way to w whose numbers are all shown."""
    fit, count = system.fit, len(system.free)
    whole = is_small(fit.n, count)
    if (count > MOST_COLUMNS and not whole) or fit.rank < count:
        return DIGITS
    gram, moments = system.gram, system.moments
    inverse = system.pseudo_inverse(np.arange(fit.n)) if whole else None
    small = _SMALL * (np.ptp(system.y) or np.abs(system.y).max()) / np.abs(system.matrix).max(axis=0)

    def works(printed: Printed) -> bool:
        found = [solved(printed(gram), printed(moments))]
        if inverse is not None:
            a, y = printed(system.matrix), printed(system.y)
            weighted = a.T * printed(system.weights)
            found.append(solved(weighted @ a + np.diag(printed(system.penalty)), weighted @ y))
            found.append(printed(inverse) @ y)
        return agree(found, system.w, small)

    return figures_for(works)


def _figures_of_answer(system: System) -> int:
    """Enough to get the residuals that are shown, from ŷ and from w."""
    rows = kept(system.fit.n)
    y, fitted, r = system.y[rows], system.fitted[rows], system.residuals[rows]
    size = 5 * np.abs(r).max() or np.ptp(system.y) or np.abs(y).max()  # Four figures do for a residual.

    def works(printed: Printed) -> bool:
        curves = [printed(fitted)]
        if system.is_linear and (len(system.free) <= MOST_COLUMNS or is_small(*system.matrix.shape)):
            curves.append(printed(system.matrix[rows]) @ printed(system.w))
        return agree(printed(y) - np.array(curves), r, size)

    return figures_for(works) or MOST_DIGITS


def _normal_equations(system: System, say: Notation, digits: int, caution: str) -> Iterator[Passage]:
    fit = system.fit
    ridge = r" + \Lambda" if fit.spec.options.ridge else ""
    yield Passage(
        f"The two sides of the normal equations.{caution}",
        [
            f"{say.gram}{ridge} = {matrix(system.gram, digits)}",
            f"{say.at}{say.weight}y = {vector(system.moments, digits)}",
        ],
    )
    inverse = matrix(
        system.pseudo_inverse(kept(fit.n, MOST_COLUMNS, len(system.free))), digits, (len(system.free), fit.n)
    )
    if fit.n > MOST_COLUMNS and is_small(fit.n, len(system.free)):  # Upright, it fits the page.
        inverse = matrix(system.pseudo_inverse(np.arange(fit.n)).T, digits) + r"^\top"
    formula = rf"({say.gram}{ridge})^{{-1}} {say.at}{say.weight}"
    if fit.rank < len(system.free):
        yield Passage("With no inverse, this matrix picks one of the equally good w from y.", [inverse])
    elif ridge or say.weight:
        yield Passage(
            "This matrix, times y, is w. It stands in for the pseudo-inverse.", [f"{formula} = {inverse}"]
        )
    else:
        plus = f"({say.a})^+" if say.by_columns else f"{say.letter}^+"
        yield Passage("The pseudo-inverse, times y, is w.", [f"{plus} = {formula} = {inverse}"])


def route(system: System) -> str:
    """How the solver really reaches the answer, where that is not by the formula shown."""
    solution = system.fit.outcome.solution
    if not system.fit.loss.is_smooth:
        return (
            "lsviz finds it by repeated weighted fits, and a linear programme that picks the points to touch."
        )
    if not isinstance(solution, LinearSolution):
        return "S may have several dips, so lsviz starts from many places and keeps the lowest."
    moves = ["scales the terms to one size"]
    if list(solution.basis.terms) != system.terms:
        moves.insert(0, "measures x from the middle of the data")
    if solution.factor.unseen.size or solution.factor.condition > GRAM_CONDITION:
        moves.append("uses a QR factorisation, since the normal equations would lose too many digits here")
    else:
        moves.append("factorises the normal equations and corrects the answer's rounding")
    start = (
        "lsviz takes a safer route to the same answer, and never forms that inverse"
        if system.is_linear
        else "lsviz needs no iterations here, since the values of ψ are a linear fit that it can then undo"
    )
    return f"{start}: it {', '.join(moves[:-1])}, and {moves[-1]}."


def checks(system: System, say: Notation) -> Iterator[Passage]:
    if not system.fit.loss.is_smooth:
        yield _pulls(system, say)
        return
    if system.is_linear:
        yield from _projection(system, say)
    else:
        yield _conditions(system, say)
    fit = system.fit
    plain = not (system.corner or system.has_errors_in_x)
    if fit.r_squared is not None and plain and system.offset is None:
        spread = system.y - np.average(system.y, weights=system.weights)
        left, total = system.inner(system.residuals, system.residuals), system.inner(spread, spread)
        centred = r"(y - \bar y)"
        yield Passage(
            "R² is the share of the squares about the mean that the fit removes.",
            [
                rf"R^2 = 1 - \frac{{{say.inner('r', 'r')}}}{{{say.inner(centred, centred)}}}"
                rf" = 1 - \frac{{{number(left)}}}{{{number(total)}}} = {number(fit.r_squared)}"
            ],
        )


def _projection(system: System, say: Notation) -> Iterator[Passage]:
    y, fitted, r, hat = system.y, system.fitted, system.residuals, r"\hat y"
    balance = system.balance(system.matrix)
    ridge = bool(system.fit.spec.options.ridge)
    if ridge:
        yield Passage(
            "Ridge stops short of a right angle: the residuals' pull equals the penalty's.",
            [
                f"{say.at}{say.weight}r = {vector(balance)}",
                rf"\Lambda w = {vector(system.penalty * system.w)}",
            ],
        )
    else:
        yield Passage(
            f"The residuals are at a right angle to every {say.term} of {say.letter}, up to rounding.",
            [f"{say.at}{say.weight}r = {vector(balance)}"],
        )
    cost = float(system.penalty @ system.w**2)
    own = number(system.inner(fitted, fitted), _CHECK_DIGITS)
    crossed = number(system.inner(y, fitted) - cost, _CHECK_DIGITS)
    less = r" - w^\top \Lambda w" if ridge else ""
    yield Passage(
        "So each of these pairs must agree." + ("" if ridge else " ŷ is y's shadow, or projection."),
        [
            rf"\begin{{aligned}} {say.inner('r', 'r')} &= {number(system.inner(r, r))} \\ "
            rf"{say.inner('y', 'r')}{less} &= {number(system.inner(y, r) - cost)} \end{{aligned}}",
            rf"\begin{{aligned}} {say.inner(hat, hat)} &= {own} \\ "
            rf"{say.inner('y', hat)}{less} &= {crossed} \end{{aligned}}",
        ],
    )


def _conditions(system: System, say: Notation) -> Passage:
    balance = system.balance(system.matrix)
    verdict = "are not all met: the fit has not settled" if balance.any() else "are met, up to rounding"
    words = f"The conditions for a minimum {verdict}."
    if not system.is_separable:
        return Passage(words, [f"{say.at}{say.weight}r = {vector(balance)}"])
    columns = (system.w, system.coefficient_slopes, system.balance(system.design), balance)
    return Passage(
        words,
        grid(
            ["parameter", "α", "ψ′(α)", f"Σ {say.weight}φr", "product"],
            (
                [name, *(significant(value, DIGITS) for value in values)]
                for name, *values in zip(system.names, *columns, strict=True)
            ),
        ),
    )


def _pulls(system: System, say: Notation) -> Passage:
    pulls = whiten(system.signs, system.fit.outcome.sigma)
    shown = [f"s = {vector(pulls)}", f"{say.at}s = {vector(system.balance(system.matrix, pulls))}"]
    return Passage(f"The curve passes through {system.touched.sum():,} of the points. The pulls:", shown)
