"""What is to be made greatest: the curve, or an expression of it, over some x with the others held."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsviz.analysis.decisions.response import Response
from lsviz.analysis.results.fit import Fit
from lsviz.arrays import Matrix, Vector
from lsviz.formulas.evaluate import gradient
from lsviz.formulas.tree import Column, Expr

_FEWEST_PLACES, _MOST_PLACES = 201, 2_001
_DECADES = 1_000  # Values that span this ratio, as doses do, crowd at one end.
_STEP = 1e-5


@dataclass(frozen=True, eq=False)
class Objective:
    """A point is a row of values for the `varied` columns."""

    fit: Fit
    expr: Expr  # In the x columns, and y's name for the fitted value.
    sign: int  # −1 seeks the least. Heights are the expression times this.
    varied: tuple[str, ...]
    held: Mapping[str, float]  # The other inputs.
    group: str | None = None  # Whose rows bound the search.

    @property
    def is_curve(self) -> bool:
        return isinstance(self.expr, Column)

    @cached_property
    def data(self) -> list[Vector]:
        problem = self.fit.problem
        return [problem.sample.inputs[name][problem.members(self.group)] for name in self.varied]

    @cached_property
    def low(self) -> Vector:
        return np.array([values.min() for values in self.data])

    @cached_property
    def high(self) -> Vector:
        return np.array([values.max() for values in self.data])

    @cached_property
    def _least_above_zero(self) -> Vector:
        """For each x that crowds towards 0. Infinite for the others."""
        least = np.array([values.min(where=values > 0, initial=np.inf) for values in self.data])
        return np.where((self.low >= 0) & (self.high > _DECADES * least), least, np.inf)

    @cached_property
    def grids(self) -> list[Vector]:
        """Along each x, enough places to show any peak that the data can support."""
        count = _FEWEST_PLACES
        if len(self.varied) == 1 and not self.fit.family.is_straight:
            count = min(max(4 * self.data[0].size, count), _MOST_PLACES)
        return [
            np.union1d(
                np.linspace(low, high, count), np.geomspace(least, high, count)[:-1] if least < high else []
            )
            for low, high, least in zip(self.low, self.high, self._least_above_zero, strict=True)
        ]

    def steps(self, points: Matrix) -> Matrix:
        """Small enough for a difference to be a slope."""
        return _STEP * np.minimum(self.high - self.low, np.maximum(points, self._least_above_zero))

    def inputs(self, points: Matrix) -> dict[str, Vector]:
        held = {name: np.full(len(points), value) for name, value in self.held.items()}
        return held | dict(zip(self.varied, points.T, strict=True))

    def response(self, points: Matrix) -> Response:
        return Response(self.fit, self.inputs(points))

    def of(self, points: Matrix, y: Vector) -> tuple[Vector, Vector]:
        """The height for these fitted values, and its derivative by them."""
        name = self.fit.spec.y
        value, (slope,) = gradient(self.expr, self.inputs(points) | {name: y}, {}, [Column(name)])
        return self.sign * value, self.sign * slope

    def heights(self, points: Matrix) -> Vector:
        """−∞ where there is no value."""
        heights = self.of(points, self.response(points).y()[0])[0]
        return np.where(np.isnan(heights), -np.inf, heights)

    def linearised(self, points: Matrix) -> tuple[Vector, Matrix]:
        y, tangent = self.response(points).linearised()
        heights, slope = self.of(points, y)
        return heights, tangent * slope[:, None]

    def along(self, point: Vector, axis: int, places: Vector) -> Matrix:
        points = np.tile(point, (places.size, 1))
        points[:, axis] = places
        return points
