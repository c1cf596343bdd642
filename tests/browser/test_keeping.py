"""Work outlives a reload and the server, travels as a link or a file, and stays its owner's."""

import re

from playwright.sync_api import expect

from lsviz.documents import storage
from lsviz.examples import FIRST
from tests.browser.driver import ROOT, App, Server, close_menu


def edit(app):
    app.drag(app.pixel(24, 120), app.pixel(10, 100))
    app.click("Polynomial")
    return app.coefficients()


def second_tab(app, url):
    return App(app.page.context.new_page()).open(url)


def test_a_reload_brings_the_work_back_to_its_owner_alone(visit):
    app = visit()
    edited = edit(app)
    assert app.reload().coefficients() == edited
    expect(app.region("alterations")).to_contain_text("1 edited")
    assert visit().coefficients()["slope"] == 3.9324


def test_work_outlives_the_server(visit):
    server = Server()
    with server:
        app = visit(server.url)
        edited = edit(app)
    with server:
        expect(app.page.get_by_role("button", name="Share")).to_be_enabled(timeout=90_000)
        expect(app.page.get_by_role("button", name="Undo")).to_be_disabled()  # A new session.
        assert app.settle().coefficients() == edited
        app.drag(app.pixel(14, 80), app.pixel(14, 110), release=False)
        app.until(lambda: app.coefficients() != edited)
        app.page.mouse.up()
        expect(app.settle().region("alterations")).to_contain_text("2 edited")


def test_two_tabs_keep_their_own_work_until_start_over(app, server):
    edited = edit(app)
    other = second_tab(app, server.url)
    assert other.coefficients() == edited
    smooth = other.click("Smooth").coefficients()
    assert app.reload().coefficients() == edited
    assert other.reload().coefficients() == smooth
    other.click("Share").click("Start over").click("Clear it and start over")
    assert second_tab(app, server.url).coefficients()["slope"] == 3.9324


def test_a_link_and_a_file_open_the_same_work(visit):
    app = visit()
    edited = edit(app)
    app.click("Share")
    expect(app.page.get_by_text("works on this computer only")).to_be_visible()
    link = app.page.get_by_role("button", name="Copy link").get_attribute("value")
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name=".lsviz").click()
    assert visit(link).coefficients() == edited

    other = visit(link[:-20])
    expect(other.page.locator(".lsviz-message")).to_contain_text("cut off")
    assert other.upload("work.lsviz", download.value.path().read_bytes()).coefficients() == edited


def test_a_file_on_the_command_line_leaves_earlier_work_one_click_away(visit, tmp_path):
    (tmp_path / "run.csv").write_text("t,d\n1,3\n2,5\n3,7\n")
    with Server(tmp_path / "run.csv") as server:
        app = visit(server.url)
        assert app.coefficients() == {"intercept": 1, "slope": 2}
        app.example("Stopping distance")
        edited = edit(app)
        other = second_tab(app, server.url)
        assert other.coefficients() == {"intercept": 1, "slope": 2}
        other.page.locator(".lsviz-kept button").first.click()
        other.until(lambda: other.coefficients() == edited)


def test_opening_a_file_again_leaves_the_work_on_it_within_reach(app):
    rows = "t,d\n1,3\n2,5\n3,8\n4,9\n"
    curved = app.upload("run.csv", rows).click("Polynomial").coefficients()
    again = app.reload().upload("run.csv", rows + "5,20\n").reload().coefficients()
    assert again != curved and again.keys() == curved.keys()
    app.click("Earlier work").page.locator(".lsviz-kept button").first.click()
    app.until(lambda: app.coefficients() == curved)


def test_controls_that_load_late_do_not_reset_the_work(app):
    """On a slow network, a control first appears after several reruns."""
    edited = edit(app)
    held = []
    app.page.route(re.compile("Multiselect|Selectbox|Slider"), lambda route: held.append(route))
    app.reload().click("Check")
    for route in held:
        route.continue_()
    expect(app.page.get_by_role("slider", name="Degree")).to_have_value("2")
    assert app.click("Table").coefficients() == edited


def earlier_work(app):
    return sorted(text.split(" · ")[0] for text in app.page.locator(".lsviz-kept button").all_text_contents())


def test_undo_between_two_files_does_not_crowd_out_earlier_work(app):
    for name in ("thesis.csv", "a.csv", "b.csv"):
        app.upload(name, "t,d\n1,3\n2,5\n3,8\n")
    for _ in range(2):
        app.click("Undo").click("Redo")
    assert earlier_work(app.reload()) == ["a.csv", "thesis.csv"]


