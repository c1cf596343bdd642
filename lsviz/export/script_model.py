"""A fit's model as pieces of Python, for the script's template."""

import inspect
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsviz.analysis.fitting.losses import median_variance
from lsviz.analysis.results import noise_models
from lsviz.analysis.results.normal_equations import System
from lsviz.arrays import Vector
from lsviz.export import script_methods
from lsviz.export.live import spelled
from lsviz.formulas import algebra
from lsviz.formulas.origins import counted_from
from lsviz.formulas.printing import identifiers, show
from lsviz.formulas.tree import Expr, Parameter
from lsviz.models.bound import FunctionSet, Predictor, indicator
from lsviz.models.orthogonal import Orthogonal
from lsviz.models.splines import BSplines
from lsviz.solver.linear import factorise
from lsviz.solver.linear_model import LinearSolution

_CENTRED_PAST = 1e4  # The condition number from which powers of x cost too many digits.
METHODS = {
    name: function
    for module in (script_methods, noise_models)
    for name, member in inspect.getmembers(module, callable)
    if inspect.isfunction(function := inspect.unwrap(member))  # A script needs no cache.
} | {"median_variance": median_variance}
_TEMPLATE_WORDS = """HUBER_CORNER MAD_PER_SIGMA corner design errors expand jacobian misses model moved name
names nudge offset params penalty results root sigma sigma_x solve spread start sys target u value variance
along basis blur covariance height io logs order places series sizes textbook_errors axes own rows total
whole forecast"""
_TAKEN = (*_TEMPLATE_WORDS.split(), *METHODS)


def literal(value: float) -> str:
    return repr(float(value)).removesuffix(".0").replace("inf", "np.inf")


