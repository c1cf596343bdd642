"""Redraws of the curve each second while a point is dragged in JupyterLab and in marimo."""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.benchmarks import rig
from tests.benchmarks.dragging import SPELLS, circling
from tests.benchmarks.timing import verdict
from tests.browser.driver import App
from tests.browser.notebooks import READY, JupyterLab, Marimo, place_of

TARGET = 45
CASES = [("a cubic", "cubic", 30), ("a cubic", "cubic", 300), ("a logistic curve", "logistic", 200)]
CELLS = [
    "import lsviz\nfrom tests.benchmarks.rig import sample",
    *(f"lsviz.show(sample({size}), {model!r}, x='x', y='y')" for _, model, size in CASES),
]


def redraws(page, player):
    x, y = place_of(player, 1)
    App(page).drag((x, y), (x + 10, y + 10), release=False)
    player.evaluate("player => void (window.watchedRoot = player)")
    rate = statistics.median(circling(page, x, y, rig.CURVE) for _ in range(SPELLS))
    page.mouse.up()
    expect(page.locator(READY)).to_have_count(len(CASES))
    return rate


def run(field):
    for name, host in (("JupyterLab", JupyterLab), ("marimo", Marimo)):
        with (
            tempfile.TemporaryDirectory() as folder,
            host(Path(folder), CELLS) as server,
            rig.browser() as chromium,
        ):
            server.open(page := rig.new_page(chromium))
            expect(page.locator(READY)).to_have_count(len(CASES), timeout=120_000)
            for (words, _, size), player in zip(CASES, page.locator(".lsviz-player").all(), strict=True):
                rate = redraws(page, player)
                work = f"Drag in {name}: {words}, {size} points"
                yield work, f"{rate:.0f} a second", "", verdict(rate >= TARGET, TARGET)
