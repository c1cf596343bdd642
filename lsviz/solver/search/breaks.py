"""Place jumps and corners by trying the gaps between rows, since their slopes do not point the way."""

import numpy as np

from lsviz.arrays import Vector
from lsviz.formulas.evaluate import evaluate
from lsviz.solver.search.descent import Candidates, descend
from lsviz.solver.search.projection import Projection
from lsviz.solver.search.roles import Role, plan

# Candidates × rows in one look. A large table is scanned coarsely, then more finely around the best.
SCAN_CELLS = 100_000


def place_breaks(problem: Projection, searched: Vector, reach: int) -> Vector:
    """Move each break in turn to the best gap within `reach` gaps of where it is."""
    model = problem.model
    for site in plan(model):
        if site.role is not Role.BREAK:
            continue
        index = model.searched.index(site.name)
        params = dict(zip(model.searched, searched.tolist(), strict=True)) | {site.name: 1.0}
        rest, unit = (evaluate(part, problem.sample.columns, params) for part in (site.rest, site.part))
        crossings = np.unique(-rest / unit)
        gaps = (crossings[1:] + crossings[:-1]) / 2
        gaps = gaps[(gaps >= problem.low[index]) & (gaps <= problem.high[index])]
        if gaps.size:
            scanned = _scan(problem, searched, index, gaps, reach)
            # On a tie the gap's middle wins, as the fairest place for a jump.
            found = descend(problem, np.vstack([scanned.batch[:4], searched]), steps=8)
            searched = found.best
    return searched


def _scan(problem: Projection, searched: Vector, index: int, gaps: Vector, reach: int) -> Candidates:
    count = max(9, SCAN_CELLS // len(problem.sample))
    while True:
        centre = int(np.searchsorted(gaps, searched[index]))
        first, last = max(centre - reach, 0), min(centre + reach, len(gaps) - 1)
        places = np.unique(np.linspace(first, last, count).round().astype(np.intp))
        batch = np.tile(searched, (len(places), 1))
        batch[:, index] = gaps[places]
        scanned = Candidates.ranked(batch, problem.costs(batch))
        if last - first < count:
            return scanned
        searched, reach = scanned.best, -((first - last) // (count - 1))
