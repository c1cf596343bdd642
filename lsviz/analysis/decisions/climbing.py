"""The highest point of an objective within the data's range of each x."""

import numpy as np

from lsviz.analysis.decisions.objective import Objective
from lsviz.arrays import Mask, Matrix, Vector

_STARTS = 2_000
_SWEEPS = 30
_ZOOMS, _ZOOM_PLACES = 4, 41
_SETTLED = 1e-6  # Of an x's range.
_ROUNDING = 1e-13
_CURVATURE_STEPS = 100  # A second difference needs a longer step than a first.


def summit(objective: Objective) -> Vector:
    """Each x in turn is searched over its whole range. Newton's step then follows any slanting ridge."""
    low, high = objective.low, objective.high
    if low.size == 1:
        return _best_along(objective, low, 0)
    starts = low + (high - low) * np.random.default_rng(0).random((_STARTS, low.size))
    point: Vector = starts[objective.heights(starts).argmax()]
    for _ in range(_SWEEPS):
        before = point
        for axis in range(low.size):
            point = _best_along(objective, point, axis)
        if (np.abs(point - before) <= _SETTLED * (high - low)).all():
            break
        point = _newton(objective, point)
    return point


def is_inside(objective: Objective, point: Vector) -> Mask:
    return (objective.low < point) & (point < objective.high)


def ridges(objective: Objective, point: Vector) -> list[Matrix]:
    """In each, row j says how the best value of every x moves as x j is moved by 1.

    In the first, those at an edge stay there. But noise may be all that put them there, so in a second they
    follow too, if the objective bends down along them.
    """
    if point.size == 1:
        return [np.eye(1)]
    steps, _, curvature = _differences(objective, point)

    def ways(follows: Mask) -> Matrix:
        found = np.eye(point.size)
        for axis in np.flatnonzero(steps):
            if (free := np.flatnonzero(follows & (np.arange(point.size) != axis))).size:
                follow = np.linalg.lstsq(curvature[np.ix_(free, free)], -curvature[free, axis])[0]
                found[axis, free] = follow * steps[free] / steps[axis]
        return found

    inside = is_inside(objective, point)
    bends = np.diag(curvature) < -_ROUNDING * abs(objective.heights(point[None])[0])
    return [ways(inside), *([ways(inside | bends)] if (bends & ~inside).any() else [])]


def _best_along(objective: Objective, point: Vector, axis: int) -> Vector:
    places = grid = objective.grids[axis]
    heights = on_grid = objective.heights(objective.along(point, axis, grid))
    finite = heights[np.isfinite(heights)]
    for _ in range(_ZOOMS):
        best = int(heights.argmax())
        places = np.linspace(places[max(best - 1, 0)], places[min(best + 1, places.size - 1)], _ZOOM_PLACES)
        heights = objective.heights(objective.along(point, axis, places))
    place, edge = places[heights.argmax()], -1 if on_grid[-1] > on_grid[0] else 0
    # A curve that levels off is best at the edge, though rounding may put it a hair higher before that.
    if finite.size and on_grid[edge] >= heights.max() - 1e-14 * np.abs(finite).max():
        place = grid[edge]
    found: Vector = objective.along(point, axis, np.array([place]))[0]
    return found


def _newton(objective: Objective, point: Vector) -> Vector:
    free = np.flatnonzero(is_inside(objective, point))
    if free.size < 2:
        return point
    steps, slope, curvature = _differences(objective, point)
    move = np.zeros(point.size)
    move[free] = np.linalg.lstsq(curvature[np.ix_(free, free)], -slope[free])[0] * steps[free]
    shares = np.append(0, 0.5 ** np.arange(12))
    tried = np.clip(point + shares[:, None] * move, objective.low, objective.high)
    best: Vector = tried[objective.heights(tried).argmax()]
    return best


def _differences(objective: Objective, point: Vector) -> tuple[Vector, Vector, Matrix]:
    """A step along each x, and the slope and curvature in those steps."""
    steps, size = _CURVATURE_STEPS * objective.steps(point), point.size
    moves = np.diag(steps)
    corners = [point + a * moves[:, None] + b * moves[None] for a in (1, -1) for b in (1, -1)]
    up, across, back, down = (
        objective.heights(each.reshape(-1, size)).reshape(size, size) for each in corners
    )
    slope, curvature = np.diag(up - down) / 4, (up - across - back + down) / 4
    return steps, np.where(np.isfinite(slope), slope, 0), np.where(np.isfinite(curvature), curvature, 0)
