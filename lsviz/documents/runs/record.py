"""Which column divides a table into runs, and which run is on the board."""

from typing import Annotated
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Meta

from lsviz import limits
from lsviz.arrays import Columns, Mask, Rows
from lsviz.documents.levels import Levels, levels
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.spec import Record

_as_opened: WeakKeyDictionary[Table, dict[str, Levels]] = WeakKeyDictionary()


class Runs(Record, frozen=True):
    """The board shows one run, unless this column also makes the groups. Then they are one fit."""

    column: str
    chosen: str = ""
    # What was wrong with a run's file. It is told if that run has no fit.
    faults: Annotated[tuple[tuple[str, str], ...], Meta(max_length=limits.RUNS)] = ()

    def levels(self, columns: Columns, table: Table) -> Levels:
        """Every frame of a drag asks, so they are kept while the column is as it was opened."""
        cells = columns[self.column]
        known = _as_opened.setdefault(table, {}) if cells is table.columns.get(self.column) else {}
        if self.column not in known:
            known[self.column] = levels(cells)
        return known[self.column]

    def among(self, columns: Columns, shown: Mask, table: Table) -> tuple[Levels, int]:
        """Each row's run, and the place of that on the board. A row added with no run belongs to that one."""
        if self.column not in columns:
            raise LsvizError(f"The runs are named in “{self.column}”, which is gone. Use Undo.")
        found = self.levels(columns, table)
        present: Rows = np.flatnonzero(np.bincount(found.index[shown] + 1)[1:])
        wanted = (place for place in present.tolist() if found.names[place] == self.chosen)
        chosen = next(wanted, int(present[0]) if present.size else -1)
        added = found.index[table.size :]
        added[added < 0] = chosen
        return found, chosen
