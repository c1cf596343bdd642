"""Seasons against statsmodels, and where they are offered."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import curve_fit

import lsviz
from lsviz.analysis.fit_columns import fit_columns
from lsviz.analysis.sentences.meaning import meaning
from lsviz.charts.html.readout import coefficients
from lsviz.spec import Seasons
from tests.analysis.sales import design, monthly


@pytest.mark.parametrize("multiplied", [True, False])
def test_the_data_choose_the_form_and_the_figures_are_statsmodels(multiplied):
    table = monthly(60, multiplied).drop([5, 6, 20])
    fit = lsviz.fit(table, Seasons(), errors="textbook")
    ols = sm.OLS(np.log(table.Sales) if multiplied else table.Sales, design(table.Month)).fit()
    np.testing.assert_allclose([fit.params, fit.stderr], [ols.params, ols.bse], rtol=1e-8)
    december = ols.t_test([0, 0, *[-1] * 11])
    if multiplied:
        assert meaning(fit).startswith(f"May is {np.expm1(ols.params.iloc[6]):.0%} above the trend")
        assert fit.quantities[-1].value == pytest.approx(100 * np.expm1(december.effect.item()))
    else:
        assert meaning(fit).startswith(f"May is {ols.params.iloc[6]:.0f} above the trend")
        assert fit.quantities[0].stderr == pytest.approx(december.sd.item())


def test_the_user_can_overrule_the_data():
    assert lsviz.fit(monthly(), "added seasons").model.inverse is None
    assert lsviz.fit(monthly(), Seasons(combine="added", growth="amount")).is_linear
    assert lsviz.fit(monthly(), Seasons("quarter")).names[2:] == ("Q1", "Q2", "Q3")


def test_a_zero_makes_them_added():
    table = monthly()
    table.loc[3, "Sales"] = 0
    assert lsviz.fit(table, "seasons").model.inverse is None
    with pytest.raises(lsviz.LsvizError, match="only values above 0"):
        lsviz.fit(table, "multiplied seasons")


def test_a_drag_keeps_the_form():
    start = lsviz.fit(monthly(), "seasons")
    moved = dict(start.columns) | {"Sales": monthly(multiplied=False).Sales.to_numpy()}
    assert fit_columns(moved, start.spec).model.inverse is None
    assert fit_columns(moved, start.spec, origins=start.problem.sample.origins).model.inverse


@pytest.mark.parametrize(
    ("table", "model", "words"),
    [
        (monthly(12), Seasons(), "come round again"),
        (monthly(), Seasons("weekday"), "too far apart"),
        (monthly(freq="YS"), Seasons(), "too far apart"),
        (monthly().assign(Month=range(48)), Seasons(), "need dates"),
    ],
)
def test_dates_that_cannot_show_them_are_refused(table, model, words):
    with pytest.raises(lsviz.LsvizError, match=words):
        lsviz.fit(table, model)


def test_daily_data_get_weekdays_and_months_if_they_have_both():
    days = pd.date_range("2021-01-01", periods=800)
    weekly = 100 + 5 * (days.day_of_week == 4) + np.random.default_rng(0).normal(size=800)
    for sales, parts in ((weekly, ["weekday"]), (weekly + 9 * (days.month == 12), ["weekday", "month"])):
        fit = lsviz.fit({"day": days, "sales": sales}, "seasons")
        assert [season.part for season in fit.model.seasons] == parts
        assert meaning(fit).startswith("Friday is")


def test_nothing_is_claimed_of_a_month_that_the_data_lack():
    table = monthly()
    ahead = lsviz.fit(table[table.Month.dt.month != 2], "seasons").forecast(3)
    assert ahead.fit.isna().tolist() == [False, True, False]


def test_they_are_offered_only_to_data_that_have_them():
    assert [note.cure.spec.model for note in lsviz.fit(monthly()).notes] == [Seasons()]
    assert lsviz.suggest(monthly())[0].spec.model == Seasons()
    for seed in range(20):
        plain = monthly().assign(Sales=np.arange(48) + np.random.default_rng(seed).normal(size=48))
        assert "seasons" not in [note.code for note in lsviz.fit(plain).notes]
    assert meaning(lsviz.fit(plain, "seasons")).startswith("No month is clearly")


@pytest.mark.parametrize("scale", [1e-6, 1, 1e12])
def test_seasons_that_multiply_a_straight_line_are_scipys(scale):
    table = monthly(60)
    columns = design(table.Month)
    years, months = columns[:, 1], columns[:, 2:]
    sales = table.Sales * (1 + 0.5 * years) / np.exp(0.12 * years)

    def logs(_, intercept, slope, *figures):
        return np.log(intercept + slope * years) + months @ figures

    values, covariance = curve_fit(logs, years, np.log(sales), [3000, 1000, *[0] * 11])
    fit, units = lsviz.fit(table.assign(Sales=scale * sales), "seasons"), np.array([scale] * 2 + [1] * 11)
    np.testing.assert_allclose(fit.params / units, values, rtol=1e-4, atol=1e-7)
    np.testing.assert_allclose(fit.textbook.errors / units, np.sqrt(np.diag(covariance)), rtol=1e-3)
    if scale == 1:
        assert meaning(fit).endswith(f"rises by {round(values[1], -1):.0f} a year.")


def test_a_column_of_months_leads_to_seasons_and_one_of_regions_to_groups():
    table = monthly()
    assert lsviz.fit(table.assign(Name=table.Month.dt.month_name())).notes[0].code == "seasons"
    both = pd.concat([table.assign(Region="north"), table.assign(Region="south", Sales=9 * table.Sales)])
    assert lsviz.fit(both).notes[0].cure.spec.group == "Region"


def test_many_groups_are_told_on_average_and_listed_by_season():
    shops = {name: monthly(seed=seed).assign(Shop=name) for seed, name in enumerate("abcd")}
    fit = lsviz.fit(pd.concat(shops.values()), "compound seasons", group="Shop")
    mays = [sm.OLS(np.log(each.Sales), design(each.Month)).fit().params.iloc[6] for each in shops.values()]
    assert meaning(fit).startswith(
        f"On average over the 4 groups, May is {np.expm1(np.mean(mays)):.0%} above"
    )
    assert re.sub("<[^>]*>", " ", str(coefficients(fit))).split()[:6] == ["season", *"abcd", "January,"]
