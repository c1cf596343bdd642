"""The regular step of an x, such as a month or a working day, and the places that it leads to."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lsviz.arrays import Vector
from lsviz.models.season import PARTS

FEWEST = 3
RECENT = 2_000  # The latest distinct values decide.
MOST_OF = 0.75  # Must keep to the step, which leaves room for a moved point or a holiday.
SINGLE_STEPS = 0.4  # The least share of the gaps. With more missing, the step is a guess.
_DAY = 86_400_000_000  # Microseconds.
_MONTHLY = {1: "month", 3: "quarter", 6: "half-year", 12: "year"}
_FIXED = {
    14 * _DAY: "fortnight",
    7 * _DAY: "week",
    _DAY: "day",
    _DAY // 24: "hour",
    _DAY // 1_440: "minute",
    _DAY // 86_400: "second",
}
_USUAL = {"month": 12, "quarter": 4, "half-year": 2, "week": 13, "day": 14, "working day": 10, "hour": 24}


@dataclass(frozen=True)
class Cadence:
    """Periods are numbered from an arbitrary one, so only the differences of their numbers mean anything."""

    kind: Literal["months", "days", "time", "number"]
    step: float  # In months, in open days, in microseconds, or in x's unit.
    anchor: float  # Period 0, in the same unit.
    day: int = 1  # Of the month. A shorter month has its last.
    clock: int = 0  # Microseconds after midnight.
    week: str = "1111111"  # The open days, from Monday.

    @property
    def unit(self) -> str:
        if self.kind == "days":
            return "working day" if "0" in self.week else "day"
        return {"months": _MONTHLY, "time": _FIXED}.get(self.kind, {}).get(int(self.step), "step")

    @property
    def usual_count(self) -> int:
        return _USUAL.get(self.unit, 5)

    @property
    def repeats(self) -> tuple[tuple[str, int], ...]:
        """The calendar's cycles, longest first, and the periods in each. A year of days is 52 weeks."""
        if self.kind == "days":
            return ("year", 52 * self.week.count("1")), ("week", self.week.count("1"))
        lengths = {"months": {"year": 12}, "time": {"year": 364 * _DAY, "week": 7 * _DAY, "day": _DAY}}
        whole = ((name, length / self.step) for name, length in lengths.get(self.kind, {}).items())
        return tuple((name, int(count)) for name, count in whole if count > 1 and count.is_integer())

    def label(self, date: np.datetime64) -> str:
        """A period as people name it, or "" where its date says it best."""
        year, month = divmod(int(date.astype("datetime64[M]").astype(int)) + 12 * 1970, 12)
        if self.kind == "days":
            day = date.astype("datetime64[D]")
            return f"{PARTS['weekday'].names[(int(day.astype(int)) + 3) % 7][:3]} {day}"
        # A quarter that is dated by a middle month, or a year by June, is probably a financial one.
        is_end = self.day == 31
        if self.unit == "quarter" and month % 3 == 2 * is_end:
            return f"{year} Q{month // 3 + 1}"
        if self.unit == "year" and month == 11 * is_end:
            return str(year)
        return f"{PARTS['month'].names[month][:3]} {year}" if self.kind == "months" else ""

    def periods(self, x: NDArray[Any]) -> NDArray[np.int64]:
        """The number of the period that each x belongs to."""
        places: NDArray[Any]
        if self.kind == "months":
            places = _months(x) - self.anchor
        elif self.kind == "days":
            places = np.busday_count(np.datetime64(0, "D"), x.astype("datetime64[D]"), self.week)
        else:
            places = (_microseconds(x) if self.kind == "time" else x) - self.anchor
        return np.asarray(np.round(places / self.step), np.int64)

    def at(self, periods: NDArray[Any]) -> NDArray[Any]:
        """The x of each period."""
        places = self.anchor + self.step * periods
        if self.kind == "number":  # Without the binary dust of 0.1 + 0.2.
            return np.array([float(f"{place:.14g}") for place in places.tolist()])
        whole = np.round(places).astype(np.int64)
        if self.kind == "time":
            return np.asarray(whole, "datetime64[us]")
        if self.kind == "days":
            days = np.busday_offset(np.datetime64(0, "D"), whole, "forward", self.week)
        else:
            first, after = ((whole + k).astype("datetime64[M]").astype("datetime64[D]") for k in (0, 1))
            days = np.minimum(first + np.timedelta64(self.day - 1, "D"), after - np.timedelta64(1, "D"))
        return np.asarray(days + np.timedelta64(self.clock, "us"))


