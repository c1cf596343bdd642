"""Dates in the usual spellings, with or without a time of day."""

import calendar
import re
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from lsviz.arrays import Vector
from lsviz.typed.kernels import (
    Cells,
    Dates,
    cast_iso,
    distinct,
    extract,
    matches,
    picked,
    substituted,
    to_floats,
    unnamed,
)
from lsviz.typed.options import AmbiguousFile, ReadOptions
from lsviz.typed.times import CLOCK, DAY, clock_seconds

# English, then what German, French, Spanish, Italian, Portuguese and Dutch add.
_MONTHS = (
    "jan(?:uary?|vier|v|uari|eiro)?|ene(?:ro)?|gen(?:naio)?",
    "feb(?:ruary?|rero|braio|ruari)?|f[eéÉ]v(?:r|rier|ereiro)?",
    "mar(?:ch|s|zo|[çÇ]o)?|m[äÄ]rz?|mrz|maart|mrt",
    "apr(?:ile?)?|a[vb]r(?:il)?",
    "ma[yi]o?|mag(?:gio)?|mei",
    "jun(?:e|i|io|ho)?|juin|giu(?:gno)?",
    "jul(?:y|i|io|ho)?|juil(?:let)?|lug(?:lio)?",
    "aug(?:ust|ustus)?|ao[ûÛ]t|ago(?:sto)?",
    "sep(?:t|tember|tembre|tiembre)?|set(?:tembre|embro)?",
    "o[ck]t(?:ober|obre|ubre)?|ott(?:obre)?|out(?:ubro)?",
    "nov(?:ember|embre|iembre|embro)?",
    "d[eéÉ][cz](?:ember|embre|embro)?|dic(?:iembre|embre)?",
)
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>[12]\d{3})"
_ANY_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_ZONE = r"(?:z|utc|gmt|[a-z]{1,2}[sd]t|cet|uhr)?(?:(?P<east>[+-]\d\d):?(?P<east_minutes>\d\d)?)?"
_AT = rf"(?:(?:t|,? +|_| at ){CLOCK} ?{_ZONE})?"
_EITHER_ORDER = rf"{_WEEKDAY}(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)[-/.] ?{_ANY_YEAR}{_AT}"
_COMPACT = r"(?P<year>(?:1[6-9]|2[01])\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)"
_WITHOUT_YEAR = (rf"{_WEEKDAY}{_DAY}[- ]{_NAME}{_AT}", rf"{_WEEKDAY}{_NAME} {_DAY}{_AT}")
_SPELLINGS = (
    rf"(?P<year>\d{{4}})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?{_AT}",
    _EITHER_ORDER,
    rf"{_COMPACT}[t:_](?P<hours>[0-2]\d):?(?P<minutes>[0-5]\d):?(?P<seconds>[0-5]\d)?(?P<part>)(?P<half>)z?",
    rf"{_WEEKDAY}{_DAY}[-/ ]?{_NAME}[-/, ]*{_ANY_YEAR}{_AT}",
    rf"{_WEEKDAY}{_NAME}[-/ ]+{_DAY}[-/, ]+{_ANY_YEAR}{_AT}",
    rf"{_WEEKDAY}{_NAME} +{_DAY} {CLOCK} (?:[a-z]{{3,4}} )?{_YEAR}",
    rf"{_YEAR}[-/ ]{_NAME}(?:[-/ ]{_DAY}{_AT})?",
    rf"{_NAME}[-/, ]*{_YEAR}",
    rf"{_NAME}(?:-| ?')(?P<year>\d\d)",
    *_WITHOUT_YEAR,
    rf"{_YEAR}(?:[-/]|-?m)(?P<month>0[1-9]|1[0-2])",
    rf"(?P<month>0?[1-9]|1[0-2])[-/]{_YEAR}",
    rf"{_YEAR}[- :]?q(?P<quarter>[1-4])",
    rf"q(?P<quarter>[1-4])[-/ ]?{_YEAR}",
)
DATE = unnamed(*_SPELLINGS)
YEARLESS = f"(?i){unnamed(*_WITHOUT_YEAR)}"
# Counts of days, seconds and milliseconds: their range, the day that they start from, and their step in ms.
_COUNTS = ((3e3, 1e5, "1899-12-30", 1000 * DAY), (1e8, 1e10, "1970", 1000), (1e11, 1e13, "1970", 1))
_DATE_NAME = (
    r"(?:\w+ )?(?:dates?|\w*datum|fecha|дата|日付|日期)(?: ?time| and time| (?:of|de) \w+)?|time ?stamp"
)
CENTURY_PIVOT = 69  # As POSIX has it: 68 is 2068 and 69 is 1969.


