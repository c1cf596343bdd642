"""Find the parameters whose best value is 0 or infinite, so that the number reached means nothing."""

import math
from dataclasses import replace

import numpy as np

from lsviz.arrays import Mask, Vector
from lsviz.formulas import algebra
from lsviz.solver.search.descent import Candidates, descend
from lsviz.solver.search.polish import Point
from lsviz.solver.search.projection import Projection
from lsviz.solver.search.separation import Separation
from lsviz.solver.solution import defined

# Enough doublings to get back among the data from wherever a parameter has run to.
DOUBLINGS = 2.0 ** np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256])
# In powers of ten from 1. No unit makes a value extreme. Overflow stops a search somewhere past the edge,
# depending on y's size, and has surely done so at the brink.
EXTREME, EDGE, BRINK = 60, 270, 302
# A parameter moves with a runaway if it changes by this factor when the runaway doubles or halves.
DRAGGED = 1.35


def decades(values: Vector) -> float:
    """How far from 1 the furthest value is, zeros aside."""
    return float(np.abs(np.log10(np.abs(values[values != 0]))).max(initial=0.0))


def suspects(point: Point, stationary: bool) -> Mask:
    """A cheap first look: a parameter that has run away is not pinned down to within its own size."""
    if not stationary or len(point.singular) < point.free or point.singular.min(initial=1.0) < 1e-6:
        return np.ones(len(point.values), dtype=bool)
    # How far each could move before the sum of squares doubled.
    leeway = np.sqrt(point.cost + 1e10 * point.floor) * np.linalg.norm(
        point.directions / point.singular[:, None], axis=0
    )
    return np.asarray(leeway > 100 * np.abs(point.values))


def at_the_edge(model: Separation, values: dict[str, float], doubtful: bool) -> set[str]:
    """Those that overflow has stopped, with the parameters that drove them there."""
    limit = EDGE if doubtful else BRINK
    found: set[str] = set()
    for name, value in values.items():
        if value and abs(math.log10(abs(value))) > limit:
            found |= {
                name,
                *(algebra.parameters(model.terms[name]) if name in model.terms else model.searched),
            }
    return found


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
        slack = _slack(problem, costs[0])
        rises = costs - costs[0]
        larger, smaller = np.split(np.arange(2, len(batch)), 2)
        growth = 0.0 if step is None else step[index] / searched[index]
        for onward, back, heading in ((larger, smaller, growth), (smaller, larger, -growth)):
            # A fit that is still moving has been stopped by rounding, which blurs its costs too.
            allowance = slack + (1e8 * problem.negligible if heading > 0.3 else 0)
            # Overflow can bar the way on, but then the first step back is free.
            free = rises[onward[0] if np.isfinite(costs[onward[0]]) else back[0]] <= allowance
            dragged = _dragged(problem, batch[back[0]], batch[0]) if free else set()
            # A value that is simply 0 is as good with either sign, and inflates no coefficient.
            plain_zero = onward is smaller and step is None and abs(rises[1]) <= slack and not dragged
            if free and not plain_zero and (rises[back][np.isfinite(costs[back])] > allowance).any():
                ladder = [0, *back]
                searched = batch[ladder[np.argmax(rises[ladder] > slack) - 1]]
                found |= {name} | dragged
                break
    return found, searched


def joint_runaways(problem: Projection, searched: Vector) -> set[str]:
    """Those that can only run away together, as a peak's centre, width and height do on a rising curve.

    The fit lies in a valley. Its freest parameter is doubled and halved, and the others follow.
    """
    solution = problem.solve(searched[None], jacobian=True)
    relative = defined(solution.jacobian[0] * searched[:, None])
    valley = np.linalg.svd(relative, full_matrices=False)[0][:, -1]
    lead = int(np.abs(valley).argmax())
    ends = [_following(problem, searched * factor ** (valley / valley[lead]), lead) for factor in (2.0, 0.5)]
    here, level = _all_values(problem, searched), solution.cost[0] + _slack(problem, solution.cost[0])
    for onward, back in (ends, ends[::-1]):
        there = _all_values(problem, back.best)
        # Overflow bars the way on, if the way back shows that another step would pass the edge.
        barred = 0 < decades(there) < decades(here) and 3 * decades(here) - 2 * decades(there) > EDGE
        if level < back.cost < np.inf and (onward.cost <= level or barred):
            moved = np.abs(np.log(np.abs(here / there))) > np.log(DRAGGED)
            names = np.array([*problem.model.searched, *problem.model.terms])
            return set(names[moved].tolist())
    return set()


def _following(problem: Projection, start: Vector, lead: int) -> Candidates:
    """The best fit with one parameter held where it starts, or at its bound."""
    model, value = problem.model, float(np.clip(start, problem.low, problem.high)[lead])
    held = replace(model, bounds=(*model.bounds, (model.searched[lead], value, value)))
    return descend(Projection(held, problem.sample), start[None], steps=20, tolerance=1e-10)


def _all_values(problem: Projection, searched: Vector) -> Vector:
    values = problem.all_values(searched)
    return np.array([values[name] for name in (*problem.model.searched, *problem.model.terms)])


def _slack(problem: Projection, cost: float) -> float:
    """A rise in the sum of squares that is only rounding."""
    return 1e-9 * cost + problem.negligible


def _dragged(problem: Projection, earlier: Vector, later: Vector) -> set[str]:
    before, after = problem.all_values(earlier), problem.all_values(later)
    return {name for name in problem.model.terms if abs(after[name]) > DRAGGED * abs(before[name])}
