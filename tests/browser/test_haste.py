"""What a quick user does before the server has answered comes out as it would for a slow one."""

import pytest
from playwright.sync_api import expect

from lsviz.documents import storage
from lsviz.documents.document import View
from lsviz.live import packing
from lsviz.live.runtime import quietly
from lsviz.player.locks import Locks
from tests.browser.driver import close_menu, download, kept_work
from tests.browser.proxy import Proxy
from tests.test_page_command import work_in

DISTANCE = "distance (ft)"


def test_typing_stays_in_its_row_when_one_above_goes(app, server):
    with server.paused():
        app.page.get_by_label("Delete row 1", exact=True).click()
        app.cell(DISTANCE, 3).fill("77")
    app.settle().page.keyboard.press("Enter")
    points = app.settle().points()
    assert (points[3], points[4]) == ((7, 77), (7, 22))


def test_undo_waits_for_the_cell_that_was_being_typed(app, server):
    app.type(f"{DISTANCE}, row 1", "50").cell(DISTANCE, 2).fill("60")
    with server.paused():
        app.page.get_by_role("button", name="Undo").click()
        app.page.wait_for_timeout(300)
    points = app.settle().points()
    assert (points[1], points[2]) == ((4, 50), (4, 10))


def test_a_refusal_is_seen_by_someone_who_types_on_and_only_once(app):
    app.cell(DISTANCE, 1).select_text()
    app.page.keyboard.type("1o\n5\n6\n")
    message = app.page.locator(".lsviz-message")
    expect(message).to_contain_text("Row 1")
    message.dispatch_event("click")
    assert app.click("Check").points()[3] == (7, 6) and message.is_hidden()


def test_a_drag_that_is_called_off_leaves_the_table_as_it_was(app):
    app.drag(app.pixel(4, 10), app.pixel(10, 100), release=False)
    expect(app.cell(DISTANCE, 2)).not_to_have_value("10")
    app.page.keyboard.press("Escape")
    app.page.mouse.up()
    expect(app.cell(DISTANCE, 2)).to_have_value("10")


def test_two_settings_of_a_model_changed_at_once_both_hold(app, server):
    degree = app.click("Polynomial").page.get_by_label("Degree, typed")
    with server.paused():
        degree.fill("5")
        app.page.get_by_role("combobox", name="Built from").click()
        app.page.get_by_role("option", name="Legendre").click()
    assert len(app.settle().coefficients()) == 6
    expect(app.page.get_by_role("combobox", name="Built from")).to_have_value("Legendre")


def test_a_search_that_is_typed_away_frees_its_worker(app, server):
    app.upload("noise.csv", "x,y\n" + "\n".join(f"{row / 7},{row**3 % 101}" for row in range(3000)))
    box = app.click("Formula").page.get_by_label("Formula", exact=True)
    line, peaks = box.input_value(), " + ".join(f"h{k}*exp(-((x - m{k})/w{k})^2)" for k in range(40))
    box.fill(f"y = {peaks}")
    box.press("Enter")
    expect(app.page.get_by_text("Searching for the best fit")).to_be_visible()
    box.fill(line)
    box.press("Enter")
    assert len(app.settle().coefficients()) == 2
    app.until(lambda: all(worker.cpu_percent(0.3) == 0 for worker in server.process.children()))


def test_a_section_never_hides_or_moves_a_control_that_it_has_drawn(app):
    app.page.evaluate("""() => {
        const section = document.querySelector(".st-key-options details");
        window.hidden = 0;
        const watch = () => {
            const inside = section.querySelector('[data-testid="stExpanderDetails"]').getBoundingClientRect();
            const below = inside.bottom - section.getBoundingClientRect().bottom;
            if (section.open) hidden = Math.max(hidden, below);
            requestAnimationFrame(watch);
        };
        watch();
    }""")
    expect(app.click("Options").page.get_by_text("Log y axis")).to_be_visible()
    assert app.page.evaluate("hidden") <= 0


@pytest.fixture
def link(server):
    with Proxy(server) as proxy:
        yield proxy


@pytest.fixture
def far(visit, link):
    """The page, with 300 ms each way once it has loaded."""
    app = visit(link.url)
    link.delay = lambda: 0.3
    return app


def test_ticks_and_undos_on_a_slow_link_all_count(far):
    far.click("Options")
    for label in ("Log x axis", "Log y axis", "t and p for each term", "Residual bars"):
        far.page.get_by_text(label).click()
        far.page.wait_for_timeout(400)
    assert storage.loads(kept_work(far.settle())).view == View(False, tests=True, log_x=True, log_y=True)
    far.page.get_by_role("button", name="Undo").click(click_count=4)
    assert storage.loads(kept_work(far.settle())).view == View()


