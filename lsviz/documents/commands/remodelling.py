"""Changes of model. Fixed values and derived quantities outlast them, and rest while they do not apply."""

from collections.abc import Iterable
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict, replace

from lsviz import limits
from lsviz.documents.commands.cells import LeaveOut
from lsviz.documents.commands.command import Edit, ListEdit
from lsviz.documents.commands.settings import typed_number, with_field
from lsviz.documents.document import Document, changed
from lsviz.documents.edits import Row
from lsviz.documents.study import Study, outline
from lsviz.documents.table import positions
from lsviz.errors import LsvizError
from lsviz.models.families import family_of
from lsviz.spec import Constraint, Curve, Model, Options, Spec, Term, Terms

_DOSE_CURVES = (Curve("dose-response"), Curve("hill"), Curve("five-parameter logistic"))


class Remodel(Edit, frozen=True):
    value: Model
    recall: bool = False  # A kind that has been used comes back as it was left.

    def apply(self, document: Document) -> Document:
        was = document.spec.model
        kinds = {family_of(model).label: model for model in (*document.shelved, was)}
        last = kinds.pop(family_of(self.value).label, self.value)
        document = changed(document, "spec.model", last if self.recall else self.value)
        is_dosed = document.spec.model in _DOSE_CURVES and was not in _DOSE_CURVES
        if is_dosed and spans_decades(outline(document)):
            document = changed(document, "view.log_x", True)
        return replace(document, shelved=tuple(kinds.values()))


def spans_decades(now: Study) -> bool:
    """A control at no dose does not count against it."""
    x = positions(now.columns[now.axes[0]])[now.use] if len(now.axes) == 1 else np.empty(0)
    doses = x[x > 0]
    return bool(doses.size and not (x < 0).any() and doses.max() >= 100 * doses.min())


class Adjust(Edit, frozen=True):
    """One setting of a model. If that kind of model is no longer there, nothing changes."""

    kind: str
    setting: str
    value: Any = None

    def apply(self, document: Document) -> Document:
        if type(document.spec.model).__name__ != self.kind:
            return document
        return with_field(document, f"spec.model.{self.setting}", self.value, document.table.style)


class ChooseTerms(ListEdit, frozen=True):
    value: str = ""  # One that was typed.

    def apply(self, document: Document) -> Document:
        if not isinstance(model := document.spec.model, Terms):
            return document
        known = {term.basis: term for term in model.terms}
        bases = self.of([*known, *filter(None, [self.value.strip()])])
        return changed(document, "spec.model.terms", tuple(known.get(each, Term(each)) for each in bases))


class ShapeCoefficient(Edit, frozen=True):
    basis: str
    value: str | None = None

    def apply(self, document: Document) -> Document:
        if not isinstance(model := document.spec.model, Terms):
            return document
        shaped = Term(self.basis, self.value or "α")
        terms = tuple(shaped if term.basis == self.basis else term for term in model.terms)
        return changed(document, "spec.model.terms", terms)


class Constrain(Edit, frozen=True):
    part: str  # A field of `Constraint`.
    parameter: str = ""
    value: str | float | None = None

    def apply(self, document: Document) -> Document:
        if self.part not in Constraint.__struct_fields__[1:]:
            return document
        named = (each for each in document.spec.constraints if each.parameter == self.parameter)
        own = next(named, Constraint(self.parameter))
        number = typed_number(self.value, document.table.style)
        return _constrained(document, [replace(own, **{self.part: number})])


class Derive(Edit, frozen=True):
    value: str = ""  # A quantity on each line.

    def apply(self, document: Document) -> Document:
        lines = tuple(filter(str.strip, self.value.splitlines()))
        if len(lines) > limits.PARAMETERS:
            raise LsvizError(f"At most {limits.PARAMETERS} quantities can be worked out. Give fewer.")
        return changed(document, "spec.quantities", lines)


class ShareParameters(ListEdit, frozen=True):
    def apply(self, document: Document) -> Document:
        return changed(document, "spec.shared", self.of(document.spec.shared))


class PlainFit(Edit, frozen=True):
    def apply(self, document: Document) -> Document:
        return replace(document, spec=replace(document.spec, options=Options(), constraints=()))


class Amend(Edit, frozen=True):
    """A cure or a suggestion, as its differences from the request that it was made for."""

    aimed = True
    model: Model | None
    changes: dict[str, Any]
    constraints: tuple[Constraint, ...]
    leave_out: frozenset[Row] = frozenset()

    @classmethod
    def between(cls, old: Spec, new: Spec, asked: Spec, leave_out: Iterable[int] = ()) -> "Amend":
        """`old` is `asked` as it was fitted. The columns that a formula named outlast that formula."""
        model = None if new.model == old.model else new.model
        before, after = map(_settings, (replace(old, x=asked.x, y=asked.y) if model else old, new))
        changes = {path: value for path, value in after.items() if value != before[path]}
        added = tuple(each for each in new.constraints if each not in old.constraints)
        return cls(model, changes, added, frozenset(leave_out))

    def apply(self, document: Document) -> Document:
        for path, value in self.changes.items():
            document = with_field(document, f"spec.{path}", value)
        document = _constrained(document, self.constraints)
        if rows := self.leave_out - document.edits.left_out:
            document = LeaveOut(rows).apply(document)
        return Remodel(self.model).apply(document) if self.model else document


def _constrained(document: Document, constraints: Iterable[Constraint]) -> Document:
    """An empty constraint frees its parameter."""
    every = {each.parameter: each for each in (*document.spec.constraints, *constraints)}
    kept = tuple(each for each in every.values() if each != Constraint(each.parameter))
    return changed(document, "spec.constraints", kept)


def _settings(spec: Spec) -> dict[str, Any]:
    options = {f"options.{name}": msgspec.to_builtins(value) for name, value in asdict(spec.options).items()}
    return {"x": spec.x, "y": spec.y, "group": spec.group, **options}
