"""Double-double arithmetic: a number held as the sum of two doubles, which is good to about 32 digits.

Sums and products are Knuth's and Dekker's error-free transformations. `numpy.longdouble` is no substitute,
because it is a plain double on Windows and Apple silicon.
"""

from typing import Any, NamedTuple

import numpy as np

_SPLITTER = 2.0**27 + 1


class Doubled(NamedTuple):
    high: Any
    low: Any = 0.0


def add(a: Doubled, b: Doubled) -> Doubled:
    high, error = _exact_sum(a.high, b.high)
    return _exact_sum(high, error + a.low + b.low)


def neg(a: Doubled) -> Doubled:
    return Doubled(-a.high, -a.low)


def sub(a: Doubled, b: Doubled) -> Doubled:
    return add(a, neg(b))


def mul(a: Doubled, b: Doubled) -> Doubled:
    high = a.high * b.high
    (a1, a2), (b1, b2) = _halves(a.high), _halves(b.high)
    error = ((a1 * b1 - high) + a1 * b2 + a2 * b1) + a2 * b2
    return _exact_sum(high, error + a.high * b.low + a.low * b.high)


def div(a: Doubled, b: Doubled) -> Doubled:
    quotient = np.divide(a.high, b.high)
    return _exact_sum(quotient, sub(a, mul(Doubled(quotient), b)).high / b.high)


def total(a: Doubled, axis: int) -> Doubled:
    """Sum along an axis. The leading bits of every entry are cut to one grid, on which they add exactly."""
    bound = 2 * a.high.shape[axis] * np.abs(a.high).max(axis, keepdims=True)
    grid = np.ldexp(1.0, np.frexp(bound)[1])
    leading = (a.high + grid) - grid
    return _exact_sum(leading.sum(axis), ((a.high - leading) + a.low).sum(axis))


OPERATIONS: dict[str, Any] = {"add": add, "sub": sub, "mul": mul, "div": div, "neg": neg}


def _exact_sum(a: Any, b: Any) -> Doubled:
    high = a + b
    b_part = high - a
    return Doubled(high, (a - (high - b_part)) + (b - b_part))


def _halves(a: Any) -> tuple[Any, Any]:
    spread = _SPLITTER * a
    leading = spread - (spread - a)
    return leading, a - leading
