"""The global optimum of f = offset + Σ ψⱼ(αⱼ)·φⱼ(x), with fixed or bounded parameters and ridge."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lsviz import numerics
from lsviz.arrays import Matrix, Vector
from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate, gradient
from lsviz.formulas.tree import Expr, Number, Parameter
from lsviz.solver.bounds import allowed
from lsviz.solver.centring import Basis, Centres, centred
from lsviz.solver.coefficient import CoefficientFunction, Extreme, survey
from lsviz.solver.linear import ROUNDING, UndefinedTerm, compress, least_squares, refine
from lsviz.solver.separable import Separable
from lsviz.solver.solution import Solution, Variables, whiten
from lsviz.spec import Constraint

# Refinement in double-double costs many passes, so only a design matrix up to this size always gets it.
ALWAYS_REFINED_CELLS = 50_000
REFINED_CELLS = 3_000_000  # Up to here, if the matrix is also ill conditioned.
ILL_CONDITIONED = 1e3
KEPT_CELLS = 200_000


class _Range(NamedTuple):
    function: CoefficientFunction | None  # None for ψ(α) = α.
    low: Extreme
    high: Extreme


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearSolution(Solution):
    """The coordinates are the coefficients of the free terms, written about the data's centre."""

    coefficients: Vector  # ψ(values)
    basis: Basis
    coordinates: Vector
    held: dict[int, float]  # The coefficients that were not free, by position.
    offset: Expr  # With the held terms in it.
    design: Matrix | None  # The basis at the data, if it is small enough to keep.

    def linearise(self, variables: Variables, n: int) -> tuple[Vector, Matrix]:
        design = self.basis.design(variables, n)
        curve = design @ self.coordinates
        return curve if self.offset == algebra.ZERO else curve + evaluate(self.offset, variables), design


