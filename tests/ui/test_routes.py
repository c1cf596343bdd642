"""The socket and the routes, on a real server of their own."""

import json
import random
import threading
import urllib.error
import urllib.request
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest
import uvicorn
from starlette.applications import Starlette
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from lsviz import limits
from lsviz.errors import LsvizError
from lsviz.ui.server import app
from lsviz.ui.visits import workers
from lsviz.ui.visits.visitors import VISITORS

MOVE = {"type": "move", "row": 48, "to": [{"column": "distance", "value": 20, "pixel": 1}]}
DRAG = {"type": "preview", "number": 1, "action": MOVE}


@pytest.fixture(scope="module")
def address():
    wiring = app.wiring()
    served = Starlette(routes=wiring["routes"], middleware=wiring["middleware"])
    config = uvicorn.Config(served, port=0, log_level="warning")
    listener, running = config.bind_socket(), uvicorn.Server(config)
    listener.listen()
    thread = threading.Thread(target=running.run, args=([listener],))
    thread.start()
    yield f"127.0.0.1:{listener.getsockname()[1]}"
    running.should_exit = True
    thread.join()


class Tab:
    def __init__(self, socket, address, tokens):
        self.socket, self.address = socket, address
        welcome = self.ask({"type": "hello", "tokens": tokens}, "welcome")
        self.token, self.count = welcome["token"], welcome["version"]
        self.visitor = VISITORS.get(self.token).visitor
        self.ask({"type": "commands", "entries": []}, "notes")

    def ask(self, message, wanted):
        self.socket.send(json.dumps(message))
        while (reply := json.loads(self.socket.recv(30)))["type"] != wanted:
            pass
        return reply

    def commit(self, command, wanted="view"):
        self.count += 1
        return self.ask({"type": "commands", "entries": [{"number": self.count, "command": command}]}, wanted)

    def post(self, route, data=b"", token=None):
        headers = {"x-lsviz-token": token or self.token}
        return urllib.request.urlopen(
            urllib.request.Request(f"http://{self.address}/lsviz/{route}", data, headers)
        ).read()


@contextmanager
def new_tab(address, *tokens):
    with connect(f"ws://{address}/lsviz/line", origin=f"http://{address}", proxy=None) as socket:
        yield Tab(socket, address, tokens)


@pytest.fixture
def tab(address):
    with new_tab(address) as made:
        yield made


def test_a_token_takes_up_its_own_session_and_no_other(tab, address):
    tab.commit(MOVE)
    with new_tab(address, "guess") as stranger, new_tab(address, "guess", tab.token) as reloaded:
        assert stranger.token != tab.token and not stranger.visitor.document.edits.cells
        assert (reloaded.visitor, reloaded.count) == (tab.visitor, 1)
    for route in ("kept", "export?kind=.lsviz", "file", "room", "pdf", "live_page", "making"):
        with pytest.raises(urllib.error.HTTPError, match="403"):
            tab.post(route, token="guess")


def test_another_origin_is_turned_away(address):
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://{address}/lsviz/line", origin="http://elsewhere.example", proxy=None)


def test_malformed_messages_leave_the_socket_working(tab, caplog):
    chance, good = random.Random(2), json.dumps(DRAG | {"hover": 3})
    for junk in (b"\xff", "", "[" * 100_000, "null"):
        tab.socket.send(junk)
    for _ in range(300):
        at, junk = chance.randrange(len(good)), chance.choice(["", "-", "9999", "e307", "e-320", '"', "null"])
        tab.socket.send(good[:at] + junk + good[at + chance.randrange(2) :])
    tab.commit({"type": "undo"})
    assert tab.ask(DRAG, "frame")["frame"]["marks"] and not caplog.records


def test_an_oversized_message_closes_the_socket(tab, monkeypatch):
    monkeypatch.setattr(limits, "SOCKET_BYTES", 1000)
    with pytest.raises(ConnectionClosed, match="1009"):
        tab.ask(" " * 1000, "pong")


def test_a_file_waits_for_its_command(tab):
    before = tab.visitor.document
    tab.post("file?name=run.csv", b"t,d\n1,3\n2,5\n")
    assert tab.visitor.document is before
    tab.commit({"type": "take", "name": "run.csv", "purpose": "data"})
    assert tab.visitor.document.table.columns["d"].tolist() == [3, 5]


@pytest.mark.parametrize("route", ["file?name=run.csv", "room?size=101"])
def test_a_refused_file_leaves_the_work(tab, monkeypatch, route):
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    before = tab.visitor.document
    with pytest.raises(urllib.error.HTTPError, match="422"):
        tab.post(route, b"1" * 101)
    view = tab.commit({"type": "take", "name": "run.csv", "purpose": "data"})
    assert tab.visitor.document is before and "Choose it again" in view["message"]["text"]


