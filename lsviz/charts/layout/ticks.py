"""Round places along an axis and their labels, as many as there is room to read."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from lsviz.charts.layout.dates import date_ticks
from lsviz.charts.layout.fonts import Type
from lsviz.charts.layout.wrapping import Block, fitted
from lsviz.charts.parts import Axis, Range
from lsviz.formulas.numbers import along_axis

_Labelled = list[tuple[float, str]]  # A label's lines are parted by "\n".

_APART_ACROSS, _APART_UP = 5.0, 2.6  # In ems, the least that ticks are apart on average, given the choice.
_MOST = 10
# The digits that are marked in each decade of a log axis, and the largest ratio of its ends that they suit.
_IN_A_DECADE = {(1, 3): 1e4, (1, 2, 5): 1e4, (1, 2, 3, 5, 7): 20, tuple(range(1, 10)): 10}


@dataclass(frozen=True)
class Ticks:
    values: tuple[float, ...] = ()
    labels: tuple[Block, ...] = ()
    turned: bool = False  # The labels of an x axis read upwards.

    @property
    def count(self) -> int:
        return sum(bool(label.lines) for label in self.labels)

    def depth(self, upright: bool) -> float:
        """How far the labels reach from the axis."""
        return max((each.width if upright or self.turned else each.height for each in self.labels), default=0)


def share_along(axis: Axis, value: float) -> float:
    """0 at the axis's start and 1 at its end."""
    low, high = axis.range
    if axis.kind == "log":
        return (
            (math.log(value) - math.log(low)) / (math.log(high) - math.log(low)) if value > 0 else -math.inf
        )
    return (value / 2 - low / 2) / (high / 2 - low / 2)  # In halves, since the whole span may overflow.


@lru_cache(512)  # Axes hold still from one view to the next.
def ticks(axis: Axis, length: float, type: Type, upright: bool, overhang: Range = (0, 0)) -> Ticks:
    """The labels of an x axis may pass its ends by `overhang` pixels. One that needs more is blank."""
    low, high = axis.range
    if not (math.isfinite(low + high) and high - low > max(1e-14 * abs(high), 1e-300)):
        return Ticks()
    comfortable = min(length / (type.size * (_APART_UP if upright else _APART_ACROSS)) + 1, _MOST)

    def spaced(candidate: _Labelled, ems: float = 0.8) -> Ticks | None:
        places = [length * share_along(axis, value) for value, _ in candidate]
        labels = [Block(tuple(text.split("\n")), type) for _, text in candidate]
        halves = [(each.height if upright else each.width) / 2 for each in labels]
        gap = 0 if upright else ems * type.size
        if any(b - a < p + q + gap for (a, p), (b, q) in pairwise(zip(places, halves, strict=True))):
            return None
        shown = (
            label
            if upright or half - overhang[0] <= place <= length + overhang[1] - half
            else Block((), type)
            for label, place, half in zip(labels, places, halves, strict=True)
        )
        return Ticks(tuple(value for value, _ in candidate), tuple(shown))

    chosen, candidates = Ticks(), list(_candidates(axis))
    for candidate in candidates:
        # Three labels close together say more than two far apart.
        wanted = len(candidate) > chosen.count and (len(candidate) <= comfortable or chosen.count < 3)
        if (
            wanted
            and (found := spaced(candidate, 0.8 if chosen.count < 3 else 2))
            and found.count > chosen.count
        ):
            chosen = found
    if chosen.count < 2:  # One label gives no scale, so less round steps are better.
        thinned = (spaced(each) for candidate in candidates for each in _thinned(candidate))
        chosen = next((found for found in thinned if found and found.count > 1), chosen)
    return chosen


