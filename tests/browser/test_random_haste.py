"""A hasty user on a bad link ends with the same work as the same actions applied directly.

LSVIZ_SEEDS=200 runs that many seeds, and LSVIZ_SEEDS=100:200 a range of them.
"""

import json
import os
import random

import numpy as np
import pytest

from lsviz.documents import storage
from lsviz.documents.commands import scenes
from lsviz.documents.commands.cells import Delete, LeaveOut
from lsviz.documents.commands.column_roles import ChooseGroup, ChooseX, ChooseY
from lsviz.documents.commands.remodelling import Adjust, ChooseTerms, Constrain, Remodel
from lsviz.documents.commands.settings import Set
from lsviz.documents.document import Document
from lsviz.documents.table import Table
from lsviz.session.commands import Redo, Undo
from lsviz.session.session import Session
from lsviz.spec import Line, Polynomial, Spec, Term, Terms
from tests.browser.driver import kept_work
from tests.browser.proxy import Proxy
from tests.documents.strategies import typing
from tests.session.sending import send

SEEDS = range(*map(int, os.environ.get("LSVIZ_SEEDS", "3").split(":")))
ACTIONS = 10
TICKS = {
    "Residual bars": "residual_bars",
    "t and p for each term": "tests",
    "Log x axis": "log_x",
    "Log y axis": "log_y",
}
COLUMNS = dict(zip("abcd", np.random.default_rng(0).uniform(1, 9, (4, 18)).round(2), strict=True))
START = Document(Table("run", COLUMNS | {"kind": np.array(["p", "q"] * 9, object)}, {}), Spec(("a",), "b"))


# For reading a failure: where each press began and ended, and what was sent.
WITNESS = """{
    const note = ({ type, target, y }) => console.log(type, y, target.textContent.slice(0, 20));
    for (const type of ["mousedown", "mouseup", "click"]) addEventListener(type, note, true);
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (data) {
        if (data.includes?.('"commands"')) console.log(data.slice(30, 140));
        send.call(this, data);
    };
}"""


