"""The player as it runs in the page's worker. `web/live/worker.js` is its other half."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Protocol
from weakref import WeakKeyDictionary

import msgspec
from msgspec.structs import replace

from lsviz.controls import suggestions
from lsviz.documents import sharing, storage
from lsviz.documents.commands.command import Command
from lsviz.documents.document import Document
from lsviz.documents.edits import Edits
from lsviz.documents.outlook import Outlook
from lsviz.errors import LsvizError
from lsviz.live import saving
from lsviz.live.searches import Search
from lsviz.live.work import Work, at_first_scene, parts_of
from lsviz.player.panels import Suggest
from lsviz.player.player import Player
from lsviz.session import wire
from lsviz.session.jobs import Jobs, Pending
from lsviz.spec import Record

_SEARCHING = "Searching for the best fit…"
_ASK_AGAIN = '{"type": "commands", "entries": []}'


class Page(Protocol):
    def reply(self, text: str) -> None: ...
    def keep(self, text: str, is_changed: bool, title: str = "", piece: str = "") -> None:
        """Each `piece` of work has a record, and that with a `title` is offered again. "" is the first."""

    def tick(self, on: bool) -> None: ...
    def is_calling(self) -> bool:
        """Whether commands are waiting behind the ones in hand."""


class AsSent(Command, frozen=True):
    pass


class TakeUp(Command, frozen=True):
    """Work that another visit has kept."""

    text: str


class _Kept(Record, frozen=True):
    file: msgspec.Raw
    lesson: int | None
    tried: str = ""  # The lesson as it stood, as a file.


class Host(Player):
    commands = (*Player.commands, AsSent, TakeUp)

    def __init__(self, page: Page, work: str, kept: str = "", is_reload: bool = False) -> None:
        sent = Work.unpacked(work)
        super().__init__(sent.document, sent.locks, sent.starter)
        self.fits.jobs = Jobs(partial(Search, self))
        self._host_page, self._sent = page, sent.document
        self._as_sent = _substance(sent.document)
        self._piece = ""
        try:
            if kept:
                self._take_up(kept, is_reload)
        except LsvizError as error:
            self._piece = "afresh"  # The record stays as it is.
            self.tell(str(error))
        self._pieces = WeakKeyDictionary({self.own_document.table: self._piece})
        self._last_kept = self._place()

    def receive(self, texts: Iterable[str]) -> None:
        while True:
            try:
                for reply in self.answer(texts):
                    self._host_page.reply(reply)
                    self._keep()
                return
            except Pending as pending:
                if self._host_page.is_calling():
                    return
                assert isinstance(pending.job, Search)
                pending.job.run()
                texts = [_ASK_AGAIN]

    def carry_out(self, command: Command) -> None:
        match command:
            case AsSent():
                self.open_given(self._sent)
            case TakeUp(text):
                self.open_given(_read(text)[0])
                self._piece = str(self.acknowledged)
            case Suggest():
                with suppress(Pending):  # The user has gone on to something else.
                    study = self.fits.study(self.document)
                    key, purpose = suggestions.key(study), "Trying models"
                    self.fits.jobs.drop(purpose)
                    self._suggested = (
                        key,
                        suggestions.found(study, partial(self.fits.jobs.result, purpose, key)),
                    )
            case _:
                super().carry_out(command)

    def goes_on(self, share_done: float) -> bool:
        self._keep()
        self._host_page.reply(wire.encode({"type": "progress", "words": _SEARCHING, "share": share_done}))
        return not self._host_page.is_calling()

    def tick(self, on: bool) -> None:
        self._host_page.tick(on)

    def saved(self, ending: str) -> str:
        return saving.reply(partial(self._saved, ending))

    def _saved(self, ending: str) -> saving.Saved:
        text, study = self._as(ending), self.fits.study(self.document)
        # Here the one who saves is the sender, and must know of what is not on the chart.
        is_own = self.starter and ending != "png" and not (self.learning or study.document.table.credit)
        remark = sharing.contents(study, "The saved file") if is_own else ""
        return saving.Saved(self.document.table.stem, text, remark)

    def _as(self, ending: str) -> str:
        from lsviz.charts.plotly.picture import picture  # Few save, and the page starts sooner without it.

        if ending == "png" and self.stage:
            return wire.encode(picture(self.stage))
        if ending == "html":
            return saving.top_of(Player(self.document, self.locks, self.starter), self)
        return storage.to_file(self.document).decode()

    def _place(self) -> tuple[Document, int | None, Document]:
        return self.own_document, self.lesson, self.document

    def _keep(self) -> None:
        if self._last_kept != (place := self._place()):
            document, lesson, shown = self._last_kept = place
            tried = "" if lesson is None else storage.dumps(shown).decode()
            kept = _Kept(msgspec.Raw(storage.dumps(document)), lesson, tried)
            is_changed = _substance(document) != self._as_sent
            is_untouched = self.starter and document.table.credit and document.edits == Edits()
            title = document.describe() if is_changed and not is_untouched else ""
            if self.starter:  # Other data are other work.
                self._piece = self._pieces.setdefault(document.table, self.aim_at(document.table).table)
            self._host_page.keep(wire.encode(kept), is_changed, title, self._piece)

    def _take_up(self, text: str, is_reload: bool) -> None:
        """Only a reload goes back to the scene, the zoom or the lesson of someone who changed nothing."""
        document, kept = _read(text)
        if is_reload or _substance(document) != self._as_sent:
            self.go_to(self.history.then(document))
        if not is_reload and self.history.past:
            self.tell("Your changes from last time are back.")
        if is_reload and kept.lesson is not None:
            tried = storage.loads(kept.tried.encode())
            self.learn(True, kept.lesson, tried.scene or 0)
            self.go_to(self.history.then(tried))


def start(page: Page, work: str, kept: str = "", is_reload: bool = False) -> object:
    """What the worker talks to."""
    if not parts_of(work)[1].homework:
        return Host(page, work, kept, is_reload)
    from lsviz.live.homework import HomeworkHost  # Other pages start sooner without it.

    return HomeworkHost(page, Work.unpacked(work), kept)


def _read(text: str) -> tuple[Document, _Kept]:
    try:
        kept = msgspec.json.decode(text, type=_Kept)
        return storage.loads(bytes(kept.file)), kept
    except (LsvizError, msgspec.MsgspecError):
        raise LsvizError("Those earlier changes are damaged, and could not be opened.") from None


def _substance(document: Document) -> bytes:
    """The same for all who have only looked around."""
    return storage.dumps(replace(at_first_scene(document), outlook=Outlook()))
