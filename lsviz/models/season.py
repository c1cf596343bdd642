"""The months, quarters or weekdays of a column of dates, as inputs that are 1 in their own rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lsviz.arrays import Matrix, Vector
from lsviz.formulas.calendar import DATE_PARTS


class Part(NamedTuple):
    names: tuple[str, ...]
    cycle: str
    days: int  # In the cycle.


_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
PARTS = {
    "month": Part(tuple(_MONTHS.split()), "year", 365),
    "quarter": Part(("Q1", "Q2", "Q3", "Q4"), "year", 365),
    "weekday": Part(tuple(_WEEKDAYS.split()), "week", 7),
}


@dataclass(frozen=True)
class Season:
    column: str
    part: str  # A key of PARTS.
    numbers: tuple[int, ...]  # Those that the data have, counted from 1.
    epoch: float  # The days from 1970 to the column's origin.
    unit: float  # The days in its unit.

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(PARTS[self.part].names[number - 1] for number in self.numbers)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(f"{self.column} = {name}" for name in self.names)

    @property
    def is_whole(self) -> bool:
        return len(self.numbers) == len(PARTS[self.part].names)

    @property
    def description(self) -> str:
        return f"({self.labels[0]}) is 1 in that {self.part} and 0 in any other, and so on"

    def values(self, x: Vector) -> Matrix:
        """One row for each label. NaN in a season that the data lack, of which nothing is known."""
        inside = DATE_PARTS[self.part](self.epoch + self.unit * x) == np.array(self.numbers)[:, None]
        return np.where(inside.any(axis=0), inside, np.nan)
