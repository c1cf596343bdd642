"""A solved problem's numbers: which rows were used, and how well the curve fits them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsviz.analysis.fitting.losses import Loss
from lsviz.analysis.fitting.outcome import Outcome
from lsviz.analysis.fitting.problem import Problem
from lsviz.analysis.results import statistics
from lsviz.analysis.results.statistics import Anova, about_mean
from lsviz.arrays import Columns, Mask, Matrix, Rows, Vector, blocks
from lsviz.formulas import algebra
from lsviz.models.bound import BoundModel
from lsviz.models.families import Family, family_of
from lsviz.solver.linear_model import LinearSolution
from lsviz.solver.solution import defined, whiten
from lsviz.spec import Spec


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """The part of `Fit` that concerns the fitted rows. Arrays are over `rows`."""

    columns: Columns
    units: dict[str, str]
    problem: Problem
    outcome: Outcome

    @property
    def spec(self) -> Spec:
        """The settings that apply."""
        return self.problem.spec

    @property
    def request(self) -> Spec:
        """With the settings that rest too, which another model may wake."""
        return self.problem.request

    @property
    def family(self) -> Family:
        return family_of(self.spec.model)

    @property
    def loss(self) -> Loss:
        return self.problem.loss

    @property
    def model(self) -> BoundModel:
        return self.problem.model

    @property
    def rows(self) -> Rows:
        return self.problem.sample.rows

    @property
    def used(self) -> Mask:
        """`rows`, as a mask over the table."""
        used = np.zeros(len(self.columns[self.spec.y]), dtype=bool)
        used[self.rows] = True
        return used

    @property
    def missing(self) -> Rows:
        return self.problem.sample.missing

    @property
    def observed(self) -> Vector:
        return self.problem.sample.observed

    @property
    def sigma(self) -> Vector | None:
        return self.problem.sample.sigma

    @property
    def sigma_x(self) -> Vector | None:
        return self.problem.sample.sigma_x

    @property
    def working_residuals(self) -> Vector:
        """The misses as they were minimised: in the left side's scale, and divided by σ."""
        return self.outcome.misses

    @property
    def n(self) -> int:
        return len(self.rows)

    @property
    def rank(self) -> int:
        return self.outcome.solution.factor.rank

    @property
    def dof(self) -> int:
        return max(self.n - self.rank, 0)

    @property
    def is_linear(self) -> bool:
        return self.problem.form is not None and self.problem.form.is_linear

    @property
    def is_plain(self) -> bool:
        """Least squares with no robust loss, ridge or errors in x, which is what AICc and F tests assume."""
        options = self.spec.options
        return self.loss.is_plain and not options.ridge and not options.sigma_x

    @cached_property
    def fitted(self) -> Vector:
        return self.problem.to_y(
            self.problem.curve(self.outcome.solution, self._vertical), self.problem.variables
        )

    @cached_property
    def residuals(self) -> Vector:
        return self._vertical if self.model.inverse is None else self.observed - self.fitted

    @cached_property
    def rss(self) -> float:
        return float(self.working_residuals @ self.working_residuals)

    @cached_property
    def comparable_rss(self) -> float:
        """In y's own scale, so that a fit of log y can stand beside one of y."""
        if self.model.inverse is None or self.problem.sigma is not None:
            return self.rss
        stretch = self.problem.left_slope(self.observed, self.problem.variables)
        scale = float(np.exp(-2 * np.log(stretch).mean()))
        return self.rss * scale if 0 < scale < math.inf else self.rss

    @property
    def chi2(self) -> float | None:
        return None if self.sigma is None else self.rss

    @property
    def reduced_chi2(self) -> float | None:
        return self.rss / self.dof if self.sigma is not None and self.dof else None

    @cached_property
    @np.errstate(all="ignore")
    def typical_miss(self) -> float | None:
        if self.outcome.exact or not self.dof:
            return 0.0 if self.dof else None
        return statistics.finite(math.sqrt(self.residuals @ self.residuals / self.dof))

    @cached_property
    def r_squared(self) -> float | None:
        """Always against a flat line at the mean, so it is negative for a model that does worse."""
        return self._explained(about_mean(self.problem.target, self.problem.sigma))

    @cached_property
    def uncentred_r_squared(self) -> float | None:
        """Against zero, as some programs report for a model without an intercept."""
        return self._explained(whiten(self.problem.target, self.problem.sigma))

    @property
    def adjusted_r_squared(self) -> float | None:
        if self.r_squared is None or not self.dof:
            return None
        return 1 - (1 - self.r_squared) * (self.n - 1) / self.dof

    @cached_property
    def r(self) -> float | None:
        x = self.problem.sample.lone_x
        if not (x and self.family.is_straight) or self.spec.group:
            return None
        return statistics.correlation(x.values, self.problem.target, self.problem.sigma)

    @cached_property
    @np.errstate(divide="ignore")
    def aicc(self) -> float | None:
        if not self.is_plain or (self.outcome.exact and not self.outcome.variance_known):
            return None
        sigma = 1.0 if self.problem.sigma is None else self.problem.sigma
        log_scale = np.log(sigma / self.problem.left_slope(self.observed, self.problem.variables)).sum()
        fitted = self.rank + len(self.problem.free) - self.outcome.solution.sensitivity.shape[1]
        return statistics.aicc(self.rss, self.n, fitted, float(log_scale), self.outcome.variance_known)

    @cached_property
    @np.errstate(all="ignore")
    def split_of_squares(self) -> Anova | None:
        """Only ordinary linear least squares splits the sum of squares in two. Its F is the textbook's."""
        solution = self.outcome.solution
        if not (self.is_linear and self.is_plain and isinstance(solution, LinearSolution)):
            return None
        if solution.offset != algebra.ZERO:
            return None
        target, sigma = self.problem.target, self.problem.sigma
        flat = np.ones(self.n) if sigma is None else sigma.min() / sigma
        centred = bool(np.linalg.norm(flat @ self.orthonormal) >= (1 - 1e-9) * np.linalg.norm(flat))
        spread = about_mean(target, sigma) if centred else whiten(target, sigma)
        return statistics.anova(
            float(spread @ spread), self.rss, self.n, self.rank, centred, self.outcome.exact
        )

    @cached_property
    @np.errstate(all="ignore")
    def orthonormal(self) -> Matrix:
        """A basis for the ways in which the curve can move, in the working residuals' scale."""
        solution, variables, sigma = self.outcome.solution, self.outcome.variables, self.outcome.sigma
        if solution.tangent is not None and variables is self.problem.variables:
            return defined(whiten(solution.tangent, sigma)) @ solution.factor.root
        basis = np.empty((self.n, self.rank))
        for rows in blocks(self.n):
            block = {name: values[rows] for name, values in variables.items()}
            tangent = solution.linearise(block, len(basis[rows]))[1]
            weighted = whiten(tangent, None if sigma is None else sigma[rows])
            basis[rows] = defined(weighted) @ solution.factor.root
        return basis

    @cached_property
    def leverage(self) -> Vector:
        leverage: Vector = np.einsum("ij,ij->i", self.orthonormal, self.orthonormal)
        return np.minimum(leverage, 1.0, out=leverage)

    @cached_property
    def cooks_distance(self) -> Vector | None:
        """NaN for a point that the curve must pass through."""
        if self.outcome.exact or not self.dof or not self.rank or self.spec.options.ridge:
            return None
        slack = np.where(self.leverage < 1 - 1e-9, 1 - self.leverage, np.nan)
        distance: Vector = (self.working_residuals / slack) ** 2 * self.leverage
        return distance * (self.dof / self.rank / self.rss)

    @cached_property
    @np.errstate(all="ignore")
    def _vertical(self) -> Vector:
        """The misses straight up or down, in the left side's scale."""
        solution = self.outcome.solution
        if not self.problem.has_errors_in_x:
            return solution.residuals
        return self.problem.target - solution.predict(self.problem.variables, self.n)

    @np.errstate(all="ignore")
    def _explained(self, spread: Vector) -> float | None:
        total, misses = float(spread @ spread), whiten(self._vertical, self.problem.sigma)
        return statistics.finite(1 - float(misses @ misses) / total) if total else None
