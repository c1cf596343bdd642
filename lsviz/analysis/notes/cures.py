"""The changes that one click can make. Nothing here fits."""

import numpy as np
from msgspec.structs import replace

from lsviz.analysis.notes.note import Cure
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.sentences.titles import offered_title
from lsviz.arrays import Rows
from lsviz.formulas.numbers import significant, to_figures
from lsviz.spec import Constraint, Curve, Model, Polynomial


def switch(fit: Fit, model: Model, label: str = "") -> Cure:
    name = offered_title(model, len(fit.spec.x))
    words = f"the curve “{name}”" if isinstance(model, Curve) else f"a {name[0].lower()}{name[1:]}"
    return Cure(label or f"Try {words}", replace(fit.request, model=model))


def leave_out(rows: Rows) -> Cure:
    return Cure("Leave it out" if len(rows) == 1 else "Leave them out", leave_out=tuple(rows.tolist()))


def with_intercept(fit: Fit) -> Cure | None:
    if getattr(fit.spec.model, "intercept", True):
        return None
    return switch(fit, replace(fit.spec.model, intercept=True), "Include an intercept")


def allow_for(fit: Fit, name: str) -> Cure | None:
    """A step for each value of a text column, or a curve for each where the model takes no text x.

    Series that run side by side through the same dates, as regions do, each have a trend of their own.
    """
    spec, x = fit.request, fit.problem.sample.lone_x
    are_series = x and fit.dates and not spec.group and 1.5 * np.unique(x.values).size <= fit.n
    takes_no_text = fit.family.is_formula or fit.family.with_named_columns or fit.problem.has_errors_in_x
    if not (takes_no_text or are_series):
        return Cure(f"Allow for {name}", replace(spec, x=(*spec.x, name)))
    return None if spec.group else Cure(f"One curve for each {name}", replace(spec, group=name))


def without_point(fit: Fit, position: int) -> Cure:
    x = fit.problem.sample.lone_x
    if x and not np.ptp(np.delete(x.values, position)):
        return switch(fit, Polynomial(0))  # The other points alone say nothing about a slope.
    return leave_out(fit.rows[[position]])


def without_column(fit: Fit, name: str) -> Cure | None:
    spec = fit.request
    if fit.family.is_straight and name in spec.x and len(spec.x) > 1:
        return Cure(f"Remove {name}", replace(spec, x=tuple(x for x in spec.x if x != name)))
    return None


def settle(fit: Fit, name: str) -> Cure:
    """For a redundant parameter only: to fix a weak one at its own estimate would make the rest look sure."""
    if removal := without_column(fit, name):
        return removal
    spec = fit.request
    value = 0.0 if fit.is_linear else to_figures(fit.values[fit.names.index(name)], 3)
    others = (constraint for constraint in spec.constraints if constraint.parameter != name)
    fixed = replace(spec, constraints=(*others, Constraint(name, fixed=value)))
    return Cure(f"Fix {name} at {significant(value)}", fixed)
