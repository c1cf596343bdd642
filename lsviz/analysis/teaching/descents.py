"""Three textbook ways downhill on the sum of squares, kept plain so that each step can be explained.

They work in units of each parameter's span, so that "steepest" is steepest on the landscape as drawn.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from lsviz.analysis.teaching.objective import Objective, pseudo_inverse
from lsviz.arrays import Matrix, Vector
from lsviz.solver.bounds import allowed

Method = Literal["gradient", "gauss-newton", "levenberg-marquardt"]

MOST_STEPS = 60
_SETTLED = 1e-6  # A step that changes the total by a smaller share is the last.
_UNSEEN = 1e-10  # One that changes it by less than this is rounding, and is not taken.
_TRIES = 40


@dataclass(frozen=True, eq=False)
class _Place:
    objective: Objective
    scale: Vector
    values: Vector
    misses: Vector
    total: float

    @classmethod
    def at(cls, objective: Objective, scale: Vector, values: Vector) -> "_Place":
        misses = objective.misses(values)
        return cls(objective, scale, values, misses, float(misses @ misses))

    def tangent(self) -> Matrix:
        return self.objective.tangent(self.values) * self.scale

    def moved(self, step: Vector) -> "_Place":
        values = self.values.copy()
        values[self.objective.free] += step * self.scale
        for name, limit in self.objective.problem.constraints.items():
            position = self.objective.names.index(name)
            values[position] = np.clip(values[position], *allowed(limit))
        return _Place.at(self.objective, self.scale, values)


def descend(objective: Objective, method: Method, start: Vector, scale: Vector, steps: int) -> Matrix:
    """The start, then the values after each step: fewer than `steps` if the walk ends sooner."""
    path = [_Place.at(objective, scale, start)]
    if np.isfinite(path[0].total):
        for place in islice(_METHODS[method](path[0]), steps):
            change = abs(place.total - path[-1].total)
            if not _UNSEEN * (place.total + _UNSEEN * path[0].total) < change < np.inf:
                break
            path.append(place)
            if change < _SETTLED * place.total:
                break
    return np.array([place.values for place in path])


def _gradient_descent(place: _Place) -> Iterator[_Place]:
    """Straight downhill, as far as the tangent says is best, and less far if that leads up again."""
    while True:
        tangent = place.tangent()
        downhill = place.misses @ tangent
        step = downhill * (downhill @ downhill) / np.sum((tangent @ downhill) ** 2)
        for halvings in range(_TRIES):
            if (tried := place.moved(step / 2**halvings)).total < place.total:
                break
        else:
            return
        yield (place := tried)


def _gauss_newton(place: _Place) -> Iterator[_Place]:
    """To the bottom of the bowl that the tangent makes, whatever lies there."""
    while True:
        yield (place := place.moved(pseudo_inverse(place.tangent()) @ place.misses))


def _levenberg_marquardt(place: _Place) -> Iterator[_Place]:
    """Gauss–Newton on a leash, which lengthens after a step down and shortens instead of a step up."""
    damping = 0.1 * float(np.mean(np.sum(place.tangent() ** 2, axis=0)))
    while 0 < damping < np.inf:
        tangent = place.tangent()
        for _ in range(_TRIES):
            leashed = np.vstack([tangent, np.sqrt(damping) * np.eye(tangent.shape[1])])
            tried = place.moved(pseudo_inverse(np.nan_to_num(leashed))[:, : len(tangent)] @ place.misses)
            if tried.total < place.total:
                break
            damping *= 4
        else:
            return
        damping /= 4
        yield (place := tried)


_METHODS: dict[Method, Callable[[_Place], Iterator[_Place]]] = {
    "gradient": _gradient_descent,
    "gauss-newton": _gauss_newton,
    "levenberg-marquardt": _levenberg_marquardt,
}
