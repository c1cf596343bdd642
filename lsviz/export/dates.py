"""Dates, and a fit's count of time since its origin, as Excel and Python write them."""

from typing import Any

import numpy as np

from lsviz.analysis.fitting.date_scales import DateScale
from lsviz.models.season import Season

EXCEL_FIRST_DAY = np.datetime64("1900-03-01")  # Excel has no earlier dates, or has them wrong by a day.
_EXCEL_DAY_ZERO = np.datetime64("1899-12-30")
_DAY_SECONDS = 86_400


def excel_serial(dates: Any) -> Any:
    """The number that a cell holds for a date, or for each of an array."""
    return (dates - _EXCEL_DAY_ZERO) / np.timedelta64(1, "D")


def excel_date(moment: np.datetime64) -> str:
    if moment < EXCEL_FIRST_DAY:
        return f"({float(excel_serial(moment))!r})"
    day = moment.astype("datetime64[D]")
    date, seconds = day.item(), (moment - day) // np.timedelta64(1, "s")
    written = f"DATE({date.year},{date.month},{date.day})"
    return f"({written}+{seconds}/{_DAY_SECONDS})" if seconds else written


def excel_elapsed(cell: str, scale: DateScale) -> str:
    days = f"({cell}-{excel_date(scale.origin)})"
    if scale.seconds > _DAY_SECONDS:
        return f"({days}/{scale.seconds / _DAY_SECONDS:g})"
    return days if scale.seconds == _DAY_SECONDS else f"({days}*{_DAY_SECONDS / scale.seconds:g})"


def excel_part(cell: str, part: str) -> str:
    """The number of a date's month, quarter or weekday."""
    forms = {"month": "MONTH({})", "quarter": "INT((MONTH({})+2)/3)", "weekday": "WEEKDAY({},2)"}
    return forms[part].format(cell)


def excel_seasons(cell: str, season: Season) -> dict[str, str]:
    """A formula for each of its labels."""
    part = excel_part(cell, season.part)
    return {label: f"IF({part}={k},1,0)" for label, k in zip(season.labels, season.numbers, strict=True)}


def excel_if_seen(cell: str, season: Season, formula: str) -> str:
    """A season that was not fitted would pass for the trend."""
    tests = ",".join(f"{excel_part(cell, season.part)}={number}" for number in season.numbers)
    return formula if season.is_whole else f"IF(OR({tests}),{formula},NA())"


def python_part(dates: str, part: str) -> str:
    if part == "weekday":
        return f'({dates}.astype("datetime64[D]").astype(int) + 3) % 7 + 1'
    return f'{dates}.astype("datetime64[M]").astype(int) % 12{" // 3" * (part == "quarter")} + 1'


def python_elapsed(dates: str, scale: DateScale) -> str:
    """It ends in a comment, so it must end its line."""
    unit = f'np.timedelta64({scale.seconds:.0f}, "s")'
    return f'({dates} - np.datetime64("{scale.origin}")) / {unit}  # {scale.description}'
