from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lsviz.formulas import algebra
from lsviz.formulas.parse import parse_expression
from lsviz.formulas.printing import show
from lsviz.solver import doubled
from lsviz.solver.centring import centred
from lsviz.solver.doubled import Doubled
from lsviz.solver.linear import least_squares
from lsviz.solver.separable import as_separable

seeded = settings(derandomize=True, max_examples=60, deadline=None)
NUMBERS = st.floats(1e-30, 1e30) | st.floats(-1e30, -1e-30)


def read(text):
    return parse_expression(text, ("x", "z"))


def exactly(number):
    return Fraction(float(number.high)) + Fraction(float(number.low))


@seeded
@given(NUMBERS, NUMBERS)
def test_double_double_against_fractions(a, b):
    assert exactly(doubled.add(Doubled(a), Doubled(b))) == Fraction(a) + Fraction(b)
    assert exactly(doubled.mul(Doubled(a), Doubled(b))) == Fraction(a) * Fraction(b)
    assert abs(exactly(doubled.div(Doubled(a), Doubled(b))) * Fraction(b) / Fraction(a) - 1) < 1e-30


@seeded
@given(st.lists(NUMBERS, min_size=1, max_size=50))
def test_a_long_sum_keeps_what_doubles_would_lose(numbers):
    total = doubled.total(Doubled(np.array(numbers)), axis=0)
    assert abs(exactly(total) - sum(map(Fraction, numbers))) <= 1e-27 * max(map(abs, numbers))


@pytest.mark.parametrize("condition", [1, 250, 1e3, 1e9])
def test_either_factorisation_solves_and_inverts(condition):
    rng = np.random.default_rng(0)
    left, right = np.linalg.qr(rng.normal(size=(50, 4)))[0], np.linalg.qr(rng.normal(size=(4, 4)))[0]
    design = left * np.geomspace(1, 1 / condition, 4) @ right * [1, 1e-20, 1e20, 1]
    y = rng.normal(size=50)
    coefficients, factor = least_squares(design, y)
    assert_allclose(design @ coefficients, left @ (y @ left), atol=1e-14 * condition)
    orthonormal = design @ factor.root
    assert_allclose(orthonormal.T @ orthonormal, np.eye(4), atol=max(1e-10, 1e-14 * condition))


def test_lost_rank_leaves_only_some_combinations_determined():
    x = np.arange(6.0)
    _, factor = least_squares(np.column_stack([x, 3 * x, x**0]), x**2)
    assert factor.rank == 2
    assert np.isnan(factor.spread(np.array([[1.0, 0, 0], [1, 3, 0], [0, 0, 1]]))).tolist() == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    "terms",
    [
        "1, x, x^2, x^3",
        "x^3, -x, 2*x^2/3",
        "1, x, z, x*z, z^2, x*x",
        "1, x^2, x^3, x^3, 1/x",
        "sin(x), x*sin(x), z/x, z",
    ],
)
def test_centred_terms_are_the_stated_mixtures_of_the_originals(terms):
    terms = tuple(map(read, terms.split(", ")))
    columns = {"x": np.linspace(4, 6, 9), "z": np.linspace(-2, -1, 9) ** 3}
    basis = centred(terms, (("x", 5.0), ("z", -4.0)))
    assert basis.terms != terms
    assert_allclose(basis.design(columns, 9), centred(terms).design(columns, 9) @ basis.transform, atol=1e-12)


@pytest.mark.parametrize(
    ("formula", "coefficients"),
    [
        ("a*(x - 1) + (b + a)*z", ["a", "b"]),
        ("x/a - 2*exp(b)*z + 3", ["1/a", "exp(b)"]),
        ("a^2*x + a^2*z", ["a^2"]),
        ("a*x + a^2*z", None),
        ("a*b*x", None),
        ("exp(a*x)", None),
    ],
)
def test_which_formulas_need_no_search(formula, coefficients):
    form = as_separable(read(formula), algebra.parameters(read(formula)))
    assert (form and [show(psi, "text") for psi in form.coefficients]) == coefficients
