"""A question worked out against the fit: its words, its truth, and the students' samples."""

import zlib
from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from lsviz.analysis.teaching.simulation import Samples, simulate_with
from lsviz.arrays import Matrix
from lsviz.documents.asking.question import Question
from lsviz.documents.asking.results import SIGNED, Answer, Results, Topic
from lsviz.documents.document import Document, changed
from lsviz.documents.study import Study
from lsviz.documents.table import cell_text, column_of
from lsviz.documents.teaching.teaching import Teaching
from lsviz.models.families import family_of
from lsviz.wording import listed

MARK = "predicted"  # A predicted y is held as a guess with this one value.


def usual_words(study: Study, question: Question) -> str:
    """For a question to which the teacher has given none."""
    pool, spec = study.document.pool, study.spec
    curve = "line" if family_of(spec.model).is_straight and len(study.axes) == 1 else "curve"
    match question.kind:
        case "guess":
            return f"Which {curve} fits best?" if len(study.axes) == 1 else "Which values fit best?"
        case "measure":
            return f"Measure {listed([name for name in (pool.columns if pool else ()) if name])}."
        case "sample":
            return "Draw a sample of your own."
        case "predict" if question.at is None:
            return f"Where will the {curve} go?"
        case "predict":
            return f"What will {spec.y} be when {''.join(study.axes[:1])} is {place(study, question)}?"
    return "Choose one." if question.choices else "What do you notice?"


def words(study: Study, question: Question) -> str:
    return question.words or usual_words(study, question)


def place(study: Study, question: Question) -> str:
    """The x of a prediction, as the table would write it."""
    like = study.columns[study.axes[0]] if study.axes else np.empty(0)
    return cell_text(column_of([question.at], like), 0)


def is_closed(document: Document) -> bool:
    """Once the answer is on the board, no more are taken."""
    question = document.view.question
    has_answer = question and (question.kind == "guess" or question.at is not None)
    return bool(has_answer) and not document.view.layers.hide_fit


def making_way(document: Document, results: Results) -> Document:
    """Once a class has answered on the chart, its guesses or samples take the place of the teacher's own."""
    topic, view, layers = Topic.of(document), document.view, document.view.layers
    if topic is None or topic.kind in ("measure", "answer") or not results.answers(topic):
        return document
    if topic.kind == "guess":
        layers = replace(layers, guess=False, landscape=replace(layers.landscape, on=False))
    layers = replace(layers, sampling=replace(layers.sampling, on=False))
    bars = view.residual_bars and not layers.hide_fit  # Their panel would be empty.
    return replace(document, view=replace(view, layers=layers, residual_bars=bars))


def curves(teaching: Teaching, answers: Iterable[Answer]) -> Matrix:
    """A row of parameters for each answer. One that the teacher has since fixed takes that value."""
    names, free = teaching.fit.names, teaching.objective.free
    given = [dict(answer.values) for answer in answers]
    values = np.tile(teaching.fit.values, (len(given), 1))
    for position in free:
        values[:, position] = [each.get(names[position], np.nan) for each in given]
    return values


def sampler(teaching: Teaching) -> Teaching:
    """The truth and the noise are the same before and after the reveal."""
    revealed = changed(teaching.study.document, "view.layers.hide_fit", False)
    revealed = changed(revealed, "view.layers.sampling.kind", "noise")
    return Teaching(teaching.study.showing(revealed), teaching.fit)


def samples(teaching: Teaching, question: Question, students: Iterable[str]) -> Samples:
    """One for each student, which is the same whoever else has drawn one."""
    source = sampler(teaching)
    seeds = [zlib.crc32(f"{question.id}/{student.partition(SIGNED)[0]}".encode()) for student in students]
    draws = np.array([np.random.default_rng(seed).standard_normal(source.sample_size) for seed in seeds])
    return simulate_with(source.objective, source.truth, source.noise, draws)
