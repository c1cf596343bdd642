"""Choose among frequencies that the rows can hardly tell apart: the lowest, unless there is evidence."""

import numpy as np

from lsviz.arrays import Vector
from lsviz.formulas.evaluate import evaluate
from lsviz.solver.search import spectrum
from lsviz.solver.search.descent import descend
from lsviz.solver.search.draws import degree
from lsviz.solver.search.projection import Projection
from lsviz.solver.search.roles import Role, plan

# A higher alias has to lower the sum of squares by this many residual variances. Chance does that at
# most Φ(−√12) of the time, about once in 4,000.
EVIDENCE = 12
# Multiples of the sampling rate, nearest first.
FOLDS = np.array([0, 1, -1, 2, -2, 3, -3])
# Rows at random x have no Nyquist limit. A small table of them is searched up to this many cycles.
FAST_CYCLES = 4_000


def lowest_aliases(problem: Projection, searched: Vector, held: Vector) -> Vector:
    """Each frequency at its lowest alias, unless a higher one fits significantly better."""
    model, sample = problem.model, problem.sample
    for site in plan(model):
        index = model.searched.index(site.name)
        if site.role is not Role.FREQUENCY or not np.isnan(held[index]):
            continue
        params = dict(zip(model.searched, searched.tolist(), strict=True))
        ratios, tolerated = _rivals(problem, searched, evaluate(site.part, sample.columns, params))
        if not ratios.size:
            continue
        power = degree(site.part, site.name, sample.columns, params)
        batch = np.tile(searched, (len(ratios), 1))
        batch[:, index] *= np.sign(ratios) * np.abs(ratios) ** (1 / power)
        found = descend(problem, np.vstack([searched, batch]), steps=12, patient=True)
        plausible = found.batch[found.costs <= found.cost * tolerated + problem.negligible]
        searched = plausible[np.argmin(np.abs(plausible[:, index]) ** power)] if len(plausible) else searched
    return searched


def _rivals(problem: Projection, searched: Vector, angle: Vector) -> tuple[Vector, float]:
    """Other frequencies as multiples of the present one, and by what factor a lower one may fit worse."""
    spare = max(len(angle) - len(searched) - len(problem.model.terms), 1)
    rate, regularity = spectrum.sampling_rate(angle)
    if regularity > 1 - 1e-9:
        return 1 - rate * (np.round(1 / rate) + FOLDS[: int(rate < 2)]), 1 + EVIDENCE / spare
    if regularity > 0.3 + 1 / np.sqrt(len(angle)):
        return 1 - rate * (np.round(1 / rate) + FOLDS), 1 + EVIDENCE / spare

    residuals = problem.residuals(searched)
    if regularity > 0 and len(angle) < FAST_CYCLES / 2 and residuals @ residuals > problem.baseline_cost / 10:
        # The best of so many frequencies gains this factor by chance about once in 1,000 tables.
        tolerated = (1e4 * FAST_CYCLES) ** (2 / spare)
        signals = np.array([residuals, problem.baseline_residuals]) * problem.sample.weight
        return spectrum.strongest(angle, signals, FAST_CYCLES, 4)[0].ravel(), tolerated
    return np.zeros(0), 1.0
