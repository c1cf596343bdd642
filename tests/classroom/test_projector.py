"""A lesson in class: what the room reads on the projector, and what each student reads on their phone."""

import json
import re

import numpy as np
import pytest
from markupsafe import Markup
from scipy import stats

from lsviz.charts.board import board
from lsviz.charts.stage import Stage
from lsviz.controls import asking, audience, layers
from lsviz.documents.commands.asking import AskClass, ReviseQuestion
from lsviz.documents.commands.scenes import KeepScene, Step
from lsviz.documents.document import changed
from lsviz.documents.study import study
from lsviz.lessons import LESSONS
from tests.classroom.desks import REVEAL, Class, guess, marks, points, say


def at(lesson, step):
    return Step(step - 1).apply(LESSONS[lesson - 1].opening())


def on_show(document, in_lesson=True):
    return Markup(re.sub("<details>.*</details>", "", asking.caption(document, in_lesson))).striptags()


def spaced(text):
    return " ".join(text.split())


def regions(player):
    return json.loads(say(player)[0])["frame"]["regions"]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.title)
def test_what_to_notice_waits_while_the_class_answers_and_no_absent_control_is_named(lesson):
    for step, scene in enumerate(lesson.scenes()):
        document = Step(step).apply(lesson.opening())
        notice = spaced(scene.caption.split("\n\n")[1])
        assert notice in asking.caption(document, True).striptags()
        assert (notice in on_show(document)) == (document.view.question is None)
        if document.view.question:
            assert not re.search("handles|Reveal|Draw one", on_show(document))


def test_the_reveal_shows_what_to_notice():
    assert "Under 7" in on_show(changed(at(1, 2), "view.layers.hide_fit", False))


def test_a_teachers_own_caption_keeps_its_first_paragraph_and_all_that_students_read():
    asked = KeepScene("Plots", "Look <closely>.\n\nIt is 0.7.").apply(AskClass(value="guess").apply(points()))
    assert asking.caption(asked, False) == audience.caption(asked)
    worded = ReviseQuestion(value="What is the slope?").apply(asked)
    assert on_show(worded, False) == "PlotsLook <closely>."


def test_the_best_total_is_said_once_and_the_class_brings_no_new_control():
    room = Class(at(1, 2)).hears("Ada", *guess(2, 0.6))
    assert "only the ground around the lowest" in room.words
    assert room.do(REVEAL).words.count('data-total="best fit"') == 1
    assert not layers.in_use(room.study)


def test_made_up_people_are_called_so_and_a_students_own_row_stands_out():
    room = Class(at(11, 1)).measures("Ada", 168, 178)
    assert "Made-up people" in room.words
    (own,) = marks(room.pupil("Ada"), "lowest")
    assert (own["x"], own["y"]) == ([168], [178])
    assert "made up" in regions(room.pupil("Ada"))["equation"] and not regions(room.pupil("Ada"))["scores"]
    room.measures("Ben", 150, 149).measures("Cy", 181, 180)
    assert "Made-up people" not in room.words


def test_present_has_the_interval_that_the_step_asks_about():
    document = at(11, 4)
    line = stats.linregress(*document.table.columns.values())
    low, high = line.slope + np.array([-1, 1]) * stats.t.ppf(0.975, 10) * line.stderr
    headline = board(Stage(study(document), presenting=True)).regions["equation"].striptags()
    assert f"({low:.2f} to {high:.2f})" in headline
    assert "goes with" not in board(Stage(study(at(11, 1)), presenting=True)).regions["equation"]


def test_a_students_estimate_and_interval_stop_at_the_same_decimal():
    room = Class(at(9, 1))
    for name in "ABCDEFGH":
        (view, *_) = say(room.hears(name, {"type": "draw sample"}).pupil(name))
        assert re.search(r"slope \d\.\d\d \(95% interval \d\.\d\d to \d\.\d\d\)", view)
