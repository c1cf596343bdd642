"""What the solver itself has to say about a fit. These cost next to nothing, so they follow a drag."""

from collections.abc import Iterator, Sequence

import numpy as np

from lsviz.analysis.notes.cures import settle, with_intercept
from lsviz.analysis.notes.note import Note
from lsviz.analysis.notes.spectra import spare_peaks, unexplained
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.sentences.readings import is_worse_than_flat
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.numbers import significant
from lsviz.formulas.origins import far_origin
from lsviz.formulas.printing import show
from lsviz.solver.linear_model import LinearSolution
from lsviz.solver.search.runaway import EDGE, decades
from lsviz.wording import first_few, listed

MOST_NAMED = 6


def solver_notes(fit: Fit) -> Iterator[Note]:
    solution = fit.outcome.solution
    if not solution.converged:
        yield Note(
            "no-convergence",
            "The fit did not settle, so these numbers are not a result. Try a simpler model, "
            "or fix or bound a parameter.",
        )
    adrift = () if isinstance(solution, LinearSolution) else solution.runaway
    if adrift:
        yield Note("at-limit", _adrift(fit, adrift))
    stuck, undetermined = [name for name in fit.at_limit if name not in adrift], [*fit.undetermined]
    if fit.model.peaks:
        yield from _spare_peaks(fit)
        stuck, undetermined = unexplained(fit, stuck), unexplained(fit, undetermined)
    yield from (Note("at-limit", _at_limit(fit, name)) for name in stuck)
    if undetermined:
        yield Note("undetermined", _undetermined(undetermined), cure=settle(fit, undetermined[-1]))
    if fit.outcome.exact:
        yield Note("exact", _exact(fit))
    elif fit.variance is None and solution.converged:
        yield Note("no-errors", f"No error estimates are shown, because {_why_no_errors(fit)}.")
    if is_worse_than_flat(fit):
        text = f"R² is below zero: this model fits worse than a flat line at the mean of {fit.spec.y}."
        yield Note("worse-than-flat", text, cure=with_intercept(fit))


def _spare_peaks(fit: Fit) -> Iterator[Note]:
    if spare := [f"{number}{group}" for number, group in spare_peaks(fit)]:
        which = f"Peak {spare[0]} has" if len(spare) == 1 else f"Peaks {_listed(spare)} have"
        yield Note("spare-peak", f"{which} no clear height. Fit fewer peaks, or start from other places.")


def _adrift(fit: Fit, names: Sequence[str]) -> str:
    """For the parameters that a search saw run away."""
    far = [x.name for x in fit.problem.sample.predictors if far_origin(x.values)]
    if far and decades(fit.values) > EDGE:
        return (
            f"The fit of {_listed(names)} stopped at numbers too large or too small to hold, so it is not a "
            f"result. Try a simpler model, or bring “{far[0]}” nearer to 1 by subtracting or dividing."
        )
    if len(names) == 1:
        return (
            f"{names[0]} has no best value: the fit keeps improving as it runs off to zero or infinity. "
            "Fix it, or try a simpler model."
        )
    return (
        f"{_listed(names)} have no best value: the fit keeps improving as they run off together to zero or "
        "infinity. Fix one of them, or try a simpler model."
    )


def _listed(names: Sequence[str]) -> str:
    return listed(first_few(names, MOST_NAMED))


def _at_limit(fit: Fit, name: str) -> str:
    solution, form = fit.outcome.solution, fit.problem.form
    position = fit.names.index(name)
    value, constraint = float(fit.values[position]), fit.problem.constraints.get(name)
    if any(value == cycle.longest for cycle in fit.model.cycles):
        return "No cycle shows in these data: the best period is far longer than they are. Add a trend."
    is_bounded = fit.model.peaks or (constraint and value in (constraint.low, constraint.high))
    if name not in solution.runaway and is_bounded:
        return f"{name} is held at its limit, {significant(value)}: the data would take it further."
    assert form is not None
    assert isinstance(solution, LinearSolution)
    psi = show(form.coefficients[position], "display")
    if reached := float(solution.coefficients[position]):
        return f"{psi} cannot pass {significant(reached)}, and the data would take it further."
    if position not in solution.held:
        return f"The data want {psi} to be 0, which no value of {name} gives."
    sign = "negative" if evaluate(form.coefficients[position], {}, {name: 0.5}) > 0 else "positive"
    flat = np.ptp(fit.fitted) <= 1e-12 * np.abs(fit.fitted).max()
    outcome = "the best fit is flat" if flat else "its term drops out"
    return f"{psi} cannot be {sign}, and the data would take it past 0, so {outcome}."


def _undetermined(names: Sequence[str]) -> str:
    if len(names) == 1:
        return f"The data say nothing about {names[0]}, so its value is arbitrary. Remove it, or fix it."
    return (
        f"The data cannot tell {_listed(names)} apart: other values give the same curve at the points. "
        "Remove or fix one, or add points."
    )


def _exact(fit: Fit) -> str:
    text = "The fit is exact: the curve passes through every point"
    if fit.variance is not None:
        return f"{text}."
    if fit.dof == 0:
        return f"{text}, as it must with so few. Add a point to get error estimates."
    return f"{text}, so there is no scatter from which to estimate errors."


def _why_no_errors(fit: Fit) -> str:
    if fit.spec.options.ridge:
        return "ridge pulls the coefficients towards zero on purpose, and the usual ones would mislead"
    if fit.dof <= 0:
        return "there are no more points than parameters"
    return "most points lie exactly on the curve"
