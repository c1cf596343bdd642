"""The first document for a table, and what it takes over from the one before."""

import numpy as np
from msgspec.structs import replace

from lsviz.documents.document import Document, changed
from lsviz.documents.edits import Edits
from lsviz.documents.table import Table
from lsviz.spec import Spec


def blank() -> Document:
    table = Table("Blank", {"x": np.empty(0), "y": np.empty(0)}, {})
    return Document(table, Spec(x=("x",), y="y"))


def following(before: Document, opened: Document) -> Document:
    """Scenes outlast a change of data, and so does a teacher's wish to keep the fit hidden."""
    opened = changed(opened, "view.layers.hide_fit", before.view.layers.hide_fit)
    return replace(opened, scenes=before.scenes, set_aside=before.set_aside)


def set_up_like(before: Document, opened: Document, same_rows: bool) -> Document:
    """The same columns keep their model and view. Edits go, since their rows may now be other ones.

    So do the filters, the range of x and the figure's limits and labels, unless the same rows are being read
    again: they would leave out or name rows that nobody has seen.
    """
    old, new = (
        {name: cells.dtype for name, cells in each.table.columns.items()} for each in (before, opened)
    )
    if old != new:
        return opened
    if not same_rows:
        options = replace(before.spec.options, x_min=None, x_max=None)
        before = changed(changed(before, "shaping.filters", ()), "spec.options", options)
        before = changed(changed(before, "view.figure.labels", ()), "view.figure.axes", ())
    return replace(before, table=opened.table, edits=Edits(), pins=(), before=None)
