"""The units of a fit's results, as they follow from those of its columns."""

from fractions import Fraction

from lsviz.analysis.results.fit import Fit
from lsviz.documents.column_units import column_units
from lsviz.documents.study import Study
from lsviz.formulas import algebra
from lsviz.formulas.dimensions import Units, read_unit, written_unit
from lsviz.formulas.tree import Column, Parameter


def units_of(study: Study, fit: Fit) -> dict[str, str]:
    """Of each parameter and derived quantity, by its name without a group."""
    model, columns = fit.model, column_units(study.document)
    columns |= {name: {scale.unit.removesuffix("s"): Fraction(1)} for name, scale in fit.dates.items()}
    # The others are splines, and the 0 or 1 that stands for a word.
    columns |= {name: {} for name in algebra.columns(model.working) if name not in study.columns}
    units = Units(columns)
    units.learn(model.left if model.plain is None else Column(fit.spec.y), model.plain or model.working)
    ungrouped = {Parameter(copy.name): Parameter(copy.parameter) for copy in fit.problem.groups.copies}
    formulas = {each.quantity: algebra.substitute(each.expr, ungrouped) for each in fit.problem.definitions}
    found = {
        name: units.of(expr) for name, expr in ({n: Parameter(n) for n in model.names} | formulas).items()
    }
    # Where it is a column's unit, it is spelled as the user spelled that.
    spelled = [(read_unit(text), text) for text in fit.units.values() if text]
    spelled += [(columns[name], scale.unit) for name, scale in fit.dates.items()]
    return {
        name: next((text for known, text in spelled if known and known == unit), written_unit(unit))
        for name, unit in found.items()
    }
