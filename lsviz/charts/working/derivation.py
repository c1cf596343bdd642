"""The derivation in symbols, and what each option changes in it."""

from collections.abc import Iterator

from lsviz.analysis.results.normal_equations import System
from lsviz.charts.working.typesetting import Notation, Passage, number
from lsviz.formulas import algebra
from lsviz.formulas.numbers import significant
from lsviz.formulas.printing import latex_name, show
from lsviz.formulas.tree import Expr, Parameter
from lsviz.solver.robust import HUBER_CORNER
from lsviz.solver.separable import summands

_MOST_TERMS = 4
_DOTS = Parameter("\0dots")


def derivation(system: System, say: Notation) -> Iterator[Passage]:
    yield from _setting(system, say)
    if not system.fit.loss.is_smooth:
        yield from _absolute(system, say)
    elif system.is_linear:
        yield from _linear(system, say)
    else:
        yield from _nonlinear(system, say)


def _setting(system: System, say: Notation) -> Iterator[Passage]:
    fit = system.fit
    model = fit.model
    words = f"The model, for a {fit.kind}" + "".join(f"; {line}" for line in fit.key) + "."
    if model.inverse is not None:
        words += f" From here on, y stands for {show(model.left, 'display')}."
    if fit.groups:
        words += " Each group has its own copy of every parameter that is not shared."
    terms = summands(_lettered(system))
    if len(terms) > _MOST_TERMS:
        terms[_MOST_TERMS - 1 : -1] = [_DOTS]
    right = show(algebra.add(*terms), "latex", {_DOTS.name: r"\cdots"})
    yield Passage(words, [rf"{show(model.left, 'latex')} \approx {right}"])

    held = [k for k in range(len(fit.names)) if k not in system.free]
    if held:
        yield Passage(
            f"A parameter that is fixed, or has reached a limit, has no {say.term} and no equation."
            + (" Its term is taken off y first." if system.is_linear else ""),
            [f"{latex_name(fit.names[k])} = {number(fit.values[k])}" for k in held],
        )
    elif system.offset is not None:
        yield Passage("The part of the formula that has no parameter is taken off y first.")
    yield from _weights(system)


def _lettered(system: System) -> Expr:
    """A coefficient that is named after its term would read as "girth·girth", so it becomes a numbered w."""
    model = system.fit.model
    if system.fit.family.is_formula or not system.is_linear:
        return model.working
    letters = {Parameter(name): Parameter(f"w{k}") for k, name in enumerate(model.names, start=1)}
    return algebra.substitute(model.working, letters)


def _weights(system: System) -> Iterator[Passage]:
    fit = system.fit
    variance = r"\sigma_i^2"
    if system.has_errors_in_x:
        equal = " Perpendicular distance is the case σx = σy = 1." if fit.sigma is None else ""
        yield Passage(
            "x is uncertain too, so each point may move along x by δ, at a cost. With the curve's slope s "
            "there, that is a weighted fit of y + sδ at x + δ, repeated until it settles. Below is the "
            f"last round, in those x and y.{equal}",
            [r"W_{ii} = \frac{1}{\sigma_{y,i}^2 + s_i^2 \sigma_{x,i}^2}"],
        )
        return
    if fit.problem.sigma is not None and fit.loss.is_smooth and system.corner is None:
        carried = "" if fit.model.inverse is None else " σ is carried over to the scale of this y."
        yield Passage(
            f"An uncertain point counts for less. W is diagonal, with each point's weight.{carried}",
            [rf"W_{{ii}} = 1 / {variance}"],
        )
    if system.corner is not None:
        miss, over = (r"|r_i|", "") if fit.problem.sigma is None else (r"|r_i| / \sigma_i", f" / {variance}")
        yield Passage(
            f"The robust (Huber) fit gives less weight to a residual beyond k, which is {HUBER_CORNER} "
            "robust standard deviations, and repeats until the weights settle. Below is the last round, with "
            "those weights held in the diagonal matrix W.",
            [rf"W_{{ii}} = \min\left(1, \frac{{k}}{{{miss}}}\right){over}", f"k = {number(system.corner)}"],
        )


