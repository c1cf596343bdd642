"""The covariance of a least-squares fit whose noise is uneven or correlated.

With an orthonormal basis Q for the ways in which the curve can move, and noise of covariance Ω, the fit's
coordinates have covariance QᵀΩQ. A fan makes Ω diagonal along some column, and runs make it diagonal in a
cosine transform, so both come down to a variance for each of a few dozen cells. Many shapes for those
variances are averaged by restricted likelihood. How much they disagree gives Satterthwaite's degrees of
freedom: that is a "doubt", a stack of a covariance and of the ways in which it may be out by one σ.

Exported scripts hold these functions' source, so they use nothing but NumPy and each other.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lsviz.arrays import Matrix, Rows, Vector


def order_along(x: Vector, y: Vector, series: Rows) -> Rows:
    """Repeats at one x are shuffled, in the same way however they were listed."""
    order = np.argsort(x)
    same = np.diff(x[order]) == 0
    tied = np.append(same, False) | np.append(False, same)
    rows = order[tied]
    rows = rows[np.lexsort((y[rows], x[rows]))][_shuffled(len(rows))]
    order[tied] = rows[np.argsort(x[rows], kind="stable")]
    return order[np.argsort(series[order], kind="stable")]


@lru_cache(1)  # Making the generator takes longer than all the rest for a short table.
def _shuffled(n: int) -> Rows:
    return np.random.default_rng(0).permutation(n)


def own_axes(block: Matrix, most: int) -> Matrix:
    """The directions, at most so many, in which these rows of a basis can move."""
    probes = np.random.default_rng(0).normal(size=(block.shape[1], most + 2))
    axes, sizes, _ = np.linalg.svd(block.T @ (block @ probes), full_matrices=False)
    return np.asarray(axes[:, sizes > 1e-6 * sizes[0]])


def extents(values: Vector, series: Rows) -> tuple[Vector, Vector]:
    """The least and the greatest in each series."""
    low, high = np.full(series.max() + 1, np.inf), np.full(series.max() + 1, -np.inf)
    np.minimum.at(low, series, values)
    np.maximum.at(high, series, values)
    return low, high


def shares(values: Vector, series: Rows, ends: tuple[Vector, Vector]) -> Vector:
    """From 0 to 1 between the ends for each row's series."""
    low, high = ends
    return (values - low[series]) / np.where(high > low, high - low, np.inf)[series]


def tamed(misses: Vector, limit: float, basis: Matrix, variance: float) -> Vector:
    """A robust fit's misses, with the outliers cut back, and scaled to the variance that the fit feels."""
    misses = np.clip(misses, -limit, limit)
    misses = misses - basis @ (misses @ basis)
    return np.asarray(misses * np.sqrt(variance * (len(misses) - basis.shape[1]) / (misses @ misses)))


def cells_of(places: Vector) -> Rows:
    """A cell for each whole number that any place rounds down to, numbered from 0."""
    whole = places.astype(np.intp)
    return np.asarray((np.cumsum(np.bincount(whole) > 0) - 1)[whole])


def cell_products(rows: Matrix, cells: Rows) -> Matrix:
    """The columns' inner products within each cell. Cells are numbered from 0."""
    if (cells[1:] < cells[:-1]).any():
        order = np.argsort(cells.astype(np.int16), kind="stable")  # Short integers sort in linear time.
        rows = rows.take(order, axis=0)
    parts = np.split(rows, np.cumsum(np.bincount(cells))[:-1])
    return np.array([part.T @ part for part in parts])


def weigh_shapes(rows: Matrix, cells: Rows, shapes: Matrix, prior: Vector) -> tuple[Vector, Matrix]:
    """The weights of the likely shapes of log variances, and those shapes at their best levels.

    The last column of `rows` holds the misses, and the others the basis.
    """
    width, counts = rows.shape[1], np.bincount(cells)
    precisions = np.negative(shapes[:, : len(counts)])
    scores = precisions @ counts / 2
    products = np.tensordot(np.exp(precisions, out=precisions), cell_products(rows, cells), 1)
    pivots = np.log(np.linalg.cholesky(products * (1 + 1e-12 * np.eye(width))).diagonal(0, 1, 2))
    dof = len(rows) - width + 1
    scores -= pivots[:, :-1].sum(axis=1) + dof * pivots[:, -1]
    weights = prior * np.exp(scores - scores.max())
    kept = ~(weights < 1e-20 * weights.sum())  # Of thousands, few count. A NaN stays, to be noticed.
    return weights[kept] / weights.sum(), shapes[kept] + 2 * pivots[kept, -1:] - np.log(dof)


