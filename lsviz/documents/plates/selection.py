"""A rectangle of wells, and the ways in which it divides into sets of replicates."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lsviz.arrays import Vector
from lsviz.cells.plate import ACROSS, WELLS
from lsviz.errors import LsvizError

Tile = tuple[int, int]  # The rows and columns that one set of replicates takes up.
Selection = NDArray[np.intp]  # The table's rows, laid out as on the plate but from the corner chosen first.

AUTOMATIC = "Automatic"
TILES: dict[str, Tile] = {
    "None": (1, 1),
    **{f"{count} side by side": (1, count) for count in (2, 3, 4)},
    **{f"{count} in a column": (count, 1) for count in (2, 3, 4)},
}


def selected(corners: str) -> Selection:
    """From text such as "A1:H2"."""
    first, _, last = corners.partition(":")
    if first not in WELLS or (last or first) not in WELLS:
        raise LsvizError("Choose some wells first: drag over them on the plate.")
    starts, ends = (divmod(WELLS.index(well), ACROSS) for well in (first, last or first))
    down, across = (np.linspace(a, b, abs(a - b) + 1).round() for a, b in zip(starts, ends, strict=True))
    return (ACROSS * down[:, None] + across).astype(np.intp)


def divides(wells: Selection, tile: Tile) -> bool:
    return not (wells.shape[0] % tile[0] or wells.shape[1] % tile[1])


def divided(wells: Selection, tile: Tile) -> list[list[int]]:
    """Sets run down the plate, unless their own wells do."""
    if not divides(wells, tile):
        raise LsvizError(
            f"{wells.shape[0]} × {wells.shape[1]} wells do not divide into sets of {tile[0]} × {tile[1]}. "
            "Choose other wells, or another entry under Replicates."
        )
    tiles = wells.reshape(-1, tile[0], wells.shape[1] // tile[1], tile[1])
    sets: list[list[int]] = (
        tiles.transpose((2, 0, 1, 3) if tile[0] == 1 else (0, 2, 1, 3))
        .reshape(-1, tile[0] * tile[1])
        .tolist()
    )
    return sets


def likeliest(wells: Selection, replicates: int, readings: Vector) -> Tile | None:
    """Side by side or in a column, whichever has the readings that agree better."""

    def scatter(tile: Tile) -> float:
        steps = np.diff(readings[divided(wells, tile)])
        return float(np.abs(steps[np.isfinite(steps)]).mean()) if np.isfinite(steps).any() else np.inf

    tiles = (tile for tile in ((1, replicates), (replicates, 1)) if divides(wells, tile))
    return min(tiles, key=scatter, default=None)


def tile_of(rows: Sequence[int]) -> Tile | None:
    """The shape of wells that lie next to one another in a line."""
    steps = set(np.diff(sorted(rows)).tolist())
    return (1, len(rows)) if steps <= {1} else (len(rows), 1) if steps == {ACROSS} else None


def in_words(rows: Sequence[int]) -> str:
    names = [WELLS[row] for row in sorted(rows)]
    return f"{names[0]}–{names[-1]}" if len(rows) > 2 and tile_of(rows) else ", ".join(names)
