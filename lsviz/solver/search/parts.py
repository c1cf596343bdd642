"""Reading a formula's structure: its sums, its products and what they contain."""

from collections.abc import Iterator

from lsviz.formulas import algebra
from lsviz.formulas.tree import Call, Expr

WAVES = ("sin", "cos")
JUMPS = ("step", "sign")
SHARP = (*JUMPS, "abs", "min", "max")


def calls(expr: Expr) -> Iterator[Call]:
    pending = [expr]
    while pending:
        if isinstance(node := pending.pop(), Call):
            yield node
            pending += node.args


def applies(expr: Expr, functions: tuple[str, ...]) -> bool:
    """Whether one of these functions acts on both a parameter and a column."""
    return any(
        call.function in functions and algebra.parameters(call) and varies(call) for call in calls(expr)
    )


def addends(expr: Expr, *, expand: bool = False) -> list[Expr]:
    """The signed parts of a sum. `expand` multiplies out brackets too, as in (w + c·x)·x."""
    match expr:
        case Call("add", (left, right)):
            return addends(left, expand=expand) + addends(right, expand=expand)
        case Call("sub", (left, right)):
            return addends(left, expand=expand) + addends(algebra.neg(right), expand=expand)
        case Call("neg", (inner,)):
            return [algebra.neg(part) for part in addends(inner, expand=expand)]
        case Call("mul", (left, right)) if expand:
            lefts, rights = addends(left, expand=True), addends(right, expand=True)
            if min(len(lefts), len(rights)) == 1:  # Two brackets are left alone: their parts would multiply.
                return [algebra.mul(a, b) for a in lefts for b in rights]
        case Call("div", (top, bottom)) if expand:
            return [algebra.div(part, bottom) for part in addends(top, expand=True)]
    return [expr]


def multipliers(expr: Expr) -> list[Expr]:
    """The parts of a product that the whole is proportional to."""
    match expr:
        case Call("mul", (left, right)):
            return multipliers(left) + multipliers(right)
        case Call("div" | "neg", (top, *_)):
            return multipliers(top)
    return [expr]


def uses(expr: Expr, name: str) -> bool:
    return name in algebra.parameters(expr)


def varies(expr: Expr) -> bool:
    """Whether it changes from row to row."""
    return bool(algebra.columns(expr))
