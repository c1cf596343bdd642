"""One journey in JupyterLab, and one in marimo."""

import re

import pytest
from playwright.sync_api import expect

from lsviz.documents import storage
from tests.browser.driver import App
from tests.browser.notebooks import READY, JupyterLab, Marimo, place_of

DATA = "import lsviz\ntable = {'t': [1, 2, 3, 4, 5], 'h': [2, 4, 7, 8, 10]}"


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1200, "height": 900}) as context:
        app = App(context.new_page())
        app.page.set_default_timeout(90_000)
        yield app.page
    assert not [error for error in app.errors if "model not found" not in error]


def players(page, count):
    expect(page.locator(READY)).to_have_count(count, timeout=90_000)
    return page.locator(".lsviz-player").all()


def lift(page, player, row):
    """The curve must follow before the hand lets go."""
    curve, (x, y) = player.locator('[data-lsviz="curve"]'), place_of(player, row)
    before = curve.get_attribute("d")
    App(page).drag((x, y), (x, y - 60), release=False)
    expect(curve).not_to_have_attribute("d", before)
    page.mouse.up()


def retype(page, text):
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(f"{text}\n")


def test_jupyterlab(page, tmp_path):
    bundles = []
    page.on("websocket", lambda line: line.on("framereceived", lambda data: bundles.append(len(data) > 1e6)))
    watched = "shown = lsviz.show(table)\nheard = []\nshown.observe(heard.append, 'fit')\nshown"
    with JupyterLab(tmp_path, [DATA, watched, "shown", "lsviz.show(table, 'quadratic')"]) as lab:
        lab.open(page)
        first, twin, other = players(page, 3)
        assert sum(bundles) == 1
        assert page.evaluate("typeof Plotly") == "undefined"

        lift(page, first, 1)
        expect(twin).to_contain_text("1 edited")
        twin.get_by_role("button", name="Table").click()
        twin.get_by_label("h, row 2").click()
        retype(page, "5")
        expect(first).to_contain_text("2 edited")
        page.keyboard.press("ControlOrMeta+z")
        expect(first).to_contain_text("1 edited")
        page.mouse.click(*place_of(first, 3))
        page.keyboard.press("a")  # To JupyterLab, that is a new cell.
        expect(twin).to_contain_text("1 edited, 1 added")
        expect(page.locator(".jp-Cell")).to_have_count(4)
        expect(other).not_to_contain_text("edited")
        assert lab.value(page, "len(heard), shown.fit.n, len(shown.table)") == "(4, 6, 6)"

        first.get_by_text("Save", exact=True).click()
        with page.expect_download() as download:
            first.get_by_role("button", name=".lsviz").click()
        assert storage.loads(download.value.path().read_bytes()).edits.added == 1
        lab.do(page, "docmanager:save")
        assert lab.file.stat().st_size < 100_000

        page.reload()
        first, twin, _ = players(page, 3)
        lift(page, first, 2)
        expect(twin).to_contain_text("2 edited, 1 added")

        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        first.get_by_role("button", name="Undo").click()
        expect(first).to_contain_text("Waiting for Python")
        page.reload()
        expect(page.get_by_text("Points: 1 edited, 1 added.").first).to_be_visible(timeout=90_000)
        expect(page.get_by_alt_text("Chart of h").first).to_have_js_property("naturalWidth", 480)


def test_marimo(page, tmp_path):
    cells = [
        f"{DATA}\nimport marimo as mo\nruns = []",
        "shown = mo.ui.anywidget(lsviz.show(table))\nshown",
        "runs.append(1)\nmo.md(f'Run {len(runs)} has {shown.table.h.tolist()}')",
        "shown.fit",
    ]
    with Marimo(tmp_path, cells) as marimo:
        marimo.open(page)
        (player,) = players(page, 1)
        lift(page, player, 1)
        expect(page.get_by_text(re.compile(r"Run 2 has \[[3-6]"))).to_be_attached()
        player.get_by_role("button", name="Table").click()
        player.get_by_label("h, row 2").click()
        retype(page, "5")
        expect(page.get_by_text(re.compile(r"Run 3 has \[[\d.]+, 5.0, 7"))).to_be_attached()
        page.keyboard.press("ControlOrMeta+z")
        expect(page.get_by_text(re.compile(r"Run 4 has \[[\d.]+, 4.0, 7"))).to_be_attached()
        expect(page.get_by_alt_text("Chart of h")).to_have_js_property("naturalWidth", 480)

        expect(player).to_have_attribute("data-theme", "light")
        page.emulate_media(color_scheme="dark")
        expect(player).to_have_attribute("data-theme", "dark")
