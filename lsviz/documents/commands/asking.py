"""Setting the question that a view asks of a class."""

import secrets
from typing import Any, Literal

import numpy as np
from msgspec.structs import replace

from lsviz.documents import opening
from lsviz.documents.asking.asked import is_closed
from lsviz.documents.asking.pooling import as_table, without_rows
from lsviz.documents.asking.question import (
    LARGEST,
    LONGEST_OPTION,
    LONGEST_WORDS,
    MOST_OPTIONS,
    Kind,
    Pool,
    Question,
)
from lsviz.documents.asking.results import Topic, tidied
from lsviz.documents.commands.column_roles import ChooseGroup
from lsviz.documents.commands.command import Edit
from lsviz.documents.commands.naming import with_column_names
from lsviz.documents.commands.scenes import bare
from lsviz.documents.commands.settings import typed_place
from lsviz.documents.document import Document, changed
from lsviz.documents.study import outline
from lsviz.documents.table import Table, is_text, positions
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import to_figures
from lsviz.wording import unused_name


class _Asking(Edit, frozen=True):
    in_scene: bool = False  # The scene on show changes too, as it does with its name and caption.

    def asked(self, document: Document) -> Document:
        raise NotImplementedError

    def apply(self, document: Document) -> Document:
        after = self.asked(document)
        if not self.in_scene or after.scene is None or after == document:
            return after
        scenes, view = list(after.scenes), after.view
        kept = scenes[after.scene].document
        if (after.table, after.pool, after.spec) != (kept.table, kept.pool, kept.spec):
            kept = bare(after)  # The question is about other things than the scene had.
        else:
            kept = replace(kept, view=replace(kept.view, question=view.question, free=view.free))
            is_new = Topic.of(after) != Topic.of(document)  # The view may have hidden its fit already.
            if view.layers.hide_fit != document.view.layers.hide_fit or (is_new and view.layers.hide_fit):
                kept = changed(kept, "view.layers.hide_fit", view.layers.hide_fit)
        scenes[after.scene] = replace(scenes[after.scene], document=kept)
        return replace(after, scenes=tuple(scenes))


class AskClass(_Asking, frozen=True):
    value: Kind | None = None

    def asked(self, document: Document) -> Document:
        kind, before = self.value, document.view.question
        if kind == (before and before.kind):
            return document
        question = kind and Question(_new_id(), kind)
        if question and kind == "predict":
            question = replace(question, at=_first_place(document))
        if kind == "measure":
            document = replace(document, pool=document.pool or Pool(_new_id(), _measurable(document)))
        if kind == "guess" or (question and question.at is not None):
            document = changed(document, "view.layers.hide_fit", True)
        return changed(document, "view.question", question)


class AskAfresh(_Asking, frozen=True):
    """The same question with no answers. The earlier ones stay in the results, and Undo goes back to them."""

    def asked(self, document: Document) -> Document:
        question, pool = document.view.question, document.pool
        if question and pool and question.kind == "measure":
            return replace(without_rows(document), pool=replace(pool, id=_new_id(), screened=True))
        if is_closed(document):
            document = changed(document, "view.layers.hide_fit", True)
        return changed(document, "view.question.id", _new_id()) if question else document


class ReviseQuestion(_Asking, frozen=True):
    part: Literal["words", "choices", "at", "point", "columns", "teams", "free", "screened"] = "words"
    value: str | bool = ""

    def asked(self, document: Document) -> Document:
        question, pool, text = document.view.question, document.pool, tidied(str(self.value))
        match self.part:
            case "free":
                return changed(document, "view.free", self.value is True)
            case "screened" if pool:
                return changed(document, "pool.screened", self.value is True)
            case "columns" if pool and text:
                return _measuring(document, text)
            case "teams" if pool:
                return _with_teams(document, pool, _options(text, "teams"))
            case "words" if question:
                if len(text) > LONGEST_WORDS:
                    raise LsvizError(f"A question can have {LONGEST_WORDS} characters. Shorten it.")
                return self._reworded(document, question, words=text)
            case "choices" if question:
                return self._reworded(document, question, choices=_options(text, "choices"))
            case "point" if question and bool(self.value) != (question.at is not None):
                document = changed(document, "view.layers.hide_fit", bool(self.value))
                return changed(document, "view.question.at", _first_place(document) if self.value else None)
            case "at" if question and (axes := outline(document).axes):
                at = typed_place(document.table, axes[0], text)
                if not abs(at) <= LARGEST:
                    raise LsvizError(f"Type the {axes[0]} at which the class is to predict.")
                return changed(document, "view.question.at", at)
        return document

    def _reworded(self, document: Document, question: Question, **change: Any) -> Document:
        """Another scene's question in other words is another question, if words are all that it has."""
        after, own = replace(question, **change), document.scene if self.in_scene else None
        others = (each.document.view.question for i, each in enumerate(document.scenes) if i != own)
        if after != question and after.kind == "answer" and any(q and q.id == after.id for q in others):
            after = replace(after, id=_new_id())
        return changed(document, "view.question", after)


