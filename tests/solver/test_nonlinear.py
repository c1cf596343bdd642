"""The search as its callers see it: right optima, conventional answers, constraints and honest verdicts."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import curve_fit, least_squares

from lsviz.errors import LsvizError
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.parse import parse_expression
from lsviz.solver.nonlinear import solve_nonlinear
from lsviz.spec import Constraint
from tests.solver.search.problems import FAMILIES, NIST, digits, generated, published

pytestmark = pytest.mark.filterwarnings("error")

NIST_PROBLEMS = {problem.name: problem for problem in published(NIST)}
X = np.linspace(0, 10, 101)


def solve(formula, x, y, *constraints, **options):
    expr = parse_expression(formula, ("x",))
    columns = {"x": np.asarray(x, dtype=float)}
    return solve_nonlinear(expr, columns, np.asarray(y, dtype=float), constraints=constraints, **options)


def curve(formula, x, values):
    return evaluate(parse_expression(formula, ("x",)), {"x": x}, values)


def noise(size, rows=X.size, seed=0):
    return np.random.default_rng(seed).normal(0, size, rows)


def peak(x, centre, width):
    return np.exp(-(((x - centre) / width) ** 2))


@pytest.mark.parametrize("problem", NIST_PROBLEMS.values(), ids=str)
def test_nist_to_nine_digits_without_starts(problem):
    optimum = problem.solve()
    assert digits(problem, optimum.values) >= 9
    assert (optimum.converged, optimum.at_limit, optimum.runaway) == (True, (), ())


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", [0, 1])
def test_hard_cases_fit_as_well_as_the_truth(family, seed):
    problem = generated(family, seed)
    assert problem.is_solved_by(problem.solve().values)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.sampled_from(["Chwirut2", "Eckerle4", "Kirby2", "MGH09", "MGH10", "MGH17", "Nelson", "Rat43"]),
    st.floats(-12, 12),
    st.floats(-12, 12),
)
def test_units_do_not_matter(name, x_decades, y_decades):
    problem = NIST_PROBLEMS[name].in_units(10**x_decades, 10**y_decades)
    assert problem.is_solved_by(problem.solve().values)


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_values_whose_squares_are_out_of_range(size):
    values = solve("a*exp(-k*x)", X, size * np.exp(-0.5 * X)).values
    assert_allclose([values["a"], values["k"]], [size, 0.5], rtol=1e-10)


def test_the_same_answer_each_time_and_in_any_row_order():
    problem = generated("three frequencies", 2)
    x, y = problem.columns["x"], problem.y
    first = solve(problem.formula, x, y).values
    assert solve(problem.formula, x, y).values == first
    assert solve(problem.formula, x[::-1], y[::-1]).values == pytest.approx(first, rel=1e-9)


def test_exponential_is_fitted_to_y_and_not_to_its_logarithm():
    values = solve("a*exp(b*x)", range(0, 31, 5), [210, 520, 830, 1240, 3350, 5700, 8650]).values
    assert values == pytest.approx({"a": 357.908, "b": 0.107100}, rel=5e-6)


@pytest.mark.parametrize(
    ("formula", "x", "values"),
    [
        ("a*exp(b*x)", np.arange(4.0), {"a": 4500, "b": 0.08}),
        ("a*sin(w*x + p)", np.linspace(0, 80, 250), {"a": 2, "w": 2.31, "p": 0.4}),
        ("a*cos(w*x - p)", X, {"a": 2, "w": 3, "p": -2.9}),
        ("a*sin(2*pi*(x - d)/T)", X, {"a": 2, "d": 0.5, "T": 1.7}),
        ("2*sin(w*x + p)", X, {"w": 3, "p": -2.5}),
        ("a*sin(w*x)", X, {"a": -2, "w": 3}),
        ("a*exp(-((x - m)/s)^2)", X - 8, {"a": -2, "m": -3, "s": 1}),
        ("a/((x^2 - m^2)^2 + g^2)", X, {"a": 2, "m": 4, "g": 3}),
        ("a*exp(-j*x) + b*exp(-k*x)", X, {"a": 1, "j": 0.2, "b": 5, "k": 3}),
        ("a*(exp(-j*x) - exp(-k*x))", X, {"a": 3, "j": 0.2, "k": 3}),
        ("a/(1 + (x - m)^2) + b/(1 + (x - n)^2)", X, {"a": 1, "m": 3, "b": 4, "n": 6}),
        ("b + (a - b)/(1 + (x/c)^h)", X[1:], {"a": 1, "b": 7, "c": 3, "h": 2}),
        ("a + h*step(x - m)", X, {"a": 1, "h": 2, "m": 4.25}),
        ("a + (b - a)*exp(-exp(k)*x)", 1000 * X, {"a": 9, "b": 2, "k": -8}),
        ("4*d*((s/x)^12 - (s/x)^6)", 1e-10 * (3.2 + X / 2), {"d": 1.6e-21, "s": 3.4e-10}),
        ("K*P*exp(r*x)/(K + P*(exp(r*x) - 1))", 20 * X, {"K": 3e8, "P": 4e6, "r": 0.03}),
        ("a*b^x", 1000 * X, {"a": 3, "b": 1.0002}),
        ("a + b^2*x", X, {"a": 3, "b": 0.5}),
        ("a*cos((x - p)*pi/180)^2 + b", 36 * X, {"a": 5, "p": 33, "b": 0.2}),
        ("a*(f*exp(-x/r) + (1 - f)*exp(-x/s))", X, {"a": 5, "f": 0.3, "r": 0.5, "s": 4}),
        ("K/(1 + A*exp(-r*x))", 2000 + 2 * X, {"K": 50, "A": np.exp(0.25 * 2010), "r": 0.25}),
        ("a*exp(b*x + c*x^2)", X, {"a": 3, "b": 0, "c": -0.1}),
    ],
)
def test_exact_data_give_back_the_conventional_values(formula, x, values):
    optimum = solve(formula, x, curve(formula, x, values))
    assert optimum.values == pytest.approx(values, rel=1e-8, abs=0 if all(values.values()) else 1e-12)
    assert (optimum.converged, optimum.runaway) == (True, ())


@pytest.mark.parametrize("seed", range(12))
def test_a_yearly_cycle_on_monthly_dates_is_not_aliased(seed):
    months = np.arange("2015-01", "2021-01", dtype="datetime64[M]")
    days = months.astype("datetime64[D]").astype(float)
    y = 10 + 3 * np.sin(2 * np.pi * days / 365.25 + 1) + noise(1, len(days), seed)
    assert solve("c + a*sin(2*pi*x/T + p)", days, y).values["T"] == pytest.approx(365.25, rel=0.03)


def test_uneven_x_reveals_a_frequency_above_the_average_nyquist_limit():
    x = np.arange(100) + noise(0.08, 100)
    y = np.sin(7.5 * x) + noise(0.1, 100, seed=1)
    assert solve("a*sin(w*x + p)", x, y).values["w"] == pytest.approx(7.5, rel=1e-3)


@pytest.mark.parametrize("seed", range(6))
def test_readings_in_bursts_are_not_aliased(seed):
    x = np.repeat(np.arange(40.0), 3) + np.tile([0, 1e-4, 2e-4], 40)
    y = np.sin(0.9 * x) + noise(0.3, len(x), seed)
    assert solve("a*sin(w*x + p)", x, y).values["w"] == pytest.approx(0.9, rel=0.02)


@pytest.mark.parametrize("seed", range(6))
def test_a_fast_cycle_is_found_from_a_few_scattered_readings(seed):
    x = np.random.default_rng(seed).uniform(0, 3000, 40)
    y = np.sin(2 * np.pi * x / 4.23) + noise(0.15, len(x), seed)
    assert solve("c + a*sin(2*pi*x/T + p)", x, y).values["T"] == pytest.approx(4.23, rel=1e-3)


def test_uncertainties_weigh_the_rows():
    sigma = 0.02 + 0.05 * X
    y = 5 * np.exp(-0.4 * X) + sigma * noise(1)
    expected = curve_fit(lambda x, a, k: a * np.exp(-k * x), X, y, [5, 0.4], sigma, ftol=1e-14)[0]
    assert_allclose(list(solve("a*exp(-k*x)", X, y, sigma=sigma).values.values()), expected, rtol=1e-7)


class TestConstraints:
    formula = "c + a*exp(-k*x)"
    y = 1 + 5 * np.exp(-0.4 * X) + noise(0.05)

    @pytest.mark.parametrize(
        "bound",
        [
            Constraint("k", high=0.3),
            Constraint("k", low=0.5, high=9),
            Constraint("a", high=4),
            Constraint("c", low=1.5),
        ],
        ids=str,
    )
    def test_a_bound_that_binds_is_reported(self, bound):
        index = "cak".index(bound.parameter)
        low, high = np.full(3, -np.inf), np.full(3, np.inf)
        low[index], high[index] = bound.low or -np.inf, bound.high or np.inf
        expected = least_squares(
            lambda p: p[0] + p[1] * np.exp(-p[2] * X) - self.y,
            np.clip([1, 5, 0.4], low, high),
            bounds=(low, high),
            ftol=1e-15,
        ).x
        optimum = solve(self.formula, X, self.y, bound)
        assert_allclose(list(optimum.values.values()), expected, rtol=1e-6)
        assert (optimum.converged, optimum.at_limit, optimum.runaway) == (True, (bound.parameter,), ())

    def test_a_loose_bound_changes_nothing(self):
        optimum = solve(self.formula, X, self.y, Constraint("k", low=0), Constraint("a", low=0, high=100))
        assert optimum.values == pytest.approx(solve(self.formula, X, self.y).values, rel=1e-10)
        assert optimum.at_limit == ()

    def test_fixed_parameters_keep_their_values(self):
        values = solve(self.formula, X, self.y, Constraint("k", fixed=0.5)).values
        slope, intercept = np.polyfit(np.exp(-0.5 * X), self.y, 1)
        assert values == pytest.approx({"c": intercept, "a": slope, "k": 0.5})
        assert solve("exp(k*x)", X, self.y, Constraint("k", fixed=2)).values == {"k": 2}

    def test_crossed_bounds_are_refused(self):
        with pytest.raises(LsvizError, match="“k”"):
            solve(self.formula, X, self.y, Constraint("k", low=2, high=1))

    def test_a_start_chooses_among_minima(self):
        y = 3 * peak(X, 2, 0.5) + 2 * peak(X, 7, 0.5)
        formula = "a*exp(-((x - m)/s)^2)"
        assert solve(formula, X, y).values["m"] == pytest.approx(2)
        assert solve(formula, X, y, Constraint("m", start=6.8)).values["m"] == pytest.approx(7)

    def test_a_hopeless_start_is_given_up(self):
        values = solve("a*sin(w*x + p)", X, np.sin(3 * X), Constraint("w", start=20)).values
        assert values["w"] == pytest.approx(3)

    def test_bounds_choose_an_alias(self):
        values = solve("a*sin(w*x + p)", X, np.sin(3 * X), Constraint("w", low=64, high=90)).values
        assert values["w"] == pytest.approx(3 + 20 * np.pi)


class TestContinuing:
    def test_it_stays_in_the_same_valley(self):
        y = 3 * peak(X, 2, 0.5) + 2 * peak(X, 7, 0.5)
        values = solve("a*exp(-((x - m)/s)^2)", X, y, previous={"a": 1, "m": 6.7, "s": 0.8}).values
        assert values == pytest.approx({"a": 2, "m": 7, "s": 0.5})

    @pytest.mark.parametrize("name", ["Bennett5", "MGH10", "Thurber", "Gauss3", "ENSO"])
    def test_it_reaches_the_optimum(self, name):
        problem = NIST_PROBLEMS[name]
        nearby = {parameter: 1.03 * value for parameter, value in problem.values.items()}
        assert digits(problem, problem.solve(previous=nearby).values) >= 7

    @pytest.mark.parametrize("previous", [{"a": 1, "m": 20}, {"a": 1}])
    def test_useless_values_lead_to_a_search(self, previous):
        values = solve("a*log(x - m)", X, 2 * np.log(X + 3), previous=previous).values
        assert values == pytest.approx({"a": 2, "m": -3})


@pytest.mark.parametrize(
    ("formula", "y", "runaway"),
    [
        ("a + exp(b)*x", 5 - X + noise(0.1), ("b",)),
        ("a + b^2*x", 5 - X + noise(0.1), ("b",)),
        ("V*x/(K + x)", 2 * X, ("V", "K")),
        ("a/(1 + exp(-k*(x - m)))", np.exp(0.4 * X), ("a", "m")),
        ("a/(1 + exp(-k*(x - m)))", 1.0 * (X > 5.05), ("k",)),
        ("c + a*sin(w*x + p)", (X - 3) ** 2, ("c", "a", "w")),
        ("c + a/(1 + ((x - m)/w)^2)", 1 / (X + 1) ** 2, ("a", "w")),
        ("c + a*exp(-((x - m)/w)^2)", 9 / (X + 1), ("a", "m", "w")),
        ("a*exp(-exp(-k*(x - m)))", np.exp(0.5 * X), ("a", "k", "m")),
    ],
)
def test_values_that_run_away_are_named(formula, y, runaway):
    optimum = solve(formula, X, y)
    assert optimum.runaway == runaway
    assert np.isfinite(curve(formula, X, optimum.values)).all()


def test_redundant_parameters_do_not_run_away():
    optimum = solve("a*b*exp(-k*x + d)", X, 6 * np.exp(-X))
    assert (optimum.converged, optimum.runaway) == (True, ())
    assert optimum.values["k"] == pytest.approx(1)


def test_a_redundant_parameter_stays_of_ordinary_size():
    values = solve("a*exp(b*x + c)", X, np.sqrt(X) + noise(0.1)).values
    assert abs(values["c"]) < 30


def test_no_peak_is_fitted_to_rounding():
    values = solve("c + a*exp(-((x - m)/w)^2)", X, np.full_like(X, 3.0)).values
    assert (values["c"], values["a"]) == pytest.approx((3, 0), abs=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_a_product_of_decays(seed):
    formula, x = "c + g*(1 + T*exp(-x/u))/(1 + x/t)/sqrt(1 + x/(25*t))", np.geomspace(1e-7, 1, 120)
    truth = curve(formula, x, {"c": 1, "g": 0.2, "T": 0.3, "u": 3e-6, "t": 2e-4})
    y = truth + noise(0.002, len(x), seed)
    fitted = curve(formula, x, solve(formula, x, y).values)
    assert np.sum((y - fitted) ** 2) <= np.sum((y - truth) ** 2)


def test_unlike_shapes_do_not_keep_each_others_places():
    problem = generated("two sigmoids", 109)
    assert problem.is_solved_by(problem.solve().values)


@pytest.mark.parametrize(
    ("formula", "y"),
    [
        ("a*exp(b*x)", np.exp(X)),
        ("a*b^x", np.exp(X)),
        ("c + a*exp(-x/T)", 1 + np.exp(-X)),
        ("K/(1 + A*exp(-r*x))", 1 / (1 + np.exp(5 - X))),
    ],
)
def test_values_beyond_doubles_are_refused_with_a_cure_that_works(formula, y):
    y = y * (1 + noise(0.001))
    with pytest.raises(LsvizError, match=r"Write \(x - 2000\) in place of x"):
        solve(formula, 2000 + X, y)
    cured = re.sub(r"\bx\b", "(x - 2000)", formula)
    assert_allclose(curve(cured, 2000 + X, solve(cured, 2000 + X, y).values), y, rtol=0.02)


@pytest.mark.parametrize("formula", ["a*x^h/(m^h + x^h)", "a*x^h + c"])
@pytest.mark.parametrize("origin", [2000, 1.7e9])
def test_an_origin_is_not_offered_where_it_would_change_the_model(formula, origin):
    try:
        answer = str(solve(formula, origin + X[::20], 1.0 * (X[::20] > 5)))
    except LsvizError as error:
        answer = str(error)
    assert answer.startswith(("Optimum", "The best fit of this model needs numbers"))


@pytest.mark.parametrize("formula", ["a/(1 + (m/x)^h)", "a - a/(1 + (x/m)^h)"])
@pytest.mark.parametrize("origin", [100, 2000])
def test_a_steep_power_is_found_far_from_zero(formula, origin):
    truth = {"a": 5, "m": origin + 4, "h": 3 * origin}
    assert solve(formula, origin + X, curve(formula, origin + X, truth)).values == pytest.approx(truth)


def test_rows_where_the_formula_is_undefined_are_blamed():
    with pytest.raises(LsvizError, match="worked out") as error:
        solve("a*log(x) + exp(b*x)", [1, 2, 0, 3, 4], [1, 2, 3, 4, 5])
    assert error.value.rows == (2,)


@pytest.mark.parametrize("formula", ["a*exp(k*x)", "c + a*sin(w*x + p)", "a + h*step(x - m)", "exp(a)"])
@pytest.mark.parametrize(("x", "y"), [([2], [3]), ([2, 2, 2], [1, 2, 6]), ([1, 2, 3, 4, 5], [7] * 5)])
def test_tables_with_nothing_to_show_give_their_mean(formula, x, y):
    assert_allclose(curve(formula, np.array(x), solve(formula, x, y).values), np.mean(y), rtol=1e-7)


@pytest.mark.parametrize(
    ("formula", "values", "scatter"),
    [
        ("c + a*exp(-((x - m)/s)^2)", {"c": 1, "a": 0.3, "m": 4, "s": 0.5}, 1.0),
        ("c + a*exp(-((x - m)/s)^2)", {"c": 1, "a": 3, "m": 4, "s": 0.002}, 0.1),
        ("a*sin(w*x + p)", {"a": 1, "w": 25_000, "p": 1}, 0.5),
        ("a*sin(w*x + p)", {"a": 0.1, "w": 40, "p": 1}, 1.0),
        ("a + h*step(x - m)", {"a": 1, "h": 2, "m": 3.33333}, 0.2),
        ("a*log(x - m)", {"a": 1, "m": -1e-6}, 0.5),
    ],
    ids=["faint peak", "narrow peak", "fast wave", "faint wave", "step", "pole at the edge"],
)
def test_large_tables_are_fitted_on_every_row(formula, values, scatter):
    x = np.linspace(0, 10, 100_000)
    errors = noise(scatter, len(x))
    y = curve(formula, x, values) + errors
    shares = []
    optimum = solve(formula, x, y, progress=shares.append)
    assert np.sum((y - curve(formula, x, optimum.values)) ** 2) <= errors @ errors
    assert optimum.converged
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize("frequency", [2, 9_000])  # Means of neighbouring rows lose the second.
def test_a_large_table_continues_to_its_own_minimum(frequency):
    x = np.random.default_rng(1).uniform(0, 10, 60_000)
    y = 3 * np.sin(frequency * x + 1) + noise(0.5, len(x))
    start = {"a": 2.5, "w": frequency + 0.02, "p": 0.9}
    expected = curve_fit(lambda x, a, w, p: a * np.sin(w * x + p), x, y, (3, frequency, 1))[0]
    optimum = solve("a*sin(w*x + p)", x, y, previous=start)
    assert optimum.converged
    assert_allclose(list(optimum.values.values()), expected, rtol=0, atol=1e-5)


FORMULAS = st.recursive(
    st.sampled_from(["x", "x", "a", "b", "c", "2", "0"]),
    lambda part: st.one_of(
        st.builds("({}{}{})".format, part, st.sampled_from("+-*/^"), part),
        st.builds(
            "{}({})".format, st.sampled_from(["exp", "log", "sin", "sqrt", "abs", "step", "tan"]), part
        ),
        st.builds("max({}, {})".format, part, part),
    ),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(FORMULAS, st.sampled_from([X[:2], X[::10], X[::5] - 5, 1e9 + X[::7]]))
def test_any_formula_gives_a_finite_curve_or_a_plain_error(formula, x):
    try:
        optimum = solve(f"d*{formula} + k", x, np.cos(x))
    except LsvizError:
        return
    assert np.isfinite(list(optimum.values.values())).all()
    assert np.isfinite(curve(f"d*{formula} + k", x, optimum.values)).all()
