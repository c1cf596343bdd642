"""Changing the figure's settings, where `Set` on one field would not do."""

import re
from typing import Any, Literal

import numpy as np
from msgspec.structs import replace

from lsviz import limits
from lsviz.documents.commands.command import Edit, ListEdit
from lsviz.documents.commands.settings import typed_place
from lsviz.documents.document import Document, changed
from lsviz.documents.figure_settings import LONGEST_WORDS, MOST_LABELS, PRESETS, Renaming, Share
from lsviz.errors import LsvizError
from lsviz.wording import quoted

_ROWS = re.compile(r"(\d{1,9})(?:[-–](\d{1,9}))?")


class SizeFigure(Edit, frozen=True):
    value: Literal["Slide", "Paper"] | None = None

    def apply(self, document: Document) -> Document:
        if self.value is None:
            return document
        width, height = PRESETS[self.value]
        return _with(document, width=width, height=height, type_size=None, marker_size=None)


class LimitAxis(Edit, frozen=True):
    """An end that is past the other is kept, since the other may be typed next."""

    aimed = True
    column: str
    end: Literal["low", "high"]
    value: str | None = None

    def apply(self, document: Document) -> Document:
        figure, place = document.view.figure, typed_place(document.table, self.column, self.value)
        own = replace(figure.limits_of(self.column), **{self.end: None if np.isnan(place) else place})
        others = [each for each in figure.axes if each.column != self.column]
        kept = (each for each in (*others, own) if (each.low, each.high) != (None, None))
        return _with(document, axes=tuple(kept)[-limits.COLUMNS :])


class ListResults(ListEdit, frozen=True):
    def apply(self, document: Document) -> Document:
        figure, most = document.view.figure, 2 * limits.PARAMETERS
        unlisted = ListEdit(self.removed, self.added).of(figure.unlisted)
        return _with(document, listed=self.of(figure.listed)[-most:], unlisted=unlisted[-most:])


class MoveBox(Edit, frozen=True):
    value: tuple[Share, Share] | None = None  # None lets it find a corner again.

    def apply(self, document: Document) -> Document:
        return _with(document, box=self.value)


class RenameResult(Edit, frozen=True):
    name: str
    value: str = ""

    def apply(self, document: Document) -> Document:
        spec = document.spec
        names = document.view.figure.names_for(spec) | {self.name: _words(self.value)}
        given = tuple(pair for pair in names.items() if pair[1])[-2 * limits.PARAMETERS :]
        return _with(document, renaming=Renaming(spec.x, spec.y, spec.model, given) if given else None)


class LabelRows(Edit, frozen=True):
    aimed = True
    value: str = ""  # Such as "3, 7, 12-15", counted from 1.

    def apply(self, document: Document) -> Document:
        rows: list[int] = []
        count = document.table.size + document.edits.added
        for part in re.findall(r"[^\s,;]+", re.sub(r" ?([-–]|to) ?", "-", " ".join(self.value.split()))):
            if not (match := _ROWS.fullmatch(part)):
                raise LsvizError(f"{quoted(part)} is not a row's number. Type some such as 3, 7, 12-15.")
            first, last = sorted((int(match[1]), int(match[2] or match[1])))
            if first < 1 or last > count:
                raise LsvizError(f"There is no row {last if first else 0}. The rows are 1 to {count}.")
            rows += range(first - 1, last)[: MOST_LABELS + 1]
        had = dict(document.view.figure.labels)
        return _with_labels(document, {row: had.get(row, "") for row in rows})


class LabelPoint(Edit, frozen=True):
    aimed = True
    row: int
    value: str | None = ""  # None takes the label away.

    def apply(self, document: Document) -> Document:
        labels = dict(document.view.figure.labels)
        if self.value is None:
            labels.pop(self.row, None)
        elif 0 <= self.row < document.table.size + document.edits.added:
            labels[self.row] = _words(self.value)
        return _with_labels(document, labels)


def _with_labels(document: Document, labels: dict[int, str]) -> Document:
    if len(labels) > MOST_LABELS:
        raise LsvizError(f"At most {MOST_LABELS} points can have labels. Choose fewer.")
    return _with(document, labels=tuple(sorted(labels.items())))


def _words(text: str) -> str:
    words = " ".join(text.split())
    if len(words) > LONGEST_WORDS:
        raise LsvizError(f"That is over {LONGEST_WORDS} characters. Shorten it.")
    return words


def _with(document: Document, **fields: Any) -> Document:
    return changed(document, "view.figure", replace(document.view.figure, **fields))
