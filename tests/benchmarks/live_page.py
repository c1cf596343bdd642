"""A live page's size, how soon it shows and is live from a file, and its redraws in a drag."""

import statistics
import tempfile
import time
from pathlib import Path

from lsviz.live.page import make
from lsviz.spec import Curve, Polynomial
from tests.benchmarks import rig
from tests.benchmarks.dragging import BANDS, redraws
from tests.benchmarks.timing import verdict
from tests.browser.live_pages import LivePage

LOADS = 3
CASES = [
    ("a cubic, 300 points", rig.document(300, Polynomial(3), **BANDS), 55),
    ("a logistic curve, 300 points", rig.document(300, Curve("logistic")), 30),
]
_WATCH = """{
    window.longest = 0;
    const tasks = list => (longest = Math.max(longest, ...list.getEntries().map(task => task.duration)));
    new PerformanceObserver(tasks).observe({ type: "longtask" });
    const look = () => document.querySelector("[data-lsviz=ready]") && (window.live ??= performance.now());
    new MutationObserver(look).observe(document, { subtree: true, attributeFilter: ["data-lsviz"] });
}"""
_PAINTED = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime"


def start(file):
    """Seconds to the picture, to the live player and of the longest freeze, in a new browser."""
    with rig.browser() as chromium, rig.new_page(chromium) as page:
        page.add_init_script(_WATCH)
        LivePage(page).open(file.as_uri())
        return [each / 1000 for each in page.evaluate(f"[{_PAINTED}, live, longest]")]


def without_scripts(file):
    with rig.browser() as chromium, chromium.new_context(java_script_enabled=False) as context:
        page, began = context.new_page(), time.perf_counter()
        page.goto(file.as_uri(), wait_until="commit")
        page.locator("svg[role=img]:visible").wait_for()
        page.screenshot()  # It is painted, and not only there.
        return time.perf_counter() - began


def run(field):
    make(None)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "page.html"
        for name, work, target in [("the starter page", None, None), *CASES]:
            began = time.perf_counter()
            size = file.write_bytes(make(work)) / 1e6
            yield f"Make {name}, with the runtime cached", f"{time.perf_counter() - began:.1f} s", "", ""
            yield "Its size", f"{size:.1f} MB", "", verdict(size <= 15, 15)
            shown, live, frozen = map(
                statistics.median, zip(*(start(file) for _ in range(LOADS)), strict=True)
            )
            yield "Its picture", f"{shown:.1f} s", "", verdict(shown <= 1.5, 1.5)
            shown = without_scripts(file)
            yield "The same, with scripts blocked", f"{shown:.1f} s", "", verdict(shown <= 1.5, 1.5)
            yield "Live", f"{live:.1f} s; longest pause {frozen:.1f} s", "", verdict(live <= 5, 5)
            if target:
                with rig.browser() as chromium, rig.new_page(chromium) as page:
                    rate = redraws(LivePage(page).open(file.as_uri()))
                yield "A drag", f"{rate:.0f} a second", "", verdict(rate >= target, target)
