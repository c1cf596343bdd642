"""The board's own routes. Both only read, and only for the holder of a visitor's token."""

import asyncio
import logging
import time
from concurrent.futures import wait
from contextlib import suppress
from urllib.parse import urlsplit

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request as HttpRequest
from starlette.responses import Response
from starlette.status import WS_1008_POLICY_VIOLATION, WS_1009_MESSAGE_TOO_BIG
from starlette.websockets import WebSocket, WebSocketDisconnect

from lsviz import limits
from lsviz.documents import storage
from lsviz.errors import LsvizError
from lsviz.ui.board import wire
from lsviz.ui.board.previews import Previewer, Request
from lsviz.ui.session import Session

_NO_FRAME = "null"
_QUICK_SECONDS = 0.01
_decoder = msgspec.json.Decoder(Request)


async def previews(socket: WebSocket) -> None:
    """Answers every request with one frame, or with null. Whole boards are sent unasked, as bytes."""
    if urlsplit(socket.headers.get("origin", "")).netloc != socket.headers.get("host"):
        await socket.close(WS_1008_POLICY_VIOLATION)
        return
    await socket.accept()
    line = _Line(socket)
    with suppress(WebSocketDisconnect):
        while (message := await socket.receive())["type"] == "websocket.receive":
            began, text = time.perf_counter(), message.get("text") or ""
            if len(text) > limits.SOCKET_BYTES:
                await socket.close(WS_1009_MESSAGE_TOO_BIG)
                return
            await socket.send_text(await line.answer(text))
            await asyncio.sleep(max(0, 1 / limits.SOCKET_MESSAGES_A_SECOND - (time.perf_counter() - began)))


async def kept_document(request: HttpRequest) -> Response:
    """The visitor's document, for their browser to keep."""
    session = Session.by_token.get(request.headers.get("x-lsviz-token", ""))
    if session is None:
        return Response(status_code=403)
    data = await run_in_threadpool(storage.dumps, session.own_work)
    if len(data) > limits.KEPT_BYTES:
        return Response(status_code=413)
    return Response(data, media_type="application/json", headers={"Cache-Control": "no-store"})


class _Line:
    """One socket. It holds no session, so that an idle one does not keep a departed visitor's data alive."""

    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._loop = asyncio.get_running_loop()
        self._previewer = Previewer()
        self._quick: object = None  # The state whose frames take too little time to be worth a thread.

    async def answer(self, text: str) -> str:
        try:
            request = _decoder.decode(text)
        except (msgspec.MsgspecError, RecursionError):
            return _NO_FRAME
        session = Session.by_token.get(request.token)
        if session is None:
            return _NO_FRAME
        session.send_ahead = self._send_ahead
        state = (session.revision, type(request.action))
        if state == self._quick:
            return self._frame(session, request, state)
        return await run_in_threadpool(self._frame, session, request, state)

    def _frame(self, session: Session, request: Request, state: object) -> str:
        began = time.thread_time()
        try:
            return wire.encode(self._previewer.frame(session, request))
        except LsvizError:
            return _NO_FRAME  # The commit will say why.
        except Exception:
            logging.getLogger(__name__).exception("A preview failed")
            return _NO_FRAME
        finally:
            self._quick = state if time.thread_time() - began < _QUICK_SECONDS else None

    def _send_ahead(self, board: str) -> None:
        """Called from a script's thread. If the socket has closed, Streamlit still delivers the board."""
        sending = asyncio.run_coroutine_threadsafe(self._socket.send_bytes(board.encode()), self._loop)
        wait([sending], _QUICK_SECONDS)  # Or the rest of the script would keep the interpreter from the loop.
