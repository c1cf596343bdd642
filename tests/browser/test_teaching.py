"""The lessons from first step to last, and the layers under a real hand."""

import re
import time

import numpy as np
import pytest
from playwright.sync_api import expect

from lsviz.documents import storage
from lsviz.documents.document import changed
from lsviz.documents.teaching.layers import Sampling
from lsviz.examples import example
from lsviz.lessons import LESSONS
from lsviz.player.player import Player
from tests.browser.driver import App, close_menu, number
from tests.browser.player_host import PHONE, Played

SPEED, DISTANCE = example("Stopping distance").table.columns.values()
# What the board shows at each step of each lesson. The captions quote these numbers, rounded.
SHOWN = (
    (["39.96"], ["15.69"], ["1.667 + 0.635", "6.4221"]),
    (["94.824"], ["0.3891"], ["0.4714", "13.014"], ["39.704", "6.4221", "83.8%"]),
    (["0.6352"], ["0.6173"], ["0.1356"]),
    (["0.5001", "0.6665"], ["0.5·x2", "0.6662"], ["0.4997", "0.6663"], ["0.4999", "0.6667"]),
    (["5.09"], ["hidden"], ["2.45"], ["0.9333 + 0.55", "0.9891"]),
    (["0.9353"], ["0.9480"], ["8117.9"], ["0.3393"]),
    (["0.09996"], ["42.98", "20.58·"], ["bump₄"], ["sin₁"]),
    (["0.1748"], ["1.0000", "72.4"], ["0.394", "1.14"]),
    (["1 of 1"], ["3.932", "No sample"], ["95 of 100", "by ±0.4;"], ["95 of 100"]),
    (["94.151", "2.984"], ["1.897"], ["94.151"], ["At the best fit"]),
    (["1.1215", "0.9473"], ["Your guess"], ["hidden"], ["0.935 to 1.308"]),
)


def board(app):
    return app.page.locator(".lsviz-board")


def total(app, name):
    return app.page.locator(f'[data-total="{name}"] td').last


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def press(app, name):
    app.page.get_by_role("button", name=name, exact=True).click()


def teach(app, *layers):
    for name in ("Teach", *layers):
        app.click(name)


def test_every_lesson_runs_to_its_end_and_the_users_work_comes_back(app):
    app.example("Old Faithful")
    own = app.region("equation").inner_text()
    app.click("Learn")
    press(app, "1. Guess the line")
    for lesson, steps in zip(LESSONS, SHOWN, strict=True):
        scenes = lesson.scenes()
        for scene, numbers in zip(scenes, steps, strict=True):
            expect(app.page.locator(".lsviz-caption")).to_contain_text(scene.name)
            for text in numbers:
                expect(board(app)).to_contain_text(text)
            if scene is not scenes[-1]:
                press(app, "Next")
        if lesson.tab == "Working":
            expect(app.page.get_by_role("tabpanel", name="Working")).to_contain_text("16.6")
        if lesson is not LESSONS[-1]:
            press(app, "Next lesson")
    app.click("Fit")
    expect(app.region("equation")).to_have_text(own)
    app.click("Undo")
    expect(app.region("equation")).to_contain_text("speed")


def test_a_reload_during_a_lesson_brings_back_the_step_and_the_users_work(app):
    app.example("Old Faithful")
    for name in ("Learn", "2. Why squares?", "Next"):
        app.click(name)
    app.click("Present").reload()
    expect(app.page.get_by_role("button", name="Leave")).to_be_visible()
    expect(app.page.locator(".lsviz-place")).to_have_text("2 of 4")
    expect(app.page.get_by_role("button", name="Scenes")).to_have_count(0)
    app.settle().click("Leave").click("Fit")
    expect(app.region("equation")).to_contain_text("eruption")


