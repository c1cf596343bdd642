"""A whole class on one server. Visitors are scripts that speak the browser's two protocols."""

import asyncio
import json
import math
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from lsviz.spec import Line
from tests.benchmarks import rig
from tests.benchmarks.timing import verdict
from tests.browser.driver import Server

CLASS = 30
SECONDS = 4
SCREEN_RATE = 60


def socket_to(server, path):
    return connect(
        f"ws://127.0.0.1:{server.port}/{path}", origin=server.url, proxy=None, max_size=None, compression=None
    )


async def arrive(stack, server):
    """Opens the first page, and gives the visitor's token."""
    page = await stack.enter_async_context(socket_to(server, "_stcore/stream"))
    run = BackMsg()
    run.rerun_script.SetInParent()
    await page.send(run.SerializeToString())
    received = b""
    while (message := await page.recv()) and not ForwardMsg.FromString(message).HasField("script_finished"):
        received += message
    return re.search(rb'token\W+?":\W*?"([\w-]{43})', received)[1].decode()


async def drag(server, token):
    async with socket_to(server, "lsviz/previews") as socket:
        began, frames = time.perf_counter(), 0
        while (asked := time.perf_counter()) - began < SECONDS:
            to = [{"column": "distance", "value": 80 + 30 * math.sin(frames), "pixel": 0.3}]
            await socket.send(json.dumps({"token": token, "action": {"type": "move", "row": 48, "to": to}}))
            assert await socket.recv() != "null"
            frames += 1
            await asyncio.sleep(max(0, asked + 1 / SCREEN_RATE - time.perf_counter()))
        return frames / (time.perf_counter() - began)


async def slowest_drag(server, meanwhile=None):
    async with AsyncExitStack() as stack:
        tokens = [await arrive(stack, server) for _ in range(CLASS)]
        if meanwhile:
            await asyncio.to_thread(meanwhile)
        return min(await asyncio.gather(*(drag(server, token) for token in tokens)))


async def come_and_go(server, visitors):
    for _ in range(visitors):
        async with AsyncExitStack() as stack:
            await arrive(stack, server)


def while_suggesting(server):
    """The class runs in a thread of its own, since Playwright holds this one's event loop."""

    seated, started = threading.Event(), threading.Event()
    with (
        rig.browser() as chromium,
        rig.opened(chromium, server, rig.document(200_000, Line())) as app,
        ThreadPoolExecutor() as pool,
    ):
        rate = pool.submit(asyncio.run, slowest_drag(server, lambda: (seated.set(), started.wait())))
        seated.wait(120)
        app.page.get_by_role("button", name="Suggest").click()
        started.set()
        return rate.result()


def run(field):
    with Server() as server:
        asyncio.run(come_and_go(server, 1))
        rig.wait_for_workers()
        rate = asyncio.run(slowest_drag(server))
        yield (
            f"{CLASS} visitors dragging, the slowest",
            f"{rate:.0f} a second",
            "",
            f"target 20: {verdict(rate >= 20)}",
        )
        rate = while_suggesting(server)
        yield (
            "The same during Suggest on 200,000 rows",
            f"{rate:.0f} a second",
            "",
            f"target 10: {verdict(rate >= 10)}",
        )

    with Server(env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "2"}) as server:
        asyncio.run(come_and_go(server, 3))
        rig.wait_for_workers()
        before = server.process.memory_info().rss / 2**20
        asyncio.run(come_and_go(server, 200))
        time.sleep(3)
        asyncio.run(come_and_go(server, 1))
        after = server.process.memory_info().rss / 2**20
        yield (
            "Memory after 200 visitors",
            f"{after:.0f} MB",
            f"{before:.0f} MB before",
            f"{after / before - 1:+.0%}",
        )
