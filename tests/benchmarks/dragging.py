"""Redraws of the curve each second while a point is held and moved."""

import math
import statistics
import time

from lsviz.documents.teaching.layers import Landscape, Layers
from lsviz.spec import Bumps, Curve, Fourier, Line, Polynomial, Spline
from tests.benchmarks import rig
from tests.benchmarks.timing import verdict
from tests.browser.driver import Server
from tests.browser.proxy import Proxy

SECONDS, SPELLS = 2, 3
UNCAPPED = ("--disable-frame-rate-limit", "--disable-gpu-vsync")
SHEET = '[data-lsviz="sheet"]'
BANDS = {"prediction_band": True}
TEACHING = Layers(guess=True, squares=True, landscape=Landscape(on=True))
CASES = [
    ("a cubic, 30 points", rig.document(30, Polynomial(3), **BANDS), 55),
    ("a cubic, 300 points", rig.document(300, Polynomial(3), **BANDS), 55),
    ("a line, 1,000 points", rig.document(1000, Line(), **BANDS), 55),
    ("Chebyshev degree 12, 1,000 points", rig.document(1000, Polynomial(12, "chebyshev"), **BANDS), 55),
    ("a spline of 10 pieces, 1,000 points", rig.document(1000, Spline(10), **BANDS), 55),
    ("4 harmonics on a trend, 1,000 points", rig.document(1000, Fourier(7.0, 4, 1), **BANDS), 55),
    ("10 bumps, 1,000 points", rig.document(1000, Bumps(10), **BANDS), 55),
    ("degree 20, 1,000 points", rig.document(1000, Polynomial(20), **BANDS), 55),
    ("a spline of 30 pieces, 1,000 points", rig.document(1000, Spline(30), **BANDS), 55),
    ("12 harmonics on a trend, 1,000 points", rig.document(1000, Fourier(7.0, 12, 5), **BANDS), 55),
    ("30 bumps, 1,000 points", rig.document(1000, Bumps(30), **BANDS), 55),
    ("a logistic curve, 200 points", rig.document(200, Curve("logistic")), 30),
    ("a line, 10,000 points", rig.document(10_000, Line()), 30),
    ("a plane, 100 points", rig.document(100, Line(), x=("x", "z")), 50),
    ("a plane, 100 points, in the 3D view", rig.document(100, Line(), x=("x", "z")), 50),
    ("guess, squares and landscape, 30 points", rig.document(30, Line(), layers=TEACHING), 50),
]


def redraws(app, in_3d=False):
    """The pointer is real input, sent as fast as the browser takes it."""
    page = app.page
    x, y = app.in_space(1) if in_3d else app.pixel(*app.points()[1])
    app.drag((x, y), (x + 10, y + 10), release=False)
    return statistics.median(circling(page, x, y, SHEET if in_3d else rig.CURVE) for _ in range(SPELLS))


def circling(page, x, y, watched):
    mouse = page.context.new_cdp_session(page)
    page.evaluate(rig.WATCH, watched)
    began = time.perf_counter()
    while (elapsed := time.perf_counter() - began) < SECONDS:
        at = {"x": x + 60 + 50 * math.cos(9 * elapsed), "y": y + 60 + 50 * math.sin(9 * elapsed)}
        mouse.send("Input.dispatchMouseEvent", {"type": "mouseMoved", "button": "left", "buttons": 1, **at})
    return page.evaluate("changes.length") / elapsed


def baseline_rate(chromium, size):
    """It has no drag, so its best is one redraw for each step of a slider that moves a point."""
    return 1000 / rig.baseline_wait(chromium, size, "Move a point", ["PageUp"] * 8)


def run(field):
    with rig.browser() as chromium:
        peers = {size: baseline_rate(chromium, size) for size in (30, 300)}
    with Server() as server:
        rig.wait_for_workers()
        # A screen shows 60 frames a second at most, which can hide how far ahead of the baseline a drag is.
        for flags, cases, note in (((), CASES, ""), (UNCAPPED, CASES[:2], ", without the 60 Hz cap")):
            with rig.browser(*flags) as chromium:
                for name, work, target in cases:
                    with rig.opened(chromium, server, work) as app:
                        rate = redraws(app, "3D" in name)
                    result, peer = verdict(rate >= target, target), ""
                    if "cubic" in name:
                        times = rate / peers[work.table.size]
                        result += f"; {times:.1f} times the baseline, {verdict(times >= 10, 10)}"
                        peer = f"baseline app {peers[work.table.size]:.1f}"
                    yield f"Drag: {name}{note}", f"{rate:.0f} a second", peer, result
        with rig.browser() as chromium, Proxy(server) as link, rig.opened(chromium, link, CASES[1][1]) as app:
            link.delay = lambda: 0.1
            rate = redraws(app)
        yield f"Drag: {CASES[1][0]}, 100 ms each way", f"{rate:.0f} a second", "", verdict(rate >= 45, 45)
