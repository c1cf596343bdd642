"""How a fit was made, as one paragraph for a lab report."""

from collections.abc import Iterator
from importlib.metadata import version

import numpy as np

from lsviz.analysis.fitting.fitted_weights import LABELS
from lsviz.analysis.results.allowance import Allowance
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.sentences.titles import title, title_on
from lsviz.charts.html import readout
from lsviz.documents.shaping import Filter
from lsviz.documents.study import Study
from lsviz.documents.table import cell_text, column_of
from lsviz.export.rows import disclosure
from lsviz.formulas.printing import show
from lsviz.solver.linear_model import LinearSolution
from lsviz.spec import Terms, Uncertainty
from lsviz.wording import counted, listed


def paragraph(study: Study, fit: Fit) -> str:
    sentences = [*_model(fit), *_data(study, fit), *_options(fit), _errors(fit), *disclosure(study)]
    sentences += [f"{line}." for line in readout.resting(study)]
    return " ".join([*sentences, f"The calculations were made with lsviz {version('lsviz')}."])


def _model(fit: Fit) -> Iterator[str]:
    spec = fit.spec
    if fit.family.is_formula:
        named = "" if fit.family.with_named_columns else f" ({title(spec.model)})"
        left = spec.y if fit.model.plain else show(fit.model.left, "display")
        model = f"The model {left} = {show(fit.model.plain or fit.model.working, 'display')}{named}"
    elif isinstance(spec.model, Terms):
        model = f"A sum of the terms {listed([term.basis for term in spec.model.terms])}"
    else:
        model = f"A {title_on(spec, fit.columns).lower().removeprefix('a ')}"
    against = f" against {listed(spec.x)}" if spec.x else ""
    yield f"{model} was fitted to {counted(fit.n, 'point')} of {spec.y}{against} by {_criterion(fit)}."
    if fit.where:
        yield f"Here {'; '.join(fit.where)}."
    if not isinstance(fit.outcome.solution, LinearSolution):
        yield (
            "The parameters were found by a search from many starting values, and then refined."
            if fit.outcome.solution.converged
            else "The search did not converge, so the values are not a result."
        )
    if spec.group:
        shared = f", with {listed(spec.shared)} common to all" if spec.shared else ""
        yield f"Each value of {spec.group} ({', '.join(fit.groups)}) had its own curve{shared}."
    for name, levels in fit.problem.sample.encoding.levels.items():
        if name != spec.group:
            yield f"{name} entered as a category with {counted(len(levels), 'value')}."


def _criterion(fit: Fit) -> str:
    options = fit.spec.options
    if fit.loss.criterion:
        return fit.loss.criterion
    if options.sigma_x:
        return "orthogonal distance regression"
    if options.ridge:
        return "penalised least squares"
    kinds = ["weighted"] * (fit.problem.sigma is not None) + ["nonlinear"] * (not fit.is_linear)
    return f"{' '.join(kinds) or 'ordinary'} least squares"


def _data(study: Study, fit: Fit) -> Iterator[str]:
    shaping, options = study.document.shaping, fit.spec.options
    if numbering := study.spec.numbering:
        yield f"The {numbering.name} runs from {numbering.start:.15g} in steps of {numbering.step:.15g}."
    if shaping.formulas:
        yield f"New columns were worked out as {'; '.join(shaping.formulas)}."
    ranges = [Filter(name, low=options.x_min, high=options.x_max) for name in fit.spec.x[:1]]
    if rules := [_rule(study, rule) for rule in (*shaping.filters, *ranges) if rule.is_set]:
        yield f"Only rows with {listed(rules)} were fitted."


def _rule(study: Study, rule: Filter) -> str:
    def limit(value: float) -> str:
        return cell_text(column_of([value], study.columns[rule.column]), 0)

    parts = [f"equal to {' or '.join(rule.values)}"] * bool(rule.values)
    parts += [
        f"{word} {limit(end)}" for word, end in (("from", rule.low), ("up to", rule.high)) if end is not None
    ]
    return " ".join([rule.column, *parts])


def _options(fit: Fit) -> Iterator[str]:
    spec, options = fit.spec, fit.spec.options
    if fit.model.inverse is not None:
        yield f"The residuals and R² were taken on the scale of {show(fit.model.left, 'display')}."
    if options.sigma:
        yield f"The standard uncertainty of {spec.y} was {_uncertainty(options.sigma)}."
    if options.sigma_x:
        yield f"That of {spec.x[0]} was {_uncertainty(options.sigma_x)}."
    if options.weighting != "equal":
        yield f"Each point had the weight {LABELS[options.weighting]}, where ŷ is its fitted value."
    if options.ridge:
        yield f"A ridge penalty of λ = {options.ridge:g} was put on the standardised coefficients."
    for rule in spec.constraints:
        ends = (("at least", rule.low), ("at most", rule.high))
        if rule.fixed is not None:
            yield f"The parameter {rule.parameter} was fixed at {rule.fixed:.15g}."
        elif limits := [f"{word} {end:.15g}" for word, end in ends if end is not None and np.isfinite(end)]:
            yield f"The parameter {rule.parameter} was required to be {listed(limits)}."
    if fit.at_limit:
        yield f"The best fit has {listed(fit.at_limit)} at a limit."


def _uncertainty(rule: Uncertainty) -> str:
    return {
        "column": f"taken from the column {rule.column}",
        "constant": f"{rule.amount:g} for every point",
        "percent": f"{rule.amount:g}% of each value",
        "counts": "the square root of each count",
    }[rule.kind]


def _errors(fit: Fit) -> str:
    if not any(row.stderr for row in fit.coefficients):
        return "No standard errors or intervals are given, since this fit does not support them."
    linearised = "" if fit.is_linear else " They come from the model linearised at the optimum."
    if fit.profile:
        which = "The intervals of nonlinear parameters and quantities"
        scaled = ", scaled to those errors" * bool(fit.allowance)
        linearised += f" {which} are profile-likelihood limits{scaled}."
    if fit.allowance:
        return f"Standard errors, intervals and tests allow for {_allowance(fit, fit.allowance)}.{linearised}"
    if fit.outcome.variance_known:
        source = "take the uncertainties as absolute, and 95% intervals use the normal distribution"
    else:
        relative = ", taking the uncertainties as relative" if fit.sigma is not None else ""
        source = (
            f"were estimated from the scatter of the residuals{relative}, and 95% intervals use Student's t "
            f"with {counted(fit.dof, 'degree')} of freedom"
        )
    return f"Standard errors are the textbook's: they {source}.{linearised}"


def _allowance(fit: Fit, found: Allowance) -> str:
    order = f"along {found.runs.column}" if found.runs and found.runs.column else "in the order of the rows"
    driver = found.fan and (found.fan.column or "the fitted value")
    methods = {
        f"the residuals' correlation {order} was modelled by restricted likelihood": found.runs,
        f"the residuals' variance was modelled against {driver} by restricted likelihood": found.fan,
        "each group's variance was estimated apart": found.groups,
        "the uncertainties were scaled to the scatter": found.excess,
        "the part of the spread in x that is only noise was discounted": found.errors_in_x,
        "95% intervals use Student's t with Satterthwaite's degrees of freedom": found.parts,
    }
    return f"{found.words}: {'; '.join(method for method, used in methods.items() if used)}"
