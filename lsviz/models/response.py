"""Fitting a function of y, such as log(y) or 1/y, and getting y back."""

import math
from collections.abc import Callable
from functools import lru_cache

from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.algebra import add, call, div, mul, neg, power, sub
from lsviz.formulas.printing import show
from lsviz.formulas.tree import Call, Column, Expr, Number, fold

WORKING = Column("\0working")  # Stands for the right side. No table can have a column of this name.

_ONE, _TWO = algebra.ONE, Number(2.0)


def _root(value: Expr, exponent: Expr) -> Expr:
    if exponent == _TWO:
        return call("sqrt", value)
    if isinstance(exponent, Number) and exponent.value % 2 == 1:
        return mul(call("sign", value), power(call("abs", value), div(_ONE, exponent)))
    return power(value, div(_ONE, exponent))


# For each function, and each argument that y may be in: that argument, from the result and the other one.
_UNDO: dict[str, tuple[Callable[..., Expr], ...]] = {
    "add": (sub, sub),
    "sub": (add, lambda value, first: sub(first, value)),
    "mul": (div, div),
    "div": (mul, lambda value, top: div(top, value)),
    "pow": (_root, lambda value, base: div(call("log", value), call("log", base))),
    "neg": (neg,),
    "sqrt": (lambda value: power(value, _TWO),),
    "log10": (lambda value: power(Number(10.0), value),),
    "log2": (lambda value: power(_TWO, value),),
    "tanh": (lambda value: div(call("log", div(add(_ONE, value), sub(_ONE, value))), _TWO),),
    "sinh": (lambda value: call("log", add(value, call("sqrt", add(power(value, _TWO), _ONE)))),),
}
for _one, _other in [("exp", "log"), ("sin", "asin"), ("cos", "acos"), ("tan", "atan")]:
    _UNDO[_one] = (lambda value, name=_other: call(name, value),)
    _UNDO[_other] = (lambda value, name=_one: call(name, value),)


@lru_cache(maxsize=128)
def invert(left: Expr, y: str) -> Expr:
    """y in terms of WORKING, given that left = WORKING."""
    node: Expr = left
    value: Expr = WORKING
    while isinstance(node, Call):
        step = _odds_with_one_y(node)
        holders = [k for k, arg in enumerate(step.args) if y in algebra.columns(arg)]
        if len(holders) != 1 or step.function not in _UNDO:
            raise LsvizError(
                f"lsviz cannot get {y} back from {show(left, 'display')}. Write the left side with {y} in it "
                "once, or add a column that holds it and fit that."
            )
        others = [arg for k, arg in enumerate(step.args) if k != holders[0]]
        node, value = step.args[holders[0]], _UNDO[step.function][holders[0]](value, *others)
    return value


def _odds_with_one_y(node: Call) -> Call:
    """y/(k − y), as in a logit, is 1/(k/y − 1)."""
    match node:
        case Call("div", (top, Call("sub", (whole, part)))) if top == part:
            return Call("div", (_ONE, sub(div(whole, part), _ONE)))
    return node


@lru_cache(maxsize=128)
def logarithm(expr: Expr) -> Expr:
    """log(expr) as a sum where possible: log(a·e^(bx)) is log(a) + bx, which needs no search."""

    def on_leaf(leaf: Expr) -> tuple[Expr, Expr]:
        if isinstance(leaf, Number) and leaf.value > 0:
            return leaf, Number(math.log(leaf.value))
        return leaf, call("log", leaf)

    def on_call(function: str, args: list[tuple[Expr, Expr]]) -> tuple[Expr, Expr]:
        plain, logs = zip(*args, strict=True)
        node = Call(function, plain)
        match function:
            case "mul":
                return node, add(*logs)
            case "div":
                return node, sub(*logs)
            case "exp":
                return node, plain[0]
            case "pow" if not isinstance(plain[1], Number):
                return node, mul(plain[1], logs[0])
        return node, call("log", node)

    return fold(expr, on_leaf, on_call)[1]
