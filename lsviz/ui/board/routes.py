"""The board's own routes. Both only read, and only for the holder of a visitor's token."""

import asyncio
import logging
import time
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
    """Answers every request with one frame, or with null."""
    if urlsplit(socket.headers.get("origin", "")).netloc != socket.headers.get("host"):
        await socket.close(WS_1008_POLICY_VIOLATION)
        return
    await socket.accept()
    previewer = Previewer()
    quick: object = None  # The state whose frames are known to take less time than a thread's hand-over.
    try:
        while (message := await socket.receive())["type"] == "websocket.receive":
            began, text = time.perf_counter(), message.get("text") or ""
            if len(text) > limits.SOCKET_BYTES:
                await socket.close(WS_1009_MESSAGE_TOO_BIG)
                return
            state, work = _state(text), time.thread_time()
            if state is None:
                reply = _NO_FRAME
            elif state[2] == quick:
                reply = _reply(previewer, *state[:2])
                quick = quick if time.thread_time() - work < _QUICK_SECONDS else None
            else:
                reply, spent = await run_in_threadpool(_timed_reply, previewer, *state[:2])
                quick = state[2] if spent < _QUICK_SECONDS else None
            state = None  # An idle socket must not keep a departed visitor's data alive.
            await socket.send_text(reply)
            await asyncio.sleep(max(0, 1 / limits.SOCKET_MESSAGES_A_SECOND - (time.perf_counter() - began)))
    except WebSocketDisconnect:
        pass


async def kept_document(request: HttpRequest) -> Response:
    """The visitor's document, for their browser to keep."""
    session = Session.by_token.get(request.headers.get("x-lsviz-token", ""))
    if session is None:
        return Response(status_code=403)
    data = await run_in_threadpool(storage.dumps, session.own_work)
    if len(data) > limits.KEPT_BYTES:
        return Response(status_code=413)
    return Response(data, media_type="application/json", headers={"Cache-Control": "no-store"})


def _state(text: str) -> tuple[Session, Request, object] | None:
    try:
        request = _decoder.decode(text)
    except (msgspec.MsgspecError, RecursionError):
        return None
    session = Session.by_token.get(request.token)
    return (session, request, (session.revision, type(request.action))) if session else None


def _timed_reply(previewer: Previewer, session: Session, request: Request) -> tuple[str, float]:
    began = time.thread_time()
    return _reply(previewer, session, request), time.thread_time() - began


def _reply(previewer: Previewer, session: Session, request: Request) -> str:
    try:
        return wire.encode(previewer.frame(session, request))
    except LsvizError:
        return _NO_FRAME  # The commit will say why.
    except Exception:
        logging.getLogger(__name__).exception("A preview failed")
        return _NO_FRAME