def test_guessing_a_hidden_line(app):
    teach(app, "Hide the best fit", "Your guess", "Squares", "The error landscape")
    slope, intercept = np.polyfit(SPEED, DISTANCE, 1)
    best = np.sum((DISTANCE - intercept - slope * SPEED) ** 2)
    for tab in ("Predict", "Compare", "Check", "Working", "Table"):
        app.page.get_by_role("tab", name=tab).click()
        app.settle()
        page = app.page.locator("body").text_content()
        assert not re.search(r"3\.93|17\.5[78]|0\.651|0\.80[67]|15\.4|11,?35[34]", page)
    expect(app.page.locator('[data-lsviz="curve"], [data-lsviz="lowest"]')).to_have_count(0)

    before = total(app, "your guess").inner_text()
    x, y = centre(app.page.locator('[data-handle="curve/1"]'))
    app.drag((x, y), (x, y - 80), release=False)
    expect(total(app, "your guess")).not_to_have_text(before)
    app.page.mouse.up()
    app.settle()
    b, m = (float(app.page.get_by_label(f"{name}, typed").input_value()) for name in ("intercept", "slope"))
    assert m > 0
    mine = np.sum((DISTANCE - b - m * SPEED) ** 2)
    assert number(total(app, "your guess").inner_text()) == pytest.approx(mine, rel=1e-4)

    press(app, "Reveal the best fit")
    expect(total(app, "best fit")).to_have_text(f"{best:,.0f}")
    app.settle()
    app.drag(
        centre(app.page.locator('[data-handle="landscape"]')),
        centre(app.page.locator('[data-lsviz="lowest"]')),
    )
    assert number(total(app, "your guess").inner_text()) == pytest.approx(best, rel=0.02)


def test_squares_are_square_in_pixels(app):
    teach(app, "Squares")
    # Each is measured by the browser, as a path of its own.
    sides = app.page.locator('[data-lsviz="squares"]').evaluate(
        """all => all.getAttribute("d").split("z").slice(0, -1).map((d) => {
            const one = all.parentNode.appendChild(all.cloneNode());
            one.setAttribute("d", d + "z");
            const { width, height } = one.getBoundingClientRect();
            one.remove();
            return [width, height];
        })"""
    )
    widths, heights = np.transpose(sides)
    residuals = DISTANCE - np.polyval(np.polyfit(SPEED, DISTANCE, 1), SPEED)
    pixels_in_a_foot = (app.pixel(10, 0)[1] - app.pixel(10, 100)[1]) / 100
    assert widths == pytest.approx(heights, abs=0.2)
    assert heights == pytest.approx(np.abs(residuals) * pixels_in_a_foot, abs=0.3)


