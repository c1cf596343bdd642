"""Errors that allow for runs, fans and uneven groups. `tests.benchmarks.coverage` measures them in full."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import linalg, signal, stats

import lsviz
from lsviz.analysis.fit_columns import fit_columns
from lsviz.analysis.inverse import read_backwards
from lsviz.analysis.selection.significance import group_tests, nested_test
from lsviz.charts.html import readout
from lsviz.documents.study import study
from lsviz.examples import EXAMPLES, example
from tests.benchmarks import coverage

CALIBRATION = pd.read_csv(Path(__file__).parents[1] / "data/faults/calibration.csv")


def noise(n, rho=0.0, seed=0):
    return signal.lfilter([1], [1, -rho], np.random.default_rng(seed).normal(size=n + 200))[200:]


def series(n=100, rho=0.8, seed=0):
    return {"x": np.arange(float(n)), "y": 0.1 * np.arange(n) + noise(n, rho, seed)}


def true_errors(x, covariance):
    solver = np.linalg.pinv(sm.add_constant(x))
    return np.sqrt(np.diag(solver @ covariance @ solver.T))


def test_clean_data_keep_the_textbooks_figures():
    table = series(rho=0)
    fit = lsviz.fit(table)
    assert fit.allowance is None
    assert_allclose(fit.stderr, sm.OLS(table["y"], sm.add_constant(table["x"])).fit().bse)
    assert "textbook" not in readout.coefficients(fit)


@pytest.mark.parametrize("shuffled", [False, True])
def test_runs_get_the_true_errors_and_leave_the_curve_alone(shuffled):
    table = pd.DataFrame(series(2000))
    fit = lsviz.fit(table.sample(frac=1, random_state=0) if shuffled else table)
    truth = true_errors(table.x, linalg.toeplitz(0.8 ** np.arange(2000)) / (1 - 0.8**2))
    assert fit.allowance.words == "neighbouring points that miss together"
    assert_allclose(fit.stderr, truth, rtol=0.2)
    assert_allclose(np.sqrt(np.diag(fit.covariance)), fit.stderr)
    assert_allclose(fit.params, lsviz.fit(table, errors="textbook").params)
    assert_allclose(fit.predict({"x": [0]}).high, fit.coefficients[0].high, rtol=1e-5)
    assert fit.anova.f == pytest.approx(fit.coefficients[1].t ** 2)


def test_runs_are_found_in_the_order_of_the_rows_and_across_weekdays():
    x, days = noise(210, 0.7, seed=1), np.resize(list("MTWtFSs"), 210)
    assert lsviz.fit({"x": x, "y": x + noise(210, 0.7)}).allowance.runs.column is None
    assert not lsviz.fit(series(210, 0.6) | {"day": days}, x=["x", "day"], y="y").allowance.runs.apart


@pytest.mark.parametrize("x", [["a"], ["a", "b"], ["dose"]])
def test_sorting_by_y_makes_no_runs(x):
    table = pd.DataFrame(
        {"a": noise(200, seed=1), "b": noise(200, seed=2), "dose": np.resize([1, 2, 4], 200)}
    )
    table["y"] = table[x].sum(axis=1) + noise(200, seed=3)
    assert lsviz.fit(table.sort_values(["dose", "y"] if x == ["dose"] else "y"), x=x, y="y").allowance is None


def test_a_fan_gets_the_true_errors_and_a_prediction_interval_that_widens():
    x = np.linspace(1, 20, 2000)
    fit = lsviz.fit({"x": x, "y": 3 * x + x * noise(2000)})
    assert fit.allowance.words == "uneven scatter"
    assert_allclose(fit.stderr, true_errors(x, np.diag(x**2)), rtol=0.1)
    ends = fit.predict({"x": [2, 20, 30]})
    assert_allclose(ends.predict_high - ends.fit, 1.96 * np.array([2, 20, 30]), rtol=0.2)


@pytest.mark.parametrize("row", [0, 10, 29])
def test_one_outlier_is_no_fan(row):
    tables = [series(30, rho=0, seed=seed) for seed in range(100)]
    for table in tables:
        table["y"][row] += 40
    assert sum(bool(lsviz.fit(table).allowance) for table in tables) <= 10  # Clean tables give 7.


def test_a_slight_bend_leaves_intervals_of_the_size_of_the_misses():
    x = np.linspace(0, 10, 12)
    fit = lsviz.fit({"x": x, "y": x - 0.01 * x**2 + 0.01 * noise(12)})
    intercept = fit.coefficients[0]
    assert intercept.low < 0 < intercept.high < intercept.value + 3 * np.abs(fit.residuals).max()


def test_a_line_through_a_root_has_slopes_that_the_root_has():
    x = np.arange(1.0, 21)
    slope = lsviz.fit({"x": x, "y": np.sqrt(x)}).coefficients[1]
    assert 0.1 < slope.low < slope.high < 0.5


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_examples_band_is_of_the_size_of_its_misses(name):
    fit = study(example(name)).fit
    if fit.allowance:
        band = fit.band(fit.columns)
        assert np.nanmax(band.high - band.fit) < 4 * np.abs(fit.residuals).max()
        assert np.isfinite([(each.low, each.high) for each in fit.coefficients]).all()


def test_old_faithful_has_the_bootstraps_interval_in_any_order():
    table = lsviz.read_table(Path(lsviz.__file__).parent / "examples/old_faithful.csv")
    for rows in (table, *(table.sample(frac=1, random_state=seed) for seed in range(10))):
        slope = lsviz.fit(rows).coefficients[1]
        assert (slope.low, slope.high) == pytest.approx((10.2, 11.3), abs=0.15)


def test_the_order_of_repeats_does_not_matter():
    x = np.repeat(np.arange(20.0), 4)
    table = pd.DataFrame({"x": x, "y": x + np.sin(x / 2) + 0.1 * (x + 3) * noise(80)})
    first, second = (lsviz.fit(table.sample(frac=1, random_state=k).sort_values("x")) for k in (0, 1))
    assert first.allowance.runs
    assert_allclose(first.stderr, second.stderr)


def test_groups_that_share_nothing_have_the_runs_and_fans_that_they_have_alone():
    x = np.linspace(1, 10, 60)
    misses = {"a": noise(60, 0.8), "b": noise(60, seed=2), "c": x * noise(60, seed=3), "d": (x - 5) ** 2}
    table = pd.concat(pd.DataFrame({"x": x, "y": x + each, "g": name}) for name, each in misses.items())
    together = lsviz.fit(table, x="x", y="y", group="g")
    for name, rows in table.groupby("g"):
        alone = lsviz.fit(rows, x="x", y="y")
        own = [(e.stderr, e.low, e.high) for e in together.coefficients if e.group == name]
        assert_allclose(own, [(e.stderr, e.low, e.high) for e in alone.coefficients], rtol=1e-6)
        assert_allclose(together.predict(rows), alone.predict(rows), atol=1e-4)


def test_only_the_text_column_whose_scatter_differs_is_given_variances():
    random = np.random.default_rng(0)
    table = pd.DataFrame({name: random.choice(list("abcdef"), 1200) for name in "pqr"})
    table["y"] = noise(1200) * np.where(table.q == "b", 6, 1)
    fit = lsviz.fit(table, x=list("pqr"), y="y")
    ends = fit.predict({"p": ["a", "a"], "q": ["a", "b"], "r": ["c", "c"]})
    assert [part.category for part in fit.allowance.parts] == ["q"]
    assert_allclose(ends.predict_high - ends.fit, [1.96, 6 * 1.96], rtol=0.15)


def test_a_group_has_the_errors_that_it_has_alone():
    x = np.tile(np.linspace(0, 10, 30), 2)
    y = 9 * np.exp(-((x - 5) ** 2) / 4) + np.repeat([0.05, 1], 30) * noise(60, seed=1)
    table = pd.DataFrame({"x": x, "y": y, "run": np.repeat(["a", "b"], 30)})
    both = lsviz.fit(table, "gaussian", group="run")
    for run, rows in table.groupby("run"):
        alone = lsviz.fit(rows, "gaussian")
        own = [(e.stderr, e.low, e.high) for e in both.coefficients if e.group == run]
        assert_allclose(own, [(e.stderr, e.low, e.high) for e in alone.coefficients], rtol=1e-4, atol=1e-6)
        assert_allclose(both.predict(rows), alone.predict(rows), atol=1e-4)


def test_groups_with_their_own_scatter_get_welchs_test():
    quiet, loud = noise(30), 2 + 6 * noise(8, seed=1)
    table = {"x": np.arange(38.0), "y": np.append(quiet, loud), "kind": ["a"] * 30 + ["b"] * 8}
    test = group_tests(lsviz.fit(table, lsviz.spec.Polynomial(0), x="x", y="y", group="kind")).overall
    welch = stats.ttest_ind(quiet, loud, equal_var=False)
    assert (test.f, test.dof, test.p) == pytest.approx((welch.statistic**2, welch.df, welch.pvalue))


@pytest.mark.parametrize("settings", [{}, {"weighting": "1/y"}])
def test_the_f_test_of_one_term_is_its_t_test(settings):
    table = series()
    table["y"] += 20
    line, bent = (lsviz.fit(table, model, **settings) for model in ("line", "quadratic"))
    assert nested_test(line, bent).p == pytest.approx(bent.coefficients[-1].p)


def test_uncertainties_that_the_scatter_contradicts_are_scaled_to_it():
    fit = lsviz.fit(CALIBRATION, sigma=0.0001)
    peer = sm.OLS(CALIBRATION.absorbance, sm.add_constant(CALIBRATION.iloc[:, 0])).fit()
    assert_allclose([(e.low, e.high) for e in fit.coefficients], peer.conf_int())
    assert_allclose(fit.predict(CALIBRATION), peer.get_prediction().summary_frame().drop(columns="mean_se"))
    assert_allclose(fit.textbook.stderr * np.sqrt(fit.reduced_chi2), fit.stderr)
    assert "more scatter than the uncertainties explain" in readout.coefficients(fit)


def test_generous_uncertainties_stay_trusted():
    fit = lsviz.fit(series(), sigma=30)
    assert (fit.stderr > fit.textbook.stderr).all()


def test_repeats_that_disagree_widen_x_from_y():
    readings = [0.516, 0.251, 0.112]
    fit = lsviz.fit(CALIBRATION)
    (apart,), (alike,) = read_backwards(fit, fit.spec.x[0], [readings, [0.293] * 3])
    reach = stats.t.ppf(0.975, 2) * stats.sem(readings) / fit.params["slope"]
    assert apart.x == pytest.approx(alike.x)
    assert (apart.high - apart.low) / 2 == pytest.approx(reach, rel=0.01)
    assert alike.high - alike.low < 3


@pytest.mark.parametrize("rho", [0, 0.8])
def test_a_drag_keeps_the_choice_that_it_began_with(rho):
    start = frame = lsviz.fit(series(rho=rho))
    for other in (0.9, 0, 0.9, rho):
        frame = fit_columns(series(rho=other), start.spec, previous=frame)
        assert bool(frame.allowance) == bool(rho)
    assert_allclose(frame.errors, start.errors)


def test_the_table_says_so_and_offers_the_way_back():
    fit = pickle.loads(pickle.dumps(lsviz.fit(series())))
    html = readout.coefficients(fit)
    assert "The errors allow for neighbouring points that miss together." in html
    textbook = lsviz.fit(series(), errors="textbook").stderr["slope"]
    assert f'<small><span title="{textbook:.10g}">{textbook:#.2g}</span></small>' in html
    assert html.count("<button") == 1
    assert lsviz.fit(series(), errors="textbook").allowance is None


@pytest.mark.parametrize("setting", [coverage.TUNED[k] for k in (3, 9, 11, 12)], ids=lambda each: each.name)
def test_intervals_hold_the_truth(setting):
    assert coverage.measure(setting, draws=120, seed=0)[1] >= 0.89


def test_a_cycle_that_the_model_lacks_does_not_swamp_a_trends_error():
    table = series(240, rho=0.5)
    without = lsviz.fit(table).stderr["slope"]
    table["y"] += 6 * np.sin(table["x"] / 2)
    assert lsviz.fit(table).stderr["slope"] < 2 * without
