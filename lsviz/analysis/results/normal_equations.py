"""A fit as the textbook system AᵀW(y − Aw) = Λw, which every option but absolute distance ends by solving.

A is the design matrix, or a nonlinear model's Jacobian at the optimum. W holds the uncertainties and the last
round's robust weights, and Λ is ridge's penalty. Parameters that are not free are part of the offset.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsviz import numerics
from lsviz.analysis.fitting.weighted_solve import ridge_penalty
from lsviz.analysis.results.fit import Fit
from lsviz.arrays import Mask, Matrix, Rows, Vector
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate, gradient
from lsviz.formulas.tree import Expr
from lsviz.solver.linear import ROUNDING, factorise
from lsviz.solver.linear_model import LinearSolution
from lsviz.solver.solution import defined, stack, whiten

SETTLED = 1e-6  # A sum this small beside its terms is as near to zero as an iteration takes it.


@dataclass(frozen=True, eq=False)
class System:
    fit: Fit

    @cached_property
    def free(self) -> list[int]:
        """The parameters that have a column in A, by position."""
        movable = set(self.fit.problem.free) - set(self.fit.at_limit)
        return [k for k, name in enumerate(self.fit.names) if name in movable]

    @property
    def names(self) -> list[str]:
        return [self.fit.names[k] for k in self.free]

    @property
    def w(self) -> Vector:
        return self.fit.values[self.free]

    @property
    def is_linear(self) -> bool:
        return self.fit.is_linear

    @property
    def is_separable(self) -> bool:
        """Whether it was solved as Σ ψⱼ(αⱼ)·φⱼ(x), linearly in the ψⱼ."""
        return isinstance(self.fit.outcome.solution, LinearSolution)

    @property
    def terms(self) -> list[Expr]:
        """The φⱼ, for a separable model."""
        form = self.fit.problem.form
        return [form.terms[k] for k in self.free] if form and self.is_separable else []

    @cached_property
    def design(self) -> Matrix:
        return stack([evaluate(term, self.fit.outcome.variables) for term in self.terms], self.fit.n)

    @cached_property
    def coefficient_slopes(self) -> Vector:
        """The ψⱼ′(αⱼ)."""
        form = self.fit.problem.form
        assert form
        return np.array(
            [
                gradient(form.coefficients[k], {}, {name: value}, [name])[1][0]
                for k, name, value in zip(self.free, self.names, self.w, strict=True)
            ]
        )

    @cached_property
    def matrix(self) -> Matrix:
        if self.is_separable:
            return self.design * self.coefficient_slopes
        columns = self.fit.outcome.solution.sensitivity[self.free].argmax(axis=1)  # Not a runaway's.
        return defined(self._tangent[:, columns])

    @cached_property
    def offset(self) -> Vector | None:
        """The part of a linear model that has no free coefficient."""
        form, variables = self.fit.problem.form, self.fit.outcome.variables
        if not (form and self.is_linear):
            return None
        held = (k for k in range(len(form.names)) if k not in self.free)
        parts = [self.fit.values[k] * evaluate(form.terms[k], variables) for k in held]
        if form.offset != algebra.ZERO:
            parts.append(evaluate(form.offset, variables))
        return sum(parts, np.zeros(self.fit.n)) if parts else None

    @cached_property
    def y(self) -> Vector:
        outcome, problem = self.fit.outcome, self.fit.problem
        target = problem.target
        if self.has_errors_in_x:
            target = outcome.solution.predict(outcome.variables, self.fit.n) + self.residuals
        return target if self.offset is None else target - self.offset

    @cached_property
    def residuals(self) -> Vector:
        outcome = self.fit.outcome
        return np.zeros(self.fit.n) if outcome.exact else outcome.solution.residuals

    @property
    def fitted(self) -> Vector:
        if not self.fit.loss.reweight:
            return self.y - self.residuals
        curve = self.fit.problem.curve(self.fit.outcome.solution, self.residuals)
        return curve if self.offset is None else curve - self.offset

    @property
    def has_errors_in_x(self) -> bool:
        return self.fit.problem.has_errors_in_x

    @cached_property
    def corner(self) -> float | None:
        """The working residual past which Huber's loss counts distance, not its square."""
        corner = self.fit.loss.corner
        return corner(self.fit.working_residuals) if corner and not self.fit.outcome.exact else None

    @cached_property
    def weights(self) -> Vector:
        sigma = self.fit.outcome.sigma
        weights = np.ones(self.fit.n) if sigma is None else sigma**-2
        if self.corner:
            weights = weights / np.maximum(np.abs(self.fit.working_residuals) / self.corner, 1)
        return weights

    @property
    def is_weighted(self) -> bool:
        return self.fit.outcome.sigma is not None or self.corner is not None

    @cached_property
    def penalty(self) -> Vector:
        """The diagonal of Λ."""
        problem = self.fit.problem
        if not (problem.form and problem.spec.options.ridge):
            return np.zeros(len(self.free))
        return ridge_penalty(problem, problem.form)[self.free] ** 2

    @property
    def gram(self) -> Matrix:
        return self.products(self.matrix * self.weights[:, None], self.matrix) + np.diag(self.penalty)

    @property
    def moments(self) -> Vector:
        return self.products(self.matrix, self.weights * self.y)

    @staticmethod
    def products(matrix: Matrix, other: Matrix) -> Matrix:
        """matrixᵀ·other, with 0 where the terms cancel to their rounding."""
        sums = matrix.T @ other
        return np.where(np.abs(sums) <= ROUNDING * np.abs(matrix).T @ np.abs(other), 0.0, sums)

    def inner(self, u: Vector, v: Vector) -> float:
        return float(u @ (self.weights * v))

    def balance(self, matrix: Matrix, pulls: Vector | None = None) -> Vector:
        """matrixᵀ·Wr, or matrixᵀ·pulls, with 0 for what only rounding keeps from it."""
        noise = ROUNDING * np.abs(self.weights * self.y) if pulls is None else 0.0
        pulls = self.weights * self.residuals if pulls is None else pulls
        sums = pulls @ matrix
        settled = np.abs(sums) <= (SETTLED * np.abs(pulls) + noise) @ np.abs(matrix)
        return np.where(settled & (self.penalty == 0), 0.0, sums)

    def pseudo_inverse(self, rows: Rows) -> Matrix:
        """These columns of (AᵀWA + Λ)⁻¹AᵀW, found in the solver's own well-conditioned coordinates."""
        weighted = self._tangent * np.sqrt(self.weights)[:, None]
        root = factorise(np.vstack([weighted, np.diag(np.sqrt(self.penalty))])).root
        left = self.fit.outcome.solution.sensitivity[self.free] @ root
        return self.products(left.T, (self._tangent[rows] @ root).T * self.weights[rows])

    def projector(self) -> Matrix:
        """A(AᵀWA)⁻¹AᵀW, which has a row and a column for each point."""
        basis = self._tangent @ factorise(self._tangent * np.sqrt(self.weights)[:, None]).root
        return self.products(basis.T, basis.T * self.weights)

    @cached_property
    def touched(self) -> Mask:
        """The points that a fit by absolute distance passes through."""
        sizes = np.abs(self.fit.working_residuals)
        # A wild reading inflates the mean.
        usual = min(sizes.mean(), np.ptp(whiten(self.fitted, self.fit.outcome.sigma)) or np.inf)
        touched: Mask = (sizes <= SETTLED * usual) | self.fit.outcome.exact
        return touched

    @cached_property
    def signs(self) -> Vector:
        """Each residual's sign; for a point on the curve, the value from −1 to 1 that balances the rest."""
        signs = np.where(self.touched, 0.0, np.sign(self.residuals))
        if self.touched.any() and not self.fit.outcome.exact:
            matrix = whiten(self.matrix, self.fit.outcome.sigma)
            rest = -signs @ matrix
            scale = np.abs(matrix).max(axis=0) + np.finfo(float).tiny
            pulls = (matrix[self.touched] / scale).T
            most = np.ones(pulls.shape[1])
            signs[self.touched] = numerics.bounded_least_squares(pulls, rest / scale, -most, most)
        return signs

    @cached_property
    def _tangent(self) -> Matrix:
        outcome = self.fit.outcome
        return outcome.solution.linearise(outcome.variables, self.fit.n)[1]
