"""No text lies on another or is cut off, as the browser draws it.

LSVIZ_LAYOUTS=200 runs that many random cases, and LSVIZ_LAYOUTS=100:200 a range of them.
"""

import os
import random
from pathlib import Path

from lsviz.documents import storage
from tests.charts import awkward

SEEDS = range(*map(int, os.environ.get("LSVIZ_LAYOUTS", "6").split(":")))
COLLISIONS = (Path(__file__).parent / "collisions.js").read_text(encoding="utf-8")
DESKS = [(1366, 768), (390, 844), (1920, 1080), (360, 740), (1100, 700), (820, 1180)]
ROOMS = [(1280, 720), (1920, 1080), (1024, 768), (390, 844)]


def cases():
    """Each with a window for the main page, and one for Present."""
    for i, (name, document) in enumerate(awkward.from_files().items()):
        yield name, document, DESKS[i % 2], ROOMS[i % 2]
    for seed in SEEDS:
        chance = random.Random(f"windows {seed}")
        yield f"seed {seed}", awkward.at_random(seed), chance.choice(DESKS), chance.choice(ROOMS)


def show(app, document, window):
    app.page.set_viewport_size({"width": window[0], "height": window[1]})
    app.page.evaluate(
        """link => new Promise(done => {
            addEventListener("hashchange", done, { once: true });
            location.hash = link;
        })""",
        storage.to_fragment(document),
    )
    app.settle()
    # A resize is reported after a frame is drawn, and answered in the next.
    app.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return app.settle()


def collisions(app, selector):
    return [fault for each in app.page.locator(selector).all() for fault in each.evaluate(COLLISIONS)]


def test_nothing_collides_on_the_page_or_in_a_room(visit):
    app, faults = visit(reduced_motion="reduce").click("Check"), {}
    for name, document, desk, _ in cases():
        faults[name, desk] = collisions(show(app, document, desk), ".lsviz-board, .lsviz-still")
    # A window in full screen cannot be resized.
    app.page.evaluate("Element.prototype.requestFullscreen = undefined")
    app.click("Present")
    for name, document, _, room in cases():
        faults[name, room, "Present"] = collisions(show(app, document, room), ".lsviz-board")
    assert not {case: found[:5] for case, found in faults.items() if found}
