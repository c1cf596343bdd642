"""Who is in a class and what they answered. It is kept beside the document, so Undo never touches it."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import replace

from lsviz import limits
from lsviz.documents.asking.question import Key, Kind, Number, Option, Words
from lsviz.documents.document import Document
from lsviz.spec import Model, Record

LONGEST_NICKNAME = 40
LONGEST_ANSWER = 280
MOST_STUDENTS = 2_000
MOST_SHEETS = 500
MOST_ROWS_EACH = 40  # With those that were taken back.
MOST_ROWS = 10_000
SIGNED = "/"  # In the id of a student who has handed in homework. What follows it stands for their name.

Named = Annotated[tuple[tuple[str, Number], ...], Meta(max_length=limits.PARAMETERS)]
Measured = tuple[Number, ...]


class Student(Record, frozen=True, omit_defaults=True):
    id: Key  # No secret: the teacher's board and files show it.
    nickname: Annotated[str, Meta(max_length=LONGEST_NICKNAME)] = ""
    team: Option = ""


class Topic(Record, frozen=True, omit_defaults=True):
    """A question, with all that gives its answers their meaning. A guess at a line is none at a parabola."""

    id: Key
    kind: Kind
    table: str = ""
    x: tuple[str, ...] = ()
    y: str = ""
    model: Model | None = None
    settings: tuple[float | None, ...] = ()

    @classmethod
    def of(cls, document: Document) -> "Topic | None":
        question, spec, sampling = document.view.question, document.spec, document.view.layers.sampling
        if question is None:
            return None
        if question.kind == "measure":
            return cls(document.pool.id, "measure") if document.pool else None
        if question.kind == "answer":
            return cls(question.id, "answer")
        topic = cls(question.id, question.kind, document.table.name, spec.x, spec.y, spec.model)
        if question.kind == "predict" and question.at is not None:
            return replace(topic, model=None, settings=(question.at,))
        return replace(topic, settings=(sampling.noise, sampling.size)) if topic.kind == "sample" else topic


class Answer(Record, frozen=True, omit_defaults=True):
    text: Annotated[str, Meta(max_length=LONGEST_ANSWER)] = ""  # A sentence, or a choice.
    team: Option = ""  # Of the rows.
    values: Named = ()  # A curve's parameters, or a predicted y.
    rows: Annotated[tuple[Measured, ...], Meta(max_length=MOST_ROWS_EACH)] = ()  # One taken back is empty.
    figures: Named = ()  # What the student was told of it, such as S. The board works these out afresh.

    @property
    def is_given(self) -> bool:
        """A student who has taken back every row has not answered, nor has one who has only chosen a team."""
        return any(self.rows) if self.rows or self.team else True

    def without(self, row: int) -> "Answer":
        return replace(self, rows=tuple(() if at == row else each for at, each in enumerate(self.rows)))


class Heading(Record, frozen=True, omit_defaults=True):
    """What the table of results says of a question, which may by then have left the document."""

    words: Words
    table: str = ""
    columns: tuple[str, ...] = ()  # Of measured rows.
    dates: tuple[str, ...] = ()  # Those of them that hold dates.


class Response(Record, frozen=True):
    """It takes the place of that student's earlier answer."""

    student: Key
    topic: Topic
    heading: Heading
    answer: Answer


class Sheet(Record, frozen=True):
    topic: Topic
    heading: Heading
    answers: Annotated[dict[Key, Answer], Meta(max_length=MOST_STUDENTS)] = field(default_factory=dict)
    # Measured rows as they came: whose, and which of theirs. It only grows, so a row keeps its place.
    arrivals: Annotated[tuple[tuple[Key, int], ...], Meta(max_length=MOST_ROWS)] = ()

    def without(self, student: str) -> "Sheet":
        answers = {who: answer for who, answer in self.answers.items() if who != student}
        arrivals = tuple(("", 0) if who == student else (who, which) for who, which in self.arrivals)
        return replace(self, answers=answers, arrivals=arrivals)

    def rows(self) -> list[tuple[str, Measured]]:
        """Each arrival's team and values, which are empty if it has been removed."""
        given = ((self.answers.get(who, _NOTHING), which) for who, which in self.arrivals)
        return [(each.team, each.rows[at] if at in range(len(each.rows)) else ()) for each, at in given]


_NOTHING = Answer()


