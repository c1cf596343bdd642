"""`typed.kernels` for Arrow's arrays, in which a blank cell is a null."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lsviz.arrays import Mask, Rows, Vector
from lsviz.typed import kernels
from lsviz.typed.kernels import Cells

_ARROW = pa.Array | pa.ChunkedArray

kernels.substituted.register(_ARROW, pc.replace_substring_regex)
kernels.replaced.register(_ARROW, pc.replace_substring)
kernels.trimmed.register(_ARROW, pc.utf8_trim)
kernels.stripped.register(_ARROW, pc.utf8_trim_whitespace)
kernels.are_blank.register(_ARROW, lambda cells: as_mask(cells.is_null()))
kernels.chained.register(_ARROW, lambda *parts: pa.concat_arrays(parts))
kernels.to_labels.register(
    _ARROW, lambda cells: pd.array(blank_to_null(cells).cast(pa.large_string()), "str")
)
kernels.normalised.register(_ARROW, pc.utf8_normalize)
kernels.joined.register(_ARROW, lambda *parts: pc.binary_join_element_wise(*parts, ""))
kernels.patched.register(_ARROW, lambda cells, where, others: pc.if_else(where, others, cells))
kernels.are_ascii.register(_ARROW, lambda cells: bool(pc.all(pc.string_is_ascii(cells)).as_py()))
kernels.to_floats.register(_ARROW, lambda cells: np.array(blank_to_null(cells).cast(pa.float64()), float))
kernels.cast_iso.register(_ARROW, lambda cells: _cast_all(cells, pa.timestamp("us")))
kernels.matches.register(
    _ARROW, lambda cells, pattern: as_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))
)


@kernels.extract.register(_ARROW)
def _extract(cells: Cells, pattern: str) -> dict[str, Cells]:
    groups = pc.extract_regex(cells, f"^(?:{pattern})$")
    return {
        field.name: pc.fill_null(text, "") for field, text in zip(groups.type, groups.flatten(), strict=True)
    }


@kernels.distinct.register(_ARROW)
def _distinct(cells: Cells) -> tuple[Cells, Rows]:
    encoded = pc.fill_null(cells, "").dictionary_encode()
    return encoded.dictionary, np.asarray(encoded.indices)


@kernels.cast_plain.register(_ARROW)
def _cast_plain(cells: Cells) -> Vector | None:
    values = _cast_all(cells, pa.float64())
    if values is not None:
        return values
    data = raw_bytes(cells)
    with_points = data + (data == ord(",")).view(np.uint8) * np.uint8(ord(".") - ord(","))
    buffers = [*cells.buffers()[:2], pa.py_buffer(with_points)]
    return _cast_all(
        pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset), pa.float64()
    )


def _cast_all(cells: Cells, to: Any) -> NDArray[Any] | None:
    """The cells as another type, if every one can be."""
    try:
        cells[:20].cast(to)  # A failing cast is slow, because Arrow words an error for every bad cell.
        return np.asarray(cells.cast(to))
    except pa.ArrowInvalid:
        return None


def as_cells(texts: Sequence[str | None]) -> Cells:
    return blank_to_null(pa.array(texts, pa.string()))


def as_mask(flags: Any) -> Mask:
    return np.asarray(pc.fill_null(flags, False), dtype=bool)


def blank_to_null(cells: Cells) -> Cells:
    return pc.if_else(pc.equal(cells, ""), None, cells)


def raw_bytes(cells: Cells) -> NDArray[np.uint8]:
    """The buffer behind an array, in which a search is far quicker than one of each cell."""
    return np.frombuffer(cells.buffers()[2] or b"", np.uint8)
