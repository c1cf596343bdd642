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


def set_up_like(before: Document, opened: Document, same_sheet: bool, same_rows: bool) -> Document:
    """The same columns keep their model and view. Edits go if their rows may now be other ones.

    So do the labels of points. The filters, the range of x and the figure's limits go with the sheet: they
    would leave out rows that nobody has seen.
    """
    old, new = (
        {name: cells.dtype for name, cells in each.table.columns.items()} for each in (before, opened)
    )
    if old != new:
        return opened
    if same_rows:
        return replace(before, table=opened.table)
    if not same_sheet:
        options = replace(before.spec.options, x_min=None, x_max=None)
        before = changed(changed(before, "shaping.filters", ()), "spec.options", options)
        before = changed(before, "view.figure.axes", ())
    before = changed(before, "view.figure.labels", ())
    return replace(before, table=opened.table, edits=Edits(), pins=(), before=None)
