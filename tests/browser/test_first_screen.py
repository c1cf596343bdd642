"""What must be in sight: a newcomer's way in, the chart while one types, and what a control has done."""

import pytest
from playwright.sync_api import expect

from lsviz.documents import storage
from lsviz.examples import example
from tests.browser.driver import MAIN

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
UNCOVERED = """part => {
    const {left, top, width, height} = part.getBoundingClientRect();
    const frame = part.closest(".lsviz-plot") ?? part;
    const at = down => document.elementFromPoint(left + 0.7 * width, top + down * height);
    return frame.contains(at(0.1)) && frame.contains(at(0.9));
}"""


def in_sight(app, *parts):
    for part in parts:
        expect(part).to_be_in_viewport(ratio=0.98)
        app.until(lambda part=part: part.evaluate(UNCOVERED))


def type_rows(app, cell, keys):
    """The table must stay where it is, and the chart, the equation and the cell in hand must all show."""
    page, equation = app.page, app.region("equation")
    cell.click()
    expect(page.locator(".lsviz-board")).to_have_attribute("data-held", "")
    table, before = page.locator(".lsviz-table"), equation.inner_text()
    top = table.bounding_box()["y"]
    for key in keys:
        page.keyboard.press({"\t": "Tab", "\n": "Enter"}.get(key, key))
    expect(equation).not_to_have_text(before)
    in_sight(app.settle(), equation, page.locator(MAIN), table.locator(":focus"))
    assert table.bounding_box()["y"] == pytest.approx(top, abs=1)


def test_a_newcomer_is_shown_the_way_and_sees_what_their_typing_and_switches_do(app):
    page = app.page
    welcome = page.get_by_text("This is an example")
    in_sight(app, page.locator(".lsviz-welcome"), app.cell("distance (ft)", 10))
    place = page.locator(".lsviz-table").bounding_box()
    app.drag(app.pixel(24, 120), app.pixel(5, 110), release=False)
    expect(app.cell("distance (ft)", 49)).not_to_have_value("120")
    assert page.locator(".lsviz-table").bounding_box() == place
    page.keyboard.press("Escape")
    page.mouse.up()
    type_rows(app, app.cell("distance (ft)", 40), "\n200\n")

    app.click("Teach").click("Squares").click("The error landscape").click("Another sample")
    in_sight(app, page.locator('[data-chart="samples"]'), page.get_by_text("No sample has been drawn"))
    in_sight(app, page.get_by_role("button", name="Draw one"))
    type_rows(app, app.cell("distance (ft)", 20), "\n90\n")

    page.get_by_role("tab", name="Predict").click()  # Teach has a question of that name.
    app.settle().click("Blank")
    expect(welcome).to_have_count(0)
    in_sight(app, page.get_by_role("button", name="Present"), app.cell("x", 1))
    type_rows(app, app.cell("x", 1), "".join(f"{x}\t{x * x}\n" for x in range(15)))
    last_note = app.region("notes").locator(".lsviz-note").last
    page.keyboard.press("Escape")
    in_sight(app, last_note)


def test_the_results_and_the_residuals_of_the_examples_need_no_scrolling(app):
    hidden = "part => [part.scrollWidth - part.clientWidth, part.scrollHeight - part.clientHeight]"
    cut = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth).length"
    for name in ("Cherry trees", "US population", "Puromycin", "Planets", "Interference filter"):
        in_sight(
            app.example(name), app.region("meaning"), app.page.get_by_role("columnheader", name="residual")
        )
        assert app.page.locator(".lsviz-aside").evaluate(hidden) == [0, 0]
        assert app.page.locator(".lsviz-table").evaluate(hidden)[0] == 0
        assert not app.page.locator(".lsviz-table :is(input, .result)").evaluate_all(cut)


def test_a_fraction_is_legible_on_a_phone_and_the_residuals_are_in_sight(visit, server):
    app = visit(f"{server.url}/#{storage.to_fragment(example('Puromycin'))}", **PHONE)
    assert app.region("equation").evaluate("part => parseFloat(getComputedStyle(part).fontSize)") >= 16
    table = app.page.locator(".lsviz-table")
    app.until(lambda: table.evaluate("part => part.scrollWidth == part.clientWidth"))


def test_a_phone_shows_the_chart_above_the_table_and_mistakes_in_the_drawer(visit):
    app = visit(**PHONE)
    page = app.page
    type_rows(app, app.cell("distance (ft)", 40), "\n200\n")
    page.set_viewport_size({"width": 390, "height": 480})  # As when a keyboard opens.
    in_sight(app, app.region("equation"), page.locator(MAIN), page.locator(".lsviz-table :focus"))
    page.set_viewport_size(PHONE["viewport"])

    page.get_by_test_id("stExpandSidebarButton").tap()
    app.click("Formula").type("Formula", "y = a x + (b")
    problem = page.get_by_test_id("stSidebar").get_by_role("alert")
    expect(problem).to_have_text(app.region("equation").text_content())
    in_sight(app, problem)
    app.click("Options").click("Teach").click("Hide the notes")
    in_sight(app, problem)
