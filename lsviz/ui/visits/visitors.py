"""Everyone whose data the server holds, for how long, and how much that may come to."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from lsviz import limits
from lsviz.classroom.room import Room
from lsviz.documents.asking.results import Results
from lsviz.errors import LsvizError
from lsviz.ui.visits.classes import CLASSES
from lsviz.ui.visits.teacher import Teacher
from lsviz.ui.visits.upload import Upload
from lsviz.ui.visits.visitor import Visitor

_BYTES_FOR_A_VISITOR = 2**18
_BYTES_FOR_AN_EDIT = 150
_COPIES_IN_A_FIT = 4  # Of the table on show: its edited columns, the model's terms, and the residuals.


@dataclass(eq=False)
class Visit:
    visitor: Teacher
    token: str
    line: object = None  # The socket that serves it.
    left_at: float = field(default_factory=time.monotonic)  # Counts only while there is no line.
    arriving: int = 0  # Bytes set aside for a file that is on its way in or out.
    making: tuple[float, str] = (0.0, "")  # How far a live page has got.
    pages: set[str] = field(default_factory=set)  # Streamlit's sessions, which hold what was typed.
    withheld: Results = field(default_factory=Results)  # Of the file that lsviz was started with.

    def greet(self, is_shared: bool) -> None:
        """Where others can reach the app, any visitor might be a student."""
        visitor, withheld, self.withheld = self.visitor, self.withheld, Results()
        visitor.may_open_port = not is_shared
        if withheld and is_shared:
            visitor.tell(
                "Others can reach this server, so answers are left out. Upload the file to see them."
            )
        elif withheld:
            visitor.results = visitor.results.joined(withheld)


class Visitors:
    def __init__(self) -> None:
        self.opening: Upload | None = None  # The file named on the command line.
        self.most_bytes = limits.SERVER_BYTES
        self.on_drop: Callable[[Visit], None] = lambda _: None
        self._visits: dict[str, Visit] = {}
        self._lock = threading.RLock()

    def get(self, token: str) -> Visit | None:
        return self._visits.get(token)

    def admit(self, token: str = "") -> Visit:
        visit = Visit(Teacher(self.make_room), token or secrets.token_urlsafe())
        if self.opening:
            visit.visitor.start_like(self._first)
            visit.withheld = self._first.results
        self._visits[visit.token] = visit
        return visit

    def leave(self, visit: Visit) -> None:
        visit.line, visit.left_at, visit.visitor.is_connected = None, time.monotonic(), False
        for jobs in (visit.visitor.fits.jobs, visit.visitor.side_jobs):
            jobs.drop_unfinished()

    def drop_departed(self, seconds: float) -> None:
        """Those who left at least that long ago. A class goes on for longer without its teacher."""
        with self._lock:
            for visit in list(self._visits.values()):
                room, away = visit.visitor.room, time.monotonic() - visit.left_at
                if visit.line is None and away >= (limits.CLASS_SECONDS if room else seconds):
                    del self._visits[visit.token]
                    self.on_drop(visit)
                    if room:
                        CLASSES.close(room)

    def make_room_for_student(self, room: Room) -> None:
        self.make_room(_bytes_for_student(room))

    def make_room(self, size: int) -> None:
        """Those who have left go first, but for the few seconds that a reload takes."""
        if self.bytes_held() + size > self.most_bytes:
            self.drop_departed(limits.RELOAD_SECONDS)
        if self.bytes_held() + size > self.most_bytes:
            raise LsvizError(
                f"This server has no room for these data: it holds {self.most_bytes / 2**30:g} GB for all "
                "visitors. Try again later, open a smaller file, or start lsviz with a larger --memory."
            )

    def bytes_held(self) -> int:
        """An estimate, in which what several visitors or steps of undo share counts once."""
        sizes: dict[int, int] = {}
        for visit in list(self._visits.values()):
            visitor = visit.visitor
            for history in filter(None, (visitor.history, visitor.own_work)):
                for document in (*history.past, history.present, *history.future):
                    sizes |= {id(table): table.bytes for table in document.tables()}
                    sizes[id(document.edits)] = 8 * len(document.edits.cells)
            files = filter(None, (*list(visitor.uploads.values()), visitor.arrived, visitor.unread))
            sizes |= {id(upload.data): len(upload.data) for upload in files}
            shown = visitor.document
            edits = sum(len(each.edits.cells) for each in (shown, *shown.inner()))
            working = _COPIES_IN_A_FIT * shown.table.cell_count * 8 + _BYTES_FOR_AN_EDIT * edits
            room = visitor.room
            students = len(room.seats) * _bytes_for_student(room) if room else 0
            sizes[id(visit)] = _BYTES_FOR_A_VISITOR + visit.arriving + working + students
        return sum(sizes.values())

    @cached_property
    def _first(self) -> Visitor:
        first = Visitor()
        try:
            if self.opening:
                first.open_file(self.opening)
        except LsvizError as error:
            first.tell(str(error))
        return first


def _bytes_for_student(room: Room) -> int:
    """They share the teacher's table, but each may come to have a fit of their own."""
    return _BYTES_FOR_A_VISITOR + _COPIES_IN_A_FIT * 8 * (
        room.document.table.cell_count if room.document else 0
    )


VISITORS = Visitors()
