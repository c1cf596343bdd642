"""Keeping fits for comparison. A pin is known by its name, which no other has."""

from msgspec.structs import replace

from lsviz import limits
from lsviz.analysis.sentences.titles import describe
from lsviz.documents.commands.command import Edit
from lsviz.documents.commands.remodelling import Remodel
from lsviz.documents.document import Document, changed
from lsviz.errors import LsvizError
from lsviz.wording import unused_name

LONGEST_NAME = 80


def is_pinned(document: Document) -> bool:
    return any(document.pinned(pin.name) == pin for pin in document.pins)


class AddPin(Edit, frozen=True):
    def apply(self, document: Document) -> Document:
        if is_pinned(document):
            return document
        if len(document.pins) >= limits.PINS:
            raise LsvizError(f"At most {limits.PINS} fits can be pinned. Remove one first.")
        other_columns = any(pin.spec.x != document.spec.x for pin in document.pins)
        name = describe(document.spec, other_columns, document.table.columns)
        name = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
        free = unused_name(name, {pin.name for pin in document.pins})
        return replace(document, pins=(*document.pins, document.pinned(free)))


class UsePin(Edit, frozen=True):
    """The pinned model on today's data. New columns that have gone since come back with it."""

    name: str

    def apply(self, document: Document) -> Document:
        pin = next((pin for pin in document.pins if pin.name == self.name), None)
        if pin is None:
            return document
        present = {each.name for each in document.new_columns()}
        made = zip(pin.shaping.formulas, document.as_pinned(pin).new_columns(), strict=False)
        gone = [text for text, each in made if each.name not in present]
        document = changed(document, "shaping.formulas", (*document.shaping.formulas, *gone))
        quantities = document.spec.quantities or pin.spec.quantities
        spec = replace(
            pin.spec, quantities=quantities, numbering=document.spec.numbering or pin.spec.numbering
        )
        return replace(Remodel(pin.spec.model).apply(document), spec=spec)


class RemovePin(Edit, frozen=True):
    name: str

    def apply(self, document: Document) -> Document:
        return replace(document, pins=tuple(pin for pin in document.pins if pin.name != self.name))


class RefreshPin(Edit, frozen=True):
    """The pinned model, on the rows and values that are in use now."""

    name: str

    def apply(self, document: Document) -> Document:
        now = {"edits": document.edits, "shaping": document.shaping}
        pins = (replace(pin, **now) if pin.name == self.name else pin for pin in document.pins)
        return replace(document, pins=tuple(pins))


class WhatIf(Edit, frozen=True):
    value: bool = True

    def apply(self, document: Document) -> Document:
        return replace(document, before=document.pinned("before") if self.value else None)
