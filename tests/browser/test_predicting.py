"""Whole jobs under Predict and Shape the data, checked against statsmodels."""

import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from playwright.sync_api import expect
from scipy.optimize import brentq

from lsviz.examples import example
from tests.browser.driver import number

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def answers(app):
    rows = app.page.locator(".lsviz-answers tbody tr")
    return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.textContent))")


def ends(interval):
    return [number(end) for end in interval.split(" to ")]


def copied(app, label):
    app.page.get_by_role("button", name=label).click()
    expect(app.page.get_by_role("button", name="Copied")).to_be_visible()
    return app.page.evaluate("navigator.clipboard.readText()")


def slide(app, name, key):
    app.page.get_by_role("slider", name=name).press(key)
    app.settle()


def years(dates):
    return (pd.to_datetime(dates) - pd.Timestamp("1985-01-01")) / pd.Timedelta(days=365.25)


def test_carbon_dioxide_from_a_line_to_a_forecast(visit):
    table = pd.DataFrame(example("Carbon dioxide").table.columns)
    cycle = " + ".join(f"np.{wave}({2 * k * np.pi}*t)" for k in (1, 2) for wave in ("sin", "cos"))
    ols = smf.ols(f"CO2 ~ t + I(t**2) + {cycle}", table.assign(t=years(table.date))).fit()
    expected = ols.get_prediction(pd.DataFrame({"t": years(["2005-05-15"])})).summary_frame().iloc[0]

    app = visit(**CLIPBOARD).upload("co2.csv", table.to_csv(index=False))
    assert list(app.coefficients()) == ["intercept", "slope"]
    app.click("Cycle").choose("On top of a trend", "A quadratic")
    slide(app, "Harmonics", "ArrowRight")
    app.click("Predict")
    slide(app, "Extend past the data", "PageUp")
    expect(app.page.locator(".legendtext", has_text="equally good models")).to_be_visible()
    app.type("date", "2005-05-15")
    expect(app.page.get_by_text("The intervals allow for")).to_be_visible()
    assert ends(answers(app)[0][2])[1] > expected.obs_ci_upper + 1

    [[date, value, new, average, _, note]] = answers(app.click("Use textbook errors"))
    assert (date, note) == ("2005-05-15", "beyond the data")
    assert number(value) == pytest.approx(expected["mean"], abs=0.01)
    assert ends(new) == pytest.approx([expected.obs_ci_lower, expected.obs_ci_upper], abs=0.06)
    assert ends(average) == pytest.approx([expected.mean_ci_lower, expected.mean_ci_upper], abs=0.01)
    expect(app.page.get_by_text("so these intervals are too narrow")).to_be_visible()

    script = {}
    exec(copied(app, "Copy as Python"), script)
    assert script["predict"]("2005-05-15") == pytest.approx(expected["mean"], abs=0.02)


def test_a_calibration_line_read_backwards_for_three_unknowns(visit):
    standards = pd.DataFrame(
        {"conc": [0, 2, 4, 6, 8, 10], "signal": [0.004, 0.198, 0.413, 0.589, 0.812, 0.995]}
    )
    ols = smf.ols("signal ~ conc", standards).fit()

    def reaching(signal, curve):
        def gap(conc):
            return ols.get_prediction(pd.DataFrame({"conc": [conc]})).summary_frame()[curve][0] - signal

        return brentq(gap, -5, 20)

    app = visit(**CLIPBOARD).upload("standards.csv", standards.to_csv(index=False))
    app.click("Predict").click("x from y").type("Measured signal", "well A: 0.25\n0.73\n1.4").click("Find x")
    curves = ("mean", "obs_ci_upper", "obs_ci_lower")
    expected = np.array([[reaching(signal, curve) for curve in curves] for signal in (0.25, 0.73, 1.4)])

    shown = answers(app)
    assert [(row[0], row[-1]) for row in shown] == [("well A", ""), ("2", ""), ("3", "beyond the data")]
    np.testing.assert_allclose([[number(row[2]), *ends(row[3])] for row in shown], expected, atol=0.006)
    pasted = pd.read_csv(io.StringIO(copied(app, "Copy the table")), sep="\t")
    np.testing.assert_allclose(pasted[["conc", "low", "high"]], expected)


def test_a_pendulum_is_squared_filtered_and_tested(app):
    table = pd.DataFrame({"L": np.arange(1, 11) / 10, "T error": 0.01})
    table.insert(1, "T", (2.006 * np.sqrt(table.L) + np.resize([0.01, -0.01, 0], 10)).round(3))
    app.upload("pendulum.csv", table.to_csv(index=False)).click("Shape the data")
    app.type("Add a column from a formula", "Period^2")
    expect(app.page.get_by_role("alert").filter(has_text="Period")).to_be_visible()
    app.type("Add a column from a formula", "T^2").click("Use as y")
    app.click("Carry uncertainties").choose("Uncertainty in T", "In a column")
    app.click("Filter").choose("Keep rows by", "L").type("L from", "0.3")
    kept = table[table.L >= 0.3]
    slope = np.polyfit(kept.L, kept["T"] ** 2, 1, w=1 / kept["T"])[0]
    assert (app.score("n"), app.coefficients()["slope"]) == (8, pytest.approx(slope, abs=1e-4))

    app.click("Predict").click("Test the fit").click("The last rows")
    assert [row[1] for row in answers(app)] == ["6", "2"]
    app.click("A second file")
    second = {"name": "more.csv", "mimeType": "text/csv", "buffer": b"T,L\n1.5,0.5\n2,1\n0.6,0.1\n2.2,1.2\n"}
    app.page.locator('[data-testid="stMain"] input[type=file]').set_input_files(second)
    app.until(lambda: [row[1] for row in answers(app)] == ["8", "3"])


def test_the_columns_of_a_wide_sheet_become_groups(app):
    app.upload("wide.csv", "day,sun,shade\n1,2,1\n2,4,2.5\n3,6,2.5\n4,8,4\n").click("Shape the data")
    app.click("Several y").choose("Columns that measure", "sun").choose("Columns that measure", "shade")
    app.click("Fit them as groups")
    assert app.score("n") == 8
    app.click("Predict").type("day", "10")
    assert {row[1]: number(row[2]) for row in answers(app)} == {
        "sun": 20,
        "shade": pytest.approx(9.25, abs=0.06),
    }


def test_a_question_is_read_as_the_file_was(app):
    app.upload("ads.csv", 'spend,sales\n"$1,000",10\n"$2,000",20\n"$4,000",40\n')
    app.click("Predict").page.get_by_placeholder("Such as").fill("$3,000")
    app.click("Predict y")
    assert [number(cell) for cell in answers(app)[0][:2]] == [3000, 30]
