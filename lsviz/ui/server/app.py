"""Wires the server together, and starts it."""

import asyncio
import ctypes
import platform
import threading
import tomllib
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import pyarrow as pa
import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Route, WebSocketRoute
from streamlit.web.server.server_util import get_url
from threadpoolctl import threadpool_limits

from lsviz.session.conversation import APOLOGY
from lsviz.tables import read
from lsviz.ui import components
from lsviz.ui.links import browser_host
from lsviz.ui.server import assets, class_page, ending, line, routes
from lsviz.ui.server.first_page import first_page
from lsviz.ui.server.guard import Guard
from lsviz.ui.visits import workers
from lsviz.ui.visits.classes import CLASSES
from lsviz.ui.visits.visitors import VISITORS, Visit
from lsviz.ui.visits.worker_process import drop_traces

SCRIPT = Path(__file__).with_name("script.py")
SETTINGS = Path(__file__).with_name("streamlit.toml")
_WARM_UP_SECONDS = 4  # The first page comes first.


def _announce(url: str) -> None:
    print(f"lsviz is running at {url}", flush=True)


def wiring(host_names: Sequence[str] = (), on_start: Callable[[str], None] = _announce) -> dict[str, Any]:
    """The arguments of `st.App`. `on_start` is given the address, once the port is open."""
    own = "/{sub_path:path}lsviz"  # Streamlit does not put `server.baseUrlPath` before custom routes.
    return {
        "routes": [
            Route("/", first_page),
            WebSocketRoute(f"{own}/line", line.serve),
            *(Route(f"{own}/{each.__name__}", each, methods=["POST"]) for each in routes.ROUTES),
            Route(f"{own}/{{folder}}/{{name:path}}.js", assets.script),
            *class_page.routes("/{sub_path:path}class"),
        ],
        "middleware": [Middleware(Guard, host_names)],
        "lifespan": partial(_lifespan, host_names, on_start),
        "on_script_error": _apologise,
    }


def serve(host: str, port: int, host_names: Sequence[str], on_start: Callable[[str], None]) -> None:
    settings = _flattened(tomllib.loads(SETTINGS.read_text(encoding="utf-8")))
    settings |= {"server.address": host, "server.port": port}
    st.App(SCRIPT, **wiring(host_names, on_start)).run(config=settings)


def _flattened(section: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in section.items():
        flat |= _flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
    return flat


@asynccontextmanager
async def _lifespan(
    host_names: Sequence[str], on_start: Callable[[str], None], _: st.App
) -> AsyncIterator[None]:
    ending.end_on_signals()  # In place of uvicorn's handlers, which wait for every request.
    asyncio.get_running_loop().set_exception_handler(_log_unless_reset)
    threadpool_limits(1)  # BLAS's idle threads spin, and take the cores from other visitors.
    warm_up = asyncio.get_running_loop().call_later(_WARM_UP_SECONDS, _warm_up)
    CLASSES.serve = partial(class_page.serve, asyncio.get_running_loop(), host_names)
    sweeping = asyncio.create_task(_sweep())
    on_start(get_url(browser_host(st.get_option("server.address") or "0.0.0.0")))
    try:
        yield
    finally:
        sweeping.cancel()
        warm_up.cancel()
        workers.stop()


def _log_unless_reset(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Windows' event loop prints a traceback when a browser drops a connection."""
    if not isinstance(context.get("exception"), ConnectionResetError):
        loop.default_exception_handler(context)


async def _sweep() -> None:
    """Streamlit drops a departed visitor's page only when another visitor comes, so lsviz does not wait."""
    loop, runtime = asyncio.get_running_loop(), st.runtime.get_instance()
    dropped = threading.Event()  # Also by an upload that needs the room.

    def close_pages(visit: Visit) -> None:
        dropped.set()
        for page in visit.pages:
            if not runtime.is_active_session(page):
                loop.call_soon_threadsafe(runtime.close_session, page)

    VISITORS.on_drop = close_pages
    while True:
        await asyncio.sleep(1)
        VISITORS.drop_departed(st.get_option("server.disconnectedSessionTTL"))
        if dropped.is_set():
            dropped.clear()
            await asyncio.sleep(0.1)  # The pages close first.
            _give_back_memory()


def _give_back_memory() -> None:
    """Arrow and glibc hold on to what has been freed."""
    drop_traces()
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _warm_up() -> None:
    """Start the workers, and load SciPy and the reader's libraries, before the first visitor needs them."""
    workers.warm_up()
    asyncio.get_running_loop().run_in_executor(None, read, b"1.5,2.5\n" * 10_000)
    asyncio.get_running_loop().run_in_executor(None, import_module, "scipy.special")


def _apologise(_: Exception) -> bool:
    st.error(APOLOGY)
    components.end_page()
    return True
