"""Makes the README's pictures again: python -m tests.browser.record_assets"""

import io
import math

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.driver import ROOT, App, Server, launch

FRAMES = 44
ASSETS = ROOT / "assets"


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
        frames.append(Image.open(io.BytesIO(app.page.screenshot())).convert("RGB"))
    app.page.keyboard.press("Escape")
    app.page.mouse.up()
    palette = frames[10].quantize(255)  # One for all frames, so that only what moves is stored.
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(ASSETS / "drag.gif", save_all=True, append_images=rest, duration=70, loop=0)


if __name__ == "__main__":
    with Server() as server, sync_playwright() as playwright:
        app = App(launch(playwright).new_page(viewport={"width": 1366, "height": 768})).open(server.url)
        record_drag(app)
        app.page.emulate_media(color_scheme="dark")
        app.reload().example("Cherry trees").page.screenshot(path=ASSETS / "plane.png")
