"""Of the values that draw the same curve, choose those that people expect.

No symmetry is known in advance. Signs are flipped, components swapped and phases turned, and a change is
kept if it leaves the curve as it was and looks more usual.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from lsviz.arrays import Matrix, Vector
from lsviz.formulas.evaluate import evaluate
from lsviz.solver.search.draws import degree
from lsviz.solver.search.projection import Projection
from lsviz.solver.search.roles import Role, Site, plan
from lsviz.solver.search.sample import squares


def conventional(problem: Projection, searched: Vector, held: Vector) -> Vector:
    """Positive widths, rates and amplitudes, phases within ±π, and like components in rising order.

    Parameters that are not NaN in `held` stay as they are: the user chose them.
    """
    by_name = {site.name: site for site in plan(problem.model)}
    sites = [by_name[name] for name in problem.model.searched]
    for _ in range(3 * len(sites)):
        batch = np.array([searched, *_rearrangements(problem, sites, searched)])
        batch = np.vstack([batch, *_turned(problem, sites, batch)])
        allowed = (batch >= problem.low) & (batch <= problem.high) & (np.isnan(held) | (batch == searched))
        batch = batch[allowed.all(axis=1)]
        if len(batch) < 2:
            break
        solution = problem.solve(batch)
        same = squares(solution.residuals - solution.residuals[0]) <= problem.negligible
        oddness = _oddness(problem, sites, batch, solution.coefficients)
        choice = np.lexsort([*reversed(oddness), ~same])[0]
        if choice == 0:
            break
        searched = batch[choice]
    return searched


def _rearrangements(problem: Projection, sites: list[Site], searched: Vector) -> Iterator[Vector]:
    components = problem.model.components
    pairs = dict.fromkeys(pair for group in components for pair in combinations(group, 2))
    for flipped in [*([index] for index in range(len(sites))), *map(list, pairs), *components]:
        changed = searched.copy()
        changed[flipped] *= -1
        yield changed
    swaps = [(a, b) for a, b in combinations(components, 2) if len(a) == len(b)]
    swaps += [([a], [b]) for a, b in pairs if sites[a].role is sites[b].role]
    for first, second in swaps:
        changed = searched.copy()
        changed[first + second] = searched[second + first]
        yield changed


def _turned(problem: Projection, sites: list[Site], batch: Matrix) -> Iterator[Matrix]:
    """With one phase brought within ±π, by whole turns or by an odd number of half turns."""
    for index, site in enumerate(sites):
        if site.role is Role.PHASE:
            angle = _angle(problem, site, batch)
            for shift in (np.pi, 0.0):
                turned = batch.copy()
                turned[:, index] *= ((angle + shift) % (2 * np.pi) - np.pi) / angle
                yield turned


def _angle(problem: Projection, site: Site, batch: Matrix) -> Vector:
    return evaluate(site.part, {}, dict(zip(problem.model.searched, batch.T, strict=True)))


def _oddness(problem: Projection, sites: list[Site], batch: Matrix, coefficients: Matrix) -> list[Vector]:
    """What to sort the candidates by, weightiest first."""
    model = problem.model
    waves = {name for phase in model.phases for name in (phase.name, phase.amplitude)}
    signed = [site.role is not Role.PHASE for site in sites]
    return [
        (batch[:, signed] < 0).sum(axis=1),
        (coefficients[:, [name not in waves for name in problem.moving]] < 0).sum(axis=1),
        *(_rank(problem, sites, group, batch) for group in model.components),
        *(np.abs(_angle(problem, site, batch)).round(9) for site in sites if site.role is Role.PHASE),
    ]


def _rank(problem: Projection, sites: list[Site], group: list[int], batch: Matrix) -> Vector:
    """What orders a component among its like: its frequency, its position, or else its first parameter."""
    index = min(group, key=lambda at: sites[at].role not in (Role.FREQUENCY, Role.POSITION, Role.BREAK))
    site = sites[index]
    if site.role is not Role.FREQUENCY:
        return batch[:, index]
    params = dict(zip(problem.model.searched, batch[0].tolist(), strict=True))
    return np.asarray(np.abs(batch[:, index]) ** degree(site.part, site.name, problem.sample.columns, params))
