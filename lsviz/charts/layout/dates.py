"""Round dates and times along an axis, whose places are milliseconds since 1970."""

import math
from collections.abc import Iterator
from datetime import datetime

import numpy as np

from lsviz.documents.table import FIRST_DATE, LAST_DATE

_MOST = 20
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_STEPS = {
    "Y": (1000, 500, 200, 100, 50, 20, 10, 5, 2, 1),
    "M": (6, 3, 2, 1),
    "D": (14, 7, 2, 1),
    "h": (12, 6, 3, 2, 1),
    "m": (30, 15, 10, 5, 2, 1),
    "s": (30, 15, 10, 5, 2, 1),
    "ms": (500, 200, 100, 50, 20, 10, 5, 2, 1),
}
_ORIGINS = {"Y": -1970, "D": 4}  # So that years are round, and weeks start on a Monday.


def date_ticks(low: float, high: float) -> Iterator[list[tuple[float, str]]]:
    """From few to many. A label has a second line, for the year or the day, where that changes."""
    ends = np.clip([math.ceil(low) * 1.0, high], FIRST_DATE, LAST_DATE - 1).astype("datetime64[ms]")
    for unit, steps in _STEPS.items():
        first, last = ends.astype(f"datetime64[{unit}]").astype(np.int64).tolist()
        for step in steps:
            if last - first > _MOST * step:
                return
            counts = np.arange(first + (_ORIGINS.get(unit, 0) - first) % step, last + 1, step)
            dates = counts.astype(f"datetime64[{unit}]").astype("datetime64[ms]")
            dates = dates[dates >= ends[0]]
            lines = [_lines(date, unit) for date in dates.tolist()]
            labels = [
                f"{own}\n{under}" if under and (i == 0 or under != lines[i - 1][1]) else own
                for i, (own, under) in enumerate(lines)
            ]
            yield list(zip(dates.astype(np.float64).tolist(), labels, strict=True))


def _lines(date: datetime, unit: str) -> tuple[str, str]:
    year, month = str(date.year), _MONTHS[date.month - 1]
    if unit in ("Y", "M", "D"):
        return {"Y": (year, ""), "M": (month, year), "D": (f"{date.day} {month}", year)}[unit]
    clock = date.time().isoformat({"s": "seconds", "ms": "milliseconds"}.get(unit, "minutes"))
    return clock, f"{date.day} {month} {year}"
