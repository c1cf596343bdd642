"""Choose among the frequencies that regularly spaced rows can hardly tell apart."""

import numpy as np

from lsviz.arrays import Vector
from lsviz.formulas.evaluate import evaluate
from lsviz.solver.search.descent import descend
from lsviz.solver.search.draws import degree
from lsviz.solver.search.projection import Projection
from lsviz.solver.search.roles import Role, plan
from lsviz.solver.search.spectrum import sampling_rate

# A higher alias has to lower the sum of squares by this many residual variances. Chance does that at
# most Φ(−√12) of the time, about once in 4,000.
EVIDENCE = 12
# Multiples of the sampling rate, nearest first.
FOLDS = np.array([0, 1, -1, 2, -2, 3, -3])


def lowest_aliases(problem: Projection, searched: Vector, held: Vector) -> Vector:
    """Each frequency at its lowest alias, unless a higher one fits significantly better."""
    model, sample = problem.model, problem.sample
    for site in plan(model):
        index = model.searched.index(site.name)
        if site.role is not Role.FREQUENCY or not np.isnan(held[index]):
            continue
        params = dict(zip(model.searched, searched.tolist(), strict=True))
        # Measured along the wave's own angle, its present frequency is 1.
        rate, regularity = sampling_rate(evaluate(site.part, sample.columns, params))
        even = regularity > 1 - 1e-9
        if not regularity > 0.3 or (even and rate >= 2):
            continue
        ratios = 1 - rate * (np.round(1 / rate) + FOLDS[: 1 if even else None])
        power = degree(site.part, site.name, sample.columns, params)
        batch = np.tile(searched, (len(ratios), 1))
        batch[:, index] *= np.sign(ratios) * np.abs(ratios) ** (1 / power)

        found = descend(problem, np.vstack([searched, batch]), steps=12, patient=True)
        spare = max(len(sample) - len(model.searched) - len(model.terms), 1)
        plausible = found.batch[found.costs <= found.cost * (1 + EVIDENCE / spare) + problem.negligible]
        searched = plausible[np.argmin(np.abs(plausible[:, index]) ** power)]
    return searched
