"""A class on one computer. The teacher is a real browser; the crowds of students are scripts, on loopback."""

import asyncio
import json
import math
import re
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from lsviz.documents import storage
from lsviz.documents.commands.asking import AskClass
from lsviz.examples import FIRST, example
from tests.benchmarks import rig
from tests.benchmarks.timing import verdict
from tests.browser.driver import App, Server, download
from tests.classroom.scripted import Student

DRAGGING, DRAG_SECONDS, SCREEN_RATE = 40, 6, 60
ANSWERING, ROUNDS, EVERY = 200, 8, 2.0
BITS_A_SECOND = 10e6

# Notes when each view of the teacher's has been painted, and how many answers it holds.
WATCH = """async () => {
    const { Board } = await import(`/lsviz/${lsvizFolder}/board/board.js`);
    const { settle } = Board.prototype;
    window.painted = [];
    Board.prototype.settle = function () {
        settle.call(this);
        const heard = this.shown.classHeard;
        requestAnimationFrame(() => setTimeout(() => painted.push([Date.now() / 1000, heard])));
    };
}"""


def grip(height):
    return {"type": "grip", "handle": "curve/0", "x": 7, "y": height}


async def drag(student):
    began, frames = time.perf_counter(), 0
    while (asked := time.perf_counter()) - began < DRAG_SECONDS:
        await student.say(type="preview", number=frames, action=grip(40 + 30 * math.sin(frames)))
        assert '"marks"' in await student.text_of("frame")
        frames += 1
        await asyncio.sleep(asked + 1 / SCREEN_RATE - time.perf_counter())
    return frames / (time.perf_counter() - began)


async def all_dragging(url, cpu):
    students = [await Student().join(url) for _ in range(DRAGGING)]
    before = cpu()
    rates = await asyncio.gather(*map(drag, students))
    return min(rates), (cpu() - before) / (sum(rates) * DRAG_SECONDS)


async def answer(student, first_at, times):
    async def listen():
        heard = 0
        while heard < ROUNDS:
            reply = json.loads(await student.text_of("news", "receipt"))
            if reply["type"] == "news":
                await student.say(type="next")
            else:
                times.extend((time.time(), each) for each in sent[heard : reply["heard"]])
                heard = reply["heard"]

    sent, listening = [], asyncio.create_task(listen())
    for number in range(ROUNDS):
        await asyncio.sleep(first_at + number * EVERY - time.time())
        sent.append(time.time())
        await student.commit(grip(10 + number + 20 * (first_at % EVERY)))
    await listening


async def all_answering(url, cpu):
    """Gives when each answer was sent, in the order in which the server took them."""
    students, times = [await Student().join(url) for _ in range(ANSWERING)], []
    starts, before = time.time() + 1 + np.random.default_rng(0).uniform(0, EVERY, ANSWERING), cpu()
    await asyncio.gather(*(answer(each, at, times) for each, at in zip(students, starts, strict=True)))
    return np.array([sent for _, sent in sorted(times)]), (cpu() - before) / len(times)


def started(chromium, server):
    app = App(rig.new_page(chromium)).open(server.url)
    app.upload("cars.lsviz", storage.dumps(AskClass(value="guess").apply(example(FIRST))))
    app.click("Teach").click("Start a class")
    url = app.page.locator('[data-lsviz="join"]').get_attribute("href")
    return app.click("Put away"), re.sub(r"//[\d.]+", "//127.0.0.1", url)


def first_board(chromium, url):
    with chromium.new_context(viewport={"width": 390, "height": 750}) as context:
        page = context.new_page()
        link = context.new_cdp_session(page)
        link.send("Network.enable")
        speeds = dict.fromkeys(("downloadThroughput", "uploadThroughput"), BITS_A_SECOND / 8)
        link.send("Network.emulateNetworkConditions", {"offline": False, "latency": 20, **speeds})
        page.goto(url, wait_until="commit")
        page.wait_for_selector('[data-lsviz="ready"] .scatterlayer .point')
        return page.evaluate("performance.now()") / 1000


def run(field):
    with Server() as server, rig.browser() as chromium, ThreadPoolExecutor() as pool:

        def cpu():
            return sum(server.process.cpu_times()[:2])

        app, url = started(chromium, server)
        rig.wait_for_workers()
        seconds = np.median([first_board(chromium, url) for _ in range(3)])
        yield (
            "A student's first board at 10 Mbit/s",
            f"{seconds:.1f} s",
            "",
            f"target 3: {verdict(seconds <= 3)}",
        )

        rate, each = pool.submit(asyncio.run, all_dragging(url, cpu)).result()
        yield (
            f"{DRAGGING} students dragging a guess, the slowest",
            f"{rate:.0f} a second; {1000 * each:.2f} ms of CPU each",
            "",
            f"target 25: {verdict(rate >= 25)}",
        )

        app.page.evaluate(WATCH)
        sent, each = pool.submit(asyncio.run, all_answering(url, cpu)).result()
        app.page.wait_for_function(f"painted.at(-1)[1] >= {sent.size}")
        at, heard = np.array(app.page.evaluate("painted")).T
        lag = 1000 * np.quantile(at[np.searchsorted(heard, np.arange(1, sent.size + 1))] - sent, 0.95)
        yield (
            f"{ANSWERING} students each guessing every {EVERY:g} s: the teacher's board, 95th percentile",
            f"{lag:.0f} ms behind; {1000 * each:.1f} ms of CPU an answer",
            "",
            f"target 300: {verdict(lag < 300)}",
        )

        saved = download(app.click("Share"), "Save as a .lsviz file").read_bytes()
        (sheet,) = storage.load_work(saved)[1].sheets
        lost = ANSWERING * ROUNDS - int(heard[-1]) + ANSWERING - len(sheet.answers)
        yield f"Of those {sent.size:,} answers", f"{lost} lost", "", f"target 0: {verdict(not lost)}"
