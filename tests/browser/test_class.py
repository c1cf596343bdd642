"""A teacher and three students, each in a browser of their own, through all that can interrupt a class."""

import csv
import re

from playwright.sync_api import expect

from lsviz.documents import storage
from lsviz.documents.commands.asking import AskClass
from lsviz.documents.commands.scenes import KeepScene, Step
from lsviz.examples import FIRST, example
from tests.browser.driver import App, Server, close_menu, download
from tests.browser.player_host import PHONE

JOIN, JOINED = '[data-lsviz="join"]', '[data-lsviz="joined"]'


class Student(App):
    def settle(self):
        self.page.wait_for_selector('[data-lsviz="ready"] .lsviz-board[aria-busy="false"]', timeout=90_000)
        return self

    def guess(self, by, handle=0):
        box = self.page.locator(f'[data-handle="curve/{handle}"]').first.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.drag((x, y), (x, y + by))

    def say(self, text):
        self.page.get_by_label("Your answer").fill(text)
        self.page.get_by_role("button", name="Send").click()

    def is_told(self, words):
        expect(self.page.locator(".lsviz-standing")).to_contain_text(words)


def guess_then_say():
    work = example(FIRST)
    for command in (AskClass(value="guess"), KeepScene(), AskClass(value="answer"), KeepScene(), Step(-1)):
        work = command.apply(work)
    return storage.dumps(work)


def test_a_class_outlasts_reloads_and_a_restart(browser, visit):
    server = Server()
    with (
        browser.new_context(**PHONE) as one,
        browser.new_context(**PHONE) as two,
        browser.new_context() as three,
    ):
        with server:
            teacher = visit(server.url).upload("class.lsviz", guess_then_say())
            page, board = teacher.page, teacher.region("layers")
            address = teacher.click("Teach").click("Start a class").page.locator(JOIN).get_attribute("href")
            url = re.sub(r"//[\d.]+", "//127.0.0.1", address)
            ada, ben, cy = students = [Student(each.new_page()).open(url) for each in (one, two, three)]
            expect(page.locator(JOINED)).to_have_text("3")
            teacher.click("Put away")
            ada.type("Nickname", "Ada")

            # An answer waits for the teacher's drag, and leaves their typing and their menu alone.
            teacher.drag(teacher.pixel(14, 80), teacher.pixel(14, 100), release=False)
            ada.guess(40)
            page.wait_for_timeout(300)
            expect(board).to_contain_text("No answers yet")
            page.mouse.up()
            expect(board).to_contain_text("1 of 3")
            teacher.settle().click("Scenes").page.get_by_label("Name", exact=True).press_sequentially("Half")
            ben.guess(-40)
            expect(board).to_contain_text("2 of 3")
            expect(teacher.settle().page.locator("input:focus")).to_have_value(re.compile("Half"))
            close_menu(teacher).reload()
            expect(board).to_contain_text("2 of 3")

            teacher.click("Scenes").page.get_by_role("button", name="2. Scene 2").click()
            close_menu(teacher.settle())
            ben.page.get_by_label("Your answer").fill("Half a thought")
            expect(ben.reload().page.get_by_label("Your answer")).to_have_value("Half a thought")
            page.route("**/lsviz/kept*", lambda route: route.abort())
            ada.say("Only on a receipt")
            expect(board).to_contain_text("Only on a receipt")

        cy.is_told("Reconnecting")
        cy.say("While it was down")
        page.unroute("**/lsviz/kept*")
        with server:
            expect(board).to_contain_text("Only on a receipt", timeout=90_000)
            expect(board).to_contain_text("While it was down")
            ben.settle().click("Send")
            expect(board).to_contain_text("3 of 3")
            expect(board).not_to_contain_text("Ada")
            expect(ada.settle().page.get_by_label("Your answer")).to_have_value("Only on a receipt")

            teacher.click("Class")
            rows = list(
                csv.reader(download(teacher, "Export the results").read_text("utf-8-sig").splitlines())
            )
            assert [(row[0], row[-1]) for row in rows[1:]] == [
                ("Ada", "Only on a receipt"),
                ("Student 2", "Half a thought"),
                ("Student 3", "While it was down"),
            ]
            assert [bool(row[-2]) for row in rows[1:]] == [True, True, False]
            teacher.click("Students").page.get_by_role("button", name="Remove").last.click()
            cy.is_told("removed")
            teacher.settle().click("Show the address")
            expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)
            expect(page.locator(JOIN)).to_have_attribute("href", address)
            teacher.click("Class").click("End the class")
            ada.is_told("The class has ended.")
            expect(board).to_contain_text("2 of 2")
            page.close()
    assert not [error for each in students for error in each.errors]
