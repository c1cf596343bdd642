"""Whether data call for peaks, and which of a fit's peaks they do not call for."""

from collections.abc import Sequence

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.peak_table import is_clear
from lsviz.analysis.sentences.subjects import subject_of_x
from lsviz.arrays import Vector
from lsviz.models.curves import CURVES
from lsviz.models.peaks import NUMBERED
from lsviz.spec import MOST_PEAKS, Curve, Peaks

_FEWEST_ROWS = 50
# The strips that the points are averaged in, the least skewness, and the level that a peak passes, as a share
# of the tallest. The second is for narrow lines of very unequal height, as in diffraction.
_LOOKS = ((400, 0.5, 0.3), (4_000, 3.0, 0.08))
_SMOOTH = 0.7  # The correlation of neighbours, which wild readings lack.


def spare_peaks(fit: Fit) -> list[tuple[str, str]]:
    """The number of each, and its group as a name ends in it."""
    found = ((NUMBERED.fullmatch(each.name), each) for each in fit.estimates[: len(fit.names)])
    return [
        (name[2], name[3] or "")
        for name, each in found
        if name and name[1] == "height" and not is_clear(each)
    ]


def unexplained(fit: Fit, names: Sequence[str]) -> list[str]:
    """Of parameters in trouble, without a spare peak's, or the mix of one that is wholly of one shape."""
    spare, found = spare_peaks(fit), zip(names, map(NUMBERED.fullmatch, names), strict=True)
    return [name for name, of in found if not (of and (of[1] == "mix" or (of[2], of[3] or "") in spare))]


def calls_for_peaks(fit: Fit) -> bool:
    """For a fit that leaves a pattern: it is of a few peaks, its x is a spectrum's, or several stand out."""
    x, model = fit.problem.sample.lone_x, fit.spec.model
    if not x or fit.n < _FEWEST_ROWS or isinstance(model, Peaks) or fit.dates:
        return False
    if (isinstance(model, Curve) and CURVES[model.name].peaks[0]) or subject_of_x(fit) == "spectrum":
        return True
    places, at, counts = np.unique(x.values, return_inverse=True, return_counts=True)
    means = np.bincount(at, fit.observed) / counts  # Or the scatter of replicates would pass for peaks.
    return places.size >= _FEWEST_ROWS and any(_stand_out(places, means, *look) for look in _LOOKS)


def _stand_out(x: Vector, y: Vector, strips: int, lopsided: float, level: float) -> bool:
    edges = np.unique(np.linspace(0, x.size, strips, endpoint=False).astype(int))
    sizes = np.diff(edges, append=x.size)
    at, y = (np.add.reduceat(each, edges) / sizes for each in (x, y))
    at, y = at - at.mean(), y - y.mean()
    y -= at * (at @ y) / (at @ at)
    y /= y.std() or 1.0
    skew = np.mean(y**3)
    y *= np.sign(skew)
    # A peak counts when it has risen past one level from under a lower one, so that noise adds none.
    is_high = y[(y > level * y.max()) | (y < level / 2 * y.max())] > level * y.max()
    count = np.count_nonzero(is_high[1:-1] & ~is_high[:-2]) - is_high[-1]
    return bool(abs(skew) > lopsided and np.mean(y[1:] * y[:-1]) > _SMOOTH and 2 <= count <= MOST_PEAKS)
