"""A formula as it is set in print: powers raised, fractions stacked, and roots drawn over what they hold.

Only what lies outside every bracket and exponent is stacked, so a line is never more than two high and no
bracket has to grow. The layout depends on the tree's shape and never on its digits, so it holds in a drag.
"""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from lsviz.formulas.numbers import COMMAS_FROM, WRITTEN_OUT, alike, rounded
from lsviz.formulas.printing import SIGN_IN_NAME, Bond, Writer, Written
from lsviz.formulas.tree import Expr, Leaf, Number, fold, leaves

_MOST_RAISED = 4  # Numbers and names in the exponent of e. Any more are easier to read inside exp().
_ARITHMETIC = ("add", "sub", "neg", "mul", "div")


@dataclass(frozen=True)
class Medium:
    """Templates for its shapes. One that cannot stack keeps the slash and the bracketed root."""

    escape: Callable[[str], str]
    raised: str  # {0} is the exponent, and {1} and {2} are the brackets that it would need on one line.
    fraction: str | None = None  # The same three for the top, and then for the bottom.
    root: str | None = None


class _Part(NamedTuple):
    level: Written  # As it stands inside a bracket.
    stacked: Written
    size: float  # Its numbers and names, or infinity if it is more than arithmetic.


def typeset(expr: Expr, medium: Medium, names: Mapping[str, str] = {}) -> str:
    setter = _Setter(medium, names, leaves(expr))
    return setter.line.signed(fold(expr, setter.leaf, setter.call).stacked).text


class _Setter:
    def __init__(self, medium: Medium, names: Mapping[str, str], parts: list[Leaf]) -> None:
        self.medium, self.names, self.line = medium, names, Writer("display", {})
        self.e_is_taken = "e" in (
            *names.values(),
            *(each.name for each in parts if not isinstance(each, Number)),
        )
        self.has_commas = any(
            isinstance(each, Number) and COMMAS_FROM <= abs(each.value) < WRITTEN_OUT[1] for each in parts
        )

    def leaf(self, leaf: Leaf) -> _Part:
        if not isinstance(leaf, Number):
            name = self.names.get(leaf.name, leaf.name)
            bond = (
                Bond.SUM
                if SIGN_IN_NAME.search(name)
                else Bond.POWER
                if name[-1:] in "⁰¹²³⁴⁵⁶⁷⁸⁹"
                else Bond.WHOLE
            )
            written = Written(self.medium.escape(name), bond)
        elif abs(leaf.value) == math.pi:
            written = self.line.leaf(leaf)
        else:
            size = abs(leaf.value)
            # Beside 79,580 it is 4,054, as in a row of a table.
            neighbour = [rounded(COMMAS_FROM)] * (self.has_commas and 1 <= size < COMMAS_FROM)
            text = alike([rounded(size, _digits(size)), *neighbour])[0]
            written = Written(text, Bond.PRODUCT if "×" in text else Bond.WHOLE, leaf.value < 0)
        return _Part(written, written, 1)

    def call(self, function: str, args: list[_Part]) -> _Part:
        level = self._level(function, args)
        size = sum(arg.size for arg in args) if function in _ARITHMETIC else math.inf
        return _Part(level, self._stacked(function, args) or level, size)

    def _level(self, function: str, args: list[_Part]) -> Written:
        parts = [arg.level for arg in args]
        if function == "exp" and args[0].size <= _MOST_RAISED and not self.e_is_taken:
            return self._raised("e", parts[0])
        if function == "pow" and not re.fullmatch(
            "[0-9]{1,3}", parts[1].text
        ):  # Those have their own glyphs.
            return self._raised(self.line.within(self.line.signed(parts[0]), Bond.WHOLE), parts[1])
        written = self.line.call(function, parts)
        if function in ("add", "sub") and args[0].size + args[1].size == 2:  # No line ends in (Year − 2005).
            return written._replace(
                text=re.sub(" ([+−]) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", written.text)
            )
        return written

    def _raised(self, base: str, exponent: Written) -> Written:
        above = self.medium.raised.format(*_bracketed(self.line.signed(exponent), Bond.WHOLE))
        return Written(base + above, Bond.POWER)

    def _stacked(self, function: str, args: list[_Part]) -> Written | None:
        medium = self.medium
        if function == "div" and medium.fraction:
            top, bottom = (arg.level for arg in args)
            text = medium.fraction.format(*_bracketed(top, Bond.PRODUCT), *_bracketed(bottom, Bond.POWER))
            return Written(text, Bond.PRODUCT, top.negative != bottom.negative)
        if function == "sqrt" and medium.root:
            return Written(medium.root.format(self.line.signed(args[0].stacked).text), Bond.POWER)
        if function == "div" or function not in _ARITHMETIC or all(arg.stacked is arg.level for arg in args):
            return None
        # A sum is bracketed unless it is added, or comes first in a difference.
        open_sums = {"add": 2, "sub": 1}.get(function, 0)
        parts = [
            arg.stacked
            if arg.level.bond > Bond.SUM or (i < open_sums and not arg.level.negative)
            else arg.level
            for i, arg in enumerate(args)
        ]
        return self.line.call(function, parts)


def _bracketed(part: Written, bond: Bond) -> tuple[str, str, str]:
    return (part.text, "", "") if part.bond >= bond else (part.text, "(", ")")


def _digits(value: float) -> int:
    """All that it has: the equation's numbers are rounded already."""
    return max(len(repr(float(value)).partition("e")[0].replace(".", "").strip("0")), 1)
