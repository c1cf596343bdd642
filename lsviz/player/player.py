"""A session for the player: messages in as text, and replies out as text."""

from collections.abc import Iterable, Iterator
from operator import call
from typing import Any

from lsviz.analysis.selection.suggest import Shortlist
from lsviz.charts.audience import Audience
from lsviz.charts.layout.fonts import PRINT
from lsviz.controls import suggestions
from lsviz.documents import opening
from lsviz.documents.commands.command import Command, Edit
from lsviz.documents.commands.grips import Grip
from lsviz.documents.document import Document
from lsviz.player.learning import OPENINGS, PASTED, Learner, OpenCells
from lsviz.player.locks import Locks
from lsviz.player.panels import ChooseUse, Standing, Suggest, TurnPage, around
from lsviz.session import conversation
from lsviz.session.commands import COMMANDS, Numbered
from lsviz.session.previews import Preview, Previewer
from lsviz.session.table_page import page_count, table_page
from lsviz.uses.answer import Use
from lsviz.uses.catalogue import asked

__all__ = ["Locks", "Player"]


class Player(Learner):
    font = PRINT  # Its hosts have no web font.
    commands = (*COMMANDS, *OPENINGS, Suggest, TurnPage, ChooseUse)

    def __init__(self, document: Document, locks: Locks | None = None, starter: bool = False) -> None:
        """A `starter` also offers the examples, the lessons, Blank, Suggest and pasted cells."""
        super().__init__(document)
        self.locks, self.starter = locks or Locks(), starter
        self._previewer = Previewer(self)
        self._page = 1
        self._pasted: tuple[str, object] = ("", None)  # The last cells, and the table that they gave.
        self._suggested: tuple[object, Shortlist] | None = None
        self._uses: set[Use] = set()
        self._use = ""

    @property
    def is_locked(self) -> bool:
        return self.locks.data

    @property
    def audience(self) -> Audience | None:
        """Nobody can join a page or a notebook, so it has no answers to wait for."""
        return super().audience if self.results else None

    def answer(self, texts: Iterable[str]) -> Iterator[str]:
        """Takes all that has arrived. The commands come first, then the view, then the newest preview."""
        entries: list[Numbered] | None = None
        preview = None
        for message in map(conversation.read, texts):
            match message:
                case conversation.Hello(_, sizes):
                    self.sizes, entries = sizes, entries or []
                case conversation.Commands(more):
                    entries, preview = [*(entries or ()), *more], None
                case Preview():
                    preview = message
        if entries is not None:
            yield conversation.view_after(self, entries)
        if preview:
            yield conversation.frame(self._previewer, preview)
        if entries is not None:
            yield conversation.notes(self)

    def view(self) -> dict[str, Any]:
        view, stage = super().view(), self.stage
        assert stage
        self._page = min(self._page, page_count(stage.study))
        key, best = self._suggested or (None, None)
        self._uses.update(asked(stage))
        standing = Standing(
            self.locks,
            self.starter,
            self.lesson,
            self.can_undo,
            bool(self.history.future),
            self._page,
            best if best and key == suggestions.key(stage.study) else None,
            self._uses,
            self._use,
        )
        table = table_page(stage, self._page) | {"aim": self.aim}
        return view | {"around": around(stage, standing), "table": table, "refusals": self.refusals}

    def applied(self, command: Edit | Grip) -> Document:
        return self.locks.kept_to(command, self.document, super().applied(command))

    def carry_out(self, command: Command) -> None:
        table = self.document.table
        match command:
            case TurnPage(page):
                self._page = max(page, 1)
            case ChooseUse(name):
                self._use = name
            case Suggest():
                study = self.fits.study(self.with_class(self.document))
                self._suggested = suggestions.key(study), suggestions.found(study, call)
            case _ if isinstance(command, OPENINGS) and not self.starter:
                pass
            case OpenCells(text) if text.strip() and self._pasted != (text, table):
                from lsviz.documents.pasted import from_cells  # Few need it, and a page starts sooner.

                document = from_cells(text, PASTED)
                self.open_given(opening.following(self.own_document, document))
                self._pasted = text, document.table
            case _:
                super().carry_out(command)
        if self.document.table is not table:
            self._page, self._uses = 1, set()
