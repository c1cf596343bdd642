"""A session that can open the examples and the lessons. During a lesson, the user's own work waits apart."""

from collections.abc import Callable

from msgspec.structs import replace

from lsviz.charts.audience import Audience
from lsviz.documents import opening
from lsviz.documents.commands.command import Command
from lsviz.documents.commands.scenes import Step
from lsviz.documents.document import Document
from lsviz.documents.history import History
from lsviz.documents.table import Table
from lsviz.examples import EXAMPLES, FIRST, example
from lsviz.lessons import LESSONS
from lsviz.session.commands import Aim
from lsviz.session.jobs import Job
from lsviz.session.session import Session

PASTED = "Pasted data"


class OpenExample(Command, frozen=True):
    value: str = ""


class OpenBlank(Command, frozen=True):
    pass


class OpenCells(Command, frozen=True):
    """Leaving the box sends it, and so does the button. Cells that are open already stay as they are."""

    value: str = ""


class Learn(Command, frozen=True):
    value: bool = True
    lesson: int | None = None


OPENINGS = (OpenExample, OpenBlank, OpenCells, Learn)


class Learner(Session):
    def __init__(self, document: Document, start_job: Callable[..., Job] | None = None) -> None:
        super().__init__(document, start_job)
        self.own_work: History | None = None
        self.lesson: int | None = None

    @property
    def learning(self) -> bool:
        return self.own_work is not None

    @property
    def own_document(self) -> Document:
        return (self.own_work or self.history).present

    @property
    def audience(self) -> Audience | None:
        """A lesson's questions are for a class, and not for someone who takes it alone."""
        return None if self.learning and not self.results else super().audience

    def aim_at(self, table: Table) -> Aim:
        return replace(super().aim_at(table), apart=self.learning)

    def carry_out(self, command: Command) -> None:
        match command:
            case OpenExample(name) if name in EXAMPLES and name != self.own_document.table.name:
                self.open_given(opening.following(self.own_document, example(name)))
            case OpenBlank() if self.own_document.table.size:
                self.open_given(opening.following(self.own_document, opening.blank()))
            case Learn(on, lesson):
                self.learn(on, lesson)
            case _:
                super().carry_out(command)

    def open_given(self, document: Document) -> None:
        self.learn(False)
        self.go_to(self.history.then(document))

    def learn(self, on: bool, lesson: int | None = None, step: int = 0) -> None:
        """The list of lessons shows a chart of its own, so that playing with it harms nothing."""
        self.lesson = lesson if on and lesson in range(len(LESSONS)) else None
        if on:
            self.own_work = self.own_work or self.history
            shown = (
                example(FIRST) if self.lesson is None else Step(step).apply(LESSONS[self.lesson].opening())
            )
            Session.go_to(self, History(shown))
        elif self.own_work:
            Session.go_to(self, self.own_work)
            self.own_work = None


def lesson_title(number: int) -> str:
    return f"{number + 1}. {LESSONS[number].title}"
