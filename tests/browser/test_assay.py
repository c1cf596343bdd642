"""An ELISA from the reader's file to a workbook of concentrations, in nine steps."""

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.assays.plates import SAMPLES, cells, elisa, grid
from tests.browser.driver import download, number


def choose(app, first, last):
    boxes = [app.page.locator(f'[data-well="{well}"]').bounding_box() for well in (first, last)]
    app.drag(*((box["x"] + 5, box["y"] + 5) for box in boxes))


def samples(app):
    return app.page.locator('.st-key-plate [aria-label="Samples"] tbody tr')


def test_an_elisa_from_file_to_concentrations(app):
    app.upload("plate.csv", "Results;450 nm\n\n" + grid(cells(elisa()), ";").replace(".", ","))
    choose(app, "A1", "H2")
    app.type("Highest, or a list", "1000 pg/mL").click("Then blank").click("Standards")
    app.page.locator('[data-well="A3"]').click()
    for key in ("Shift+ArrowRight", "Shift+PageDown"):
        app.page.keyboard.press(key)
    app.type("Dilution", "10").click("Samples")
    expect(samples(app)).to_have_count(8)
    expect(samples(app).first).to_be_in_viewport()
    assert number(samples(app).first.locator("td").nth(2).inner_text()) == pytest.approx(
        10 * SAMPLES[0], 0.03
    )
    expect(samples(app).nth(2)).to_contain_text("above the standards")
    assert "Samples" in openpyxl.load_workbook(download(app, "Workbook").open("rb")).sheetnames

    app.page.locator('[data-well="A4"]').click()
    app.click("Leave out").reload()
    expect(samples(app).first).to_contain_text("A4 left out")
