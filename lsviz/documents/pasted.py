"""Cells pasted where there is no Arrow or pandas. They are read by the same rules as a file in the app.

The app shows what it skipped, asks what it cannot tell, and lets either be corrected. Here nothing can be,
so only a plain table is taken.
"""

from lsviz import limits
from lsviz.cells.aligned import split_aligned
from lsviz.cells.grid import Grid
from lsviz.cells.layout.finding import Layout
from lsviz.cells.layout.sideways import surely_lies_sideways
from lsviz.cells.reading import Source, find_table, read_layout
from lsviz.cells.separator import data_lines
from lsviz.cells.text import lines_of, records, separated, stamped_lines
from lsviz.documents.document import Document
from lsviz.documents.first_table import first_document, table_of
from lsviz.errors import LsvizError
from lsviz.typed.kinds import TEXT, column_kind
from lsviz.typed.options import UNSETTLED, AmbiguousFile, ReadOptions
from lsviz.wording import listed

_APP = "open them in the lsviz app"
_ONLY_THE_TABLE = f"Copy only the column names and the rows, or {_APP}."


def from_cells(text: str, name: str) -> Document:
    try:
        source = _source(text)
        layout = find_table(source.grid, source.choices)
        _refuse_clutter(layout)
        return first_document(table_of(name, *read_layout(layout, source)))
    except AmbiguousFile as question:
        cause = question.question.partition(" Choose ")[0]
        raise LsvizError(f"{cause} To choose how these cells are read, {_APP}.") from None


def _source(text: str) -> Source:
    if not text.strip():
        raise LsvizError("Nothing was pasted. Copy the cells in a spreadsheet, and paste again.")
    if len(text) > limits.PASTED_CHARACTERS:
        raise LsvizError(f"These are too many cells for this page. Copy fewer, or {_APP}.")
    data, separator = separated(text.encode(errors="replace"), UNSETTLED, _refuse_to_guess)
    lines = split_aligned(lines_of(data), data_lines(data)) if separator == " " else records(data, separator)
    grid = Grid.of_lines(lines)
    if grid.width == 1 and column_kind(grid.kinds[0]) == TEXT:
        raise LsvizError(f"These cells are one column of text. Copy columns of numbers, or {_APP}.")
    if stamped_lines(grid):
        raise LsvizError(f"A time and a value share each row's first cell. Split them, or {_APP}.")
    return Source(grid, ReadOptions(separator=separator))


def _refuse_to_guess(_: list[str]) -> str:
    raise LsvizError(f"It is not clear what separates the columns. Copy from a spreadsheet, or {_APP}.")


def _refuse_clutter(layout: Layout) -> None:
    if clutter := [phrase for phrase in layout.skipped if "empty row" not in phrase]:
        raise LsvizError(f"Besides a table, these cells hold {listed(clutter)}. {_ONLY_THE_TABLE}")
    if surely_lies_sideways(layout):
        raise LsvizError(f"The data seem to run along the rows. Transpose the cells, or {_APP}.")
