"""From a file of monthly sales to next year's figure, in six steps."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from playwright.sync_api import expect

from tests.analysis.sales import design, monthly
from tests.browser.driver import number


def test_monthly_sales_to_a_budget(visit):
    table = monthly()
    ols = sm.OLS(np.log(table.Sales), design(table.Month)).fit()
    budget = np.exp(ols.predict(design(pd.date_range("2025-01-01", periods=12, freq="MS")))).sum()

    app = visit().upload("sales.csv", table.to_csv(index=False)).click("Add seasons")
    expect(app.region("meaning")).to_contain_text(
        f"May is {np.expm1(ols.params.iloc[6]):.0%} above the trend"
    )
    app.click("Predict").click("Forecast").click("The next 12 months")
    total = app.page.get_by_role("group", name="Forecast total").locator("tbody tr > *").nth(1)
    assert number(total.inner_text()) == pytest.approx(budget, abs=50)
