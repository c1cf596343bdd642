"""Where the peaks are. They are added one at a time, and then traded while that helps.

A new peak goes where the misses pile up, or comes from splitting one that hides a shoulder.
"""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from lsviz.arrays import Matrix
from lsviz.solver.search.peak_descent import CENTRE, HEIGHT, WIDTH, Bands, Trace

Tick = Callable[[], None]

_SLOPES_IN_FULL = 40_000  # Rows × parameters. With more, fewer candidates are tried.
_TRADES = 6
_GAIN = 2.0  # In n·log(cost). A trade that gains less is within the noise.


def cost(bands: Bands) -> float:
    return bands.cost


def quickly(trace: Trace, bands: Bands, count: int, tick: Tick) -> Bands:
    while len(bands) < count:
        tick()
        bands = with_one_more(trace, bands, 1, 5)
    return trace.descend(bands.base, bands.peaks, 20)


def thoroughly(trace: Trace, start: Bands, quick: Bands, tick: Tick) -> Bands:
    """`quick` is what `quickly` made of the start. Among many peaks it is seldom worth growing them again."""
    if len(quick) == len(trace.places):
        return trace.descend(quick.base, quick.peaks, 200, 1e-8)
    found = [quick]
    if is_small(quick):
        while len(start) < len(quick):
            tick()
            start = with_one_more(trace, start, 3, 20)
        found.append(start)
    best = traded(trace, min(found, key=cost), tick)
    return trace.descend(best.base, best.peaks, 200, 1e-8)


def is_small(bands: Bands) -> bool:
    return bands.slopes.size <= _SLOPES_IN_FULL


def with_one_more(trace: Trace, bands: Bands, tries: int, steps: int) -> Bands:
    return min(_with_more(trace, bands, tries, steps), key=cost)


def with_one_fewer(trace: Trace, bands: Bands, tries: int, steps: int) -> Bands:
    return min((without(trace, bands, k, steps) for k in spare_first(trace, bands)[:tries]), key=cost)


def without(trace: Trace, bands: Bands, peak: int, steps: int) -> Bands:
    return trace.descend(*trace.with_heights(np.delete(bands.peaks, peak, axis=0)), steps)


def spare_first(trace: Trace, bands: Bands) -> list[int]:
    """The peaks that may go, starting with the one whose place the others could best take."""
    normal = bands.slopes @ bands.slopes.T
    lengths = np.sqrt(normal.diagonal()) + 1e-100
    inverse = np.linalg.inv(normal / lengths / lengths[:, None] + 1e-9 * np.eye(len(lengths)))
    heights = slice(len(bands.base), len(bands.base) + len(bands))
    losses = (bands.peaks[:, HEIGHT] * lengths[heights]) ** 2 / inverse.diagonal()[heights]
    return [k for k in np.argsort(losses).tolist() if k >= len(trace.places)]


def traded(trace: Trace, bands: Bands, tick: Tick) -> Bands:
    """Adding a peak and then dropping another gets two out of one band, and into the band that needs them."""
    tries, steps = (3, 40) if is_small(bands) else (1, 12)
    bands = trace.descend(bands.base, bands.peaks, 2 * steps, 1e-5)
    for _ in range(_TRADES):
        tick()
        if bands.cost <= trace.exact:
            break
        needed = bands.cost * np.exp(-_GAIN / len(trace.x))
        richer = sorted(_with_more(trace, bands, tries + 1, steps), key=cost)[:tries]
        rivals = (with_one_fewer(trace, each, tries + 1, steps) for each in richer if each.cost < needed)
        better = next((each for each in rivals if each.cost < needed), None)
        if better is None:
            break
        bands = trace.descend(better.base, better.peaks, 2 * steps, 1e-5)
    return bands


def _with_more(trace: Trace, bands: Bands, tries: int, steps: int) -> Iterator[Bands]:
    starts = [*islice(_added(trace, bands), min(tries, 2)), *islice(_split(trace, bands), tries)]
    return (trace.descend(bands.base, peaks, steps) for peaks in starts)


def _added(trace: Trace, bands: Bands) -> Iterator[Matrix]:
    """With a peak on each run of rows whose misses lean furthest one way, best first."""
    x, (low, high) = trace.x, trace.limits[HEIGHT]
    sums, weights = (np.r_[0, np.cumsum(trace.weight * each)] for each in (bands.misses, trace.weight))
    lengths = np.unique(np.geomspace(min(3, len(x) // 6 + 1), max(len(x) // 2, 1), 14).astype(int))
    firsts = np.concatenate([np.arange(0, len(x) - n + 1, n // 6 + 1) for n in lengths])
    ends = np.concatenate([np.arange(n, len(x) + 1, n // 6 + 1) for n in lengths])
    total = np.maximum(weights[ends] - weights[firsts], 1e-100)
    means = np.clip((sums[ends] - sums[firsts]) / total, low, high)
    gains = means**2 * total
    while gains.max() >= 0:
        best = gains.argmax()
        left, right = x[firsts[best]], x[ends[best] - 1]
        peak = [1.3 * means[best], (left + right) / 2, 0.45 * (right - left), 0.5]
        yield np.vstack([bands.peaks, peak])
        gains[(firsts < ends[best]) & (ends > firsts[best])] = -1


def _split(trace: Trace, bands: Bands) -> Iterator[Matrix]:
    """With one peak as two, first the one under which the misses look most lopsided or flat-topped."""
    if not len(bands):
        return
    u = (trace.x - bands.peaks[:, [CENTRE]]) / bands.peaks[:, [WIDTH]]
    square = np.minimum(u * u, 50.0)
    bell = np.exp(-0.7 * square) * trace.weight
    gains = np.zeros(len(bands))
    for wiggle in (bell * u * (square - 1.08), bell * (square * (square - 2.16) + 0.39)):
        gains += (wiggle @ bands.misses) ** 2 / (np.vecdot(wiggle, wiggle) + 1e-100)
    for k in np.argsort(-gains).tolist():
        peaks = np.vstack([bands.peaks, bands.peaks[k]])
        peaks[[k, -1], CENTRE] += np.array([-0.45, 0.45]) * peaks[k, WIDTH]
        peaks[[k, -1]] *= [0.65, 1, 0.75, 1]
        yield peaks
