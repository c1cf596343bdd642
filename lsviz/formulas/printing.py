"""Writing a formula for the screen, as text, or in LaTeX, Excel or Python, with the brackets it needs."""

import math
import re
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from lsviz.errors import LsvizError
from lsviz.formulas.dialects import NOTATIONS, identifiers, latex_name, latex_text
from lsviz.formulas.functions import FUNCTIONS, Dialect
from lsviz.formulas.numbers import significant, superscript
from lsviz.formulas.symbols import WORD
from lsviz.formulas.tree import Expr, Leaf, Number, Parameter, fold, leaves

__all__ = [
    "SIGN_IN_NAME",
    "Bond",
    "Dialect",
    "Writer",
    "Written",
    "identifiers",
    "latex_name",
    "latex_text",
    "show",
]

# A sign that is not inside a unit's brackets, in a name such as T^2 or x + 1.
SIGN_IN_NAME = re.compile(r"[-+−*·×/^=](?![^(\[]*[)\]])")


class Bond(IntEnum):
    """How firmly a piece of text holds together."""

    SUM = 1
    PRODUCT = 2
    POWER = 3
    WHOLE = 4


class Written(NamedTuple):
    """The sign is kept apart until it is needed, so that a + −3·x can become a − 3·x."""

    text: str
    bond: Bond = Bond.WHOLE
    negative: bool = False
    opens_with_power: bool = False
    opens_with_minus: bool = False


def show(expr: Expr, dialect: Dialect, names: Mapping[str, str] | None = None) -> str:
    """`names` says how to write some columns and parameters, such as by a cell's address or a variable.

    Numbers are written with every digit that they have, so round them first.
    """
    given = dict(names or {})
    if dialect in ("python", "excel"):
        others = [
            leaf.name for leaf in leaves(expr) if not isinstance(leaf, Number) and leaf.name not in given
        ]
        given |= identifiers(others, reserved=given.values())
    writer = Writer(dialect, given)
    return writer.signed(fold(expr, writer.leaf, writer.call)).text


def _decimal(text: str) -> str:
    return re.sub(r"^(\(?-?[0-9]+)(\)?)$", r"\1.0\2", text)


class Writer:
    def __init__(self, dialect: Dialect, names: Mapping[str, str]) -> None:
        self.dialect = dialect
        self.notation = NOTATIONS[dialect]
        self.names = names

    def leaf(self, leaf: Leaf) -> Written:
        if isinstance(leaf, Number):
            return self._number(float(leaf.value))
        if leaf.name in self.names:
            return Written(self.names[leaf.name])
        if self.dialect == "text" and isinstance(leaf, Parameter) and WORD.fullmatch(leaf.name):
            # Quotes would make it a column, and a bare e under a power would be the constant.
            return Written(leaf.name, Bond.POWER if leaf.name == "e" else Bond.WHOLE)
        loose = self.notation.typeset and SIGN_IN_NAME.search(leaf.name)
        return Written(self.notation.name(leaf.name), Bond.SUM if loose else Bond.WHOLE)

    def call(self, function: str, args: list[Written]) -> Written:
        match function:
            case "add" | "sub":
                return self._sum(args[0], args[1], subtract=function == "sub")
            case "neg":
                return args[0]._replace(negative=not args[0].negative)
            case "mul" | "div":
                return self._product(args[0], args[1], divide=function == "div")
            case "pow":
                return self._power(self.signed(args[0]), self.signed(args[1]))
        template = FUNCTIONS[function].written[self.dialect]
        return Written(template.format(*[self.signed(arg).text for arg in args]))

    def signed(self, part: Written) -> Written:
        """The same, with its sign written in."""
        if not part.negative:
            return part
        text = self.within(part, Bond.PRODUCT)
        if self.notation.sign_before_power and part.opens_with_power:
            text = self.notation.brackets.format(part.text)
        return Written(self.notation.negative + text, Bond.SUM, opens_with_minus=True)

    def within(self, part: Written, bond: Bond) -> str:
        return part.text if part.bond >= bond else self.notation.brackets.format(part.text)

    def _number(self, value: float) -> Written:
        size, negative = abs(value), value < 0
        if size == math.pi:
            return Written(self.notation.pi, negative=negative)
        if not math.isfinite(size):
            if self.dialect != "display":
                raise LsvizError("The equation holds an undefined number, so it cannot be written out.")
            return Written(significant(size), negative=negative)
        mantissa, _, power = repr(size).removesuffix(".0").partition("e")
        if not power and size >= 1e6 and mantissa.endswith("0000"):
            digits = mantissa.rstrip("0")
            mantissa, power = f"{digits[0]}.{digits[1:]}".rstrip("."), str(len(mantissa) - 1)
        if not power:
            return Written(mantissa, negative=negative)
        bond = Bond.PRODUCT if self.notation.typeset else Bond.WHOLE
        return Written(self.notation.scientific(mantissa, int(power)), bond, negative)

    def _sum(self, left: Written, right: Written, subtract: bool) -> Written:
        first = self.signed(left)
        if subtract != right.negative:
            rest = self.notation.minus + self.within(right, Bond.PRODUCT)
        elif right.opens_with_minus:
            rest = self.notation.minus + right.text.removeprefix(self.notation.negative)
        else:
            rest = self.notation.plus + right.text
        return Written(first.text + rest, Bond.SUM, opens_with_minus=first.opens_with_minus)

    def _product(self, left: Written, right: Written, divide: bool) -> Written:
        negative = left.negative != right.negative
        if divide and self.notation.fraction:
            return Written(self.notation.fraction.format(left.text, right.text), Bond.POWER, negative)
        if divide:
            tail = "/" + self.within(right, Bond.POWER)
        else:
            tail = self.notation.times + self.within(right, Bond.PRODUCT)
        opens_with_power = left.opens_with_power and left.bond >= Bond.PRODUCT
        return Written(self.within(left, Bond.PRODUCT) + tail, Bond.PRODUCT, negative, opens_with_power)

    def _power(self, base: Written, exponent: Written) -> Written:
        below = self.within(base, Bond.WHOLE)
        if self.dialect == "display" and re.fullmatch("−?[0-9]{1,3}", exponent.text):
            text = below + superscript(int(exponent.text.replace("−", "-")))
        elif self.dialect == "python" and exponent.text != "2":
            # NumPy's whole numbers overflow in silence, and refuse negative powers.
            text = self.notation.power.format(_decimal(below), _decimal(self.within(exponent, Bond.WHOLE)))
        else:
            above = exponent.text if self.notation.raised_power else self.within(exponent, Bond.WHOLE)
            text = self.notation.power.format(below, above)
        return Written(text, Bond.POWER, opens_with_power=True)
