"""Which column divides a table into runs, and which run is on the board."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from lsviz import limits
from lsviz.arrays import Columns, Mask, Rows
from lsviz.documents.levels import Levels, levels
from lsviz.errors import LsvizError
from lsviz.spec import Record


class Runs(Record, frozen=True):
    """The board shows one run, unless this column also makes the groups. Then they are one fit."""

    column: str
    chosen: str = ""
    # What was wrong with a run's file. It is told if that run has no fit.
    faults: Annotated[tuple[tuple[str, str], ...], Meta(max_length=limits.RUNS)] = ()

    def among(self, columns: Columns, shown: Mask, measured: int) -> tuple[Levels, int]:
        """Each row's run, and the place of that on the board. A row added with no run belongs to that one."""
        if self.column not in columns:
            raise LsvizError(f"The runs are named in “{self.column}”, which is gone. Use Undo.")
        found = levels(columns[self.column])
        present: Rows = np.flatnonzero(np.bincount(found.index[shown] + 1)[1:])
        wanted = (place for place in present.tolist() if found.names[place] == self.chosen)
        chosen = next(wanted, int(present[0]) if present.size else -1)
        added = found.index[measured:]
        added[added < 0] = chosen
        return found, chosen
