"""The row's number as a column, for data that came without an x."""

from collections.abc import Collection

import numpy as np

from lsviz.arrays import Columns
from lsviz.documents.table import row_count
from lsviz.errors import LsvizError
from lsviz.spec import Numbering
from lsviz.wording import unused_name


def new_numbering(taken: Collection[str]) -> Numbering:
    return Numbering(unused_name("row number", taken))


def check_numbering(numbering: Numbering) -> None:
    if numbering.start + numbering.step == numbering.start or not np.isfinite(
        numbering.start + numbering.step
    ):
        raise LsvizError("Each row needs a number of its own. Give a step such as 1 or 0.01.")


@np.errstate(over="ignore")
def with_row_numbers(columns: Columns, numbering: Numbering | None) -> Columns:
    """A row that is deleted or filtered out leaves a gap, as a lost reading does in time."""
    if numbering is None:
        return columns
    numbers = numbering.start + numbering.step * np.arange(row_count(columns), dtype=float)
    return {numbering.name: np.where(np.isfinite(numbers), numbers, np.nan), **columns}
