"""Only headers vary here: every request goes straight into the guard, or to the test's server on loopback."""

import http.client
import socket
from contextlib import closing
from unittest.mock import Mock

import pytest
import streamlit as st
from starlette.responses import PlainTextResponse
from streamlit import net_util
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

from lsviz.ui.server.guard import Guard
from tests.browser.driver import ROOT, Server
from tests.classroom.scripted import apart

# Starts a server in which every way out is replaced by a note in a file.
SEALED = """
import os, runpy, sys
from streamlit import net_util

def note(what):
    with open(os.environ["CALLS"], "a") as calls:
        print(what, file=calls)

def refuse(event, arguments):
    is_lookup = event in ("socket.getaddrinfo", "socket.gethostbyname") and arguments[0] != "127.0.0.1"
    if is_lookup or event in ("socket.connect", "socket.sendto"):
        note((event, arguments))
        raise OSError("sealed")

sys.addaudithook(refuse)
net_util.get_external_ip = net_util.get_internal_ip = lambda: note("address lookup")
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


@pytest.fixture(autouse=True)
def lookup(monkeypatch):
    mock = Mock(return_value=None)
    monkeypatch.setattr(net_util, "get_external_ip", mock)
    monkeypatch.setattr(net_util, "get_internal_ip", mock)
    return mock


@pytest.fixture
def passes(monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Bench.lab.example")
    monkeypatch.delenv("LSVIZ_ALLOW_HOSTS", raising=False)

    def ask(host, origin=None, names=(), address="127.0.0.1", streamlits=()):
        settings, sent = {"server.address": address, "server.allowedHosts": streamlits}, []
        monkeypatch.setattr(st, "get_option", settings.get)
        given = {b"host": host, b"origin": origin}
        headers = [(name, value.encode()) for name, value in given.items() if value is not None]

        async def send(message):
            sent.append(message)

        apart(Guard(PlainTextResponse(""), names)({"type": "http", "headers": headers}, None, send))
        return {200: True, 403: False}[sent[0]["status"]]

    return ask


@pytest.mark.parametrize(
    "host", ["localhost:8501", "LOCALHOST.", "127.0.0.1", "[::1]:8501", "192.0.2.7:80", "[2001:db8::7]"]
)
def test_localhost_and_addresses_need_no_flag(passes, lookup, host):
    for origin in (None, f"http://{host}", f"https://{host}"):
        assert passes(host, origin) and _is_origin_allowed(origin, host)
    lookup.assert_not_called()


@pytest.mark.parametrize(
    "host",
    [
        None,
        "",
        "other.example",
        "localhost.example",
        "127.0.0.1.example",
        "a@localhost",
        "localhost/",
        "[::1",
    ],
)
@pytest.mark.parametrize("address", ["127.0.0.1", "0.0.0.0", "::"])
def test_other_hosts_are_refused(passes, host, address):
    assert not passes(host, address=address)


@pytest.mark.parametrize("host", ["bench:8501", "bench.local:8501", "bench.lab.example"])
def test_the_computers_name_counts_when_others_are_let_in(passes, host):
    assert not passes(host)
    assert all(passes(host, address=address) for address in ("0.0.0.0", "::", "192.0.2.7", None))


@pytest.mark.parametrize(
    "name", ["fit.example", "Fit.Example.", "https://fit.example:8443/fit/", "*.example"]
)
def test_a_name_can_be_allowed(passes, monkeypatch, name):
    assert passes("fit.example:8443", "https://fit.example:8443", names=[name])
    assert not passes("fit.example.test", names=[name])
    monkeypatch.setenv("LSVIZ_ALLOW_HOSTS", f"first.test, {name}")
    assert passes("fit.example") and passes("first.test") and passes("localhost")


def test_names_given_to_streamlit_count(passes):
    assert passes("fit.example", address="fit.example") and passes("fit.example", streamlits=["fit.example"])


@pytest.mark.parametrize(
    "origin", ["http://other.example", "http://localhost:9", "http://LOCALHOST:8501", "null", "", "http://["]
)
def test_other_origins_are_refused(passes, origin):
    assert not passes("localhost:8501", origin, names=["*"])


def test_streamlit_alone_would_look_up_its_address(lookup):
    assert not _is_origin_allowed("http://other.example", "localhost:8501")
    lookup.assert_called()


@pytest.mark.parametrize(
    ("words", "env"),
    [
        ("lsviz --no-browser --port {port} --allow-host fit.example", {}),
        (
            "streamlit run app.py --server.port={port} --server.headless=true",
            {"LSVIZ_ALLOW_HOSTS": "fit.example"},
        ),
    ],
    ids=["lsviz", "streamlit run"],
)
def test_every_route_is_guarded_and_nothing_leaves_the_computer(tmp_path, words, env):
    calls = tmp_path / "calls"
    calls.touch()

    def ask(path, host, origin=None, method="GET", **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
            headers |= {"Host": host} | ({"Origin": origin} if origin else {})
            connection.request(method, path, headers=headers)
            response = connection.getresponse()
            return response.status, response.getheader("Content-Type"), response.read().decode()

    with Server(command=["-c", SEALED, *words.split()], cwd=ROOT, env=env | {"CALLS": str(calls)}) as server:
        for path in ("/_stcore/stream", "/lsviz/line"):
            for host in ("localhost", "192.0.2.7:8501", "[::1]:8501", "fit.example"):
                assert ask(path, host, f"http://{host}", **HANDSHAKE)[0] == 101
                assert ask(path, host, "http://other.example", **HANDSHAKE)[0] == 403
            assert ask(path, "other.example", "http://other.example", **HANDSHAKE)[0] == 403
        assert ask("/", "fit.example")[0] == 200
        routes = {"/": "GET", "/_stcore/health": "GET", "/media/a": "GET", "/lsviz/file": "POST"}
        for path, method in routes.items():
            status, kind, text = ask(path, "other.example:8501", method=method)
            assert status == 403 and kind.startswith("text/plain") and "--allow-host other.example," in text
            status, _, text = ask(path, "localhost", "http://other.example", method)
            assert status == 403 and "another site" in text
    assert calls.read_text() == ""
