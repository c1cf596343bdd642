"""All that a student can ask for: a page, two scripts and a socket."""

import asyncio
import gzip
import sys
from collections.abc import Sequence
from functools import cache

import msgspec
import streamlit as st
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from lsviz import limits
from lsviz.classroom.room import Room
from lsviz.player import assets as player
from lsviz.ui.server import assets, class_line
from lsviz.ui.server.guard import Guard
from lsviz.ui.server.listener import Listener
from lsviz.ui.server.tries import find_class

_SOCKETS = 10_000
_HEAD = """<!doctype html><html lang="en" {attributes}><meta charset="utf-8"><title>Class · lsviz</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">"""
_NO_CLASS = """<meta http-equiv="refresh" content="10"><meta name="color-scheme" content="light dark">
<p style="max-width: 26rem; margin: 30vh auto 0; padding: 1rem; font: 1.15rem/1.4 Arial, sans-serif">
No class is running at this address. Check its last ten letters against the teacher's screen."""
# The code is in the address, which must not travel on with a link that a student follows.
_PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "same-origin", "X-Frame-Options": "SAMEORIGIN"}


def routes(prefix: str) -> list[BaseRoute]:
    return [
        Route(f"{prefix}/{{code}}", _page),
        WebSocketRoute(f"{prefix}/{{code}}/line", class_line.serve),
        Route(f"{prefix}/{{folder}}/{{name}}.js", _script),
    ]


def serve(
    loop: asyncio.AbstractEventLoop, host_names: Sequence[str], room: Room, port: int | None
) -> int | None:
    """Called in the teacher's thread, which is told at once if there is no port to be had."""
    _allow_many_sockets()
    listener = None
    if port is not None:
        app = Starlette(
            routes=[Route("/", _no_class), *routes("")], middleware=[Middleware(Guard, host_names)]
        )
        app.state.room = room
        listener = Listener(app, st.get_option("server.port"), port)

    async def run() -> None:
        loop.run_in_executor(None, lambda: (_packed("plotly.min"), _packed("student")))
        watching = asyncio.create_task(class_line.watch(room))
        await (listener.serve_while(watching) if listener else watching)

    asyncio.run_coroutine_threadsafe(run(), loop)
    return listener.port if listener else None


def _allow_many_sockets() -> None:
    """macOS starts a program with room for 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < _SOCKETS:
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, _SOCKETS) if hard > 0 else _SOCKETS, hard))


async def _no_class(_: Request) -> Response:
    return HTMLResponse(_HEAD.format(attributes="") + _NO_CLASS, 404, _PRIVATE)


async def _page(request: Request) -> Response:
    room = await find_class(request)
    if room is None:
        return await _no_class(request)
    folder = assets.folder()
    head = _HEAD.format(attributes=f'data-code="{room.code}" data-longest="{limits.STUDENT_BYTES - 100}"')
    return HTMLResponse(
        f'{head}<link rel="preload" as="script" href="{folder}/plotly.min.js">'
        f'<body><main></main><p class="lsviz-standing" role="status">Joining the class…</p>'
        f'<script src="{folder}/student.js"></script>',
        headers=_PRIVATE,
    )


async def _script(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in ("plotly.min", "student"):
        return Response(status_code=404)
    return assets.for_good(await asyncio.to_thread(_packed, name))


@cache
def _packed(name: str) -> bytes:
    if name != "student":
        return assets.packed(name)
    styles = msgspec.json.encode(player.styles() + player.web_file("class/student.css")).decode()
    return gzip.compress(f"{player.script('class/student.js')}.join({styles});".encode())
