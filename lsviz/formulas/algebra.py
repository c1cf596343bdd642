"""Building formulas, and taking them apart."""

from collections.abc import Iterable, Mapping
from functools import lru_cache, reduce
from typing import TypeVar

from lsviz.formulas.tree import Call, Column, Expr, Leaf, Number, Parameter, fold, leaves

Part = TypeVar("Part", bound=Expr)

ZERO = Number(0.0)
ONE = Number(1.0)

# The term that multiplies each parameter, and under None the rest. None as a whole means "not linear".
_Linear = dict[str | None, Expr] | None


def parameters(expr: Expr) -> tuple[str, ...]:
    """The parameters' names, in order of first appearance."""
    return tuple(leaf.name for leaf in leaves(expr) if isinstance(leaf, Parameter))


def columns(expr: Expr) -> tuple[str, ...]:
    """The columns' names, in order of first appearance."""
    return tuple(leaf.name for leaf in leaves(expr) if isinstance(leaf, Column))


def contains(expr: Expr, part: Expr) -> bool:
    pending = [expr]
    while pending:
        if (node := pending.pop()) == part:
            return True
        pending += node.args if isinstance(node, Call) else ()
    return False


def substitute(expr: Expr, replacements: Mapping[Part, Expr]) -> Expr:
    """Replace parts all at once: a replacement is not searched in its turn, and the largest match wins."""
    table: dict[Expr, Expr] = dict(replacements.items())
    if not any(isinstance(part, Call) for part in table):
        return fold(expr, lambda leaf: table.get(leaf, leaf), lambda name, args: Call(name, tuple(args)))

    def on_call(function: str, args: list[tuple[Expr, Expr]]) -> tuple[Expr, Expr]:
        before, after = (Call(function, side) for side in zip(*args, strict=True))
        return before, table.get(before, after)

    def on_leaf(leaf: Leaf) -> tuple[Expr, Expr]:
        return leaf, table.get(leaf, leaf)

    return fold(expr, on_leaf, on_call)[1]


def add(*terms: Expr) -> Expr:
    return _join("add", terms, ZERO)


def mul(*factors: Expr) -> Expr:
    return ZERO if ZERO in factors else _join("mul", factors, ONE)


def sub(left: Expr, right: Expr) -> Expr:
    if right == ZERO:
        return left
    return neg(right) if left == ZERO else Call("sub", (left, right))


def neg(expr: Expr) -> Expr:
    match expr:
        case Number(value):
            return Number(0.0 - value)  # Not -value, which would turn 0 into −0.
        case Call("neg", (inner,)):
            return inner
    return Call("neg", (expr,))


def div(top: Expr, bottom: Expr) -> Expr:
    return top if top == ZERO or bottom == ONE else Call("div", (top, bottom))


def power(base: Expr, exponent: Expr) -> Expr:
    if exponent == ZERO:
        return ONE
    return base if exponent == ONE else Call("pow", (base, exponent))


def call(function: str, *args: Expr) -> Expr:
    return Call(function, args)


def _join(function: str, parts: Iterable[Expr], neutral: Number) -> Expr:
    kept = [part for part in parts if part != neutral]
    return reduce(lambda left, right: Call(function, (left, right)), kept) if kept else neutral


def linear_terms(expr: Expr, names: Iterable[str]) -> tuple[Expr, dict[str, Expr]] | None:
    """`expr` as offset + Σ name·term, or None unless it is linear in all these parameters together."""
    wanted = tuple(names)
    parts = _linear_parts(expr, frozenset(wanted))
    if parts is None:
        return None
    return parts.get(None, ZERO), {name: parts.get(name, ZERO) for name in wanted}


@lru_cache(maxsize=512)  # A drag asks the same question on every frame.
def _linear_parts(expr: Expr, names: frozenset[str]) -> _Linear:
    def on_leaf(leaf: Leaf) -> _Linear:
        return {leaf.name: ONE} if isinstance(leaf, Parameter) and leaf.name in names else {None: leaf}

    return fold(expr, on_leaf, _combine)


def _combine(function: str, args: list[_Linear]) -> _Linear:
    sides = [arg for arg in args if arg is not None]
    if len(sides) < len(args):
        return None
    constant = [side.keys() == {None} for side in sides]
    left, right = sides[0], sides[-1]
    if all(constant):
        return {None: Call(function, tuple(side[None] for side in sides))}
    match function:
        case "add":
            return left | {key: add(left.get(key, ZERO), term) for key, term in right.items()}
        case "sub":
            return left | {key: sub(left.get(key, ZERO), term) for key, term in right.items()}
        case "neg":
            return {key: neg(term) for key, term in left.items()}
        case "mul" if constant[0]:
            return {key: mul(left[None], term) for key, term in right.items()}
        case "mul" if constant[1]:
            return {key: mul(term, right[None]) for key, term in left.items()}
        case "div" if constant[1]:
            return {key: div(term, right[None]) for key, term in left.items()}
    return None
