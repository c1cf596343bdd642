"""The live page, from a file with the network off, and from a course's site."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from selenium.webdriver import ActionChains, Keys

from lsviz.documents import storage
from lsviz.live.page import make
from tests.browser import other_browsers
from tests.browser.live_pages import DISTANCE, HOSTILE, SETTLED, SLOW, SPEED, LivePage, talk
from tests.browser.player_host import PHONE
from tests.live.packed import parts_of

SLOPE = np.polyfit(SPEED, DISTANCE, 1)[0]
DRAGGED = np.polyfit(SPEED, np.where(DISTANCE == 120, 20, DISTANCE), 1)[0]
_PLACES = """() => [".lsviz-caption", ".lsviz-headline", ".lsviz-hero", "[data-region=coefficients] table"]
    .map(part => JSON.stringify(document.querySelector(part).getBoundingClientRect()))"""
_NOTE_THE_START = (
    f"addEventListener('DOMContentLoaded', () => self === top && (window.atFirst = ({_PLACES})()))"
)
_EVERYTHING_KEPT = """async () => {
    const done = request => new Promise(go => (request.onsuccess = () => go(request.result)));
    const store = (await done(indexedDB.open("lsviz live pages"))).transaction("work").objectStore("work");
    return (await done(store.getAll())).map(each => each.text ?? new TextDecoder().decode(each.sealed));
}"""


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "talk.html").write_bytes(make(talk()))
    return path


def slope(app):
    return app.coefficients()["slope"]


def test_with_scripts_blocked_it_is_a_picture_with_its_words(browser, file):
    with browser.new_context(java_script_enabled=False, **PHONE) as context:
        (page := context.new_page()).goto(file.as_uri())
        assert page.title() == HOSTILE
        for words in (page.locator("h1"), page.locator(".lsviz-caption p")):
            expect(words).to_have_text(HOSTILE)
        expect(page.locator('[data-region="equation"]')).to_contain_text(f"{SLOPE:.3f}")
        expect(page.locator('[data-region="coefficients"]')).to_be_visible()
        expect(page.locator("svg[role=img]:visible")).to_have_count(1)
        expect(page.get_by_text("allows scripts")).to_be_visible()
        assert page.locator("body").bounding_box()["width"] == PHONE["viewport"]["width"]


def test_from_a_file_it_moves_keeps_and_saves(browser, file, tmp_path):
    with browser.new_context(offline=True, viewport={"width": 1366, "height": 768}) as context:
        context.add_init_script(_NOTE_THE_START)
        app = LivePage(context.new_page()).open(file.as_uri())
        page = app.page
        assert page.evaluate("atFirst") == page.evaluate(_PLACES)
        expect(page.locator(".lsviz-caption p")).to_have_text(HOSTILE)
        assert not Axe().run(page).response["violations"]

        app.click("Next").drag(app.pixel(24, 120), app.pixel(24, 20))
        assert slope(app) == pytest.approx(DRAGGED, abs=0.01)
        dragged = slope(app)
        (kept,) = page.evaluate(_EVERYTHING_KEPT)
        assert "distance" not in kept  # Any other file could read it.

        app.click("Model").click("Formula").page.get_by_label("Formula", exact=True).fill(SLOW)
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Cancel").click()
        expect(app.settle().region("equation")).to_contain_text("cancelled")
        app.click("Undo").click("Undo")
        second = LivePage(context.new_page()).open(file.as_uri())
        assert slope(second) == dragged
        assert slope(second.click("Back to the page as sent")) == pytest.approx(SLOPE, rel=1e-4)
        second.page.get_by_label("Earlier work").select_option(index=1)
        assert slope(second.settle()) == dragged
        second.click("Undo").page.close()
        assert slope(app.reload()) == dragged

        assert storage.loads(app.save(".lsviz file", tmp_path).read_bytes()).edits.cells
        assert app.save("picture", tmp_path).read_bytes().startswith(b"\x89PNG")
        saved = app.save("live page", tmp_path)
        assert slope(app.click("Back to the page as sent")) == pytest.approx(SLOPE, rel=1e-4)

        assert slope(app.open(saved.as_uri())) == dragged
        expect(page.locator(".lsviz-caption p")).to_have_text("And then.")
        expect(page.get_by_text("Back to the page as sent")).to_be_hidden()
        again = app.save("live page", tmp_path / "again").read_bytes()
        first, last = parts_of(file.read_bytes()), parts_of(again)
        assert {name for name in first if first[name] != last[name]} == {"opening", "work"}
        assert again.count(b"<footer") == again.count(b"<pre>Pyodide") == 1
    assert {url for url in app.requests if not url.startswith(("blob:", "data:"))} == {
        file.as_uri(),
        saved.as_uri(),
    }
    assert not app.errors


def test_in_a_sandbox_on_a_site_it_works_without_storage_and_can_ask_for_nothing(browser, tmp_path):
    (tmp_path / "lsviz.html").write_bytes(make(None))
    frame = '<iframe sandbox="allow-scripts" src="lsviz.html" width="1200" height="680"></iframe>'
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{frame}')
    asked = []

    class Site(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Site, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        with browser.new_page() as page:
            page.goto(f"http://127.0.0.1:{site.server_port}/")
            app = LivePage(page.frames[1]).settle()
            app.click("Data").type("Your own data", "x\ty\n1\t3\n2\t5\n3\t7,5")
            assert slope(app) == 2.25
            expect(app.page.get_by_text("Changes are not kept here")).to_be_visible()
            app.page.evaluate("fetch('/data', {mode: 'no-cors'}).catch(() => {})")
            app.page.evaluate("Object.assign(new Image(), {src: '/image'}).decode().catch(() => {})")
        site.shutdown()
    assert asked == ["/", "/lsviz.html"]


class _Elsewhere(other_browsers.App):
    def errors(self):
        return self.script("return document.querySelector('[data-lsviz=failed] .lsviz-message')?.textContent")

    def settle(self):
        self.find(SETTLED)
        self.until(lambda: not self.all(".lsviz-cover"))
        return self


@pytest.mark.parametrize("name", other_browsers.PROGRAMS)
def test_other_browsers_move_cancel_and_keep(name, file, tmp_path):
    if missing := [program for program in other_browsers.PROGRAMS[name] if not shutil.which(program)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Not installed: {', '.join(missing)}")
    with other_browsers.screen(tmp_path) as env, other_browsers.launch(name, env) as browser:
        app = _Elsewhere(browser).open(file.as_uri())
        assert app.text(".lsviz-caption p") == HOSTILE
        dragged = slope(app.drag((24, 120), (24, 20)))
        assert dragged == pytest.approx(DRAGGED, abs=0.02)

        app.click("Model").click("Formula")
        app.script("arguments[0].focus(); arguments[0].select()", app.find(".lsviz-box-unlabelled input"))
        ActionChains(browser).send_keys(SLOW, Keys.ENTER).perform()
        app.until(lambda: app.control("Cancel").is_displayed())
        assert "cancelled" in app.click("Cancel").text('[data-region="equation"]')
        app.click("Undo").click("Undo").browser.refresh()
        assert slope(app.settle()) == dragged
