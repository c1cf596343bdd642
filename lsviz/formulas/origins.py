"""An x that is far from 0, such as a calendar year, is better counted from an origin of its own."""

import math

import numpy as np

from lsviz.arrays import Vector
from lsviz.formulas import algebra
from lsviz.formulas.tree import Column, Expr, Number

# x is far from 0 when 0 lies more than this many of the data's spans away.
FAR = 3
_SHORTEST_SPAN = 1e-300  # Rounding to its decimal place must not overflow.


def far_origin(x: Vector) -> float:
    """A round number at the start of the data, or 0 if that is near enough."""
    x = x[np.isfinite(x)]
    span = float(x.max()) - float(x.min()) if x.size else 0.0
    if not _SHORTEST_SPAN < FAR * span < np.abs(x).min(initial=np.inf):
        return 0.0
    decimals = -math.floor(math.log10(span / 2))
    return round(math.floor(float(x.min()) * 10.0**decimals) / 10.0**decimals, decimals)


def counted_from(column: str, origin: float) -> Expr:
    return (algebra.sub if origin > 0 else algebra.add)(Column(column), Number(abs(origin)))
