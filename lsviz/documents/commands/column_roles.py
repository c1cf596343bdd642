"""Changing which columns are x, y and the groups, and letting go of what applied only to the old ones."""

from typing import Any, Literal, TypeVar

import numpy as np
from msgspec.structs import replace

from lsviz import limits
from lsviz.analysis.runs.solving import check_count
from lsviz.documents.commands.command import Edit, ListEdit
from lsviz.documents.commands.reshaping import carrying_sigmas
from lsviz.documents.commands.settings import with_field
from lsviz.documents.document import Document, Pin, changed
from lsviz.documents.levels import levels
from lsviz.documents.numbering import check_numbering, new_numbering
from lsviz.documents.runs.record import Runs
from lsviz.documents.study import Study, outline
from lsviz.documents.table import is_date, is_text
from lsviz.errors import LsvizError
from lsviz.models.families import family_of
from lsviz.models.peaks import unplaced
from lsviz.spec import Curve, Line, Numbering, Peaks, Spec

_ROWS_LOOKED_AT = 2_000
_MOST_NUMBERED_GROUPS = 8

Holder = TypeVar("Holder", Document, Pin)


class ChooseY(Edit, frozen=True):
    value: str = ""

    def apply(self, document: Document) -> Document:
        return with_roles(outline(document), y=self.value)


class ChooseX(ListEdit, frozen=True):
    alone: bool = False  # The added ones take the place of all others.

    def apply(self, document: Document) -> Document:
        if (numbering := row_numbering(document)).name in self.added:
            document = changed(document, "spec.numbering", numbering)
        now = outline(document)
        return with_roles(now, x=self.of(() if self.alone else as_chosen(now).x))


class Renumber(Edit, frozen=True):
    """The pinned fits follow, since they share the axis."""

    aimed = True
    part: Literal["start", "step"]
    value: str = ""

    def apply(self, document: Document) -> Document:
        numbering = with_field(row_numbering(document), self.part, self.value, document.table.style)
        check_numbering(numbering)
        if numbering == document.spec.numbering:
            return document

        def follows(holder: Holder) -> Holder:
            spec = replace(holder.spec, numbering=numbering)
            if numbering.name in spec.x:
                spec = replace(spec, options=replace(spec.options, x_min=None, x_max=None))
            return replace(holder, spec=spec)

        pins, before = tuple(map(follows, document.pins)), document.before and follows(document.before)
        return replace(follows(document), pins=pins, before=before)


class ChooseGroup(Edit, frozen=True):
    """More groups than a chart holds become runs."""

    value: str | None = None

    def apply(self, document: Document) -> Document:
        now = outline(document)
        after, cells = with_roles(now, group=self.value), now.columns.get(self.value or "")
        if cells is None or (count := len(levels(cells[now.in_any_run]).names)) <= limits.GROUPS:
            return after
        check_count(count)
        if document.shaping.runs:
            raise LsvizError(f"A chart holds at most {limits.GROUPS} curves. See them all under Runs.")
        return changed(changed(after, "spec.group", None), "shaping.runs", Runs(str(self.value)))


def row_numbering(document: Document) -> Numbering:
    """The one in use, or else the one on offer."""
    made = (each.name for each in document.new_columns())
    return document.spec.numbering or new_numbering({*document.table.columns, *made})


def as_chosen(study: Study) -> Spec:
    """The user's own choice of columns, unless a formula names others in their place.

    An x that a formula does not use yet stays in the box, and one that the chart only borrows stays out.
    """
    asked, used = study.document.spec, study.spec
    if asked.y == used.y and set(used.x) <= set(asked.x) <= study.columns.keys():
        return replace(asked, group=used.group)
    named = asked.x or family_of(asked.model).with_named_columns
    return replace(asked, x=used.x if named else (), y=used.y, group=used.group)


def with_roles(study: Study, **roles: Any) -> Document:
    document, old = study.document, as_chosen(study)
    spec, view = replace(old, **roles), document.view
    if gone := {*spec.inputs, spec.y} - study.columns.keys():
        raise LsvizError(f"These data have no column called “{gone.pop()}”. Choose again.")
    if "y" not in roles and spec.y in {*spec.x, spec.group} - {
        *old.x,
        old.group,
    }:  # From a list that was behind.
        raise LsvizError(f"“{spec.y}” is now y, the value to explain. Choose another column.")
    if spec.y in spec.x:  # The user picked x as y: they swap.
        spec = replace(spec, x=tuple(old.y if name == spec.y else name for name in spec.x))
    if spec.group in (*spec.x, spec.y):
        spec = (
            replace(spec, x=tuple(name for name in spec.x if name != spec.group))
            if "group" in roles
            else replace(spec, group=None)
        )
    if spec.group != old.group:
        spec = replace(spec, shared=())
    # An uncertainty belongs to its column, wherever that column goes.
    sigmas = {(old.y,): old.options.sigma, old.x: old.options.sigma_x}
    sigma = sigmas.get((spec.y,))
    spec = replace(spec, options=replace(spec.options, sigma=sigma, sigma_x=sigma and sigmas.get(spec.x)))
    if spec.x != old.x:
        spec = unplaced(replace(spec, options=replace(spec.options, x_min=None, x_max=None)))
        view = replace(view, x_label="", probe=None)
        if len(spec.x) > 1 and isinstance(spec.model, Curve | Peaks):
            spec = replace(spec, model=Line())
    if spec.y != old.y:
        view = replace(view, y_label="")
    return carrying_sigmas(replace(document, spec=spec, view=view), old)


def group_choices(study: Study) -> list[str]:
    """The columns whose values repeat: text, or a few whole numbers such as run 1, 2, 3."""
    spec, choices = study.spec, []
    for name, column in study.columns.items():
        head = column[:_ROWS_LOOKED_AT]
        if name == spec.group:
            choices.append(name)
        elif name != spec.y and not is_date(column) and (is_text(column) or name not in spec.x):
            most = limits.RUNS if is_text(column) else _MOST_NUMBERED_GROUPS
            found = levels(head).values
            if found.size <= min(most, head.size / 3) and (
                is_text(column) or (found.size > 1 and not np.any(found % 1))
            ):
                choices.append(name)
    return choices
