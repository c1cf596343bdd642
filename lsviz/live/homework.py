"""A page that asks questions, as it runs in the worker. It has the same face as `host.Host`."""

from collections.abc import Iterable
from contextlib import suppress

import msgspec

from lsviz.classroom.homework import Homework
from lsviz.documents import storage
from lsviz.documents.asking.results import Results
from lsviz.documents.commands.command import Command
from lsviz.errors import LsvizError
from lsviz.live import saving
from lsviz.live.host import AsSent, Page, TakeUp
from lsviz.live.work import Work
from lsviz.session import wire
from lsviz.spec import Record


class _Kept(Record, frozen=True):
    results: Results
    scene: int


class HomeworkHost(Homework):
    commands = (*Homework.commands, AsSent, TakeUp)

    def __init__(self, page: Page, sent: Work, kept: str = "") -> None:
        found = _read(kept) or _Kept(sent.results, 0)
        super().__init__(sent.document, found.results, found.scene)
        self._host_page, self._sent, self._last_kept = page, sent, self._place()
        self._piece = "afresh" if kept and not _read(kept) else ""  # A damaged record stays as it is.

    def receive(self, texts: Iterable[str]) -> None:
        for reply in self.answer(texts):
            self._host_page.reply(reply)
            if self._last_kept != (place := self._place()):
                self._last_kept = place
                is_changed = self.is_begun and self.results != self._sent.results
                title = f"Answers of {self.name or 'someone with no name yet'}" * is_changed
                self._host_page.keep(wire.encode(place), is_changed, title, self._piece)

    def carry_out(self, command: Command) -> None:
        if not isinstance(command, AsSent | TakeUp):
            super().carry_out(command)
            return
        found = _read(command.text) if isinstance(command, TakeUp) else _Kept(self._sent.results, 0)
        if found is None:
            raise LsvizError("Those earlier answers are damaged, and could not be opened.")
        self.begin(found.results, found.scene)
        self._piece = str(self.acknowledged)  # The answers so far stay under Earlier work.

    def saved(self, ending: str) -> str:
        name = "".join(c if c.isalnum() else " " for c in self.name).strip() or "homework"
        return saving.reply(lambda: saving.Saved(name, self._as(ending)))

    def _as(self, ending: str) -> str:
        from lsviz.live import handing_in  # Few save, and the page starts sooner without it.

        if not self.name:
            raise LsvizError("Type your name at the top of the page first.")
        if ending == "answers.html":
            return handing_in.page(self)
        if ending == "html":
            return saving.top_of(Homework(self.set_work, self.results), self)
        return storage.to_file(self.set_work, self.handed_in).decode()

    def _place(self) -> _Kept:
        return _Kept(self.results, self.document.scene or 0)


def _read(text: str) -> _Kept | None:
    with suppress(msgspec.MsgspecError):
        return msgspec.json.decode(text, type=_Kept)
    return None
