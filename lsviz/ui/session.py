"""One visitor's state. It lives in memory for as long as their tab is connected, and nowhere else."""

import secrets
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal
from weakref import WeakKeyDictionary, WeakValueDictionary

import streamlit as st

from lsviz.charts.parts import Range
from lsviz.charts.stage import Stage
from lsviz.documents.document import Document
from lsviz.documents.history import History
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.examples import FIRST, example
from lsviz.ui.upload import Upload
from lsviz.ui.workers import Job

_FILES_HELD = 2


@dataclass(eq=False)
class Session:
    opening: ClassVar[Upload | None] = None  # The file named on the command line.
    by_token: ClassVar[WeakValueDictionary[str, "Session"]] = WeakValueDictionary()

    history: History = field(default_factory=lambda: History(example(FIRST)))
    set_aside: History | None = None  # The visitor's own work, while a lesson is open.
    lesson: int | None = None
    presenting: bool = False
    token: str = field(default_factory=secrets.token_urlsafe)
    stage: Stage | None = None  # As last drawn. Previews start from it.
    # The files behind the newest tables, to be read again with other choices.
    uploads: WeakKeyDictionary[Table, Upload] = field(default_factory=WeakKeyDictionary)
    arrived: Upload | None = None  # Sent by the browser, and waiting for the command to open it.
    unread: Upload | None = None  # A file that has raised a question, or could not be read.
    message: str = ""  # Why the last change was refused.
    # The newest message and its number, for the browser to show once even if a later change has succeeded.
    told: tuple[int, str] = (0, "")
    zoomed: dict[str, Range] = field(default_factory=dict)
    by_hand: bool = False  # The last change was a gesture, so the axes must not close in.
    acknowledged: int = 0  # The number of the last command that the browser has had carried out.
    revision: int = 0  # Counts the changes for the browser to keep.
    keeping: Literal["wait", "resumed", "keep"] = "wait"
    fresh_starts: int = 0  # At each, the browser clears what it has kept.
    drawings: int = 0  # Numbers the boards sent, which travel by two routes.
    send_ahead: Callable[[str], None] | None = None  # Over the preview socket, once the browser has one.
    jobs: dict[str, tuple[Hashable, Job[Any]]] = field(default_factory=dict)
    _names: WeakKeyDictionary[Table, str] = field(default_factory=WeakKeyDictionary)
    # An interrupted rerun can overlap the next one.
    lock: threading.RLock = field(default_factory=threading.RLock)

    @property
    def document(self) -> Document:
        return self.history.present

    @property
    def own_work(self) -> Document:
        return (self.set_aside or self.history).present

    @property
    def upload(self) -> Upload | None:
        return self.unread or self.uploads.get(self.document.table)

    @property
    def can_undo(self) -> bool:
        """In front of a room, one Undo too many must not take a scene out of the talk."""
        past = self.history.past
        return bool(past) and not (self.presenting and len(past[-1].scenes) < len(self.document.scenes))

    def name_of(self, table: Table) -> str:
        """What the browser knows it by. No other table ever has this name, even after a restart."""
        return self._names.setdefault(table, secrets.token_hex(8))

    def tell(self, message: str) -> None:
        self.message, self.told = message, (self.told[0] + 1, message)

    def edit(self, change: Callable[[Document], Document]) -> None:
        """Make one step that can be undone. A refusal leaves the work as it was, and says why."""
        with self.lock:
            try:
                self._go_to(self.history.then(change(self.document)))
            except LsvizError as error:
                self.tell(str(error))

    def undo(self) -> None:
        with self.lock:
            self._go_to(self.history.undone() if self.can_undo else self.history)

    def redo(self) -> None:
        with self.lock:
            self._go_to(self.history.redone())

    def hold(self, upload: Upload) -> None:
        with self.lock:  # One file at a time for each visitor.
            upload.read_ahead()
            self.arrived = upload

    def open(self, upload: Upload) -> None:
        before, again = self.document, upload.reading is not None
        self.edit(upload.open)
        if upload.is_saved_work:
            return
        if self.document is not before:
            self.uploads[self.document.table] = upload
            self._drop_older_files()
            if upload.name == before.table.name and before.edits.summary(before.table):
                self.tell("The file was read afresh, without your edits. Undo brings them back.")
        elif upload.question or not again:
            self.unread = upload

    def resume(self, kept: Callable[[], Document]) -> None:
        """Take up the work that the browser has kept. There is nothing to undo, and nothing new to keep."""
        with self.lock:
            self.edit(lambda _: kept())
            if not self.message:
                self.history, self.keeping = History(self.document), "resumed"

    def start_over(self) -> None:
        with self.lock:
            self.close_lesson()
            self.edit(lambda _: example(FIRST))
            self.unread, self.keeping = None, "wait"
            self.fresh_starts += 1

    def open_lesson(self, number: int, opening: Document) -> None:
        with self.lock:
            self.lesson, self.set_aside = number, self.set_aside or self.history
            self._switch_to(History(opening))

    def close_lesson(self) -> None:
        with self.lock:
            if self.set_aside:
                self._switch_to(self.set_aside)
            self.lesson = self.set_aside = None

    def drop_unfinished_jobs(self) -> None:
        """Nobody is waiting for them, and the workers serve everyone."""
        for purpose, (_, job) in list(self.jobs.items()):
            if not job.future.done():
                self.jobs.pop(purpose, None)
                job.cancel()

    def _drop_older_files(self) -> None:
        files = [id(upload.data) for upload in self.uploads.values()]
        newest = list(dict.fromkeys(reversed(files)))[:_FILES_HELD]
        for table, upload in list(self.uploads.items()):
            if id(upload.data) not in newest:
                del self.uploads[table]

    def _switch_to(self, history: History) -> None:
        self.history, self.message, self.by_hand = history, "", False
        self.revision += 1

    def _go_to(self, history: History) -> None:
        self.message, self.by_hand = "", False
        if history is not self.history:
            asking = self.unread and self.unread.question
            if history.present.table is not self.document.table or not asking:
                self.unread = None
            self._switch_to(history)
            self.keeping = "keep"


def current() -> Session:
    if "session" not in st.session_state:
        fresh = Session()
        if Session.opening:
            first = _opened(Session.opening)
            fresh.history, fresh.unread = History(first.document), first.unread
            fresh.tell(first.message)
            fresh.uploads.update(first.uploads)
        st.session_state.session = Session.by_token[fresh.token] = fresh
    session: Session = st.session_state.session
    return session


@st.cache_resource(show_spinner=False, hash_funcs={Upload: id})
def _opened(upload: Upload) -> Session:
    """Read once, so that a whole class shares one copy of the table."""
    session = Session()
    session.open(upload)
    return session
