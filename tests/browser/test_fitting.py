"""Opening data and choosing a model."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driver import MAIN, ROOT

EXAMPLES = ROOT / "lsviz" / "examples"


def test_uploaded_cars(app):
    app.click("Blank")
    app.upload("cars.csv", (EXAMPLES / "cars.csv").read_bytes())
    assert app.coefficients() == {"intercept": -17.579, "slope": 3.9324}
    assert (app.score("R²"), app.score("n")) == (0.6511, 50)


def test_trees_as_a_plane_that_is_turned_and_dragged(app):
    app.upload("trees.csv", (EXAMPLES / "trees.csv").read_bytes())
    app.choose("y, the value to explain", "volume")
    app.choose("x, what it depends on", "height")
    assert app.coefficients() == {"intercept": -57.988, "girth": 4.7082, "height": 0.33925}

    def rests_at(place):
        app.until(lambda: app.in_space(31) == pytest.approx(place, abs=1.5))

    # A drag beside the points turns the view, and one on a point lifts it, unless Esc calls that off.
    box, unturned = app.page.locator('[data-chart="surface"]').bounding_box(), app.in_space(31)
    app.drag((box["x"] + 90, box["y"] + 10), (box["x"] + 10, box["y"] + 30))
    app.until(lambda: abs(app.in_space(31)[0] - unturned[0]) > 30)
    app.page.wait_for_timeout(300)
    x, y = app.in_space(31)
    app.drag((x, y), (x + 20, y + 90), release=False)
    app.until(
        lambda: app.coefficients()["girth"] != 4.7082 and app.page.locator('[data-lsviz="sheet"]').count()
    )
    app.page.keyboard.press("Escape")
    app.page.mouse.up()
    assert app.settle().coefficients()["girth"] == 4.7082
    app.drag((x, y), (x + 20, y + 90))
    rests_at((x, y + 90))
    assert app.click("Undo").coefficients()["girth"] == 4.7082
    rests_at((x, y))

    app.drag(app.pixel(*app.points()[31]), app.pixel(12, 60))
    assert app.points()[31] == pytest.approx((12, 60), abs=0.5)
    rows = np.loadtxt(EXAMPLES / "trees.csv", delimiter=",", skiprows=1)
    rows[30] = [float(app.cell(name, 31).input_value()) for name in ("girth", "height", "volume")]
    expected = np.linalg.lstsq(np.column_stack([np.ones(31), rows[:, :2]]), rows[:, 2])[0]
    assert list(app.coefficients().values()) == pytest.approx(expected, rel=1e-4)


def test_worked_example_typed_at_full_speed(app):
    app.click("Blank")
    app.cell("x", 1).click()
    for x, y in (("0", "1"), ("2", "1.9"), ("4", "3.2")):
        for key in (*x, "Tab", *y, "Enter"):
            app.page.keyboard.press(key)
    app.settle()
    assert app.points() == {1: (0, 1), 2: (2, 1.9), 3: (4, 3.2)}
    assert app.coefficients() == {"intercept": 0.93333, "slope": 0.55}


def test_pasted_cells_with_a_gap(app):
    app.click("Paste")
    app.type("Cells from a spreadsheet", "t\td\n1\t2,5\n2\t\n3\t6,5\n4\t8,5\n")
    assert app.coefficients() == {"intercept": 0.5, "slope": 2}
    expect(app.region("footnote")).to_contain_text("1 row with a missing value")


def test_every_kind_of_model_draws_a_curve(app):
    curves = {app.curve()}
    for kind in ("Polynomial", "Curve", "Cycle", "Smooth"):
        app.click(kind)
        assert 0 < app.score("R²") < 1
        curves.add(app.curve())
    assert len(curves) == 5


def test_terms_and_their_coefficient_functions(app):
    x, y = np.array(list(app.points().values())).T
    app.click("Terms").click("x²").click("1")
    expected = np.linalg.lstsq(np.column_stack([x, x**2]), y)[0]
    assert list(app.coefficients().values()) == pytest.approx(expected, rel=1e-4)
    app.click("Coefficient functions").choose("Coefficient of x²", "α²")
    assert list(app.coefficients().values()) == pytest.approx([expected[0], expected[1] ** 0.5], rel=1e-4)
    expect(app.click("Working").page.get_by_text("The model, for a")).to_contain_text("nonlinear")


def test_a_mistyped_formula_is_pointed_at_and_loses_nothing(app):
    app.click("Formula").type("Formula", "y = a*(x + b")
    expect(app.page.locator(".lsviz-pointer mark")).to_have_text("(")
    assert len(app.points()) == 50
    app.type("Formula", "y = a x^b")
    expect(app.page.get_by_text("Read as distance = a·speed^b")).to_be_visible()


def test_log_of_zero_offers_to_leave_the_row_out(app):
    app.upload("zero.csv", "x,y\n0,1\n1,2\n2,2.7\n4,3.4\n8,4.1\n")
    app.click("Terms").click("log(x)")
    expect(app.region("equation")).to_contain_text("ow 1")
    app.click("Leave out this row")
    assert app.score("n") == 4


def test_a_file_that_is_no_table_leaves_the_work_open(app):
    app.upload("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    expect(app.page.locator(".lsviz-message")).to_be_visible()
    assert app.score("n") == 50


def test_an_ambiguous_file_gets_one_question_and_a_preview(app):
    app.upload("runs.txt", "time\tdistance\n1\t1,234\n2\t1,418\n3\t1,652\n4\t1,871\n")
    expect(app.page.get_by_role("alert").filter(has_text="1,234")).to_be_visible()
    expect(app.region("equation")).to_be_hidden()
    expect(app.click("Back to Stopping distance").region("equation")).to_be_visible()
    app.page.get_by_role("button", name="1234").click()
    assert app.settle().points()[1] == (1, 1234)
    app.click("Change how it was read").choose("Decimals are marked by", "A comma: 1,5")
    assert app.points()[1] == (1, 1.234)


def test_nothing_leaves_the_machine(browser, server):
    page = browser.new_page()
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(server.url)
    page.wait_for_selector('[data-lsviz="curve"]')
    assert page.eval_on_selector(MAIN, "div => div._context.showSendToCloud") is False
    assert [url for url in requested if server.url not in url] == []
    assert page.get_by_text("Deploy").count() == 0
    page.close()


def test_a_long_search_shows_progress_and_can_be_cancelled(app):
    x, y = np.arange(3000), np.random.default_rng(0).normal(size=3000)
    app.upload("noise.csv", "x,y\n" + "\n".join(map("{},{}".format, x / 7, y))).click("Formula")
    box = app.page.get_by_label("Formula", exact=True)
    box.fill("y = " + " + ".join(f"h{i}*exp(-((x - m{i})/w{i})^2)" for i in range(40)))
    box.press("Enter")
    expect(app.page.get_by_text("Searching for the best fit")).to_be_visible()
    app.page.get_by_role("button", name="Cancel").click()
    expect(app.region("equation")).to_contain_text("cancelled")
    assert app.click("Line").score("n") == 3000


def test_uncertainties_bring_error_bars_and_chi_squared(app):
    rows = "x,y,error\n1,10.2,0.1\n2,9.7,0.1\n3,10.9,0.2\n4,10.4,0.4\n5,11.3,0.4\n"
    app.upload("weighted.csv", rows)
    app.click("Options").click("Errors").choose("Uncertainty in y", "In a column")
    assert app.coefficients() == {"intercept": 9.7663, "slope": 0.18232}
    assert app.score("χ²") == 35.97
    assert app.page.locator('[data-lsviz="error"]').get_attribute("d").count("l") == 5
    expect(app.region("coefficients")).to_contain_text("0.071")
    app.click("Trust only their proportions")
    expect(app.region("coefficients")).to_contain_text("0.25")


def test_a_fixed_parameter_and_a_derived_quantity(app):
    app.click("Options").click("Parameters").type("Fix at", "0").type(
        "Work out from the parameters", "half = slope/2"
    )
    x, y = np.array(list(app.points().values())).T
    slope = x @ y / (x @ x)
    assert app.coefficients() == pytest.approx({"intercept": 0, "slope": slope, "half": slope / 2}, rel=1e-4)


def test_a_large_table_is_all_fitted_and_drawn_as_a_density(app):
    x, noise = np.random.default_rng(0).normal(size=(2, 30_000)).round(4)
    app.upload("large.csv", "x,y\n" + "\n".join(map("{},{}".format, x, x + noise)))
    assert list(app.coefficients().values()) == pytest.approx(np.polyfit(x, x + noise, 1)[::-1], rel=1e-4)
    assert app.score("n") == 30_000
    assert np.argmax(x + noise) + 1 in app.points() and len(app.points()) < 1000
    expect(app.region("footnote")).to_contain_text("density")


def test_a_rerun_does_not_wipe_what_is_being_typed(app):
    app.click("Options").click("Parameters")
    for label in ("At least", "Work out from the parameters"):
        box = app.page.get_by_label(label, exact=True).and_(app.page.locator("input, textarea"))
        box.fill("-12")
        app.page.get_by_role("button", name="Show all", include_hidden=True).dispatch_event("click")
        app.settle()
        expect(box).to_have_value("-12")


def polynomial_r_squared(degree):
    x, y = np.loadtxt(EXAMPLES / "cars.csv", delimiter=",", skiprows=1).T
    misses = y - np.polynomial.Polynomial.fit(x, y, degree)(x)
    return pytest.approx(1 - misses.var() / y.var(), abs=1e-4)


def test_the_curve_follows_the_degree_and_the_whole_slide_is_one_step_of_undo(app):
    app.click("Polynomial").page.get_by_role("slider", name="Degree").focus()
    for degree in (3, 4, 5):
        app.page.keyboard.down("ArrowRight")
        app.until(lambda degree=degree: app.score("R²") == polynomial_r_squared(degree))
    app.page.keyboard.up("ArrowRight")
    assert app.settle().click("Line").click("Polynomial").score("R²") == polynomial_r_squared(5)
    assert app.click("Undo").click("Undo").click("Undo").score("R²") == polynomial_r_squared(2)


def test_a_degree_that_cannot_be_is_refused(app):
    app.click("Polynomial").type("Degree, typed", "2.5")
    expect(app.page.locator(".lsviz-message")).to_contain_text("whole number from 0 to 20")
    expect(app.page.get_by_label("Degree, typed")).to_have_value("2")


def drop(app, contents):
    """`contents` is JavaScript, so that a large file need not pass through the driver."""
    carried = app.page.evaluate_handle(
        f"() => {{ const d = new DataTransfer(); d.items.add(new File({contents}, 'run.csv')); return d }}"
    )
    app.page.locator(".lsviz-hero").dispatch_event("drop", {"dataTransfer": carried})


def test_a_file_dropped_on_the_chart_opens_unless_it_is_too_large(app):
    before = app.coefficients()
    drop(app, "Array(201).fill(new Blob([new Uint8Array(2 ** 20)]))")
    expect(app.page.locator(".lsviz-message")).to_contain_text("more than 200 MB")
    assert app.coefficients() == before
    drop(app, repr(["t,d\n1,3\n2,5\n3,7\n"]))
    app.until(lambda: app.coefficients()["slope"] == 2)
    expect(app.page.locator(".lsviz-opening")).to_be_hidden()


def test_a_table_is_chosen_in_the_preview_by_mouse_finger_and_keys(visit):
    app = visit(has_touch=True)
    page = app.page

    def cell(address):
        line = page.get_by_role("row").filter(has=page.get_by_title(re.compile(f"on line {address[1:]}$")))
        return line.locator("td").nth(ord(address[0]) - ord("A"))

    def fitted():
        return app.settle().score("n"), app.coefficients()["slope"]

    notes = "".join(f"note {letter},,,,\n" for letter in "abcdefghijklmnopqrstuvwxyz")
    app.upload("notes.csv", f"t,d,,,\n1,3,,,\n2,6,,,\n{notes}").click("Try reading notes.csv another way")
    cell("A1").drag_to(cell("B3"))
    assert fitted() == (2, 3)
    app.click("Done")

    rows = "".join(f"{i},{2 * i},,{f'{i},{5 * i}' if i < 600 else ','}\n" for i in range(1000))
    app.settle().upload("two.csv", f"Report,,,,\nt,d,,load,stretch\n{rows}").click("Change how it was read")
    cell("D2").tap()
    cell("E602").tap()
    assert fitted() == (600, 5)
    expect(cell("E602")).to_have_attribute("aria-selected", "true")
    expect(cell("B602")).to_have_attribute("aria-selected", "false")

    for key in ("Enter", "Enter", "Home", "ArrowDown", "Control+ArrowLeft", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    for key in ("PageDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert fitted() == (10, 2)
    expect(page.get_by_label("Cells", exact=True)).to_have_value("A2:B12")

    page.get_by_title(re.compile("on line 3$")).click()
    assert fitted() == (9, 2)
    app.click("Back to automatic")
    page.get_by_label("t holds").select_option("text")
    assert app.settle().score("n") == 600
