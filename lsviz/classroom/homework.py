"""The same questions with no teacher there. The student's name and answers are kept in their own page."""

import secrets
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from lsviz.charts.stage import Stage
from lsviz.classroom.pupil import Pupil
from lsviz.classroom.pupil_answers import in_words
from lsviz.controls.parts import Box, Group, words
from lsviz.documents.asking import asked
from lsviz.documents.asking.results import SIGNED, Response, Results, Student, Topic
from lsviz.documents.commands.command import Command
from lsviz.documents.commands.scenes import at_scene
from lsviz.documents.document import Document
from lsviz.player.locks import Locks


class GiveName(Command, frozen=True):
    value: str = ""


class Item(NamedTuple):
    words: str
    answer: str  # Empty if there is none.
    stage: Stage


class Homework(Pupil):
    commands = (*Pupil.commands, GiveName)
    receipt_words = "Your answer is noted."

    def __init__(self, document: Document, results: Results | None = None, scene: int = 0) -> None:
        super().__init__("", lambda _: None)  # A pupil keeps its own responses.
        self.set_work, self.locks = document, Locks(reveal=True, homework=True)
        self.begin(results or Results(), scene)

    def begin(self, results: Results, scene: int) -> None:
        """As the student whose results those are, or else as a new one."""
        student = next(iter(results.students.values()), Student(secrets.token_hex(8)))
        self.student_id, views = student.id, _views(self.set_work)
        self.follow(replace(views[min(max(scene, 0), len(views) - 1)]), results.with_student(student))
        self.follow(self.set_work, self.results, own_pace=True)

    @property
    def name(self) -> str:
        return self.results.students[self.student_id].nickname

    @property
    def is_begun(self) -> bool:
        return bool(self.name or self.results.sheets)

    @property
    def handed_in(self) -> Results:
        """Under their name. At a school's computer, the next student may only type over it."""
        student = self.results.students[self.student_id]
        who = f"{student.id}{SIGNED}{zlib.crc32(self.name.casefold().encode())}"
        results = Results().with_student(replace(student, id=who))
        for sheet in self.results.sheets:
            if answer := sheet.answers.get(student.id):
                results = results.with_response(Response(who, sheet.topic, sheet.heading, answer))
        return results

    def view(self) -> dict[str, Any]:
        view = super().view()
        topics = _topics(self.set_work)
        done = sum(answer.is_given for each in topics for answer in self.results.answers(each).values())
        progress = "Done: Save to hand in" if done == len(topics) else f"{done} of {len(topics)} answered"
        name = Box("Your name", GiveName(), self.name, "Your name", "unlabelled")
        view["around"]["actions"][0] = Group([name, words(progress)], across=True)
        return view

    def carry_out(self, command: Command) -> None:
        if isinstance(command, GiveName):
            student = self.results.students[self.student_id]
            self.results = self.results.with_student(replace(student, nickname=command.value))
        else:
            super().carry_out(command)

    def items(self) -> Iterator[Item]:
        """Each question, with the board as the student would find it there."""
        for topic, view in _topics(self.set_work).items():
            desk = Pupil(self.student_id, lambda _: None)
            desk.fits = self.fits  # Nothing is searched for twice.
            desk.follow(view, self.results)
            if view.scene == self.document.scene:  # With the points where they have moved them.
                desk.history = self.history
            desk.view()
            stage, question = desk.stage, view.view.question
            assert stage and question
            answer = self.results.answers(topic).get(self.student_id)
            yield Item(
                asked.words(stage.study, question), in_words(stage.study, answer) if answer else "", stage
            )


def _views(document: Document) -> list[Document]:
    return [at_scene(document, index) for index in range(len(document.scenes))] or [document]


def _topics(document: Document) -> dict[Topic, Document]:
    """With the first view that asks each."""
    found: dict[Topic, Document] = {}
    for view in _views(document):
        if topic := Topic.of(view):
            found.setdefault(topic, view)
    return found
