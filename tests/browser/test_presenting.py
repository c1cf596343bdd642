"""Present mode, scenes, and all that leaves by the Share menu."""

import csv
import io
import re
import runpy
from contextlib import redirect_stdout

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from lsviz.charts.plotly.picture import picture
from lsviz.charts.stage import Stage
from lsviz.documents import storage
from lsviz.documents.commands.figure_edits import SizeFigure
from lsviz.documents.document import changed
from lsviz.documents.study import study
from lsviz.examples import FIRST, example
from tests.browser.driver import MAIN, close_menu, download, svg_words
from tests.export.office import poppler


def keep_scene(app, name):
    app.click("Scenes")
    app.page.get_by_label("Name of a new scene").fill(name)
    app.page.get_by_label("Caption of a new scene").fill(f"About {name}")
    return close_menu(app.click("Keep this view"))


def test_three_scenes_are_saved_reopened_and_stepped(visit):
    app = visit()
    line = keep_scene(app, "Line").coefficients()
    quadratic = keep_scene(app.click("Polynomial"), "Bend").coefficients()
    enzyme = keep_scene(app.example("Puromycin"), "Enzyme").coefficients()
    unsaved = app.example("Old Faithful").coefficients()
    app.click("Scenes").click("Move scene 3 up")
    saved = download(close_menu(app).click("Share"), ".lsviz").read_bytes()

    other = visit().upload("talk.lsviz", saved).click("Present").click("Read off").click("Read off")
    for keys, name, coefficients in (
        (["ArrowRight"], "Line", line),
        (["PageDown"], "Enzyme", enzyme),
        (["ArrowRight", "ArrowRight"], "Bend", quadratic),
        (["PageUp", "ArrowLeft"], "Line", line),
    ):
        for key in keys:
            other.page.keyboard.press(key)
        expect(other.page.locator(".lsviz-caption")).to_have_text(f"{name}About {name}")
        assert other.settle().coefficients() == coefficients
    assert other.click("Next").coefficients() == enzyme

    other.click("Scenes").type("Name", "Rate").click("Delete scene 1")
    expect(other.page.locator(".lsviz-caption h2")).to_have_text("Rate")
    expect(other.page.locator(".lsviz-place")).to_have_text("1 of 2")
    assert other.click("Return to my unsaved view").coefficients() == unsaved


def test_each_scene_keeps_its_own_zoom_and_angle(app):
    def outlook():
        across = app.settle().page.eval_on_selector(MAIN, "div => div.layout.xaxis.range")
        return pytest.approx([*across, *app.in_space(31)], abs=0.5)

    keep_scene(app.example("Cherry trees"), "Whole")
    whole = outlook()
    space = app.page.locator('[data-chart="surface"]').bounding_box()
    app.drag((space["x"] + 20, space["y"] + 20), (space["x"] + 140, space["y"] + 60))
    keep_scene(app.click("Zoom").click("+").click("Move"), "Close")
    close = outlook()
    assert all(abs(a - b) > 0.5 for a, b in zip(whole.expected, close.expected, strict=True))
    for name, wanted in (("1. Whole", whole), ("2. Close", close)):
        close_menu(app.click("Scenes").click(name))
        assert outlook().expected == wanted
    app.reload()
    assert outlook().expected == close


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080)])
def test_present_mode_fills_the_screen_with_large_type(visit, width, height):
    app = visit(viewport={"width": width, "height": height})
    page = app.page
    page.keyboard.press("p")
    expect(page.get_by_role("button", name="Leave")).to_be_visible()
    app.settle()
    assert page.evaluate("document.fullscreenElement !== null")
    for hidden in (page.get_by_test_id("stSidebar"), page.get_by_role("tablist"), app.region("coefficients")):
        expect(hidden).to_be_hidden()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight") == height
    chart = page.locator(MAIN).bounding_box()
    assert chart["width"] * chart["height"] > 0.65 * width * height
    for words, share in ((".ytick text", 1 / 40), ('[data-region="equation"] p', 1 / 20)):
        size = page.locator(words).first.evaluate("text => parseFloat(getComputedStyle(text).fontSize)")
        assert size >= share * height
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Present")).to_be_focused()
    expect(page.get_by_role("combobox", name="Example")).to_be_visible()
    assert page.evaluate("document.fullscreenElement === null")


