"""The part of `scipy.special` that lsviz uses, under the same names, for a host that has no SciPy.

The normal's functions are the standard library's, and the incomplete beta and gamma functions mpmath's.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np
from mpmath import mp

_ENDLESS = 1e20  # Degrees of freedom at which t is normal, and F is χ², to the last digit.
_LEAST_LOG = -750  # Of a double.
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
    if below >= _ENDLESS:
        return _gamma_above(above / 2, above * f / 2)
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
    """I_x(a, b) and xᵃyᵇ/B(a, b), where y is 1 − x, given apart so that it keeps its digits."""
    if not (a > 0 and b > 0 and x >= 0 and y >= 0):
        return math.nan, math.nan
    if not (x and y):
        return float(x > 0), 0.0
    with mp.workprec(64 + int(a + b).bit_length()):
        low, high = (mp.mpf(x), 1 - mp.mpf(x)) if x < y else (1 - mp.mpf(y), mp.mpf(y))
        log_fall = a * math.log(x) + b * math.log(y) + math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
        is_tail = a * y > b * x
        if log_fall < _LEAST_LOG:  # mpmath would spend long on a number that no double can hold.
            return float(not is_tail), 0.0
        if low < high or (is_tail and log_fall < -5):
            return float(mp.betainc(a, b, 0, low, regularized=True)), math.exp(log_fall)
        return float(1 - mp.betainc(b, a, 0, high, regularized=True)), math.exp(log_fall)


def _gamma_above(a: float, x: float) -> tuple[float, float]:
    if not 0 < x < math.inf:
        return float(x == 0), 0.0
    return float(mp.gammainc(a, x, regularized=True)), math.exp(a * math.log(x) - x - math.lgamma(a))
