"""The socket between one tab and its session: commands and previews in, views and frames out."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.status import WS_1009_MESSAGE_TOO_BIG
from starlette.websockets import WebSocket, WebSocketDisconnect

from lsviz import limits
from lsviz.documents.commands.cells import Move
from lsviz.session import conversation, wire
from lsviz.session.commands import Numbered
from lsviz.session.conversation import Commands, Hello, Ping
from lsviz.session.jobs import Pending
from lsviz.session.previews import Preview, Previewer
from lsviz.ui.server.guard import IS_SHARED
from lsviz.ui.visits.visitors import VISITORS, Visit

_QUICK_SECONDS = 0.01
_LIGHT_ROWS = 2_000
_QUIET_SECONDS = 0.5  # A search that ends sooner shows no progress.
_PROGRESS_SECONDS = 0.15
_NEWS_SECONDS = 0.06


async def serve(socket: WebSocket) -> None:
    await socket.accept()
    line = None
    try:
        while (received := await socket.receive())["type"] == "websocket.receive":
            if len(text := received.get("text") or "") > limits.SOCKET_BYTES:
                await socket.close(WS_1009_MESSAGE_TOO_BIG)
                return
            match conversation.read(text):
                case Ping():
                    await send(socket, {"type": "pong"})
                case Hello(tokens, sizes) if line is None:
                    known = next(filter(None, map(VISITORS.get, tokens)), None)
                    visit = known or await run_in_threadpool(VISITORS.admit)
                    visit.visitor.sizes = sizes
                    visit.greet(socket.scope.get(IS_SHARED, True))
                    line = _Line(socket, visit)
                case Commands() | Preview() as message if line:
                    line.take(message)
            await asyncio.sleep(1 / limits.SOCKET_MESSAGES_A_SECOND)
    finally:
        if line:
            line.close()


async def send(socket: WebSocket, message: dict[str, Any] | str) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # It has closed, which `serve` is about to see.
        await socket.send_text(message if isinstance(message, str) else wire.encode(message))


class _Line:
    """Does one thing at a time: the commands that have come, then the view, then the newest preview."""

    def __init__(self, socket: WebSocket, visit: Visit) -> None:
        if isinstance(visit.line, _Line):  # The tab is back, before its old socket was seen to close.
            visit.line.close()
        visit.line, visit.visitor.is_connected = self, True
        self._socket, self._visit, self._visitor = socket, visit, visit.visitor
        self._previewer = Previewer(self._visitor)
        self._entries: list[Numbered] | None = None
        self._preview: Preview | None = None
        self._search: Pending | None = None
        self._searching_since = 0.0
        self._light_at = -1  # The version at which a drag's frames have proved quick.
        self._has_told = False  # Of news from a class. The browser asks for it when its hand is free.
        self._wake = asyncio.Event()
        self._tasks = [asyncio.create_task(self._work())]

    def take(self, message: Commands | Preview) -> None:
        if isinstance(message, Preview):
            self._preview = message
        else:
            self._entries, self._preview = [*(self._entries or ()), *message.entries], None
        self._wake.set()

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._visit.line is self:
            VISITORS.leave(self._visit)

    async def _work(self) -> None:
        visitor = self._visitor
        await send(
            self._socket, {"type": "welcome", "token": self._visit.token, "version": visitor.acknowledged}
        )
        while True:
            patience = _PROGRESS_SECONDS if self._search else _NEWS_SECONDS if visitor.room else None
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), patience)
            self._wake.clear()
            if self._entries is not None or (self._search and self._search.job.future.done()):
                await self._show()
            elif self._search and time.monotonic() - self._searching_since > _QUIET_SECONDS:
                share, words = self._search.progress()
                await send(self._socket, {"type": "progress", "share": share, "words": words})
            elif visitor.has_news and not (self._has_told or self._search):
                self._has_told = True
                await send(self._socket, {"type": "news"})
            if self._preview and self._entries is None:
                request, self._preview = self._preview, None
                await send(self._socket, await self._frame(request))

    async def _show(self) -> None:
        entries, self._entries = self._entries or [], None
        was_searching, self._search, self._has_told = self._search, None, False
        try:
            view = await run_in_threadpool(conversation.view_after, self._visitor, entries)
        except Pending as search:
            self._search = search.with_traceback(None)
            self._searching_since = self._searching_since if was_searching else time.monotonic()
            loop, wake = asyncio.get_running_loop(), self._wake
            search.job.future.add_done_callback(lambda _: loop.call_soon_threadsafe(wake.set))
            return
        await send(self._socket, view)
        self._tasks[1:] = [asyncio.create_task(self._send_notes())]  # A drag need not wait for them.

    async def _send_notes(self) -> None:
        await send(self._socket, await run_in_threadpool(conversation.notes, self._visitor))

    async def _frame(self, request: Preview) -> str:
        """A thread would cost more than a frame of a light drag. But the loop serves everyone."""
        visitor, is_drag = self._visitor, isinstance(request.action, Move) and not self._search

        def frame() -> str:
            began = time.thread_time()
            text = conversation.frame(self._previewer, request)
            quick = time.thread_time() - began < _QUICK_SECONDS and visitor.document.table.size <= _LIGHT_ROWS
            self._light_at = visitor.acknowledged if quick and is_drag else -1
            return text

        return (
            frame() if is_drag and self._light_at == visitor.acknowledged else await run_in_threadpool(frame)
        )
