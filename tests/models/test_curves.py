import numpy as np
import pytest
from scipy.integrate import quad

from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.printing import show
from lsviz.models.curves import CURVES
from lsviz.solver.nonlinear import solve_nonlinear


def fitted(name, x, y):
    """The parameters and the derived quantities, in one dictionary."""
    bound = CURVES[name].bind("time", x)
    values = solve_nonlinear(bound.expression, {"time": x}, y, constraints=bound.constraints).values
    return values | {label: float(evaluate(expr, {}, values)) for label, expr in bound.quantities.items()}


def typical(curve):
    return {name: value for name, (_, value) in curve.parameters.items()}


@pytest.mark.parametrize("curve", CURVES.values(), ids=list(CURVES))
def test_each_curve_finds_its_own_sketch(curve):
    x, y = curve.sketch()
    assert algebra.parameters(curve.bind("time", x).expression) == tuple(curve.meanings)
    found = fitted(curve.name, x, y)
    assert {name: found[name] for name in curve.meanings} == pytest.approx(typical(curve), abs=1e-7)
    assert np.isfinite(list(found.values())).all()


# For each quantity q, a statement about the curve f that is 1 if q means what its label says.
@pytest.mark.parametrize(
    ("name", "label", "check"),
    [
        ("exponential growth", "doubling time", lambda f, q: f(1 + q) / (2 * f(1))),
        ("exponential growth", "percent growth per unit", lambda f, q: f(3) * (1 + q / 100) / f(4)),
        ("exponential decay", "half-life", lambda f, q: 2 * f(1 + q) / f(1)),
        ("exponential approach", "half-life", lambda f, q: 2 * f(q) / f(1e3)),
        ("power", "factor when x doubles", lambda f, q: q * f(3) / f(6)),
        ("logarithm", "rise when x doubles", lambda f, q: (f(6) - f(3)) / q),
        ("logistic", "time from 10% to 90%", lambda f, q: f(5 + q / 2) / 0.9),
        ("logistic", "steepest slope", lambda f, q: (f(5.0001) - f(4.9999)) / 0.0002 / q),
        ("gompertz", "steepest slope", lambda f, q: (f(3.0001) - f(2.9999)) / 0.0002 / q),
        ("michaelis-menten", "initial slope", lambda f, q: f(1e-9) / 1e-9 / q),
        ("hill", "EC90", lambda f, q: f(q) / 0.9),
        ("dose-response", "EC10", lambda f, q: (f(0) - f(q)) / (f(0) - f(1e9)) / 0.1),
        ("gaussian", "full width at half height", lambda f, q: 2 * f(5 + q / 2)),
        ("lorentzian", "full width at half height", lambda f, q: 2 * f(5 + q / 2)),
        ("gaussian", "area", lambda f, q: quad(f, -np.inf, np.inf)[0] / q),
        ("lorentzian", "area", lambda f, q: quad(f, -np.inf, np.inf)[0] / q),
        ("sine", "period", lambda f, q: f(q / 4) * f(1 + q) / f(1)),
    ],
)
def test_quantities_mean_what_they_say(name, label, check):
    curve = CURVES[name]
    bound, values = curve.bind("x", curve.sketch()[0]), typical(curve)
    quantity = float(evaluate(bound.quantities[label], {}, values))
    assert check(lambda x: float(evaluate(bound.expression, {"x": x}, values)), quantity) == pytest.approx(1)


def test_growth_over_years_is_written_about_the_first():
    years = np.arange(2015.0, 2025.0)
    found = fitted("exponential growth", years, 3 * np.exp(0.36 * (years - 2015)))
    assert (found["initial"], found["rate"]) == pytest.approx((3, 0.36))


@pytest.mark.parametrize(
    ("x", "written"),
    [
        ([0, 10], "rate*x"),
        ([20, 30], "rate*x"),
        ([2015, 2024], "x - 2015"),
        ([1793.5, 1970, np.nan], "x - 1790"),
        ([-503.2, -490], "x + 504"),
        ([7.3012, 7.3058], "x - 7.301"),
        ([5], "rate*x"),
        ([1e-310, 1.1e-310], "rate*x"),
        ([-1.7e308, 1.7e308], "rate*x"),
        ([], "rate*x"),
    ],
)
def test_the_origin_is_a_round_number_and_only_where_it_is_needed(x, written):
    assert written in show(CURVES["exponential growth"].bind("x", np.array(x, float)).expression, "text")


@pytest.mark.parametrize(
    ("name", "start", "end"), [("hill", 0, 8), ("dose-response", 2, 8), ("dose-response", 8, 2)]
)
def test_a_dose_of_zero_is_fitted(name, start, end):
    dose = np.array([0, 0, 1e-9, 1e-8, 3e-8, 1e-7, 3e-7, 1e-6, 1e-5])
    found = fitted(name, dose, start + (end - start) * dose**1.4 / (2e-7**1.4 + dose**1.4))
    assert (found["plateau"], 1e7 * found["EC50"], found["hill"]) == pytest.approx((end, 2, 1.4))


def test_growth_cannot_be_negative():
    x = np.arange(8.0)
    bound = CURVES["exponential growth"].bind("x", x)
    optimum = solve_nonlinear(bound.expression, {"x": x}, np.exp(-x), constraints=bound.constraints)
    assert optimum.at_limit == ("rate",)
