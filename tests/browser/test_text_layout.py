"""No text lies on another or is cut off, as the browser draws it.

LSVIZ_LAYOUTS=200 runs that many random cases, and LSVIZ_LAYOUTS=100:200 a range of them.
"""

import base64
import os
import random
from importlib.resources import files
from pathlib import Path

from lsviz.charts.layout.fonts import PRINT, SCREEN, Type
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


def test_no_text_is_wider_than_python_reckons_nor_much_narrower(browser):
    (font,) = (files("streamlit") / "static/static/media").glob("SourceSansVF-Upright*")
    source = f"url(data:font/woff2;base64,{base64.b64encode(font.read_bytes()).decode()})"
    listed = [character * 10 for character in SCREEN.advances if character != " "]
    others = [
        "東京都の平均気温",
        "한국어",
        "🌡️😀👩‍🔬",
        "Ångström İstanbul Việt",
        "הכנסות",
        "درجة الحرارة",
        "ЂЉЊ ∑∞≤",
    ]
    with browser.new_page() as page:
        page.set_content(
            f'<style>@font-face {{ font-family: "Source Sans"; font-weight: 100 900; src: {source} }}</style>'
            '<svg style="text-rendering: geometricPrecision; font-variant: tabular-nums"><text/></svg>'
        )
        page.evaluate("document.fonts.load('13px \"Source Sans\"')")
        for type in (Type(13, font, bold) for font in (SCREEN, PRINT) for bold in (False, True)):
            texts = [*awkward.WORDS, *others, *([] if type.bold else listed)]
            drawn = page.locator("text").evaluate(
                """(node, [font, texts]) => texts.map(text => {
                    Object.assign(node, { textContent: text }).style.font = font;
                    return node.getComputedTextLength();
                })""",
                [f"{600 if type.bold else 400} 13px {type.font.family}", texts],
            )
            widths = {text: (width, type.width(text)) for text, width in zip(texts, drawn, strict=True)}
            assert not {text: pair for text, pair in widths.items() if pair[0] > pair[1] + 0.5}
            plain = [widths[word] for word in awkward.WORDS if word.isascii() and len(word) > 3]
            assert all(reckoned < (1.2 if type.bold else 1.1) * width for width, reckoned in plain)