def _ridge(system: System) -> Iterator[Passage]:
    if strength := system.fit.spec.options.ridge:
        weighted = "" if system.fit.problem.sigma is None else ", and times the mean of 1/σ²"
        yield Passage(
            f"Ridge charges for large coefficients. Λ is diagonal: λ = {significant(strength)} times the "
            f"variance of each term{weighted}. A constant term goes free."
        )


def _linear(system: System, say: Notation) -> Iterator[Passage]:
    ridge = system.fit.spec.options.ridge
    cost, pull = (rf" + {say.half}w^\top \Lambda w", rf" + {say.two}\Lambda w") if ridge else ("", "")
    gram = rf"({say.gram} + \Lambda)" if ridge else say.gram
    inverse = (gram if ridge else f"({gram})") + rf"^{{-1}} {say.at}{say.weight}"
    squares = rf"\sum_i {'W_{ii}' if say.weight else ''} r_i^2"
    yield from _ridge(system)
    yield Passage(
        f"Each point is a {say.point} of the matrix {say.letter}, and w holds the coefficients. "
        "A residual is what was observed less what is fitted.",
        [f"r = y - {say.a}w"],
    )
    miss = f"(y - {say.a}w)"
    yield Passage(
        "The best w makes the sum of squares as small as it can be.",
        [f"S(w) = {say.half}{squares}{cost} = {say.half}{say.inner(miss, miss)}{cost}"],
    )
    yield Passage(
        "S is a bowl, so it is lowest where its gradient is zero.",
        [rf"\nabla S = -{say.two}{say.at}{say.weight}(y - {say.a}w){pull} = 0"],
    )
    yield Passage(
        "That gives the normal equations, one for each coefficient.", [rf"{gram}\, w = {say.at}{say.weight}y"]
    )
    if system.fit.rank < len(system.free):
        yield Passage(
            "These terms cannot all be told apart, so there is no inverse and many w fit equally well."
        )
    else:
        yield Passage("Solve them.", [f"w = {inverse}y"])


def _nonlinear(system: System, say: Notation) -> Iterator[Passage]:
    weight = "W_{ii}" if say.weight else ""
    yield Passage(
        "The best parameters α make the sum of squares as small as it can be.",
        [r"r_i = y_i - f(\alpha; x_i)", rf"S(\alpha) = {say.half}\sum_i {weight} r_i^2"],
    )
    entry = "ji" if say.by_columns else "ij"
    yield Passage(
        f"At the lowest point its gradient is zero. The Jacobian {say.letter} holds the curve's slope "
        "against each parameter, at each point.",
        [
            rf"{say.letter}_{{{entry}}} = \frac{{\partial f(\alpha; x_i)}}{{\partial \alpha_j}}",
            rf"\nabla S = -{say.two}{say.at}{say.weight}r = 0",
        ],
    )
    if system.is_separable:
        yield Passage(
            "This model is a sum of terms ψ(α)·φ(x), so each equation has two factors. A zero of ψ′ meets "
            "it too, and is seldom the answer.",
            [rf"\psi_j'(\alpha_j) \sum_i {weight} \varphi_j(x_i)\, r_i = 0"],
        )
    yield Passage(
        f"{say.letter} changes with α, so these are not linear equations. Gauss–Newton treats the curve as "
        "linear near α, takes the step δ that would be best, and repeats. Levenberg–Marquardt shortens a "
        "step that would make S worse.",
        [rf"{say.gram}\, \delta = {say.at}{say.weight}r", r"\alpha \leftarrow \alpha + \delta"],
    )


def _absolute(system: System, say: Notation) -> Iterator[Passage]:
    over = "" if system.fit.problem.sigma is None else r" / \sigma_i"
    yield Passage(
        "This fit adds up distances, not their squares, so the normal equations do not apply.",
        [
            f"r = y - {say.a}w" if system.is_linear else r"r_i = y_i - f(w; x_i)",
            rf"S(w) = \sum_i |r_i|{over}",
        ],
    )
    yield Passage(
        "Each point pulls with the same strength, however far away it is. At the best w the pulls balance. "
        "A point on the curve can pull by any amount from −1 to 1.",
        [rf"s_i = \operatorname{{sign}}(r_i){over}", f"{say.at}s = 0"],
    )
