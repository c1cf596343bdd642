"""What the browser should keep: one entry for each piece of work."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

from lsviz import limits
from lsviz.documents import storage
from lsviz.documents.asking.results import Results
from lsviz.documents.document import Document
from lsviz.documents.history import History

EXAMPLE = "example"  # All of them count as one source, and so does Blank.


@dataclass
class Piece:
    """Work on data that were opened once. Its scenes are part of it, whatever their tables."""

    title: str
    spare: str = ""  # Until the first change, its source: opening that again may take over the entry.
    entry: str = ""  # Where the browser holds it.
    own: bool = False  # If not, that entry is another tab's, and the first change gets a new one.
    parent: str = ""  # That other entry, which is then the first to go when the browser's shelf is full.
    results: Results = field(default_factory=Results)  # A class's answers about it, as last kept.

    @property
    def is_example(self) -> bool:
        return self.spare == EXAMPLE


class Autosave:
    def __init__(self) -> None:
        self.cleared_at = 0  # The number of the last Start over.
        self._pieces: dict[int, Piece] = {}  # For each step of the history, by its `id`.
        self._unsent: dict[str, tuple[int, Piece, Document]] = {}
        self._answered = ""

    def piece(self, document: Document) -> Piece:
        return self._pieces[id(document)]

    def adopt(self, history: History, piece: Piece) -> None:
        """The present step is part of that piece, unless it is one that Undo or Redo has come back to."""
        steps = map(id, (*history.past, history.present, *history.future))
        self._pieces = {step: self._pieces.get(step, piece) for step in steps}

    def note(self, number: int, before: Piece, after: Document) -> None:
        piece = self.piece(after)
        if piece is before:
            piece.spare = ""
        if not piece.own:
            piece.parent, piece.entry, piece.own = piece.entry, secrets.token_hex(8), True
        self._unsent[piece.entry] = number, replace(piece), after

    def answered(self, number: int, document: Document, results: Results) -> None:
        """Answers come between commands, so their entry is sent even if the browser has that number."""
        piece = self.piece(document)
        if piece.results != results:
            piece.results = results
            self.note(number, piece, document)
            self._answered = piece.entry

    def clear(self, number: int) -> None:
        self.cleared_at, self._unsent = number, {}

    def since(self, number: int) -> list[tuple[int, Piece, Document]]:
        """The browser has all up to that command. Other data may have opened twice since."""
        later = sorted(
            (each for each in self._unsent.values() if each[0] > number or each[1].entry == self._answered),
            key=lambda each: each[0],
        )
        self._unsent, self._answered = {each[1].entry: each for each in later}, ""
        return later


def entry(number: int, piece: Piece, document: Document) -> dict[str, Any]:
    """Its text is None if it is too large to keep."""
    data = storage.dumps(document, piece.results) if document.cell_count() <= limits.KEPT_CELLS else None
    return {
        "id": piece.entry,
        "number": number,
        "title": piece.title,
        "spare": piece.spare,
        "parent": piece.parent,
        "name": document.describe(piece.title),
        "text": data.decode() if data and len(data) <= limits.KEPT_BYTES else None,
    }
