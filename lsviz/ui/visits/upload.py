"""A file or pasted text, held so that it can be read again with other choices."""

import zlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace as replace_fields

from lsviz import limits
from lsviz.cells.addresses import address, rectangle
from lsviz.cells.reading import Place
from lsviz.documents import opening
from lsviz.documents.commands.settings import with_field
from lsviz.documents.document import Document
from lsviz.tables import AmbiguousFile, Reading, ReadOptions, read
from lsviz.tables.opening import from_reading, table_from
from lsviz.tables.preview import Preview, preview

_SPLITTING = ("sheet", "separator")  # After these, the cells are other cells.
_PLACING = (*_SPLITTING, "encoding", "cells", "header_row", "transpose", "plate")


@dataclass(eq=False)
class Upload:
    name: str
    data: bytes | str
    options: ReadOptions = field(default_factory=ReadOptions)
    reading: Reading | None = None
    question: AmbiguousFile | None = None
    place: Place | None = None  # It outlasts a failed reading, if that would not have moved the table.

    @property
    def is_saved_work(self) -> bool:
        return self.name.lower().endswith(".lsviz")

    @cached_property
    def source(self) -> str:
        """The same whenever this file is opened, however it is read."""
        head = self.data[: limits.KEPT_BYTES]
        return str(zlib.crc32(head.encode(errors="replace") if isinstance(head, str) else head))

    @property
    def title(self) -> str:
        sheet = self.reading.choices.sheet if self.reading and len(self.reading.sheets) > 1 else None
        return f"{self.name}, {sheet}" if sheet else self.name

    def again(self, options: ReadOptions) -> "Upload":
        return replace(self, options=options, question=None, place=None)

    def changed(self, option: str, value: Any) -> "Upload":
        """With one choice made, and without the earlier ones that it overrules."""
        options = self.options
        if option == "kinds" and isinstance(value, dict):
            value = options.kinds | value
        elif option in _SPLITTING:
            options = replace_fields(options, cells=None, header_row=None, last_row=None)
        options = with_field(options, option, value)
        if option in ("cells", "header_row"):  # Or they might be sought in another sheet.
            options = replace_fields(options, sheet=self.shown.choices.sheet)
        if option == "cells":
            options = self._with_cells(options)
        elif option == "header_row" and options.header_row:
            is_below = options.cells and options.header_row >= rectangle(options.cells)[0].stop
            options = replace_fields(options, cells=None if is_below else options.cells, last_row=None)
        return replace(self.again(options), place=None if option in _PLACING else self.place)

    def _with_cells(self, options: ReadOptions) -> ReadOptions:
        """A line of names that was chosen holds for as long as the cells are of the same table."""
        options = replace_fields(options, last_row=None, cells=(options.cells or "").strip() or None)
        if not options.cells:
            return options
        lines, columns = rectangle(options.cells)
        if lines[-1] < limits.ROWS:  # It may have been dragged upwards.
            options = replace_fields(options, cells=address(lines, columns))
        is_same = self.place is None or self.place.rows[lines.start : lines.stop].any()
        names = options.header_row if is_same and (options.header_row or 0) <= lines.start + 1 else None
        return replace_fields(options, header_row=names)

    @cached_property
    def shown(self) -> Preview:
        """Made only when it is looked at, so that no reading has to keep the file's cells."""
        return preview(self.data, self.options, self.place.rows if self.place else None)

    def rereads(self, before: Document) -> bool:
        return self.name == before.table.name

    def open(self, before: Document) -> Document | None:
        """None while a question about the file is open."""
        last = self.reading
        try:
            reading = read(self.data, self.options, lenient=True)
        except AmbiguousFile as question:
            self.question = question.with_traceback(None)
            return None
        self.reading = replace(reading, table=reading.table[:0].copy())  # The document has the cells.
        self.place = reading.place
        document = opening.following(before, from_reading(self.name, reading))
        if not self.rereads(before):
            return opening.next_in_series(before, document)
        if last is None or last.choices.sheet != reading.choices.sheet:
            return opening.set_up_like(before, document, same_sheet=False, same_rows=False)
        was, now = last.place, reading.place
        same_rows = was.columns == now.columns and np.array_equal(was.rows, now.rows)
        return opening.set_up_like(before, document, same_sheet=True, same_rows=same_rows)

    def as_test(self, document: Document, first: "Upload | None") -> Document:
        """With this file as the rows to test the fit on. If in doubt, it is written as the `first` was."""
        try:
            reading = read(self.data, self.options)
        except AmbiguousFile:
            known = first.reading.choices if first and first.reading else self.options
            alike = ReadOptions(decimal=known.decimal, day_first=known.day_first, clock=known.clock)
            reading = read(self.data, alike)
        shaping = replace_fields(document.shaping, hold_back=None, test_table=table_from(self.name, reading))
        return replace_fields(document, shaping=shaping)
