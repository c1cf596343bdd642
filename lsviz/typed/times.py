"""Times of day and durations, as seconds."""

import re

import numpy as np

from lsviz.arrays import Vector
from lsviz.typed.kernels import Cells, extract, matches, picked, replaced, to_floats, unnamed
from lsviz.typed.options import Clock

DAY = 86_400
CLOCK = (
    r"(?P<hours>\d{1,4}):(?P<minutes>[0-5]?\d)(?::(?P<seconds>[0-5]?\d))?(?P<part>[.,:]\d+)?"
    r" ?(?P<half>[ap]\.?m\.?)?"
)
_SIGNED_CLOCK = rf"(?i)(?P<sign>-?)(?:(?P<days>\d+)(?: days?,? |d ?|\.))?{CLOCK}"
_AMOUNT = r"\d+(?:[.,]\d+)?"
_IN_WORDS = (
    rf"(?i)p?(?:(?P<days>{_AMOUNT}) ?d(?:ays?)?,? ?)?t?(?:(?P<hours>{_AMOUNT}) ?h(?:(?:ou)?rs?)?,? ?)?"
    rf"(?:(?P<minutes>{_AMOUNT}) ?m(?:in(?:ute)?s?)?,? ?)?(?:(?P<seconds>{_AMOUNT}) ?s(?:ec(?:ond)?s?)?)?"
)
_LENGTHS = {"days": DAY, "hours": 3600, "minutes": 60, "seconds": 1}
_TWO_PARTS = r"-?\d+:\d\d?(?:[.,]\d+)?"
RATIO = r"[1-9]\d*(?::(?:[1-9]|10)){2}"  # 1:2:4 is a time only among others.
TIME = unnamed(_SIGNED_CLOCK, _IN_WORDS)


def parse_times(cells: Cells, clock: Clock | None) -> Vector:
    """NaN where a cell is no time. `clock` says what one with two parts means."""
    parts = extract(cells, _SIGNED_CLOCK)
    seconds = clock_seconds(parts)
    if clock == "m:s":
        short = matches(cells, _TWO_PARTS)
        seconds[short] = (_amount(parts["hours"]) * 60 + _amount(parts["minutes"]) + _fraction(parts))[short]
    seconds += _amount(parts["days"]) * DAY
    seconds[matches(parts["sign"], "-")] *= -1
    in_words = matches(cells, _IN_WORDS) & matches(cells, r".*\d.*")
    words = extract(picked(cells, in_words), _IN_WORDS)
    seconds[in_words] = sum(_amount(words[name]) * length for name, length in _LENGTHS.items())
    return seconds


def clock_seconds(parts: dict[str, Cells]) -> Vector:
    """Seconds since midnight, from the groups of `CLOCK`."""
    hours = to_floats(parts["hours"])
    afternoon = matches(parts["half"], "[pP].*")
    hours = np.where(matches(parts["half"], ".+"), hours % 12 + 12 * afternoon, hours)
    return hours * 3600 + _amount(parts["minutes"]) * 60 + _amount(parts["seconds"]) + _fraction(parts)


def likely_clock(cells: Cells, heading: str) -> Clock | None:
    """What 12:30 means in this column; None if no cell is written so."""
    short = picked(cells, matches(cells, _TWO_PARTS))
    if not len(short):
        return None
    if re.search(r"(?i)\bh+:m|\b(?:hours?|hrs?|h)\b", heading):
        return "h:m"
    no_time_of_day = matches(short, r".*[.,].*|(?:2[5-9]|[3-9]\d|\d{3,}):.*").any()
    from_zero = matches(short[:1], "0:.*").all()  # A stopwatch; a clock shows 00:30.
    named = re.search(r"(?i)\bm+:s|\b(?:min|minutes?|sec|seconds?|s)\b", heading)
    return "m:s" if no_time_of_day or from_zero or named else "h:m"


def past_midnight(seconds: Vector) -> Vector:
    """The days to add, as seconds, so that times of day which only ever go back at midnight keep rising."""
    known = ~np.isnan(seconds)
    steps = np.diff(seconds[known], prepend=seconds[known][:1])
    midnight = steps < -0.75 * DAY
    added = np.zeros(len(seconds))
    if ((steps >= 0) | midnight).all() and (seconds[known] < DAY).all():
        added[known] = np.cumsum(midnight) * DAY
    return added


def _amount(cells: Cells) -> Vector:
    return np.nan_to_num(to_floats(replaced(cells, ",", ".")))


def _fraction(parts: dict[str, Cells]) -> Vector:
    return _amount(replaced(parts["part"], ":", "."))
