"""The global optimum of f = offset + Σ ψⱼ(αⱼ)·φⱼ(x), with fixed or bounded parameters and ridge."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from lsviz.arrays import Matrix, Vector
from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate, gradient
from lsviz.formulas.tree import Expr, Number, Parameter
from lsviz.solver.centring import Basis, Centres, centred
from lsviz.solver.coefficient import CoefficientFunction, Extreme, survey
from lsviz.solver.linear import UndefinedTerm, least_squares, refine
from lsviz.solver.separable import Separable
from lsviz.solver.solution import Solution, Variables, whiten
from lsviz.spec import Constraint

ALWAYS_REFINED_CELLS = 50_000
REFINED_CELLS = 3_000_000  # Up to here, if the matrix is also ill conditioned.
ILL_CONDITIONED = 1e3


@dataclass(frozen=True, eq=False)
class LinearSolution(Solution):
    """The coordinates are the coefficients of the free terms, written about the data's centre."""

    coefficients: Vector  # ψ(values)
    basis: Basis
    coordinates: Vector
    held: dict[int, float]  # The coefficients that were not free, by position.
    offset: Expr  # With the held terms in it.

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
        while beyond := _out_of_range(solution.coefficients, ranges):
            held |= beyond if len(held) > len(fixed) else self._binding(ranges, fixed) or beyond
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
        coordinates, factor = least_squares(*self._weighted(design, target, free))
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
            coefficients,
            residuals,
            factor,
            sensitivity,
            True,
            (),
            (),
            coefficients,
            basis,
            coordinates,
            held,
            offset,
        )

    def _weighted(self, design: Matrix, target: Vector, free: list[int]) -> tuple[Matrix, Vector]:
        design, target = whiten(design, self.sigma), whiten(target, self.sigma)
        if self.penalty is None:
            return design, target
        return np.vstack([design, np.diag(self.penalty[free])]), np.append(target, np.zeros(len(free)))

    def _binding(self, ranges: list["_Range"], fixed: dict[int, Extreme]) -> dict[int, Extreme]:
        """Which bounds hold at the optimum, by bounded-variable least squares."""
        from scipy.optimize import lsq_linear

        free = [k for k in range(len(ranges)) if k not in fixed]
        design = centred(self.form.terms).design(self.variables, len(self.y))
        known = design[:, list(fixed)] @ [end.value for end in fixed.values()]
        target = self.y - evaluate(self.form.offset, self.variables) - known
        triangle = np.linalg.qr(np.column_stack(self._weighted(design[:, free], target, free)), mode="r")
        scale = np.abs(triangle).max(axis=0)
        scale[scale == 0] = 1
        triangle /= scale
        bounds = np.array([[ranges[k][1].value, ranges[k][2].value] for k in free]).T * scale[:-1] / scale[-1]
        sides = lsq_linear(triangle[:, :-1], triangle[:, -1], bounds, method="bvls", tol=1e-14).active_mask
        return {k: ranges[k][1 if side < 0 else 2] for k, side in zip(free, sides, strict=True) if side}


_Range = tuple[CoefficientFunction | None, Extreme, Extreme]


def _range(coefficient: Expr, constraint: Constraint) -> _Range:
    name = constraint.parameter
    low = -np.inf if constraint.low is None else constraint.low
    high = np.inf if constraint.high is None else constraint.high
    if constraint.fixed is not None:
        low = high = constraint.fixed
    if isinstance(coefficient, Parameter):
        return None, Extreme(low, low), Extreme(high, high)
    function, lowest, highest = survey(coefficient, name, low, high)
    if not np.isfinite(function.heights).any():
        raise LsvizError(f"The model is undefined for the values allowed to “{name}”. Change its limits.")
    return function, lowest, highest


def _out_of_range(coefficients: Vector, ranges: list[_Range]) -> dict[int, Extreme]:
    return {
        k: low if value < low.value else high
        for k, (value, (_, low, high)) in enumerate(zip(coefficients, ranges, strict=True))
        if value < low.value or value > high.value
    }
