"""Live pages for the browser tests, and a way to work them."""

import numpy as np

from lsviz.documents.commands.scenes import KeepScene
from lsviz.documents.document import Document, View
from lsviz.documents.table import Table
from lsviz.examples import FIRST, example
from lsviz.spec import Spec
from tests.browser.driver import App

SETTLED = '[data-lsviz="ready"]:not([data-keeping]) .lsviz-board[aria-busy="false"]'
HOSTILE = '</script><!--<script><img src=x onerror="throw 1"></title>'
SPEED, DISTANCE = (np.array(column, float) for column in example(FIRST).table.columns.values())
# Its search takes far longer than a click.
SLOW = "y = " + " + ".join(f"sin(w{k}*x + sin(v{k}*x))" for k in range(22))


def talk():
    """Two scenes, with text that would be markup wherever there is room for text."""
    table = Table(HOSTILE, {HOSTILE: SPEED, "distance": DISTANCE}, {})
    document = Document(table, Spec((HOSTILE,), "distance"), view=View(title=HOSTILE))
    return KeepScene("Second", "And then.").apply(KeepScene(HOSTILE, HOSTILE).apply(document))


class LivePage(App):
    def __init__(self, page):
        super().__init__(page)
        self.requests = []
        page.on("request", lambda request: self.requests.append(request.url))

    def settle(self):
        self.page.wait_for_selector(SETTLED, timeout=90_000)
        return self

    def _drawn(self):
        self.settle().page.wait_for_selector(".lsviz-cover", state="detached")
        return self

    def save(self, words, folder):
        self.click("Save")
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=words).click()
        started.value.save_as(path := folder / f"saved {started.value.suggested_filename}")
        return path