def test_a_box_keeps_what_is_typed_when_a_control_appears_above_it(far, link):
    page = far.page
    rows = (f"{k},{k * k % 11},{k * 5 % 7}.5,{k % 5}.5,{k * 3 % 8}.5\n" for k in range(18))
    far.upload("five.csv", "a,b,c,d,e\n" + "".join(rows)).click("Options").click("Parameters")
    (box := page.get_by_label("At most", exact=True)).wait_for()
    with link.stalled():
        page.get_by_role("combobox", name="x, what it depends on").click()
        page.get_by_role("option", name="c", exact=True).click()
        page.evaluate("document.activeElement.blur()")
        box.fill("67")
    expect(far.settle().page.get_by_text("Add the other 2 columns")).to_be_visible()
    page.keyboard.press("Enter")
    assert [each.high for each in storage.loads(kept_work(far.settle())).spec.constraints] == [67]


_FLIPS = """([selector, name]) => {
    const part = document.querySelector(selector), seen = (window.seen = []);
    const note = () => seen.at(-1) === part.getAttribute(name) || seen.push(part.getAttribute(name));
    new MutationObserver(note).observe(part, { attributeFilter: [name] });
}"""


def test_a_late_run_undoes_no_newer_choice_of_a_menu_a_section_or_a_tab(far):
    page = far.page
    share, options = '.st-key-share [data-testid="stPopoverButton"]', ".st-key-options details"

    def twice(first, second):
        first.click()
        page.wait_for_timeout(250)  # Its run is on its way.
        second.click()
        far.settle()
        return page.evaluate("seen")

    page.evaluate(_FLIPS, [options, "open"])
    assert twice(*[page.locator(f"{options} > summary")] * 2) == ["", None]
    page.evaluate(_FLIPS, ['[role="tab"]:nth-child(2)', "aria-selected"])
    assert twice(*(page.get_by_role("tab", name=name) for name in ("Predict", "Compare"))) == [
        "true",
        "false",
    ]

    far.click("Share").page.evaluate(_FLIPS, [share, "aria-expanded"])
    page.keyboard.press("Escape")
    page.wait_for_timeout(250)
    page.locator(share).click()
    page.get_by_text("Title and labels").click()
    assert far.settle().page.evaluate("seen") == ["false", "true"]
    expect(page.get_by_label("Title", exact=True)).to_be_visible()


def test_a_model_chosen_before_a_new_3d_view_is_drawn_raises_no_error(far):
    far.upload("three.csv", "a,y,b\n" + "".join(f"{k},{k * k % 11},{k * 5 % 7}\n" for k in range(12)))
    far.page.get_by_role("combobox", name="x, what it depends on").click()
    far.page.get_by_role("option", name="b", exact=True).click()
    far.page.evaluate("document.activeElement.blur()")  # A list of several choices stays open.
    far.page.locator(".lsviz-space").wait_for(state="attached")
    far.page.get_by_role("radio", name="Polynomial").dispatch_event("click")
    assert len(far.settle().coefficients()) == 5 and not far.errors


def test_a_late_reply_moves_nothing_in_an_open_list(far, link):
    page = far.page
    rows = (f"{k},{k * k % 11},{k * 5 % 7}.5,{k % 5}.5,{k % 2},{k % 3}\n" for k in range(18))
    far.upload("runs.csv", "a,b,c,d,run,lot\n" + "".join(rows))

    def pick(label, option):
        page.get_by_role("combobox", name=label).click()
        return page.get_by_role("option", name=option, exact=True)

    def press_across_the_reply(first, then):
        with link.stalled():
            pick(*first).click()
            page.evaluate("document.activeElement.blur()")
            expect(page.get_by_role("listbox")).to_have_count(0)
            (option := pick(*then)).hover()
            place = option.bounding_box()
            page.mouse.down()
        far.settle()
        assert option.bounding_box() == place
        page.mouse.up()
        page.evaluate("document.activeElement.blur()")
        return storage.loads(kept_work(far.settle())).spec

    y, x, group = "y, the value to explain", "x, what it depends on", "One curve for each"
    assert press_across_the_reply((y, "d"), (x, "c")).x == ("a", "c")
    assert press_across_the_reply((y, "run"), (group, "lot")).group == "lot"
    pick(group, "lot").wait_for()
    expect(page.get_by_role("option")).to_have_text(["b", "lot"])  # Once closed, it catches up.
    page.evaluate("document.activeElement.blur()")
    # Two boxes appear above the list.
    assert press_across_the_reply((x, "row number"), (group, "lot")).group == "lot"


@pytest.mark.parametrize("name", ["Report", ".lsviz", "SVG"])
def test_a_file_asked_for_at_once_has_the_title(far, name):
    far.click("Share").click("Title and labels").page.get_by_label("Title", exact=True).fill("Brakes of 1920")
    assert "Brakes of 1920" in download(far, name).read_text(encoding="utf-8")


