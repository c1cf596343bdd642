"""Arrow's string kernels, answering in NumPy arrays. A blank cell is a null."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lsviz.arrays import Mask, Vector

Cells = Any  # An Arrow array of strings; Arrow ships no types.


def as_cells(texts: Sequence[str | None]) -> Cells:
    return blank_to_null(pa.array(texts, pa.string()))


def as_mask(flags: Any) -> Mask:
    return np.asarray(pc.fill_null(flags, False), dtype=bool)


def matches(cells: Cells, pattern: str) -> Mask:
    """Which cells match the pattern from end to end."""
    return as_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def extract(cells: Cells, pattern: str) -> dict[str, Cells]:
    """Each named group's text, which is empty where the group or the whole pattern did not match."""
    groups = pc.extract_regex(cells, f"^(?:{pattern})$")
    return {
        field.name: pc.fill_null(text, "") for field, text in zip(groups.type, groups.flatten(), strict=True)
    }


def blank_to_null(cells: Cells) -> Cells:
    return pc.if_else(pc.equal(cells, ""), None, cells)


def to_floats(cells: Cells) -> Vector:
    """Plain numerals, correctly rounded; NaN for an empty cell."""
    return np.array(blank_to_null(cells).cast(pa.float64()), dtype=float)


def cast_all(cells: Cells, to: Any) -> NDArray[Any] | None:
    """The cells as another type, if every one can be."""
    try:
        cells[:20].cast(to)  # A failing cast is slow, because Arrow words an error for every bad cell.
        return np.asarray(cells.cast(to))
    except pa.ArrowInvalid:
        return None


def raw_bytes(cells: Cells) -> NDArray[np.uint8]:
    """The buffer behind an array, in which a search is far quicker than one of each cell."""
    return np.frombuffer(cells.buffers()[2] or b"", np.uint8)