def test_the_fit_stays_live_in_front_of_the_room(app):
    page = app.page
    app.click("Present").click("Labels").type("Title", "Brakes").type("Label of the x axis", "How fast")
    close_menu(app).click("What if").click("Read off")
    expect(page.get_by_role("heading", name="Brakes")).to_be_visible()
    expect(page.locator(MAIN)).to_contain_text("How fast")

    app.drag(app.pixel(15, 41.4), app.pixel(21, 41.4))
    expect(page.locator('[data-lsviz="reading"]')).to_have_text("At 21: 65 ft (95%: 33 to 97)")

    slope = app.region("change").get_by_role("row", name="slope").get_by_role("cell")
    expect(slope).to_have_text(["3.932", "3.932", "0"])
    app.drag(app.pixel(24, 120), app.pixel(24, 20), release=False)
    expect(slope.last).to_contain_text("−0.6")
    page.mouse.up()
    page.mouse.click(*app.settle().pixel(14, 80))
    app.click("Leave out")
    expect(app.region("alterations")).to_contain_text("1 edited, 1 left out")
    page.keyboard.press("ControlOrMeta+z")
    app.settle().click("Undo")
    expect(slope.last).to_have_text("0")

    app.click("Model").click("Polynomial")
    expect(app.region("change")).to_contain_text("distance = −17.58 + 3.932·speed")
    expect(app.region("equation")).to_contain_text("speed²")
    expect(page.locator('[data-lsviz="faint"]')).to_have_count(1)


