"""From a spectrum's file to the table of its peaks, by hand."""

import pytest

from tests.browser.driver import number
from tests.peaks.spectra import CENTRES, raman


def test_a_spectrum_to_its_peaks(visit):
    app = visit().upload("raman.csv", raman().to_csv(index=False)).click("Find the peaks")

    def centres():
        cells = app.settle().region("coefficients").locator("tbody td:nth-child(2)").all_inner_texts()
        return pytest.approx(list(map(number, cells)), abs=3)

    def dot(place):
        box = app.page.locator('[data-handle^="peak/"]').nth(place).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    assert centres() == CENTRES
    app.page.mouse.click(*dot(0))
    app.click("Remove")
    assert centres() == CENTRES[1:]
    app.drag(dot(2), app.pixel(490, 2000))
    assert centres().expected[0] == pytest.approx(CENTRES[0], abs=3)
    app.click("Undo").page.mouse.dblclick(*app.pixel(470, 2000))
    assert centres() == CENTRES
    app.drag(app.pixel(850, 2400), app.pixel(1200, 2400))
    app.reload()
    assert centres() == CENTRES[1:3]