@dataclass(frozen=True)
class ParsedDates:
    values: Dates  # NaT where a cell is no date.
    respelled: bool = True  # They were not written as 2024-01-31.
    in_utc: bool = False  # The cells had different time zones. A single zone's clock is kept as written.


def parse_dates(cells: Cells, day_first: bool | None) -> ParsedDates:
    if (iso := cast_iso(cells)) is not None:
        return ParsedDates(iso.copy(), respelled=False)
    dates = np.full(len(cells), "NaT", "datetime64[us]")
    zones = np.zeros(len(cells))
    unread = np.arange(len(cells))
    for spelling in (*_SPELLINGS, f"{_COMPACT}?", _NAME):
        found = matches(cells.take(unread), f"(?i){spelling}")
        rows, unread = unread[found], unread[~found]
        if rows.size:
            dates[rows], zones[rows] = _assemble(extract(cells.take(rows), f"(?i){spelling}"), day_first)
        if not unread.size:
            break
    if len(np.unique(zones[~np.isnat(dates)])) > 1:
        return ParsedDates(dates - zones.astype("timedelta64[m]"), in_utc=True)
    return ParsedDates(dates)


def from_parts(year: Vector, month: Vector, day: Vector) -> Dates:
    """NaT for a day that does not exist."""
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    real = (year >= 1) & (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(real, days, np.datetime64("NaT", "us"))


def after(days: Dates, seconds: Vector) -> Dates:
    return np.asarray(days + np.rint(seconds * 1e6).astype("timedelta64[us]"))


def month_numbers(cells: Cells) -> Vector:
    """NaN for a cell that names no month."""
    found = np.array([matches(cells, rf"(?i)(?:{names})\.?") for names in _MONTHS])
    return np.where(found.any(axis=0), found.argmax(axis=0) + 1, np.nan)


def from_numbers(numbers: Vector) -> Dates:
    """Years, a spreadsheet's days, or Unix time, which their sizes tell apart."""
    dates = np.full(len(numbers), "NaT", "datetime64[us]")
    for least, most, zero, milliseconds in _COUNTS:
        within = (numbers >= least) & (numbers < most)
        dates[within] = np.datetime64(zero) + np.rint(numbers[within] * milliseconds).astype("m8[ms]")
    within = (numbers >= 1000) & (numbers < 3000)
    part, year = np.modf(numbers[within])
    start, end = ((year - 1970 + later).astype("M8[Y]").astype(dates.dtype) for later in (0, 1))
    dates[within] = start + (end - start) * part
    return dates


def is_named_as_date(name: str) -> bool:
    return re.search(r"(?i)dat(?:e|um)|\bday\b|month|yyyy|fecha", name) is not None


def are_spreadsheet_days(name: str, numbers: Vector) -> bool:
    """From 1954 to 2064, under a name that can mean nothing else: not "Sales to date", nor "Candidates"."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).strip().lower()
    named = re.fullmatch(_DATE_NAME, words) and not re.search(r"\b(?:to|by|per|julian)\b", words)
    return bool(named and ((numbers > 20_000) & (numbers < 60_000)).all())


def are_compact(cells: Cells) -> bool:
    """Whether they are all written as 20240131 or 202401."""
    return bool(matches(cells, f"{_COMPACT}?").all())


def are_seasons(cells: Cells) -> bool:
    """Whether 2009-10 and 2010-11 are spans of years, and not October and November."""
    parts = extract(distinct(cells)[0], rf"{_YEAR}[-/](?P<next>\d\d)")
    follows = (to_floats(parts["year"]) + 1) % 100 == to_floats(parts["next"])
    return len(follows) > 1 and bool(follows.all())


def are_months_of_years(name: str, cells: Cells) -> bool:
    """Whether Jan 22 is a month of 2022, as a German spreadsheet writes it, and not the 22nd."""
    if not matches(cells[:1], pattern := rf"(?i){_NAME} (?P<number>\d\d)").all():
        return False
    if not matches(cells := distinct(cells)[0], pattern).all():
        return False
    parts = extract(cells, pattern)
    numbers, months = to_floats(parts["number"]), month_numbers(parts["name"])
    is_slower = 1 < len(np.unique(numbers)) < len(np.unique(months)) and np.abs(np.diff(numbers)).max() == 1
    return bool(is_slower or numbers.max() > 31 or re.fullmatch(r"(?i)month|monat|mois|m[eê]se?|maand", name))


def settle_order(cells: Cells, options: ReadOptions) -> bool | None:
    """Whether the day comes first in dates such as 03/04/2024; None if there are none."""
    cells = picked(cells, matches(cells, f"(?i){_EITHER_ORDER}"))
    if not len(cells):
        return None
    if options.day_first is not None:
        return options.day_first
    cells, _ = distinct(substituted(cells, r"[ T]+\d+:.*", ""))
    parts = extract(cells, f"(?i){_EITHER_ORDER}")
    first, second = to_floats(parts["first"]), to_floats(parts["second"])
    day_first, month_first = (first > 12) & (second <= 12), (second > 12) & (first <= 12)
    doubtful = np.flatnonzero((first != second) & (np.maximum(first, second) <= 12) & (first * second > 0))
    if day_first.any() != month_first.any():
        return bool(day_first.any())
    if day_first.any():
        one, other = cells[day_first.argmax()], cells[month_first.argmax()]
        question = f"The dates are in two orders, such as {one} and {other}. Choose the right one."
    elif not doubtful.size or matches(parts["mark"], r"\.").all():  # Where points are used, the day leads.
        return True
    else:
        one, other = int(first[doubtful[0]]), int(second[doubtful[0]])
        readings = f"{one} {calendar.month_name[other]} or {calendar.month_name[one]} {other}"
        question = f"{cells[doubtful[0]]} could be {readings}. Choose the order."
    raise AmbiguousFile(
        question,
        "Set day_first to true or false (--day-first or --no-day-first).",
        {"Day first": replace(options, day_first=True), "Month first": replace(options, day_first=False)},
    )


def _assemble(parts: dict[str, Cells], day_first: bool | None) -> tuple[Dates, Vector]:
    """The dates that one spelling's groups give, and their zones in minutes east of Greenwich."""
    month, day = _month_and_day(parts, day_first)
    year = _year(parts["year"]) if "year" in parts else _assumed_year(month, day)
    seconds = np.nan_to_num(clock_seconds(parts)) if "hours" in parts else np.zeros(len(year))
    dates = after(from_parts(year, month, day), np.where(seconds > DAY, np.nan, seconds))
    if "east" not in parts:
        return dates, np.zeros(len(year))
    hours, minutes = (np.nan_to_num(to_floats(parts[name])) for name in ("east", "east_minutes"))
    return dates, hours * 60 + np.copysign(minutes, hours)


def _year(cells: Cells) -> Vector:
    year = to_floats(cells)
    return year + matches(cells, "..") * np.where(year < CENTURY_PIVOT, 2000, 1900)


def _assumed_year(month: Vector, day: Vector) -> Vector:
    """For dates such as 5-Jan: 2001, or a leap year if one is needed, and the next after each December."""
    passed = np.cumsum(np.diff(month, prepend=month[0]) < -6)
    leap_days = passed[(month == 2) & (day == 29)]
    return np.asarray(passed + (2000 - leap_days[0] if leap_days.size else 2001), float)


def _month_and_day(parts: dict[str, Cells], day_first: bool | None) -> tuple[Vector, Vector]:
    if "first" in parts:
        first, second = to_floats(parts["first"]), to_floats(parts["second"])
        return (second, first) if day_first else (first, second)
    if "name" in parts:
        month = month_numbers(parts["name"])
    else:
        month = to_floats(parts["quarter"]) * 3 - 2 if "quarter" in parts else to_floats(parts["month"])
    return month, np.nan_to_num(to_floats(parts["day"]), nan=1) if "day" in parts else np.ones(len(month))
