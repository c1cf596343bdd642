"""Gestures on the board, each checked against NumPy's fit of the points that it leaves."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driver import MAIN, App

CARS = {"intercept": -17.579, "slope": 3.9324}


def assert_fits(app, without=()):
    x, y = np.array([point for row, point in app.points().items() if row not in without]).T
    assert list(app.coefficients().values()) == pytest.approx(np.polyfit(x, y, 1)[::-1], rel=1e-4)
    assert app.score("n") == len(x)


def ranges(app):
    return app.page.eval_on_selector(MAIN, "div => [div.layout.xaxis.range, div.layout.yaxis.range]")


def test_all_follows_a_held_point_and_undo_takes_it_back(app):
    curve, axes = app.curve(), ranges(app)
    app.drag(app.pixel(24, 120), app.pixel(10, 100), release=False)
    app.until(lambda: abs(float(app.cell("speed (mph)", 49).input_value()) - 10) < 0.2)
    held = app.coefficients()
    assert held != CARS and app.curve() != curve and app.score("R²") < 0.6
    app.page.mouse.up()
    app.settle()
    assert app.points()[49] == pytest.approx((10, 100), abs=0.5)
    assert app.coefficients() == held and ranges(app) == axes
    assert_fits(app)
    expect(app.region("alterations")).to_contain_text("1 edited")
    assert app.click("Undo").coefficients() == CARS
    app.page.keyboard.press("Control+Shift+z")
    assert app.settle().coefficients() == held


def test_add_leave_out_delete_and_restore(app):
    mouse = app.page.mouse
    mouse.click(*app.pixel(6, 100))
    assert len(app.settle().points()) == 50, "a stray click adds nothing"
    app.click("Add")
    mouse.click(*app.pixel(6, 100))
    assert app.settle().points()[51] == pytest.approx((6, 100), abs=0.5)
    assert_fits(app)

    app.click("Move")
    mouse.click(*app.pixel(24, 120))
    app.click("Leave out")
    assert_fits(app, without=[49])
    assert app.page.eval_on_selector(MAIN, "div => div.data[0].marker.symbol[48]") == "circle-open"

    app.drag(app.pixel(3, 30), app.pixel(7.5, -3))
    app.click("Delete")
    assert set(range(1, 52)) - set(app.points()) == {1, 2, 3, 4}
    assert_fits(app, without=[49])
    expect(app.region("alterations")).to_contain_text("1 added, 4 deleted, 1 left out")
    assert len(app.click("Undo").points()) == 51
    assert app.click("Restore original").coefficients() == CARS
    expect(app.region("alterations")).to_be_empty()


def test_no_click_is_lost_however_fast(app):
    app.click("Blank")
    wanted = [(x / 2, 1 + (x * 7 % 9)) for x in range(20)]
    for place in [app.pixel(*point) for point in wanted]:
        app.page.mouse.click(*place)
    assert np.array(list(app.settle().points().values())) == pytest.approx(np.array(wanted), abs=0.05)
    assert_fits(app)

    app.click("Start afresh").type("Column names", "period").type("in steps of", "0,5")
    app.cell("period", 1).click()
    app.page.keyboard.type("3\n4\n5\n")
    assert app.settle().points() == {1: (1, 3), 2: (1.5, 4), 3: (2, 5)}


def test_text_in_a_number_column_is_refused_by_row(app):
    app.cell("distance (ft)", 3).fill("four")
    app.page.keyboard.press("Enter")
    expect(app.page.locator(".lsviz-message")).to_contain_text("Row 3, distance")
    expect(app.cell("distance (ft)", 3)).to_have_value("4")


def test_zooming_edits_nothing_and_survives_an_edit(app):
    whole = ranges(app)
    app.click("Zoom").click("+")
    app.drag(app.pixel(14, 80), app.pixel(15, 70))
    zoomed = ranges(app)
    assert zoomed != whole and app.coefficients() == CARS
    app.click("Move")
    app.drag(app.pixel(14, 80), app.pixel(14, 90))
    assert app.points()[23] == (14, pytest.approx(90, abs=0.5))
    assert np.array(ranges(app)) == pytest.approx(np.array(zoomed))
    assert ranges(app.click("Show all")) == whole


def test_a_finger_drags_a_point_on_a_phone(visit):
    app = visit(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    screen = app.page.context.new_cdp_session(app.page)
    x, y = app.pixel(24, 120)
    for kind, dy in (("touchStart", 0), ("touchMove", 20), ("touchMove", 40), ("touchMove", 60)):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y + dy}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert app.settle().points()[49][1] < 100
    assert_fits(app)


def test_without_the_socket_the_fit_follows_on_release(browser, server):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.route_web_socket("**/previews", lambda socket: None)
    app = App(page).open(server.url)
    app.drag(app.pixel(24, 120), app.pixel(10, 100))
    assert app.coefficients() != CARS
    assert_fits(app)
    page.close()


def test_hovering_shows_the_row_and_the_fit_without_it(app):
    app.page.mouse.move(*app.pixel(24, 120), steps=3)
    expect(app.page.locator(".hovertext")).to_contain_text("Row 49")
    expect(app.page.locator('[data-lsviz="faint"]')).to_have_count(1)
    app.page.mouse.move(*app.pixel(6, 100))
    expect(app.page.locator('[data-lsviz="faint"]')).to_have_count(0)
    assert app.coefficients() == CARS


def test_undo_faster_than_the_page_can_follow(app):
    app.click("Polynomial").click("Smooth").example("Old Faithful").click("Blank")
    app.page.evaluate("document.activeElement.blur()")
    for _ in range(4):
        app.page.keyboard.press("Control+z")
        app.page.wait_for_timeout(15)
    assert app.settle().click("Check").coefficients() == CARS
    expect(app.page.get_by_role("button", name="Undo")).to_be_disabled()


def test_the_text_of_a_long_model_catches_up_with_a_resting_hand(app):
    app.click("Polynomial").type("Degree, typed", "13")
    before = app.coefficients()
    app.drag(app.pixel(14, 80), app.pixel(14, 110), release=False)
    app.page.wait_for_timeout(1500)
    resting = app.coefficients()
    app.page.mouse.up()
    assert app.settle().coefficients() == pytest.approx(resting, rel=1e-3) and resting != before
