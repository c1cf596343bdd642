"""Frequencies that the data suggest, for even or uneven x. All are in radians for each unit of x."""

import numpy as np

from lsviz.arrays import Matrix, Vector

# Grid points for each cycle of the fastest wave, and for each cycle across the data.
OVERSAMPLING = 4
LARGEST_GRID = 2**22
# The grid points that a batch of periodograms may have between them.
GRID_CELLS = 2**19
PEAKS = 8


def most_cycles(x: Vector) -> float:
    """How many cycles across the data the spacing resolves: Nyquist's limit, by the closer pairs of rows."""
    gaps = np.diff(np.sort(x))
    gaps = np.sort(gaps[gaps > 0])
    if not gaps.size:
        return 1.0
    # Readings repeated moments apart would otherwise put the limit absurdly high.
    return float(min(gaps.sum() / gaps[len(gaps) // 4] / 2, max(4 * len(gaps), 2_000)))


def grid_size(cycles: float) -> int:
    return min(LARGEST_GRID, 2 ** int(np.ceil(np.log2(2 * OVERSAMPLING * max(cycles, 8)))))


def strongest(x: Vector, signals: Matrix, cycles: float, count: int = PEAKS) -> tuple[Matrix, Matrix]:
    """The frequencies and powers of the highest peaks in each signal's periodogram, highest first.

    Each value is shared between its two neighbours on a fine even grid, so that an FFT serves uneven x.
    A complex signal has negative frequencies too.
    """
    size = grid_size(cycles)
    span = np.ptp(x)
    place = (x - x.min()) * (size / OVERSAMPLING / span)
    cell = place.astype(np.intp)
    cells = (cell + size * np.arange(len(signals))[:, None]).ravel()
    grid = np.zeros(len(signals) * size, dtype=signals.dtype)
    np.add.at(grid, cells, (signals * (1 - (place - cell))).ravel())
    np.add.at(grid, cells + 1, (signals * (place - cell)).ravel())

    two_sided = np.iscomplexobj(signals)
    top = int(min(OVERSAMPLING * cycles, size // 2 - 2)) + 1
    bins = np.arange(-top if two_sided else 0, top + 1)
    transform = np.fft.fft if two_sided else np.fft.rfft
    power = np.abs(transform(grid.reshape(-1, size))[:, bins]) ** 2
    middle = power[:, 1:-1]
    peaks = np.where((middle >= power[:, :-2]) & (middle >= power[:, 2:]), middle, 0.0)
    order = np.argsort(-peaks, axis=1)[:, :count] if count > 1 else peaks.argmax(axis=1, keepdims=True)
    return bins[order + 1] * (2 * np.pi / OVERSAMPLING / span), np.take_along_axis(peaks, order, axis=1)


def sampling_rate(x: Vector) -> tuple[float, float]:
    """The frequency at which the rows recur, and how regularly, from 0 (at random) to 1 (evenly)."""
    x = np.unique(x)
    if len(x) < 3 or not np.isfinite(x).all():
        return np.inf, 0.0
    gaps = np.diff(x)
    # The rows may fill every place on their lattice, leave some out, or come in bursts.
    usual, wide = np.median(gaps), np.median(gaps[gaps >= 0.999 * gaps.mean()])
    counts = np.array([len(gaps), np.round(gaps / usual).sum(), np.round(gaps / wide).sum()])
    rates = 2 * np.pi * counts / gaps.sum()
    regularity = np.abs(np.exp(1j * rates[:, None] * (x - x[0])).mean(axis=1))
    slowest = np.argmin(np.where(regularity >= 0.95 * regularity.max(), rates, np.inf))
    return float(rates[slowest]), float(regularity[slowest])
