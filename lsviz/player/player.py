"""A session for the player: messages in as text, and replies out as text."""

from collections.abc import Iterable, Iterator

from lsviz.charts.layout.fonts import PRINT
from lsviz.documents.document import Document
from lsviz.session import conversation
from lsviz.session.commands import Numbered
from lsviz.session.previews import Preview, Previewer
from lsviz.session.session import Session
from lsviz.spec import Record


class Locks(Record, frozen=True):
    data: bool = False  # No point can be moved, added, typed or left out.
    reveal: bool = False  # A hidden fit stays hidden.


class Player(Session):
    font = PRINT  # Its hosts have no web font.

    def __init__(self, document: Document, locks: Locks | None = None, starter: bool = False) -> None:
        """A `starter` also offers the examples, the lessons, Blank, Suggest and pasted cells."""
        super().__init__(document)
        self.locks, self.starter = locks or Locks(), starter
        self._previewer = Previewer(self)

    @property
    def own_document(self) -> Document:
        """The work to keep, which waits apart during a lesson."""
        return self.document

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
            yield conversation.notes(self)
        if preview:
            yield conversation.frame(self._previewer, preview)
