"""The values allowed to parameters, with infinity for an end that is open."""

import numpy as np

from lsviz.arrays import Vector
from lsviz.spec import Constraint

# The name, lowest value and highest value of each parameter that has a bound.
Bounds = tuple[tuple[str, float, float], ...]


def allowed(constraint: Constraint) -> tuple[float, float]:
    if constraint.fixed is not None:
        return constraint.fixed, constraint.fixed
    low, high = constraint.low, constraint.high
    return -np.inf if low is None else low, np.inf if high is None else high


def limits(names: tuple[str, ...], bounds: Bounds) -> tuple[Vector, Vector]:
    """The lowest and the highest value of each of these parameters."""
    known = {name: (low, high) for name, low, high in bounds}
    pairs = np.array([known.get(name, (-np.inf, np.inf)) for name in names]).reshape(-1, 2)
    return pairs[:, 0], pairs[:, 1]
