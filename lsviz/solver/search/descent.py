"""Levenberg–Marquardt on many candidates at once, so that NumPy's overhead is paid once for all."""

from dataclasses import dataclass

import numpy as np

from lsviz.arrays import Matrix, Vector
from lsviz.solver.search.projection import Projection, lengths

FIRST_DAMPING = 1e-2
LEAST_DAMPING = 1e-13
MOST_DAMPING = 1e8
# Steps that every candidate gets before it may be dropped for lagging.
GRACE = 5


@dataclass(frozen=True, eq=False)
class Candidates:
    """Best first."""

    batch: Matrix
    costs: Vector

    @classmethod
    def ranked(cls, batch: Matrix, costs: Vector) -> "Candidates":
        order = np.argsort(costs, kind="stable")
        return cls(batch[order], costs[order])

    def __or__(self, other: "Candidates") -> "Candidates":
        return self.ranked(np.vstack([self.batch, other.batch]), np.concatenate([self.costs, other.costs]))

    def distinct(self, share: float) -> "Candidates":
        """One from each run of costs that lie within this share of each other."""
        first = np.concatenate([[True], np.diff(self.costs) > share * self.costs[1:]])
        return Candidates(self.batch[first], self.costs[first])

    @property
    def best(self) -> Vector:
        return np.asarray(self.batch[0])

    @property
    def cost(self) -> float:
        return float(self.costs[0])


def descend(
    problem: Projection, batch: Matrix, *, steps: int = 40, tolerance: float = 1e-5, patient: bool = False
) -> Candidates:
    """Improve each candidate until a step gains less than `tolerance` of its cost.

    Unless `patient`, a candidate is given up when at its present pace it would not catch the best one.
    """
    batch = np.clip(batch, problem.low, problem.high)
    costs, gram, pull, scale = _linearise(problem, batch)
    damping = np.full(len(batch), FIRST_DAMPING)
    growth = np.full(len(batch), 4.0)
    pace = np.array(costs)
    identity = np.eye(batch.shape[1])
    floor = problem.sample.noise_floor
    live = np.flatnonzero(np.isfinite(costs))
    for step in range(steps):
        if not live.size:
            break
        damped = gram[live] + damping[live, None, None] * identity
        move = np.linalg.solve(damped, pull[live, :, None])[:, :, 0]
        promised = np.vecdot(move, pull[live] + damping[live, None] * move)
        trial = np.clip(batch[live] + move / scale[live], problem.low, problem.high)
        new_costs, new_gram, new_pull, new_scale = _linearise(problem, trial)

        gained = costs[live] - new_costs
        better = gained > 0
        moved = live[better]
        batch[moved], costs[moved] = trial[better], new_costs[better]
        gram[moved], pull[moved], scale[moved] = new_gram[better], new_pull[better], new_scale[better]
        pace[moved] = np.maximum(gained[better], pace[moved] / 4 if step else 0)

        slight = tolerance * costs[live] + floor
        # Heavy damping also makes steps small, so it is no sign of a minimum unless nothing is promised.
        settled = (promised <= slight) & ((damping[live] < 1e-4) | (promised <= 1e-4 * slight))
        factor = np.where(better, np.where(gained > promised / 2, 0.1, 0.7), growth[live])
        damping[live] = np.maximum(damping[live] * factor, LEAST_DAMPING)
        growth[live] = np.where(better, 4.0, growth[live] * 4)
        going = ~settled & (damping[live] < MOST_DAMPING)
        if step >= GRACE and not patient:
            going &= costs[live] - (steps - step) * pace[live] <= costs.min()
        live = live[going]
    return Candidates.ranked(batch, costs)


def _linearise(problem: Projection, batch: Matrix) -> tuple[Matrix, ...]:
    """The costs and the normal equations, with each parameter scaled so that its units do not matter."""
    if len(portions := problem.portions(batch)) > 1:
        results = [_linearise(problem, portion) for portion in portions]
        return tuple(np.concatenate(arrays) for arrays in zip(*results, strict=True))
    solution = problem.solve(batch, jacobian=True)
    scale = lengths(solution.jacobian)
    jacobian = solution.jacobian * (1 / scale)[:, :, None]
    gram, pull = jacobian @ jacobian.mT, np.matvec(jacobian, solution.residuals)
    # A parameter sits out if it has no finite slope, or if it is on a bound and pulled beyond it.
    free = np.isfinite(pull) & np.where(pull > 0, batch < problem.high, batch > problem.low)
    if not free.all():
        gram = np.where(free[:, :, None] & free[:, None, :], gram, 0.0)
        pull = np.where(free, pull, 0.0)
    return solution.cost, gram, pull, scale
