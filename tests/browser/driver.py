"""Starts lsviz and a browser, and works the board as a person would. The benchmarks use it too."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from xml.etree import ElementTree

import psutil
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
MAIN = '[data-chart="main"] .lsviz-plotly'
SETTLED = (
    '[data-test-script-state="notRunning"][data-test-connection-state="CONNECTED"]'
    ' .lsviz-board[aria-busy="false"][data-page="settled"]'
)

expect.set_options(timeout=30_000)


def find_browser():
    return next(filter(None, map(shutil.which, _BROWSERS)), None)


def launch(playwright, *flags, program=None):
    return playwright.chromium.launch(
        executable_path=program or find_browser(), args=[*_QUIET, *flags, "--enable-unsafe-swiftshader"]
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(url, process):
    for _ in range(600):
        with suppress(OSError), urllib.request.urlopen(url):
            return
        assert process.poll() is None, "the server stopped"
        time.sleep(0.1)
    raise TimeoutError("the server did not start")


class Server:
    """`command` is what follows `python`, with {port} in it."""

    def __init__(self, *arguments, command=None, cwd=None, env=None, path=""):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}{path}"
        command = command or ["-m", "lsviz", "--no-browser", "--port", "{port}"]
        self.command = [
            sys.executable,
            *(word.format(port=self.port) for word in command),
            *map(str, arguments),
        ]
        self.settings = {"cwd": cwd, "env": os.environ | (env or {}), "stdout": subprocess.DEVNULL}

    def __enter__(self):
        self.process = psutil.Popen(self.command, **self.settings)
        wait_for(f"{self.url}/_stcore/health", self.process)
        return self

    @contextmanager
    def paused(self):
        """As under a heavy load: what the user does meanwhile arrives all at once."""
        self.process.suspend()
        try:
            yield
        finally:
            self.process.resume()

    def __exit__(self, *_):
        for process in (*self.process.children(recursive=True), self.process):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()


class App:
    def __init__(self, page):
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def open(self, url):
        self.page.goto(url)
        return self._drawn()

    def reload(self):
        self.page.reload()
        return self._drawn()

    def until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, "the page never got there"
            self.page.wait_for_timeout(50)

    def _drawn(self):
        self.page.wait_for_selector(".lsviz-board[data-tool]")
        return self.settle()

    def settle(self):
        """Waits until every command is acknowledged and kept, and the page has been drawn after them."""
        self.page.wait_for_selector(SETTLED, state="attached", timeout=90_000)
        return self

    # Streamlit's controls.

    def click(self, name):
        """Any button, pill, tab, checkbox or expander, by its words."""
        kinds = "button, [role=tab], [role=radio], summary, label:has(input)"
        if name == "Predict":  # The tab, and not the kind of question under Teach.
            kinds = "[role=tab]"
        words = self.page.get_by_text(name, exact=True)
        self.page.locator(kinds).filter(has=words).or_(words.and_(self.page.locator(kinds))).filter(
            visible=True
        ).first.click()
        return self.settle()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.scroll_into_view_if_needed()
        self.page.wait_for_timeout(100)  # A list closes when its page scrolls.
        box.click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        if self.settle().page.get_by_role("listbox").count():  # A list of several choices stays open.
            self.page.keyboard.press("Escape")
        return self.settle()

    def type(self, label, text):
        box = self.page.locator("input, textarea").and_(self.page.get_by_label(label, exact=True))
        box.fill(text)
        box.blur()
        return self.settle()

    def example(self, name):
        self.click("Example")
        return self.choose("Example", name)

    def upload(self, name, data):
        self.click("File")
        content = data if isinstance(data, bytes) else data.encode()
        self.page.locator('[data-testid="stSidebar"] input[type=file]').first.set_input_files(
            {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        )
        expect(self.page.locator(".lsviz-opening")).to_have_attribute("hidden", "")
        return self.settle()

    # The board.

    def region(self, name):
        return self.page.locator(f'[data-region="{name}"]')

    def score(self, name):
        return number(self.page.locator(f'[data-score="{name}"] dd').inner_text())

    def coefficients(self):
        """To five figures or as many as are shown, with the help of their tooltips."""
        cells = "r => [r.cells[0].textContent, r.cells[1].textContent, r.cells[1].firstElementChild?.title]"
        rows = self.region("coefficients").locator("tbody tr").evaluate_all(f"rows => rows.map({cells})")
        return {
            name: float(f"{float(full):.{max(5, sum(map(str.isdigit, shown.lstrip('−0.'))))}g}")
            if full
            else number(shown)
            for name, shown, full in rows
        }

    def points(self):
        """The plotted points by row, counted from 1."""
        trace = self.page.eval_on_selector(MAIN, "div => div.data.find(trace => trace.uid === 'points')")
        return dict(zip(trace["customdata"], zip(trace["x"], trace["y"], strict=True), strict=True))

    def pixel(self, x, y, axes=""):
        return self.page.eval_on_selector(
            MAIN,
            """(div, [x, y, n]) => {
                const box = div.getBoundingClientRect();
                const across = div._fullLayout['xaxis' + n], up = div._fullLayout['yaxis' + n];
                return [box.left + across._offset + across.d2p(x), box.top + up._offset + up.d2p(y)];
            }""",
            [x, y, axes],
        )

    def in_space(self, row):
        """Where WebGL draws a point of the 3D view, by Plotly's own matrices."""
        return self.page.eval_on_selector(
            '[data-chart="surface"] .lsviz-plotly',
            """(div, row) => {
                const { glplot, dataScale } = div._fullLayout.scene._scene, [points] = div.data;
                const { model, view, projection } = glplot.cameraParams, box = div.getBoundingClientRect();
                const i = points.customdata.indexOf(row);
                let at = [...[..."xyz"].map((name, axis) => points[name][i] * dataScale[axis]), 1];
                for (const matrix of [model, view, projection])
                    at = at.map((_, r) => at.reduce((sum, each, c) => sum + matrix[4 * c + r] * each, 0));
                return [box.left + box.width * (1 + at[0]) / 2, box.top + box.height * (1 - at[1]) / 2];
            }""",
            row,
        )

    def drag(self, start, end, release=True):
        """Between two places in pixels."""
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=5)
        if release:
            self.page.mouse.up()
            self.settle()

    def curve(self):
        return self.page.locator('[data-lsviz="curve"]').first.get_attribute("d")

    def cell(self, title, row):
        return self.page.get_by_label(f"{title}, row {row}", exact=True)


def number(text):
    """A number as the page shows it, or None."""
    digits = (
        text.split()[0].translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", "±,")).replace("×10", "e")
    )
    with suppress(ValueError):
        return float(digits)
    return None


def close_menu(app):
    app.page.keyboard.press("Escape")
    expect(app.page.get_by_test_id("stPopoverBody")).to_have_count(0)
    return app.settle()


def download(app, name):
    with app.page.expect_download() as started:
        app.page.get_by_role("button", name=name).click()
    return started.value.path()


def svg_words(path):
    texts = ElementTree.parse(path).iterfind(".//{*}text")
    return ["".join(text.itertext()) for text in texts]


def kept_work(app):
    """The open work, as the browser's database holds it."""
    return app.page.evaluate(
        """async () => {
            const done = request => new Promise(go => (request.onsuccess = () => go(request.result)));
            const database = await done(indexedDB.open("lsviz"));
            const store = database.transaction("documents").objectStore("documents");
            return done(store.get(JSON.parse(sessionStorage["lsviz-journal"]).shown));
        }"""
    )
