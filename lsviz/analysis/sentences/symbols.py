"""The columns' names as an equation uses them: T for "T (s)", with the units said once, apart."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from lsviz.analysis.results.fit import Fit
from lsviz.formulas.numbers import superscript
from lsviz.typed.units import looks_like_unit, without_unit
from lsviz.wording import listed


class Symbols(NamedTuple):
    names: dict[str, str]  # Only those that change.
    key: tuple[str, ...]  # What follows "where".


def symbols(fit: Fit, labels: Iterable[str] = ()) -> Symbols:
    """`labels` are the equation's other names, which may be built on a column's, as B₁(T (s)) is."""
    units = tuple((name, unit) for name, unit in fit.units.items() if unit and name not in fit.dates)
    return _symbols(tuple(dict.fromkeys([fit.spec.y, *fit.spec.x, *labels])), units, fit.key)


@lru_cache(64)
def _symbols(names: tuple[str, ...], units: tuple[tuple[str, str], ...], key: tuple[str, ...]) -> Symbols:
    bare = {name: symbol for name, unit in units if (symbol := _bare(name, unit))}
    inside = {name: [each for each in bare if _holds(name, each)] for name in names}
    # A column that is named by its formula, as 1/T (K) is, has another's unit in its name.
    inside = {name: [each for each in found if each != name] or found for name, found in inside.items()}
    used = dict.fromkeys(each for found in inside.values() for each in found)
    counts = Counter([*(bare[each] for each in used), *(name for name in names if name not in used)])
    used = dict.fromkeys(each for each in used if counts[bare[each]] == 1)

    def shortened(text: str) -> str:
        for each in sorted(used, key=len, reverse=True):
            text = _renamed(text, each, bare[each])
        return _raised(text)

    short = {name: shortened(name) for name in names}
    if len(set(short.values())) < len(short):
        return Symbols({}, key)
    by_unit: dict[str, list[str]] = {}
    for each in dict.fromkeys(each for name in names for each in inside[name] or [name]):
        # T^2 has no unit to lose, but a key that gives the others' gives its too.
        if each in used or (used and each in dict(units) and _raised(each) != each):
            by_unit.setdefault(dict(units)[each], []).append(shortened(each))
    said = [
        f"{listed(own)}{'' if i else ' are' if own[1:] else ' is'} in {unit}"
        for i, (unit, own) in enumerate(by_unit.items())
    ]
    changed = {name: text for name, text in short.items() if text != name}
    return Symbols(changed, (*[", ".join(said)] * bool(said), *map(shortened, key)))


def as_written(name: str, units: Mapping[str, str]) -> str:
    """A name that is a formula of other columns, without their units: T² for "T (s)^2"."""
    if units.get(name):  # Otherwise theirs are all that a reader has to go by.
        for other in sorted(units.keys() - {name}, key=len, reverse=True):
            if _holds(name, other) and (symbol := _bare(other, units[other])):
                name = _renamed(name, other, symbol)
    return _raised(name)


def _renamed(text: str, column: str, symbol: str) -> str:
    return re.sub(rf'(?<!\w)("?){re.escape(column)}\1', lambda _: symbol, text)


def _raised(text: str) -> str:
    return re.sub(r"(?<=[^\s^])\^(-?\d{1,9})(?![.\w^])", lambda power: superscript(int(power[1])), text)


def _holds(name: str, column: str) -> bool:
    """Whole, and not as the last word of a longer name: "mean T (s)" is not built on "T (s)"."""
    return re.search(rf"(?<!\w)(?<!\w ){re.escape(column)}", name) is not None


def _bare(name: str, unit: str) -> str:
    """Empty if it stays whole. A remark, as in "score (final)", is part of the name."""
    if not any(looks_like_unit(word) for word in (unit, *re.split(r"[\s/\d]+", unit)) if word):
        return ""
    short = without_unit(name, unit)
    return short if short != name and any(map(str.isalpha, short)) else ""  # 2020 would pass for a number.
