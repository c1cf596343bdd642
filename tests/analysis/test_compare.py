import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from lmfit import create_params, minimize
from scipy import stats

import lsviz
from lsviz.analysis.selection.significance import group_tests, nested_test, obstacle
from lsviz.examples import example


def table(name):
    return pd.DataFrame(dict(example(name).table.columns))


CARS, PUROMYCIN = table("Stopping distance"), table("Puromycin")


def assert_matches(test, large, small):
    assert (test.f, test.p, test.extra) == pytest.approx(large.compare_f_test(small), rel=1e-8)
    assert test.dof == large.df_resid


@pytest.mark.parametrize("weighted", [False, True])
def test_the_f_test_matches_statsmodels_in_either_order(weighted):
    sigma, weights = ("s", 1 / CARS.speed**2) if weighted else (None, 1.0)
    line, cubic = (lsviz.fit(CARS.assign(s=CARS.speed), model, sigma=sigma) for model in ("line", "cubic"))
    small, large = (
        smf.wls(f"distance ~ speed{more}", CARS, weights=weights).fit()
        for more in ("", " + I(speed**2) + I(speed**3)")
    )
    assert_matches(nested_test(line, cubic), large, small)
    assert nested_test(cubic, line) == nested_test(line, cubic)


@pytest.mark.parametrize(
    ("small", "large", "nested"),
    [
        ("proportional", "line", True),
        ("y = m*x + c", "legendre 3", True),
        ("quadratic", "spline 3", True),
        ("line", "broken line", True),
        ("michaelis-menten", "hill", True),
        ("hill", "dose-response", True),
        ("y = a*x/(b + x)", "y = c + a*x/(b + x)", True),
        ("logarithm", "quadratic", False),
        ("michaelis-menten", "cubic", False),
        ("michaelis-menten", "exponential approach", False),
        ("proportional", "michaelis-menten", False),
        ("line", "power", False),
    ],
)
def test_nesting_is_found_however_the_models_are_written(small, large, nested):
    fits = (lsviz.fit(PUROMYCIN, model, x="conc", y="rate") for model in (small, large))
    assert (nested_test(*fits) is not None) == nested


@pytest.mark.parametrize(
    ("small", "large", "extra"),
    [
        ("constant", "sine", lambda x: np.sin(3 * x)),
        ("constant", "gaussian", lambda x: 2 * np.exp(-((x - 7) ** 2))),
        ("line", "broken line", lambda x: np.maximum(x - 6, 0)),
    ],
    ids=["wave", "peak", "break"],
)
def test_a_feature_that_could_be_anywhere_is_not_found_in_noise(small, large, extra):
    x = np.linspace(0, 10, 40)

    def test(seed, size):
        data = {"x": x, "y": size * extra(x) + np.random.default_rng(seed).normal(size=40) / 3}
        return nested_test(lsviz.fit(data, small), lsviz.fit(data, large))

    tests = [each for seed in range(12) if (each := test(seed, 0))]
    assert len(tests) >= 10 and all(each.is_bound for each in tests)
    assert sum(each.is_clear for each in tests) <= 1
    assert test(0, 1).is_clear


def test_freeing_the_period_of_a_wave_that_is_there_gets_the_plain_f_test():
    x = np.linspace(0, 10, 40)
    data = {"x": x, "y": np.sin(2 * x) + np.random.default_rng(0).normal(size=40) / 5}
    test = nested_test(lsviz.fit(data, "sine", fixed={"omega": 2}), lsviz.fit(data, "sine"))
    assert not test.is_bound and test.p == pytest.approx(stats.f.sf(test.f, 1, 36))


def test_a_fixed_parameter_is_tested_as_its_t_test_would():
    free, fixed = lsviz.fit(CARS), lsviz.fit(CARS, fixed={"slope": 3})
    expected = smf.ols("distance ~ speed", CARS).fit().t_test("speed = 3").pvalue
    assert nested_test(free, fixed).p == pytest.approx(float(expected))


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (lsviz.fit(CARS, "cubic", x_min=5), "other rows"),
        (lsviz.fit(CARS, "cubic", log_y=True), "another scale of y"),
        (lsviz.fit(CARS, "cubic", sigma="10%"), "other weights"),
        (lsviz.fit(CARS.assign(distance=CARS.distance + (CARS.index == 3)), "cubic"), "other values"),
        (lsviz.fit(CARS.assign(speed=CARS.speed + (CARS.index == 3)), "cubic"), "other values"),
        (lsviz.fit(CARS, "cubic", x="distance", y="speed"), "another y"),
        (lsviz.fit(CARS, "cubic", loss="huber"), None),
    ],
    ids=range(7),
)
def test_unlike_fits_get_no_f_test(other, reason):
    assert obstacle(lsviz.fit(CARS), other) == reason
    assert nested_test(lsviz.fit(CARS), other) is None


def test_groups_of_lines_match_statsmodels():
    penguins = table("Penguins").dropna(subset=["mass", "flipper"])
    pooled, parallel, fanned, separate = (
        smf.ols(f"mass ~ {terms}", penguins).fit()
        for terms in ("flipper", "flipper + species", "flipper:species", "flipper*species")
    )
    tests = group_tests(lsviz.fit(penguins, x="flipper", y="mass", group="species").textbook)
    assert_matches(tests.overall, separate, pooled)
    assert_matches(tests.by_parameter["slope"], separate, parallel)
    assert_matches(tests.by_parameter["intercept"], separate, fanned)

    tests = group_tests(lsviz.fit(penguins, x="flipper", y="mass", group="species", shared="slope").textbook)
    assert_matches(tests.overall, parallel, pooled)
    assert_matches(tests.by_parameter["slope"], separate, parallel)


def test_groups_of_curves_match_lmfit():
    treated, x = PUROMYCIN.state == "treated", PUROMYCIN.conc

    def rss(*held):
        steps = {name: {"value": 0, "vary": name not in held} for name in ("dV", "dK")}
        return minimize(
            lambda p: (
                (p["V"] + treated * p["dV"].value) * x / (x + treated * p["dK"].value + p["K"].value)
                - PUROMYCIN.rate
            ),
            create_params(V=200, K=0.05, **steps),
        ).chisqr

    tests = group_tests(lsviz.fit(PUROMYCIN, "michaelis-menten", x="conc", y="rate", group="state"))
    found = {
        ("dV", "dK"): tests.overall,
        ("dV",): tests.by_parameter["Vmax"],
        ("dK",): tests.by_parameter["Km"],
    }
    for held, test in found.items():
        f = (rss(*held) / rss() - 1) * 19 / len(held)
        assert (test.f, test.p) == pytest.approx((f, stats.f.sf(f, len(held), 19)), rel=1e-4)


def test_robust_groups_are_not_tested():
    tests = group_tests(lsviz.fit(PUROMYCIN, x="conc", y="rate", group="state", loss="huber"))
    assert (tests.overall, tests.by_parameter) == (None, {"intercept": None, "slope": None})
