"""The player on a bare page, with its Python in this process."""

from importlib.resources import files

from lsviz.player import assets
from tests.browser.driver import App

PHONE = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "is_mobile": True}
_PAGE = """<!doctype html><html lang="en"><title>Player</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><body style="margin: 0"><main></main>"""
_START = """delay => {
    let last = Promise.resolve();
    const transport = {send(message) {
        const waited = new Promise(go => setTimeout(go, delay));
        last = last.then(() => waited).then(() => answer(JSON.stringify(message)))
            .then(replies => replies.forEach(reply => transport.onmessage(JSON.parse(reply))));
    }};
    const saves = [{label: "As nothing", run: () => Promise.reject(new Error("It was not saved."))}];
    new (%s).Player(document.querySelector("main"), transport, saves);
}"""


class Played(App):
    """`delay` is the milliseconds that each message takes to arrive."""

    def __init__(self, page, player, delay=0):
        super().__init__(page)
        self.player = player
        page.expose_function("answer", lambda text: list(player.answer([text])))
        page.set_content(_PAGE)
        page.add_style_tag(content=assets.styles())
        page.add_script_tag(path=str(files("plotly") / "package_data" / "plotly.min.js"))
        page.evaluate(_START % assets.script(), delay)
        self.settle()

    def settle(self):
        self.page.wait_for_selector('[data-lsviz="ready"] .lsviz-board[aria-busy="false"]', timeout=90_000)
        return self
