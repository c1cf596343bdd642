"""Undo and redo, as a bounded list of documents."""

from dataclasses import dataclass

from msgspec.structs import replace

from lsviz import limits
from lsviz.documents.document import Document
from lsviz.documents.outlook import Outlook
from lsviz.documents.table import Table


@dataclass(frozen=True)
class History:
    present: Document
    past: tuple[Document, ...] = ()
    future: tuple[Document, ...] = ()

    def then(self, document: Document) -> "History":
        if document == self.present:
            return self
        if document.outlook is self.present.outlook:  # A scene or a file brings its own.
            document = document.seen_like(self.present)
        return History(document, _bounded((*self.past, self.present), document))

    def seen(self, outlook: Outlook) -> "History":
        if outlook == self.present.outlook:
            return self
        return History(replace(self.present, outlook=outlook), self.past, self.future)

    def undone(self) -> "History":
        if not self.past:
            return self
        return History(self._reached(self.past[-1]), self.past[:-1], (self.present, *self.future))

    def redone(self) -> "History":
        if not self.future:
            return self
        return History(self._reached(self.future[0]), (*self.past, self.present), self.future[1:])

    def _reached(self, step: Document) -> Document:
        """Undo leaves the zoom and the angle alone, unless it goes to another scene or to other data."""
        now = self.present
        is_elsewhere = step.table is not now.table or (step.scene != now.scene and step.scenes == now.scenes)
        return step if is_elsewhere else step.seen_like(now)


def _bounded(past: tuple[Document, ...], present: Document) -> tuple[Document, ...]:
    """Drop the oldest steps past the limits. The last one always stays, however large its table."""
    past = past[-limits.UNDO_STEPS :]
    earlier: set[Table] = set()
    for age, document in enumerate(reversed(past)):
        earlier |= document.tables() - present.tables()
        if age and sum(table.cell_count for table in earlier) > limits.UNDO_CELLS:
            return past[-age:]
    return past
