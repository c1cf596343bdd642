"""A class measures itself. Someone who takes the lesson alone has made-up people to stand in."""

import numpy as np
from msgspec.structs import replace

from lsviz.documents.asking.question import Pool
from lsviz.documents.document import Document, Scene, changed
from lsviz.documents.table import Table
from lsviz.lessons.lesson import asking, step
from lsviz.spec import Spec

_HEIGHTS = (152, 156, 159, 162, 164, 167, 169, 172, 175, 178, 182, 187)
_SPANS = (150, 158, 155, 163, 161, 170, 166, 175, 173, 183, 181, 191)
_TALL = 200.0


def arm_span() -> tuple[Scene, ...]:
    columns = {"height": np.array(_HEIGHTS, dtype=float), "arm span": np.array(_SPANS, dtype=float)}
    about = "Made up for this lesson, until a class sends its own rows."
    table = Table("Height and arm span", columns, dict.fromkeys(columns, "cm"), about)
    pool = Pool("lesson/arm span", tuple(columns), replaces=True)
    people = Document(table, Spec(("height",), "arm span"), pool=pool)
    beyond = step(
        "How far could a very tall person reach?",
        "Estimate the arm span of someone 200 cm tall. Then press Reveal the best fit.",
        "The line has an answer for any height. But the further that is from the people who were measured, "
        "the less sure the answer is.",
        people,
        asking("predict", "What arm span would someone 200 cm tall have?", at=_TALL),
        hide_fit=True,
    )
    view = replace(beyond.document.view, probe=_TALL, extend=0.5, residual_bars=False)
    rule = step(
        "Is arm span just height?",
        "An old rule of artists says that the two are equal. Compare the slope, and its interval, with 1.",
        "Another group would give another slope. If 1 lies inside the slope's 95% interval, "
        "these people are no evidence against a slope of 1.",
        people,
        asking("answer", "Is 1 inside the slope's 95% interval?", "Yes", "No"),
    )
    return (
        step(
            "Does your height give your arm span?",
            "Measure your height, and your span from fingertip to fingertip, in centimetres. "
            "Find your place on the chart.",
            "Twelve made-up people stand in until a class has sent three rows. "
            "Each new point moves the line less than the first ones did.",
            people,
            asking(
                "measure", "Measure your height and your arm span, fingertip to fingertip, in centimetres."
            ),
        ),
        step(
            "Which line suits these people?",
            "Drag the two purple handles, then press Reveal the best fit.",
            "No line passes through everyone. Some of each residual is how people differ, "
            "and some is how they were measured.",
            people,
            asking("guess", "Which line suits these people?"),
            hide_fit=True,
            guess=True,
        ),
        replace(beyond, document=replace(beyond.document, view=view)),
        # Present has no table of coefficients, so there the sentence gives the interval.
        replace(rule, document=changed(rule.document, "view.heading", "both")),
    )
