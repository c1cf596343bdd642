"""A running class: who is in it, what they are shown, and the teacher's rules. It knows no socket.

Its answers are the teacher's `results`, so they change only under that session's lock.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from lsviz import limits
from lsviz.classroom import room_keys
from lsviz.classroom.room_seat import Knock, Lead, Receipt, Seat
from lsviz.documents.asking.question import Key
from lsviz.documents.asking.results import MOST_STUDENTS, Response, Student
from lsviz.documents.document import Document
from lsviz.documents.study import Study
from lsviz.errors import LsvizError
from lsviz.session.jobs import Job
from lsviz.session.session import Session
from lsviz.spec import Record

ENDED = "The class has ended."
REMOVED = "The teacher has removed you from this class."
_FITS_SHARED = 8

Secret = Annotated[str, Meta(min_length=16, max_length=200)]


class Rules(Record, frozen=True):
    own_pace: bool = False
    paused: bool = False
    door_closed: bool = False
    names_shown: bool = False
    address_shown: bool = True


class Register(Record, frozen=True):
    """All that it takes to carry a class on in another process, given its results."""

    key: Secret
    rules: Rules = Rules()
    # Each student, and the number of the last of their commands that the results reflect.
    heard: Annotated[dict[Key, int], Meta(max_length=limits.STUDENTS)] = msgspec.field(default_factory=dict)
    removed: frozenset[Key] = frozenset()
    ended: bool = False


class TurnedAway(LsvizError):
    def __init__(self, words: str, final: bool = False) -> None:
        super().__init__(words)
        self.final = final


class Room:
    def __init__(self, teacher: Session, register: Register, start_job: Callable[..., Job]) -> None:
        self.teacher, self.register, self.start_job = teacher, register, start_job
        self.code = room_keys.code_of(register.key)
        self.document: Document | None = None  # None until the teacher has shown something.
        self.seats: dict[str, Seat] = {}
        self.studies: deque[Study] = deque(maxlen=_FITS_SHARED)  # The students' newest.
        self.teachers_studies: tuple[Study, ...] = ()

    @property
    def lead(self) -> Lead | None:
        rules = self.register.rules
        return Lead(self.document, rules.own_pace, rules.paused) if self.document else None

    @contextmanager
    def _teachers(self) -> Iterator[Session]:
        """The class may pass to another tab during the wait for the lock."""
        while True:
            with (teacher := self.teacher).lock:
                if teacher is self.teacher:
                    yield teacher
                    return

    def show(self, document: Document, solved: tuple[Study, ...]) -> None:
        """With the teacher's fits, no student need search for them again."""
        self.teachers_studies, self.document = solved, document

    def rule(self, name: str, value: bool) -> None:
        self.register = replace(self.register, rules=replace(self.register.rules, **{name: value}))

    def remove(self, student: str) -> None:
        with self._teachers() as teacher:
            heard = {who: number for who, number in self.register.heard.items() if who != student}
            self.register = replace(self.register, heard=heard, removed=self.register.removed | {student})
            teacher.results = teacher.results.without_student(student)
            self.seats.pop(student, None)

    def end(self) -> None:
        self.register, self.seats = replace(self.register, ended=True), {}
        self.studies.clear()
        self.teachers_studies = ()

    def check(self, student: str) -> None:
        if self.register.ended or student in self.register.removed:
            raise TurnedAway(ENDED if self.register.ended else REMOVED, final=True)

    def admit(self, knock: Knock, make_room: Callable[[], None] = lambda: None) -> Seat:
        """`make_room` raises LsvizError if the server cannot hold one more."""
        key = self.register.key
        student = room_keys.student_id(key, knock.secret)
        text = room_keys.verified(key, student, knock.receipt)
        receipt = msgspec.json.decode(text, type=Receipt) if text else Receipt(Student(student))
        with self._teachers() as teacher:
            self.check(student)
            if student in self.seats:
                return self.seats[student]
            heard, lead = self.register.heard.get(student), self.lead
            if lead is None:
                raise TurnedAway("Waiting for the teacher…")
            if heard is None and not text and self.register.rules.door_closed:
                raise TurnedAway("The door is closed. Ask the teacher to open it.")
            is_full = len(self.register.heard) >= limits.STUDENTS
            if heard is None and (is_full or len(teacher.results.students) >= MOST_STUDENTS):
                raise TurnedAway("This class is full.")
            make_room()
            if heard is None or receipt.number > heard:  # A restart has lost what came after the last keep.
                late = [response for number, response in receipt.responses if number > (heard or 0)]
                self.record(student, receipt.number, receipt.student, *late)
            number = max(self.register.heard[student], knock.heard)
            seat = self.seats[student] = Seat(self, lead, replace(receipt, number=number))
            return seat

    def record(self, student: str, number: int, *given: Student | Response) -> Student:
        """What that student's command has handed in. Gives the student as they then stand."""
        with self._teachers() as teacher:
            self.check(student)
            results = teacher.results
            for each in given:
                results = (
                    results.with_student(each) if isinstance(each, Student) else results.with_response(each)
                )
            teacher.results = results
            self.register = replace(self.register, heard=self.register.heard | {student: number})
            return results.students[student]
