"""The first document for a table that has been read."""

import numpy as np

from lsviz.arrays import Columns
from lsviz.cells.values.decimal_mark import GROUPED
from lsviz.documents.document import Document
from lsviz.documents.first_roles import EXAMINED_ROWS
from lsviz.documents.table import Table
from lsviz.spec import Numbering, Spec
from lsviz.tables import Reading, ReadOptions, default_roles, to_columns


def table_from(name: str, reading: Reading) -> Table:
    columns, chosen = to_columns(reading.table), reading.choices
    decimal = chosen.decimal if chosen.decimal != "." or _shows_points(reading, columns) else None
    style = ReadOptions(decimal=decimal, day_first=chosen.day_first, clock=chosen.clock)
    return Table(name, columns, reading.units, about=reading.summary, style=style)


def _shows_points(reading: Reading, columns: Columns) -> bool:
    """A workbook, or text of whole numbers, is read with points whichever mark its owner writes."""
    separator = reading.choices.separator
    if separator == "," or GROUPED in reading.summary:
        return True
    heads = (cells[:EXAMINED_ROWS] for cells in columns.values() if cells.dtype == float)
    return separator is not None and any(np.any(head > np.floor(head)) for head in heads)


def from_reading(name: str, reading: Reading) -> Document:
    table = table_from(name, reading)
    x, y = default_roles(table.columns)
    return Document(table, Spec(x=(x,), y=y, numbering=None if x in table.columns else Numbering(x)))
