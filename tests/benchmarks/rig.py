"""What the browser benchmarks share: data, the two apps, and a watch on the curve."""

import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from lsviz.documents import storage
from lsviz.documents.document import Document, View
from lsviz.documents.table import Table
from lsviz.spec import Spec
from tests.browser.driver import App, Server, launch

CURVE = '[data-lsviz="curve"]'
BASELINE_CURVE = ".js-plotly-plot .js-line"

# Notes the time of each frame in which the curve differs from the frame before.
WATCH = """selector => {
    const within = window.watchedRoot ?? document;
    let last = within.querySelector(selector)?.getAttribute("d");
    const changes = (window.changes = []);
    const look = () => {
        const now = within.querySelector(selector)?.getAttribute("d");
        if (now && now !== last) changes.push(performance.now()), (last = now);
        if (window.changes === changes) requestAnimationFrame(look);
    };
    look();
}"""


def sample(size, seed=0):
    """A noisy S-curve, with a second x. Its first row lies apart, to be picked up."""
    chance = np.random.default_rng(seed)
    x, z = chance.uniform(0, 10, (2, size))
    y = 10 / (1 + np.exp(5 - x)) + 0.1 * z + chance.normal(0, 0.6, size)
    x[0], y[0] = 1.0, 9.0
    return {"x": x, "y": y, "z": z}


def sample_file(folder, size, seed=0):
    path = folder / f"{size}-{seed}.csv"
    pd.DataFrame(sample(size, seed)).to_csv(path, index=False, float_format="%.6f")
    return path


def document(size, model, x=("x",), **view):
    return Document(Table("sample", sample(size), {}), Spec(x, "y", model), view=View(**view))


@contextmanager
def browser(*flags):
    with sync_playwright() as playwright:
        yield launch(playwright, *flags)


def new_page(chromium):
    page = chromium.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(120_000)
    return page


@contextmanager
def opened(chromium, server, work):
    app = App(new_page(chromium)).open(server.url)
    try:
        yield app.upload("work.lsviz", storage.dumps(work))
    finally:
        app.page.close()


@contextmanager
def baseline(size):
    """Run from a folder of its own, so that Streamlit's defaults apply and lsviz's settings do not."""
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "data.csv"
        pd.DataFrame(sample(size)).to_csv(data, index=False)
        script = str(Path(__file__).with_name("baseline_app.py"))
        private = [
            "--server.headless=true",
            "--server.address=127.0.0.1",
            "--browser.gatherUsageStats=false",
            "--logger.level=warning",
        ]
        command = ["-m", "streamlit", "run", script, "--server.port={port}", *private, "--"]
        with Server(data, command=command, cwd=folder) as server:
            yield server


@contextmanager
def baseline_page(chromium, size, query=""):
    with baseline(size) as server, new_page(chromium) as page:
        page.goto(server.url + query)
        page.wait_for_selector(BASELINE_CURVE, state="attached")
        yield page


def baseline_wait(chromium, size, slider, keys):
    with baseline_page(chromium, size) as page:
        return np.median(step_times(page, BASELINE_CURVE, slider, keys))


def step_times(page, selector, slider, keys):
    page.get_by_role("slider", name=slider).focus()
    return change_times(page, selector, [partial(page.keyboard.press, key) for key in keys])


def change_times(page, selector, gestures):
    """Milliseconds from each key press or click to the frame that shows the new curve."""
    for event in ("keydown", "pointerdown"):
        page.evaluate(
            "type => addEventListener(type, () => (window.pressed = performance.now()), true)", event
        )
    times = []
    for gesture in gestures:
        page.wait_for_selector('[data-test-script-state="notRunning"]')
        page.wait_for_timeout(400)
        page.evaluate(WATCH, selector)
        gesture()
        page.wait_for_function("changes.length", polling=50)
        times.append(page.evaluate("changes[0] - pressed"))
    return times


def wait_for_workers():
    """They start a few seconds after the server, once in its life."""
    time.sleep(9)
