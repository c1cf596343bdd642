"""Changes to the data: points that are dragged, added, left out or deleted, and cells that are typed."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from lsviz import limits
from lsviz.documents.commands.blank_columns import as_typed_so_far, with_numbers_to_fit
from lsviz.documents.commands.command import Edit
from lsviz.documents.derived import DAY
from lsviz.documents.document import Document, changed
from lsviz.documents.edits import Cell, Edits, Row
from lsviz.documents.study import outline
from lsviz.documents.table import LAST_DATE, is_blank, is_date, is_text, values_of
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import to_figures
from lsviz.spec import Positive, Record
from lsviz.typed import Entry, read_entries

DATE_STEPS = (DAY, 3_600_000, 60_000, 1_000, 1)  # A day down to a millisecond.


class _OnRows(Edit, frozen=True):
    aimed = True


class Position(Record, frozen=True):
    column: str
    value: float
    pixel: Positive  # The data units in one pixel: digits finer than that are noise from the hand.
    adjusted_along: str = ""  # The x of a side view, if `value` is as drawn there. The session undoes that.


class Move(_OnRows, frozen=True):
    row: Row
    to: tuple[Position, ...]

    @property
    def is_adjusted(self) -> bool:
        return any(position.adjusted_along for position in self.to)

    def apply(self, document: Document) -> Document:
        _check_rows(document, (self.row,))
        cells = (_dropped(document, self.row, position) for position in self.to)
        return replace(document, edits=document.edits.with_dragged(document.table, cells))


class Add(_OnRows, frozen=True):
    at: tuple[Position, ...]
    like: Row | None = None  # The nearest point, whose group the new one joins.

    @property
    def is_adjusted(self) -> bool:
        return any(position.adjusted_along for position in self.at)

    def apply(self, document: Document) -> Document:
        row = document.table.size + document.edits.added
        cells = [*self._other_cells(document, row), *(_dropped(document, row, at) for at in self.at)]
        return _with_cells(document, cells)

    def _other_cells(self, document: Document, row: int) -> Iterator[Cell]:
        """Fill what the fit needs and the click did not give: the mean, or the neighbour's text."""
        spec, options = document.spec, document.spec.options
        sigmas = [sigma.column for sigma in (options.sigma, options.sigma_x) if sigma]
        for name, column in document.edits.applied_to(document.table).items():
            if name not in (*spec.inputs, *sigmas) or is_blank(column).all():
                continue
            if not is_text(column) and name != spec.group:
                mean = np.mean([value for value in values_of(column) if isinstance(value, float)])
                yield Cell(row, name, to_figures(float(mean), 12))
            elif self.like is not None and self.like < row:
                yield Cell(row, name, values_of(column[[self.like]])[0])


class Typed(Record, frozen=True):
    row: Row
    column: str
    text: str


class Type(_OnRows, frozen=True):
    """Text typed into cells. A row past the last one is a new row."""

    cells: tuple[Typed, ...]

    def apply(self, document: Document) -> Document:
        by_column: dict[str, dict[int, str]] = defaultdict(dict)
        for cell in self.cells:
            by_column[cell.column][cell.row] = cell.text
        cells = [cell for name, typed in by_column.items() for cell in _typed(document, name, typed)]
        after = _with_cells(document, cells)
        return after if document.table.size else with_numbers_to_fit(document, after)


class Paste(_OnRows, frozen=True):
    """Cells copied from a spreadsheet, laid over the listed rows from this one, and over these columns."""

    row: Row
    columns: tuple[str, ...]
    text: str

    def apply(self, document: Document) -> Document:
        lines = [line.split("\t") for line in self.text.splitlines()] if self._is_small() else None
        if lines is None or max(map(len, lines), default=0) > len(self.columns):
            raise LsvizError(
                "These cells do not fit into the table here. Use Paste, under Data, to open them."
            )
        listed = outline(document).listed_rows()
        end = document.table.size + document.edits.added
        rows = chain(listed[listed >= self.row][: len(lines)].tolist(), count(max(self.row, end)))
        cells = [
            Typed(row, name, text)
            for row, line in zip(rows, lines, strict=False)
            for name, text in zip(self.columns, line, strict=False)
        ]
        return Type(tuple(cells)).apply(document)

    def _is_small(self) -> bool:
        """Judged before the text is split, which takes many times its size."""
        if len(self.text) > limits.KEPT_BYTES:
            return False
        rows = len(self.text.splitlines())
        return rows <= limits.ADDED_ROWS and rows + self.text.count("\t") <= limits.ADDED_CELLS


class LeaveOut(_OnRows, frozen=True):
    """Leave rows out of the fit, or bring them back if all of them are out already."""

    rows: frozenset[Row]

    def apply(self, document: Document) -> Document:
        _check_rows(document, self.rows)
        out = document.edits.left_out
        return changed(document, "edits.left_out", out - self.rows if self.rows <= out else out | self.rows)


class Delete(_OnRows, frozen=True):
    rows: frozenset[Row]

    def apply(self, document: Document) -> Document:
        _check_rows(document, self.rows)
        return changed(document, "edits.deleted", document.edits.deleted | self.rows)


class Restore(_OnRows, frozen=True):
    def apply(self, document: Document) -> Document:
        if not document.table.size:  # On a blank start the typed points are the original.
            edits = document.edits
            cells = tuple(cell for cell in edits.undragged() if cell.row not in edits.measured)
            own = replace(edits, cells=cells, deleted=edits.deleted - edits.measured, left_out=frozenset())
            return replace(document, edits=own)
        return replace(document, edits=Edits())


def rounded_to_pixel(value: float, pixel: float) -> float:
    return round(value, -math.floor(math.log10(pixel)))


def rounded_like(column: NDArray[Any], value: float, pixel: float) -> float:
    """A date lands on a whole day, hour, minute or second."""
    if not is_date(column):
        return rounded_to_pixel(value, pixel)
    if abs(value) > LAST_DATE:
        raise LsvizError("That is too far off to be a date. Click Show all, and drag again.")
    step = next((step for step in DATE_STEPS if step <= 2 * pixel), 1)
    return float(round(value / step) * step)


def _dropped(document: Document, row: int, position: Position) -> Cell:
    column = document.edits.kinds(document.table).get(position.column)
    if column is None or is_text(column):
        raise LsvizError(f"“{position.column}” cannot be dragged. Change it in the table.")
    return Cell(row, position.column, rounded_like(column, position.value, position.pixel))


def _typed(document: Document, name: str, typed: dict[int, str]) -> list[Cell]:
    column = document.table.columns.get(name)
    if column is None:
        raise LsvizError(f"“{name}” is worked out from other columns. Change those instead.")
    if not document.table.size:
        typed, column = as_typed_so_far(document, name, typed)
    entries = [Entry(f"Row {row + 1}, {name}", text) for row, text in typed.items()]
    values = values_of(read_entries(entries, column, document.table.style))
    return [Cell(row, name, value) for row, value in zip(typed, values, strict=True)]


def _with_cells(document: Document, cells: list[Cell]) -> Document:
    edits = document.edits.with_cells(document.table, cells)
    edits.check_size(document.table)
    return replace(document, edits=edits)


def _check_rows(document: Document, rows: frozenset[int] | tuple[int, ...]) -> None:
    if rows and max(rows) >= document.table.size + document.edits.added:
        raise LsvizError(f"The table has no row {max(rows) + 1}. Choose the point again.")
