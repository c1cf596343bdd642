"""One journey through the whole page, in Firefox and in Safari's engine."""

import os
import shutil

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

from lsviz.documents import storage
from lsviz.examples import FIRST, example
from tests.browser.driver import ROOT, Server
from tests.browser.other_browsers import PROGRAMS, App, launch, screen

_LAST_TO_BE_DRAWN = {
    "Table": ".lsviz-table td",
    "Predict": ".lsviz-copy:not(.lsviz-enter)",
    "Compare": '[role="tabpanel"] button',
    "Check": ".lsviz-still .point",
    "Working": ".katex",
}
_CUT_SHORT = """
    const width = part => part.getBoundingClientRect().width;
    const words = [...document.querySelectorAll(".st-key-remote p")];
    return Object.fromEntries(words.map(p => [p.textContent, width(p) > width(p.parentElement) + 0.001]));"""


@pytest.fixture(params=PROGRAMS)
def app(request, tmp_path):
    if missing := [program for program in PROGRAMS[request.param] if not shutil.which(program)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Not installed: {', '.join(missing)}")
    command = ["-m", "tests.browser.watched_app", "--no-browser", "--port", "{port}"]
    with (
        screen(tmp_path) as env,
        launch(request.param, env) as browser,
        Server(command=command, cwd=ROOT) as server,
    ):
        yield App(browser).open(server.url)


def test_the_whole_page_works_without_an_error(app):
    for step in (_edit_and_reload, _open_every_tab, _copy_in_haste, _present_a_line, _present_a_plane):
        step(app)


def _edit_and_reload(app):
    if app.browser.name == "firefox":
        assert app.script("return [navigator.language, (90.5).toLocaleString()]") == ["de-DE", "90,5"]
    speed, distance = (np.array(column, float) for column in example(FIRST).table.columns.values())
    distance[0] = 90.5
    slope, intercept = np.polyfit(speed, distance, 1)
    typed = app.type("distance (ft), row 1", "90,5").coefficients()
    assert typed == pytest.approx({"intercept": intercept, "slope": slope}, rel=1e-4)

    distance[distance == 120] = 20
    dragged = app.drag((24, 120), (24, 20)).coefficients()
    assert dragged["slope"] == pytest.approx(np.polyfit(speed, distance, 1)[0], abs=0.01)

    app.browser.refresh()
    assert app.settle().coefficients() == dragged


def _open_every_tab(app):
    for tab in [tab.get_property("textContent") for tab in app.all('[role="tab"]')]:
        app.click(tab).find(_LAST_TO_BE_DRAWN[tab])


def _copy_in_haste(app):
    """The link must have the title that was typed just before, which the click has to wait for."""
    app.click("Share").click("Title and labels")
    app.until(lambda: app.script("return document.querySelector('.lsviz-sheet img')?.naturalWidth"))
    title = app.find('input[aria-label="Title"]')
    app.script("addEventListener('paste', event => (window.pasted = event.clipboardData.getData('text')))")
    app.script("arguments[0].select()", title)
    app.press("Brakes").control("Copy link").click()
    app.control("Copied")
    app.script("arguments[0].focus(); arguments[0].onpaste = () => false", title)
    ActionChains(app.browser).key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()
    link = app.until(lambda: app.script("return window.pasted"))
    assert storage.from_fragment(link.partition("#")[2]).view.title == "Brakes"
    app.press(Keys.ESCAPE)


def _present_a_line(app):
    app.script("document.documentElement.requestFullscreen = null")  # As on an iPhone.
    before = app.click("Present").coefficients()
    assert not any((cut := app.script(_CUT_SHORT)).values()) and "Model" in cut
    assert app.drag((14, 80), (14, 110), Keys.ESCAPE).coefficients() == before
    assert app.all(".st-key-remote")
    assert not app.press(Keys.ESCAPE).all(".st-key-remote")


def _present_a_plane(app):
    app.choose("Example", "Cherry trees").find('[data-chart="surface"] canvas')
    app.script("delete document.documentElement.requestFullscreen")
    app.click("Present").until(lambda: app.script("return document.fullscreenElement && innerWidth > 1500"))
    app.settle().script("document.exitFullscreen()")  # As Esc does.
    app.click("Check").find(_LAST_TO_BE_DRAWN["Check"])
