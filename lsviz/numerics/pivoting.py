"""Linear problems whose answer is a choice: which bounds hold, or which points the fit passes through."""

import numpy as np

from lsviz.arrays import Matrix, Vector

_ROUNDING = 1e-14
_NUDGE = 1e-11
_LEVEL = 1e-9  # A slope of the sum of distances that counts as none.


def bounded_least_squares(matrix: Matrix, y: Vector, low: Vector, high: Vector) -> Vector:
    """Stark and Parker's method of active sets. An unknown that a bound holds is exactly equal to it."""
    x, free = np.zeros(len(low)), np.ones(len(low), bool)

    def unbounded() -> Vector:
        goal = np.where(free, 0.0, x)
        goal[free] = np.linalg.lstsq(matrix[:, free], y - matrix @ goal)[0]
        return goal

    while ((x := (goal := unbounded()).clip(low, high)) != goal)[free].any():
        free &= x == goal
    futile = low == high
    for _ in range(10 * len(x)):
        noise = _ROUNDING * (np.abs(y) + np.abs(matrix) @ np.abs(x)) @ np.abs(matrix)
        inward = (y - matrix @ x) @ matrix * np.where(x == low, 1, -1) - noise
        inward[free | futile] = 0
        if not inward.max() > 0:
            break
        before, freed = x, inward.argmax()
        free[freed] = True
        # Go towards the goal as far as the first bound, which then holds.
        while ((ends := (goal := unbounded()).clip(low, high)) != goal)[free].any():
            beyond = np.flatnonzero(ends != goal)
            shares = (ends - x)[beyond] / (goal - x)[beyond]
            first = beyond[shares.argmin()]
            x = (x + shares.min() * (goal - x)).clip(low, high)
            x[first], free[first] = ends[first], False
        x = goal
        futile[freed] = not free[freed] and x[freed] == before[freed]  # Its pull was rounding.
    return x


def least_distances(matrix: Matrix, y: Vector, pull: Vector) -> Vector | None:
    """The b with the least Σ|y − matrix·b| − pull·b, if there is one. All entries should be of order 1.

    The simplex method, with Barrodale and Roberts's long steps: one of the rows that the fit passes through
    is let go, and the fit moves until the sum stops falling, which is at another row.
    """
    count, size = matrix.shape
    misses = y + _NUDGE * np.sin(np.arange(1.0, count + 1) ** 2)  # Among ties it could go round in circles.
    through, moves = np.full(size, -1), np.eye(size)  # Each move lifts the fit at just one of those rows.
    signs = np.where(misses < 0, -1.0, 1.0)
    for turn in range(size + 10 * count):
        slopes = (signs @ matrix + pull) @ moves
        gains = np.abs(slopes) - (through >= 0)
        k = turn if turn < size else int(gains.argmax())
        if turn >= size and gains[k] <= _LEVEL:
            known = through[through >= 0]
            return np.asarray(np.linalg.lstsq(matrix[known], y[known])[0], float)
        side = 1.0 if slopes[k] > 0 else -1.0
        lifts = matrix @ moves[:, k] * side
        ahead = np.flatnonzero(signs * lifts > _LEVEL)
        ahead = ahead[np.argsort(misses[ahead] / lifts[ahead])]
        passed = np.searchsorted(2 * np.cumsum(np.abs(lifts[ahead])), gains[k] - _LEVEL)
        if passed == len(ahead):
            if gains[k] > _LEVEL:
                return None
            continue
        row = ahead[passed]
        misses -= misses[row] / lifts[row] * lifts
        signs[ahead[:passed]] *= -1
        if through[k] >= 0:
            signs[through[k]] = -side
        through[k], signs[row] = row, 0
        move = moves[:, k] * side / lifts[row]
        moves -= np.outer(move, matrix[row] @ moves)
        moves[:, k] = move
    return None
