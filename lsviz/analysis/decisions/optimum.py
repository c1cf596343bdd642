"""The best value of each x, and how well the data fix it.

The interval is the stretch around the best x in which the slope cannot be told from 0. For a parabola's
vertex that is Fieller's. With several x, the others follow their own best values along the way.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lsviz.analysis.decisions.climbing import is_inside, ridges, summit
from lsviz.analysis.decisions.objective import Objective
from lsviz.analysis.decisions.response import Response
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.statistics import multipliers
from lsviz.arrays import Mask, Matrix, Vector
from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate

_ZOOMS, _ZOOM_PLACES = 2, 81
_CORNER = 4  # An interval of fewer steps than this is a corner's, where the slope leaps past 0.
_CORNER_PLACES = 4_001


class Best(NamedTuple):
    """One x. An end is infinite if the data do not limit it, and NaN if the fit has no errors."""

    x: float
    low: float = math.nan
    high: float = math.nan
    edge: int = 0  # −1 at the lowest x of the data, and 1 at the highest.
    is_idle: bool = False  # It makes no difference.


@dataclass(frozen=True)
class Optimum:
    best: tuple[Best, ...]
    value: float = math.nan  # NaN if there is none anywhere, and infinite at a pole.
    low: float = math.nan
    high: float = math.nan
    fitted: float = math.nan
    fitted_ends: tuple[float, float] = (math.nan, math.nan)
    rival: float | None = None  # With one x, another peak that may be as good.


@np.errstate(all="ignore")
def optimum(objective: Objective) -> Optimum:
    point, sign = summit(objective), objective.sign
    at = point[None]
    response = objective.response(at)
    fitted = response.y()[0]
    height = float(objective.of(at, fitted)[0][0])
    if math.isnan(height) or height == -math.inf:
        return Optimum(tuple(Best(math.nan) for _ in point))
    if _is_pole(objective, point, height):
        return Optimum(tuple(map(Best, point.tolist())), sign * math.inf)
    is_free = point.size > 1 and not {*objective.varied} & {*algebra.columns(objective.expr)}
    if is_free and _turns(objective, at, response, _nudge(objective.fit))[0]:
        raise LsvizError(
            "Many mixes of the columns meet this target equally well. Choose one column under Vary."
        )
    # The height is level in x at its top, so a small error in x adds none to it.
    reach = _reach(objective.fit, response.tangent)
    around = np.sort(np.concatenate([response.y(side * reach)[0] for side in (-1, 1)]))
    # An expression such as abs(fitted - 100) may turn between the curve's two limits.
    between = np.linspace(around[0], around[1], _ZOOM_PLACES)
    ends = sign * objective.of(at.repeat(between.size, axis=0), between)[0]
    low, high = min(ends.min(), sign * height), max(ends.max(), sign * height)
    has_errors, ways = bool(np.isfinite(reach[0])), ridges(objective, point)
    best = tuple(_best(objective, point, axis, ways, has_errors) for axis in range(point.size))
    rival = _rival(objective, best[0]) if has_errors and point.size == 1 and not best[0].is_idle else None
    return Optimum(
        best, sign * height, float(low), float(high), float(fitted[0]), tuple(around.tolist()), rival
    )


def _reach(fit: Fit, slopes: Matrix) -> Vector:
    errors, dofs = fit.errors_along(slopes)
    reach: Vector = errors * multipliers(dofs)
    return reach


def _is_pole(objective: Objective, point: Vector, height: float) -> bool:
    """Whether most of the height is lost within a step to either side, as no measured peak's is."""
    for axis in np.flatnonzero(is_inside(objective, point)).tolist():
        near = point[axis] + objective.steps(point)[axis] * np.array([-1, 1])
        heights = objective.heights(objective.along(point, axis, np.append(near, objective.grids[axis])))
        if height - heights[:2].max() > 0.5 * (height - np.median(heights[heights > -np.inf])) > 0:
            return True
    return height == math.inf


def _best(objective: Objective, point: Vector, axis: int, ways: list[Matrix], has_errors: bool) -> Best:
    x, grid = float(point[axis]), objective.grids[axis]
    heights = objective.heights(objective.along(point, axis, grid))
    if np.ptp(heights) <= 1e-13 * np.abs(heights).max() < math.inf:
        return Best(math.nan, is_idle=True)
    edge = int(x == grid[-1]) - int(x == grid[0])
    if not has_errors:
        return Best(x, edge=edge)

    def end(side: int) -> float:
        places = np.append(x, grid[side * (grid - x) > 0][::side])
        for zoom in range(_ZOOMS + 1):
            falls = np.all([_falls(objective, point, axis, way[axis], places, side) for way in ways], axis=0)
            if not falls.any():
                return float(places[-1]) if zoom else side * math.inf
            if not (first := int(falls.argmax())):
                return float(places[0])
            places = np.linspace(places[first - 1], places[first], _ZOOM_PLACES)
        return float(places.mean())

    low, high = (side * math.inf if side == edge else end(side) for side in (-1, 1))
    if high - low < _CORNER * objective.steps(point)[axis] and not objective.fit.is_linear:
        reach = _corner_reach(objective, point, axis)
        low, high = min(low, x - reach), max(high, x + reach)
    return Best(x, low, high, edge)


