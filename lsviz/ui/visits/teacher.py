"""What a class adds to a visitor: the teacher's commands, and the record that their browser keeps of it."""

import secrets
from dataclasses import replace
from functools import reduce
from typing import Any, Literal

import msgspec

from lsviz import limits
from lsviz.charts.audience import Audience
from lsviz.classroom.room import Register, Room, Secret
from lsviz.classroom.room_keys import code_of
from lsviz.documents.asking.pooling import without_class
from lsviz.documents.asking.question import Key
from lsviz.documents.asking.results import Results
from lsviz.documents.commands.answers import ShowAnswers
from lsviz.documents.commands.asking import KeepRows, ReviseQuestion
from lsviz.documents.commands.command import Command
from lsviz.documents.document import changed
from lsviz.errors import LsvizError
from lsviz.session import wire
from lsviz.spec import Record
from lsviz.ui.visits import requests, workers
from lsviz.ui.visits.autosave import Piece
from lsviz.ui.visits.classes import CLASSES
from lsviz.ui.visits.visitor import Visitor

Rule = Literal["own_pace", "paused", "door_closed", "names_shown", "address_shown"]


class StartClass(Command, frozen=True):
    key: Secret  # The browser makes it, so that the command gives the same class when it is sent again.


class SetRule(Command, frozen=True):
    rule: Rule
    value: bool = True


class RemoveStudent(Command, frozen=True):
    student: Key


class ShowToClass(Command, frozen=True):
    pass


class ClearResults(Command, frozen=True):
    """Those of every student who is not in the running class."""


class EndClass(Command, frozen=True):
    pass


class ReopenClass(Command, frozen=True):
    """The one that has ended, with its code and its students."""


_COMMANDS = (StartClass, SetRule, RemoveStudent, ShowToClass, ClearResults, EndClass, ReopenClass)


class _KeptClass(Record, frozen=True):
    register: Register
    results: Results
    port: int | None
    shown: str  # The entry of the work that the class may see.
    place: requests.Place