def test_a_hidden_fit_is_not_exported(tab):
    assert b"3.93" in tab.post("export?kind=.html")
    tab.commit({"type": "set", "path": "view.layers.hide_fit", "value": True})
    with pytest.raises(urllib.error.HTTPError, match="422"):
        tab.post("export?kind=.html")


def test_a_busy_visitor_does_not_hold_up_another_and_still_hears_the_server(tab, address):
    with tab.visitor.lock:
        tab.socket.send(json.dumps({"type": "commands", "entries": [{"number": 1, "command": MOVE}]}))
        with new_tab(address) as other:
            assert other.ask(DRAG, "frame")["frame"]["marks"]
        assert tab.ask({"type": "ping"}, "pong")
    assert tab.ask({"type": "ping"}, "view")["version"] == 1


def test_a_fault_in_drawing_leaves_undo_within_reach(tab, monkeypatch):
    with monkeypatch.context() as faulty:
        faulty.setattr("lsviz.session.wire.view", lambda stage: 1 / 0)
        assert "Your work is safe" in tab.commit(MOVE, "failure")["message"]["text"]
    assert not tab.commit({"type": "undo"})["frame"]["regions"]["alterations"]


def test_a_visitor_who_leaves_gives_up_their_search(address, monkeypatch):
    cancelled, job = threading.Event(), workers.Job(Future(), queued=True)
    job.future.add_done_callback(lambda _: cancelled.set())
    monkeypatch.setattr(workers, "start", lambda *_, **__: job)
    with new_tab(address) as tab:
        progress = tab.commit({"type": "remodel", "value": {"type": "curve", "name": "power"}}, "progress")
        assert "behind other searches" in progress["words"]
    assert cancelled.wait(30)


def test_a_pdf_is_made_of_an_svg_up_to_a_stated_size(tab):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="5cm" height="5cm" viewBox="0 0 9 9"/>'
    assert tab.post("pdf", svg).startswith(b"%PDF")
    with pytest.raises(urllib.error.HTTPError) as refusal:
        tab.post("pdf", svg + b" " * limits.SVG_BYTES)
    assert b"over 6 MB" in refusal.value.read()


def test_a_pdf_that_takes_too_long_is_given_up(tab, monkeypatch):
    job = workers.Job(Future())
    monkeypatch.setattr(workers, "start", lambda *_: job)
    monkeypatch.setattr("lsviz.ui.server.routes._PDF_SECONDS", 0.01)
    with pytest.raises(urllib.error.HTTPError) as refusal:
        tab.post("pdf", b"<svg/>")
    assert b"took too long" in refusal.value.read()
    assert job.future.cancelled()


def test_the_first_live_page_shows_its_progress_holds_up_nobody_and_says_if_it_fails(
    tab, address, monkeypatch
):
    begun, cut_off = threading.Event(), threading.Event()

    def fetch(progress):
        progress(0.5, "Downloading")
        begun.set()
        cut_off.wait(30)
        raise LsvizError("PyPI could not be reached.")

    monkeypatch.setattr("lsviz.live.runtime.fetch", fetch)
    with ThreadPoolExecutor() as pool:
        page = pool.submit(tab.post, "live_page")
        assert begun.wait(30) and json.loads(tab.post("making"))[1] == "Downloading"
        with new_tab(address) as other:
            assert other.ask(DRAG, "frame")["frame"]["marks"] and other.post("export?kind=.csv")
        cut_off.set()
        assert b"could not be reached" in page.exception().read()
    assert not VISITORS.get(tab.token).arriving


def test_a_live_page_needs_room_on_the_server(tab, monkeypatch):
    monkeypatch.setattr(VISITORS, "most_bytes", limits.PAGE_BYTES)
    with pytest.raises(urllib.error.HTTPError) as refusal:
        tab.post("live_page")
    assert b"no room" in refusal.value.read()


def test_a_live_page_that_nobody_waits_for_gives_up_its_worker(tab, address, monkeypatch):
    started, cancelled, job = threading.Event(), threading.Event(), workers.Job(Future())
    job.future.add_done_callback(lambda _: cancelled.set())
    monkeypatch.setattr("lsviz.live.packing.shared_parts", lambda _: b"")
    monkeypatch.setattr(workers, "start", lambda *_: started.set() or job)
    with closing(HTTPConnection(address)) as browser:
        browser.request("POST", "/lsviz/live_page", headers={"x-lsviz-token": tab.token})
        assert started.wait(30)
    assert cancelled.wait(30)
