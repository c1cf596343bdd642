"""Setting one field, with a number in any box read as the table reads it."""

import math
from typing import Any, TypeVar, get_args

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import fields, replace

from lsviz.analysis.fitting.losses import LOSSES
from lsviz.analysis.teaching.descents import Method
from lsviz.documents.commands.command import Edit
from lsviz.documents.document import Document, changed
from lsviz.documents.table import Table, is_text, positions
from lsviz.documents.teaching.layers import Layers, SampleKind
from lsviz.errors import LsvizError
from lsviz.ranges import checked
from lsviz.typed import UNSETTLED, Entry, ReadOptions, read_entries

S = TypeVar("S", bound=Struct)

_SETTABLE = ("view.", "spec.options.", "shaping.hold_back.")


class Set(Edit, frozen=True):
    path: str  # Such as "view.log_x".
    value: Any = None

    def apply(self, document: Document) -> Document:
        if not self.path.startswith(_SETTABLE):
            return document
        return with_field(document, self.path, self.value, document.table.style)


class ChooseWalk(Edit, frozen=True):
    value: Method | None = None

    def apply(self, document: Document) -> Document:
        landscape = replace(document.view.layers.landscape, method=self.value, step=0)
        return changed(document, "view.layers.landscape", landscape)


class ChooseSamples(Edit, frozen=True):
    value: SampleKind = "noise"

    def apply(self, document: Document) -> Document:
        sampling = document.view.layers.sampling
        chosen = sampling if sampling.kind == self.value else replace(sampling, kind=self.value, drawn=0)
        return changed(document, "view.layers.sampling", chosen)


class ClearLayers(Edit, frozen=True):
    """With the squares goes the distance that was chosen beside them."""

    def apply(self, document: Document) -> Document:
        if document.view.layers.squares and LOSSES[document.spec.options.loss].short_label:
            document = changed(document, "spec.options.loss", "squares")
        return changed(document, "view.layers", Layers())


class Ask(Edit, frozen=True):
    """Text typed under Predict."""

    about: str
    value: str = ""

    def apply(self, document: Document) -> Document:
        asked = dict(document.questions) | {self.about: self.value}
        return replace(document, questions=tuple(pair for pair in asked.items() if pair[1]))


def with_field(record: S, path: str, value: Any, style: ReadOptions = UNSETTLED) -> S:
    """`value` is plain JSON. An emptied box gives the default; a field that is not there stays away."""
    name, _, rest = path.partition(".")
    field = next((each for each in fields(record) if each.name == name), None)
    held = getattr(record, name, None)
    if field is None or (rest and not isinstance(held, Struct)):
        return record
    if rest:
        return replace(record, **{name: with_field(getattr(record, name), rest, value, style)})
    if _takes_numbers(field.type):
        number = typed_number(value, style)
        value = field.default if number is None else int(number) if number.is_integer() else number
        checked(replace(record, **{name: value}))
    try:
        return replace(record, **{name: msgspec.convert(value, field.type)})
    except msgspec.ValidationError as error:
        raise LsvizError(f"The {name.replace('_', ' ')} cannot be that ({error}). Choose another.") from None


def typed_place(table: Table, column: str, text: str | None) -> float:
    """Along that column's axis, which may be of dates. NaN for an empty box."""
    cells = table.columns.get(column)
    like = cells if cells is not None and not is_text(cells) else np.empty(0)
    return float(positions(read_entries([Entry("", text or "")], like, table.style))[0])


def typed_number(value: Any, style: ReadOptions) -> float | None:
    if isinstance(value, str):
        value = read_entries([Entry("", value)], np.empty(0), style)[0]
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else None


def _takes_numbers(annotation: Any) -> bool:
    return annotation in (int, float) or any(map(_takes_numbers, get_args(annotation)))
