"""Repeating an experiment whose truth is known: new noise at the same x, and a fit of each sample."""

from dataclasses import dataclass

import numpy as np

from lsviz.analysis.results.statistics import multiplier
from lsviz.analysis.teaching.objective import Objective, pseudo_inverse
from lsviz.arrays import Mask, Matrix, Rows, Vector
from lsviz.errors import LsvizError

SAMPLES = 100
MOST_POINTS = 500
MOST_SLOPES = 2_000  # Points × parameters, in a model whose samples are each fitted by iteration.
_ROUNDS = 40
_SETTLED = 1e-4  # In standard errors.


@dataclass(frozen=True, eq=False)
class Samples:
    """Matrices have a row for each sample. `reach`, `caught` and `spread` run over the free parameters."""

    rows: Rows  # The fitted rows whose x each sample shares.
    targets: Matrix
    values: Matrix  # NaN for a sample whose fit did not settle.
    reach: Matrix  # Half of each 95% interval.
    caught: Mask
    spread: Vector  # The standard errors that theory expects.


def simulate(
    objective: Objective, truth: Vector, noise: float, size: int, count: int, seed: int, skipped: int = 0
) -> Samples:
    """A larger `count` adds samples, and leaves the earlier ones as they were."""
    draws = np.random.default_rng(seed).standard_normal((skipped + count, size))
    return simulate_with(objective, truth, noise, draws[skipped:])


def simulate_with(objective: Objective, truth: Vector, noise: float, draws: Matrix) -> Samples:
    """A sample for each row of standard normal draws."""
    count, size = draws.shape
    rows = _spaced_rows(objective, size)
    design, free = objective.at(rows), objective.free
    curve, tangent = design.predict(truth), design.tangent(truth)
    solver = pseudo_inverse(tangent)
    _check(design, curve, solver @ tangent)
    targets = curve + noise * design.sigma * draws
    spread = noise * np.hypot.reduce(solver, axis=1)
    values = np.tile(truth, (count, 1))
    if design.is_linear:
        values[:, free] += ((targets - curve) / design.sigma) @ solver.T
    elif count:
        values, solver = refit(design, targets, values, spread, np.ones_like(targets))
    dof = size - len(free)
    scatter = np.linalg.norm((targets - design.predict(values)) / design.sigma, axis=1) / np.sqrt(dof)
    reach = multiplier(dof) * scatter[:, None] * np.hypot.reduce(solver, axis=-1)
    return Samples(rows, targets, values, reach, np.abs(values - truth)[:, free] <= reach, spread)


def _spaced_rows(objective: Objective, size: int) -> Rows:
    """Rows spread like the data's, group by group. They repeat if the sample is the larger."""
    inputs = objective.problem.sample.inputs
    order = np.lexsort(list(inputs.values())) if inputs else np.arange(objective.target.size)
    rows: Rows = order[np.linspace(0, order.size - 1, size).round().astype(np.intp)]
    return rows


def _check(design: Objective, curve: Vector, resolved: Matrix) -> None:
    size, count = design.target.size, len(design.free)
    if size <= count:
        raise LsvizError(f"A sample needs more points than the model's {count} parameters. Raise N.")
    if not design.is_linear and size * count > MOST_SLOPES:
        raise LsvizError("These samples would take too long to fit. Lower N, or choose a simpler model.")
    if not np.isfinite(curve).all():
        raise LsvizError("The true curve is undefined at some points. Choose other values for it.")
    if not np.trace(resolved) > count - 0.5:
        raise LsvizError("Such a sample cannot tell the parameters apart. Raise N, or simplify the model.")


def refit(
    design: Objective, targets: Matrix, values: Matrix, spread: Vector, counts: Matrix
) -> tuple[Matrix, Matrix]:
    """Gauss–Newton from these values, on every unsettled sample at once. A step that fails is halved.

    `counts` says how many times each point is in each sample.
    """
    solvers = np.zeros((len(values), spread.size, targets.shape[1]))
    lengths, active = np.ones(len(values)), np.arange(len(values))
    for _ in range(_ROUNDS):
        tried, root = values[active], np.sqrt(counts[active])
        misses = root * (targets[active] - design.predict(tried)) / design.sigma
        solvers[active] = pseudo_inverse(root[..., None] * design.tangent(tried))
        step = np.einsum("kpn,kn->kp", solvers[active], misses)
        tried[:, design.free] += lengths[active, None] * step
        left = root * (targets[active] - design.predict(tried)) / design.sigma
        better = np.sum(left**2, axis=1) <= np.sum(misses**2, axis=1)
        values[active[better]] = tried[better]
        lengths[active] = np.where(better, np.minimum(2 * lengths[active], 1), lengths[active] / 2)
        active = active[~(np.abs(step) <= _SETTLED * spread).all(axis=1)]
        if not active.size:
            break
    values[active] = np.nan
    return values, solvers
