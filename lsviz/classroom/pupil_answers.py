"""What a student sends in answer, checked and made into the record that the teacher keeps."""

import math
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from lsviz import limits
from lsviz.documents.asking import asked
from lsviz.documents.asking.pooling import row_text
from lsviz.documents.asking.question import LARGEST, Key, Question
from lsviz.documents.asking.results import LONGEST_ANSWER, MOST_ROWS_EACH, Answer, Named, tidied
from lsviz.documents.commands.command import Command
from lsviz.documents.study import Study
from lsviz.documents.table import Table, is_text, positions
from lsviz.documents.teaching.teaching import Teaching
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import significant
from lsviz.typed import Entry, read_entries

LONGEST_NUMBER = 40  # Characters.


class Reply(Command, frozen=True):
    to: Key = ""  # The question's id.

    def made(self, study: Study, question: Question, student: str, earlier: Answer) -> Answer:
        raise NotImplementedError


class Say(Reply, frozen=True):
    """A sentence, or one of the choices."""

    value: str = ""

    def made(self, study: Study, question: Question, student: str, earlier: Answer) -> Answer:
        if len(self.value) > 2 * LONGEST_ANSWER or len(text := tidied(self.value)) > LONGEST_ANSWER:
            raise LsvizError(f"An answer can have {LONGEST_ANSWER} characters. Shorten it.")
        if question.choices and text not in question.choices:
            raise LsvizError("That is no longer one of the choices. Choose again.")
        if not text:
            raise LsvizError("Write your answer first.")
        return Answer(text)


class DrawSample(Reply, frozen=True):
    def made(self, study: Study, question: Question, student: str, earlier: Answer) -> Answer:
        return Answer(figures=_bounded(sample_figures(_teaching(study), question, student)))


class AddRow(Reply, frozen=True):
    value: Annotated[
        tuple[str, ...], Meta(max_length=limits.COLUMNS)
    ] = ()  # For each column that is asked for.

    def made(self, study: Study, question: Question, student: str, earlier: Answer) -> Answer:
        table, pool = study.document.table, study.document.pool
        names = asked_columns(study)
        if pool is None or len(self.value) != len(names):
            raise LsvizError("The teacher has changed what is measured. Fill in the boxes again.")
        if pool.teams and earlier.team not in pool.teams:
            raise LsvizError("Choose your team first.")
        if len(earlier.rows) >= MOST_ROWS_EACH:
            raise LsvizError(f"Each student can send {MOST_ROWS_EACH} rows.")
        values = {name: _read(table, name, text) for name, text in zip(names, self.value, strict=True)}
        return replace(earlier, rows=(*earlier.rows, tuple(values.get(name, 0.0) for name in pool.columns)))


class TakeBack(Reply, frozen=True):
    row: int = 0

    def made(self, study: Study, question: Question, student: str, earlier: Answer) -> Answer:
        return earlier.without(self.row)


class JoinTeam(Reply, frozen=True):
    value: str = ""

    def made(self, study: Study, question: Question, student: str, earlier: Answer) -> Answer:
        if not (study.document.pool and self.value in study.document.pool.teams):
            raise LsvizError("That is no longer one of the teams. Choose again.")
        return replace(earlier, team=self.value)


REPLIES: dict[type[Reply], str] = {
    Say: "answer",
    DrawSample: "sample",
    AddRow: "measure",
    TakeBack: "measure",
    JoinTeam: "measure",
}


def asked_columns(study: Study) -> list[str]:
    document = study.document
    kinds, names = document.edits.kinds(document.table), document.pool.columns if document.pool else ()
    return [name for name in names if name in kinds and not is_text(kinds[name])]


def dragged(study: Study, question: Question) -> Answer:
    """The guess or the prediction that the student's own document holds."""
    teaching = _teaching(study)
    values = teaching.layers.guessed.values if teaching.layers.guessed else ()
    if question.at is None:  # A parameter that is fixed is none of their answer.
        values = tuple(pair for pair in values if pair[0] in teaching.fit.problem.free)
    for _, value in values:
        _check(value)
    if question.kind != "guess":
        return Answer(values=values)
    name = "S" if teaching.objective.distance.is_plain else "total"
    return Answer(values=values, figures=_bounded({name: teaching.objective.total(teaching.guess)}))


def in_words(study: Study, answer: Answer) -> str:
    """A line for each measured row, or else one."""
    numbers = (f"{name} = {significant(value, 4)}" for name, value in (*answer.values, *answer.figures))
    rows = (row_text(study.document, row, answer.team) for row in answer.rows if row)
    return "\n".join(filter(None, [answer.text, ", ".join(numbers), *rows]))


def sample_figures(teaching: Teaching, question: Question, student: str) -> dict[str, float]:
    sample, name, fit = asked.samples(teaching, question, [student]), teaching.watched, teaching.fit
    value, reach = sample.values[0, fit.names.index(name)], sample.reach[0, fit.problem.free.index(name)]
    return {name: value, "low 95%": value - reach, "high 95%": value + reach}


def _read(table: Table, name: str, text: str) -> float:
    """As the table would read it, except that it cannot be left empty."""
    if len(text) > LONGEST_NUMBER:
        raise LsvizError(f"That is too long for {name}. Type one number.")
    try:
        value = float(positions(read_entries([Entry(name, text)], table.columns[name][:0], table.style))[0])
    except LsvizError as error:
        raise LsvizError(str(error).replace(", or leave it empty", "")) from None
    if math.isnan(value):
        raise LsvizError(f"Type a value for {name}.")
    _check(value)
    return value


def _teaching(study: Study) -> Teaching:
    if study.fit is None or not study.fit.problem.free:
        raise LsvizError("There is nothing to fit here yet. Wait for the teacher.")
    return Teaching(study, study.fit)


def _check(value: float) -> None:
    if not abs(value) <= LARGEST:
        raise LsvizError("That number is too large. Check it, and try again.")


def _bounded(figures: dict[str, float]) -> Named:
    return tuple((name, float(value)) for name, value in figures.items() if abs(value) <= LARGEST)
