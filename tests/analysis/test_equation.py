import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lsviz
from lsviz.spec import Fourier
from tests.analysis.samples import FIVE, codes, noisy, printed


def test_has_the_digits_it_needs():
    table = {"x": [604100, 605250, 606400, 607900, 608750], "y": [912.4, 910.1, 905.3, 897.2, 891.0]}
    assert printed(lsviz.fit(table, "quadratic"))[0] == pytest.approx(912.47, abs=0.005)


def test_has_no_more_digits_than_it_needs():
    assert lsviz.fit(FIVE).equation == "y = 9.63 + 0.29*x"
    assert max(map(len, re.findall(r"[1-9][\d.]*", lsviz.fit(noisy(np.sqrt), "quadratic").equation))) <= 6


def test_is_written_about_a_centre_where_that_is_shorter():
    assert lsviz.fit(FIVE.assign(x=FIVE.x + 1e9)).equation == "y = 10.5 + 0.29*(x - 1000000003)"


def test_a_precise_fit_is_printed_to_within_its_misses():
    fit = lsviz.fit(noisy(lambda x: np.pi + np.e * x, noise=1e-7))
    assert_allclose(printed(fit), fit.fitted, atol=1e-8, rtol=0)


def test_signs_are_written_as_by_hand():
    table = noisy(lambda x: -2 - 3 * np.exp(0.2 * x), noise=0)
    assert lsviz.fit(table, "y = c + a*exp(-k*x)").equation == "y = -2 - 3*exp(0.2*x)"


def test_rounding_noise_is_not_printed():
    assert lsviz.fit({"x": [0.1, 0.2, 0.3], "y": [0.1, -0.2, 0.1]}).equation == "y = 0"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.sampled_from(
        ["line", "polynomial 7", "legendre 9", "spline 8", "piecewise 5", "bumps 8", Fourier(4, 3, 2)]
    ),
    st.sampled_from([0, -30, 2000, 1e6]),
    st.booleans(),
    st.integers(0, 10**6),
)
def test_reads_back_as_the_curve(model, origin, log_y, seed):
    table = noisy(lambda x: 3 + np.sin(x), seed=seed)
    fit = lsviz.fit(table.assign(x=table.x + origin), model, log_y=log_y)
    assert_allclose(printed(fit), fit.fitted, atol=2.1e-4 * np.ptp(fit.fitted), rtol=0)


@pytest.mark.parametrize(
    ("step", "unit", "where"),
    [
        ("2MS", pd.Timedelta(days=365.25), "years since 2019-01-01"),
        ("MS", pd.Timedelta(days=365.25 / 12), "months since 2019-03-01"),
        ("D", pd.Timedelta(days=1), "days since 2019-03-01"),
        ("10min", pd.Timedelta(hours=1), "hours since 2019-03-01 09:00:00"),
        ("10ms", pd.Timedelta(seconds=1), "seconds since 2019-03-01 09:30:00"),
    ],
)
def test_dates_count_a_stated_unit_from_a_stated_origin(step, unit, where):
    dates = pd.date_range("2019-03-01 09:30", periods=40, freq=step)
    origin = pd.Timestamp(where.split("since ")[1])
    fit = lsviz.fit({"date": dates, "y": 5 + 2 * (dates - origin) / unit})
    assert fit.where == (f"date is in {where}",)
    assert fit.equation == "y = 5 + 2*date"
    assert fit.predict({"date": [origin + 100 * unit]}).fit[0] == pytest.approx(205)
    assert fit.dates["date"].dates(100.0) == origin + 100 * unit


def test_a_range_of_dates_and_dates_as_text():
    table = pd.DataFrame({"date": pd.date_range("2020-01-01", periods=10), "y": np.arange(10.0)})
    fit = lsviz.fit(table, x_min="2020-01-04")
    assert fit.n == 7
    assert fit.predict({"date": ["2020-01-21"]}).fit[0] == pytest.approx(20)
    with pytest.raises(lsviz.LsvizError, match="Give dates"):
        fit.predict({"date": [3.0]})


@pytest.mark.parametrize("model", ["sine", Fourier()], ids=["sine", "Fourier"])
def test_monthly_dates_give_a_yearly_cycle(model):
    dates = pd.date_range("2015-01-01", periods=72, freq="MS")
    y = np.sin(2 * np.pi * np.arange(72) / 12) + np.random.default_rng(0).normal(0, 0.3, 72)
    fit = lsviz.fit({"date": dates, "y": y}, model)
    daily = fit.curve({"date": pd.date_range("2016-01-01", "2017-12-31").to_numpy()})
    assert np.count_nonzero(np.diff(np.sign(np.diff(daily)))) == 4  # Two peaks and two troughs.
    assert fit.r_squared > 0.8
    assert not codes(fit)


@pytest.mark.parametrize("formula", ["y = a*log(x - c)", "y^2 = a + b*x"])
def test_one_equation_serves_groups_that_are_undefined_in_each_others_rows(formula):
    x = np.linspace(3, 10, 15)
    table = {"x": np.r_[x, x + 50], "y": np.r_[np.log(x), 2 * np.log(x)], "run": np.repeat(["a", "b"], 15)}
    fit = lsviz.fit(table, formula, group="run")
    assert_allclose(printed(fit), fit.fitted, atol=2e-3)


def test_a_step_keeps_the_digits_that_put_it_between_the_right_rows():
    x = np.linspace(2000, 2001, 30)
    fit = lsviz.fit({"x": x, "y": 3 * (x > 2000.4) + np.sin(50 * x) / 10}, "y = a + h*step(x - m)")
    assert_allclose(printed(fit), fit.fitted, atol=1e-3)


def test_an_equation_about_a_centre_says_that_the_table_is_not():
    assert lsviz.fit(FIVE.assign(x=FIVE.x + 1e9)).where == ("the table's coefficients count x from 0",)
    assert lsviz.fit(FIVE).where == ()


def test_the_harmonics_that_a_square_wave_lacks_are_zero():
    x = (np.arange(64) + 0.5) / 64
    fit = lsviz.fit({"x": x, "y": np.sign(0.5 - x)}, Fourier(period=1, harmonics=4))
    assert np.count_nonzero(fit.values) == 2
