"""Names for the arrays that pass between layers, and a way through long ones."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]

# A table without pandas, whose overhead would be most of a drag's time. Each column is float64 (NaN is
# missing), datetime64 (NaT is missing) or text (an object array of str, where None is missing).
Columns = Mapping[str, NDArray[Any]]

# Told the share of a long job that is done, from 0 to 1.
Progress = Callable[[float], None]


def blocks(size: int, each: int = 2**15) -> Iterator[slice]:
    """Work on a block stays in the cache, and needs no fresh memory for its intermediate results."""
    return (slice(start, start + each) for start in range(0, size, each))
