"""The units of a formula's parameters, as they follow from those of its columns.

A unit is a product of powers, so each sum and each function in a formula gives a linear equation in the
parameters' exponents. A wrong unit is worse than none: whatever those leave open stays unknown, and so does
anything scaled by a number such as 9.81 or 60, which may well have a unit of its own.
"""

import math
import re
from collections.abc import Mapping
from fractions import Fraction

from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.numbers import superscript
from lsviz.formulas.symbols import RAISED, UNRAISED
from lsviz.formulas.tree import Call, Column, Expr, Leaf, Number, Parameter, fold

# The power of each symbol. A leaf stands for its own unit, where that is not known.
Unit = dict[str | Leaf, Fraction]
_Part = Unit | Expr | None  # A part of a formula has a unit, is a constant, or is past knowing.

_PURE = {0.25, 0.5, 1, 2, 3, 4, 8, math.pi, 2 * math.pi}
_ALIKE = ("add", "sub", "min", "max", "neg", "abs", "mean")
_FACTOR = re.compile(r"([^\W\d_]+|[°º]\w?|[%‰$€£¥℃])(?:\^?(-?\d))?")
_PLURAL = re.compile(r"(?:(?<=year|week|hour|mile)|(?<=day)|(?<=month)|(?<=minute|second))s$")
_LOWERED = str.maketrans(RAISED + "−", UNRAISED + "-")
_ZERO_CELSIUS = Number(273.15)


def read_unit(text: str) -> Unit:
    """One that could be read in two ways, as J/kg K can, is kept whole."""
    above, *below = text.translate(_LOWERED).split("/")
    unit: Unit = {}
    for sign, side in ((1, above), *((-1, each) for each in below)):
        words = re.split(r"[·*]| (?=.*-\d)", side.strip().removeprefix("(").removesuffix(")"))
        factors = [_FACTOR.fullmatch(word) for word in words if word not in ("", "1")]
        if not all(factors) or (sign < 0 and len(factors) > 1 and "(" not in side):
            return {text: Fraction(1)}
        for factor in filter(None, factors):
            unit = _product(unit, {factor[1]: Fraction(factor[2] or 1)}, sign)
    return unit


def written_unit(unit: Unit | None) -> str:
    """Such as m/s² or J/(kg·K). Nothing for a pure number, or for a unit that is not known."""
    if not unit or not all(isinstance(symbol, str) for symbol in unit):
        return ""
    if list(unit.values()) == [1]:
        return str(*unit)

    def raised(symbol: object, power: Fraction) -> str:
        base = str(symbol) if _FACTOR.fullmatch(str(symbol)) else f"({symbol})"
        exponent = superscript(int(power)) if power.denominator == 1 else f"^{float(power):.3g}"
        return base + exponent * (power != 1)

    above = "·".join(raised(symbol, power) for symbol, power in unit.items() if power > 0)
    below = [raised(_PLURAL.sub("", str(symbol)), -power) for symbol, power in unit.items() if power < 0]
    if not above:
        return "·".join(raised(*pair) for pair in unit.items())
    return above + (f"/({'·'.join(below)})" if len(below) > 1 else f"/{below[0]}" if below else "")


class Units:
    """What is known of the columns' units, and what has been learnt of the parameters'."""

    def __init__(self, columns: Mapping[str, Unit]) -> None:
        self._known: dict[Leaf, Unit] = {Column(name): unit for name, unit in columns.items()}
        self._learning = self._ones_are_pure = False

    def learn(self, left: Expr, right: Expr) -> None:
        """The 1 of a·x + 1 has the unit of y. That of a/(1 + b·x) has none, since nothing else settles b."""
        self._learning = True
        for self._ones_are_pure in (False, True):
            self.of(Call("sub", (left, right)))
        self._learning = False

    def of(self, expr: Expr) -> Unit | None:
        part = fold(expr, self._leaf, self._call)
        return self._resolved(part) if isinstance(part, dict) else None

    def _leaf(self, leaf: Leaf) -> _Part:
        return leaf if isinstance(leaf, Number) else self._known.get(leaf, {leaf: Fraction(1)})

    def _call(self, function: str, args: list[_Part]) -> _Part:
        constants = [arg for arg in args if isinstance(arg, Number | Call)]
        if len(constants) == len(args):
            return Call(function, tuple(constants))
        units = [self._resolved(arg) for arg in args if isinstance(arg, dict)]
        if function == "add" and _ZERO_CELSIUS in constants and units in ([{"°C": 1}], [{"℃": 1}]):
            return {"K": Fraction(1)}
        if function in _ALIKE:
            if self._ones_are_pure and units and Number(1.0) in constants:
                self._equate(units[0], {})
            return units[0] if units and all(self._equate(units[0], other) for other in units[1:]) else None
        if function in ("mul", "div"):
            first, second = (arg if isinstance(arg, dict) or arg is None else _scale(arg) for arg in args)
            if first is None or second is None:
                return None
            return _product(first, second, 1 if function == "mul" else -1)
        if function == "sqrt" or (function == "pow" and isinstance(args[1], Number | Call)):
            power = float(evaluate(constants[0], {})) if constants else 0.5
            if not (units and math.isfinite(power)):
                return None
            return _product({}, units[0], Fraction(power).limit_denominator(100))
        if function == "pow":
            return self._varying_power(*args)
        for unit in units:
            self._equate(unit, {})
        # Outside the model, exp(intercept) undoes a logarithm, and brings back a unit that was dropped.
        return None if function == "exp" and not self._learning else {}

    def _varying_power(self, base: _Part, exponent: _Part) -> Unit | None:
        """(x/K)ʰ and bˣ are pure numbers. The units of xʰ and Kʰ depend on the value of h."""
        is_fitted = isinstance(exponent, dict) and any(isinstance(each, Parameter) for each in exponent)
        if isinstance(exponent, dict):
            self._equate(exponent, {})
        if not isinstance(base, dict):
            return None if base is None else {}
        is_alone = is_fitted and [type(symbol) for symbol in base] == [Parameter]
        return {} if not is_alone and self._equate(base, {}) else None

    def _equate(self, one: Unit, other: Unit) -> bool:
        """Whether they are the same unit, or can be made so by the choice of a parameter's."""
        ratio = self._resolved(_product(one, other, -1))
        free = next((symbol for symbol in ratio if isinstance(symbol, Parameter)), None)
        if free is None or not self._learning:
            return not ratio
        power = ratio.pop(free)
        self._known[free] = _product({}, ratio, -1 / power)
        self._known = {leaf: self._resolved(unit) for leaf, unit in self._known.items()}
        return True

    def _resolved(self, unit: Unit) -> Unit:
        result: Unit = {}
        for symbol, power in unit.items():
            meaning = self._known.get(symbol) if isinstance(symbol, Parameter) else None
            result = _product(result, {symbol: Fraction(1)} if meaning is None else meaning, power)
        return result


def _product(unit: Unit, other: Unit, power: Fraction | int) -> Unit:
    powers = {symbol: unit.get(symbol, 0) + power * other.get(symbol, Fraction()) for symbol in unit | other}
    return {symbol: each for symbol, each in powers.items() if each}


def _scale(constant: Expr) -> Unit | None:
    """A constant factor is a pure number if it is made of those that mathematics alone brings in."""

    def on_call(function: str, pure: list[bool]) -> bool:
        return all(pure) or function.startswith("log")

    is_pure = fold(constant, lambda leaf: isinstance(leaf, Number) and abs(leaf.value) in _PURE, on_call)
    return {} if is_pure else None
