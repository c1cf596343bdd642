"""Seasons against statsmodels, and where they are offered."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import lsviz
from lsviz.analysis.fit_columns import fit_columns
from lsviz.analysis.sentences.meaning import meaning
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
