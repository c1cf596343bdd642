"""What a browser may do unasked: end full screen, refuse the clipboard, close the database, leave a label."""

from playwright.sync_api import expect

from lsviz.documents import storage
from tests.browser.driver import App, close_menu, kept_work, launch


def fill_screen(app):
    app.click("Present").page.wait_for_function("document.fullscreenElement")


def end_full_screen(app):
    """As Esc does, which the page is then not told of, and as an iPad does to show its keyboard."""
    app.page.evaluate("document.exitFullscreen().then(() => new Promise(requestAnimationFrame))")
    return app.settle()


def test_present_outlasts_an_end_of_full_screen_that_was_not_meant_for_it(app):
    page, leave = app.page, app.page.get_by_role("button", name="Leave")
    fill_screen(app)
    app.click("Labels").page.get_by_label("Title", exact=True).focus()
    end_full_screen(app).type("Title", "Brakes")
    expect(close_menu(app).page.locator(".lsviz-title")).to_have_text("Brakes")
    app.click("Model").click("Polynomial")
    close_menu(app).page.get_by_role("slider").press("Escape")
    expect(leave).to_be_hidden()

    fill_screen(app.settle())
    before = app.coefficients()
    app.drag(app.pixel(24, 120), app.pixel(24, 20), release=False)
    app.until(lambda: app.coefficients() != before)
    end_full_screen(app).page.mouse.up()
    assert app.settle().coefficients() == before
    page.keyboard.press("p")
    expect(leave).to_be_hidden()

    fill_screen(app.settle())
    end_full_screen(app)
    expect(leave).to_be_hidden()


def test_a_refused_copy_is_reported_and_a_closed_database_reopened(visit, server):
    app = visit(permissions=["clipboard-read", "clipboard-write"]).click("Predict")
    page = app.page
    page.evaluate(
        "window.clipboard = navigator.clipboard; delete Navigator.prototype.clipboard"
    )  # Plain http.
    page.evaluate("void (document.execCommand = () => false)")
    expect(app.click("Copy as text").page.get_by_text("Nothing was copied")).to_be_visible()
    page.evaluate("delete document.execCommand")
    expect(app.click("Copy as text").page.get_by_text("Nothing was copied")).to_be_hidden()
    assert page.evaluate("clipboard.readText()").startswith("distance = ")

    closing = {"origin": server.url, "storageTypes": "indexeddb"}
    page.context.new_cdp_session(page).send("Storage.clearDataForOrigin", closing)
    app.click("Options").click("Log x axis")
    assert storage.loads(kept_work(app)).view.log_x


def test_the_label_of_a_tapped_point_goes_when_the_chart_changes(playwright, server):
    with launch(playwright) as whole:  # The headless shell always has a mouse, which takes the hover back.
        app = App(whole.new_page(has_touch=True)).open(server.url)
        app.page.touchscreen.tap(*app.pixel(24, 120))
        label = app.page.locator(".lsviz-hero .hovertext")
        expect(label).to_contain_text("Row 49")
        app.page.keyboard.press("Delete")
        expect(label).to_have_count(0)