def named_ticks(axis: Axis, length: float, type: Type, most_depth: float) -> Ticks:
    """A text column's values: level if they fit between their neighbours, and turned if that cuts less."""
    slot = length / (axis.range[1] - axis.range[0])
    shown = [i for i in range(len(axis.names)) if axis.range[0] <= i - 0.49 and i + 0.49 <= axis.range[1]]
    deep = max(min(int(most_depth / type.line), 4), 1)
    level = tuple(fitted(axis.names[i], type, slot - 0.6 * type.size, deep) for i in shown)
    if not any(label.harmed for label in level):
        return Ticks(tuple(shown), level)
    type = type.times(min(slot / (1.05 * type.line), 1))
    lines = slot / (1.05 * type.line)
    thinned = shown[:: math.ceil(1 / min(lines + 0.02, 1))]
    turned = tuple(fitted(axis.names[i], type, most_depth, max(min(int(lines), 3), 1)) for i in thinned)
    if _letters(level) >= _letters(turned):
        return Ticks(tuple(shown), level)
    return Ticks(tuple(thinned), turned, turned=True)


def _letters(labels: tuple[Block, ...]) -> int:
    """Counting those of unharmed names twice."""
    return sum(len("".join(label.lines).replace(" ", "")) * (2 - label.harmed) for label in labels)


def _candidates(axis: Axis) -> Iterator[_Labelled]:
    """From few to many."""
    low, high = axis.range
    if axis.kind == "date":
        yield from date_ticks(low, high)
    elif axis.kind == "log" and high > 4 * low:
        yield from map(_labelled, _log_ticks(low, high))
    else:
        yield from map(_labelled, _even_ticks(low, high, axis.whole))


def _thinned(ticks: _Labelled) -> Iterator[_Labelled]:
    """Every second one, every third and so on. Zero is kept, and so is a date's second line."""
    values = [value for value, _ in ticks]
    for every in range(2, len(ticks)):
        for first in [values.index(0) % every] if 0 in values else range(every):
            if "\n" in ticks[first][1] or "\n" not in ticks[0][1]:
                yield ticks[first::every]


def round_ends(axis: Axis) -> Range:
    """The nearest round numbers at or beyond the ends of a linear or a log axis."""
    low, high = axis.range
    if axis.kind == "log":
        powers = _decades(low, high)
        return 10.0 ** powers[0], 10.0 ** min(powers[-1], 308)
    step = min(each for each in map(float, _round_steps(low, high)) if high / 2 - low / 2 <= each * _MOST / 2)
    return step * math.floor(low / step), step * math.ceil(high / step)


def _round_steps(low: float, high: float) -> list[Decimal]:
    """From coarse to fine."""
    top = math.floor(math.log10(high / 2 - low / 2) + math.log10(2))
    return [Decimal(digit).scaleb(power) for power in range(top, top - 2, -1) for digit in (5, 2, 1)]


def _decades(low: float, high: float) -> range:
    return range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)


def _even_ticks(low: float, high: float, whole: bool) -> Iterator[list[Decimal]]:
    for step in _round_steps(low, high):
        first, last = math.ceil(Decimal(str(low)) / step), math.floor(Decimal(str(high)) / step)
        if last - first > 2 * _MOST or (whole and step < 1 and high - low >= 2):
            return
        yield [i * step for i in range(first, last + 1)]


def _log_ticks(low: float, high: float) -> Iterator[list[Decimal]]:
    def within(values: Iterator[Decimal]) -> list[Decimal]:
        return [value for value in values if low <= float(value) <= high]

    powers = _decades(low, high)
    for every in (200, 100, 50, 20, 10, 5, 3, 2, 1):
        if len(powers) <= 2 * _MOST * every:
            yield within(Decimal(1).scaleb(power) for power in powers if power % every == 0)
    for digits, ratio in _IN_A_DECADE.items():
        if high <= ratio * low:
            yield within(Decimal(digit).scaleb(power) for power in powers for digit in digits)


def _labelled(values: list[Decimal]) -> _Labelled:
    return list(zip(map(float, values), along_axis(values), strict=True))
