"""The socket between a student and their seat. None can take more than their share of the server."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar
from weakref import WeakKeyDictionary

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from lsviz import limits
from lsviz.classroom.room import Room, TurnedAway
from lsviz.classroom.room_seat import Knock, Lead, Seat
from lsviz.errors import LsvizError
from lsviz.session.commands import Numbered
from lsviz.session.conversation import Commands, Hello, Ping
from lsviz.session.jobs import Pending
from lsviz.session.previews import Preview
from lsviz.spec import Record
from lsviz.ui.server.line import send
from lsviz.ui.server.tries import find_class
from lsviz.ui.visits.classes import CLASSES
from lsviz.ui.visits.visitors import VISITORS

T = TypeVar("T")

_KNOCK_SECONDS = 10
_BURST_SECONDS = 4  # Of the allowance that a student may save up.
_SHARE = 0.25  # Of one core, for one student.
_MOST_WAITING = 200  # Commands.
_QUICK_SECONDS = 0.005
_LOOK_SECONDS = 0.05
_RESULTS_SECONDS = 1.0  # Between views that show only what others have answered, for each 50 students.
# Apart from the app's threads, which the teacher needs. A student has at most one job here.
_threads = ThreadPoolExecutor(3, "students")
_lines: dict[Room, dict[str, "_Line"]] = {}


class _Next(Record, frozen=True, tag="next"):
    """The student's hand is free for the news."""


class _Allowance:
    """Seconds that are earned as time passes, of which a few can be saved up."""

    _due = 0.0

    async def spend(self, seconds: float) -> None:
        now = time.monotonic()
        self._due = max(self._due, now - _BURST_SECONDS) + seconds
        if self._due > now:
            await asyncio.sleep(self._due - now)


# For messages and for the processor. They go with the seat, so a new connection brings no more.
_allowances: WeakKeyDictionary[Seat, tuple[_Allowance, _Allowance]] = WeakKeyDictionary()
_decoder = msgspec.json.Decoder(Knock | Hello | Commands | Preview | Ping | _Next)


async def serve(socket: WebSocket) -> None:
    await socket.accept()
    line = None
    try:
        knock = await asyncio.wait_for(_receive(socket), _KNOCK_SECONDS)
        if not isinstance(knock, Knock):
            return
        room = await find_class(socket)
        if room is None:
            raise TurnedAway("Waiting for the teacher… If the class has ended, close this page.")
        seat = await _in_thread(lambda: room.admit(knock, lambda: VISITORS.make_room_for_student(room)))
        line = _Line(socket, seat)
        await line.listen()
    except LsvizError as error:
        words = str(error) if isinstance(error, TurnedAway) else "This server has no room for more students."
        await _turn_away(socket, words, isinstance(error, TurnedAway) and error.final)
    except (TimeoutError, ConnectionError):
        pass
    finally:
        if line:
            line.close()


async def watch(room: Room) -> None:
    """Tells the students of every change, for as long as the class runs."""
    lines, results, told_at = _lines.setdefault(room, {}), None, 0.0
    try:
        while CLASSES.get(room.code) is room:
            await asyncio.sleep(_LOOK_SECONDS)
            is_due = time.monotonic() - told_at > _RESULTS_SECONDS * max(len(lines) / 50, 1)
            if is_fresh := is_due and room.teacher.results is not results:
                results, told_at = room.teacher.results, time.monotonic()
            lead = room.lead
            for line in list(lines.values()):
                line.look(lead, is_fresh)
        for line in list(lines.values()):
            line.look(None, False)
            line.hang_up()
    finally:
        del _lines[room]


async def _receive(socket: WebSocket) -> object:
    received = await socket.receive()
    if (
        received["type"] != "websocket.receive"
        or len(text := received.get("text") or "") > limits.STUDENT_BYTES
    ):
        raise ConnectionError
    with suppress(msgspec.MsgspecError, RecursionError):
        return _decoder.decode(text)
    return None


async def _turn_away(socket: WebSocket, words: str, final: bool) -> None:
    await send(socket, {"type": "refusal", "words": words, "final": final})


async def _in_thread(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_threads, work)


