"""Numbers as people write them.

A number is rounded first, to so many figures or to the place of its error. Then the numbers that are read
together are written alike: all in full or all with one power of ten, and all with commas or none.
"""

import math
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal

from lsviz.formulas.symbols import RAISED, UNRAISED

UNDEFINED = "—"
FULL_DIGITS = 15  # Any number of this many figures comes back from a double as it was typed.
WRITTEN_OUT = (1e-4, 1e12)  # Outside these, a number takes a power of ten.
COMMAS_FROM = 10_000

Rounded = Decimal | str  # Text stands for what has no digits to write, such as ∞ or a date.

_SUPERSCRIPT = str.maketrans(UNRAISED, RAISED)
_YEARS = (1500, 2200)
_MOST_ZEROS = 4  # A number more powers of ten below its neighbour may need a notation of its own.
_MOST_TO_COMPARE = 9  # Figures.
_EXACT = Context(prec=700)  # Room for every digit between the largest double and the smallest.


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPT)


def to_figures(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def shown_between(low: float | None, high: float | None, digits: int) -> tuple[float, float]:
    """Limits widened to take in the numbers that are written as them, to this many figures."""
    figures = Context(prec=digits)

    def edge(limit: float | None, outwards: float) -> float:
        if limit is None or not math.isfinite(limit) or to_figures(limit, digits) != limit:
            return outwards if limit is None else limit
        shown = Decimal(repr(float(limit)))
        return float(_EXACT.divide(_EXACT.add(shown, figures.next_toward(shown, Decimal(outwards))), 2))

    return edge(low, -math.inf), edge(high, math.inf)


def rounded(value: float | None, digits: int = 4) -> Rounded:
    """To so many significant figures, without trailing zeros."""
    if value is None or math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    return Decimal(f"{value:.{digits - 1}e}").normalize(_EXACT)


def rounded_by(value: float | None, error: float | None, figures: int = 2) -> Rounded:
    """To the last place of the error, when that has so many figures."""
    if value is None or error is None or not (math.isfinite(value) and 0 < error < math.inf):
        return rounded(value)
    if error < abs(value) * 10.0 ** (figures - 1 - FULL_DIGITS):  # The value has no digits that far down.
        return rounded(value, FULL_DIGITS)
    return Decimal(float(value)).quantize(Decimal(f"{error:.{figures - 1}e}"), context=_EXACT)


def as_fine_as(other: Rounded, value: float, own: Rounded) -> Rounded:
    """`own` is the value rounded. It takes more digits if the number that it is read beside has them."""
    if isinstance(other, Decimal) and isinstance(own, Decimal) and _place(other) < _place(own):
        return Decimal(float(value)).quantize(other, context=_EXACT)
    return own


def alike(row: Iterable[Rounded], commas: bool = True) -> list[str]:
    """The largest sets the notation. A row that begins with what may be a year keeps its years whole."""
    row = list(row)
    numbers = [each for each in row if isinstance(each, Decimal)]
    largest = max((each.copy_abs() for each in numbers), default=Decimal(0))
    power = _power(largest)
    grouped = commas and largest >= COMMAS_FROM
    least_grouped = COMMAS_FROM if grouped and _YEARS[0] <= numbers[0] <= _YEARS[1] else 0

    def written(number: Decimal) -> str:
        is_apart = number.adjusted() < largest.adjusted() - _MOST_ZEROS
        own = _power(number) if is_apart and (power or _place(number) < _place(largest)) else power
        return _written(number, own, grouped and number.copy_abs() >= least_grouped)

    return [written(each) if isinstance(each, Decimal) else each for each in row]


def along_axis(values: Sequence[Decimal]) -> list[str]:
    """One notation for all the ticks, but each with its own power of ten. Mere powers lose their 1×."""
    sizes = [abs(value) for value in values if value] or [Decimal(1)]
    if _is_written_out(min(sizes)) and _is_written_out(max(sizes)):
        return [_written(value.normalize(), 0, max(sizes) >= COMMAS_FROM) for value in values]
    is_decades = len({size.adjusted() for size in sizes}) == len(values)
    powers = (_with_power(value.normalize(), value.adjusted()) if value else "0" for value in values)
    return [text.removeprefix("1×" * is_decades) for text in powers]


def significant(value: float | None, digits: int = 4, commas: bool = True) -> str:
    """−17.58, 2024, 2,620,000 or 6.022×10²³."""
    return alike([rounded(value, digits)], commas)[0]


def with_error(value: float | None, error: float | None, figures: int = 2) -> tuple[str, str]:
    """The error to so many figures, and the value to the same decimal place and power of ten."""
    written, give_or_take = to_error([value, error], error, figures)
    return written, give_or_take


def to_error(values: Iterable[float | None], error: float | None, figures: int = 2) -> list[str]:
    """A value and the ends of its interval, say, which all stop where the error does."""
    return alike(rounded_by(value, error, figures) for value in values)


def with_change(old: float | None, new: float | None) -> list[str]:
    """The two and their difference, to one place at which none of them is lost. The row adds up."""
    if old is None or new is None or not math.isfinite(new - old):
        return alike([rounded(old), rounded(new), UNDEFINED])
    if old == new:
        return [*alike([rounded(old)] * 2), "0"]
    powers = [Decimal(f"{each:.3e}").adjusted() for each in (old, new, new - old) if each]
    place = max(min(max(powers) - 3, min(powers) - 1), max(powers) + 1 - _MOST_TO_COMPARE)
    first, second = (
        Decimal(float(each)).quantize(Decimal(f"1e{place}"), context=_EXACT) for each in (old, new)
    )
    *pair, change = alike([first, second, _EXACT.subtract(second, first)])
    return [*pair, "+" * (second > first) + change]


def p_value(p: float | None) -> str:
    if p is None or math.isnan(p):
        return UNDEFINED
    if p < 0.0001:
        return "< 0.0001"
    # Rounding must not carry a value onto the threshold that readers compare it with.
    return f"{p:#.3g}" if f"{p:.2g}" == "0.05" else f"{p:#.2g}"


def _written(number: Decimal, power: int, commas: bool = False) -> str:
    number = number or number.copy_abs()  # No −0. Pyodide's decimals lack the format `z`.
    return _with_power(number, power) if power else format(number, ",f" if commas else "f").replace("-", "−")


def _with_power(number: Decimal, power: int) -> str:
    return f"{_written(number.scaleb(-power, _EXACT), 0)}×10{superscript(power)}"


def _is_written_out(size: Decimal) -> bool:
    return WRITTEN_OUT[0] <= float(size) < WRITTEN_OUT[1]


def _place(number: Decimal) -> int:
    return int(number.as_tuple().exponent)


def _power(number: Decimal) -> int:
    """A huge number that is known to the unit has no zeros to save."""
    size = number.copy_abs()
    has_units = size > 1 and _place(number) <= 0
    return 0 if not float(size) or has_units or _is_written_out(size) else number.adjusted()
