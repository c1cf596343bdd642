"""An analyst's whole job: rank the drivers, slide one, find the best, and present it."""

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from playwright.sync_api import expect

from tests.browser.driver import number
from tests.uses.test_decisions import houses


def hold_at(app, name, share):
    slider = app.page.get_by_role("slider", name=name)
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    middle = box["y"] + box["height"] / 2
    app.drag((box["x"] + box["width"] / 2, middle), (box["x"] + box["width"] * share, middle), release=False)
    return float(slider.input_value())


def test_from_a_file_to_a_decision(visit):
    table = pd.DataFrame(houses())[["area", "y", "rooms", "age"]]
    ols = smf.ols("y ~ area + rooms + age", table).fit()
    app = visit().upload("houses.csv", table.to_csv(index=False))
    page = app.page
    app.choose("y, the value to explain", "y")
    app.choose("x, what it depends on", "rooms").choose("x, what it depends on", "age")
    page.keyboard.press("Escape")
    app.click("Predict")
    expect(page.get_by_text("The reason is area")).to_be_visible()

    app.click("Sliders")
    at = {name: float(page.get_by_label(f"{name}, typed").input_value()) for name in ("rooms", "age")}
    at["area"] = hold_at(app, "area", 0.7)
    predicted, value = ols.predict(pd.DataFrame([at]))[0], page.locator(".lsviz-readout p").first
    app.until(lambda: number(value.inner_text()) == pytest.approx(predicted, abs=0.5))
    page.mouse.up()

    app.settle().click("Best x").click("Greatest")
    expect(page.get_by_text("A straight model has no peak")).to_be_visible()
    app.reload().click("Present")
    expect(page.locator('path[data-lsviz="best"]')).to_have_count(3)
    expect(page.get_by_label("area, typed")).to_have_value(f"{at['area']:g}")
    hold_at(app, "area", 0.01)
    expect(page.locator('[data-lsviz="reading"]')).to_contain_text("beyond the data")
    expect(page.locator('[data-lsviz="setting"]')).to_have_count(3)
    page.mouse.up()
