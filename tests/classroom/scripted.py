"""A teacher and students that speak the browsers' protocols, for tests and benchmarks."""

import asyncio
import json
import re
import secrets
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urljoin, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from websockets.asyncio.client import connect

fetch = build_opener(ProxyHandler({})).open


def apart(coroutine):
    """Playwright may have a loop running in this thread."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, coroutine).result()


def question_in(view):
    """The id that a student's controls answer to."""
    found = re.search(r'"to": "(\w+)"', json.dumps(view["around"]))
    return found[1] if found else ""


class _Speaker:
    count = 0

    async def _connect(self, url, **settings):
        address = urlsplit(url)
        settings = {"origin": f"http://{address.netloc}", "proxy": None, "compression": None} | settings
        self.socket = await connect(url.replace("http", "ws", 1), max_size=None, max_queue=None, **settings)

    async def say(self, **message):
        await self.socket.send(json.dumps(message))

    async def text_of(self, *kinds):
        starts = tuple(f'{{"type":"{kind}"' for kind in kinds)
        while not (reply := await self.socket.recv()).startswith(starts):
            pass
        return reply

    async def hear(self, *kinds):
        return json.loads(await asyncio.wait_for(self.text_of(*kinds), 60))

    async def commit(self, *commands):
        entries = [{"number": self.count + n, "command": each} for n, each in enumerate(commands, 1)]
        self.count += len(entries)
        await self.say(type="commands", entries=entries)

    async def do(self, *commands):
        """Gives the view that follows them."""
        await self.commit(*commands)
        while (view := await self.hear("view"))["version"] < self.count:
            pass
        return view


class Teacher(_Speaker):
    async def arrive(self, url, **settings):
        self.url = url
        await self._connect(f"{url}/lsviz/line", **settings)
        await self.say(type="hello")
        self.token = (await self.hear("welcome"))["token"]
        return self

    async def start(self, *commands):
        """Gives the class's address on loopback."""
        await self.do(*commands, {"type": "start class", "key": secrets.token_hex()})
        code, record = self.kept()
        host = urlsplit(self.url).hostname
        return f"http://{host}:{record['port']}/{code}" if record["port"] else f"{self.url}/class/{code}"

    def post(self, route):
        return fetch(Request(f"{self.url}/lsviz/{route}", b"", {"x-lsviz-token": self.token})).read()

    def kept(self):
        kept = json.loads(self.post("kept"))["class"]
        return kept["id"], json.loads(kept["text"])


class Student(_Speaker):
    def __init__(self):
        self.secret = secrets.token_hex()

    async def knock(self, url, **settings):
        await self._connect(f"{url}/line", **settings)
        await self.say(type="knock", secret=self.secret)
        return await self.hear("welcome", "refusal")

    async def join(self, url):
        assert (await self.knock(url))["type"] == "welcome"
        await self.say(type="hello", sizes={"main": [370, 400]})
        self.first = await self.hear("view")
        return self

    def saying(self, text):
        return {"type": "say", "to": question_in(self.first), "value": text}


async def classes_run_side_by_side(app):
    """At the ordinary address, as on a shared server."""
    teachers = [await Teacher().arrive(app) for _ in range(2)]
    for number, teacher in enumerate(teachers):
        url = await teacher.start({"type": "ask class", "value": "answer"})
        script = re.search(r'src="(\S+\.js)"', fetch(url).read().decode())[1]
        assert url.startswith(f"{app}/class/") and fetch(urljoin(url, script)).status == 200
        student = await Student().join(url)
        await student.do(student.saying(f"class {number}"))
    for number, teacher in enumerate(teachers):
        (sheet,) = teacher.kept()[1]["results"]["sheets"]
        assert [*sheet["answers"].values()] == [{"text": f"class {number}"}]
