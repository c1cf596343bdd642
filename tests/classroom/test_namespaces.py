"""A laptop and a phone as two network namespaces, joined by a cable and to nothing else."""

import os
import secrets
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.browser.driver import ROOT

LAPTOP, PHONE = "198.51.100.1", "198.51.100.2"

TEACHER = """
import asyncio
from lsviz.ui.links import own_addresses
from tests.browser.driver import Server
from tests.classroom.scripted import Teacher

async def teach(server):
    teacher = await Teacher().arrive(server.url)
    url = await teacher.start({"type": "ask class", "value": "answer"})
    print(url.replace("127.0.0.1", next(iter(own_addresses()))), server.port, flush=True)
    while "from afar" not in (await teacher.do({"type": "cancel"}))["frame"]["regions"]["layers"]:
        await teacher.hear("news")
    await teacher.do({"type": "end class"})
    await asyncio.to_thread(input)

with Server() as server:
    asyncio.run(teach(server))
"""

STUDENT = """
import asyncio, socket, sys, time
from urllib.parse import urlsplit
from tests.classroom.scripted import Student, fetch

url, apps_port = sys.argv[1:]

def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex((urlsplit(url).hostname, int(port))) == 0

async def answer():
    student = await Student().join(url)
    await student.commit(student.saying("from afar"))
    assert "ended" in (await student.hear("refusal"))["words"]

assert b"student.js" in fetch(url).read() and not is_open(apps_port)
asyncio.run(answer())
while is_open(urlsplit(url).port):
    time.sleep(0.1)
"""


def ip(*words):
    return subprocess.run(["ip", *words], check=True, capture_output=True)


@pytest.fixture
def namespaces():
    names = [f"lsviz-{side}-{secrets.token_hex(3)}" for side in ("laptop", "phone")]
    is_root = os.name == "posix" and os.geteuid() == 0
    with ExitStack() as stack:
        try:
            for name in names:
                ip("netns", "add", name)
                stack.callback(ip, "netns", "delete", name)
            ip("link", "add", "wifi", "netns", names[0], "type", "veth", "peer", "wifi", "netns", names[1])
        except (OSError, subprocess.CalledProcessError) as error:
            why = f"Network namespaces need iproute2 and root's rights: {getattr(error, 'stderr', error)}"
            (pytest.fail if os.environ.get("CI") and is_root else pytest.skip)(why)
        for name, address in zip(names, (LAPTOP, PHONE), strict=True):
            ip("-n", name, "address", "add", f"{address}/24", "dev", "wifi")
            for link in ("lo", "wifi"):
                ip("-n", name, "link", "set", link, "up")
        yield [["ip", "netns", "exec", name, sys.executable, "-c"] for name in names]


def test_a_student_on_another_computer_reaches_the_class_and_not_the_app(namespaces):
    laptop, phone = namespaces
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*laptop, TEACHER], cwd=ROOT, **pipes) as teacher:
        url, apps_port = teacher.stdout.readline().split()
        assert url.startswith(f"http://{LAPTOP}:")
        subprocess.run([*phone, STUDENT, url, apps_port], cwd=ROOT, check=True, timeout=90)
        teacher.communicate("\n", timeout=60)
    assert teacher.returncode == 0
