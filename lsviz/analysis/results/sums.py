"""A model as a sum of terms. Far from x = 0 a polynomial's terms cancel to noise, so these go round that."""

from collections.abc import Callable

import numpy as np

from lsviz.analysis.fitting.problem import Problem
from lsviz.arrays import Matrix, Vector
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.printing import show
from lsviz.formulas.tree import Expr, Number
from lsviz.solver.centring import centred
from lsviz.solver.linear_model import LinearSolution
from lsviz.solver.separable import factors, product, summands
from lsviz.solver.solution import Solution, Variables

# Terms this many times larger than the curve's rise leave fewer than six digits in their sum.
CANCELLING = 1e10


def linear_curve(
    problem: Problem, best: Solution, variables: Variables, n: int
) -> Callable[[Matrix], Matrix]:
    """A linear model's right side for other values, as a change from the best curve if that is smaller."""
    assert problem.form is not None
    design = centred(problem.form.terms).design(variables, n)
    sizes = np.abs(np.nan_to_num(design)).max(axis=0, initial=0.0)
    fitted, offset = best.predict(variables, n), evaluate(problem.form.offset, variables)

    def curve(values: Matrix) -> Matrix:
        change = values - best.values
        near = (np.abs(change) @ sizes < np.abs(values) @ sizes)[..., None]
        heights: Matrix = np.where(near, fitted, offset) + np.where(near, change, values) @ design.T
        return heights

    return curve


def additive_parts(problem: Problem, best: Solution, variables: Variables, n: int) -> dict[str, Vector]:
    """The terms by name: as they were written, or about the data's centre where they would cancel."""
    model, values = problem.model, dict(zip(problem.groups.names, best.values.tolist(), strict=True))
    if isinstance(best, LinearSolution) and _cancels(problem, best):
        terms = _centred_terms(problem, best)
    else:
        terms = []
        for term in summands(model.plain or model.working):
            names = algebra.parameters(term)
            label = (
                names[0]
                if len(names) == 1 and (model.family or names[0] in algebra.columns(term))
                else show(term, "display")
            )
            terms.append((label, problem.groups.within(term, None)))
    parts: dict[str, Vector] = {}
    for label, term in terms:
        parts[label] = parts.get(label, np.zeros(n)) + evaluate(term, variables, values)
    return parts


def _cancels(problem: Problem, best: LinearSolution) -> bool:
    assert problem.form is not None
    if problem.model.plain is not None or set(best.basis.terms) <= set(problem.form.terms):
        return False
    ends = [end for x in problem.sample.predictors for end in (x.values.argmin(), x.values.argmax())]
    at_ends = {name: values[ends] for name, values in problem.variables.items()}
    terms = centred(problem.form.terms).design(at_ends, len(ends)) * best.coefficients
    return bool(np.abs(terms).max() > CANCELLING * np.ptp(problem.target) > 0)


def _centred_terms(problem: Problem, best: LinearSolution) -> list[tuple[str, Expr]]:
    """Each group's copy of a term has the same label."""
    switches = {problem.groups.switch(group) for group in problem.groups.levels}
    terms = [] if best.offset == algebra.ZERO else [("fixed terms", best.offset)]
    for term, number in zip(best.basis.terms, best.coordinates.tolist(), strict=True):
        shape = product({base: power for base, power in factors(term)[1].items() if base not in switches})
        label = "constant" if shape == algebra.ONE else show(shape, "display")
        terms.append((label, algebra.mul(Number(number), term)))
    return terms
