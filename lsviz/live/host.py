"""The player as it runs in the page's worker. `web/live/worker.js` is its other half."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import Protocol

import msgspec
from msgspec.structs import replace

from lsviz.controls import suggestions
from lsviz.documents import storage
from lsviz.documents.commands.command import Command
from lsviz.documents.document import Document
from lsviz.documents.outlook import Outlook
from lsviz.errors import LsvizError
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
    def keep(self, text: str, is_changed: bool) -> None: ...
    def tick(self, on: bool) -> None: ...
    def is_calling(self) -> bool:
        """Whether commands are waiting behind the ones in hand."""


class AsSent(Command, frozen=True):
    pass


class _Kept(Record, frozen=True):
    file: msgspec.Raw
    lesson: int | None
    step: int


class Host(Player):
    commands = (*Player.commands, AsSent)

    def __init__(self, page: Page, work: str, kept: str = "", is_reload: bool = False) -> None:
        sent = Work.unpacked(work)
        super().__init__(sent.document, sent.locks, sent.starter)
        self.fits.jobs = Jobs(partial(Search, self))
        self._host_page, self._sent = page, sent.document
        self._as_sent = _substance(sent.document)
        self._last_kept = None if kept else self._place()
        if kept:
            with suppress(LsvizError, msgspec.MsgspecError):  # The page opens as it was sent.
                self._take_up(msgspec.json.decode(kept, type=_Kept), is_reload)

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
        """As JSON: a name and the text, or the reason why not."""
        document = self.document
        try:
            return wire.encode(
                {"name": PurePosixPath(document.table.name).stem or "fit", "text": self._as(ending)}
            )
        except LsvizError as error:
            return wire.encode({"refusal": str(error)})

    def _as(self, ending: str) -> str:
        # Few save, and the page starts sooner without these.
        from lsviz.charts.plotly.picture import picture
        from lsviz.live.top import top

        if ending == "png" and self.stage:
            return wire.encode(picture(self.stage))
        if ending == "html":
            still = Player(self.document, self.locks, self.starter)
            still.fits = self.fits  # Nothing is searched for twice.
            return top(still)
        return storage.to_file(self.document).decode()

    def _place(self) -> tuple[Document, int | None, int]:
        return self.own_document, self.lesson, (self.document.scene or 0) if self.learning else 0

    def _keep(self) -> None:
        if self._last_kept != (place := self._place()):
            document, lesson, step = self._last_kept = place
            kept = _Kept(msgspec.Raw(storage.dumps(document)), lesson, step)
            self._host_page.keep(wire.encode(kept), _substance(document) != self._as_sent)

    def _take_up(self, kept: _Kept, is_reload: bool) -> None:
        """Only a reload goes back to the scene, the zoom or the lesson of someone who changed nothing."""
        document = storage.loads(bytes(kept.file))
        if is_reload or _substance(document) != self._as_sent:
            self.go_to(self.history.then(document))
        if is_reload and kept.lesson is not None:
            self.learn(True, kept.lesson, kept.step)


def start(page: Page, work: str, kept: str = "", is_reload: bool = False) -> object:
    """What the worker talks to."""
    if not parts_of(work)[1].homework:
        return Host(page, work, kept, is_reload)
    from lsviz.live.homework import HomeworkHost  # Other pages start sooner without it.

    return HomeworkHost(page, Work.unpacked(work), kept)


def _substance(document: Document) -> bytes:
    """The same for all who have only looked around."""
    return storage.dumps(replace(at_first_scene(document), outlook=Outlook()))
