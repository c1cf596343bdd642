"""Everything that a formula can do: how each operation is computed, differentiated and written."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from lsviz import numerics
from lsviz.formulas.calendar import DATE_PARTS

Dialect = Literal["display", "text", "latex", "excel", "python"]

# Takes and returns arrays or scalars that broadcast together.
Elementwise = Callable[..., Any]


@dataclass(frozen=True)
class Function:
    apply: Elementwise
    # One for each argument, of (result, *arguments). They are apart so that only those needed are computed.
    derivatives: tuple[Elementwise, ...]
    # A template for each dialect, with {0} and {1} for the arguments. Operators have none: their
    # brackets depend on their neighbours.
    written: dict[Dialect, str] = field(default_factory=dict)

    @property
    def arity(self) -> int:
        return len(self.derivatives)


def _named(name: str, apply: Elementwise, *derivatives: Elementwise, **unusual: str) -> tuple[str, Function]:
    """A function that is written name(…), except in the dialects given."""
    args = ["{0}", "{1}"][: len(derivatives)]
    spaced = ", ".join(args)
    usual: dict[Dialect, str] = {
        "display": f"{name}({spaced})",
        "text": f"{name}({spaced})",
        "latex": _latex(rf"\{name}", spaced),
        "excel": f"{name.upper()}({','.join(args)})",
        "python": f"np.{name}({spaced})",
    }
    written = {dialect: unusual.get(dialect, template) for dialect, template in usual.items()}
    return name, Function(apply, derivatives, written)


def _inverse(of: str, apply: Elementwise, derivative: Elementwise) -> tuple[str, Function]:
    # Shown in full, so that whoever typed asin(x) for a·sin(x) can see how it was read.
    arc = f"arc{of}({{0}})"
    return _named(f"a{of}", apply, derivative, display=arc, latex=_latex(rf"\arc{of}"), python=f"np.{arc}")


def _latex(command: str, args: str = "{0}") -> str:
    return command.replace("{", "{{").replace("}", "}}") + rf"\left({args}\right)"


def _power_by_base(result: Any, base: Any, exponent: Any) -> Any:
    if np.ndim(exponent) == 0 and exponent == 2:
        return 2 * base
    # Not exponent·result/base, which fails at base 0. An exponent of 0 must not give 0·∞ there either.
    return exponent * np.power(base, np.where(exponent == 0, 1.0, exponent - 1))


def _power_by_exponent(result: Any, base: Any, exponent: Any) -> Any:
    # 0^h is 0 for every h > 0, so a dose of 0 says nothing about h; 0·log(0) would be undefined.
    return result * np.log(np.where(result == 0, 1.0, base))


def _bell(u: Any) -> Any:
    return 2 / math.sqrt(math.pi) * np.exp(-np.square(u))


def _flat(result: Any, u: Any) -> float:
    return 0.0


OPERATORS = {
    "add": Function(np.add, (lambda r, u, v: 1.0, lambda r, u, v: 1.0)),
    "sub": Function(np.subtract, (lambda r, u, v: 1.0, lambda r, u, v: -1.0)),
    "mul": Function(np.multiply, (lambda r, u, v: v, lambda r, u, v: u)),
    "div": Function(np.divide, (lambda r, u, v: np.divide(1, v), lambda r, u, v: -r / v)),
    "pow": Function(np.power, (_power_by_base, _power_by_exponent)),
    "neg": Function(np.negative, (lambda r, u: -1.0,)),
}

NAMED_FUNCTIONS = dict(
    [
        _named("exp", np.exp, lambda r, u: r),
        _named(
            "log",
            np.log,
            lambda r, u: np.divide(1, u),
            display="ln({0})",
            latex=_latex(r"\ln"),
            excel="LN({0})",
        ),
        _named(
            "log10",
            np.log10,
            lambda r, u: np.divide(1 / math.log(10), u),
            display="log₁₀({0})",
            latex=_latex(r"\log_{10}"),
        ),
        _named(
            "log2",
            np.log2,
            lambda r, u: np.divide(1 / math.log(2), u),
            display="log₂({0})",
            latex=_latex(r"\log_{2}"),
            excel="LOG({0},2)",
        ),
        _named("sqrt", np.sqrt, lambda r, u: np.divide(0.5, r), display="√({0})", latex=r"\sqrt{{{0}}}"),
        _named("abs", np.abs, lambda r, u: np.sign(u), display="|{0}|", latex=r"\left|{0}\right|"),
        _named("sin", np.sin, lambda r, u: np.cos(u)),
        _named("cos", np.cos, lambda r, u: -np.sin(u)),
        _named("tan", np.tan, lambda r, u: 1 + r * r),
        _inverse("sin", np.arcsin, lambda r, u: 1 / np.sqrt((1 - u) * (1 + u))),
        _inverse("cos", np.arccos, lambda r, u: -1 / np.sqrt((1 - u) * (1 + u))),
        _inverse("tan", np.arctan, lambda r, u: 1 / (1 + u * u)),
        _named("sinh", np.sinh, lambda r, u: np.cosh(u)),
        _named("cosh", np.cosh, lambda r, u: np.sinh(u)),
        _named("tanh", np.tanh, lambda r, u: np.cosh(u) ** -2.0),  # 1 − tanh² cancels to 0 in the tails.
        _named(
            "erf",
            numerics.erf,
            lambda r, u: _bell(u),
            latex=_latex(r"\operatorname{erf}"),
            python="scipy.special.erf({0})",
        ),
        _named(
            "erfc",
            numerics.erfc,
            lambda r, u: -_bell(u),
            latex=_latex(r"\operatorname{erfc}"),
            python="scipy.special.erfc({0})",
        ),
        _named("sign", np.sign, _flat, latex=_latex(r"\operatorname{sign}")),
        _named(
            "step",
            lambda u: np.heaviside(u, 1.0),
            _flat,
            latex=_latex(r"\operatorname{step}"),
            excel="IF({0}>=0,1,0)",
            python="np.heaviside({0}, 1)",
        ),
        _named(
            "min",
            np.minimum,
            lambda r, u, v: 1.0 * (u <= v),
            lambda r, u, v: 1.0 * (u > v),
            python="np.minimum({0}, {1})",
        ),
        _named(
            "max",
            np.maximum,
            lambda r, u, v: 1.0 * (u >= v),
            lambda r, u, v: 1.0 * (u < v),
            python="np.maximum({0}, {1})",
        ),
    ]
)


def _mean(values: Any) -> Any:
    """Of those that are not blank."""
    known = np.asarray(values)[np.isfinite(values)]
    return known.mean() if known.size else np.float64(np.nan)


# Only a new column can use these.
COLUMN_FUNCTIONS = dict(_named(name, apply, _flat) for name, apply in (DATE_PARTS | {"mean": _mean}).items())

FUNCTIONS = OPERATORS | NAMED_FUNCTIONS | COLUMN_FUNCTIONS
