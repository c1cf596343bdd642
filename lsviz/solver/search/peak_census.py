"""How many peaks the data show: each must gain more than the best of many bumps would gain on noise."""

import math

import numpy as np

from lsviz.solver.search.peak_descent import Bands, Trace
from lsviz.solver.search.peak_search import Tick, is_small, traded, with_one_fewer, with_one_more

# No real line has just the model's shape. Misses under this share of the data's range earn no peak.
_FAITHFUL = 5e-4
_ROWS_PER_PEAK = 6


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
    return share * len(trace.x) * math.log(bands.cost + floor) + price(trace) * len(bands.slopes)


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


def _noise(trace: Trace, bands: Bands) -> float:
    """A miss's variance, from the steps between neighbours, which peaks not yet found hardly swell."""
    floor = float(np.mean((_FAITHFUL * np.ptp(trace.y) * trace.weight) ** 2))
    return float(np.mean(np.diff(bands.misses) ** 2)) / 2 + floor
