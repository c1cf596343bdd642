"""The numbers in the names of runs, such as the temperature in "trial 3, 25.5C"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lsviz.arrays import Vector

# A hyphen is a minus sign only where it cannot be a joint. A comma before three digits marks thousands.
_NUMBER = re.compile(
    r"(?P<sign>(?<![^\s_=(])[-−])?"
    r"(?P<digits>[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+(?:[.,]\d+)?(?:e[-+]?\d\d?(?!\d))?)"
    r"(?:(?: ?(?=°)| (?=[pnuµμmk]?(?:M|K|C|s|g|V|Hz|min|h)\b))?(?P<unit>°?[^\W\d_]+|%|°))?",
)
_PREFIXES = {"p": 1e-12, "n": 1e-9, "u": 1e-6, "µ": 1e-6, "μ": 1e-6, "m": 1e-3, "": 1.0, "k": 1e3}
_SCALES = [
    {"ms": 1e-3, "s": 1.0, "sec": 1.0, "min": 60.0, "h": 3600.0, "hr": 3600.0, "d": 86400.0},
    {"mm": 1e-3, "cm": 1e-2, "m": 1.0, "km": 1e3, "um": 1e-6, "µm": 1e-6, "nm": 1e-9},
    *(
        {prefix + base: size for prefix, size in _PREFIXES.items()}
        for base in ("M", "mol", "g", "L", "l", "s", "V", "A", "W", "Hz", "Pa", "bar", "T", "N")
    ),
]


class Numbers(NamedTuple):
    values: Vector  # NaN for a name that has none.
    unit: str


def in_order(name: str) -> tuple[tuple[str, int, str], ...]:
    """A key that puts "run 2" before "run 10"."""
    pieces = re.findall(r"(\D*)0*(\d*)", name.casefold())
    return tuple((words, len(digits), digits) for words, digits in pieces)


def numbers_in(names: Sequence[str]) -> list[Numbers]:
    """One for each place at which the names' numbers differ. The likeliest to be a measurement is first.

    A name with another count of numbers than most has none, since its places may mean something else.
    """
    found = [list(_NUMBER.finditer(name)) for name in names]
    counts = [len(each) for each in found if each]
    usual = max(counts, key=counts.count, default=0)
    columns = [
        _column([each[place] if len(each) == usual else None for each in found]) for place in range(usual)
    ]
    varying = [each for each in columns if len(set(each.values[np.isfinite(each.values)])) > 1]
    return sorted(varying, key=lambda each: bool(each.unit))[::-1]


def _column(matches: Sequence[re.Match[str] | None]) -> Numbers:
    """Where the units differ, as in 500nM and 2uM, all are given in the smallest."""
    units = {match["unit"] for match in matches if match and match["unit"]}
    scale = next((each for each in _SCALES if units and units <= each.keys()), None)
    unit = (
        min(sorted(units), key=scale.__getitem__) if scale else next(iter(units)) if len(units) == 1 else ""
    )

    def value(match: re.Match[str]) -> float:
        digits = match["digits"]
        plain = digits.replace(",", "" if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", digits) else ".")
        factor = scale[match["unit"] or unit] / scale[unit] if scale else 1.0
        return float(f"{float(plain) * factor:.15g}") * (-1 if match["sign"] else 1)

    values = np.array([value(match) if match else np.nan for match in matches])
    return Numbers(np.where(np.isfinite(values), values, np.nan), unit)
