"""What a teacher does with a class's answers. None of it is a step of Undo."""

from typing import Literal

from lsviz.documents.commands.command import Command


class ShowAnswers(Command, frozen=True):
    """For this question only, so that the next one's answers never appear with names."""

    how: Literal["named", "listed"]
    value: bool = True


class RemoveAnswer(Command, frozen=True):
    question: str  # Its id. The teacher may have stepped on since.
    student: str
    row: int | None = None  # Which of that student's measured rows.
