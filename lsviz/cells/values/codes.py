"""Numbers such as -999, which loggers and weather services write for "no value"."""

from collections.abc import Iterator

import numpy as np

from lsviz.arrays import Mask, Vector

CODES = (-9.99, -99.0, -99.9, -99.99, -999.0, -999.9, -999.99, -9999.0, -9999.9, -99999.0, 999.9, 9999.9)
COMMON_VALUE = -9.99  # Also a price, so it has to repeat, among values that are never negative.


def find_codes(values: Vector) -> Iterator[tuple[float, Mask]]:
    """Each code and its rows. A code counts as one only where it lies far beyond all the real values."""
    for code in sorted({float(np.fmin.reduce(values)), float(np.fmax.reduce(values))}.intersection(CODES)):
        coded = values == code
        if code == COMMON_VALUE and np.count_nonzero(coded) < 2:
            continue
        others = values[~coded & ~np.isnan(values)] / code
        apart = 0 if code == COMMON_VALUE else 0.5 if code < -99.5 else 0.2
        if len(others) > 2 and others.max() <= apart and (code < 0 or others.min() > -apart):
            yield code, coded
