from fractions import Fraction

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose

import lsviz
from tests.analysis.nist import LINEAR, NONLINEAR, Certified, digits
from tests.analysis.samples import FIVE, codes, printed


@pytest.mark.parametrize("route", [Certified.by_family, Certified.by_formula], ids=["family", "formula"])
@pytest.mark.parametrize("problem", LINEAR, ids=str)
def test_nist_linear(problem, route):
    fit = route(problem)
    assert fit.is_linear
    assert digits(fit.params, problem.certified("value")) >= 13
    if problem.certified("sd").any():
        assert digits(fit.stderr, problem.certified("sd")) >= 10
        assert fit.rss == pytest.approx(float(problem.record["rss"]), rel=1e-11)
    else:
        assert codes(fit) == ["exact"]
    r_squared = fit.uncentred_r_squared if "NoInt" in str(problem) else fit.r_squared
    assert r_squared == pytest.approx(float(problem.record["r2"]), rel=1e-11)


@pytest.mark.parametrize("problem", NONLINEAR, ids=str)
def test_nist_nonlinear_values_and_errors(problem):
    fit = problem.by_formula()
    # Exponentials and peaks may swap places.
    order, true_order = np.argsort(np.abs(fit.values)), np.argsort(np.abs(problem.certified("value")))
    assert digits(fit.values[order], problem.certified("value")[true_order]) >= 8
    if str(problem) != "Lanczos1":
        assert digits(fit.stderr.iloc[order], problem.certified("sd")[true_order]) >= 6


@pytest.mark.parametrize(
    "model",
    ["polynomial 20", "legendre 20", "orthogonal 20", "y = " + " + ".join(f"b{k}*x^{k}" for k in range(21))],
    ids=["powers", "legendre", "data", "typed"],
)
def test_degree_20_on_years_has_the_right_curve_and_band(model):
    x = np.arange(1975.0, 2025)
    y = np.sin(x / 5) + np.random.default_rng(0).normal(0, 0.1, len(x))
    fit, grid = lsviz.fit({"x": x, "y": y}, model), np.linspace(1975, 2024, 97)
    design, at_grid = (np.polynomial.chebyshev.chebvander((v - 2000) / 25, 20) for v in (x, grid))
    inverse = np.linalg.pinv(design)
    reach = fit.multiplier * fit.typical_miss * np.linalg.norm(at_grid @ inverse, axis=1)
    band = fit.band({"x": grid})
    assert fit.rank == 21
    assert_allclose(band.fit, at_grid @ inverse @ y, atol=1e-7)
    assert_allclose(band.high - band.fit, reach, rtol=1e-6)
    assert_allclose(printed(fit), fit.fitted, atol=1e-3)


def test_degree_20_on_years_has_the_right_coefficients():
    x = np.arange(1990.0, 2025)
    y = np.random.default_rng(1).normal(size=len(x))
    with mpmath.workdps(250):
        design = mpmath.matrix([[int(value) ** k for k in range(21)] for value in x])
        exact = mpmath.lu_solve(design.T * design, design.T * mpmath.matrix(y.tolist()))
    assert (
        digits(lsviz.fit({"x": x, "y": y}, "polynomial 20").params, np.array(exact.tolist(), float)[:, 0])
        >= 13
    )


def test_terms_that_cannot_be_centred_keep_their_digits():
    x = np.arange(1000.0, 1012)
    y = np.random.default_rng(2).normal(size=len(x))
    with mpmath.workdps(80):
        design = mpmath.matrix([[1, mpmath.mpf(v) ** 2, 1 / mpmath.mpf(v), mpmath.mpf(v) ** 4] for v in x])
        exact = mpmath.lu_solve(design.T * design, design.T * mpmath.matrix(y.tolist()))
    fit = lsviz.fit({"x": x, "y": y}, "y = a + b*x^2 + c/x + d*x^4")
    assert digits(fit.params, np.array(exact.tolist(), float)[:, 0]) >= 13


@pytest.mark.parametrize(
    ("x", "slope"), [(FIVE.x + 1e9, 0.29), (FIVE.x * 1e-9, 2.9e8), (FIVE.x + 1e15, 0.29)]
)
def test_x_far_from_zero_or_tiny(x, slope):
    fit = lsviz.fit(FIVE.assign(x=x), "line")
    assert fit.params["slope"] == pytest.approx(slope, rel=1e-13)
    assert not codes(fit)


def test_worked_example():
    fit = lsviz.fit({"x": [0, 2, 4], "y": [1, 1.9, 3.2]})
    assert_allclose(fit.params, [float(Fraction(14, 15)), 0.55], rtol=1e-15)
    assert_allclose(fit.stderr, [0.149071, 0.057735], atol=1e-6)
    assert (fit.rss, fit.r_squared) == pytest.approx((0.0266667, 0.989101), abs=1e-6)


def test_a_table_too_large_to_refine_is_still_accurate():
    rng = np.random.default_rng(3)
    x, z = rng.uniform(1e6, 1e6 + 1, (2, 100_000))
    y = 2 * (x - 1e6) - (z - 1e6) + rng.normal(size=len(x))
    expected = np.linalg.lstsq(np.column_stack([x**0, x - 1e6, z - 1e6]), y)[0]
    assert_allclose(
        lsviz.fit({"x": x, "z": z, "y": y}, x=["x", "z"], y="y").values[1:], expected[1:], rtol=1e-12
    )
