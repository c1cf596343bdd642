"""The same curves, with x counted from its mean. An intercept is then a height among the points.

If the terms of x − x̄ are sums of the terms of x, then A(x − x̄) = A(x)·M, and coefficients u for the
centred terms give the same curve as w = Mu. Each group's x is counted from its own mean.
"""

from dataclasses import replace

import numpy as np

from lsviz.analysis.teaching.objective import Objective, pseudo_inverse
from lsviz.arrays import Vector

_EXACT = 1e-6


def centred(objective: Objective, values: Vector) -> Objective | None:
    """None where centring would give other curves, change what a limit means, or change nothing."""
    problem, free = objective.problem, objective.free
    if not (objective.is_linear and free):
        return None
    inputs = {name: objective.variables[name].copy() for name in problem.sample.inputs}
    weights = (objective.sigma.min() / objective.sigma) ** 2
    for rows in objective.strata:
        for x in problem.sample.predictors:
            inputs[x.name][rows] -= np.average(inputs[x.name][rows], weights=weights[rows])
    terms = objective.tangent(values)
    shifted = replace(objective, variables=problem.model.variables(inputs)).tangent(values)
    mix, sizes = pseudo_inverse(terms) @ shifted, np.abs(shifted).max(axis=0)
    if not (np.abs(terms @ mix - shifted).max(axis=0) < _EXACT * sizes).all():
        return None
    mix[np.abs(mix) * np.abs(terms).max(axis=0)[:, None] < _EXACT * sizes] = 0.0
    if not np.linalg.slogdet(mix)[0]:
        return None
    whole = np.eye(values.size)
    whole[np.ix_(free, free)] = mix
    found = replace(objective, mix=whole)
    limited = (objective.names[k] for k in free if np.isfinite(objective.ends[:, k]).any())
    return found if found.remixed and found.remixed.isdisjoint(limited) else None
