"""What the user has done to the data, kept apart from them so that it can be shown and taken back."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from lsviz import limits
from lsviz.arrays import Columns
from lsviz.documents.table import Table, Value, column_of, values_of
from lsviz.errors import LsvizError
from lsviz.spec import Record

Row = Annotated[int, Meta(ge=0, lt=limits.ROWS + limits.ADDED_ROWS)]


class Cell(Record, frozen=True, array_like=True):
    row: Row
    column: str
    value: Value
    entered: float | None = None  # On a blank start, what it held before it was dragged.


class Edits(Record, frozen=True):
    """Rows keep their numbers for good: added ones follow the table's, and deleted ones leave a gap."""

    cells: tuple[Cell, ...] = ()
    added: Annotated[int, Meta(ge=0, le=limits.ADDED_ROWS)] = 0
    deleted: frozenset[Row] = frozenset()
    left_out: frozenset[Row] = frozenset()
    # In work from version 1, whose fixed values and formulas may refer to the origin of the edited rows.
    move_origins: bool = False
    measured: frozenset[Row] = frozenset()  # The added rows that stand for a class's: see `asking.pooling`.

    @property
    def layered(self) -> tuple[Cell, ...]:
        """All that lies over the table."""
        return self.cells

    @property
    def removed(self) -> frozenset[int]:
        """The rows that the user has deleted."""
        return self.deleted

    def original(self, table: Table, cell: Cell) -> Value:
        return next(iter(values_of(table.columns[cell.column][cell.row : cell.row + 1])), None)

    def with_cells(self, table: Table, cells: Iterable[Cell]) -> "Edits":
        latest = {(cell.row, cell.column): cell for cell in self.cells}
        size = table.size + self.added
        for cell in cells:
            if cell.value == self.original(table, cell):
                latest.pop((cell.row, cell.column), None)
            else:
                latest[cell.row, cell.column] = cell
                size = max(size, cell.row + 1)
        return replace(self, cells=tuple(latest.values()), added=size - table.size)

    def with_dragged(self, table: Table, cells: Iterable[Cell]) -> "Edits":
        """A blank start has no measurements, so each cell remembers what was entered in it."""
        entered = () if table.size else self.undragged()
        known = {(cell.row, cell.column): cell for cell in entered if cell.row not in self.measured}
        marked = []
        for cell in cells:
            was = known.get((cell.row, cell.column), cell).value
            marked.append(
                replace(cell, entered=was) if isinstance(was, float) and was != cell.value else cell
            )
        return self.with_cells(table, marked)

    def undragged(self) -> tuple[Cell, ...]:
        return tuple(c if c.entered is None else Cell(c.row, c.column, c.entered) for c in self.cells)

    def altered_cells(self, table: Table) -> list[Cell]:
        return [
            cell for cell in self.cells if table.size or cell.entered is not None or cell.row in self.measured
        ]

    def check_size(self, table: Table) -> None:
        most = min(limits.ADDED_ROWS, limits.ADDED_CELLS // len(table.columns))
        if self.added > most:
            raise LsvizError(f"At most {most:,} rows can be added. Open larger data as a file.")

    def kinds(self, table: Table) -> Columns:
        """The table's columns, except that on a blank start one with words typed in it is text."""
        if table.size:
            return table.columns
        worded = {cell.column for cell in self.layered if isinstance(cell.value, str)}
        return {name: np.empty(0, object if name in worded else float) for name in table.columns}

    def applied_to(self, table: Table) -> Columns:
        columns = dict(self.kinds(table))
        if self.added:
            for name, column in columns.items():
                columns[name] = np.concatenate([column, column_of([None] * self.added, column)])
        by_column = defaultdict(list)
        for cell in self.layered:
            by_column[cell.column].append(cell)
        for name, cells in by_column.items():
            column = columns[name] = columns[name].copy()
            column[[cell.row for cell in cells]] = column_of([cell.value for cell in cells], column)
        return columns

    def altered_rows(self, table: Table) -> set[int]:
        """The rows that are not as measured, or on a blank start as entered."""
        return {cell.row for cell in self.altered_cells(table)} - self.deleted

    def summary(self, table: Table) -> str:
        """Such as "2 edited, 1 left out", and empty for untouched data."""
        altered = self.altered_rows(table)
        edited = sum(not self.is_added(table, row) for row in altered)
        counts = {
            "edited": edited,
            "added": len(altered) - edited,
            "deleted": sum(row < table.size or row in self.measured for row in self.removed),
            "left out": len(self.left_out - self.deleted),
        }
        return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)

    def is_added(self, table: Table, row: int) -> bool:
        return 0 < table.size <= row and row not in self.measured
