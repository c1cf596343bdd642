"""The first document for a table, and what it takes over from the one before."""

import numpy as np
from msgspec.structs import replace

from lsviz.documents.document import Document, changed
from lsviz.documents.edits import Edits
from lsviz.documents.table import Table
from lsviz.spec import Spec
from lsviz.tables import Reading, default_roles, to_columns


def blank() -> Document:
    table = Table("Blank", {"x": np.empty(0), "y": np.empty(0)}, {})
    return Document(table, Spec(x=("x",), y="y"))


def table_from(name: str, reading: Reading) -> Table:
    return Table(name, to_columns(reading.table), reading.units, about=reading.summary)


def from_reading(name: str, reading: Reading) -> Document:
    table = table_from(name, reading)
    x, y = default_roles(table.columns)
    return Document(table, Spec(x=(x,), y=y))


def following(before: Document, opened: Document) -> Document:
    """Scenes outlast a change of data, and so does a teacher's wish to keep the fit hidden."""
    opened = changed(opened, "view.layers.hide_fit", before.view.layers.hide_fit)
    return replace(opened, scenes=before.scenes)


def set_up_like(before: Document, reread: Document) -> Document:
    """The same columns keep their model and view. Edits go, since their rows may now be other ones."""
    old, new = (
        {name: cells.dtype for name, cells in each.table.columns.items()} for each in (before, reread)
    )
    return replace(before, table=reread.table, edits=Edits(), pins=(), before=None) if old == new else reread