def doubt_among(basis: Matrix, cells: Rows, weights: Vector, shapes: Matrix) -> Matrix:
    """The covariance under the mean shape, and the main ways in which the shapes differ from it."""
    mean, products = weights @ shapes, cell_products(basis, cells)
    gaps = (np.sqrt(weights)[:, None] * (shapes - mean))[weights > 1e-12]
    _, sizes, ways = np.linalg.svd(gaps, full_matrices=False)
    level = np.full(len(mean), np.sqrt(2 / (len(basis) - basis.shape[1])))
    changes = np.vstack([np.ones(len(mean)), level, sizes[:4, None] * ways[:4]])
    return np.tensordot(changes * np.exp(mean), products, 1)


def group_noise(basis: Matrix, misses: Vector, groups: Rows) -> tuple[Vector, Vector, Matrix]:
    """Each group's variance and its degrees of freedom, and the doubt, which gives Welch's intervals."""
    products = cell_products(basis, groups)
    dofs = np.bincount(groups) - products.trace(0, 1, 2)
    squares = np.bincount(groups, misses**2)
    # A group with no scatter to speak of borrows that of them all.
    own = (dofs > 0.99) & (squares > 1e-20 * squares.sum())
    dofs, squares = np.where(own, dofs, dofs.sum()), np.where(own, squares, squares.sum())
    changes = np.vstack([np.ones(len(dofs)), np.diag(np.sqrt(2 / dofs))])
    return squares / dofs, dofs, np.tensordot(changes * squares / dofs, products, 1)


def fan_noise(
    basis: Matrix, misses: Vector, sizes: Vector, along: Vector
) -> tuple[Vector, Vector, Vector, Matrix]:
    """For noise that grows with `along`, from 0 to 1, beyond the `sizes` that it is known to have.

    Gives places along it, the log variance at each, the variance of that, and the doubt.
    """
    stretched = 16 * along + 5 * np.log1p(along / 0.003) - 4 * np.log(1.01 - along)  # Finer at the ends.
    cells = cells_of(stretched)
    centres = np.bincount(cells, along) / np.bincount(cells)
    places = np.append(centres, np.geomspace(1.001, 1000, 30))
    floors = np.geomspace(0.002, 2, 10)[:, None]
    powers = [power * np.log(floors + places) for power in (0.5, 1, 1.5, 2, 2.5, 3, 4)]
    shapes = np.vstack([*powers, np.log(floors**2 + places**2), np.log(floors**2 + places**4)])
    steps = (places > np.linspace(0.05, 0.95, len(floors))[:, None]) * 1.0
    poles = -np.log(np.geomspace(0.01, 1, len(floors))[:, None] + np.maximum(1 - places, 0))
    rates = np.linspace(1, 10, len(floors))[:, None] * np.minimum(places, 3)
    shapes = np.vstack([shapes, 1.4 * steps, 2.8 * steps, 4.2 * steps, poles, 2 * poles, 4 * poles, rates])
    # Noise mostly goes with the signal, or with its square root. A change of range makes a step,
    # and a logarithm or a reciprocal of y makes a pole.
    prior = np.repeat([1, 2, 1, 4, 1, 0.5, 0.5, 2, 0.5, 0.3, 0.3, 0.3, 0.2, 0.5, 0.2, 1], len(floors))
    weights, shapes = weigh_shapes(np.column_stack([basis, misses]) / sizes[:, None], cells, shapes, prior)
    doubt = doubt_among(basis * sizes[:, None], cells, weights, shapes[:, : len(centres)])
    mean = weights @ shapes
    return places, mean, weights @ (shapes - mean) ** 2, doubt