def test_every_download_holds_the_fit_and_its_alterations(visit):
    app = visit(permissions=["clipboard-read", "clipboard-write"])
    app.page.mouse.click(*app.pixel(24, 120))
    app.click("Leave out").click("Share").click("Title and labels").type("Title", "Brakes")
    equation, slope = app.region("equation").inner_text(), app.coefficients()["slope"]

    slide = Image.open(download(app, "PNG"))
    assert slide.size == (1920, 1080)
    assert (np.asarray(slide.convert("RGB")) == (0xDD, 0x5A, 0x12)).all(axis=2).sum() > 5_000  # The curve.
    words = svg_words(download(app, "SVG"))
    assert {"Brakes", equation, "speed (mph)"} <= set(words)
    assert any("1 left out" in line for line in words)
    paper = Image.open(download(app.click("Paper"), "PNG"))
    assert (paper.size, paper.info["dpi"]) == ((1950, 1350), pytest.approx((300, 300), abs=0.01))

    app.click("Copy picture")
    expect(app.page.get_by_text("Copied. Paste it")).to_be_visible()
    assert app.page.evaluate("navigator.clipboard.read().then(([item]) => item.types)") == ["image/png"]
    app.page.evaluate("delete Navigator.prototype.clipboard")  # As over plain http.
    expect(app.click("Copy picture").page.get_by_text("only over https")).to_be_visible()

    report = download(app, "Report").read_text(encoding="utf-8")
    assert all(text in report for text in (equation, "Brakes", "1 left out"))

    book = CalamineWorkbook.from_filelike(io.BytesIO(download(app, "Workbook").read_bytes()))
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
    cells = [cell for sheet in sheets for row in sheet.to_python() for cell in row]
    assert pytest.approx(slope, rel=1e-4) in cells
    assert any("1 left out" in str(cell) for cell in cells)

    table = download(app, "Data and fit").read_text(encoding="utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(table)))
    fitted = next(title for title in rows[0] if title.startswith("fit"))
    assert (float(rows[49][fitted]) - float(rows[0][fitted])) / (25 - 4) == pytest.approx(slope, rel=1e-4)
    assert "left out" in rows[48].values()

    script = download(app, "Python script")
    assert "1 left out" in script.read_text(encoding="utf-8")
    printed = io.StringIO()
    with redirect_stdout(printed):
        runpy.run_path(str(script), run_name="__main__")
    assert f"{slope:.4f}"[:-1] in printed.getvalue()


def test_the_picture_is_adjusted_in_its_preview_and_saved_as_it_is_shown(app):
    page = app.click("Share").click("Adjust").click("Paper").click("Results").page
    app.type("Work out more, one on each line", "Δτ = 2*slope")
    box, image = page.locator(".lsviz-sheet button"), page.locator(".lsviz-large img")

    def place():
        app.settle().page.wait_for_selector('.lsviz-large[aria-busy="false"]')
        return np.array([box.bounding_box()[side] for side in "xy"])

    start = place()
    app.drag(start + 5, start + np.array([105, 45]))
    assert place() - start == pytest.approx([100, 40], abs=1)
    page.keyboard.press("ArrowDown")
    assert place()[1] > start[1] + 45
    expect(box).to_be_focused()
    page.keyboard.press("ControlOrMeta+z")
    assert place() - start == pytest.approx([100, 40], abs=1)

    _, x, y, _ = picture(Stage(study(SizeFigure("Paper").apply(example(FIRST))))).points[0]
    scale = image.bounding_box()["width"] / 624
    image.click(position={"x": x * scale, "y": (y - 2) * scale})
    expect(app.settle().click("Points").page.get_by_label("Rows with a label")).to_have_value("1")

    app.click("Size and style").page.get_by_label("Width (cm)").fill("12,7")  # And at once:
    saved = download(app, "SVG").read_text(encoding="utf-8")
    assert 'width="12.7cm"' in saved and "Δτ = 7.9 ± 0.8 ft/mph" in saved and "row 1" in saved
    place()
    shown = image.evaluate("image => fetch(image.src).then(answer => answer.text())")
    assert re.findall(r'(?:\bd|transform)="[^"]*"', shown) == re.findall(r'(?:\bd|transform)="[^"]*"', saved)

    png = Image.open(download(app, "PNG")).convert("L").reduce(10)
    pdf = poppler("pdftoppm", download(app, "PDF").read_bytes(), "-gray", "-r", "300")
    printed = Image.open(io.BytesIO(pdf)).crop((0, 0, 1500, 1350)).reduce(10)
    assert np.mean(np.abs(np.asarray(png, float) - np.asarray(printed)) > 40) < 0.003


def test_no_export_gives_a_hidden_fit_away(visit, server):
    hidden = changed(example(FIRST), "view.layers.hide_fit", True)
    app = visit(f"{server.url}/#{storage.to_fragment(hidden)}").click("Share")
    menu = app.page.get_by_test_id("stPopoverBody")
    expect(menu).to_contain_text("The fit is hidden")
    expect(menu.get_by_role("button", name=re.compile(r"\.[a-z]+"))).to_have_text([re.compile(".lsviz")])
    drawn = download(app, "SVG")
    assert "=" not in "".join(svg_words(drawn))
    assert "rgb(221, 90, 18)" not in drawn.read_text(encoding="utf-8")


def test_a_quantity_outlasts_a_look_at_another_model_and_shows_in_the_room(app):
    app.click("Options").click("Parameters").type("Work out from the parameters", "twice = 2*slope")
    expect(app.region("derived")).to_be_hidden()
    app.click("Polynomial").click("Line").click("Present")
    expect(app.region("derived").filter(visible=True)).to_have_text("twice = 7.86 ± 0.83")


def test_a_title_typed_by_keyboard_outlasts_escape(app):
    app.click("Present").page.get_by_role("button", name="Labels").press("Enter")
    expect(app.page.get_by_label("Title", exact=True)).to_be_visible()
    app.page.keyboard.press("Tab")
    app.page.keyboard.type("Braking")
    assert close_menu(app).page.locator(".lsviz-title").inner_text() == "Braking"