def _falls(objective: Objective, point: Vector, axis: int, way: Vector, places: Vector, side: int) -> Mask:
    """Where the ridge clearly goes down towards that side, or has no value."""
    fit = objective.fit

    def on_ridge(x: Vector) -> Matrix:
        points: Matrix = point + (x - point[axis])[:, None] * way
        return points.clip(objective.low, objective.high)

    middle = on_ridge(places)
    step = side * objective.steps(middle)[:, axis]
    heights, tangents = objective.linearised(on_ridge(np.append(places + step, places - step)))
    rise, tangent = np.subtract(*np.split(heights, 2)), np.subtract(*np.split(tangents, 2))
    if objective.is_curve and fit.model.inverse is None:
        is_clear: Mask = rise < -_reach(fit, tangent)
        return is_clear | np.isnan(rise)
    # The slope is tested in the scale that was fitted, where for log y it is linear in the parameters.
    response, nudge = objective.response(middle), _nudge(fit)
    above, below = (
        objective.of(middle, y)[1] * slope for y, slope in (response.y(nudge), response.y(-nudge))
    )
    bend = np.log(above / below) / (2 * nudge)
    tangent -= (rise * np.where(np.isfinite(bend), bend, 0))[:, None] * response.tangent
    is_clear = rise < -_reach(fit, tangent)
    return is_clear & ~_turns(objective, middle, response, _reach(fit, response.tangent)) | np.isnan(rise)


def _nudge(fit: Fit) -> float:
    return 1e-4 * float(np.ptp(fit.problem.target) or 1.0)


def _turns(objective: Objective, points: Matrix, response: Response, reach: Vector | float) -> Mask:
    """Where the curve is within this reach of a target, such as the 100 in abs(fitted - 100)."""
    over, under = (objective.of(points, response.y(each)[0])[1] for each in (reach, -reach))
    return over * under < 0


def _corner_reach(objective: Objective, point: Vector, axis: int) -> float:
    """From how far the corner moves when the parameters are moved by their errors."""
    fit, grid = objective.fit, objective.grids[axis]
    if fit.covariance is None:
        return math.inf
    scale = np.sqrt(np.diag(fit.covariance))
    scale = np.where(scale > 0, scale, 1.0)
    variances, ways = np.linalg.eigh(fit.covariance / np.outer(scale, scale))
    moves = (scale[:, None] * ways * np.sqrt(variances.clip(0))).T

    def corner(values: Vector) -> float:
        places, named = (
            np.linspace(grid[0], grid[-1], _CORNER_PLACES),
            dict(zip(fit.names, values, strict=True)),
        )
        for _ in range(2):
            points = objective.along(point, axis, places)
            y = evaluate(fit.expression(), fit.model.variables(objective.inputs(points)), named)
            best = int(np.nan_to_num(objective.of(points, y)[0], nan=-np.inf).argmax())
            places = np.linspace(
                places[max(best - 1, 0)], places[min(best + 1, places.size - 1)], places.size
            )
        return float(places.mean())

    shifts = [(corner(fit.values + move) - corner(fit.values - move)) / 2 for move in moves]
    return fit.multiplier * math.hypot(*shifts)


def _rival(objective: Objective, best: Best) -> float | None:
    """The highest other peak, or edge, that is outside the interval and not clearly lower."""
    grid = objective.grids[0]
    heights, tangent = objective.linearised(np.append(grid, best.x)[:, None])
    top, heights = heights[-1], np.nan_to_num(heights[:-1], nan=-np.inf)
    around = np.pad(heights, 1, constant_values=-np.inf)
    peaks = np.flatnonzero((heights > around[:-2]) & (heights >= around[2:]))
    # The grid's own highest point next to the best is the same peak.
    peaks = peaks[np.abs(peaks - np.searchsorted(grid, best.x)) > 1]
    peaks = peaks[(grid[peaks] < best.low) | (grid[peaks] > best.high)]
    # A peak between two places of the grid is higher than either, by less than this.
    unseen = np.nan_to_num(2 * heights[peaks] - around[peaks] - around[peaks + 2], posinf=0) / 8
    close = peaks[top - heights[peaks] - unseen <= _reach(objective.fit, tangent[-1] - tangent[peaks])]
    return float(grid[close[heights[close].argmax()]]) if close.size else None
