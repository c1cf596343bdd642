"""Whether data call for Peaks, judged without a search."""

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.models.curves import CURVES
from lsviz.spec import MOST_PEAKS, Curve, Peaks

_FEWEST_ROWS = 50
_STRIPS = 400
_LOPSIDED = 0.5  # In skewness.
_SMOOTH = 0.7  # The correlation of neighbours, which wild readings lack.


def calls_for_peaks(fit: Fit) -> bool:
    """For a fit that leaves a pattern: it is already of a few peaks, or several stand out from a line."""
    x, model = fit.problem.sample.lone_x, fit.spec.model
    if not x or fit.n < _FEWEST_ROWS or isinstance(model, Peaks) or fit.dates:
        return False
    if isinstance(model, Curve) and CURVES[model.name].peaks[0]:
        return True
    order = np.argsort(x.values)
    edges = np.unique(np.linspace(0, fit.n, _STRIPS, endpoint=False).astype(int))
    sizes = np.diff(edges, append=fit.n)
    at, y = (np.add.reduceat(each[order], edges) / sizes for each in (x.values, fit.observed))
    at, y = at - at.mean(), y - y.mean()
    y -= at * (at @ y) / (at @ at)
    y /= y.std() or 1.0
    skew = np.mean(y**3)
    y *= np.sign(skew)
    # A peak counts when it has risen past one level from under a lower one, so that noise adds none.
    is_high = y[(y > 0.3 * y.max()) | (y < 0.15 * y.max())] > 0.3 * y.max()
    count = np.count_nonzero(is_high[1:-1] & ~is_high[:-2]) - is_high[-1]
    return bool(abs(skew) > _LOPSIDED and np.mean(y[1:] * y[:-1]) > _SMOOTH and 2 <= count <= MOST_PEAKS)
