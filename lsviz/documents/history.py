"""Undo and redo, as a bounded list of documents."""

from dataclasses import dataclass

from lsviz import limits
from lsviz.documents.document import Document
from lsviz.documents.table import Table


@dataclass(frozen=True)
class History:
    present: Document
    past: tuple[Document, ...] = ()
    future: tuple[Document, ...] = ()

    def then(self, document: Document) -> "History":
        if document == self.present:
            return self
        return History(document, _bounded((*self.past, self.present), document))

    def undone(self) -> "History":
        if not self.past:
            return self
        return History(self.past[-1], self.past[:-1], (self.present, *self.future))

    def redone(self) -> "History":
        if not self.future:
            return self
        return History(self.future[0], (*self.past, self.present), self.future[1:])


def _bounded(past: tuple[Document, ...], present: Document) -> tuple[Document, ...]:
    """Drop the oldest steps past the limits. The last one always stays, however large its table."""
    past = past[-limits.UNDO_STEPS :]
    earlier: set[Table] = set()
    for age, document in enumerate(reversed(past)):
        earlier |= document.tables() - present.tables()
        if age and sum(table.cell_count for table in earlier) > limits.UNDO_CELLS:
            return past[-age:]
    return past
