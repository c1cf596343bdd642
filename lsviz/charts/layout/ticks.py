"""Round places along an axis and their labels, as many as there is room to read."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from lsviz.charts.layout.dates import date_ticks
from lsviz.charts.layout.fonts import Type
from lsviz.charts.layout.wrapping import Block, fitted
from lsviz.charts.parts import Axis, Range
from lsviz.formulas.numbers import superscript

_Labelled = list[tuple[float, str]]  # A label's lines are parted by "\n".

_APART_ACROSS, _APART_UP = 5.0, 2.6  # In ems, the least that ticks are apart on average, given the choice.
_MOST = 10
_WRITTEN_OUT = (1e-4, 1e10)
_IN_A_DECADE = ((1, 2, 3, 4, 5, 6, 7, 8, 9), (1, 2, 3, 5, 7), (1, 2, 5), (1, 3))


@dataclass(frozen=True)
class Ticks:
    values: tuple[float, ...] = ()
    labels: tuple[Block, ...] = ()
    turned: bool = False  # The labels of an x axis read upwards.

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


def ticks(axis: Axis, length: float, type: Type, upright: bool, overhang: Range = (0, 0)) -> Ticks:
    """The labels of an x axis may pass its ends by `overhang` pixels, and one that needs more is left blank."""
    low, high = axis.range
    if not (math.isfinite(low + high) and high - low > max(1e-14 * abs(high), 1e-300)):
        return Ticks()
    comfortable = min(length / (type.size * (_APART_UP if upright else _APART_ACROSS)) + 1, _MOST)
    chosen, count = Ticks(), 0
    for candidate in _candidates(axis):
        places = [length * share_along(axis, value) for value, _ in candidate]
        labels = [Block(tuple(text.split("\n")), type) for _, text in candidate]
        halves = [(each.height if upright else each.width) / 2 for each in labels]
        gap = type.size * (0.15 if upright else 0.8)
        if any(b - a < p + q + gap for (a, p), (b, q) in pairwise(zip(places, halves, strict=True))):
            continue
        inside = [
            upright or half - overhang[0] <= place <= length + overhang[1] - half
            for place, half in zip(places, halves, strict=True)
        ]
        # Three labels close together say more than two far apart.
        if sum(inside) > count and (len(candidate) <= comfortable or count < 3):
            shown = (label if fits else Block((), type) for label, fits in zip(labels, inside, strict=True))
            chosen, count = Ticks(tuple(value for value, _ in candidate), tuple(shown)), sum(inside)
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


def _even_ticks(low: float, high: float, whole: bool) -> Iterator[list[Decimal]]:
    top = math.floor(math.log10(high / 2 - low / 2) + math.log10(2))
    for step in (Decimal(digit).scaleb(power) for power in range(top, top - 2, -1) for digit in (5, 2, 1)):
        first, last = math.ceil(Decimal(str(low)) / step), math.floor(Decimal(str(high)) / step)
        if last - first > 2 * _MOST or (whole and step < 1 and high - low >= 2):
            return
        yield [i * step for i in range(first, last + 1)]


def _log_ticks(low: float, high: float) -> Iterator[list[Decimal]]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    strides = [((1,), every) for every in (200, 100, 50, 20, 10, 5, 3, 2, 1)]
    for digits, every in [*strides, *((digits, 1) for digits in reversed(_IN_A_DECADE))]:
        if len(digits) * (len(powers) - 3) <= 2 * _MOST * every:
            values = (Decimal(d).scaleb(power) for power in powers if power % every == 0 for d in digits)
            yield [value for value in values if low <= float(value) <= high]


def _labelled(values: list[Decimal]) -> _Labelled:
    """One notation for the whole axis. Money and counts read better in full, and years without a comma."""
    sizes = [abs(value) for value in values if value] or [Decimal(1)]
    small, large = _WRITTEN_OUT
    in_full = small <= float(min(sizes)) and max(sizes) < large

    def label(value: Decimal) -> str:
        if in_full or not value:
            return format(value.normalize(), ",f" if max(sizes) >= 10_000 else "f")
        power = value.adjusted()
        mantissa = f"{value.scaleb(-power).normalize():f}×"
        return f"{mantissa}10{superscript(power)}".removeprefix("1×" * is_decades)

    is_decades = len({size.adjusted() for size in sizes}) == len(values)
    return [(float(value), label(value).replace("-", "−")) for value in values]
