"""The first document for columns that have been read."""

import numpy as np

from lsviz.arrays import Columns
from lsviz.cells.reading import Account
from lsviz.cells.values.decimal_mark import GROUPED
from lsviz.documents.document import Document, View
from lsviz.documents.first_roles import EXAMINED_ROWS, default_roles
from lsviz.documents.plates.plate import CONCENTRATION, NET, Plate, signals
from lsviz.documents.shaping import Shaping
from lsviz.documents.table import Table
from lsviz.spec import Numbering, Spec
from lsviz.typed import ReadOptions


def table_of(name: str, columns: Columns, account: Account) -> Table:
    chosen = account.choices
    decimal = chosen.decimal if chosen.decimal != "." or _shows_points(account, columns) else None
    style = ReadOptions(decimal=decimal, day_first=chosen.day_first, clock=chosen.clock)
    return Table(name, columns, account.units, about=account.summary, style=style)


def _shows_points(account: Account, columns: Columns) -> bool:
    """A workbook, or text of whole numbers, is read with points whichever mark its owner writes."""
    separator = account.choices.separator
    if separator == "," or GROUPED in account.summary:
        return True
    heads = (cells[:EXAMINED_ROWS] for cells in columns.values() if cells.dtype == float)
    return separator is not None and any(np.any(head > np.floor(head)) for head in heads)


def first_document(table: Table) -> Document:
    if readings := signals(table):
        shaping, view = Shaping(plate=Plate(readings[0])), View(replicates="points")
        return Document(table, Spec((CONCENTRATION,), NET), shaping=shaping, view=view)
    x, y = default_roles(table.columns)
    return Document(table, Spec(x=(x,), y=y, numbering=None if x in table.columns else Numbering(x)))
