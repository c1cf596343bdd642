"""Three textbook ways downhill on the sum of squares, kept plain so that each step can be explained.

They work in units of each parameter's span, so that "steepest" is steepest on the landscape as drawn.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np

from lsviz.analysis.teaching.objective import Objective, pseudo_inverse
from lsviz.arrays import Matrix, Vector

Method = Literal["gradient", "gauss-newton", "levenberg-marquardt"]

STRETCHES = (60, 1_000, 10_000)  # A walk rests after each of these steps, until it is asked to go on.
MOST_STEPS = STRETCHES[-1]
_SETTLED = 1e-6  # A step that changes the total by a smaller share is the last, if it is at a bottom.
_LEVEL = 1e-4  # At a bottom, the tangent promises to remove less than this share of the total.
_UNSEEN = 1e-10  # A step that changes it by less than this is rounding, and is not taken.
_TRIES = 40


@dataclass(frozen=True, eq=False)
class _Ground:
    objective: Objective
    scale: Vector
    held: Vector  # Every parameter. A place has only the free ones.

    @cached_property
    def ends(self) -> tuple[Vector, Vector] | None:
        low, high = self.objective.ends[:, self.objective.free]
        return (low, high) if np.isfinite([low, high]).any() else None

    @cached_property
    def _triangle(self) -> Matrix | None:
        """R of [A y]. Its few rows have the same sums of squares as all the data, so a step costs little."""
        objective = self.objective
        if not (objective.is_linear and objective.distance.is_plain):
            return None
        origin = self.whole(np.zeros(self.scale.size))
        both = np.column_stack([objective.tangent(origin), objective.misses(origin)])
        return np.asarray(np.linalg.qr(both, mode="r"), float)

    def whole(self, free: Matrix) -> Matrix:
        values = np.tile(self.held, (*free.shape[:-1], 1))
        values[..., self.objective.free] = free
        return values

    def at(self, free: Vector) -> "_Place":
        few = self._triangle
        misses = self.objective.misses(self.whole(free)) if few is None else few[:, -1] - few[:, :-1] @ free
        return _Place(self, free, misses, float(misses @ misses))

    def tangent(self, free: Vector) -> Matrix:
        few = self._triangle
        return (self.objective.tangent(self.whole(free)) if few is None else few[:, :-1]) * self.scale


@dataclass(frozen=True, eq=False)
class _Place:
    ground: _Ground
    free: Vector
    misses: Vector
    total: float

    def tangent(self) -> Matrix:
        """A parameter that is pressed against its limit has no say, so that the walk slides along it."""
        tangent = self.ground.tangent(self.free)
        if ends := self.ground.ends:
            pull = self.misses @ tangent
            tangent[:, np.where(pull < 0, self.free <= ends[0], self.free >= ends[1])] = 0.0
        return tangent

    def moved(self, step: Vector) -> "_Place":
        free, ends = self.free + step * self.ground.scale, self.ground.ends
        return self.ground.at(np.clip(free, *ends) if ends else free)

    def is_bottom(self) -> bool:
        tangent = self.tangent()
        promised = tangent @ (pseudo_inverse(tangent) @ self.misses)
        return bool(promised @ promised <= _LEVEL * self.total)


def descend(objective: Objective, method: Method, start: Vector, scale: Vector, steps: int) -> Matrix:
    """The start, then the values after each step: fewer than `steps` if the walk ends sooner."""
    ground = _Ground(objective, scale, start)
    path = [ground.at(start[objective.free])]
    if steps and ((inside := path[0].moved(0 * scale)).free != path[0].free).any():
        path.append(inside)  # From beyond a limit, the first step is back to it.
    if np.isfinite(path[-1].total):
        next_look = 0  # Looking for a bottom costs several steps.
        for place in islice(_METHODS[method](path[-1]), steps + 1 - len(path)):
            change = abs(place.total - path[-1].total)
            if not _UNSEEN * (place.total + _UNSEEN * path[0].total) < change < np.inf:
                break
            path.append(place)
            if change < _SETTLED * place.total and len(path) >= next_look:
                if place.is_bottom():
                    break
                next_look = len(path) + len(path) // 20
    return ground.whole(np.array([place.free for place in path]))


def is_bottom(objective: Objective, values: Vector) -> bool:
    """Whether no small move within the limits leads further down."""
    return _Ground(objective, np.ones(len(objective.free)), values).at(values[objective.free]).is_bottom()


def narrowness(objective: Objective, values: Vector, scale: Vector) -> float:
    """How many times longer than wide the valley is here, leaving out directions that change nothing."""
    steepness = np.linalg.svd(np.nan_to_num(objective.tangent(values) * scale), compute_uv=False)
    return float(steepness[0] / steepness[steepness >= 1e-13 * steepness[0]][-1]) if steepness[0] else 1.0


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