class Teacher(Visitor):
    commands = (*Visitor.commands, *_COMMANDS)

    is_connected = False
    may_open_port = False  # Only for someone at the computer that runs lsviz.
    _room: Room | None = None
    _port: int | None = None  # Students' browsers know who they are only at the same address.
    _shown: Piece | None = None
    _viewed: object = None
    _kept: tuple[object, str] = (None, "")

    @property
    def room(self) -> Room | None:
        """The class that is running, unless another tab has taken it over."""
        room = self._room
        return room if room and room.teacher is self and not room.register.ended else None

    @property
    def ended_room(self) -> Room | None:
        """Unless another tab has reopened it."""
        room = self._room
        return room if room and room.register.ended and not CLASSES.get(room.code) else None

    @property
    def audience(self) -> Audience | None:
        audience, room = super().audience, self.room
        return (
            replace(audience, named=True)
            if audience and room and room.register.rules.names_shown
            else audience
        )

    @property
    def is_private(self) -> bool:
        """Lessons and examples are shown to the class. Other work is only if the teacher has chosen it."""
        if self.learning:
            return False
        document, room = self.document, self.room
        piece = self.autosave.piece(document)
        if piece is self._shown:
            return False
        # An example takes over the scenes of the work before it.
        seen = room.document.tables() if room and room.document else set()
        is_public = document.table.credit and all(table.credit for table in document.tables() - seen)
        return not (piece.is_example and is_public)

    @property
    def has_news(self) -> bool:
        """Whether students have changed anything since the last view."""
        return self._viewed is not (self.room and self.room.register)

    @property
    def earlier_students(self) -> set[str]:
        return self.results.students.keys() - (self.room.register.heard if self.room else ())

    def view(self) -> dict[str, Any]:
        with self.lock:
            room = self.room
            self._viewed = room and room.register
            view = super().view()
            if room and not self.is_private:
                self._shown = self._shown if self.learning else self.autosave.piece(self.document)
                room.show(self.document, self.fits.known)
            return view | {"classHeard": room and sum(room.register.heard.values())}

    def carry_out(self, command: Command) -> None:
        room = self.room
        match command:
            case StartClass() | ReopenClass() if room:
                room.rule("address_shown", True)
            case StartClass(key):
                self._open_room(Register(key), None)
                self._shown = None
                self.carry_out(ShowToClass())
            case ReopenClass() if ended := self.ended_room:
                self._open_room(msgspec.structs.replace(ended.register, ended=False), self._port)
            case ShowAnswers("named", False) if room:
                room.rule("names_shown", False)
                super().carry_out(command)
            case ShowToClass() if not self.learning:
                self._shown = self.autosave.piece(self.document)
            case ReviseQuestion() | KeepRows() if not self.is_private:  # They may make another table.
                super().carry_out(command)
                self.carry_out(ShowToClass())
            case SetRule(rule, value) if room:
                room.rule(rule, value)
            case RemoveStudent(student) if room:
                room.remove(student)
            case ClearResults():
                cleared = reduce(Results.without_student, self.earlier_students, self.results)
                self.results = cleared if cleared.students or self._has_edited_rows else Results()
            case EndClass() if room:
                room.end()
                CLASSES.close(room)
            case requests.StartOver():
                self.carry_out(EndClass())
                self._room = None
                super().carry_out(command)
            case requests.Resume(work, place, taught) if taught:
                self._resume_class(work, place, taught)
            case _:
                super().carry_out(command)

    def to_keep(self, since: int, stamp: str = "") -> dict[str, Any]:
        """`stamp` names the record of the class that the browser has."""
        with self.lock:
            kept, room = super().to_keep(since), self.room or self.ended_room
            if room is None:
                return kept
            shown = self._shown.entry if self._shown else ""
            record = _KeptClass(room.register, self.results, self._port, shown, kept["place"])
            if record != self._kept[0]:
                self._kept = record, secrets.token_hex(8)
        text = None if stamp == self._kept[1] else wire.encode(record)
        running = not record.register.ended
        return kept | {"class": {"id": room.code, "stamp": self._kept[1], "text": text, "running": running}}

    @property
    def _has_edited_rows(self) -> bool:
        """The empty places must then stay, or those edits would fall on the next class's rows."""
        histories = filter(None, (self.history, self.own_work))
        steps = (step for each in histories for step in (*each.past, each.present, *each.future))
        return any(without_class(step) != step for step in steps)

    def _open_room(self, register: Register, port: int | None) -> None:
        """On the port that the class had, if it can."""
        room = Room(self, register, workers.start)
        with CLASSES.lock:
            if CLASSES.get(room.code):
                raise LsvizError("This class is running in another tab.")
            if not register.ended:
                CLASSES.open(room, (port or 0) if self.may_open_port else None)
        self._room, self._port = room, port if register.ended else CLASSES.port(room)
        if port not in (None, self._port):
            room.rule("address_shown", True)
            self.tell("The class has a new address, since its port was taken. Ask everyone to open it.")

    def _resume_class(
        self, work: requests.Kept | None, place: requests.Place, taught: requests.Taught
    ) -> None:
        """A new tab takes the class only if no other has it, and then opens where the class was."""
        self._make_room(10 * len(taught.text))
        try:
            kept = msgspec.json.decode(taught.text, type=_KeptClass)
        except msgspec.MsgspecError:  # Another version kept it.
            super().carry_out(requests.Resume(work, place))
            return
        if taught.seconds_ago > limits.CLASS_SECONDS:  # Yesterday's class must not open its door by itself.
            kept = changed(kept, "register.ended", True)
        running = CLASSES.get(code_of(kept.register.key))
        other = running.teacher if running else None
        is_held = isinstance(other, Teacher) and other.is_connected
        if not (place.table or is_held or kept.register.ended):
            place = msgspec.structs.replace(kept.place, scale=0.0, table="")
        super().carry_out(requests.Resume(work, place))
        if is_held:
            return
        if work and work.id == kept.shown:
            self._shown = self.autosave.piece(self.own_document)
        if running and other:
            with other.lock:
                self.results, self._room, running.teacher = other.results.joined(self.results), running, self
            self._port = CLASSES.port(running)
            return
        self.results = kept.results.joined(self.results)
        self._open_room(kept.register, kept.port)