def test_a_slider_is_live_and_a_played_walk_is_one_step_of_undo(app):
    app.click("Learn").click("10. When there is no formula")
    for place in ("2 of 4", "3 of 4"):
        app.click("Next")
        expect(app.page.get_by_text(place)).to_be_visible()
    expect(app.page.get_by_role("slider", name="steps downhill")).to_be_visible()
    slider = app.page.get_by_role("slider", name="w", exact=True)
    slider.hover()
    x, y = centre(slider)
    app.drag((x, y), (x + 40, y), release=False)
    expect(total(app, "your guess")).not_to_have_text("94.151")
    app.page.mouse.up()
    app.settle().click("Undo")
    expect(total(app, "your guess")).to_have_text("94.151")

    press(app, "Play")
    expect(board(app)).to_contain_text("Stuck after")
    expect(board(app)).to_contain_text("51.416")
    expect(app.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    app.settle().click("Undo")
    expect(app.page.locator('[data-lsviz="footprint"]')).to_have_count(0)
    expect(app.page.get_by_label("steps downhill, typed")).to_have_value("0")


def test_a_hundred_samples_build_up_and_can_be_drawn_again(app):
    teach(app, "Another sample")
    press(app, "Draw one")
    expect(board(app)).to_contain_text("This sample gives")
    press(app, "Draw a hundred")
    expect(board(app)).to_contain_text("95 of 100")
    assert app.page.locator('[data-lsviz="missed"]').get_attribute("d").count("M") == 5
    press(app, "Start again")
    expect(board(app)).to_contain_text("No sample")
    app.settle().click("Shuffled")
    press(app, "Draw one")
    expect(board(app)).to_contain_text("0 of 1")


def test_a_link_opened_during_a_lesson_joins_the_users_own_work(app):
    app.click("Learn").click("1. Guess the line")
    app.page.evaluate("text => location.hash = text", storage.to_fragment(example("Old Faithful")))
    expect(app.region("equation")).to_contain_text("eruption")
    expect(app.page.get_by_text("Teach", exact=True)).to_be_visible()
    app.settle().click("Undo")
    expect(app.region("equation")).to_contain_text("speed")


def test_a_lessons_link_opens_on_its_first_step_and_present_has_its_controls(app):
    app.click("Learn").click("9. How sure is the slope?").click("Next").click("Share")
    link = app.page.get_by_role("button", name="Copy link").get_attribute("value")
    close_menu(app).click("Fit").page.evaluate("text => location.hash = text", link.partition("#")[2])
    expect(app.page.locator(".st-key-lesson .lsviz-caption")).to_contain_text("fifty other cars")
    app.settle().click("Present").type("Points, N", "200").click("Start again").click("Teach")
    expect(board(app)).to_contain_text("No sample")
    expect(app.page.get_by_text("Hide the notes")).to_be_visible()


def test_a_playing_slider_leaves_the_next_step_alone(app):
    app.click("Learn").click("9. How sure is the slope?").click("Present")
    press(app, "Draw a hundred")
    app.page.keyboard.press("PageDown")
    expect(app.page.locator(".lsviz-place")).to_have_text("2 of 4")
    expect(board(app.settle())).to_contain_text("No sample")
    app.click("Leave")
    press(app, "Draw a hundred")
    app.page.get_by_role("button", name="Next", exact=True).click()
    expect(board(app.settle())).to_contain_text("95 of 100")


def test_a_guess_is_steered_and_revealed_in_present_mode(app):
    app.click("Learn").click("1. Guess the line").click("Present").type("slope, typed", "1")
    expect(app.region("equation")).to_contain_text("5 + 1·x")
    expect(app.page.locator('[data-score="S"] dd')).to_have_text(total(app, "your guess").inner_text())
    press(app, "Reveal the best fit")
    expect(total(app, "best fit")).to_have_text("6.4221")


def test_on_a_phone_a_lesson_is_in_the_main_column(visit):
    app = visit(viewport={"width": 390, "height": 844}).click("Learn").click("1. Guess the line")
    main = app.page.get_by_test_id("stMain")
    for part in (main.locator(".lsviz-caption"), main.get_by_role("slider", name="slope")):
        expect(part).to_be_in_viewport()


def test_on_a_phone_scrolling_leaves_the_samples_coming_and_a_tap_pauses_them(browser):
    context = browser.new_context(**PHONE)
    sampling = Sampling(on=True, kind="bootstrap")
    document = changed(example("Stopping distance"), "view.layers.sampling", sampling)
    page = Played(context.new_page(), player := Player(document)).page
    finger, count = context.new_cdp_session(page), page.get_by_label("samples, typed")
    page.clock.install()
    page.clock.pause_at(time.time() + 60)
    page.get_by_role("button", name="Draw a thousand").tap()
    for kind, heights in (("Start", [400]), ("Move", [340]), ("Move", [250]), ("End", [])):
        touches = [{"x": 200, "y": y} for y in heights]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    page.clock.run_for(500)
    expect(count).to_have_value("110")
    page.locator(".lsviz-levers span", has_text="samples").tap()
    page.clock.run_for(500)
    expect(count).to_have_value("110")
    page.clock.resume()
    expect(page.get_by_role("button", name="Draw a thousand")).to_be_visible()
    expect(page.locator('[data-layer="interval"]')).to_contain_text("The middle 95%")
    count.fill("1000")
    count.blur()
    App(page).until(lambda: player.document.view.layers.sampling.drawn == 1_000)
    page.get_by_role("button", name="Draw one").tap()
    expect(page.locator('[data-layer="scatter"]')).to_contain_text("The latest 1,000")
    context.close()
