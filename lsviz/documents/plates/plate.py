"""What the user has said that each well holds, and the columns that follow from it."""

from collections import defaultdict
from collections.abc import Collection
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from lsviz.arrays import Columns, Mask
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

    @property
    def sources(self) -> tuple[str, ...]:
        """The table's columns that it reads, if they are there."""
        return WELL, self.signal, note_name(self.signal)

    def suits(self, table: Table) -> bool:
        cells = table.columns.get(self.signal)
        has_readings = cells is not None and cells.dtype == float and table.size == len(WELLS)
        return has_readings and table.columns.keys().isdisjoint(MADE)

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
        return [row for row in rows if np.isfinite(columns[self.signal][row])]

    def widened(self, columns: Columns, unused: Collection[int]) -> Columns:
        size, readings = row_count(columns), columns[self.signal]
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
        notes = columns.get(note_name(self.signal))
        return (notes[row] or "") if notes is not None and is_text(notes) else ""


def signals(table: Table) -> list[str]:
    """The columns of readings, if this table was read as a plate."""
    if table.size != len(WELLS) or tuple(table.columns.get(WELL, ())) != WELLS:
        return []
    numbers = [name for name, cells in table.columns.items() if not is_text(cells)]
    return numbers if all(name.startswith(SIGNAL) for name in numbers) else []
