"""The first document for a table, and what it takes over from the one before."""

import numpy as np
from msgspec.structs import replace

from lsviz.documents.document import Document, changed
from lsviz.documents.edits import Edits
from lsviz.documents.runs.record import Runs
from lsviz.documents.shaping import Filter
from lsviz.documents.study import outline
from lsviz.documents.table import Table
from lsviz.formulas.numbers import FULL_DIGITS
from lsviz.spec import Line, Spec

_WAYS_OF_DRAWING = ("log_x", "log_y", "residual_bars", "residual_plot", "confidence_band", "prediction_band")


def blank() -> Document:
    table = Table("Blank", {"x": np.empty(0), "y": np.empty(0)}, {})
    return Document(table, Spec(x=("x",), y="y"))


def following(before: Document, opened: Document) -> Document:
    """Scenes outlast a change of data, and so does a teacher's wish to keep the fit hidden."""
    opened = changed(opened, "view.layers.hide_fit", before.view.layers.hide_fit)
    return replace(opened, scenes=before.scenes, set_aside=before.set_aside)


def next_in_series(before: Document, opened: Document) -> Document:
    """Another file with the same columns, in the same units, keeps the model, its settings and the range."""
    if before.table.credit or not before.table.size or opened.plate or not _is_same_shape(before, opened):
        return opened
    spec, old = before.spec, before.shaping
    if old.runs and spec.group == old.runs.column:
        spec = replace(spec, group=None, shared=())
    if spec.numbering and opened.shaping.runs:  # It would count on through all the runs.
        return opened
    view = replace(opened.view, **{name: getattr(before.view, name) for name in _WAYS_OF_DRAWING})
    shaping = replace(opened.shaping, formulas=old.formulas, sigmas=old.sigmas)
    if old.runs and not shaping.runs and old.runs.column in opened.table.columns:
        shaping = replace(shaping, runs=Runs(old.runs.column))
    document = replace(opened, spec=spec, shaping=shaping, view=view)
    now = outline(document)
    if not {*spec.inputs, spec.y} <= now.columns.keys():
        return opened
    ranges = (rule for rule in _ranges(before) if rule.passes(now.columns, FULL_DIGITS).any())
    document = changed(document, "shaping.filters", tuple(ranges))
    limits = Filter(spec.x[0], low=spec.options.x_min, high=spec.options.x_max) if spec.x else None
    if limits and limits.is_set and not limits.passes(now.columns, FULL_DIGITS).any():
        return changed(document, "spec.options", replace(spec.options, x_min=None, x_max=None))
    return document


def taken_over(before: Document, opened: Document) -> str:
    """What to say of it, unless the model is the one that any file starts with."""
    spec = opened.spec
    has_range = spec.options.x_min is not None or spec.options.x_max is not None or _ranges(opened)
    if spec.model == Line() and not has_range:
        return ""
    return f"The model{' and the range of x are' if has_range else ' is'} kept from {before.table.name}."


def _ranges(document: Document) -> list[Filter]:
    """The filters that limit x, as a drag across a spectrum does."""
    rules = document.shaping.filters
    return [rule for rule in rules if rule.column in document.spec.x and rule.is_set and not rule.values]


def _is_same_shape(first: Document, second: Document) -> bool:
    """But for a column that names the runs."""
    naming = {each.shaping.runs.column for each in (first, second) if each.shaping.runs}
    return all(name in naming for name, *_ in first.table.layout ^ second.table.layout)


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
    if before.plate:  # It is another plate, whose results must not go under the last one's names.
        return opened
    if not same_sheet:
        options = replace(before.spec.options, x_min=None, x_max=None)
        before = changed(changed(before, "shaping.filters", ()), "spec.options", options)
        before = changed(before, "view.figure.axes", ())
    before = changed(before, "view.figure.labels", ())
    return replace(before, table=opened.table, edits=Edits(), pins=(), before=None)
