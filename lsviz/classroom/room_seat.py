"""One student's place in a class. It outlasts their connections, and a receipt outlasts the server."""

import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from lsviz import limits
from lsviz.classroom import room_keys
from lsviz.classroom.pupil import Pupil
from lsviz.controls.parts import Box, Group
from lsviz.documents.asking.asked import is_closed
from lsviz.documents.asking.results import Response, Student, Topic
from lsviz.documents.commands.command import Command
from lsviz.documents.commands.scenes import at_scene
from lsviz.documents.document import Document
from lsviz.documents.study import Study
from lsviz.errors import LsvizError
from lsviz.session import conversation, wire
from lsviz.session.commands import Numbered
from lsviz.session.fits import Fits
from lsviz.session.jobs import Jobs
from lsviz.session.previews import Preview
from lsviz.spec import Record

if TYPE_CHECKING:
    from lsviz.classroom.room import Room

_RECEIPT_BYTES = limits.STUDENT_BYTES // 4  # It comes back in one message, escaped.
_MOST_ON_A_RECEIPT = 8  # Questions. The teacher's browser keeps the answers every few seconds.

Count = Annotated[int, Meta(ge=0, le=2**53)]


class Lead(NamedTuple):
    """What the students are to follow."""

    document: Document
    own_pace: bool
    paused: bool


class Knock(Record, frozen=True, tag="knock"):
    secret: Annotated[str, Meta(min_length=16, max_length=200)]
    receipt: str = ""
    heard: Count = 0  # The commands that are no longer in their journal.


class Receipt(Record, frozen=True):
    """A student's newest answers, each with the number of its command. Their browser holds it, signed."""

    student: Student
    number: int = 0
    responses: tuple[tuple[int, Response], ...] = ()
    scene: int | None = None  # The one that their unsent commands are about.


class Nickname(Command, frozen=True):
    value: str = ""


class TooLong(Command, frozen=True):
    """Stands for a command that would not fit in a message."""


class _SharedFits(Fits):
    """A fit that one of the class has made is not made again."""

    def __init__(self, room: "Room") -> None:
        super().__init__(Jobs(room.start_job))
        self._room = room

    def study(self, document: Document) -> Study:
        shared = (*self.known, *self._room.teachers_studies, *tuple(self._room.studies))
        found = next((each for each in shared if each.document.fits_like(document)), None)
        if found is None:
            self._room.studies.append(found := super().study(document))
        elif found not in self._known:  # The class may let it go in the middle of a command.
            self._known.append(found)
        return found.showing(document)


class Seat(Pupil):
    commands = (*Pupil.commands, Nickname, TooLong)

    def __init__(self, room: "Room", lead: Lead, receipt: Receipt) -> None:
        super().__init__(receipt.student.id, self._record)
        self.room, self.receipt, self.acknowledged = room, receipt, receipt.number
        self.fits = _SharedFits(room)
        self.busy = threading.Lock()
        self.lead = lead  # As last followed. The student says when their hand is free for the next.
        self._was_in = receipt.scene  # Before a restart.
        self._sent = ""

    def serve(self, entries: Iterable[Numbered] | None, greeted: bool, catch_up: bool) -> list[str]:
        """Commands are carried out in the scene that the student was shown, and only then may they catch up.

        Those that come before a page has been `greeted` were given while its link was down.
        Raises `Pending` during a search, after which the same is to be asked again.
        """
        with self.busy:
            self._find_scene()
            changed = entries is not None
            if entries:
                self._follow(self._lead_for_commands(greeted))
                self.dispatch(entries)
            if not (greeted or catch_up):
                return self._receipts()
            changed |= self._follow((catch_up and self.room.lead) or self.lead)
            views = [conversation.view_after(self, []), conversation.notes(self)] if changed else []
            return [*self._receipts(), *views]

    def frame(self, request: Preview) -> str:
        with self.busy:
            return conversation.frame(self._previewer, request)

    def greet(self) -> None:
        """A new page has no receipt but the one that it may have kept."""
        self._sent = ""

    def view(self) -> dict[str, Any]:
        view = super().view()
        name = self.room.teacher.results.names().get(self.student_id, "")
        box = Box("Nickname", Nickname(), self._student.nickname, f"Nickname, or {name}", "unlabelled")
        view["around"]["actions"][0] = Group([box], across=True)
        return view

    def carry_out(self, command: Command) -> None:
        match command:
            case Nickname(text):
                self._record(replace(self._student, nickname=text))
            case TooLong():
                raise LsvizError("That is too long to send. Shorten it.")
            case _:
                super().carry_out(command)

    @property
    def _student(self) -> Student:
        return self.room.teacher.results.students.get(self.student_id, self.receipt.student)

    def _lead_for_commands(self, greeted: bool) -> Lead:
        """A pause and a reveal hold for a student whose finger is down, and so has kept the news away."""
        now, lead = self.room.lead or self.lead, self.lead
        if greeted and not now.own_pace and is_closed(now.document) and Topic.of(now.document) == self._topic:
            return now
        return lead._replace(paused=now.paused and (greeted or lead.paused))

    def _follow(self, lead: Lead) -> bool:
        self.lead = lead
        return self.follow(lead.document, self.room.teacher.results, lead.own_pace, lead.paused)

    def _find_scene(self) -> None:
        scene, self._was_in, document = self._was_in, None, self.lead.document
        if scene is not None and scene < len(document.scenes):
            document = document if scene == document.scene else at_scene(document, scene)
            self._follow(Lead(document, False, False))
            self._follow(Lead(document, self.room.register.rules.own_pace, False))

    def _record(self, given: Student | Response) -> None:
        number, responses = self.acknowledged, self.receipt.responses
        student = self.room.record(self.student_id, number, given)
        if isinstance(given, Response):
            others = (each for each in responses if each[1].topic != given.topic)
            responses = (*others, (number, given))[-_MOST_ON_A_RECEIPT:]
        while len(msgspec.json.encode(responses)) > _RECEIPT_BYTES:
            responses = responses[1:]
        self.receipt = Receipt(student, number, responses)

    def _receipts(self) -> list[str]:
        """Only with this does the student's browser forget the commands that it covers."""
        receipt = wire.encode(replace(self.receipt, scene=self.document.scene))
        signed = room_keys.signed(self.room.register.key, self.student_id, receipt)
        text = wire.encode({"type": "receipt", "receipt": signed, "heard": self.acknowledged})
        was, self._sent = self._sent, text
        return [text] * (text != was)
