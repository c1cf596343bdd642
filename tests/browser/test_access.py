"""For everyone in the room: a screen reader, a keyboard, a finger. And users' text stays text."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from msgspec.structs import replace
from playwright.sync_api import expect

from lsviz.documents import storage
from lsviz.documents.commands import scenes
from lsviz.documents.document import Document, changed
from lsviz.documents.table import Table
from lsviz.examples import FIRST, example
from lsviz.spec import Spec
from tests.browser.driver import MAIN, close_menu, download, svg_words

TABS = ("Predict", "Compare", "Check", "Working", "Table")
DRAWN_BY_LSVIZ = '[class^="lsviz-"], .st-key-scene-list'
NAMES = ["<img src=x onerror=window.ran=1>", "**a**", "$x_1$", "%{y}", "=1+1"]


def link(server, document):
    return f"{server.url}/#{storage.to_fragment(document)}"


def with_everything_on(document, name="A scene", probe=15.0):
    document = replace(document, view=replace(document.view, probe=probe, title=name))
    document = replace(document, before=document.pinned("before"))
    document = changed(document, "edits.left_out", frozenset([3]))
    return scenes.at_scene(scenes.KeepScene(name, name).apply(document), 0)


def every_part(app):
    """Opens each part of the page in turn, and yields its name."""
    app.click("Options")
    for tab in TABS:
        app.click(tab)
        yield tab
    for menu in ("Share", "Scenes"):
        app.click(menu)
        yield menu
        if menu == "Share":
            app.click("Adjust").click("Results")
            yield "Adjust"
        close_menu(app)
    app.click("Present")
    yield "Present"
    for menu in ("Model", "Labels", "Teach"):
        app.click(menu)
        yield menu
        close_menu(app)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(visit, server, theme):
    app = visit(link(server, with_everything_on(example(FIRST))), color_scheme=theme, reduced_motion="reduce")
    faults = {
        (violation["id"], node["html"][:120]): part
        for part in every_part(app)
        for violation in Axe().run(app.page, DRAWN_BY_LSVIZ).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    }
    assert not faults


@pytest.mark.parametrize("shift", [0, 3])
def test_awkward_names_stay_text_on_every_part_of_the_page(visit, server, shift):
    x, y, group, title, level = NAMES[shift:] + NAMES[:shift]
    table = example("Puromycin").table.columns
    columns = {x: table["conc"], y: table["rate"], group: table["state"].copy()}
    columns[group][columns[group] == "treated"] = level
    document = Document(Table(title, columns, {y: title}), Spec(x=(x,), y=y, group=group))
    app = visit(link(server, with_everything_on(document, title, probe=0.5)))
    page = app.page
    for part in every_part(app):
        assert not page.locator('img[src="x"], .katex-error').count(), part
        assert not page.locator("strong:text-is('a'), b:text-is('a')").count(), part
        assert not page.locator(".katex annotation:text-is('x_1')").count(), part
        assert not page.locator(r'[aria-label*="\\"]').count(), part
        if part == "Predict":
            expect(page.get_by_role("textbox", name=x)).to_be_visible()
        if part == "Table":
            for name in columns:
                expect(page.locator(".lsviz-table thead")).to_contain_text(name)
        if part == "Share":
            drawn = " ".join(svg_words(download(app, "SVG")))
            assert all(name in drawn for name in (x, y, title, level)), drawn
        if part == "Scenes":
            assert title in page.locator(".st-key-row-0").inner_text().replace("\u2060", "")
    for place, names in (
        (app.region("equation"), (x, y, level)),
        (app.region("change"), (level,)),
        (page.locator(MAIN), (x, y, level)),
        (page.locator(".lsviz-title"), (title,)),
        (page.locator(".lsviz-caption"), (title,)),
    ):
        for name in names:
            expect(place).to_contain_text(name)
    assert page.evaluate("window.ran") is None


def tab_to(app, target):
    for _ in range(150):
        if target.evaluate("target => target.contains(document.activeElement)"):
            return app.page.keyboard
        app.page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}")


def press(app, *keys):
    for key in keys:
        app.page.keyboard.press(key)
    return app.settle()


def test_a_whole_fit_by_keyboard_alone(app):
    page = app.page
    tab_to(app, page.get_by_role("radiogroup", name="Data"))
    press(app, "ArrowRight", "Space")
    tab_to(app, page.get_by_label("Cells from a spreadsheet", exact=True)).insert_text(
        "t\th\n0\t1\n1\t2\n2\t5\n3\t30\n4\t17\n5\t26\n"
    )
    press(app, "Tab")
    tab_to(app, page.get_by_role("radiogroup", name="Model"))
    press(app, "ArrowRight", "Space")

    tab_to(app, page.get_by_role("application", name="Chart"))
    press(app, *["ArrowRight"] * 4)
    spoken = page.locator(".lsviz-spoken")
    expect(spoken).to_contain_text("Row 4")
    assert press(app, "ArrowDown").points()[4][1] < 30
    assert list(press(app, "Space").coefficients().values()) == pytest.approx([1, 0, 1], abs=1e-9)
    expect(spoken).to_contain_text("1 left out")
    expect(spoken).to_contain_text("t²")

    press(app, "p")
    tab_to(app, page.get_by_test_id("stCheckbox").filter(has_text="Read off"))
    press(app, "Space")
    tab_to(app, page.get_by_role("application", name="Chart"))
    press(app, "Escape", "ArrowRight", "Shift+ArrowRight")
    expect(page.locator('[data-lsviz="reading"]')).to_contain_text("At 2.0")
    press(app, "p")
    tab_to(app, page.locator(".st-key-share"))
    press(app, "Enter")
    tab_to(app, page.get_by_role("button", name="SVG"))
    with page.expect_download() as started:
        page.keyboard.press("Enter")
    assert any("1 left out" in line for line in svg_words(started.value.path()))


@pytest.mark.parametrize(("width", "height"), [(1024, 768), (390, 844)], ids=["tablet", "phone"])
def test_a_talk_is_given_by_touch(visit, server, width, height):
    document = replace(scenes.KeepScene("Brakes").apply(example(FIRST)), scene=None)
    app = visit(
        link(server, document), viewport={"width": width, "height": height}, has_touch=True, is_mobile=True
    )
    page = app.page
    page.get_by_role("button", name="Present").tap()
    page.get_by_role("button", name="Next").tap()
    expect(page.locator(".lsviz-caption")).to_have_text("Brakes")
    page.get_by_text("What if").tap()
    app.settle()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= width

    screen = page.context.new_cdp_session(page)
    for kind, places in (("Start", [(24, 120)]), ("Move", [(24, 70)]), ("Move", [(24, 30)]), ("End", [])):
        points = [dict(zip("xy", app.pixel(*place), strict=True)) for place in places]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(app.region("alterations")).to_contain_text("1 edited")
    assert app.settle().points()[49] == pytest.approx((24, 30), abs=1)
    page.get_by_role("button", name="Leave", exact=True).tap()
    expect(page.get_by_role("button", name="Share")).to_be_visible()


def test_the_focus_outlives_a_button_that_goes_away(app):
    page = app.page

    def use(button):
        button.focus()
        return press(app, "Enter")

    app.click("Curve")
    gallery = page.locator(".st-key-curves button")
    use(gallery)
    use(page.get_by_role("button", name="Power law"))
    expect(gallery).to_be_focused()

    use(page.locator(".st-key-share button"))
    for name in ("SVG", "Save as a .lsviz file"):
        with page.expect_download():
            use(page.get_by_role("button", name=name))
        expect(page.get_by_role("button", name=name)).to_be_focused()
    close_menu(app)

    use(page.get_by_role("button", name="Delete row 3", exact=True))
    expect(page.locator(".lsviz-table :focus")).to_have_count(1)
    use(page.get_by_role("button", name="Restore original"))
    expect(page.locator(".lsviz-toolbar :focus")).to_have_count(1)
    use(page.get_by_role("button", name="Undo"))
    use(page.get_by_role("button", name="Redo"))  # Which disables it.
    expect(page.locator(".st-key-header :focus:not(button)")).to_have_count(1)
    press(app, "Tab")
    expect(page.locator(".st-key-share button")).to_be_focused()
