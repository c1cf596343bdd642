import pytest
from axe_playwright_python.sync_playwright import Axe
from msgspec.structs import replace
from playwright.sync_api import expect

from lsviz.documents.commands.scenes import KeepScene, Step
from lsviz.documents.document import changed
from lsviz.documents.table import Table
from lsviz.examples import FIRST, example
from lsviz.player.player import Locks, Player
from lsviz.spec import Formula, Polynomial, Spec
from tests.browser.player_host import PHONE, Played

HOSTILE = '<img src=x onerror="throw 1">'


@pytest.fixture
def play(browser):
    opened = []

    def open_player(player, delay=0, **settings):
        opened.append(Played(browser.new_page(**settings), player, delay))
        return opened[-1]

    yield open_player
    for each in opened:
        each.page.close()
        assert not each.errors


def in_sight(page, selector):
    """Wholly in the window, and not under the dock."""
    box, dock = (page.locator(each).first.bounding_box() for each in (selector, ".lsviz-dock"))
    return box["y"] >= -1 and box["y"] + box["height"] <= dock["y"] + 1


def test_on_a_phone_the_chart_stays_in_sight_and_hasty_changes_all_count(play):
    played = play(Player(example(FIRST), starter=True), delay=150, **PHONE)
    page, player = played.page, played.player
    played.click("Teach")
    for name in ("Squares", "The flat line at the mean", "Hide the notes"):
        page.get_by_role("switch", name=name).click()
    layers = played.settle().player.document.view.layers
    assert (layers.squares, layers.flat, layers.hide_notes) == (True, True, True)
    assert in_sight(page, ".lsviz-hero")
    page.get_by_role("button", name="Undo").click(click_count=3)
    assert played.settle().player.document == example(FIRST)

    played.click("Model").click("Polynomial").type("Degree, typed", "3")
    assert player.document.spec.model == Polynomial(3)
    played.click("Formula").type("Formula", "y = a x^^2")
    expect(page.locator(".lsviz-pointer mark")).to_be_visible()
    played.type("Formula", "y = a x^2")
    assert player.document.spec.model == Formula("y = a x^2")

    played.click("Table")
    played.cell("distance (ft)", 1).fill("2,5")
    page.keyboard.press("Enter")
    assert played.settle().points()[1] == (4, 2.5)
    assert in_sight(page, ".lsviz-hero")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    played.click("Data").type("Your own data", "Totals\n\nx\ty\n1\t2\n\na\tb\tc\n1\t2\t3")
    expect(page.locator(".lsviz-panel .lsviz-problem")).to_contain_text("app")
    assert page.get_by_label("Your own data").input_value().startswith("Totals")


def test_a_locked_talk_steps_by_keys_and_its_text_stays_text(play):
    cars = example(FIRST).table.columns
    table = Table(HOSTILE, {HOSTILE: cars["speed"], "y": cars["distance"], "z": cars["speed"] ** 2}, {})
    talk = changed(replace(example(FIRST), table=table, spec=Spec((HOSTILE,), "y")), "view.title", HOSTILE)
    talk = KeepScene(HOSTILE, HOSTILE).apply(changed(talk, "view.layers.hide_fit", True))
    talk = Step(-1).apply(KeepScene("The answer").apply(changed(talk, "view.layers.hide_fit", False)))
    played = play(Player(talk, Locks(data=True, reveal=True)), color_scheme="dark")
    page = played.page
    expect(page.locator("h1, .lsviz-caption > *")).to_have_text([HOSTILE] * 3)
    expect(page.get_by_text("Reveal the best fit")).to_be_hidden()
    played.drag(played.pixel(24, 120), played.pixel(24, 60))
    assert played.points()[49] == (24, 120)

    for panel in ("Data", "Teach", "Table", "Model"):
        played.click(panel)
        assert not page.locator("img").count()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".lsviz-caption")).to_have_text("The answer")
    played.click("Read off").click("Save").click("As nothing")
    expect(page.get_by_role("alert").filter(visible=True)).to_have_text("It was not saved.")
    found = Axe().run(page).response["violations"]
    assert not [each["id"] for each in found if each["impact"] in ("serious", "critical")]


def test_a_first_change_that_cannot_be_drawn_can_be_undone(play):
    class Failing(Player):
        def view(self):
            if self.history.past:
                raise ValueError("Not drawn.")
            return super().view()

    page = play(Failing(example(FIRST))).page
    what_if = page.get_by_role("switch", name="What if")
    what_if.click()
    page.get_by_role("button", name="Undo").click()
    expect(what_if).not_to_be_checked()
