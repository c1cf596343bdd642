"""Recognising the general model f = offset + Σ ψⱼ(αⱼ)·φⱼ(x) in a formula.

The sum of squares is convex in cⱼ = ψⱼ(αⱼ), so such a model needs a linear solve and no search.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from lsviz.formulas import algebra
from lsviz.formulas.tree import Call, Expr, Number, Parameter

HIGHEST_POWER = 64

Powers = dict[Expr, int]


@dataclass(frozen=True, eq=False)
class Separable:
    names: tuple[str, ...]
    coefficients: tuple[Expr, ...]  # ψ, each in its own parameter alone.
    terms: tuple[Expr, ...]  # φ
    offset: Expr

    @cached_property
    def is_linear(self) -> bool:
        return all(isinstance(coefficient, Parameter) for coefficient in self.coefficients)


@lru_cache(maxsize=128)
def as_separable(expr: Expr, names: tuple[str, ...]) -> Separable | None:
    if linear := algebra.linear_terms(expr, names):
        return Separable(names, tuple(map(Parameter, names)), tuple(linear[1].values()), linear[0])
    coefficients: dict[str, Expr] = {}
    parts: list[Expr] = []
    for summand in summands(expr):
        scale, powers = factors(summand)
        inner = {base: power for base, power in powers.items() if not algebra.columns(base)}
        inner = {base: power for base, power in inner.items() if algebra.parameters(base)}
        coefficient = product(inner)
        found = algebra.parameters(coefficient)
        if len(found) == 1:
            rest = product({base: power for base, power in powers.items() if base not in inner}, scale)
            summand = algebra.mul(Parameter(found[0]), rest)
        for name in algebra.parameters(summand):
            own = coefficient if found == (name,) else Parameter(name)
            if coefficients.setdefault(name, own) != own:
                return None
        parts.append(summand)
    linear = algebra.linear_terms(algebra.add(*parts), names)
    if linear is None or coefficients.keys() != set(names):
        return None
    return Separable(names, tuple(coefficients[name] for name in names), tuple(linear[1].values()), linear[0])


def summands(expr: Expr) -> list[Expr]:
    """The parts of a sum from left to right, each with its sign."""
    found, pending = [], [(expr, False)]
    while pending:
        node, negative = pending.pop()
        match node:
            case Call("add" | "sub" as function, (left, right)):
                pending += [(right, negative != (function == "sub")), (left, negative)]
            case Call("neg", (inner,)):
                pending.append((inner, not negative))
            case _:
                found.append(algebra.neg(node) if negative else node)
    return found


def factors(expr: Expr) -> tuple[Fraction, Powers]:
    """A product as an exact number times whole powers of its other factors."""
    scale, powers, pending = Fraction(1), Powers(), [(expr, 1)]
    while pending:
        node, power = pending.pop()
        match node:
            case Number(value) if 1e-4 < abs(value) < 1e4 and abs(power) == 1 and 1e-99 < abs(scale) < 1e99:
                scale *= Fraction(value) ** power
            case Call("neg", (inner,)):
                scale *= (-1) ** abs(power)
                pending.append((inner, power))
            case Call("mul" | "div" as function, (left, right)):
                pending += [(right, power if function == "mul" else -power), (left, power)]
            case Call("pow", (base, Number(value))) if (
                value % 1 == 0 and 0 <= value * abs(power) <= HIGHEST_POWER
            ):
                pending.append((base, power * int(value)))
            case _:
                powers[node] = powers.get(node, 0) + power
    return scale, {base: power for base, power in powers.items() if power}


def product(powers: Mapping[Expr, int], scale: Fraction = Fraction(1)) -> Expr:
    top = [algebra.power(base, Number(float(power))) for base, power in powers.items() if power > 0]
    bottom = [algebra.power(base, Number(float(-power))) for base, power in powers.items() if power < 0]
    whole = algebra.div(algebra.mul(Number(float(abs(scale))), *top), algebra.mul(*bottom))
    return algebra.neg(whole) if scale < 0 else whole
