"""One tab's session. It lives in memory, and nowhere else."""

import zlib
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from lsviz.documents import opening, storage
from lsviz.documents.asking.pooling import without_class
from lsviz.documents.asking.results import Results
from lsviz.documents.commands.command import Command
from lsviz.documents.document import Document
from lsviz.documents.history import History
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.examples import FIRST, example
from lsviz.lessons import links
from lsviz.player.learning import OPENINGS, PASTED, Learner, OpenCells
from lsviz.session.commands import COMMANDS, Undo
from lsviz.session.jobs import Jobs
from lsviz.ui.visits import autosave, handed_files, requests, workers
from lsviz.ui.visits.autosave import EXAMPLE, Autosave, Piece
from lsviz.ui.visits.several import unbundled, with_sheets
from lsviz.ui.visits.upload import Upload

LOST_FILE = "The file did not arrive. Choose it again."
_FILES_HELD = 2
_BYTES_FOR_A_CHARACTER = 10  # Of saved work, once it is open.


class Visitor(Learner):
    commands = (*COMMANDS, *OPENINGS, *requests.REQUESTS)

    def __init__(self, make_room: Callable[[int], None] = lambda _: None) -> None:
        """`make_room` raises LsvizError if the server cannot hold that many more bytes."""
        super().__init__(example(FIRST), workers.start)
        self.autosave = Autosave()
        self.side_jobs = Jobs(workers.start)  # Those of menus and tabs, which the board does not wait for.
        # The files behind the newest tables, to be read again with other choices.
        self.uploads: WeakKeyDictionary[Table, Upload] = WeakKeyDictionary()
        self.arrived: Upload | None = None  # Sent by the browser, and waiting for the command to open it.
        self.unread: Upload | None = None  # A file that has raised a question, or could not be read.
        self._make_room = make_room
        self.restarted = False
        self.autosave.adopt(self.history, Piece(FIRST, EXAMPLE))

    @property
    def upload(self) -> Upload | None:
        return self.unread or self.uploads.get(self.document.table)

    def carry_out(self, command: Command) -> None:
        match command:
            case requests.Take(name, purpose):
                self._take(name, purpose)
            case OpenCells(text) if text.strip():
                if not self.upload or self.upload.data != text.strip("\n"):
                    self.open_file(Upload(PASTED, text.strip("\n")))
            case requests.ReadAgain(option, value) if upload := self.upload:
                self.open_file(upload.changed(option, value))
            case requests.Answer(options) if upload := self.upload:
                self.open_file(upload.again(options))
            case requests.ChooseSheets():
                self.open_file(with_sheets(self.upload, command))
            case requests.OpenLink(text) if text.startswith(handed_files.PREFIX):
                self.open_file(handed_files.take(text))
            case requests.OpenLink(text) if text.startswith(links.LESSON_PREFIX):
                self.learn(True, links.linked_lesson(text))
            case requests.OpenLink(text):
                document = storage.from_fragment(text)
                self._open(document, Piece(document.table.name, str(zlib.crc32(text.encode()))))
            case requests.OpenKept(work):
                self._open_kept(work)
            case requests.Resume(work, place):
                self._resume(work, place)
            case requests.StartOver():
                self._open(replace(example(FIRST)), Piece(FIRST, EXAMPLE), to_keep=False)
                self.autosave.clear(self.acknowledged)
                self.results = Results()
            case requests.Lost():
                raise LsvizError("A large paste was lost in the reload. Paste or open it again.")
            case Undo() if self.restarted and not self.history.past:
                raise LsvizError("The server was restarted, so earlier steps cannot be undone.")
            case _:
                super().carry_out(command)

    def look(self, history: History) -> None:
        """It is kept along with this tab's own work, but is not work that gets an entry or keeps one."""
        if not self.learning:
            piece = self.autosave.piece(self.document)
            self.autosave.adopt(history, piece)
            if piece.own and not piece.spare and history is not self.history:
                self.autosave.note(self.acknowledged, piece, history.present)
        super().look(history)

    def go_to(self, history: History, opened: Piece | None = None, to_keep: bool = True) -> None:
        before, after = self.document, history.present
        if history is self.history:
            return
        if after.table is not before.table or not (self.unread and self.unread.question):
            self.unread = None
        if not self.learning:
            last = self.autosave.piece(before)
            goes_on = after.table in before.tables() or self.names.get(after.table) == self.aim.table
            self.autosave.adopt(history, opened or (last if goes_on else Piece(after.table.name)))
            if to_keep:
                self.autosave.note(self.acknowledged, last, after)
        super().go_to(history)

    def open_given(self, document: Document) -> None:
        self._open(document, Piece(document.table.name, EXAMPLE))

    def open_file(self, upload: Upload) -> None:
        if upload.is_saved_work:
            saved = self._loads(upload.data, "file")
            self._open(saved, Piece(saved.table.name, upload.source))
            return
        self.learn(False)
        before = self.document
        is_again = upload.rereads(before)
        try:
            document = upload.open(before)
        except LsvizError:
            self.unread = upload
            raise
        if document is None:
            self.unread = upload
            return
        self._make_room(document.table.bytes)
        self._open(document, Piece(upload.title, f"{upload.source}/{upload.title}"))
        self.uploads[document.table] = upload
        newest = list(dict.fromkeys(each.source for each in reversed([*self.uploads.values()])))[:_FILES_HELD]
        self.uploads = WeakKeyDictionary(
            {t: each for t, each in self.uploads.items() if each.source in newest}
        )
        dropped = document.edits != before.edits and before.edits.summary(before.table)
        if dropped and is_again:
            self.tell("The data were read afresh, without your edits. Undo brings them back.")
        elif not is_again and (kept := opening.taken_over(before, document)):
            self.tell(kept)

    def start_like(self, first: "Visitor") -> None:
        """So that a whole class shares one copy of the table."""
        self.history, self.message = History(first.document), replace(first.message, number=1)
        self.autosave.adopt(self.history, Piece(self.document.table.name))
        self.unread, self.uploads = first.unread, WeakKeyDictionary(first.uploads)

    def to_keep(self, since: int) -> dict[str, Any]:
        """All as of one command, so that the browser can carry on from there if this session is lost."""
        with self.lock:
            own = self.own_document
            self.autosave.answered(self.acknowledged, own, self.results.concerning(own))
            unsent, step = self.autosave.since(since), self.document.scene or 0
            state = {
                "number": self.acknowledged,
                "cleared": self.autosave.cleared_at > since,
                "shown": self.autosave.piece(self.own_document).entry,
                "place": requests.Place(self.learning, self.lesson, step, self.scale, self.aim.table),
            }
        return state | {"entries": [autosave.entry(*each) for each in unsent]}

    def _open(self, document: Document, piece: Piece, to_keep: bool = True) -> None:
        self.learn(False)
        left = self.document  # Its last answers may not have been kept yet.
        self.autosave.answered(self.acknowledged, left, self.results.concerning(left))
        self.go_to(self.history.then(document), piece, to_keep)

    def _open_kept(self, work: requests.Kept) -> None:
        document = self._loads(work.text, "work")
        self._open(document, Piece(work.title or document.table.name, "", work.id, work.own), to_keep=False)
        self.autosave.piece(self.document).results = self.results.concerning(document)

    def _loads(self, data: bytes | str, what: str) -> Document:
        self._make_room(_BYTES_FOR_A_CHARACTER * len(data))
        document, results = storage.load_work(data, what)
        self.results = self.results.joined(results)
        if not self.results.keeps_places_of(results) and (plain := without_class(document)) != document:
            self.tell(
                "Its rows have joined another class's, without your corrections. The file still has those."
            )
            return plain
        return document

    def _take(self, name: str, purpose: requests.Purpose) -> None:
        upload = self.arrived
        if upload is None:  # The server has restarted since.
            raise LsvizError(LOST_FILE)
        if upload.name == name:  # Or a later file has taken its place.
            self.arrived = None
            if purpose == "data":
                self.open_file(upload)
            elif purpose == "runs":
                self.open_file(unbundled(upload))
            else:
                self.go_to(self.history.then(upload.as_test(self.document, self.upload)))

    def _resume(self, work: requests.Kept | None, place: requests.Place) -> None:
        if work:
            self._open_kept(work)
        self.history, self.scale, self.restarted = History(self.document), place.scale, bool(place.table)
        self.learn(place.learning, place.lesson, place.step)
        self.names = WeakKeyDictionary({self.document.table: place.table or self.aim.table})
