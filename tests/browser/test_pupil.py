"""A student's form, which is the one control that only they have."""

from playwright.sync_api import expect

from lsviz.lessons import LESSONS
from tests.browser.player_host import PHONE, Played
from tests.classroom.desks import Class


def test_a_row_is_sent_once_and_a_refused_one_stays_to_be_mended(browser):
    room = Class(LESSONS[-1].opening())
    with browser.new_context(**PHONE) as context:
        app = Played(page := context.new_page(), room.pupil("Ada"), delay=100)
        height, span = (page.get_by_label(f"{name} (cm)", exact=True) for name in ("height", "arm span"))
        height.fill("171")
        page.keyboard.press("Enter")
        page.keyboard.insert_text("wide")
        page.keyboard.press("Enter")
        expect(page.locator(".lsviz-form [role=alert]")).to_contain_text("not a number")
        expect(height).to_have_value("171")
        span.fill("174,5")
        page.get_by_role("button", name="Send").dblclick()
        expect(app.settle().page.locator(".lsviz-receipt")).to_contain_text("reached the teacher")
        expect(span).to_have_value("")
    assert room.teacher.results.sheets[0].rows() == [("", (171, 174.5))]
