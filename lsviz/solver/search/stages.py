"""From nothing to near the best values: search on a few hundred points, then refine on more."""

import numpy as np

from lsviz.arrays import Progress, Vector
from lsviz.solver.search.aliases import lowest_aliases
from lsviz.solver.search.breaks import place_breaks
from lsviz.solver.search.conventions import conventional
from lsviz.solver.search.descent import Candidates, descend
from lsviz.solver.search.exploration import SAME, Explorer
from lsviz.solver.search.parts import JUMPS, WAVES, applies
from lsviz.solver.search.projection import Projection
from lsviz.solver.search.sample import Sample, has_pattern
from lsviz.solver.search.separation import Separation

COARSE_ROWS = 300
# A subset says less than as many means do.
COARSE_SUBSET_ROWS = 500
DETAIL_ROWS = 2**14
# Up to this many rows, a round of the search on all of them is affordable.
SEARCHABLE_ROWS = 3_000
FINALISTS = 4


def search(model: Separation, sample: Sample, held: Vector, progress: Progress) -> dict[str, float]:
    """Values for every parameter. `held` has the user's starts for the searched ones, and otherwise NaN."""
    detail = Projection(model, sample.thinned(DETAIL_ROWS).in_order())
    if not model.searched:
        return detail.all_values(held)
    coarse = _coarse(detail)
    found = _best(coarse, detail, held, progress)
    if len(sample) > DETAIL_ROWS and _has_waves(model) and not _explains(detail, found.cost):
        # The wave may be too fast or too faint for a subset to show.
        detail = Projection(model, sample.in_order())
        found = _best(coarse, detail, held, progress)

    searched = lowest_aliases(detail, found.best, held)
    searched = descend(
        detail, searched[None], steps=150, tolerance=1e-6 if len(sample) > DETAIL_ROWS else 1e-10
    ).best
    searched = conventional(coarse, searched, held)
    if len(sample) > len(detail.sample) and any(applies(piece, JUMPS) for piece in model.pieces):
        detail = Projection(model, sample)
        searched = place_breaks(detail, searched, reach=4 * len(sample) // DETAIL_ROWS)
    return detail.all_values(searched)


def _coarse(detail: Projection) -> Projection:
    model, sample = detail.model, detail.sample
    if len(sample) <= COARSE_SUBSET_ROWS:
        return detail
    # Means of neighbours would smooth a wave away, and make no sense across several columns.
    if _has_waves(model) or len(sample.columns) > 1:
        return Projection(model, sample.thinned(COARSE_SUBSET_ROWS))
    return Projection(model, sample.averaged(COARSE_ROWS))


def _best(coarse: Projection, detail: Projection, held: Vector, progress: Progress) -> Candidates:
    found = Explorer(coarse, detail, held).explore(progress)
    if coarse is detail:
        return found
    # Minima that a few rows rank closely may change places on more.
    distinct = np.diff(found.costs, prepend=0.0) > SAME * found.costs
    close = found.costs <= 1.2 * found.cost + coarse.negligible
    finalists = np.vstack([found.best, found.batch[1:][(distinct & close)[1:]]])[:FINALISTS]
    found = descend(detail, finalists, steps=20)
    searched = place_breaks(detail, found.best, reach=8 * len(detail.sample) // len(coarse.sample))
    found = Candidates(searched[None], detail.costs(searched[None]))
    affordable = len(detail.sample) <= SEARCHABLE_ROWS and np.isnan(held).sum() > 1
    if affordable and has_pattern(detail.residuals(searched)) and not has_pattern(coarse.residuals(searched)):
        # Something is too narrow to show among the coarse points.
        return Explorer(detail, detail, held).again(found)
    return found


def _has_waves(model: Separation) -> bool:
    return any(applies(piece, WAVES) for piece in model.pieces)


def _explains(problem: Projection, cost: float) -> bool:
    """Whether the fit beats the baseline by more than the best of many frequencies would by chance."""
    return cost < problem.baseline_cost * (1 - 50 / len(problem.sample))
