"""The calendar against pandas, the rows and totals against statsmodels, and coverage by simulation."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

import lsviz
from lsviz.analysis.forecast import forecast
from tests.analysis.sales import design, monthly
from tests.benchmarks.forecasts import coverage

SIX_DAYS = pd.offsets.CustomBusinessDay(weekmask="1111110")
CALENDARS = {
    str(freq): pd.date_range("2023-01-01", periods=44, freq=freq)
    for freq in ("MS", "ME", "QS", "QE-NOV", "YS", "YE", "W-WED", "28D", "D", "B", SIX_DAYS, "h", "15min")
} | {
    f"day {day}": pd.DatetimeIndex([pd.Timestamp(2023, 1, day) + pd.DateOffset(months=k) for k in range(44)])
    for day in (15, 28, 30)
}
CALENDARS |= {"years": pd.Index(np.arange(1980.0, 2024)), "tenths": pd.Index(np.arange(44) / 10)}


def line_through(x):
    return lsviz.fit({"x": x, "y": np.random.default_rng(0).normal(size=len(x))}, x="x", y="y")


@pytest.mark.parametrize("name", CALENDARS)
def test_the_rows_continue_the_calendar_through_gaps_and_in_any_order(name):
    x = CALENDARS[name]
    assert list(line_through(x[:30].delete([3, 11, 12])[::-1]).forecast(14).x) == list(x[30:])


def test_last_working_days_continue_as_month_ends():
    ahead = line_through(pd.date_range("2022-01-01", periods=24, freq="BME")).forecast(2)
    assert list(ahead.x) == list(pd.to_datetime(["2024-01-31", "2024-02-29"]))


def test_a_moved_point_leaves_the_calendar_alone():
    x = CALENDARS["MS"][:30].to_numpy().copy()
    x[[7, -1]] += np.timedelta64(9, "D")
    assert list(line_through(x).forecast(14).x) == list(CALENDARS["MS"][30:])


def test_an_irregular_x_and_a_bad_count_are_refused():
    with pytest.raises(lsviz.LsvizError, match="no regular step"):
        line_through(np.random.default_rng(0).random(30)).forecast(3)
    for count in (0, -1, 2.5, "12", 10**9):
        with pytest.raises(lsviz.LsvizError, match="whole number of months"):
            line_through(CALENDARS["MS"]).forecast(count)


def test_rows_and_total_are_statsmodels():
    table = monthly(multiplied=False)
    ahead = lsviz.fit(table, "added seasons", errors="textbook").forecast(12)
    assert list(ahead) == ["Month", "fit", "low", "high", "predict_low", "predict_high"]
    ols, rows = sm.OLS(table.Sales, design(table.Month)).fit(), design(ahead.Month)
    np.testing.assert_allclose(
        ahead.iloc[:, 1:], ols.get_prediction(rows).summary_frame().drop(columns="mean_se")
    )
    total = ols.t_test(rows.sum(axis=0))
    reach = stats.t.ppf(0.975, ols.df_resid) * np.sqrt(total.sd.item() ** 2 + 12 * ols.scale)
    np.testing.assert_allclose(
        [*ahead.attrs["total"].values()], total.effect + np.array([0, -reach, reach]), rtol=1e-6
    )


def test_under_log_y_the_total_has_the_quantiles_of_a_simulated_sum():
    table, random = monthly(96), np.random.default_rng(0)
    table["Sales"] *= np.exp(random.normal(0, 0.3, 96))
    ahead = lsviz.fit(table, "compound seasons", errors="textbook").forecast(12)
    ols, draws = sm.OLS(np.log(table.Sales), design(table.Month)).fit(), 100_000
    errors = random.multivariate_normal(np.zeros(13), ols.cov_params(), draws) @ design(ahead.Month).T
    errors += random.normal(0, np.sqrt(ols.scale), (draws, 12))
    errors /= np.sqrt(random.chisquare(ols.df_resid, (draws, 1)) / ols.df_resid)
    ends = np.quantile(np.exp(errors) @ ahead.fit, [0.025, 0.975])
    np.testing.assert_allclose([ahead.attrs["total"][end] for end in ("low", "high")], ends, rtol=0.01)


@pytest.mark.parametrize("case", [{}, {"size": 0.2, "is_logged": True}])
def test_the_total_allows_for_runs(case):
    assert 0.88 <= coverage(100, months=60, runs=0.7, **case) < 1


def test_the_last_year_is_forecast_from_the_years_before_it():
    table = monthly()
    test = forecast(lsviz.fit(table, "compound seasons"), 12).backtest
    ols = sm.OLS(np.log(table.Sales[:36]), design(table.Month[:36])).fit()
    np.testing.assert_allclose(test.modelled, np.exp(ols.predict(design(table.Month[36:]))))
    np.testing.assert_allclose([test.observed, test.repeated], [table.Sales[36:], table.Sales[24:36]])
    assert forecast(lsviz.fit(monthly(14), "seasons"), 12).backtest is None


def test_each_group_is_forecast_as_if_alone():
    tables = {name: monthly(seed=seed) for seed, name in enumerate(["north", "south"])}
    both = pd.concat([table.assign(region=name) for name, table in tables.items()])
    ahead = lsviz.fit(both, "compound seasons", group="region").forecast(12)
    for name, table in tables.items():
        alone = lsviz.fit(table, "compound seasons").forecast(12)
        np.testing.assert_allclose(ahead.fit[ahead.region == name], alone.fit)


@pytest.mark.parametrize("case", [{"line": -0.01}, {"is_logged": True}])
def test_the_total_holds_whichever_way_the_trend_grows(case):
    assert coverage(80, months=48, **case) >= 0.9


def test_several_rows_to_a_month_have_no_total():
    ahead = lsviz.fit(pd.concat([monthly(), monthly(seed=2)]), "seasons").forecast(12)
    assert ahead.fit.notna().all()
    assert np.isnan(ahead.attrs["total"]["value"])
