"""A page that asks questions, as it runs in the worker. It has the same face as `host.Host`."""

from collections.abc import Iterable
from contextlib import suppress

import msgspec

from lsviz.classroom.homework import Homework
from lsviz.documents import storage
from lsviz.documents.asking.results import Results
from lsviz.documents.commands.command import Command
from lsviz.errors import LsvizError
from lsviz.live.host import AsSent, Page
from lsviz.live.work import Work
from lsviz.session import wire
from lsviz.spec import Record


class _Kept(Record, frozen=True):
    results: Results
    scene: int


class HomeworkHost(Homework):
    commands = (*Homework.commands, AsSent)

    def __init__(self, page: Page, sent: Work, kept: str = "") -> None:
        found = _Kept(sent.results, 0)
        with suppress(msgspec.MsgspecError):  # The page opens as it was sent.
            found = msgspec.json.decode(kept, type=_Kept)
        super().__init__(sent.document, found.results, max(found.scene, 0))
        self._host_page, self._sent, self._last_kept = page, sent, self._place()

    def receive(self, texts: Iterable[str]) -> None:
        for reply in self.answer(texts):
            self._host_page.reply(reply)
            if self._last_kept != (place := self._place()):
                self._last_kept = place
                is_changed = self.is_begun and self.results != self._sent.results
                self._host_page.keep(wire.encode(place), is_changed, "", "")

    def carry_out(self, command: Command) -> None:
        if isinstance(command, AsSent):  # As for the next student at a shared computer.
            fresh = Homework(self.set_work, self._sent.results)
            self.student_id = fresh.student_id
            self.follow(fresh.document, fresh.results)
            self.follow(self.set_work, fresh.results, own_pace=True)
        else:
            super().carry_out(command)

    def saved(self, ending: str) -> str:
        """As JSON: a name and the text, or the reason why not."""
        try:
            name = "".join(c if c.isalnum() else " " for c in self.name).strip() or "homework"
            return wire.encode({"name": name, "text": self._as(ending), "remark": ""})
        except LsvizError as error:
            return wire.encode({"refusal": str(error)})

    def _as(self, ending: str) -> str:
        # Few save, and the page starts sooner without these.
        from lsviz.live import handing_in
        from lsviz.live.top import top

        if not self.name:
            raise LsvizError("Type your name at the top of the page first.")
        if ending == "answers.html":
            return handing_in.page(self)
        if ending == "html":
            still = Homework(self.set_work, self.results)
            still.fits = self.fits  # Nothing is searched for twice.
            return top(still)
        return storage.to_file(self.set_work, self.results).decode()

    def _place(self) -> _Kept:
        return _Kept(self.results, self.document.scene or 0)
