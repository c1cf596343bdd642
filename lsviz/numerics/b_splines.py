"""B-splines, by the recurrence of Cox and de Boor."""

import numpy as np

from lsviz.arrays import Matrix, Vector, blocks


def b_splines(edges: Vector, degree: int, x: Vector, derivative: int = 0) -> Matrix:
    """A row for each spline on the pieces between these edges. The end pieces continue beyond them."""
    knots = np.concatenate([[edges[0]] * degree, edges, [edges[-1]] * degree])
    splines = np.zeros((len(edges) + degree - 1, len(x)))
    for block in blocks(len(x), 2**12):
        piece = np.searchsorted(edges[1:-1], x[block], side="right")
        rows = piece + np.arange(degree + 1)[:, None]  # Of the splines that are not zero there.
        near = knots.take(piece + np.arange(1, 2 * degree + 1)[:, None])
        values = np.ones((1, len(piece)))
        for k in range(1, degree + 1):
            starts, ends = near[degree - k : degree], near[degree : degree + k]
            shares = values / (ends - starts)
            falling, rising = (-k, k) if k > degree - derivative else (ends - x[block], x[block] - starts)
            values = np.zeros((k + 1, len(piece)))
            values[:-1] = shares * falling
            values[1:] += shares * rising
        splines.put(rows * len(x) + np.arange(block.start, block.start + len(piece)), values)
    splines[:, np.isnan(x)] = np.nan
    return splines
