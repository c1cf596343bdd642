"""The columns of a file's main block of values, and how well each line of the file agrees with them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile

import numpy as np
from numpy.typing import NDArray

from lsviz.arrays import Mask, Rows
from lsviz.cells.grid import Grid
from lsviz.errors import LsvizError
from lsviz.typed.kernels import matches
from lsviz.typed.kinds import BLANK, MISSING, TEXT, Kinds, column_kind, fits

Counts = NDArray[np.int16]

NO_NUMBERS = "No table of numbers was found. lsviz needs columns of numbers or dates, one row for each point."
COMPARED_BLOCKS = 50


@dataclass(frozen=True, eq=False)
class Shape:
    """The counts and masks have one entry for each line of the file."""

    grid: Grid
    core: slice  # The lines of the main block.
    columns: list[int]  # All that hold something, but for the settings beside the data.
    beside: int  # How many columns those settings take up.
    kinds: dict[int, int]  # Of the columns that the main block uses.
    filled: Counts
    fitting: Counts  # Cells that hold the kind of value that their column does.
    clashing: Counts  # Cells that hold something else where a value belongs.
    comment: Mask

    @property
    def corner(self) -> int:
        """The first column of the main block."""
        return min(self.kinds)

    @cached_property
    def value_columns(self) -> list[int]:
        return [column for column, kind in self.kinds.items() if kind > TEXT]

    @cached_property
    def clean(self) -> Mask:
        clean: Mask = (self.fitting > 0) & (self.clashing == 0) & ~self.comment
        return clean

    @cached_property
    def record(self) -> Mask:
        """Lines that could be rows of the table, if only with labels or missing values."""
        without_values = (self.clashing == 0) & (self.filled > 1)
        record: Mask = ((self.fitting > 0) | without_values) & ~self.comment
        return record

    def cells(self, line: int) -> tuple[str, ...]:
        return self.grid.line(line, self.kinds)


def find_shape(grid: Grid, lines: slice, first_block: bool) -> Shape:
    core = _main_block(grid.kinds, lines, first_block)
    beside = _settings_beside(grid, core)
    columns = [column for column in range(grid.width) if column not in beside and grid.kinds[column].any()]
    kinds = {column: _kind(grid.kinds[column, core]) for column in columns if grid.kinds[column, core].any()}
    if max(kinds.values(), default=BLANK) <= TEXT:
        raise LsvizError(NO_NUMBERS)
    filled, fitting, clashing = count_cells(grid, columns, kinds)
    comment = _comments(grid, columns[0], core)
    return Shape(grid, core, columns, len(beside), kinds, filled, fitting, clashing, comment)


def count_cells(grid: Grid, columns: Iterable[int], kinds: dict[int, int]) -> tuple[Counts, Counts, Counts]:
    filled, fitting, clashing = np.zeros((3, grid.height), np.int16)
    for column in columns:
        cells = grid.kinds[column]
        filled += cells != BLANK
        if kinds.get(column, BLANK) > TEXT:
            good = fits(cells, kinds[column])
            fitting += good
            clashing += ~good & (cells > MISSING)
    return filled, fitting, clashing


def _kind(cells: Kinds) -> int:
    """One value at the head of a long empty column is a setting, and says nothing about the rows."""
    return BLANK if len(cells) > 5 and not cells[2:].any() and cells[:2].max() > TEXT else column_kind(cells)


def end_of(mask: Mask) -> int:
    """The position after the last True."""
    return mask.tobytes().rfind(1) + 1


def runs(mask: Mask) -> tuple[Rows, Rows]:
    """Where each stretch of True starts, and where it stops."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges[::2], edges[1::2]


def _main_block(kinds: Kinds, lines: slice, first_block: bool) -> slice:
    """Lines of words divide a file into blocks. The main one is the first of a good size."""
    top = kinds[:, lines].max(axis=0, initial=BLANK)
    starts, stops = (edge + lines.start for edge in runs(top != TEXT))
    longest = np.sort(np.argsort(starts - stops, kind="stable")[:COMPARED_BLOCKS])
    blocks = [
        slice(int(starts[i]), int(stops[i]))
        for i in (range(len(starts))[:COMPARED_BLOCKS] if first_block else longest)
    ]
    sizes = np.array([_size(kinds[:, block]) for block in blocks])
    if not sizes.any():
        raise LsvizError(NO_NUMBERS)
    return blocks[int(np.argmax(sizes > 0 if first_block else sizes >= sizes.max() / 2))]


def _size(block: Kinds) -> float:
    """A list of settings has one column of values and a table has more, so the fullest counts for little."""
    counts = [np.count_nonzero(column > TEXT) for column in block]
    return float(sum(counts) - 0.9 * max(counts))


def _comments(grid: Grid, column: int, core: slice) -> Mask:
    comment: Mask = grid.kinds[column] == TEXT
    if comment.any():
        comment[comment] = matches(grid.text(column, comment), "(?s)(?:#|//|%).*")
    if not comment[core].any():
        return comment
    # Labels such as #1 and #2 are no comments.
    valued = grid.kinds[:, core].max(axis=0) > TEXT
    return np.zeros_like(comment) if (comment[core] | ~valued).all() else comment


def _settings_beside(grid: Grid, core: slice) -> set[int]:
    """Columns to the left or right of the data that hold a list of names and values."""
    block = grid.kinds[:, core]
    counts = np.array([np.count_nonzero(column > TEXT) for column in block])
    if counts.min() > 0.9 * block.shape[1]:
        return set()
    words = np.array([np.count_nonzero(column == TEXT) for column in block])
    main = np.flatnonzero((counts > 0.6 * counts.max()) & (counts > 4 * words))
    if len(main) < 2 or len(main) == grid.width:
        return set()
    has_data = block[main].max(axis=0) > TEXT
    first = core.start + int(has_data.argmax())
    heading = grid.kinds[:, max(first - 3, 0) : first]
    heading = heading[:, heading[main].any(axis=0)]
    in_step = block[:, has_data].astype(bool).mean(axis=1) > 0.9
    beside: set[int] = set()
    for outwards in (range(main[0] - 1, -1, -1), range(main[-1] + 1, grid.width)):
        # Labels that go with the data, and named columns that touch it, belong to the table.
        side = dropwhile(lambda column: heading[column].any() or in_step[column], outwards)
        used = sorted(column for column in side if grid.kinds[column].any())
        if len(used) < 2 or column_kind(block[used[0]]) != TEXT:
            continue
        keys, values = used[:2]
        mixed = counts[values] > 0 and words[values] > 1
        if mixed or (not in_step[keys] and (counts[values] or not heading[used].any())):
            beside.update(used)
    return beside
