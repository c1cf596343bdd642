"""One person's work. Every change comes through `dispatch`, and every picture of it from `view`."""

import logging
import threading
from collections.abc import Callable, Iterable
from functools import cache, reduce
from operator import or_
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import msgspec

from lsviz.charts.audience import Audience
from lsviz.charts.axes import Framing
from lsviz.charts.layout.fonts import SCREEN, Font
from lsviz.charts.parts import Range, Size
from lsviz.charts.stage import Stage
from lsviz.documents.asking.asked import making_way
from lsviz.documents.asking.pooling import pooled, unpooled
from lsviz.documents.asking.results import Results, Topic
from lsviz.documents.commands.answers import RemoveAnswer, ShowAnswers
from lsviz.documents.commands.asking import ReviseQuestion
from lsviz.documents.commands.cells import Add, Move
from lsviz.documents.commands.command import Command, Edit
from lsviz.documents.commands.grips import Grip
from lsviz.documents.commands.looking import Turn, Zoom
from lsviz.documents.commands.naming import NameColumns, renaming
from lsviz.documents.commands.scenes import SceneEdit
from lsviz.documents.document import Document
from lsviz.documents.history import History
from lsviz.documents.study import Study
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.session import wire
from lsviz.session.adjusted_drags import as_measured
from lsviz.session.commands import (
    COMMANDS,
    Aim,
    Cancel,
    Numbered,
    Present,
    Redo,
    SearchAgain,
    Undo,
    renamed,
)
from lsviz.session.fits import Fits
from lsviz.session.jobs import Job, Jobs, Pending

_LARGEST_SCALE = 5.0