def cosine_transform(columns: Matrix, order: Rows) -> Matrix:
    """Each of the `columns`, in that order, as a sum of cosines of rising frequency. It keeps its length."""
    n = len(order)
    folded, turn = np.concatenate([order[::2], order[1::2][::-1]]), _turn(n)
    waves = np.empty((len(columns), n))
    for column, wave in zip(columns, waves, strict=True):  # One at a time stays in the processor's cache.
        half = np.fft.rfft(column.take(folded)) * turn
        wave[: len(half)], wave[len(half) :] = half.real, -half.imag[(n - 1) // 2 : 0 : -1]
    waves[:, 0] /= np.sqrt(2)
    return waves


@lru_cache(1)  # The table keeps its length from one model to the next.
def _turn(n: int) -> NDArray[np.complex128]:
    return np.asarray(np.exp(-0.5j * np.pi * np.arange(n // 2 + 1) / n) * np.sqrt(2 / n))


@lru_cache(1)
def _spectra(lengths: tuple[int, ...], steps: int) -> tuple[Rows, Matrix, Vector]:
    """Each wave's band, for series of these lengths; the log spectra over the bands; and their prior.

    They are of a first-order autoregression, of two in a row and of a moving average, under white noise.
    """
    rates = np.concatenate([2 * np.sin(np.pi / 2 * np.arange(length) / length) for length in lengths])
    longest = max(lengths)
    cells = cells_of(np.ceil(8 * np.log1p(rates * longest)))
    counts = np.bincount(cells)
    squares = np.bincount(cells, rates**2) / counts
    corners = np.geomspace(1 / longest, 4, 2 * steps)[:, None]
    white = np.append(0, 1 / (1 + np.geomspace(100, 0.2, steps // 2)))[:, None, None]
    first = 1 / (corners**2 + squares)
    spectra = np.array([first, first**2, (corners**8 + squares**4) ** -0.25])
    spectra /= (spectra @ counts / len(cells))[..., None]
    shapes = np.log((1 - white) * spectra[:, None] + white).reshape(-1, len(counts))
    shares = np.append(0.75, np.full(steps // 2, 0.25 / (steps // 2)))
    prior = np.einsum("i,j,k->ijk", [0.75, 0.1, 0.15], shares, np.minimum(corners[:, 0], 1)).ravel()
    return cells, shapes, prior


def run_noise(
    basis: Matrix, misses: Vector, sizes: Vector, order: Rows, series: Rows
) -> tuple[float, float, Matrix]:
    """For noise that is correlated in this order, within each series.

    Gives a point's variance in units of `sizes`, the variance of its logarithm, and the doubt.
    """
    width = basis.shape[1]
    pieces = np.split(order, np.flatnonzero(np.diff(series[order])) + 1)
    # The basis is needed times the sizes and over them. For even noise, one transform serves both.
    scaled = [basis.T] if (sizes == 1).all() else [basis.T * sizes, basis.T / sizes]
    columns = np.ascontiguousarray(np.vstack([*scaled, misses / sizes]))
    waves = np.hstack([cosine_transform(columns, piece) for piece in pieces]).T
    steps = int(np.clip(min(np.sqrt(len(misses)), 400 / width), 6, 40))
    cells, shapes, prior = _spectra(tuple(map(len, pieces)), steps)
    counts = np.bincount(cells)
    # A cycle that the model lacks adds little to a trend's error. So the strongest band may stand alone.
    powers = np.bincount(cells, waves[:, -1] ** 2)
    peak = np.convolve(powers, np.ones(3))[1:-1].argmax()
    band = np.abs(np.arange(len(counts)) - peak) <= 1
    if counts[: max(peak - 1, 0)].sum() >= 6 * len(pieces) and counts[~band].sum() > 2 * width:
        levels = np.log(np.exp(-shapes[:, ~band]) @ powers[~band] / counts[~band].sum())[:, None]
        own = np.log(powers[band].sum() / counts[band].sum())
        shapes = np.vstack([shapes, np.where(band, np.maximum(own - levels, shapes), shapes)])
        prior = np.append(prior, 0.003 * prior)
    weights, shapes = weigh_shapes(waves[:, -width - 1 :], cells, shapes, prior)
    # A smooth bend looks like the start of a far slower and larger swing. So the noise may move the curve
    # by no more than half of the squared misses, or five times what independent noise would.
    plain = np.linalg.eigvalsh(columns[:width] @ columns[:width].T)[-1]
    ceiling = max(misses @ misses / plain / 2, 5 * powers.sum() / len(misses))
    shapes -= np.maximum(weights @ shapes - np.log(ceiling), 0)
    totals = np.log(np.exp(shapes) @ counts / len(misses))
    mean = weights @ totals
    doubt = doubt_among(waves[:, :width], cells, weights, shapes)
    return float(np.exp(mean)), float(weights @ (totals - mean) ** 2), doubt


def undiluted(covariance: Matrix, blur: Matrix) -> Matrix:
    """Errors in x spread the points out, and so pass for information. `blur` is their part of the basis."""
    shares, ways = np.linalg.eigh(blur.T @ blur)
    stretch = ways / (1 - np.minimum(shares, 0.8)) @ ways.T
    return np.asarray(stretch @ covariance @ stretch)