class KeepRows(Edit, frozen=True):
    """The class's rows become a table of their own, which links and live pages can hold."""

    def apply(self, document: Document) -> Document:
        if not document.edits.measured - document.edits.deleted:
            return document
        question = document.view.question
        asked = None if question and question.kind == "measure" else question
        return changed(as_table(document), "view.question", asked)


def _new_id() -> str:
    """Random, since a count would give a deleted question's answers to the next one."""
    return secrets.token_hex(4)


def _options(text: str, what: str) -> tuple[str, ...]:
    """Semicolons part those that hold commas."""
    options = tuple(dict.fromkeys(filter(None, map(str.strip, text.split(";" if ";" in text else ",")))))
    if len(options) == 1 or len(options) > MOST_OPTIONS:
        raise LsvizError(f"Give from 2 to {MOST_OPTIONS} {what} with commas between them, or none.")
    if any(len(option) > LONGEST_OPTION for option in options):
        raise LsvizError(f"Keep each of the {what} to {LONGEST_OPTION} characters.")
    return options


def _first_place(document: Document) -> float | None:
    """Where the teacher is reading off, or else a little past the data."""
    study = outline(document)
    if len(study.axes) != 1:
        return None
    x = positions(study.columns[study.axes[0]][study.shown])
    x = x[np.isfinite(x)]
    if document.view.probe is not None or not x.size:
        return document.view.probe
    span = float(np.ptp(x)) or 1.0
    step = 10 ** np.floor(np.log10(span / 2))
    return to_figures(float(np.ceil((x.max() + span / 10) / step) * step), 12)


def _measurable(document: Document) -> tuple[str, ...]:
    """A blank start's columns of numbers, or those of a table that are on the chart."""
    table, spec = document.table, outline(document).spec
    kinds = {name: cells for name, cells in document.edits.kinds(table).items() if not is_text(cells)}
    charted = [name for name in (*spec.x, spec.y) if name in kinds]
    return tuple(charted if table.size and len(charted) > len(spec.x) else kinds)


def _measuring(document: Document, names: str) -> Document:
    """Other things than a table holds are measured on a blank start."""
    pool = document.pool
    assert pool
    if names == ", ".join(filter(None, pool.columns)):
        return document
    if not document.table.size:
        return with_column_names(document, f"{names}, {pool.team}")
    fresh = with_column_names(opening.following(document, opening.blank()), names)
    fresh = changed(replace(fresh, scene=document.scene), "view.question", document.view.question)
    return _with_teams(fresh, Pool(_new_id(), _measurable(fresh)), pool.teams)


def _with_teams(document: Document, pool: Pool, teams: tuple[str, ...]) -> Document:
    """The first teams bring their column, and a curve for each."""
    table, had = document.table, bool(pool.teams and document.pool)
    if teams and pool.team not in table.columns:
        pool = replace(pool, team=unused_name("team", set(outline(document).columns)))
        cells = np.full(table.size, None) if table.size else np.empty(0)
        columns = table.columns | {pool.team: cells}
        table = Table(table.name, columns, table.units, table.about, table.credit, table.style)
    document = replace(document, table=table, pool=replace(pool, teams=teams))
    if teams and not had and not table.size:
        return changed(document, "spec.group", pool.team)
    return ChooseGroup().apply(document) if not teams and document.spec.group == pool.team else document
