"""Makes the manual's pictures again: python -m tests.browser.record_assets [NAME ...]"""

import io
import math
import re
import sys

import pandas as pd
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.analysis.sales import monthly
from tests.assays.plates import cells, elisa, grid
from tests.browser.driver import ROOT, App, Server, close_menu, launch
from tests.browser.player_host import PHONE
from tests.browser.test_assay import choose
from tests.browser.test_class import JOIN, Student, guess_then_say
from tests.peaks.spectra import raman
from tests.runs.test_fit_each import decays
from tests.uses.test_decisions import houses

FRAMES = 44
ASSETS = ROOT / "assets"


def picture(part):
    return Image.open(io.BytesIO(part.screenshot())).convert("RGB")


def scrolled(app, by):
    """Two views joined, since the chart would grow with a taller window."""
    main, views = app.page.get_by_test_id("stMain"), []
    for top in (0, by):
        moved = round(main.evaluate("(main, top) => (main.scrollTo(0, top), main.scrollTop)", top))
        views.append(picture(main))
    whole = Image.new("RGB", (views[0].width, views[0].height + moved))
    whole.paste(views[1], (0, moved))
    whole.paste(views[0])
    return whole


def record_drag(app):
    x, y = app.pixel(24, 120)
    app.page.mouse.move(x, y)
    app.page.mouse.down()
    frames = []
    for frame in range(1, FRAMES + 1):
        turn = 2 * math.pi * frame / FRAMES
        app.page.mouse.move(
            x - 260 * math.sin(turn) ** 2 * (turn > math.pi) - 4,
            y + 320 * math.sin(turn) ** 2 * (turn <= math.pi),
        )
        app.page.wait_for_timeout(80)
        frames.append(picture(app.page))
    app.page.keyboard.press("Escape")
    app.page.mouse.up()
    palette = frames[10].quantize(255)  # One for all frames, so that only what moves is stored.
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(ASSETS / "drag.gif", save_all=True, append_images=rest, duration=70, loop=0)


def plane(app):
    app.page.emulate_media(color_scheme="dark")
    app.reload().example("Cherry trees")


def guess(app):
    app.click("Teach")
    for layer in ("Hide the best fit", "Your guess", "Squares", "The error landscape"):
        app.click(layer)


def guessing_class(app):
    app.upload("class.lsviz", guess_then_say()).click("Teach").click("Start a class")
    url = re.sub(r"//[\d.]+", "//127.0.0.1", app.page.locator(JOIN).get_attribute("href"))
    app.click("Put away")
    for left, right in ((40, -95), (55, -70), (25, -50), (65, -110), (15, -75), (50, -40)):
        student = Student(app.page.context.browser.new_page(**PHONE)).open(url)
        student.guess(left)
        student.guess(right, handle=1)
    expect(app.region("layers")).to_contain_text("6 of 6")


def present(app):
    app.click("Present").click("What if")
    app.drag(app.pixel(24, 120), app.pixel(24, 30))


def runs(app):
    tables = decays((0.15, 0.22, 0.32, 0.45, 0.63, 0.86))
    files = [
        {"name": f"{name}.csv", "mimeType": "text/csv", "buffer": table.to_csv(index=False).encode()}
        for name, table in tables.items()
    ]
    app.click("File").page.locator('[data-testid="stSidebar"] input[type=file]').set_input_files(files)
    expect(app.page.locator(".lsviz-runs tbody th")).to_have_count(len(files))
    app.settle().click("Curve").page.locator(".lsviz-runs").get_by_role("button", name="rate").wait_for()


def peaks(app):
    app.upload("raman.csv", raman().round(1).to_csv(index=False)).click("Find the peaks")


def plate(app):
    choose(app.upload("elisa.csv", grid(cells(elisa()))), "A1", "H2")
    app.type("Highest, or a list", "1000 pg/mL").click("Then blank").click("Standards")
    choose(app, "A3", "H4")
    app.type("Dilution", "10").click("Samples")


def forecast(app):
    app.upload("sales.csv", monthly().round({"Sales": 0}).to_csv(index=False)).click("Add seasons")
    app.click("Predict").click("Forecast").click("The next 12 months")


def drivers(app):
    table = pd.DataFrame(houses()).rename(columns={"y": "price"})[["area", "price", "rooms", "age"]]
    app.upload("houses.csv", table.round().to_csv(index=False))
    app.choose("x, what it depends on", "rooms").choose("x, what it depends on", "age")
    close_menu(app).click("Predict")


STILLS = {scene.__name__: scene for scene in (plane, guess, present, runs, peaks, plate, forecast, drivers)}
STILLS["class"] = guessing_class
BELOW = {"runs": 440, "plate": 400, "forecast": 235, "drivers": 305}  # Pixels of answer under the window.

if __name__ == "__main__":
    with Server() as server, sync_playwright() as playwright:
        browser = launch(playwright)
        for name in sys.argv[1:] or ["drag", *STILLS]:
            with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
                app = App(context.new_page()).open(server.url)
                if name == "drag":
                    record_drag(app)
                    continue
                STILLS[name](app)
                app.page.mouse.move(0, 0)
                app.page.wait_for_timeout(1_000)  # For the notes, which follow the fit.
                still = scrolled(app, BELOW[name]) if name in BELOW else picture(app.page)
                still.quantize(255, Image.Quantize.FASTOCTREE).save(ASSETS / f"{name}.png", optimize=True)