class Results(Record, frozen=True):
    """Nothing changes its dicts: every method returns another record."""

    students: Annotated[dict[Key, Student], Meta(max_length=MOST_STUDENTS)] = field(default_factory=dict)
    sheets: Annotated[tuple[Sheet, ...], Meta(max_length=MOST_SHEETS)] = ()

    def __bool__(self) -> bool:
        return bool(self.students or self.sheets)

    def sheet(self, topic: Topic | None) -> Sheet | None:
        return next((sheet for sheet in self.sheets if sheet.topic == topic), None)

    def answers(self, topic: Topic | None) -> dict[str, Answer]:
        """By student, in the order in which each first answered."""
        sheet = self.sheet(topic)
        return sheet.answers if sheet else {}

    def names(self) -> dict[str, str]:
        """One for every student, with or without a nickname."""
        numbered = enumerate(self.students.values(), 1)
        return {student.id: student.nickname or f"Student {number}" for number, student in numbered}

    def with_student(self, student: Student) -> "Results":
        """Adds a student, or replaces the one with that id."""
        student = replace(student, nickname=tidied(student.nickname)[:LONGEST_NICKNAME])
        return replace(self, students=self.students | {student.id: student})

    def with_response(self, response: Response) -> "Results":
        who, topic, answer = response.student, response.topic, response.answer
        sheet = self.sheet(topic) or Sheet(topic, response.heading)
        had = sum(whose == who for whose, _ in sheet.arrivals)
        arrivals = (*sheet.arrivals, *((who, which) for which in range(had, len(answer.rows))))
        student = self.students.get(who, Student(who))
        student = replace(student, team=answer.team) if answer.team else student
        filled = Sheet(topic, response.heading, sheet.answers | {who: answer}, arrivals)
        return Results(self.students | {who: student}, _with_sheet(self.sheets, filled))

    def without_student(self, student: str) -> "Results":
        students = {who: each for who, each in self.students.items() if who != student}
        return Results(students, tuple(sheet.without(student) for sheet in self.sheets))

    def without_response(self, student: str, topic: Topic, row: int | None = None) -> "Results":
        """Or without one of its measured rows."""
        sheet = self.sheet(topic)
        if sheet is None or student not in sheet.answers:
            return self
        if row is None:
            return replace(self, sheets=_with_sheet(self.sheets, sheet.without(student)))
        return self.with_response(
            Response(student, topic, sheet.heading, sheet.answers[student].without(row))
        )

    def joined(self, opened: "Results") -> "Results":
        """With those of work that has been opened. For a student who is in both, these are the newer.

        But homework comes a student at a time, and may be handed in again.
        """
        is_homework = len(opened.students) == 1 and all(SIGNED in who for who in opened.students)
        others = (sheet for sheet in opened.sheets if not self.sheet(sheet.topic))
        results = Results(opened.students | self.students, (*self.sheets, *others)[-MOST_SHEETS:])
        for sheet in (each for each in opened.sheets if self.sheet(each.topic)):
            for who, answer in sheet.answers.items():
                if is_homework or who not in self.students:
                    results = results.with_response(Response(who, sheet.topic, sheet.heading, answer))
        return results

    def keeps_places_of(self, opened: "Results") -> bool:
        """Whether its measured rows come in the same order here. A teacher's corrections go by that."""
        sheets = ((each, self.sheet(each.topic) or each) for each in opened.sheets)
        pairs = (pair for theirs, own in sheets for pair in zip(theirs.arrivals, own.arrivals, strict=False))
        return all(theirs == own or not theirs[0] for theirs, own in pairs)

    def concerning(self, document: Document) -> "Results":
        """What belongs in a file of that work: not the answers about other data, nor who gave them."""
        views = (document, *document.inner())
        ids = {each.id for view in views for each in (view.view.question, view.pool) if each}
        tables = {view.table.name for view in views if view.table.size}
        sheets = [each for each in self.sheets if each.topic.id in ids or each.heading.table in tables]
        others = {who for each in self.sheets for who in each.answers}
        others -= {who for each in sheets for who in each.answers}
        students = {who: each for who, each in self.students.items() if who not in others}
        return Results(students, tuple(sheets)) if sheets else Results()


def tidied(text: str) -> str:
    """On one line, and without the characters that show nothing or turn their neighbours around."""
    joiners = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"  # Emoji and Persian need them.
    return " ".join("".join(c for c in text if c.isprintable() or c.isspace() or c in joiners).split())


def _with_sheet(sheets: Iterable[Sheet], sheet: Sheet) -> tuple[Sheet, ...]:
    return tuple(({each.topic: each for each in sheets} | {sheet.topic: sheet}).values())[-MOST_SHEETS:]
