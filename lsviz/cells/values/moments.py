"""A moment that is spread over several columns: a date and a time, or a year, a month and so on."""

import re
from typing import Any

import numpy as np

from lsviz.arrays import Vector
from lsviz.typed import dates
from lsviz.typed.kernels import Dates
from lsviz.typed.times import DAY

# For each part: its names, the part that it divides, and the range of its values.
_PARTS = {
    "year": ("year|yr|yy(?:yy)?|jahr|ann[ée]e|a[nñ]n?o|jaar|år|rok|год|年", "", range(1000, 3000)),
    "month": ("month|mon?|m[mn]|monat|mois|m[eê]s|mese|maand|mån[ae]d|месяц|月", "year", range(1, 13)),
    "day": ("day|dy|dd|tag|jour|d[ií]a|giorno|dag|день|日", "month", range(1, 32)),
    "yday": ("doy|day.?of.?year|julian.?day|jday", "year", range(1, 367)),
    "hour": ("hour|hr|hh|stunde|heure|h?ora|uur|час|時|时", "day", range(25)),
    "minute": ("minut[eo]?|minuut|min?|m[mn]|分", "hour", range(60)),
    "second": ("second[eo]?|sec|ss|sekunde|segundo|秒", "minute", range(61)),
}
_CLOCK_NAME = r"(?i:time|zeit|heure|\bh?ora\b|tijd)|^(?:UTC|GMT|[A-Z][SD]T|Column \d+)$"


def with_times(days: Dates, name: str, seconds: Vector) -> Dates | None:
    """A logger's column of repeated days, with the times of day that follow it."""
    whole_days = (np.isnat(days) | (days == days.astype("datetime64[D]"))).all()
    if (
        re.search(_CLOCK_NAME, name)
        and whole_days
        and (days[1:] == days[:-1]).any()
        and not (seconds < 0).any()
    ):
        return dates.after(days, np.nan_to_num(seconds % DAY))
    return None


def is_decimal_year(moments: Vector, years: Vector) -> bool:
    """Whether it is 1958.2027 beside 1958, and so stands for the year and all its parts."""
    within = (years >= 1000) & (years < 3000) & (np.floor(moments) == years)
    return bool(within.all() and (moments > years).any())


def built_date(table: dict[str, Any], labels: list[str]) -> tuple[Dates, list[str]] | None:
    """The dates that columns such as Year, Month and Day give, and the names of those columns."""
    parts: dict[str, Vector] = {}
    used: list[str] = []
    for part, (names, whole, allowed) in _PARTS.items():
        named = [name for name in table if re.fullmatch(rf"(?i)(?:{names})\.?(?: ?[(\[].*)?", name)]
        name = next((name for name in named if name not in used), None)
        if name and (not whole or any(found.endswith(whole) for found in parts)):
            values = dates.month_numbers(table[name]) if name in labels else table[name]
            if part in ("year", "month") and np.isnan(values).mean() >= 0.5:  # Written only where it changes.
                values = values[np.maximum.accumulate(np.arange(len(values)) * ~np.isnan(values))]
            fitting = np.isin(np.floor(values) if part == "second" else values, allowed)
            if (fitting | np.isnan(values)).all() and fitting.mean() > 0.9:
                parts[part] = values
                used.append(name)
    if not any(np.nanmin(parts[part]) < np.nanmax(parts[part]) for part in list(parts)[1:]):
        return None  # The year says it all.
    years = parts["year"]
    others = [values for name, values in table.items() if name not in used + labels]
    # With one row a year, or nothing else to fit, a part is what was measured: the day of the first blossom.
    if not others or (len(parts) == 2 and len(np.unique(years)) == len(years) > 2):
        return None
    if any(is_decimal_year(values, years) for values in others):
        return None
    ones = np.ones(len(years))
    month, day = (ones if "yday" in parts else parts.get(part, ones) for part in ("month", "day"))
    hours = 24 * (parts.get("yday", ones) - 1) + parts.get("hour", 0)
    seconds = 60 * (60 * hours + parts.get("minute", 0)) + parts.get("second", 0)
    return dates.after(dates.from_parts(years, month, day), seconds), used
