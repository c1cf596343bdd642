"""Monthly sales with a busy May."""

import numpy as np
import pandas as pd

from tests.benchmarks.forecasts import SHAPE


def monthly(months=48, multiplied=True, freq="MS", seed=1):
    noise = np.random.default_rng(seed).normal(0, 0.03, months)
    level = 1 + 0.01 * np.arange(months) + np.resize(SHAPE, months) + noise
    dates = pd.date_range("2021-01-01", periods=months, freq=freq)
    return pd.DataFrame({"Month": dates, "Sales": 1000 * (np.exp(level) if multiplied else level)})


def design(dates):
    """For statsmodels: a constant, the years, and the months in sum-to-zero coding."""
    dates = pd.DatetimeIndex(dates)
    months = (dates.month.to_numpy()[:, None] == np.arange(1, 13)) * 1.0
    years = (dates - pd.Timestamp("2021-01-01")) / pd.Timedelta(days=365.25)
    return np.column_stack([np.ones(len(dates)), years, months[:, :11] - months[:, 11:]])
