import pickle

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from lsviz.formulas import algebra
from lsviz.formulas.algebra import ONE, ZERO, add, div, linear_terms, mul, power, sub, substitute
from lsviz.formulas.evaluate import evaluate, gradient
from lsviz.formulas.parse import parse_expression
from lsviz.formulas.printing import show
from lsviz.formulas.tree import Column, Number, Parameter
from tests.formulas.trees import COLUMNS, PARAMS, seeded, trees

X = Column("x")


def read(text):
    return parse_expression(text, ["x", "z"])


def test_names_come_in_order_of_first_appearance():
    expr = read("c*z + a*exp(b*x)/c + z")
    assert (algebra.parameters(expr), algebra.columns(expr)) == (("c", "a", "b"), ("z", "x"))


def test_builders_drop_zeros_and_ones():
    assert add(ZERO, X) == mul(ONE, X) == sub(X, ZERO) == div(X, ONE) == power(X, ONE) == X
    assert add() == mul(X, ZERO) == div(ZERO, X) == ZERO
    assert mul() == power(X, ZERO) == ONE
    assert sub(ZERO, sub(ZERO, X)) == X


def test_substitution_happens_all_at_once():
    assert substitute(read("x/z"), {X: read("z"), read("z"): read("x + 1")}) == read("z/(x + 1)")
    assert substitute(read("exp(x) + x"), {read("exp(x)"): read("a"), X: read("b")}) == read("a + b")


def test_linear_terms():
    assert linear_terms(read("3 + a*(x - z) - (b + 2*a)/x"), ["a", "b"]) == (
        Number(3),
        {"a": read("x - z - 2/x"), "b": read("-(1/x)")},
    )
    assert linear_terms(read("a*exp(b*x)"), ["a"]) == (ZERO, {"a": read("exp(b*x)")})


@pytest.mark.parametrize("text", ["a*b*x", "x/a + b", "a^2 + b", "a + exp(b)", "a*(x + a)"])
def test_not_linear(text):
    assert linear_terms(read(text), ["a", "b"]) is None


@seeded
@given(trees)
def test_linear_terms_add_up_to_the_formula(expr):
    value = evaluate(expr, COLUMNS, PARAMS)
    if np.isfinite(value) and (split := linear_terms(expr, ["a"])):
        offset, term = (evaluate(part, COLUMNS, {"b": PARAMS["b"]}) for part in (split[0], split[1]["a"]))
        assert_allclose(offset + PARAMS["a"] * term, value, rtol=1e-7, atol=1e-7)


def test_a_tree_deeper_than_the_stack():
    names = [f"a{i}" for i in range(1500)]
    expr = add(*(mul(Parameter(name), X) for name in names))
    copy = pickle.loads(pickle.dumps(expr))
    assert copy == expr and hash(copy) == hash(expr) and repr(copy) == repr(expr)
    assert gradient(expr, {"x": 2}, dict.fromkeys(names, 1), ["x"]) == (3000, [1500])
    assert show(expr, "text") == " + ".join(f"{name}*x" for name in names)
    assert linear_terms(expr, names) == (ZERO, dict.fromkeys(names, X))
    assert algebra.columns(substitute(expr, {X: ONE})) == ()
