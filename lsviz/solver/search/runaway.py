"""Find the parameters whose best value is 0 or infinite, so that the number reached means nothing."""

import numpy as np

from lsviz.arrays import Mask, Vector
from lsviz.solver.search.polish import Point
from lsviz.solver.search.projection import Projection

# Enough doublings to get back among the data from wherever a parameter has run to.
RETREAT = 2.0 ** np.array([1, 2, 4, 8, 16, 32, 64, 128, 256])


def suspects(point: Point, stationary: bool) -> Mask:
    """A cheap first look: a parameter that has run away is not pinned down to within its own size."""
    if not stationary or len(point.singular) < point.free or point.singular.min(initial=1.0) < 1e-6:
        return np.ones(len(point.values), dtype=bool)
    # How far each could move before the sum of squares doubled.
    leeway = np.sqrt(point.cost) * np.linalg.norm(point.directions / point.singular[:, None], axis=0)
    return np.asarray(leeway > 100 * np.abs(point.values))


def runaways(problem: Projection, searched: Vector, suspected: list[str], step: Vector | None) -> set[str]:
    """Those for which going on costs nothing while going back does, with the coefficients that they drag.

    `step` is where Gauss–Newton would still go, if the fit has not come to rest.
    """
    found: set[str] = set()
    for index, name in enumerate(problem.model.searched):
        if name not in suspected or searched[index] in (0, problem.low[index], problem.high[index]):
            continue
        for onward in (2.0, 0.5):
            growth = 0.0 if step is None else step[index] / searched[index]
            if step is not None and not growth * np.log2(onward) > 0.3:
                continue
            batch = np.tile(searched, (len(RETREAT) + 3, 1))
            batch[:, index] *= [1, onward, -1, *RETREAT ** -np.log2(onward)]
            here, further, mirrored, *back = problem.costs(batch)
            # A fit that is still moving has been stopped by rounding, which blurs its costs too.
            slack = 1e-8 * here + problem.negligible * (1 if step is None else 1e8)
            # A value that is simply 0 is as good with either sign.
            plain_zero = onward < 1 and step is None and abs(mirrored - here) <= slack
            if further <= here + slack < max(back) and not plain_zero:
                found |= {name} | _dragged(problem, batch[0], batch[1])
    return found


def _dragged(problem: Projection, here: Vector, further: Vector) -> set[str]:
    before, after = problem.all_values(here), problem.all_values(further)
    return {name for name in problem.model.terms if abs(after[name]) > 1.5 * abs(before[name])}
