"""Numbers as people read them: few digits, a real minus sign, and powers of ten only where they help."""

import math
from decimal import Context, Decimal

from lsviz.formulas.symbols import RAISED, UNRAISED

UNDEFINED = "—"
FULL_DIGITS = 15  # Any number of this many figures comes back from a double as it was typed.

_SUPERSCRIPT = str.maketrans(UNRAISED, RAISED)
_PLAIN_POWERS = range(-4, 6)  # 0.0001 to 999999 are written out.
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


def significant(value: float | None, digits: int = 4) -> str:
    """Rounded to `digits` significant figures, without trailing zeros: −17.58, 12350, 6.022×10²³."""
    if value is None or math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    rounded = Decimal(f"{value:.{digits - 1}e}").normalize(_EXACT)
    power = rounded.adjusted()
    return _written(rounded, 0 if _PLAIN_POWERS.start <= power < max(_PLAIN_POWERS.stop, digits) else power)


def with_error(value: float | None, error: float | None, figures: int = 2) -> tuple[str, str]:
    """The error to so many figures, and the value to the same decimal place and power of ten."""
    if value is None or error is None or not (math.isfinite(value) and 0 < error < math.inf):
        return significant(value), significant(error)
    if error < abs(value) * 1e-14:  # The value has no digits that far down.
        return significant(value, 15), significant(error, 2)
    rounded_error = Decimal(f"{error:.{figures - 1}e}")
    rounded = Decimal(float(value)).quantize(rounded_error, context=_EXACT)
    power = max(rounded.copy_abs(), rounded_error).adjusted()
    # A large value that is known to the unit is clearer written out.
    plain = power in _PLAIN_POWERS or (power > 0 and rounded_error < 100)
    return _written(rounded, 0 if plain else power), _written(rounded_error, 0 if plain else power)


def p_value(p: float | None) -> str:
    if p is None or math.isnan(p):
        return UNDEFINED
    if p < 0.0001:
        return "< 0.0001"
    # Rounding must not carry a value onto the threshold that readers compare it with.
    return f"{p:#.3g}" if f"{p:.2g}" == "0.05" else f"{p:#.2g}"


def _written(number: Decimal, power: int) -> str:
    mantissa = format(number.scaleb(-power, _EXACT), "zf").replace("-", "−")
    return f"{mantissa}×10{superscript(power)}" if power else mantissa
