"""No text lies on another or is cut off, as the browser draws it.

LSVIZ_LAYOUTS=200 runs that many random cases, and LSVIZ_LAYOUTS=100:200 a range of them.
"""

import base64
import os
import random
from importlib.resources import files
from itertools import product
from pathlib import Path

from playwright.sync_api import expect

from lsviz.charts.layout.fonts import PRINT, SCREEN, Type
from lsviz.charts.plotly.picture import picture
from lsviz.charts.stage import Stage
from lsviz.documents import storage
from lsviz.documents.document import changed
from lsviz.documents.figure_settings import PRESETS
from lsviz.documents.study import study
from lsviz.session.wire import encode
from tests.browser.driver import MAIN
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


def assert_none(faults):
    listed = [f"{case}: {found[:5]}" for case, found in faults.items() if found]
    assert not listed, "\n".join(listed)


def test_nothing_collides_on_the_page_or_in_a_room(visit):
    app, faults = visit(reduced_motion="reduce").click("Check"), {}
    for name, document, desk, _ in cases():
        faults[name, desk] = collisions(show(app, document, desk), ".lsviz-board, .lsviz-still")
    # A window in full screen cannot be resized.
    app.page.evaluate("Element.prototype.requestFullscreen = undefined")
    app.click("Present")
    for name, document, _, room in cases():
        faults[name, room, "Present"] = collisions(show(app, document, room), ".lsviz-board")
    assert_none(faults)


def test_nothing_collides_in_a_picture(browser):
    faults = {}
    with browser.new_page() as page:
        page.set_content('<body style="margin: 0"><div id="picture" style="height: 100vh"></div>')
        page.add_script_tag(path=files("plotly") / "package_data/plotly.min.js")
        for (name, document, *_), (width, height) in product(cases(), PRESETS.values()):
            sized = changed(changed(document, "view.figure.width", width), "view.figure.height", height)
            figure = picture(Stage(study(changed(sized, "view.title", document.spec.y)))).figure
            # A 3D view is slow to draw, and its words are pixels.
            figure["data"] = [trace for trace in figure["data"] if "z" not in trace]
            page.set_viewport_size({side: figure["layout"][side] for side in ("width", "height")})
            page.evaluate("text => Plotly.newPlot('picture', JSON.parse(text)).then(() => 0)", encode(figure))
            faults[name, width] = page.locator("#picture").evaluate(COLLISIONS)
    assert_none(faults)


def test_a_chart_is_drawn_only_at_its_size_and_holds_still_through_a_drag(app):
    page, document = app.page, awkward.from_files()["treat"]
    page.evaluate(
        """() => {
            const react = Plotly.react;
            window.misfits = [];
            Plotly.react = (div, figure) => {
                const { width, height } = figure.layout;
                misfits.push(Math.abs(width - div.clientWidth) + Math.abs(height - div.clientHeight));
                return react(div, figure);
            };
        }"""
    )
    show(app, changed(document, "view.layers.parts", True), (1300, 768))
    show(app, document, (1200, 700))
    assert set(page.evaluate("misfits")) == {0}

    def places():
        return [page.locator(part).first.bounding_box() for part in (".lsviz-headline", f"{MAIN} .nsewdrag")]

    before, equation, drawings = (
        places(),
        app.region("equation").inner_text(),
        page.evaluate("misfits.length"),
    )
    start = app.pixel(*app.points()[1])
    app.drag(start, (start[0] + 7, start[1] - 130), release=False)
    expect(app.region("equation")).not_to_have_text(equation, use_inner_text=True)
    assert (places(), page.evaluate("misfits.length")) == (before, drawings)
    assert not collisions(app, ".lsviz-board")
    page.mouse.up()

    app.settle().click("Zoom")
    page.mouse.move(*app.pixel(20, 30))
    marked = page.locator(f"{MAIN} .x2tick text")
    for _ in range(12):
        page.mouse.wheel(0, 100)
    app.until(lambda: "100" in marked.all_text_contents())
    values = [float(text) for text in app.settle().page.locator(f"{MAIN} .x2tick text").all_text_contents()]
    assert len(values) > 3 and values == sorted(set(values))


def test_no_text_is_wider_than_python_reckons_nor_much_narrower(browser):
    (font,) = (files("streamlit") / "static/static/media").glob("SourceSansVF-Upright*")
    source = f"url(data:font/woff2;base64,{base64.b64encode(font.read_bytes()).decode()})"
    listed = [character for character in SCREEN.advances if character != " "]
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
        for type in (Type(100, font, bold) for font in (SCREEN, PRINT) for bold in (False, True)):
            texts = [*awkward.WORDS, *others, *([] if type.bold else listed)]
            drawn = page.locator("text").evaluate(
                """(node, [font, texts]) => texts.map(text => {
                    Object.assign(node, { textContent: text }).style.font = font;
                    return node.getComputedTextLength();
                })""",
                [f"{600 if type.bold else 400} {type.size}px {type.font.family}", texts],
            )
            widths = {text: (width, type.width(text)) for text, width in zip(texts, drawn, strict=True)}
            assert not {text: pair for text, pair in widths.items() if pair[0] > pair[1] + 0.5}
            plain = [widths[word] for word in awkward.WORDS if word.isascii() and len(word) > 3]
            assert all(reckoned < (1.2 if type.bold else 1.1) * width for width, reckoned in plain)