@dataclass(frozen=True, eq=False)
class ScriptModel:
    system: System

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.system.fit.spec.inputs

    @cached_property
    def columns(self) -> list[str]:
        spec = self.system.fit.spec
        rules = (spec.options.sigma, spec.options.sigma_x)
        sigmas = (rule.column for rule in rules if rule and rule.kind == "column")
        return list(dict.fromkeys([*self.inputs, spec.y, *sigmas]))

    @cached_property
    def variables(self) -> dict[str, str]:
        return identifiers(self.columns, _TAKEN)

    @property
    def arguments(self) -> str:
        return ", ".join(self.variables[name] for name in self.inputs)

    @property
    def moves_x(self) -> bool:
        return self.system.has_errors_in_x

    @property
    def is_linear(self) -> bool:
        return self.system.is_linear

    @property
    def names(self) -> list[str]:
        return list(map(repr, self.system.names))

    @property
    def held(self) -> list[tuple[str, str, str]]:
        """The name, variable and value of each parameter that is fixed or at a limit."""
        fit = self.system.fit
        return [
            (repr(name), self._parameters[name], literal(value))
            for name, value in zip(fit.names, fit.values, strict=True)
            if name not in self.system.names
        ]

    @property
    def functions(self) -> list[str]:
        """The lines that work out B-splines, orthogonal polynomials and seasons."""
        seasons = [
            f"{self._parts[each.part]} = season_of("
            f"{literal(each.epoch)} + {literal(each.unit)} * {self.variables[each.column]}, {each.part!r})"
            for each in self.system.fit.model.seasons
        ]
        return seasons + [
            line
            for functions in self.system.fit.model.functions
            for line in _functions(
                functions, self.variables[functions.column], self._sets[functions.labels[0]]
            )
        ]

    # A linear model.

    @cached_property
    def expansion(self) -> list[str]:
        """The rows of the matrix from centred terms to the model's own, if the script needs centred ones."""
        solution = self.system.fit.outcome.solution
        if not isinstance(solution, LinearSolution) or list(solution.basis.terms) == self.system.terms:
            return []
        factor = factorise(self.system.design)
        if not self.is_linear or (factor.condition < _CENTRED_PAST and not factor.unseen.size):
            return []
        return [", ".join(map(literal, row)) for row in solution.basis.transform]

    @property
    def terms(self) -> list[str]:
        solution = self.system.fit.outcome.solution
        assert isinstance(solution, LinearSolution)
        ones = f"np.ones(len({self.variables[self.inputs[0]]}))"
        return [
            self._written(term)
            if algebra.columns(term)
            else ones + f" * {self._written(term)}" * (term != algebra.ONE)
            for term in (solution.basis.terms if self.expansion else self.system.terms)
        ]

    @property
    def offset(self) -> str:
        form = self.system.fit.problem.form
        assert form
        pairs = zip(form.names, form.terms, strict=True)
        held = (algebra.mul(Parameter(name), term) for name, term in pairs if name not in self.system.names)
        offset = algebra.add(form.offset, *held)
        return "" if offset == algebra.ZERO else self._written(offset)

    # Any other.

    @property
    def free(self) -> str:
        return ", ".join(self._parameters[name] for name in self.system.names) + "," * (len(self.names) == 1)

    @property
    def curves(self) -> list[tuple[str, str]]:
        """The test for each group's rows, and its formula."""
        fit = self.system.fit
        return [
            (
                f"{self.variables[fit.spec.group]} == {group!r}" if fit.spec.group else "",
                self._written(fit.problem.groups.within(fit.model.working, group)),
            )
            for group in fit.groups or (None,)
        ]

    @property
    def start(self) -> str:
        """The answer, rounded so roughly that the script has work to do, and still finds the same dip."""
        precisions = np.minimum(0.05 * self._reaches, 0.1 * np.abs(self.system.w))
        if (fit := self.system.fit).model.peaks:  # A weak one must not be rounded off its place.
            precisions = np.fmin(precisions, fit.errors[list(map(fit.names.index, self.system.names))] / 4)
        return ", ".join(map(literal, map(Predictor.neat, self.system.w.tolist(), precisions.tolist())))

    @property
    def nudges(self) -> str:
        sizes = np.abs(self.system.w)
        reaches = np.where(sizes > 1e-4 * self._reaches, np.minimum(self._reaches, 10 * sizes), self._reaches)
        return ", ".join(
            f"1e{math.floor(math.log10(nudge))}" for nudge in np.maximum(1e-5 * reaches, 1e-13 * sizes)
        )

    @cached_property
    def _reaches(self) -> Vector:
        """How far each parameter must move to change the curve by as much as the data vary."""
        y = self.system.y
        reaches = np.linalg.norm(y - y.mean()) / np.linalg.norm(self.system.matrix, axis=0)
        return np.where((reaches > 0) & np.isfinite(reaches), reaches, 1.0)

    @cached_property
    def _parameters(self) -> dict[str, str]:
        return identifiers(self.system.fit.names, [*_TAKEN, *self.variables.values()])

    @cached_property
    def _sets(self) -> dict[str, str]:
        """The variable for each set of functions, by its first label."""
        wanted = {
            each.labels[0]: f"{each.labels[0][0]} {each.column}" for each in self.system.fit.model.functions
        }
        taken = [*_TAKEN, *self.variables.values(), *self._parameters.values()]
        variables = identifiers(wanted.values(), taken)
        return {label: variables[name] for label, name in wanted.items()}

    @cached_property
    def _parts(self) -> dict[str, str]:
        """The variable for the month, the quarter or the weekday."""
        taken = [*_TAKEN, *self.variables.values(), *self._parameters.values()]
        return identifiers((season.part for season in self.system.fit.model.seasons), taken)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        fit = self.system.fit
        spellings = dict(self.variables)
        for name, levels in fit.problem.sample.encoding.levels.items():
            variable = self.variables[name]
            spellings |= {
                indicator(name, level): f"np.where({variable} == {level!r}, 1.0, 0.0)" for level in levels
            }
        for functions in fit.model.functions:
            variable = self._sets[functions.labels[0]]
            spellings |= {label: f"{variable}[{k}]" for k, label in enumerate(functions.labels, start=1)}
        for season in fit.model.seasons:
            pairs = zip(season.labels, season.numbers, strict=True)
            spellings |= {
                label: f"np.where({self._parts[season.part]} == {k}, 1.0, 0.0)" for label, k in pairs
            }
        return spellings

    def _written(self, expr: Expr) -> str:
        return spelled(expr, "python", self._spellings, self._parameters)


def _functions(functions: FunctionSet, x: str, variable: str) -> Iterator[str]:
    if isinstance(functions, BSplines):
        knots = ", ".join(map(literal, (functions.low, *functions.knots, functions.high)))
        yield f"{variable} = b_splines({x}, [{knots}], {functions.degree})"
        return
    assert isinstance(functions, Orthogonal)
    middle, half = (functions.low + functions.high) / 2, (functions.high - functions.low) / 2 or 1.0
    yield f"u = ({show(counted_from('x', middle), 'python', {'x': x})}) / {literal(half)}"
    vander = {"legendre": "legendre.legvander", "chebyshev": "chebyshev.chebvander"}.get(functions.kind)
    if vander:
        yield f"{variable} = np.polynomial.{vander}(u, {len(functions.labels)}).T"
        return
    yield f"{variable} = orthogonal(u, [  # On these points."
    yield from (f"    ({', '.join(map(literal, step))})," for step in functions.recurrence)
    yield "])"
