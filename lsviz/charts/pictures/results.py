"""The results that the picture's box lists, written as a lab report has them: g = 9.81 ± 0.05 m/s²."""

import math
import re
from typing import NamedTuple

from lsviz.analysis.results.statistics import Estimate
from lsviz.analysis.sentences.phrases import interval_end
from lsviz.charts.axes import titled
from lsviz.charts.html.readout import interval
from lsviz.documents.column_units import given_names
from lsviz.documents.parameter_units import units_of
from lsviz.documents.study import Study
from lsviz.formulas.numbers import alike, significant, with_error
from lsviz.formulas.parse import split_definition
from lsviz.typed.units import unit_in, without_unit
from lsviz.wording import with_unit


class Result(NamedTuple):
    """A parameter or a derived quantity, with an estimate for each group."""

    name: str
    label: str  # As the box writes it.
    unit: str
    estimates: list[Estimate]
    is_listed: bool

    @property
    def title(self) -> str:
        return titled(self.label, self.unit)


def results(study: Study) -> list[Result]:
    """All that the box could list. There is none while the fit is hidden, or has not settled."""
    fit, figure = study.visible_fit, study.document.view.figure
    if fit is None or not fit.outcome.solution.converged:
        return []
    own = (split_definition(text)[0] for text in fit.spec.quantities)
    listed, units = {*own, *figure.listed} - {*figure.unlisted}, units_of(study, fit)
    found: dict[str, list[Estimate]] = {}
    for estimate in (*fit.coefficients, *fit.quantities):
        found.setdefault(estimate.parameter, []).append(estimate)
    named = {name: _apart(name, units[name]) for name in given_names(fit.spec.quantities) if name in found}
    # A term's coefficient is named after its column, but has neither its meaning nor its unit.
    column = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, fit.spec.x))})(?![A-Za-z])")
    terms = filter(column.search, () if fit.family.is_formula else fit.model.names)
    named |= {name: (f"coefficient of {name}", units[name]) for name in terms}
    return [
        Result(name, *named.get(name, (name, units[name])), estimates, name in listed)
        for name, estimates in found.items()
    ]


def box_lines(study: Study) -> list[str]:
    figure, lines = study.document.view.figure, []
    names = figure.names_for(study.document.spec)
    for name, label, unit, estimates, is_listed in results(study):
        label, unit = _apart(names[name], unit) if name in names else (label, unit)
        for each in estimates if is_listed else ():
            group = f" ({each.group})" if each.group else ""
            lines.append(f"{label}{group} = {stated(each, unit, figure.two_figures)}")
    return lines


def stated(estimate: Estimate, unit: str, two_figures: bool = False) -> str:
    """The error has one figure, unless that would be a 1, which could be out by half."""
    value, error = estimate.value, estimate.stderr
    if value is None:
        return "undefined"
    if not error:
        return with_unit(significant(value), unit)
    figures = 2 if two_figures or "1" in (f"{error:.0e}"[0], f"{error:.1e}"[0]) else 1
    written, give_or_take = with_error(value, error, figures)
    ends = estimate.low or 0.0, estimate.high or 0.0
    if math.isinf(ends[1] - ends[0]):  # An error would claim a limit on each side.
        limits = alike(interval_end(end, value, error) for end in ends)
        return f"{with_unit(written, unit)} (95%: {interval(*limits)})"
    (written, times, power), (give_or_take, _, own) = written.partition("×"), give_or_take.partition("×")
    if power != own:
        return with_unit(f"{written}{times}{power} ± {give_or_take}{'×' * bool(own)}{own}", unit)
    amount = f"{written} ± {give_or_take}"
    return with_unit(f"({amount})×{power}" if power else amount, unit)


def _apart(title: str, usual: str) -> tuple[str, str]:
    """A name and its unit, from "k (N/m)". With empty brackets it has none, and with none the usual."""
    unit = "" if title.endswith("()") else unit_in(title)
    name = without_unit(title, unit)
    return (name, unit) if name != title else (title, "" if unit else usual)
