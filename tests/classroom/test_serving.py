"""A class's ports, pages and sockets. Every request goes to the test's own server, on loopback."""

import asyncio
import re
import time
from urllib.error import HTTPError, URLError
from urllib.parse import urljoin, urlsplit
from urllib.request import Request

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from lsviz import limits
from lsviz.ui.server import tries
from tests.browser.driver import Server
from tests.classroom.desks import revise
from tests.classroom.scripted import Student, Teacher, apart, classes_run_side_by_side, fetch

ASK = {"type": "ask class", "value": "answer"}


def status(url, method="GET", **headers):
    try:
        return fetch(Request(url, headers=headers, method=method)).status
    except HTTPError as refusal:
        return refusal.code


def ports(server):
    return {each.laddr.port for each in server.process.net_connections() if each.status == psutil.CONN_LISTEN}


async def only_the_class_is_served(url, other, token):
    page = fetch(url).read().decode()
    scripts = [urljoin(url, path) for path in re.findall(r'"(\S+\.js)"', page)]
    assert len(scripts) == 2
    for script in scripts:
        headers = fetch(script).headers
        assert headers["Content-Encoding"] == "gzip" and "immutable" in headers["Cache-Control"]
    for path in ("/", "/_stcore/health", "/lsviz/x/app/app.js", "/lsviz/kept", urlsplit(other).path):
        assert status(urljoin(url, path), **{"x-lsviz-token": token}) in (404, 405)
    assert status(urljoin(url, "/lsviz/kept"), "POST", **{"x-lsviz-token": token}) == 404
    assert (await Student().knock(urljoin(url, "/lsviz")))["type"] == "refusal"
    assert status(url, Host="elsewhere.example") == 403
    with pytest.raises(InvalidStatus):
        await Student().knock(url, origin="http://elsewhere.example")


async def a_flood_holds_up_nobody(teacher, url):
    flood, deaf, wordy, quiet = [await Student().join(url) for _ in range(4)]
    deaf.socket.transport.pause_reading()
    began = time.monotonic()
    for n in range(1_000):
        await flood.commit(flood.saying(str(n)))
        await deaf.say(type="hello")
    await flood.socket.send(b"\xff")
    await wordy.commit(wordy.saying("x" * limits.STUDENT_BYTES))
    with pytest.raises(ConnectionClosed):
        await wordy.hear("view")
    await quiet.do(quiet.saying("heard"))
    await teacher.hear("news")
    view = await teacher.do({"type": "cancel"})
    assert "heard" in view["frame"]["regions"]["layers"]
    assert view["classHeard"] <= limits.STUDENT_COMMANDS_A_SECOND * (time.monotonic() - began + 5)
    for student in (flood, deaf):
        student.socket.transport.abort()
    return quiet


async def commands_wait_for_a_students_search(teacher, url):
    curve = {"type": "remodel", "value": {"type": "formula", "text": "p*speed^k"}}
    await teacher.do(curve, ASK, revise("free", True))
    student = await Student().join(url)
    view = await student.do(*({"type": "leave out", "rows": [row]} for row in (0, 1)), student.saying("late"))
    assert view["leftOut"] == [0, 1] and "reached the teacher" in str(view["around"])


async def wrong_codes_are_slowed(url):
    for _ in range(2 * tries.FREE_TRIES):
        began = time.monotonic()
        assert status(urljoin(url, "bcd-fghj-kmn")) == 404
        if time.monotonic() - began >= tries.WAIT_SECONDS:
            return await Student().join(url)
    pytest.fail("wrong codes were never slowed")


def test_a_laptop_opens_a_port_for_each_class_until_it_is_behind_a_proxy():
    async def journey(server):
        before = ports(server)
        first, second = [await Teacher().arrive(server.url) for _ in range(2)]
        url, other = await first.start(ASK), await second.start()
        assert ports(server) - before == {urlsplit(url).port, urlsplit(other).port}
        await only_the_class_is_served(url, other, first.token)
        student = await a_flood_holds_up_nobody(first, url)
        await commands_wait_for_a_students_search(second, other)
        await wrong_codes_are_slowed(other)

        for teacher in (first, second):
            await teacher.do({"type": "end class"})
        assert await student.hear("refusal") == {
            "type": "refusal",
            "words": "The class has ended.",
            "final": True,
        }
        for _ in range(300):
            await asyncio.sleep(0.1 * (ports(server) != before))
        with pytest.raises(URLError):
            fetch(url)

        status(server.url, **{"X-Forwarded-For": "192.0.2.7"})
        await classes_run_side_by_side(server.url)
        assert ports(server) == before

    with Server() as server:
        apart(journey(server))
