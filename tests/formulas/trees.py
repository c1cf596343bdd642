"""Random formula trees, and their values worked out independently by mpmath."""

import mpmath
from hypothesis import settings
from hypothesis import strategies as st

from lsviz.formulas.functions import NAMED_FUNCTIONS
from lsviz.formulas.tree import Call, Column, Number, Parameter

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)

COLUMNS = {"x": 0.7, "z": 1.9}
PARAMS = {"a": 1.3, "b": -0.6}

EXACT = {name: getattr(mpmath, name, None) for name in NAMED_FUNCTIONS} | {
    "add": lambda u, v: u + v,
    "sub": lambda u, v: u - v,
    "mul": lambda u, v: u * v,
    "div": lambda u, v: u / v,
    "pow": lambda u, v: u**v,
    "neg": lambda u: -u,
    "abs": abs,
    "min": min,
    "max": max,
    "log2": lambda u: mpmath.log(u, 2),
    "step": lambda u: mpmath.mpf(u >= 0),
}


def exact(expr, values):
    match expr:
        case Number(value):
            return mpmath.mpf(value)
        case Call(function, args):
            return EXACT[function](*(exact(arg, values) for arg in args))
    return mpmath.mpf(values[expr.name])


def calls(functions, *args):
    return st.builds(Call, st.sampled_from(functions), st.tuples(*args))


trees = st.recursive(
    st.sampled_from(
        [*map(Column, COLUMNS), *map(Parameter, PARAMS), *map(Number, [2.0, -3.0, 0.5, -1.5, 2.5e-7])]
    ),
    lambda inner: st.one_of(
        calls(["add", "sub", "mul", "div", "pow"], inner, inner),
        calls(["add", "sub", "mul", "div"], inner, inner),
        calls(["neg", "neg", "exp", "sqrt", "abs", "atan"], inner),
    ),
    max_leaves=8,
)