def test_a_link_copied_at_once_has_the_title(far):
    far.page.context.grant_permissions(["clipboard-read"])
    far.click("Share").click("Title and labels").page.get_by_label("Title", exact=True).fill("Brakes of 1920")
    far.page.get_by_role("button", name="Copy link").click()
    expect(far.page.get_by_role("button", name="Copied")).to_be_visible()
    link = far.page.evaluate("navigator.clipboard.readText()")
    assert storage.from_fragment(link.partition("#")[2]).view.title == "Brakes of 1920"


def test_values_typed_at_once_after_new_names_land_in_their_columns(far):
    far.click("Blank").page.get_by_label("Column names").fill("y, x")
    far.cell("x", 1).click()
    for key in ("1", "Tab", "3", "Enter", "2", "Tab", "5", "Enter", "4", "Tab", "9"):
        far.page.keyboard.press(key, delay=30)
    expect(far.settle().cell("x", 3)).to_be_focused()
    far.page.keyboard.type("0\n")
    assert far.settle().points() == {1: (1, 3), 2: (2, 5), 3: (4, 90)}


def test_a_stalled_link_is_owned_up_to_and_nothing_typed_is_lost(far, link):
    notice = far.page.get_by_text("The server is not answering")
    with link.stalled():
        far.cell(DISTANCE, 1).fill("77")
        far.cell(DISTANCE, 2).fill("88")
        expect(notice).to_be_visible()
    expect(notice).to_be_hidden()
    points = far.reload().points()
    assert (points[1], points[2]) == ((4, 77), (4, 88))


def test_escape_in_a_cell_leaves_it_as_it_was(app):
    app.cell(DISTANCE, 1).fill("77")
    app.page.keyboard.press("Escape")
    expect(app.settle().cell(DISTANCE, 1)).to_have_value("2")
    assert app.points()[1] == (4, 2)


def test_pasted_cells_open_once(app):
    app.click("Paste").page.get_by_label("Cells from a spreadsheet").fill("t\td\n1\t3\n2\t5\n3\t8")
    assert app.click("Use these cells").score("n") == 3
    assert app.click("Undo").score("n") == 50


def test_a_refused_number_stays_in_its_box_with_the_reason(app):
    app.click("Options").click("Parameters").type("Fix at", "9o,5").click("Polynomial")
    expect(app.page.get_by_label("Fix at", exact=True)).to_have_value("9o,5")
    expect(app.page.get_by_role("alert").filter(has_text="is not a number")).to_be_visible()
    assert app.type("Fix at", "90,5").coefficients()["intercept"] == 90.5


def test_a_caption_typed_just_after_a_click_on_a_scene_is_that_scenes(far):
    far.click("Scenes").click("Keep this view").click("Keep this view")
    far.page.get_by_role("button", name="1. Scene 1").click()
    far.page.get_by_label("Caption", exact=True).press_sequentially("Where we stood last year", delay=100)
    captions = [scene.caption for scene in storage.loads(kept_work(close_menu(far))).scenes]
    assert captions == ["Where we stood last year", ""]


def test_a_typed_date_filters_on_enter_and_takes_in_its_whole_day(app):
    app.upload(
        "log.csv", "when,level\n" + "".join(f"2024-06-{day:02} 12:00,{day % 4}\n" for day in range(1, 9))
    )
    app.click("Shape the data").click("Filter").choose("Keep rows by", "when")
    box = app.page.get_by_label("when up to")
    box.fill("5 June 2024")
    box.press("Enter")
    assert app.settle().score("n") == 5
    expect(box).to_have_value("2024-06-05")


def test_a_live_page_asked_for_at_once_has_the_last_ticks_and_comes_once(far):
    packing.shared_parts(quietly)  # The first time, this takes longer than a download may.
    far.example("Penguins")
    page, files = far.click("Teach").click("Hide the best fit").click("Share").click("Live page").page, []
    expect(page.locator(".lsviz-parcel dd")).to_have_text(
        ["species, flipper, mass", "bill length, bill depth, sex"]
    )
    page.on("download", lambda file: files.append(file))
    far.click("All the data")
    for words in ("Lock the reveal", "Only what the charts use", "Lock the data"):
        page.get_by_text(words).click()
    with page.expect_download(timeout=90_000):
        page.get_by_role("button", name="Save the live page").dblclick()
    work = work_in(files[0].path())
    assert work.locks == Locks(True, True) and list(work.document.table.columns) == [
        "species",
        "flipper",
        "mass",
    ]
    assert far.click("Back").page.locator(".lsviz-message").is_hidden() and len(files) == 1
