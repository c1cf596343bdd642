import math

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lsviz.errors import LsvizError
from lsviz.formulas.evaluate import evaluate, gradient
from lsviz.formulas.functions import COLUMN_FUNCTIONS, FUNCTIONS
from lsviz.formulas.parse import parse_expression
from lsviz.formulas.tree import Call, Column, Parameter
from tests.formulas.trees import EXACT, exact

pytestmark = pytest.mark.filterwarnings("error")


def read(text):
    return parse_expression(text, ["x"])


@pytest.mark.parametrize("point", [(0.3, 0.8), (0.95, -2.5)])
@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name not in COLUMN_FUNCTIONS])  # No slopes.
def test_each_function_and_its_partials_match_mpmath(name, point):
    function = FUNCTIONS[name]
    args = point[: function.arity]
    result = function.apply(*args)
    orders = np.eye(function.arity, dtype=int).tolist()
    assert result == pytest.approx(float(EXACT[name](*args)), rel=1e-14)
    slopes = [float(mpmath.diff(EXACT[name], args, order)) for order in orders]
    assert_allclose([derivative(result, *args) for derivative in function.derivatives], slopes, rtol=1e-13)


@pytest.mark.parametrize(
    "text",
    [
        "a*exp(-(x - b)^2/c^2) + a",
        "a/(1 + (x/b)^c)^(1/a)",
        "(a + b*x)/(1 + c*x^3) - atan(b/(x - c))",
        "x^a*sin(b*x + c)*sin(b*x + c)",
        "a*tanh(40*b*x) + 0*c",
    ],
)
def test_gradient_matches_mpmath(text):
    values = {"x": 0.7, "a": 1.3, "b": 0.9, "c": 2.1}
    expr = read(text)
    _, slopes = gradient(expr, {"x": 0.7}, {name: values[name] for name in "abc"}, list(values))
    with mpmath.workdps(60):
        truth = [mpmath.diff(lambda v, n=n: exact(expr, values | {n: v}), values[n]) for n in values]
    assert_allclose(slopes, np.array(truth, dtype=float), rtol=1e-12)


@pytest.mark.parametrize(
    ("text", "x", "params", "slopes"),
    [
        ("x^h", 0, {"h": 0.5}, [0]),
        ("a/(1 + (x/c)^h)", 0, {"a": 3, "c": 2, "h": 0.5}, [1, 0, 0]),
        ("a/(1 + (x/c)^h)", 0, {"a": 3, "c": 2, "h": -1.5}, [0, 0, 0]),
        ("a/(1 + (c/x)^h)", 0, {"a": 3, "c": 2, "h": 1.5}, [0, 0, 0]),
        ("a/(1 + exp(h*(log(x) - log(c))))", 0, {"a": 3, "c": 2, "h": 2}, [1, 0, 0]),
        ("a/(1 + exp(-k*x))", -1000, {"a": 3, "k": 2}, [0, 0]),
        ("sqrt(k*x)", 0, {"k": 2}, [0]),
        ("(x - c)^3 + (x - c)^1 + (x - c)^0", 2, {"c": 2}, [-1]),
        ("(x - c)^3", 0, {"c": 2}, [-12]),
        ("sqrt(x - c)", 2, {"c": 2}, [-math.inf]),
    ],
)
def test_gradient_at_awkward_points(text, x, params, slopes):
    assert_array_equal(np.ravel(gradient(read(text), {"x": np.array([x])}, params, list(params))[1]), slopes)


def test_a_batch_of_parameters_broadcasts():
    x, rates = np.arange(3.0), np.array([[1.0], [2.0]])
    value, slopes = gradient(read("exp(k*x) + c"), {"x": x}, {"k": rates, "c": 1, "d": 0}, ["k", "c", "d"])
    assert_allclose(value, np.exp(rates * x) + 1)
    assert_allclose(slopes, [x * np.exp(rates * x), np.ones((2, 3)), np.zeros((2, 3))])


def test_a_column_and_a_parameter_may_share_a_name():
    expr = Call("mul", (Parameter("x"), Column("x")))
    assert gradient(expr, {"x": 2}, {"x": 5}, ["x", Column("x")]) == (10, [2, 5])


def test_undefined_values_are_quiet():
    assert_array_equal(evaluate(read("log(x)"), {"x": np.array([-1, 0, 1])}), [np.nan, -np.inf, 0])
    assert evaluate(read("1/0 + 10^400"), {}) == np.inf
    assert np.isnan(evaluate(read("step(x)"), {"x": np.nan}))


def test_whole_numbers_do_not_overflow():
    assert evaluate(read("x*x"), {"x": np.array([2**40])}) == 2.0**80


@pytest.mark.parametrize("columns", [{}, {"x": np.array(["a"], dtype=object)}])
def test_names_the_column_that_cannot_be_used(columns):
    with pytest.raises(LsvizError, match="“x”"):
        evaluate(read("2*x"), columns)
