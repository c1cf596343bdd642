"""Many roots or minima at once, each within a bracket. `who` runs alongside x, to tell them apart."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsviz.arrays import Vector

Function = Callable[[Vector, Any], Vector]
_ROOT_STEPS = 60
_ZOOMS = 8
_SAMPLES = np.linspace(0, 1, 17)  # Each zoom keeps an eighth.


@np.errstate(all="ignore")
def roots(function: Function, start: Vector, end: Vector, who: NDArray[Any]) -> Vector:
    """One between each pair of ends, or NaN if the sign does not change.

    Chandrupatla's method: inverse quadratic interpolation where it is safe, and otherwise bisection.
    """
    found, left = np.full(len(start), np.nan), np.arange(len(start))
    if not left.size:
        return found
    # The root is between the newest x and the far one. Each holds x, and the function's value there.
    new, far = (np.array([x, function(x, who)]) for x in (start, end))
    old = np.full_like(new, np.nan)
    for _ in range(_ROOT_STEPS):
        best = np.where(np.abs(new[1]) < np.abs(far[1]), new, far)
        bracketed = np.sign(new[1]) * np.sign(far[1]) <= 0
        found[left] = np.where(bracketed | (best[1] == 0), best[0], np.nan)
        least = 2 * np.spacing(np.abs(best[0])) / np.abs(far[0] - new[0])
        going = bracketed & (best[1] != 0) & (least < 0.5)
        if not going.any():
            break
        left, least, new, far, old = left[going], least[going], new[:, going], far[:, going], old[:, going]
        (a, fa), (b, fb), (c, fc) = new, far, old
        along, up = (new - far) / (old - far)
        share = fa / (fb - fa) * fc / (fb - fc) + (c - a) / (b - a) * fa / (fc - fa) * fb / (fc - fb)
        share = np.where((up**2 < along) & ((1 - up) ** 2 < 1 - along), share, 0.5)
        x = a + share.clip(least, 1 - least) * (b - a)
        value = function(x, who[left])
        same_side = np.sign(value) == np.sign(fa)
        new, far, old = np.array([x, value]), np.where(same_side, far, new), np.where(same_side, new, far)
    return found


def minima(function: Function, start: Vector, end: Vector, who: NDArray[Any]) -> Vector:
    """The lowest place between each pair of ends, by sampling ever more closely."""
    rows, who = np.arange(len(start)), np.repeat(who, len(_SAMPLES))
    for _ in range(_ZOOMS):
        x = start[:, None] + (end - start)[:, None] * _SAMPLES
        values = function(x.ravel(), who).reshape(x.shape)
        best = np.where(np.isnan(values), np.inf, values).argmin(axis=1).clip(1, len(_SAMPLES) - 2)
        start, end = x[rows, best - 1], x[rows, best + 1]
    return (start + end) / 2