class Hand:
    """Each action is done on the page, and then directly.

    It waits for the page only where a person would have to look: for a control to appear, and to see where
    Undo or another scene has left the controls.
    """

    def __init__(self, app, chance):
        self.app, self.page, self.chance = app, app.page, chance
        self.direct, self.done = Session(START), []
        self.unseen = set()  # The kinds of change that the page may not show yet.

    @property
    def document(self):
        return self.direct.document

    def did(self, *commands, unseen=""):
        self.done += commands
        print(*commands)
        self.unseen |= {unseen, "" if self.direct.history.past else "first"}
        send(self.direct, *commands)

    def look(self, *kinds):
        if self.unseen & {"jump", *kinds}:
            self.app.settle()
            self.unseen = set()

    def press(self, control):
        """Gives the number of clicks."""
        clicks = self.chance.choice([1, 1, 2])
        control.click(click_count=clicks, delay=self.chance.choice([0, 40]))
        return clicks

    def enter(self, label, text):
        box = self.page.locator("input").and_(self.page.get_by_label(label, exact=True))
        box.fill(text)
        box.press("Enter") if self.chance.random() < 0.5 else box.blur()

    def pick(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.evaluate("document.activeElement.blur()")  # A list of several choices stays open.

    def options(self, name):
        if not self.page.locator(".st-key-options details[open]").count():
            self.page.get_by_text("Options", exact=True).first.click()
        self.page.get_by_role("radio", name=name, exact=True).click()

    def menu(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        return self.page.get_by_test_id("stPopoverBody")

    def leave(self, menu):
        self.page.keyboard.press("Escape")
        menu.wait_for(state="detached")

    def row(self):
        return self.chance.choice([row for row in range(18) if row not in self.document.edits.deleted])

    def tick(self):
        self.look()
        self.options("Show")
        for label in self.chance.sample(list(TICKS), 3):
            for _ in range(self.press(self.page.get_by_text(label, exact=True))):
                self.did(Set(f"view.{TICKS[label]}", not getattr(self.document.view, TICKS[label])))

    def bound(self):
        self.look("terms")
        self.options("Parameters")
        name = self.page.get_by_role("combobox", name="Fix, bound or start").input_value()
        for part, label, text in (("low", "At least", "-{},5"), ("high", "At most", "{},25")):
            self.enter(label, typed := text.format(self.chance.randrange(50, 90)))
            self.did(Constrain(part, name, float(typed.replace(",", "."))))

    def model(self):
        model = self.chance.choice([Line(), Polynomial()])
        was_terms = isinstance(self.document.spec.model, Terms)
        self.press(self.page.get_by_role("radio", name=type(model).__name__, exact=True))
        self.did(Remodel(model, recall=True), unseen="terms" if was_terms else "model")

    def degree(self):
        self.look("model", "terms")
        was_terms = isinstance(self.document.spec.model, Terms)
        self.page.get_by_role("radio", name="Polynomial").click()
        self.enter("Degree, typed", degree := self.chance.choice("13"))
        self.did(Remodel(Polynomial(), recall=True), unseen="terms" if was_terms else "model")
        self.did(Adjust("Polynomial", "degree", int(degree)))

    def terms(self):
        self.look("model", "roles", "terms")
        if len(self.document.spec.x) > 1 or self.document.spec.constraints:
            return
        self.page.get_by_role("radio", name="Terms").click()
        self.did(Remodel(Terms((Term("1"), Term("x"))), recall=True), unseen="terms")
        for basis in self.chance.sample(["x²", "√x", "1/x"], 2):
            for _ in range(self.press(self.page.get_by_role("button", name=basis, exact=True))):
                is_on = Term(basis) in self.document.spec.model.terms
                self.did(ChooseTerms(removed=(basis,)) if is_on else ChooseTerms((basis,)))

    def roles(self):
        self.look("roles")
        spec = self.document.spec
        spare = [name for name in COLUMNS if name not in (spec.y, *spec.x)]
        self.pick("y, the value to explain", y := spare.pop(self.chance.randrange(len(spare))))
        self.did(ChooseY(y), unseen="roles")
        if spare and not isinstance(spec.model, Terms):
            self.pick("x, what it depends on", spare[0])
            self.did(ChooseX((spare[0],)))

    def group(self):
        self.look()
        self.pick("One curve for each", "kind")
        self.did(ChooseGroup("kind"))

    def cell(self):
        self.look()
        row, name, text = self.row(), self.chance.choice("abcd"), str(self.chance.randrange(1, 9))
        self.enter(f"{name}, row {row + 1}", text)
        self.did(typing((row, name, text)))

    def leave_out(self):
        self.look()
        for _ in range(self.press(self.page.get_by_label(f"Fit row {(row := self.row()) + 1}", exact=True))):
            self.did(LeaveOut(frozenset([row])))

    def delete(self):
        self.look()
        self.press(self.page.get_by_label(f"Delete row {(row := self.row()) + 1}", exact=True))
        self.did(Delete(frozenset([row])))

    def title(self):
        self.look()
        menu = self.menu("Share")
        menu.get_by_text("Title and labels").click()
        menu.get_by_label("Title", exact=True).fill(title := f"Try {len(self.done)}")
        self.leave(menu)
        self.did(Set("view.title", title))

    def scene(self):
        self.look("scenes")
        menu, count = self.menu("Scenes"), len(self.document.scenes)
        if count and self.chance.random() < 0.5:
            self.press(menu.get_by_role("button", name=f"Delete scene {count}"))
            self.did(scenes.DeleteScene(scenes.Which.of(self.document, count - 1)), unseen="jump")
        else:
            menu.get_by_label("Name of a new scene").fill(name := f"Take {len(self.done)}")
            self.press(menu.get_by_role("button", name="Keep this view"))
            self.did(scenes.KeepScene(name), unseen="scenes")
        self.leave(menu)

    def undo(self):
        for _ in range(min(self.chance.randint(1, 4), len(self.direct.history.past))):
            if "first" in self.unseen:  # The button may still be grey.
                self.page.evaluate("document.activeElement.blur()")
                self.page.keyboard.press("Control+z")
            else:
                self.page.get_by_role("button", name="Undo").click()
            self.did(Undo(), unseen="jump")
        if self.direct.history.future and self.chance.random() < 0.4:
            self.page.evaluate("document.activeElement.blur()")
            self.page.keyboard.press("Control+Shift+z")
            self.did(Redo())

    def reload(self):
        self.done.append("reload")
        self.app.reload()
        self.unseen = set()


KINDS = "tick bound model degree terms roles group cell leave_out delete title scene scene undo undo reload"


@pytest.mark.parametrize("seed", SEEDS)
def test_haste_on_a_bad_link_changes_nothing(visit, server, seed):
    chance = random.Random(seed)
    most = chance.choice([0, 0.1, 0.3, 0.3])
    with Proxy(server) as link:
        app = visit(f"{link.url}/#{storage.to_fragment(START)}", viewport={"width": 1366, "height": 1300})
        link.delay = lambda: random.uniform(most / 2, most)
        app.page.on("console", lambda line: print("  page:", line.text))
        app.page.add_init_script(WITNESS)
        app.page.add_script_tag(content=WITNESS)
        hand = Hand(app, chance)
        kinds = [*chance.choices(KINDS.split(), k=ACTIONS - 1), "reload"]
        for kind in chance.sample(kinds, ACTIONS):
            getattr(hand, kind)()
        assert lines(kept_work(app.settle())) == lines(storage.dumps(hand.document))


def lines(work):
    return json.dumps(json.loads(work), indent=1).splitlines()
