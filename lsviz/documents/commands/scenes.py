"""Scenes: views kept under a name, to step through in a talk or a lesson."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from lsviz.documents.commands.command import Edit
from lsviz.documents.document import LONGEST_LABEL, MOST_SCENES, MOST_SET_ASIDE, Document, Label, Scene
from lsviz.errors import LsvizError
from lsviz.spec import Record
from lsviz.wording import unused_name

_ROWS_IN_PASSING = 3


class Which(Record, frozen=True):
    """A scene as the user saw it in the list, which may have changed since."""

    index: int
    name: str
    among: int

    @classmethod
    def of(cls, document: Document, index: int) -> "Which":
        return cls(index, document.scenes[index].name, len(document.scenes))

    def found_in(self, document: Document) -> int | None:
        named = [index for index, scene in enumerate(document.scenes) if scene.name == self.name]
        renamed = document.scene if len(document.scenes) == self.among else None
        return min(named, key=lambda index: abs(index - self.index), default=renamed)


class SceneEdit(Edit, frozen=True):
    """It works on whole views as they are kept, without the rows of a class."""


class Step(SceneEdit, frozen=True):
    """Go forwards or backwards through the scenes, stopping at either end."""

    by: int

    def target(self, document: Document) -> int | None:
        index = (-1 if document.scene is None else document.scene) + self.by
        return index if 0 <= index < len(document.scenes) else None

    def apply(self, document: Document) -> Document:
        return _visit(document, self.target(document))


class ShowScene(SceneEdit, frozen=True):
    scene: Which

    def apply(self, document: Document) -> Document:
        return _visit(document, self.scene.found_in(document))


class KeepScene(SceneEdit, frozen=True):
    """Add the present view as the last scene, which is then the one on show."""

    name: Label = ""
    caption: Label = ""

    def apply(self, document: Document) -> Document:
        kept = len(document.scenes)
        if kept == MOST_SCENES:
            raise LsvizError(f"At most {MOST_SCENES} scenes can be kept. Delete one first.")
        name = _own_name(self.name.strip() or f"Scene {kept + 1}", document.scenes)
        scene = Scene(name, self.caption.strip(), bare(document))
        return replace(document, scenes=(*document.scenes, scene), scene=kept)


class ReviseScene(SceneEdit, frozen=True):
    """Give the scene on show another name or caption, or the present view."""

    part: Literal["name", "caption", "document"]
    value: Label = ""

    def apply(self, document: Document) -> Document:
        if document.scene is None:
            return document
        scenes = list(document.scenes)
        scene, text = scenes.pop(document.scene), self.value.strip()
        value = {"name": _own_name(text, scenes), "caption": text, "document": bare(document)}[self.part]
        scenes.insert(document.scene, replace(scene, **{self.part: value}))
        return replace(document, scenes=tuple(scenes))


class MoveScene(SceneEdit, frozen=True):
    scene: Which
    by: int

    def apply(self, document: Document) -> Document:
        order, index = list(range(len(document.scenes))), self.scene.found_in(document)
        if index is not None and index + self.by in order:
            order.insert(index + self.by, order.pop(index))
        return _in_order(document, order)


class DeleteScene(SceneEdit, frozen=True):
    """The scene on show gives way to the one before it, so that the next step is still the same."""

    scene: Which

    def apply(self, document: Document) -> Document:
        index = self.scene.found_in(document)
        fewer = _in_order(document, [other for other in range(len(document.scenes)) if other != index])
        if index is None or index != document.scene:
            return fewer
        if index == 0 and not document.set_aside:
            return fewer
        fewer = replace(fewer, set_aside=_leaving(document))
        return at_scene(fewer, index - 1) if index else _taking_up(fewer, document.set_aside[0])


class ReturnToView(SceneEdit, frozen=True):
    place: int = 0  # Among the unsaved views, the newest first.

    def apply(self, document: Document) -> Document:
        if self.place not in range(len(document.set_aside)):
            return document
        return _taking_up(replace(document, set_aside=_leaving(document)), document.set_aside[self.place])


def bare(document: Document) -> Document:
    """The view alone, as a scene holds it."""
    return replace(document, scenes=(), scene=None, set_aside=(), shelved=())


def at_scene(document: Document, index: int) -> Document:
    """That scene's document, carrying the same scenes."""
    shown = document.scenes[index].document
    shelved = document.shelved if shown.table is document.table else ()
    return replace(shown, scenes=document.scenes, scene=index, set_aside=document.set_aside, shelved=shelved)


def _own_name(name: str, others: Iterable[Scene]) -> str:
    """A scene is told from the others by its name."""
    return unused_name(name, {scene.name for scene in others})[-LONGEST_LABEL:] if name else ""


def _visit(document: Document, index: int | None) -> Document:
    return document if index is None else at_scene(replace(document, set_aside=_leaving(document)), index)


def _taking_up(document: Document, view: Document) -> Document:
    others = tuple(other for other in document.set_aside if other != view)
    return replace(view, scenes=document.scenes, set_aside=others)


def _leaving(document: Document) -> tuple[Document, ...]:
    """The unsaved views, once this one is left. Changes in passing come last, and are the first to go."""

    def in_passing(view: Document) -> bool:
        return any(_differs_slightly(view, scene.document) for scene in document.scenes)

    if any(is_same_work(bare(document), scene.document) for scene in document.scenes):
        return document.set_aside
    view = replace(bare(document), shelved=document.shelved)
    others = [other for other in document.set_aside if not is_same_work(other, view)]
    return tuple(sorted([view, *others], key=in_passing)[:MOST_SET_ASIDE])


def is_same_work(view: Document, other: Document) -> bool:
    """Zooming and turning are no work to be kept from loss."""
    return replace(view, outlook=other.outlook) == other


def _differs_slightly(view: Document, kept: Document) -> bool:
    """By a few dragged points, or by what is switched on. Typed words are never slight."""
    words = {name: getattr(view.view, name) for name in ("title", "x_label", "y_label", "question")}
    alike = replace(view, edits=kept.edits, view=replace(kept.view, **words), before=kept.before, shelved=())
    if not is_same_work(alike, kept) or view.edits.added != kept.edits.added:
        return False
    own, other = view.edits, kept.edits
    rows = {cell.row for cell in set(own.cells) ^ set(other.cells)}
    return len(rows | (own.deleted ^ other.deleted) | (own.left_out ^ other.left_out)) <= _ROWS_IN_PASSING


def _in_order(document: Document, order: list[int]) -> Document:
    shown = order.index(document.scene) if document.scene in order else None
    return replace(document, scenes=tuple(document.scenes[index] for index in order), scene=shown)
