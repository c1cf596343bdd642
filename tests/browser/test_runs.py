"""Many runs, from the files to rate against temperature, in a few steps."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import download
from tests.runs.test_fit_each import decays


def test_from_several_files_to_rate_against_temperature(app):
    texts = {f"{name}.csv": table.to_csv(index=False) for name, table in decays().items()}
    texts["<b>notes.txt"] = "Nothing was measured."
    files = [{"name": name, "mimeType": "text/csv", "buffer": text.encode()} for name, text in texts.items()]
    app.click("File").page.locator('[data-testid="stSidebar"] input[type=file]').set_input_files(files)
    names = app.page.locator(".lsviz-runs tbody th")
    expect(names).to_have_text(["20C", "30C", "40C", "<b>notes"])
    app.settle().click("Curve").page.locator(".lsviz-runs").get_by_role("button", name="rate").wait_for()
    app.page.locator(".lsviz-multiples").get_by_role("button", name="40C").click()
    assert app.settle().coefficients()["rate"] == pytest.approx(0.8, abs=0.03)
    summary = pd.read_csv(download(app.reload(), "Download it"))
    assert summary["rate"][:3].tolist() == pytest.approx([0.2, 0.4, 0.8], abs=0.03)
    assert app.click("Open as a new table").coefficients()["slope"] == pytest.approx(0.03, abs=0.002)
