"""The numbers of an equation that is written about a centre, with their errors."""

import numpy as np

from lsviz.analysis.results.equation import split_switch
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.statistics import Estimate, estimate
from lsviz.formulas import algebra
from lsviz.formulas.numbers import FULL_DIGITS, significant
from lsviz.formulas.printing import show
from lsviz.solver.linear_model import LinearSolution


@np.errstate(all="ignore")
def as_in_equation(fit: Fit) -> tuple[tuple[Estimate, ...], tuple[Estimate, ...]]:
    """An estimate for each number in the equation, and then the model's coefficients that differ."""
    solution, form, groups = fit.outcome.solution, fit.problem.form, fit.problem.groups
    if not (fit.centred_columns and form and isinstance(solution, LinearSolution)):
        return fit.coefficients, ()
    rows, others, basis = list(fit.coefficients), [], solution.basis
    free = [k for k in range(len(rows)) if k not in solution.held]
    errors, dofs = fit.coordinate_errors()
    switches = tuple(map(groups.switch, groups.levels))
    for j, k in enumerate(free):
        own, term = rows[k], basis.terms[j]
        is_same = np.count_nonzero(basis.transform[j]) == 1 and basis.transform[j, j] == 1
        if is_same and (term == form.terms[k] or fit.family.is_straight):
            continue
        bare = split_switch(term, switches)[1]
        label = _constant(fit) if bare == algebra.ONE else show(bare, "display")
        name = f"{label} [{own.group}]" if own.group else label
        rows[k] = estimate(name, label, own.group, *map(float, (solution.coordinates[j], errors[j], dofs[j])))
        others += [own] * (not is_same)
    return tuple(rows), tuple(others)


def _constant(fit: Fit) -> str:
    x, *others = fit.centred_columns
    return "constant" if others else f"at {x.name} = {significant(x.centre, FULL_DIGITS)}"
