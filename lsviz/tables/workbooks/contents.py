"""One sheet, as either kind of workbook gives it. Lines and columns count from 0."""

from dataclasses import dataclass, field
from typing import Any

Corner = tuple[int, int]  # A line and a column.
Block = tuple[int, int, int, int]  # Its first line and column, and its height and width.

PASSWORD = "This workbook has a password. Save a copy without one."


@dataclass
class Sheet:
    rows: list[list[Any]] = field(default_factory=list)  # All of one length, with None for a blank.
    merged: list[tuple[Corner, Corner]] = field(default_factory=list)
    percentages: list[Block] = field(default_factory=list)
    time_columns: set[int] = field(default_factory=set)  # With a format that shows only the time.
    unsaved: list[Corner] = field(default_factory=list)  # Formulas whose values were never worked out.
