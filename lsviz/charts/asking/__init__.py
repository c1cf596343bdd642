"""A class's answers on the teacher's board, and a student's own answer on theirs."""

import numpy as np
from markupsafe import Markup

from lsviz.charts.asking import estimates, guesses, own, written
from lsviz.charts.asking.roll import Roll
from lsviz.charts.html.markup import join, tag
from lsviz.charts.parts import Board, Chart
from lsviz.charts.stage import Stage
from lsviz.charts.teaching.canvas import Canvas
from lsviz.documents.asking import asked
from lsviz.documents.teaching.teaching import Teaching
from lsviz.errors import LsvizError

_ON_A_FIT = {"guess": guesses.add, "sample": estimates.add, "predict": guesses.add_predictions}


@np.errstate(all="ignore")  # An answer may overflow, or be undefined.
def add_class(stage: Stage, board: Board) -> None:
    study, audience, question = stage.study, stage.audience, stage.view.question
    if audience is None:
        return
    canvas = Canvas(stage, board, Teaching(study, study.fit), False) if study.fit else None
    if audience.student is not None:
        own.add(stage, board, canvas, audience.student)
        for chart in board.charts if audience.fixed else ():
            for panel in chart.panels if isinstance(chart, Chart) else ():
                panel.marks = [mark for mark in panel.marks if not mark.handle]
        return
    notes = written.held_back(study)
    if written.has_stand_ins(study):
        notes += tag("p", "Made-up people stand in until the class has sent three rows.", class_="lsviz-wild")
    if question:
        if question.kind == "measure" and not study.shown.any():
            board.regions["equation"] = tag("p", "The class's points will appear here.")
        roll = Roll(study, question, audience)
        try:
            if question.kind not in _ON_A_FIT:
                found = (written.rows if question.kind == "measure" else written.sentences)(roll)
            else:
                found = _ON_A_FIT[question.kind](canvas, roll) if canvas else Markup()
        except LsvizError as why_not:
            found = tag("p", str(why_not), class_="lsviz-note")
        heading = tag("h3", asked.words(study, question))
        notes = tag(
            "section", heading, roll.count(), notes, found, class_="lsviz-class", data_asks=question.kind
        )
    board.regions["layers"] = join([notes, board.regions.get("layers")])