@dataclass(frozen=True, eq=False)
class LinearProblem:
    form: Separable
    variables: Variables
    y: Vector
    sigma: Vector | None = None
    centres: Centres = ()
    penalty: Vector | None = None  # Adds Σ (penalty·coefficient)² to the sum of squares.
    precise: bool = True  # Whether the last few digits are worth their time.

    def solve(self, constraints: Mapping[str, Constraint]) -> LinearSolution | None:
        """None if the best coefficient falls in a gap in its ψ's range, which only a search can settle."""
        if self.form.is_linear and not constraints:
            return self.holding({})
        names, pairs = self.form.names, zip(self.form.names, self.form.coefficients, strict=True)
        ranges = [_range(expr, constraints.get(name, Constraint(name))) for name, expr in pairs]
        fixed = {k: low for k, (_, low, high) in enumerate(ranges) if low == high}
        held = dict(fixed)
        solution = self.holding({k: end.value for k, end in held.items()})
        while beyond := self._out_of_range(solution, ranges):
            binding = self._binding(ranges, fixed) if held == fixed else {}
            held |= binding or beyond
            solution = self.holding({k: end.value for k, end in held.items()})

        values, slopes = solution.coefficients.copy(), np.ones(len(names))
        for k, (function, _, _) in enumerate(ranges):
            if k in held:
                values[k] = held[k].at
            elif function is not None:
                if (alpha := function.invert(float(values[k]))) is None:
                    return None
                values[k] = alpha
                slopes[k] = gradient(function.expr, {}, {names[k]: alpha}, [Parameter(names[k])])[1][0]
        runaway = tuple(name for name, value in zip(names, values, strict=True) if np.isinf(value))
        return replace(
            solution,
            values=values,
            sensitivity=solution.sensitivity / slopes[:, None],
            at_limit=tuple(names[k] for k in sorted(held.keys() - fixed.keys()) if names[k] not in runaway),
            runaway=runaway,
        )

    def holding(self, held: dict[int, float]) -> LinearSolution:
        """The best coefficients, with these ones held at the given values."""
        terms, n = self.form.terms, len(self.y)
        free = [k for k in range(len(terms)) if k not in held]
        # A penalty is on the terms as they were written, and it conditions the matrix by itself.
        basis = centred(tuple(terms[k] for k in free), self.centres if self.penalty is None else ())
        offset = algebra.add(self.form.offset, *(algebra.mul(Number(c), terms[k]) for k, c in held.items()))
        target = self.y if offset == algebra.ZERO else self.y - evaluate(offset, self.variables)
        design = basis.design(self.variables, n)
        coordinates, factor = least_squares(*self._weighted(design, target, free), basis.rank_tolerance)
        residuals = target - design @ coordinates
        if not np.isfinite(residuals.sum()):
            raise UndefinedTerm
        coefficients = np.empty(len(terms))
        coefficients[free] = basis.transform @ coordinates
        coefficients[list(held)] = list(held.values())

        limit = REFINED_CELLS if factor.condition > ILL_CONDITIONED else ALWAYS_REFINED_CELLS
        if self.precise and self.penalty is None and 0 < design.size <= limit:
            exact_design = basis.doubled_design(self.variables, n)
            better, misses = refine(exact_design, target, self.sigma, coordinates, factor)
            if np.isfinite(misses.sum()):  # Double-double overflows a little sooner than double.
                coordinates, residuals, coefficients[free] = better.high, misses, basis.original(better)

        sensitivity = np.zeros((len(terms), len(free)))
        sensitivity[free] = basis.transform
        return LinearSolution(
            values=coefficients,
            residuals=residuals,
            factor=factor,
            sensitivity=sensitivity,
            coefficients=coefficients,
            basis=basis,
            coordinates=coordinates,
            held=held,
            offset=offset,
            design=design if design.size <= KEPT_CELLS else None,
        )

    def _weighted(self, design: Matrix, target: Vector, free: list[int]) -> tuple[Matrix, Vector]:
        design, target = whiten(design, self.sigma), whiten(target, self.sigma)
        if self.penalty is None:
            return design, target
        return np.vstack([design, np.diag(self.penalty[free])]), np.append(target, np.zeros(len(free)))

    def _out_of_range(self, solution: LinearSolution, ranges: list[_Range]) -> dict[int, Extreme]:
        """A coefficient within rounding of the end of ψ's range counts too: e^α = 10⁻¹⁷ is not α = −39."""
        noise = np.nan_to_num(rounding_errors(solution, self.y, self.sigma))
        beyond = {}
        for k, (function, low, high) in enumerate(ranges):
            value, slack = solution.coefficients[k], noise[k] if function else 0.0
            if k not in solution.held and not low.value + slack <= value <= high.value - slack:
                beyond[k] = low if value < low.value + slack else high
        return beyond

    def _binding(self, ranges: list[_Range], fixed: dict[int, Extreme]) -> dict[int, Extreme]:
        """Which of several bounds hold at the optimum, by bounded-variable least squares."""
        free = [k for k in range(len(ranges)) if k not in fixed]
        bounds = np.array([[ranges[k].low.value, ranges[k].high.value] for k in free]).T
        if np.isfinite(bounds).any(axis=0).sum() < 2:
            return {}
        design = centred(self.form.terms).design(self.variables, len(self.y))
        known = design[:, list(fixed)] @ [end.value for end in fixed.values()]
        target = self.y - evaluate(self.form.offset, self.variables) - known
        triangle = compress(*self._weighted(design[:, free], target, free))
        scale = np.abs(triangle).max(axis=0)
        scale[scale == 0] = 1
        triangle /= scale
        bounds *= scale[:-1] / scale[-1]
        best = numerics.bounded_least_squares(triangle[:, :-1], triangle[:, -1], *bounds)
        return {
            k: ranges[k].low if at_low else ranges[k].high
            for k, at_low, at_high in zip(free, *(best == bounds), strict=True)
            if at_low or at_high
        }


def rounding_errors(solution: LinearSolution, y: Vector, sigma: Vector | None) -> Vector:
    """How far the rounding of y alone could move each coefficient of a linear model."""
    return ROUNDING * float(np.linalg.norm(whiten(y, sigma))) * solution.factor.spread(solution.sensitivity)


def _range(coefficient: Expr, constraint: Constraint) -> _Range:
    name, (low, high) = constraint.parameter, allowed(constraint)
    if isinstance(coefficient, Parameter):
        return _Range(None, Extreme(low, low), Extreme(high, high))
    function, lowest, highest = survey(coefficient, name, low, high)
    if not np.isfinite(function.heights).any():
        raise LsvizError(f"The model is undefined for the values allowed to “{name}”. Change its limits.")
    return _Range(function, lowest, highest)
