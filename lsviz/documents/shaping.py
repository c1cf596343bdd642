"""New columns, filters and the test set: what stands between the edited table and the fit."""

from dataclasses import dataclass

import numpy as np

from lsviz.arrays import Columns, Mask
from lsviz.documents.table import row_count
from lsviz.spec import Record, Spec


class Shaping(Record, frozen=True):
    pass


@dataclass(frozen=True, eq=False)
class Shaped:
    columns: Columns  # The table's own, then the new ones.
    shown: Mask  # Rows that are not deleted and pass every filter.
    held_back: Mask  # Shown rows that form the test set.


def shape(columns: Columns, present: Mask, shaping: Shaping, spec: Spec) -> Shaped:
    return Shaped(columns, present, np.zeros(row_count(columns), dtype=bool))