class _Line:
    def __init__(self, socket: WebSocket, seat: Seat) -> None:
        self._socket, self._seat = socket, seat
        self._entries: list[Numbered] | None = None
        self._preview: Preview | None = None
        self._greeted = self._catch_up = self._is_over = False
        self._light: object = None  # The kind of drag whose frames have proved quick.
        self._told = seat.lead
        self._messages, self._processor = _allowances.setdefault(seat, (_Allowance(), _Allowance()))
        self._news: bool | None = None  # To be sent: whether the scene has changed.
        self._farewell: TurnedAway | None = None
        self._wake = asyncio.Event()
        lines = _lines.get(seat.room)
        if lines is None:
            raise ConnectionError
        if earlier := lines.get(
            seat.student_id
        ):  # The phone is back, before its old socket was seen to close.
            earlier.hang_up()
        lines[seat.student_id] = self
        seat.greet()
        self._task = asyncio.create_task(self._work())

    def look(self, lead: Lead | None, has_results: bool) -> None:
        try:
            self._seat.room.check(self._seat.student_id)
        except TurnedAway as farewell:
            self.hang_up(farewell)
        told = self._told
        if (
            lead
            and self._greeted
            and (has_results or lead.document is not told.document or lead[1:] != told[1:])
        ):
            moved = not lead.own_pace and lead.document.scene != told.document.scene
            self._told, self._news = lead, moved or bool(self._news)
            self._wake.set()

    def hang_up(self, farewell: TurnedAway | None = None) -> None:
        self._is_over, self._farewell = True, self._farewell or farewell
        self._wake.set()

    def close(self) -> None:
        self._task.cancel()
        self._seat.fits.jobs.drop_unfinished()
        if (lines := _lines.get(self._seat.room, {})).get(self._seat.student_id) is self:
            del lines[self._seat.student_id]

    async def listen(self) -> None:
        """What comes too fast is left unread until its time."""
        await self._messages.spend(1 / limits.STUDENT_COMMANDS_A_SECOND)
        while len(self._entries or ()) <= _MOST_WAITING:
            cost = 1 / limits.STUDENT_COMMANDS_A_SECOND
            match await _receive(self._socket):
                case Preview() as preview:
                    self._preview, cost = preview, 1 / limits.STUDENT_MESSAGES_A_SECOND
                case Commands(entries):
                    self._entries, self._preview = [*(self._entries or ()), *entries], None
                    cost *= max(len(entries), 1)
                case Hello(_, sizes):
                    self._seat.sizes, self._catch_up = sizes, True
                    self._entries = self._entries or []
                case _Next() if self._greeted:
                    self._catch_up = True
                case Ping():
                    await send(self._socket, '{"type":"pong"}')
            self._wake.set()
            await self._messages.spend(cost)

    async def _work(self) -> None:
        try:
            await self._converse()
        except Exception:  # The page connects again, and would otherwise wait for ever.
            logging.getLogger(__name__).exception("Serving a student failed")
        if self._farewell:
            await _turn_away(self._socket, str(self._farewell), self._farewell.final)
        with suppress(RuntimeError, OSError, WebSocketDisconnect):
            await self._socket.close()

    async def _converse(self) -> None:
        await self._processor.spend(0)
        await send(self._socket, {"type": "welcome", "version": self._seat.acknowledged})
        while await self._wake.wait() and not self._is_over:
            self._wake.clear()
            if self._news is not None:
                moved, self._news = self._news, None
                await send(self._socket, {"type": "news", "moved": moved})
            replies, seconds = await self._answer()
            for reply in replies:
                await send(self._socket, reply)
            await self._processor.spend(seconds / _SHARE)

    async def _answer(self) -> tuple[list[str], float]:
        """With the processor time that they took."""
        seat = self._seat
        if self._entries is not None or self._catch_up:
            return await self._serve()
        request, self._preview = self._preview, None
        if request is None or not self._greeted:
            return [], 0.0
        # A thread would cost more than the frame of a light drag. But the loop serves everyone.
        kind = type(request.action), getattr(request.action, "handle", None), request.spaces
        draw = partial(_timed, lambda: [seat.frame(request)])
        replies, seconds = draw() if request.action and self._light == kind else await _in_thread(draw)
        self._light = kind if seconds < _QUICK_SECONDS else None
        return replies, seconds

    async def _serve(self) -> tuple[list[str], float]:
        entries, catch_up, greeted = self._entries, self._catch_up, self._greeted
        self._entries, self._catch_up, self._light = None, False, None

        def serve() -> list[str] | Pending:
            try:
                return self._seat.serve(entries, greeted, catch_up)
            except Pending as search:
                return search.with_traceback(None)

        found, seconds = await _in_thread(partial(_timed, serve))
        if isinstance(found, Pending):  # A worker has it, and no thread waits.
            unheard = [entry for entry in entries or () if entry.number > self._seat.acknowledged]
            self._entries, self._catch_up = [*unheard, *(self._entries or ())], self._catch_up or catch_up
            self._greeted |= catch_up and not unheard
            loop, wake = asyncio.get_running_loop(), self._wake
            found.job.future.add_done_callback(lambda _: loop.call_soon_threadsafe(wake.set))
            return [], seconds
        self._greeted |= catch_up
        if self._preview:
            self._wake.set()
        return found, seconds


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    began = time.thread_time()
    return work(), time.thread_time() - began
