"""What the user has said that each well holds, and the columns that follow from it."""

from collections import defaultdict
from collections.abc import Collection
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from lsviz.arrays import Columns, Mask, Vector
from lsviz.cells.plate import SIGNAL, WELL, WELLS, note_name
from lsviz.documents.table import Table, is_text, row_count
from lsviz.spec import Record

CONTENT, CONCENTRATION, NET = "content", "concentration", "net signal"
MADE = (CONTENT, CONCENTRATION, NET)
LONGEST_NAME = 60

Kind = Literal["blank", "standard", "sample"]
Name = Annotated[str, Meta(max_length=LONGEST_NAME)]


class Well(Record, frozen=True, array_like=True):
    row: Annotated[int, Meta(ge=0, lt=len(WELLS))]  # Of the table: A1 is 0, and B1 is 12.
    kind: Kind
    amount: Annotated[float, Meta(ge=0)] = 0.0  # A standard's concentration, or a sample's dilution.
    name: Name = ""


class Plate(Record, frozen=True):
    signal: str = SIGNAL  # The column of readings.
    unit: Name = ""  # Of the concentrations.
    wells: Annotated[tuple[Well, ...], Meta(max_length=len(WELLS))] = ()
    reference: str = ""  # A column to subtract well by well, such as the readings at 570 nm.

    @property
    def sources(self) -> tuple[str, ...]:
        """The table's columns that it reads, if they are there."""
        return WELL, *self._read, *map(note_name, self._read)

    @property
    def _read(self) -> tuple[str, ...]:
        return (self.signal, self.reference) if self.reference else (self.signal,)

    def suits(self, table: Table) -> bool:
        columns = table.columns
        has_readings = all(name in columns and columns[name].dtype == float for name in self._read)
        return has_readings and table.size == len(WELLS) and columns.keys().isdisjoint(MADE)

    def readings(self, columns: Columns) -> Vector:
        cells: Vector = columns[self.signal]
        return cells - columns[self.reference] if self.reference else cells

    def holding(self, size: int, *kinds: Kind) -> Mask:
        return np.isin(np.arange(size), [well.row for well in self.wells if well.kind in kinds])

    def replicates(self, kind: Kind) -> dict[tuple[str, float], list[int]]:
        """The rows of each name and amount, in the order that they were marked."""
        found = defaultdict(list)
        for well in self.wells:
            if well.kind == kind:
                found[well.name, well.amount].append(well.row)
        return dict(found)

    def blanks(self, columns: Columns, unused: Collection[int]) -> list[int]:
        """The rows whose mean is subtracted."""
        rows = (well.row for well in self.wells if well.kind == "blank" and well.row not in unused)
        is_read = np.isfinite(self.readings(columns))
        return [row for row in rows if is_read[row]]

    def widened(self, columns: Columns, unused: Collection[int]) -> Columns:
        size, readings = row_count(columns), self.readings(columns)
        content, concentration = np.full(size, None), np.full(size, np.nan)
        for well in self.wells:
            content[well.row] = well.name or well.kind
            if well.kind == "standard":
                concentration[well.row] = well.amount
        blanks = self.blanks(columns, unused)
        net = readings - readings[blanks].mean() if blanks else readings
        return {**columns, CONTENT: content, CONCENTRATION: concentration, NET: net}

    def note(self, columns: Columns, row: int) -> str:
        """What the file has in place of this well's reading."""
        notes = (columns.get(note_name(name)) for name in self._read)
        return next(
            (cells[row] for cells in notes if cells is not None and is_text(cells) and cells[row]), ""
        )


def signals(table: Table) -> list[str]:
    """The columns of readings, if this table was read as a plate."""
    if table.size != len(WELLS) or tuple(table.columns.get(WELL, ())) != WELLS:
        return []
    numbers = [name for name, cells in table.columns.items() if not is_text(cells)]
    return numbers if all(name.startswith(SIGNAL) and Plate(name).suits(table) for name in numbers) else []
