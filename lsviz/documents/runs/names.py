"""The numbers in the names of runs, such as the temperature in "trial 3, 25.5C"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lsviz.arrays import Vector

_PREFIXES = {"p": 1e-12, "n": 1e-9, "u": 1e-6, "µ": 1e-6, "μ": 1e-6, "m": 1e-3, "": 1.0, "k": 1e3}
_TIMES = {
    "ms": 1e-3,
    "s sec secs second seconds": 1.0,
    "min mins minute minutes": 60.0,
    "h hr hrs hour hours": 3_600.0,
    "d day days": 86_400.0,
    "wk week weeks": 604_800.0,
}
_SCALES = [
    {word: seconds for words, seconds in _TIMES.items() for word in words.split()},
    {"mm": 1e-3, "cm": 1e-2, "m": 1.0, "km": 1e3, "um": 1e-6, "µm": 1e-6, "nm": 1e-9},
    *(
        {prefix + base: size for prefix, size in _PREFIXES.items()}
        for base in ("M", "mol", "g", "L", "l", "s", "V", "A", "W", "Hz", "Pa", "bar", "T", "N")
    ),
]
_CELSIUS = ("C", "°C", "oC", "degC")
_MEASURES = {"temperature": ("°C", "°F", "K"), "concentration": _SCALES[2], "time": _SCALES[0]}
_KNOWN = {*_MEASURES["temperature"], *(unit for scale in _SCALES for unit in scale)}
# After a space, most single letters are labels.
_SPACED = "|".join([*(unit for unit in sorted(_KNOWN) if len(unit) > 1), *"MKCsgVh"])
# A hyphen is a minus sign only where it cannot be a joint. A comma before three digits marks thousands.
# Those who keep points out of their files' names write 0p5.
_NUMBER = re.compile(
    r"(?P<sign>(?<![^\s_=(])[-−])?"
    r"(?P<digits>[1-9]\d{0,2}(?:,\d{3})+(?!\d)|(?:\d+(?:[.,p]\d+)?|(?<![^\s_=(-])\.\d+)(?:e[-+]?\d\d?(?!\d))?)"
    rf"(?:(?: ?(?=°)| (?=(?:{_SPACED})(?![^\W_])))?(?P<unit>°?[^\W\d_]+|%|°))?",
)
_LABEL = re.compile(r"(?:([^\W\d_]+)(?: ?= ?| )?|(pH)[-_])$")
_COUNTER = re.compile(r"(?i)run|rep(?:licate|eat)?|trial|sample|exp|no")
_UNNAMED = "number in name"
_SHORT = 14  # Characters that fit under a small picture.


class Numbers(NamedTuple):
    name: str
    values: Vector  # NaN for a name that has none.
    unit: str


def in_order(name: str) -> tuple[tuple[str, int, str], ...]:
    """A key that puts "run 2" before "run 10"."""
    pieces = re.findall(r"(\D*)0*(\d*)", name.casefold())
    return tuple((words, len(digits), digits) for words, digits in pieces)


def usual_start(names: Sequence[str]) -> str:
    """The words that most of them start with, such as the date. Short names have none to spare."""
    is_long = max(map(len, names), default=0) > _SHORT
    starts = Counter(name[: gap.end()] for name in names for gap in re.finditer(r"[\s_/](?=.)", name))
    usual = (start for start, count in starts.items() if is_long and count > max(len(names) / 2, 1))
    return max(usual, key=len, default="")


def shortened(names: Sequence[str]) -> dict[str, str]:
    start = usual_start(names)
    return {name: f"…{name[len(start) :]}" if start and name.startswith(start) else name for name in names}


def numbers_in(names: Sequence[str]) -> list[Numbers]:
    """One for each place at which the names' numbers differ. The likeliest to be a measurement is first.

    In a name with another count of numbers than most, the places may mean something else. Only a unit tells.
    """
    found = [list(_NUMBER.finditer(name)) for name in names]
    counts = [len(each) for each in found if each]
    usual = max(counts, key=counts.count, default=0)

    def at(place: int) -> Iterator[re.Match[str] | None]:
        units = {each[place]["unit"] for each in found if len(each) == usual} - {None}
        for each in found:
            fitting = [each[place]] if len(each) == usual else [m for m in each if m["unit"] in units]
            yield fitting[0] if len(fitting) == 1 else None

    columns = (_column([*at(place)]) for place in reversed(range(usual)))
    varying = [each for each in columns if len(set(each.values[np.isfinite(each.values)])) > 1]
    return sorted(varying, key=lambda each: (not each.unit, bool(_COUNTER.fullmatch(each.name))))


def _column(matches: Sequence[re.Match[str] | None]) -> Numbers:
    """Where the units differ, as in 500nM and 2uM, all are given in the smallest."""
    matches = _comparable(matches)
    units = set(filter(None, map(_unit, matches)))
    scale = next((each for each in _SCALES if units and units <= each.keys()), None)
    unit = (
        min(sorted(units), key=scale.__getitem__) if scale else next(iter(units)) if len(units) == 1 else ""
    )

    def value(match: re.Match[str]) -> float:
        digits = match["digits"].replace("p", ".")
        plain = digits.replace(",", "" if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", digits) else ".")
        factor = scale[match["unit"] or unit] / scale[unit] if scale else 1.0
        return float(f"{float(plain) * factor:.15g}") * (-1 if match["sign"] else 1)

    values = np.array([value(match) if match else np.nan for match in matches])
    return Numbers(_name(matches, unit), np.where(np.isfinite(values), values, np.nan), unit)


def _unit(match: re.Match[str] | None) -> str:
    unit = (match and match["unit"]) or ""
    return "°C" if unit in _CELSIUS else unit


def _comparable(matches: Sequence[re.Match[str] | None]) -> Sequence[re.Match[str] | None]:
    """Without those whose unit cannot be turned into the usual one. Letters, as in 1A and 1B, are labels."""
    units = [*filter(None, map(_unit, matches))]
    if not _KNOWN.intersection(units) or any(len(unit) == 1 and unit not in _KNOWN for unit in units):
        return matches
    usual = max([*_SCALES, *([unit] for unit in units)], key=lambda kind: sum(unit in kind for unit in units))
    return [match if _unit(match) in (*usual, "") else None for match in matches]


def _name(matches: Sequence[re.Match[str] | None], unit: str) -> str:
    """What the unit measures, or without one the word that every name has before the number."""
    if unit:
        return next((name for name, units in _MEASURES.items() if unit in units), _UNNAMED)
    labels = (_LABEL.search(match.string[: match.start()][-40:]) for match in matches if match)
    words = {label[1] or label[2] if label else _UNNAMED for label in labels}
    return words.pop() if len(words) == 1 else _UNNAMED