def test_an_example_chosen_afresh_leaves_the_edited_one_within_reach(app):
    edited = edit(app)
    app.example("Old Faithful").example("Stopping distance")
    app.click("Earlier work").page.locator(".lsviz-kept button").first.click()
    app.until(lambda: app.coefficients() == edited)


def test_start_over_clears_once_even_from_a_lesson(app, server):
    app.upload("private.csv", "t,d\n1,3\n2,5\n3,8\n").click("Learn").click("1. Guess the line")
    close_menu(app.click("Share").click("Start over").click("Clear it and start over"))
    other = second_tab(app, server.url)
    assert (other.score("n"), earlier_work(other)) == (50, [])
    other.upload("thesis.csv", "t,d\n1,3\n2,5\n3,8\n")
    app.click("Learn").click("1. Guess the line")
    assert other.reload().score("n") == 3


def test_after_a_restart_the_board_follows_and_a_lessons_edit_stays_out_of_the_work(visit):
    server = Server()
    with server:
        idle, untouched, learner = (visit(server.url) for _ in range(3))
        idle.click("Zoom").click("+")
        edit(learner)
        learner.click("Learn").click("1. Guess the line").click("Next")
    for app in (untouched, learner):
        app.page.get_by_label("Delete row 2", exact=True).dispatch_event("click")
    with server:
        for app in (idle, learner):
            expect(app.page.get_by_role("button", name="Share")).to_be_enabled(timeout=90_000)
        assert idle.settle().example("Old Faithful").score("n") == 272
        untouched.until(lambda: untouched.score("n") == 49)
        learner.until(lambda: 2 not in learner.points())
        expect(learner.settle().page.locator(".st-key-lesson .lsviz-place")).to_have_text("2 of 3")
        expect(learner.settle().click("Fit").region("alterations").locator("span")).to_have_text("1 edited")


def test_an_edit_outlives_the_server_and_a_reload_before_it_was_answered(visit):
    server = Server()
    with server:
        app = visit(server.url).type("distance (ft), row 1", "50")
        server.process.suspend()
        app.cell("distance (ft)", 2).fill("60")
        app.page.get_by_role("radio", name="Polynomial").click()
        app.page.goto("about:blank")
    with server:
        app.page.go_back()
        points = app.settle().points()
        assert (points[1], points[2], len(app.coefficients())) == ((4, 50), (4, 60), 3)


def test_readings_of_one_file_share_one_entry(app):
    app.upload("thesis.csv", "t,d\n1,3\n2,5\n3,8\n").click("Polynomial")
    app.upload("run.csv", "t,d\n" + "".join(f"{row},{row % 7}\n" for row in range(30)))
    app.click("Change how it was read")
    for line in range(8, 30):
        app.type("Cells", f"A1:B{line}")
    assert app.score("n") == 28 and earlier_work(app) == ["thesis.csv"]


def test_predictions_and_each_kinds_last_model_come_back_in_a_new_tab(app, server):
    app.click("Formula").type("Formula", "y = a*x^b").click("Line").click("Predict")
    app.page.get_by_placeholder("Such as").fill("31")
    app.click("Predict y")
    other = second_tab(app, server.url).click("Formula").click("Predict")
    expect(other.page.get_by_label("Formula", exact=True)).to_have_value("y = a*x^b")
    expect(other.page.get_by_placeholder("Such as")).to_have_value("31")


def test_work_that_version_1_kept_in_the_browser_opens(visit, server):
    app = visit()
    app.page.evaluate(
        """text => new Promise(done => {
            indexedDB.open("lsviz", 1).onsuccess = ({ target: { result } }) => {
                const stores = result.transaction(["entries", "documents"], "readwrite");
                stores.objectStore("entries").put({ id: "1-2-3", name: "run.csv · y against x", saved: 1 });
                stores.objectStore("documents").put(text, "1-2-3");
                stores.oncomplete = done;
            };
        })""",
        (ROOT / "tests" / "data" / "saved" / "version-1.lsviz").read_text(encoding="utf-8"),
    )
    alterations = second_tab(app, server.url).region("alterations")
    expect(alterations).to_contain_text("1 edited, 1 added, 1 deleted, 1 left out")


def test_a_link_holds_no_table_that_the_sender_cannot_see(app):
    close_menu(app.click("Scenes").click("Keep this view"))
    app.upload("salaries.csv", "age,pay\n30,51\n40,62\n50,78\n")
    close_menu(app.click("Scenes").click("1. Scene 1")).click("Share")
    link = app.page.get_by_role("button", name="Copy link").get_attribute("value")
    sent = storage.from_fragment(link.partition("#")[2])
    assert [table.name for table in sent.tables()] == [FIRST]
