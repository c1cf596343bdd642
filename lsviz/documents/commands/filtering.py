"""Choosing the rows to fit: filters, the range of x, and the test set."""

from typing import Any, Literal

import numpy as np
from msgspec.structs import replace

from lsviz.documents.commands.command import Edit, ListEdit
from lsviz.documents.commands.settings import typed_place
from lsviz.documents.derived import DAY
from lsviz.documents.document import Document, changed
from lsviz.documents.shaping import MOST_FILTERS, Filter, HoldBack
from lsviz.documents.table import is_date


class FilterBy(ListEdit, frozen=True):
    aimed = True

    def apply(self, document: Document) -> Document:
        rules = {rule.column: rule for rule in document.shaping.filters}
        chosen = tuple(rules.get(name, Filter(name)) for name in self.of(rules))
        return changed(document, "shaping.filters", chosen[:MOST_FILTERS])


class KeepValues(ListEdit, frozen=True):
    aimed = True
    column: str = ""

    def apply(self, document: Document) -> Document:
        had = (
            value for rule in document.shaping.filters if rule.column == self.column for value in rule.values
        )
        return _with_filter(document, self.column, values=self.of(had))


class Limit(Edit, frozen=True):
    """One end of a filter or of the fit's range. An upper date with no time takes in the whole of its day."""

    aimed = True
    of: Literal["filter", "fit"]
    column: str
    end: Literal["low", "high"]
    value: str | None = None

    def apply(self, document: Document) -> Document:
        place = typed_place(document.table, self.column, self.value)
        cells = document.table.columns.get(self.column)
        whole_day = cells is not None and is_date(cells) and self.end == "high" and place % DAY == 0
        limit = None if np.isnan(place) else place + (DAY - 1) * whole_day
        if self.of == "filter":
            return _with_filter(document, self.column, **{self.end: limit})
        return changed(document, f"spec.options.{'x_min' if self.end == 'low' else 'x_max'}", limit)


class HoldOut(Edit, frozen=True):
    value: Literal["none", "last", "random", "file"] = "none"

    def apply(self, document: Document) -> Document:
        held = None
        if self.value in ("last", "random"):
            held = replace(document.shaping.hold_back or HoldBack(), part=self.value)
        return replace(document, shaping=replace(document.shaping, hold_back=held, test_table=None))


class DrawAgain(Edit, frozen=True):
    """Another random choice of the test rows, or of the samples that a class is shown."""

    what: Literal["test rows", "samples"]

    def apply(self, document: Document) -> Document:
        held, sampling = document.shaping.hold_back, document.view.layers.sampling
        if self.what == "samples":
            return changed(
                document, "view.layers.sampling", replace(sampling, seed=sampling.seed + 1, drawn=0)
            )
        return changed(document, "shaping.hold_back.seed", held.seed + 1) if held else document


def _with_filter(document: Document, column: str, **fields: Any) -> Document:
    rules = (replace(rule, **fields) if rule.column == column else rule for rule in document.shaping.filters)
    return changed(document, "shaping.filters", tuple(rules))
