"""A fit of peaks, read as one row for each peak."""

from typing import NamedTuple

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.statistics import Estimate
from lsviz.arrays import Matrix, Vector
from lsviz.formulas.evaluate import evaluate
from lsviz.models.peaks import AREA, BASELINE, FULL_WIDTH, SHAPES, SHARE, numbered
from lsviz.spec import Peaks


class Peak(NamedTuple):
    group: str | None
    number: int
    centre: Estimate
    height: Estimate
    width: Estimate  # In full, at half height.
    area: Estimate
    share: Estimate | None  # In percent. A lone peak has none.
    mix: Estimate | None  # The Lorentzian share of a pseudo-Voigt.


def is_clear(height: Estimate) -> bool:
    """It takes three errors, since a search finds a bump of two in any noise."""
    return abs(height.value or 0.0) > 3 * (height.stderr or 0.0)


def peak_rows(fit: Fit) -> list[Peak]:
    """Group by group. Empty for another model, or for a fit that has not settled."""
    if not (isinstance(fit.spec.model, Peaks) and fit.model.peaks and fit.outcome.solution.converged):
        return []
    by_group = {
        group: {each.parameter: each for each in fit.estimates if each.group in (group, None)}
        for group in fit.groups or (None,)
    }

    def row(group: str | None, k: int) -> Peak:
        own = by_group[group]
        names = f"centre{k}", f"height{k}", f"{FULL_WIDTH} {k}", f"{AREA} {k}"
        centre, height, width, area = (own[name] for name in names)
        return Peak(group, k, centre, height, width, area, own.get(f"{SHARE} {k}"), own.get(f"mix{k}"))

    return [row(group, k) for group in by_group for k in range(1, fit.model.peaks.count + 1)]


@np.errstate(all="ignore")
def components(fit: Fit, group: str | None, x: Matrix) -> tuple[Matrix, Matrix]:
    """The baseline and each peak's rise over it. `x` has a row for each peak, in the model's units."""
    peaks = fit.model.peaks
    assert peaks
    named = dict(zip(fit.names, fit.values.tolist(), strict=True))
    values = {name: named[fit.problem.groups.name(name, group)] for name in fit.model.names}
    formula = SHAPES[peaks.shape].formula
    rises = [evaluate(numbered(formula, k), {"x": row}, values) for k, row in enumerate(x, 1)]
    base: Vector = np.array([values[name] for name in BASELINE[: peaks.degree + 1]])
    return np.asarray(np.polyval(base[::-1], x - peaks.origin), float), np.array(rises)