def cadence_of(x: NDArray[Any]) -> Cadence | None:
    """For numbers or dates with no blanks, in any order. None if they keep to no step."""
    x = np.unique(x)[-RECENT:]
    if len(x) < FEWEST or x.dtype.kind not in "Mfiu":
        return None
    if x.dtype.kind != "M":
        step = _step(np.diff(x).astype(float))
        return Cadence("number", step, float(x[-1])) if step else None
    x = x.astype("datetime64[us]")
    return _by_month(x, exactly=True) or _by_time(x) or _by_month(x, exactly=False)


def _by_month(x: NDArray[Any], exactly: bool) -> Cadence | None:
    """Loosely, the day may wander, as a month's last working day does."""
    months, days = _months(x), x.astype("datetime64[D]")
    day = (days - x.astype("datetime64[M]")).astype(np.int64) + 1
    left = ((months + 1).astype("datetime64[M]") - days).astype(np.int64) - 1
    slack, usual = 0 if exactly else 3, int(np.median(day))
    if np.mean(left <= slack) >= max(MOST_OF, np.mean(day == usual)):
        usual = 31
    elif np.mean((np.abs(day - usual) <= slack) | ((left == 0) & (day < usual))) < MOST_OF:
        return None
    gaps = np.diff(months)
    if np.mean(gaps > 0) < MOST_OF or not (step := _step(gaps[gaps > 0].astype(float))):
        return None
    phase = _commonest(months % int(step))
    return Cadence("months", step, phase, usual, int(_commonest(_microseconds(x) % _DAY)))


def _by_time(x: NDArray[Any]) -> Cadence | None:
    times = _microseconds(x)
    gaps = np.diff(times).astype(float)
    step = _step(gaps)
    if not step or (step > 27 * _DAY and step % (7 * _DAY) and np.mean(gaps == step) < 1):
        return None  # Months of 31 days are not a step of 31 days.
    if step != _DAY:
        return Cadence("time", step, _commonest(times % int(step)))
    every = np.arange(times[0] // _DAY, times[-1] // _DAY + 1)
    passed, seen = (np.bincount((days + 3) % 7, minlength=7) for days in (every, times // _DAY))
    closed = (seen <= passed / 10) & (passed > 0)
    # One missing day is a gap. It takes a whole weekend, or the same day twice, to make a rule.
    if not closed[5:].all():
        closed &= passed > 1
    week = "1111111" if closed.all() else "".join("0" if each else "1" for each in closed)
    return Cadence("days", 1, 0, clock=int(_commonest(times % _DAY)), week=week)


def _step(gaps: Vector) -> float | None:
    """The commonest gap, if most others are multiples of it."""
    if not np.isfinite(gaps).all():
        return None
    shares = gaps / np.median(gaps)
    usual = np.round(shares, 4) == _commonest(np.round(shares, 4))
    step = float(f"{gaps[usual].mean():.12g}")
    multiples = gaps / step
    whole = (np.abs(multiples - np.round(multiples)) < 1e-3) & (multiples > 0.5)
    return step if usual.sum() >= max(2, SINGLE_STEPS * len(gaps)) and whole.mean() >= MOST_OF else None


def _commonest(values: NDArray[Any]) -> float:
    distinct, counts = np.unique(values, return_counts=True)
    return float(distinct[counts.argmax()])


def _months(dates: NDArray[Any]) -> NDArray[np.int64]:
    return dates.astype("datetime64[M]").astype(np.int64)


def _microseconds(dates: NDArray[Any]) -> NDArray[np.int64]:
    return dates.astype("datetime64[us]").astype(np.int64)