class Session:
    commands: ClassVar[tuple[type[Command], ...]] = COMMANDS  # A host may add its own.
    font: ClassVar[Font] = SCREEN

    def __init__(self, document: Document, start_job: Callable[..., Job] | None = None) -> None:
        self.history = History(document)
        self.results = Results()  # A class's. They are no part of Undo.
        self.fits = Fits(Jobs(start_job))
        self.acknowledged = 0  # The number of the last command carried out, which is the view's version.
        self.stage: Stage | None = None  # That of the last view.
        self.scale = 0.0  # Above zero while presenting.
        self.sizes: dict[str, Size] = {}  # Of the charts, as the browser last measured them.
        self.message = wire.Message()
        self.refusals: dict[str, str] = {}  # By the box whose text was refused, and stays there to be mended.
        self.names: WeakKeyDictionary[Table, str] = WeakKeyDictionary()
        self.lock = threading.RLock()
        self._answers_shown: tuple[Topic | None, frozenset[str]] = None, frozenset()
        self._axes: dict[str, Range] = {}
        self._by_hand = False  # The last change was a gesture, so the axes must not close in.

    @property
    def document(self) -> Document:
        return self.history.present

    @property
    def audience(self) -> Audience | None:
        topic, how = self._answers_shown
        how = how if topic == Topic.of(self.document) else frozenset()
        return Audience(self.results, named="named" in how, listed="listed" in how)

    def with_class(self, document: Document) -> Document:
        """As it is fitted and edited, with the rows that a class has measured."""
        return pooled(document, self.results)

    def as_drawn(self, document: Document) -> Document:
        return making_way(self.with_class(document), self.results)

    @property
    def is_locked(self) -> bool:
        """Whether the points are shown as fixed."""
        return False

    @property
    def can_undo(self) -> bool:
        """In front of a room, one Undo too many must not take a scene out of the talk."""
        past = self.history.past
        return bool(past) and not (self.scale and len(past[-1].scenes) < len(self.document.scenes))

    @property
    def aim(self) -> Aim:
        return self.aim_at(self.document.table)

    def aim_at(self, table: Table) -> Aim:
        """A table is named after the command that first showed it, so a replay gives it the same name."""
        name = self.names.setdefault(table, str(self.acknowledged))
        return Aim(name, () if table.size else tuple(table.columns))

    def dispatch(self, entries: Iterable[Numbered]) -> None:
        """Carries out each command once, however often it is sent. A refusal leaves the work as it was."""
        with self.lock:
            for entry in entries:
                if entry.number > self.acknowledged:
                    self.acknowledged = entry.number
                    self._try(entry)

    def view(self) -> dict[str, Any]:
        """The whole board as it stands. Raises `Pending` during a search."""
        with self.lock:
            stage = self.fits.stage(self.as_drawn(self.document))
            zoomed = self.document.outlook.ranges
            stage.framing = Framing(self._axes, zoomed, "grow" if self._by_hand else "free")
            stage.presenting = bool(self.scale)
            stage.scale, stage.version = max(self.scale, 1.0), self.acknowledged
            stage.sizes, stage.layouts, stage.font = self.sizes, {}, self.font
            stage.locked, stage.audience = self.is_locked, self.audience
            view = wire.view(stage)
            self.stage, self._axes = stage, stage.framing.chosen
            state = {"aim": self.aim, "zoomed": stage.framing.is_zoomed, "presenting": bool(self.scale)}
            return view | state | {"message": self.message}

    def tell(self, text: str) -> None:
        self.message = wire.Message(self.acknowledged, text, stands=True)

    def applied(self, command: Edit | Grip) -> Document:
        kept = self.document
        document = kept if isinstance(command, SceneEdit) else self.with_class(kept)
        after = self._applied_to(document, command)
        return after if document is kept else unpooled(after, document, kept)

    def _applied_to(self, document: Document, command: Edit | Grip) -> Document:
        if isinstance(command, Grip):
            return command.apply(shown) if (shown := self._study_of(document)) else document
        if isinstance(command, Move | Add) and command.is_adjusted:
            shown = self._study_of(document)
            return as_measured(command, shown).apply(document) if shown else document
        return command.apply(document)

    def _study_of(self, document: Document) -> Study | None:
        try:
            return self.fits.study(document)
        except Pending:  # The chart was drawn for the last fit, and a search must not hold up the commands.
            return self.stage.study.showing(document) if self.stage else None

    def carry_out(self, command: Command) -> None:
        match command:
            case Undo():
                self.go_to(self.history.undone() if self.can_undo else self.history)
            case Redo():
                self.go_to(self.history.redone())
            case Zoom() | Turn():
                self.look(self.history.seen(command.apply(self.document.outlook)))
                self._axes = {} if command == Zoom({}) else self._axes
            case Present(scale):
                self.scale = min(max(scale, 0), _LARGEST_SCALE)
            case Cancel():
                self.fits.jobs.cancel()
            case SearchAgain():
                self.fits.search_again()
            case ShowAnswers(how, on):
                topic, (was, ways) = Topic.of(self.document), self._answers_shown
                ways = ways if was == topic else frozenset()
                self._answers_shown = topic, ways | {how} if on else ways - {how}
            case RemoveAnswer(asked, student, row):
                question, topic = self.document.view.question, Topic.of(self.document)
                if question and topic and question.id == asked:
                    self.results = self.results.without_response(student, topic, row)
            case Edit() | Grip():
                after = self.applied(command)
                is_alike = (
                    isinstance(command, ReviseQuestion) and after.table.size == self.document.table.size
                )
                if is_alike or isinstance(command, NameColumns):  # Its rows are still the same rows.
                    self.names[after.table] = self.aim.table
                self.go_to(self.history.then(after))

    def look(self, history: History) -> None:
        """The same work, zoomed or turned."""
        self.history = history

    def go_to(self, history: History) -> None:
        if history.present.table is not self.document.table:
            self.refusals.clear()
        self.history = history
        self.aim_at(history.present.table)

    def _try(self, entry: Numbered) -> None:
        self.message = msgspec.structs.replace(self.message, stands=False)
        try:
            command = self._read(entry)
            self.refusals.pop(entry.box, None)
            if not isinstance(command, Zoom | Turn):
                self._by_hand = isinstance(command, Move | Add | Grip | Undo | Redo)
            self.carry_out(command)
        except LsvizError as error:
            if entry.box:
                self.refusals[entry.box] = str(error)
            else:
                self.tell(str(error))
        except Exception:
            logging.getLogger(__name__).exception("A command failed")
            self.tell("lsviz could not make that change. Your work is as it was before.")

    def _read(self, entry: Numbered) -> Command:
        seen, now, sent = entry.aim or self.aim, self.aim, entry.command
        if seen.table == now.table and seen != now:
            sent = renamed(sent, renaming(seen.columns, now.columns))
        command: Command = msgspec.convert(sent, _union(self.commands))
        misplaced = isinstance(command, Edit | Grip) and seen.apart != now.apart
        if misplaced or (command.aimed and seen.table != now.table):
            raise LsvizError("Other data had opened by then, so that change was not made.")
        return command


@cache
def _union(commands: tuple[type[Command], ...]) -> Any:
    return reduce(or_, commands)
