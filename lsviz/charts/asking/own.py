"""A student's own rows, prediction or sample, on their board. A guess is the teaching layer of that name."""

import numpy as np
from markupsafe import Markup

from lsviz.charts.asking.guesses import mark_truth, prediction_panel
from lsviz.charts.asking.written import has_stand_ins
from lsviz.charts.html.markup import tag
from lsviz.charts.parts import Board, Mark
from lsviz.charts.stage import Stage
from lsviz.charts.styles import GUESS
from lsviz.charts.teaching import guess, piles
from lsviz.charts.teaching.canvas import Canvas, one
from lsviz.documents.asking import asked
from lsviz.documents.asking.results import Topic
from lsviz.documents.table import positions
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import significant


def add(stage: Stage, board: Board, canvas: Canvas | None, student: str) -> None:
    question, audience = stage.view.question, stage.audience
    if not (question and audience):
        return
    if canvas is None:
        if question.kind == "measure":  # Too few rows for a fit are no fault of theirs.
            board.regions["equation"] = Markup()
        return
    answered = student in audience.results.answers(Topic.of(stage.study.document))
    try:
        if question.kind == "measure":
            _rows(canvas)
        elif question.kind == "sample" and answered:
            sample = asked.samples(canvas.teaching, question, [student])
            board.regions |= dict.fromkeys(
                ("scores", "coefficients"), Markup()
            )  # Not theirs, but the truth's.
            board.regions["equation"] = tag("p", "Your sample and its fit are in gold.")
            piles.fits(canvas, sample.values)
            piles.points(canvas, sample.rows, sample.targets[0])
        elif question.kind == "predict" and question.at is None:
            guess.draw(canvas)
        elif question.kind == "predict" and question.at is not None:
            _mark(canvas, question.at)
    except LsvizError as why_not:
        board.regions["layers"] = tag("p", str(why_not), class_="lsviz-note")


def _rows(canvas: Canvas) -> None:
    """Theirs stand out from the table's own. Figures for made-up people would contradict the projector."""
    study, regions = canvas.stage.study, canvas.board.regions
    own = [row for row in sorted(study.document.edits.measured) if study.shown[row]]
    if own and len(own) < study.shown.sum() and len(canvas.views) == 1:
        ((name, panel),) = canvas.views.items()
        x, y = (positions(study.columns[each][own]) for each in (name, study.spec.y))
        panel.marks.append(Mark("lowest", "dots", x, y, width=14, colour=GUESS))
    if has_stand_ins(study):
        regions |= dict.fromkeys(("scores", "coefficients"), Markup())
        regions["equation"] = tag(
            "p", "Purple is yours. Blue is made up." if own else "These people are made up."
        )


def _mark(canvas: Canvas, at: float) -> None:
    panel, teaching = prediction_panel(canvas, at), canvas.teaching
    marked = dict(teaching.layers.guessed.values).get(asked.MARK) if teaching.layers.guessed else None
    y = one(np.clip(np.median(teaching.fit.observed) if marked is None else marked, *panel.y.range))
    canvas.board.regions["scores"] = Markup()
    truth = mark_truth(canvas, panel, at)
    panel.marks.append(Mark("handle", "dots", one(at), y, text="Your prediction", handle=asked.MARK))
    if marked is not None:
        panel.marks.append(Mark("marked", "dots", one(at), y, width=14))
        said = f"You say {significant(marked, 4)}" + "".join(
            f"; the fit says {significant(value, 4)}" for value in truth.tolist() if truth.size == 1
        )
        canvas.board.regions["equation"] = tag("p", said)
