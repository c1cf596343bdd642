"""A fit's parameters and derived quantities, with their errors."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from msgspec import structs

from lsviz import numerics
from lsviz.analysis.results import statistics
from lsviz.analysis.results.allowance import Allowance, allowance_for
from lsviz.analysis.results.profiles import profile_limits
from lsviz.analysis.results.scores import Scores
from lsviz.analysis.results.statistics import Anova, Estimate, about_mean
from lsviz.arrays import Matrix, Vector
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate, gradient
from lsviz.formulas.tree import Expr, Parameter
from lsviz.solver.solution import whiten

SWEEP_POINTS = 32
BENT = 0.2  # An end of the usual interval may be out by this share of its width.


@dataclass(frozen=True, eq=False, repr=False)
class Estimates(Scores):
    """The part of `Fit` that concerns the parameters."""

    profiled: bool = False  # Whether nonlinear intervals are worth profiling, as a trial fit's are not.
    origin: "Estimates | None" = None  # For a frame of a drag, the fit that it began from.

    @cached_property
    def findings(self) -> Allowance | None:
        """What automatic errors allow for, whether or not they are in use. The notes read it too."""
        if not self._has_scatter:
            return None
        origin = self.origin
        if origin and origin._has_scatter and origin._shape == self._shape:
            return origin.findings and origin.findings.carried(origin, self)
        return allowance_for(self)

    @property
    def allowance(self) -> Allowance | None:
        """What the errors allow for. None where they are the textbook's."""
        return None if self.spec.options.errors == "textbook" else self.findings

    @cached_property
    def textbook(self) -> Self:
        return self.with_errors("textbook")

    def with_errors(self, errors: str) -> Self:
        """The same fit, not profiled."""
        spec = structs.replace(self.spec, options=structs.replace(self.spec.options, errors=errors))
        return replace(self, problem=replace(self.problem, spec=spec), profiled=False)

    @property
    def names(self) -> tuple[str, ...]:
        return self.problem.groups.names

    @property
    def values(self) -> Vector:
        return self.outcome.solution.values

    @property
    def variance(self) -> float | None:
        """The variance of a working residual, which scales the textbook's covariance."""
        return self.outcome.variance

    @property
    def multiplier(self) -> float:
        """How many standard errors a 95% interval reaches to each side, unless the noise is in doubt."""
        return statistics.multiplier(self._error_dof)

    @property
    def at_limit(self) -> tuple[str, ...]:
        solution = self.outcome.solution
        return tuple(dict.fromkeys(solution.at_limit + solution.runaway))

    @cached_property
    @np.errstate(all="ignore")
    def undetermined(self) -> tuple[str, ...]:
        solution = self.outcome.solution
        if not solution.factor.unseen.size or self.spec.options.ridge:
            return ()
        lost = np.isnan(solution.factor.spread(solution.sensitivity))
        return tuple(
            name for name, gone in zip(self.names, lost, strict=True) if gone and name not in self.at_limit
        )

    @cached_property
    @np.errstate(all="ignore")
    def covariance(self) -> Matrix | None:
        """Zero for a parameter that is fixed or at a limit. None if any is undetermined."""
        solution = self.outcome.solution
        if self.variance is None or solution.factor.unseen.size:
            return None
        root = solution.sensitivity @ solution.factor.root
        if self.allowance:
            return root @ self.allowance.covariance @ root.T
        root *= math.sqrt(self.variance)
        return root @ root.T

    def propagate(self, gradients: Matrix) -> Vector:
        """The standard error, or NaN, of each quantity whose derivatives by the parameters are a row."""
        return self.errors_and_dofs(gradients)[0]

    @np.errstate(all="ignore")
    def errors_and_dofs(self, gradients: Matrix) -> tuple[Vector, Vector]:
        """The same, with the degrees of freedom of each, for `statistics.estimate`."""
        errors, dofs = self._spread(gradients @ np.nan_to_num(self.outcome.solution.sensitivity))
        # A peak that is wholly of one shape still has an area, with an error.
        limited = (name for name in self.at_limit if not (self.model.peaks and name.startswith("mix")))
        if stuck := [self.names.index(name) for name in limited]:
            errors[gradients[:, stuck].any(axis=1)] = np.nan
        return np.where((errors > 0) & (errors < np.inf), errors, np.nan), dofs

    def coordinate_errors(self) -> tuple[Vector, Vector]:
        """The same for each of the solver's coordinates, which a far x cannot make cancel."""
        return self._spread(np.eye(self.outcome.solution.sensitivity.shape[1]))

    @np.errstate(all="ignore")
    def errors_along(self, slopes: Matrix) -> tuple[Vector, Vector]:
        """The same for each quantity whose derivatives by those coordinates are a row."""
        return self._spread(slopes)

    def _spread(self, slopes: Matrix) -> tuple[Vector, Vector]:
        """The same again for derivatives by the solver's coordinates. Every error comes from here."""
        factor, allowance = self.outcome.solution.factor, self.allowance
        spread = factor.spread(slopes)
        if allowance is None:
            scale = math.nan if self.variance is None else math.sqrt(self.variance)
            return spread * scale, np.full(len(slopes), self._error_dof)
        directions = slopes @ factor.root / np.where(spread > 0, spread, 1.0)[:, None]
        return spread * allowance.spread(directions), allowance.dof(directions, self._error_dof)

    @np.errstate(all="ignore")
    def joint_test(self, change: Vector, kept: Matrix) -> tuple[float, float]:
        """For an F test of a move away from a smaller model: the noise's variance along it, and the dof.

        `change` is the move and `kept` spans the smaller model, both in the coordinates of `orthonormal`.
        """
        tested = np.linalg.svd(kept)[0][:, kept.shape[1] :]
        if self.allowance is None:
            return self.rss / self.dof, self.dof
        variances, ways = np.linalg.eigh(tested.T @ self.allowance.covariance @ tested)
        directions = (tested @ ways).T
        squares = (directions @ change) ** 2 if change.any() else np.ones(len(directions))
        dofs = self.allowance.dof(directions, self.dof)
        return float(squares.sum() / (squares / variances).sum()), float(1 / np.mean(1 / dofs))

    @cached_property
    def anova(self) -> Anova | None:
        anova = self.split_of_squares
        if anova is None or anova.f is None or self.allowance is None:
            return anova
        sigma, basis = self.problem.sigma, self.orthonormal
        flat = whiten(np.ones((self.n, int(anova.against == "the mean"))), sigma)
        centred = about_mean(self.problem.target, sigma) if flat.size else whiten(self.problem.target, sigma)
        variance, dof = self.joint_test(centred @ basis, basis.T @ flat)
        f = anova.regression_ss / anova.regression_dof / variance
        return replace(anova, f=f, p=float(numerics.f_above(anova.regression_dof, dof, f)), error_dof=dof)

    @cached_property
    def coefficients(self) -> tuple[Estimate, ...]:
        return self._with_limits(self._linearised[: len(self.names)], 0)

    @cached_property
    def quantities(self) -> tuple[Estimate, ...]:
        return self._with_limits(self._linearised[len(self.names) :], len(self.names))

    @property
    def estimates(self) -> tuple[Estimate, ...]:
        """The coefficients and the quantities, for their values and errors. No interval is profiled."""
        return self._linearised

    @cached_property
    def profile(self) -> dict[int, tuple[float, float]]:
        """The profile-likelihood limits that there are, by position among the coefficients and quantities."""
        if not self.profiled:
            return {}
        exprs = [*map(Parameter, self.names), *(each.expr for each in self.problem.definitions)]
        targets = {
            place: (expr, (each.high - each.low) / 2)
            for place, (expr, each) in enumerate(zip(exprs, self._linearised, strict=True))
            if each.low is not None and each.high is not None and each.low < each.high
        }
        return profile_limits(self, targets)

    def _with_limits(self, estimates: tuple[Estimate, ...], first: int) -> tuple[Estimate, ...]:
        def limited(place: int, estimate: Estimate) -> Estimate:
            if ends := self.profile.get(place):
                return replace(estimate, low=ends[0], high=ends[1])
            if place < len(self.names):
                return estimate
            return self._allowing_for_bend(estimate, self.problem.definitions[place - first].expr)

        return tuple(limited(place, estimate) for place, estimate in enumerate(estimates, first))

    @cached_property
    @np.errstate(all="ignore")
    def _linearised(self) -> tuple[Estimate, ...]:
        """The coefficients and then the quantities, with intervals of so many errors to each side."""
        runaway, named = set(self.outcome.solution.runaway), self._named(self.values)
        labels: list[tuple[str, str, str | None]] = [*self.problem.groups.copies]
        values = [math.nan if name in runaway else float(value) for name, value in named.items()]
        gradients = [np.eye(len(self.names))]
        for name, quantity, group, expr in self.problem.definitions:
            value, slopes = gradient(expr, {}, named, self.names)
            labels.append((name, quantity, group))
            values.append(math.nan if runaway.intersection(algebra.parameters(expr)) else float(value))
            gradients.append(np.array([slopes]))
        errors, dofs = self.errors_and_dofs(np.vstack(gradients))
        rows = zip(labels, values, errors.tolist(), dofs.tolist(), strict=True)
        return tuple(statistics.estimate(*label, value, error, dof) for label, value, error, dof in rows)

    def _allowing_for_bend(self, quantity: Estimate, expr: Expr) -> Estimate:
        """In place of a profile, a half-life takes the interval of a poorly known rate, mapped.

        There is none if that interval holds a pole or a turning point, as it does when the rate may be 0.
        """
        varying = [
            each for each in self.coefficients if each.stderr and each.name in algebra.parameters(expr)
        ]
        if len(varying) != 1 or quantity.low is None or quantity.high is None:
            return quantity
        (source,) = varying
        sweep = np.linspace(source.low or 0.0, source.high or 0.0, SWEEP_POINTS)
        mapped = evaluate(expr, {}, self._named(self.values) | {source.name: sweep})
        steps = np.diff(mapped)
        if not ((steps >= 0).all() or (steps <= 0).all()):
            return replace(quantity, low=None, high=None)
        low, high = float(mapped.min()), float(mapped.max())
        bend = max(abs(low - quantity.low), abs(high - quantity.high)) / (quantity.high - quantity.low or 1.0)
        return replace(quantity, low=low, high=high) if BENT < bend < math.inf else quantity

    @cached_property
    def errors(self) -> Vector:
        """The standard errors. NaN for a parameter that has none."""
        return self.propagate(np.eye(len(self.names)))

    @property
    def _error_dof(self) -> float:
        is_known = self.outcome.variance_known and not (self.allowance and self.allowance.uses_scatter)
        return math.inf if is_known else self.dof

    @property
    def _has_scatter(self) -> bool:
        return bool(self.variance and self.dof and self.rank and self.rss and not self.outcome.exact)

    @property
    def _shape(self) -> tuple[Any, ...]:
        solution = self.outcome.solution
        return self.spec, self.names, solution.at_limit, solution.factor.seen.shape

    def _named(self, values: Any) -> dict[str, Any]:
        return dict(zip(self.names, values, strict=True))
