"""What a fit minimises, at any parameter values. A guess and the best fit are scored alike."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lsviz.analysis.fitting.losses import LOSSES, Loss
from lsviz.analysis.fitting.problem import Problem
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.statistics import about_mean
from lsviz.arrays import Matrix, Rows, Vector
from lsviz.formulas.evaluate import evaluate, gradient
from lsviz.formulas.tree import Parameter
from lsviz.models.bound import indicator
from lsviz.models.families import family_of
from lsviz.solver.bounds import allowed
from lsviz.solver.solution import Variables, defined
from lsviz.spec import Constraint

MOST_ROWS = 1_000  # In work that takes hundreds of passes over the rows.
_FOOT_ROUNDS = 12


@dataclass(frozen=True, eq=False)
class Objective:
    """`values` are one set of all the parameters, or one set in each row of a matrix."""

    problem: Problem
    is_linear: bool
    variables: Variables
    target: Vector
    sigma: Vector
    sigma_x: Vector
    weight: float = 1.0  # How many of the table's rows each of these stands for.
    mix: Matrix | None = None  # If values are in other coordinates: from those to the model's parameters.

    @classmethod
    def of(cls, fit: Fit) -> "Objective":
        problem, ones = fit.problem, np.ones(fit.n)
        sigma, sigma_x = (ones if given is None else given for given in (problem.sigma, fit.sigma_x))
        return cls(problem, fit.is_linear, problem.variables, problem.target, sigma, sigma_x)

    def at(self, rows: Rows) -> "Objective":
        return replace(
            self,
            variables={name: values[rows] for name, values in self.variables.items()},
            target=self.target[rows],
            sigma=self.sigma[rows],
            sigma_x=self.sigma_x[rows],
            weight=self.weight * self.target.size / rows.size,
        )

    @cached_property
    def thinned(self) -> "Objective":
        size = self.target.size
        if size <= MOST_ROWS:
            return replace(self)  # Not itself: a cycle would keep the rows alive until a collection.
        return self.at(np.random.default_rng(0).choice(size, MOST_ROWS, replace=False))

    @property
    def names(self) -> tuple[str, ...]:
        return self.problem.groups.names

    @cached_property
    def free(self) -> list[int]:
        return [self.names.index(name) for name in self.problem.free]

    @cached_property
    def ends(self) -> Matrix:
        """A row of each parameter's lowest value, and one of its highest."""
        limits = self.problem.constraints
        return np.array([allowed(limits.get(name, Constraint(name))) for name in self.names]).T

    @cached_property
    def strata(self) -> list[Rows]:
        """The rows of each group, or all of them."""
        groups = self.problem.groups
        members = (self.variables[indicator(groups.column, level)] for level in groups.levels)
        return [rows for rows in map(np.flatnonzero, members) if rows.size] or [np.arange(self.target.size)]

    def outward(self, values: Matrix) -> Matrix:
        """From these coordinates to the model's own parameters."""
        return values if self.mix is None else values @ self.mix.T

    def inward(self, values: Matrix) -> Matrix:
        return values if self.mix is None else np.asarray(np.linalg.solve(self.mix, values.T).T, float)

    @cached_property
    def remixed(self) -> set[str]:
        """The parameters that mean something else in these coordinates."""
        same = np.eye(len(self.names))
        differs = np.abs(self.outward(same) - same).max(axis=0) > 1e-9
        return {self.names[position] for position in np.flatnonzero(differs)}

    @property
    def distance(self) -> Loss:
        """The loss by which the layers count a miss."""
        if self.problem.has_errors_in_x:
            return LOSSES["perpendicular"]
        return self.problem.loss if self.problem.loss.total else LOSSES["squares"]

    @cached_property
    def mean(self) -> float:
        """The height of the best flat line."""
        return float(self.target[0] - about_mean(self.target, self.sigma)[0] * self.sigma[0])

    @property
    def flat_misses(self) -> Vector:
        return (self.target - self.mean) / self.sigma

    def as_y(self, working: Vector) -> Vector:
        return self.problem.to_y(working, self.variables)

    def predict(self, values: Matrix, variables: Variables | None = None) -> Matrix:
        curve = evaluate(self.problem.working, variables or self.variables, self._named(values))
        return np.broadcast_to(curve, (*values.shape[:-1], self.target.size))

    def tangent(self, values: Matrix) -> Matrix:
        """The curve's derivatives by the free parameters, over σ. An undefined one counts as 0."""
        free = [Parameter(name) for name in self.problem.free]
        slopes = gradient(self.problem.working, self.variables, self._named(values), free)[1]
        tangent = np.empty((*values.shape[:-1], self.target.size, len(free)))
        for position, slope in enumerate(slopes):
            tangent[..., position] = slope / self.sigma
        return defined(tangent if self.mix is None else tangent @ self.mix[np.ix_(self.free, self.free)])

    def cancellation(self, values: Vector) -> float:
        """How many times larger than the range of y the largest term is."""
        shares = self._fixed_shares if self.is_linear else self._shares(values)
        return float(np.abs(shares * values[self.free]).max(initial=0))

    def _shares(self, values: Vector) -> Vector:
        """How much of the range of y each parameter's term can reach, for each unit of it."""
        largest: Vector = np.abs(self.tangent(values) * self.sigma[:, None]).max(axis=0, initial=0)
        return largest / float(np.ptp(self.target) or np.inf)

    @cached_property
    def _fixed_shares(self) -> Vector:
        return self._shares(np.zeros(len(self.names)))

    def misses(self, values: Matrix) -> Matrix:
        if not self.distance.moves_x:
            return (self.target - self.predict(values)) / self.sigma
        shift = self.shift(values)
        rise = (self.target - self._beside(values, shift)) / self.sigma
        return np.hypot(rise, np.divide(shift, self.sigma_x, out=np.zeros_like(shift), where=shift != 0))

    def total(self, values: Matrix) -> Any:
        return self.summed(self.misses(values))

    def summed(self, misses: Matrix) -> Any:
        return self.weight * (misses**2 if self.distance.is_smooth else np.abs(misses)).sum(axis=-1)

    def shift(self, values: Matrix) -> Matrix:
        """How far along x each point is from the nearest place on the curve, by following its tangent."""
        x = self.problem.sample.predictors[0]
        nudge = 1e-6 * (x.high - x.low) or 1e-6
        shift = np.zeros((*values.shape[:-1], self.target.size))
        straight = family_of(self.problem.spec.model).is_straight
        for round_ in range(1 if straight else _FOOT_ROUNDS):
            curve = self._beside(values, shift)
            slope = (self._beside(values, shift + nudge) - curve) / nudge
            pull = slope * self.sigma_x**2
            foot = pull * (self.target - curve + slope * shift) / (self.sigma**2 + slope * pull)
            shift = (shift + foot) / 2 if round_ else foot  # Whole steps can circle a tight bend.
        return shift

    def _beside(self, values: Matrix, shift: Matrix) -> Matrix:
        name = self.problem.sample.predictors[0].name
        moved = self.problem.model.variables({name: (self.variables[name] + shift).ravel()})
        shaped = {label: column.reshape(shift.shape) for label, column in moved.items()}
        return self.predict(values, {**self.variables, **shaped})

    def _named(self, values: Matrix) -> dict[str, Any]:
        return dict(zip(self.names, self.outward(values).T[..., None], strict=True))


def pseudo_inverse(tangent: Matrix) -> Matrix:
    """The pseudo-inverse of one matrix or a stack, unharmed by columns of very different sizes."""
    sizes = np.abs(tangent).max(axis=-2, keepdims=True)
    sizes[sizes < 1e-300] = 1.0
    result: Matrix = np.linalg.pinv(tangent / sizes, rcond=1e-13) / sizes.swapaxes(-1, -2)
    return result
