"""A file or pasted text, held so that it can be read again with other choices."""

from contextlib import suppress
from dataclasses import dataclass, field

from lsviz.documents import opening, storage
from lsviz.documents.document import Document, changed
from lsviz.errors import LsvizError
from lsviz.tables import AmbiguousFile, Reading, ReadOptions
from lsviz.ui.safe_reading import read_safely


@dataclass(eq=False)
class Upload:
    name: str
    data: bytes | str
    options: ReadOptions = field(default_factory=ReadOptions)
    reading: Reading | None = None
    question: AmbiguousFile | None = None
    _ahead: Reading | None = None

    @property
    def is_saved_work(self) -> bool:
        return self.name.lower().endswith(".lsviz")

    def again(self, options: ReadOptions | None = None) -> "Upload":
        return Upload(self.name, self.data, options or self.options, self.reading)

    def read_ahead(self) -> None:
        """Before the rerun, whose drawing would compete with it. A refusal comes again when it is opened."""
        if not self.is_saved_work:
            with suppress(LsvizError):
                self._ahead = self._read()

    def _read(self) -> Reading:
        return self._ahead or read_safely(self.data, self.options)

    def open(self, before: Document) -> Document:
        """The new document, or `before` while a question about the file is open."""
        if self.is_saved_work:
            return storage.loads(self.data)
        try:
            self.reading = self._read()
        except AmbiguousFile as question:
            self.question = question
            return before
        document = opening.following(before, opening.from_reading(self.name, self.reading))
        return opening.set_up_like(before, document) if self.name == before.table.name else document

    def as_test(self, document: Document, first: "Upload | None") -> Document:
        """With this file as the rows to test the fit on. If in doubt, it is written as the `first` was."""
        try:
            reading = self._read()
        except AmbiguousFile:
            known = first.reading.choices if first and first.reading else self.options
            alike = ReadOptions(decimal=known.decimal, day_first=known.day_first, clock=known.clock)
            reading = read_safely(self.data, alike)
        return changed(document, "shaping.test_table", opening.table_from(self.name, reading))
