"""The part of `scipy.special` that lsviz uses, under the same names, for a host that has no SciPy.

The normal's functions are the standard library's. The tails of t, F and χ² are all one incomplete beta
function, I_x(a, b), summed as the continued fraction of DiDonato and Morris (ACM TOMS 18, 1992). That form
takes x and 1 − x apart, so it keeps its digits however many degrees of freedom there are.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np

_ENDLESS = 1e25  # Degrees of freedom at which t is normal, and F is χ², to the last digit.
_MOST_TERMS = 10_000  # Ten million degrees of freedom on both sides take under 2,000.
_MOST_STEPS = 50
_NORMAL = NormalDist()


def _elementwise(function: Callable[..., float]) -> Callable[..., Any]:
    def apply(*args: Any) -> Any:
        if all(isinstance(arg, float | int) for arg in args):
            return np.float64(function(*map(float, args)))
        arrays = np.broadcast_arrays(*args)
        values = map(function, *(array.astype(float).ravel().tolist() for array in arrays))
        return np.fromiter(values, float, arrays[0].size).reshape(arrays[0].shape)[()]

    return apply


erf = _elementwise(math.erf)
erfc = _elementwise(math.erfc)


def ndtr(z: Any) -> Any:
    return erfc(-z / math.sqrt(2)) / 2


@_elementwise
def ndtri(share: float) -> float:
    return _NORMAL.inv_cdf(share) if 0 < share < 1 else {0.0: -math.inf, 1.0: math.inf}.get(share, math.nan)


@_elementwise
def stdtr(dof: float, t: float) -> float:
    tail = _f_above(1, dof, t * t)[0] / 2
    return tail if t < 0 else 1 - tail


@_elementwise
@lru_cache(maxsize=1024)
def stdtrit(dof: float, share: float) -> float:
    z = float(ndtri(share))
    if not (dof > 0 and 0 < abs(z) < math.inf):
        return z if dof > 0 else math.nan
    start = z + z * (z * z + 1) / (4 * dof)
    return math.copysign(math.sqrt(_f_limit(1, dof, 2 * min(share, 1 - share), start * start)), z)


@_elementwise
def fdtrc(above: float, below: float, f: float) -> float:
    return _f_above(above, below, f)[0]


@_elementwise
def chdtrc(dof: float, chi2: float) -> float:
    return _f_above(dof, math.inf, chi2 / dof)[0] if dof > 0 else math.nan


@_elementwise
def chdtri(dof: float, share: float) -> float:
    return dof * _f_limit(dof, math.inf, share, 1 + 2 / math.sqrt(dof))


@_elementwise
def betainc(a: float, b: float, x: float) -> float:
    return _beta(a, b, x, 1 - x)[0]


@_elementwise
def betaincc(a: float, b: float, x: float) -> float:
    return _beta(b, a, 1 - x, x)[0]


def _f_above(above: float, below: float, f: float) -> tuple[float, float]:
    """The chance of a larger F, and how fast it falls with log F."""
    if not (above > 0 and below > 0 and f >= 0):
        return math.nan, math.nan
    below = min(below, _ENDLESS)
    odds = above * f / below
    return _beta(below / 2, above / 2, 1 / (1 + odds), odds / (1 + odds) if odds < math.inf else 1.0)


def _f_limit(above: float, below: float, share: float, f: float) -> float:
    """Newton's method from `f`. The tail is concave on log scales, so it overshoots once at most."""
    for _ in range(_MOST_STEPS):
        tail, fall = _f_above(above, below, f)
        if not fall:
            return math.inf
        step = math.log(tail / share) * tail / fall
        f *= math.exp(min(step, 50))
        if abs(step) < 1e-8:  # The error that is left is about its square.
            break
    return f


def _beta(a: float, b: float, x: float, y: float) -> tuple[float, float]:
    """I_x(a, b) and xᵃyᵇ/B(a, b), where y is 1 − x."""
    if not (a > 0 and b > 0 and x >= 0 and y >= 0):
        return math.nan, math.nan
    if not (x and y):
        return float(x > 0), 0.0
    short = a * y - b * x  # How far x is below the mean, times a + b.
    # By Stirling's formula, since the logarithms of the gamma functions would cancel.
    power = _remainder(a + b) - _remainder(a) - _remainder(b)
    for count, share, excess in ((a, x, -short / a), (b, y, short / b)):
        power += count * (math.log1p(excess) if excess > -0.5 else math.log(share * (a + b) / count))
    front = math.sqrt(a * b / (a + b) / math.tau) * math.exp(power)
    if short > (x - y) / 2:  # It converges quickly in its own tail, and a little past the mean.
        return front / _fraction(a, b, x, y, short), front
    return 1 - front / _fraction(b, a, y, x, -short), front


def _fraction(a: float, b: float, x: float, y: float, short: float) -> float:
    value = upper = a / (a + 1) * (short + 1)
    lower = 0.0
    for n in range(1, _MOST_TERMS):
        middle = a + 2 * n - 1
        part = n * (b - n) * x / middle
        top = part * (a + n - 1) * (a + b + n - 1) * x / middle
        bottom = n + part + (a + n) / (middle + 2) * (short + 1 + n * (1 + y))
        lower, upper = 1 / (bottom + top * lower), bottom + top / upper
        value *= (factor := lower * upper)
        if abs(factor - 1) < 4e-16:
            break
    return value


def _remainder(a: float) -> float:
    """What Stirling's formula leaves of log Γ(a)."""
    if a < 20:
        return math.lgamma(a) - (a - 0.5) * math.log(a) + a - math.log(math.tau) / 2
    r = 1 / (a * a)
    return (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r / 1680))) / a
