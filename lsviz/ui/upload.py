"""A file or pasted text, held so that it can be read again with other choices."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from lsviz.documents import storage
from lsviz.documents.document import Document
from lsviz.documents.opening import from_reading
from lsviz.documents.table import Table
from lsviz.tables import AmbiguousFile, Reading, ReadOptions
from lsviz.ui.safe_reading import read_safely


@dataclass(eq=False)
class Upload:
    name: str
    data: bytes | str
    options: ReadOptions = field(default_factory=ReadOptions)
    reading: Reading | None = None
    table: Table | None = None  # What it gave or, until it gives one, the table that stays open.
    question: AmbiguousFile | None = None

    def again(self, options: ReadOptions | None = None) -> "Upload":
        return Upload(self.name, self.data, options or self.options, self.reading)

    def open(self, before: Document) -> Document:
        """The new document, or `before` while a question about the file is open."""
        if self.name.lower().endswith(".lsviz"):
            return storage.loads(self.data)
        self.table = before.table
        try:
            self.reading = read_safely(self.data, self.options)
        except AmbiguousFile as question:
            self.question = question
            return before
        document = from_reading(self.name, self.reading)
        self.table = document.table
        return replace(document, scenes=before.scenes)
