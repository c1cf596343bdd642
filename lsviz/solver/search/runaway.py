"""Find the parameters whose best value is 0 or infinite, so that the number reached means nothing."""

import numpy as np

from lsviz.arrays import Mask, Vector
from lsviz.solver.search.polish import Point
from lsviz.solver.search.projection import Projection

# Enough doublings to get back among the data from wherever a parameter has run to.
DOUBLINGS = 2.0 ** np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256])


def suspects(point: Point, stationary: bool) -> Mask:
    """A cheap first look: a parameter that has run away is not pinned down to within its own size."""
    if not stationary or len(point.singular) < point.free or point.singular.min(initial=1.0) < 1e-6:
        return np.ones(len(point.values), dtype=bool)
    # How far each could move before the sum of squares doubled.
    leeway = np.sqrt(point.cost + 1e10 * point.floor) * np.linalg.norm(
        point.directions / point.singular[:, None], axis=0
    )
    return np.asarray(leeway > 100 * np.abs(point.values))


def runaways(
    problem: Projection, searched: Vector, suspected: list[str], step: Vector | None
) -> tuple[set[str], Vector]:
    """Those for which going on costs nothing while going back does, with the coefficients that they drag.

    `step` is where Gauss–Newton would still go, if the fit has not come to rest. Also returns `searched`
    with each runaway brought back as far as the curve allows, away from the edge of overflow.
    """
    found: set[str] = set()
    for index, name in enumerate(problem.model.searched):
        if name not in suspected or searched[index] in (0, problem.low[index], problem.high[index]):
            continue
        batch = np.tile(searched, (2 * len(DOUBLINGS) + 2, 1))
        batch[:, index] *= [1, -1, *DOUBLINGS, *1 / DOUBLINGS]
        costs = problem.costs(batch)
        slack = 1e-9 * costs[0] + problem.negligible
        rises = costs - costs[0]
        larger, smaller = np.split(np.arange(2, len(batch)), 2)
        growth = 0.0 if step is None else step[index] / searched[index]
        for onward, back, heading in ((larger, smaller, growth), (smaller, larger, -growth)):
            # A fit that is still moving has been stopped by rounding, which blurs its costs too.
            allowance = slack + (1e8 * problem.negligible if heading > 0.3 else 0)
            # Overflow can bar the way on, but then the first step back is free.
            free = rises[onward[0] if np.isfinite(costs[onward[0]]) else back[0]] <= allowance
            # A value that is simply 0 is as good with either sign.
            plain_zero = onward is smaller and step is None and abs(rises[1]) <= slack
            if free and not plain_zero and (rises[back][np.isfinite(costs[back])] > allowance).any():
                ladder = [0, *back]
                searched = batch[ladder[np.argmax(rises[ladder] > slack) - 1]]
                found |= {name} | _dragged(problem, batch[back[0]], batch[0])
                break
    return found, searched


def _dragged(problem: Projection, earlier: Vector, later: Vector) -> set[str]:
    before, after = problem.all_values(earlier), problem.all_values(later)
    return {name for name in problem.model.terms if abs(after[name]) > 1.5 * abs(before[name])}
