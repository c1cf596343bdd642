"""How many peaks the data show: each must gain more than the best of many bumps would gain on noise."""

import math
from itertools import islice

import numpy as np

from lsviz.solver.search.peak_descent import CENTRE, HEIGHT, WIDTH, Bands, Trace
from lsviz.solver.search.peak_search import (
    Tick,
    is_small,
    spare_first,
    traded,
    with_one_fewer,
    with_one_more,
    without,
)

# No real line has just the model's shape. Misses under this share of the data's range earn no peak.
_FAITHFUL = 5e-4
_ROWS_PER_PEAK = 6
_TRIED = 6
_OUT_OF_SHAPE = 0.035  # Of a peak's height: how far its own shape may be from the model's.
_REACH = 4.0  # In half widths: how far from its centre that holds.


def price(trace: Trace) -> float:
    """Of one parameter, in n·log(cost). It is BIC's, and a little more for the choice of place."""
    return math.log(len(trace.x)) + 1


def independence(bands: Bands) -> float:
    """The share of the misses that are news. A spectrum that was smoothed has few, and each looks a peak."""
    misses = bands.misses
    alike = float(np.clip(misses[1:] @ misses[:-1] / (bands.cost or 1.0), 0, 0.95))
    return (1 - alike) / (1 + alike)


def score(trace: Trace, bands: Bands, share: float) -> float:
    """Lower is better. `share` is an `independence`, and must be the same for fits that are compared."""
    floor = float(np.sum((_FAITHFUL * np.ptp(trace.y) * trace.weight) ** 2)) + 1e-300
    # One whose top is not in the data is more likely a bend in the baseline, so it pays twice.
    unseen = np.count_nonzero(np.abs(bands.peaks[:, CENTRE] - trace.x[[0, -1]].mean()) > np.ptp(trace.x) / 2)
    parameters = len(bands.slopes) + trace.size * int(unseen)
    return share * len(trace.x) * math.log(bands.cost + floor) + price(trace) * parameters


def counted(trace: Trace, bands: Bands, most: int, tick: Tick) -> Bands:
    """With at least one peak, and as many more or fewer than it has as earn their place."""
    most = max(min(most, len(trace.x) // _ROWS_PER_PEAK), 1)
    path = [bands] if len(bands) else []
    while len(bands) < most:
        tick()
        richer = with_one_more(trace, bands, *((2, 20) if is_small(bands) else (1, 6)))
        path.append(richer)
        if bands.cost - richer.cost < trace.size * price(trace) * _noise(trace, richer):
            break
        bands = richer
    share = independence(path[-1])
    best = min(path, key=lambda each: score(trace, each, share))
    # A peak that was added early may only have stood in for those that came later.
    best = traded(trace, best, tick) if is_small(best) else best
    while len(best) > max(len(trace.places), 1):
        fewer = with_one_fewer(trace, best, *((3, 40) if is_small(best) else (1, 12)))
        if score(trace, fewer, share) > score(trace, best, share):
            break
        best = fewer
    return best


def unpatched(trace: Trace, rich: Bands, tick: Tick) -> Bands:
    """Without the peaks that only mend another's shape, which in clean data can be ever so significant."""
    noise = math.sqrt(_noise(trace, rich))

    def is_near(bands: Bands) -> bool:
        height, centre, width = bands.peaks.T[[HEIGHT, CENTRE, WIDTH], :, None]
        nearby = (np.abs(height) / (1 + ((trace.x - centre) / (_REACH * width)) ** 2)).max(axis=0)
        return bool(
            (np.abs(bands.misses - rich.misses) < _OUT_OF_SHAPE * nearby * trace.weight + noise).all()
        )

    bands = rich
    while len(bands) > 1:
        tick()
        centre, width = bands.peaks.T[[CENTRE, WIDTH]]
        has_company = (np.abs(centre - centre[:, None]) < 1.5 * (width + width[:, None])).sum(axis=1) > 1
        fewer = (without(trace, bands, k, 20) for k in spare_first(trace, bands) if has_company[k])
        if (found := next(filter(is_near, islice(fewer, _TRIED)), None)) is None:
            break
        bands = found
    return bands


def _noise(trace: Trace, bands: Bands) -> float:
    """A miss's variance, from the steps between neighbours, which peaks not yet found hardly swell."""
    floor = float(np.mean((_FAITHFUL * np.ptp(trace.y) * trace.weight) ** 2))
    return float(np.mean(np.diff(bands.misses) ** 2)) / 2 + floor
