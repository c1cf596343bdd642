"""What a view asks, and what the teacher's board makes of the answers."""

import csv
import io
import json
import re

import numpy as np
import pytest
from scipy import stats

from lsviz.documents import sharing, storage
from lsviz.documents.asking import asked
from lsviz.documents.asking.results import Results
from lsviz.documents.commands.scenes import Which
from lsviz.documents.parcel import parcel
from lsviz.documents.teaching.teaching import Teaching
from lsviz.errors import LsvizError
from lsviz.examples import EXAMPLES, example
from lsviz.export import class_results
from lsviz.lessons import LESSONS
from lsviz.player.learning import Learner
from lsviz.player.player import Player
from lsviz.session import wire
from tests.classroom.desks import REVEAL, Class, X, Y, guess, marks, points, refusal, revise, say

UNDO, NAMES, LIST = {"type": "undo"}, *({"type": "show answers", "how": how} for how in ("named", "listed"))
LINES = {"Ada": (3, 0.5), "Ben": (2, 0.8), "Cy": (14, 0), "Di": (-9, 1)}


def guessed():
    room = Class(None, "guess")
    for name, line in LINES.items():
        room.hears(name, *guess(*line))
    return room


def squares(intercept, slope, y=Y):
    return float(np.sum((y - intercept - slope * X) ** 2))


def leaders(room):
    found = re.findall(r'data-total="([^"]+)".*?<bdi>(.*?)</bdi></td><td>([^<]+)', room.words)
    return [(place, name, float(total.replace(",", ""))) for place, name, total in found]


def rows_of(results):
    return list(csv.DictReader(io.StringIO(class_results.make(results).decode("utf-8-sig"))))


def test_the_board_has_every_guess_and_the_lowest_three_and_then_the_best():
    room = guessed()
    lowest = sorted((squares(*line), name) for name, line in LINES.items())[:3]
    assert [total for *_, total in leaders(room)] == pytest.approx([total for total, _ in lowest], 1e-4)
    (curves,) = marks(room.teacher, "guesses")
    x, y = (np.array(curves[side], float).reshape(4, 3)[:, :2] for side in "xy")
    assert y == pytest.approx(np.array([a + b * x[0] for a, b in LINES.values()]), abs=0.01)
    (dots,) = marks(room.teacher, "marked", "landscape")
    assert set(zip(dots["x"], dots["y"], strict=True)) == set(LINES.values())
    assert not marks(room.teacher, "curve")

    room.do(REVEAL)
    assert leaders(room)[0] == ("best fit", "", pytest.approx(squares(*np.polyfit(X, Y, 1)[::-1]), 1e-4))
    assert "closed" in refusal(room.pupil("Cy"), guess(3, 0.7)[1])


def test_names_show_only_when_asked_for_and_only_for_that_question():
    room = guessed()
    assert not re.search("Ada|Ben", "".join(say(room.teacher)))
    assert leaders(room.do(NAMES))[0][1] == min(LINES, key=lambda name: squares(*LINES[name]))
    room.do({"type": "ask class", "value": "answer"}).hears("Ada", {"type": "say", "value": "No idea"})
    assert "No idea" in room.words
    assert "Ada" not in room.words


def test_guesses_are_scored_on_the_data_as_the_teacher_has_them_now():
    room = guessed().do({"type": "type", "cells": [{"row": 0, "column": "yield", "text": "40"}]})
    lowest = min(squares(*line, np.append(40, Y[1:])) for line in LINES.values())
    assert leaders(room)[0][2] == pytest.approx(lowest, 1e-4)


def test_a_guess_at_a_line_is_none_at_a_parabola():
    room = guessed().do({"type": "remodel", "value": {"type": "polynomial", "degree": 2}})
    assert "No answers yet" in room.words
    assert "4 of 4" in room.do(UNDO).words


def test_answers_stay_with_their_scene_through_renaming_moving_deleting_and_undo():
    room = Class(None, "answer", revise("words", "Why?"), {"type": "keep scene", "name": "One"})
    room.hears("Ada", {"type": "say", "value": "Because"})
    room.do(revise("words", "How?"), {"type": "keep scene", "name": "Two"})
    assert "Because" not in room.words
    room.hears("Ada", {"type": "say", "value": "Slowly"})

    def which(index):
        return json.loads(wire.encode(Which.of(room.teacher.document, index)))

    room.do(
        {"type": "revise scene", "part": "name", "value": "Now first"},
        revise("words", "How so?", in_scene=True),
    )
    room.do({"type": "move scene", "scene": which(1), "by": -1})
    room.do({"type": "delete scene", "scene": which(0)}, {"type": "show scene", "scene": which(1)})
    assert re.findall("Why|How|Because|Slowly", room.words) == ["Why", "Because"]
    room.do(UNDO, UNDO)
    assert re.findall("Why|How so|Because|Slowly", room.words) == ["How so", "Slowly"]
    assert "No answers yet" in room.do({"type": "ask afresh"}).words


def test_choices_are_counted_and_the_teacher_can_remove_an_entry():
    room = Class(None, "answer", revise("choices", "Yes, surely; No; <b>?"))
    for name, choice in ("Ada", "No"), ("Ben", "No"), ("Cy", "<b>?"), ("Ada", "Yes, surely"):
        room.hears(name, {"type": "say", "value": choice})
    assert re.findall(r"data-votes>(\d+)", room.words) == ["1", "1", "1"]
    assert "<b>?" not in room.words
    assert "choices" in refusal(room.pupil("Di"), {"type": "say", "to": room.to, "value": "Maybe"})
    removal = re.findall(r'title="Remove" data-action="([^"]+)', room.do(LIST).words)[1]
    room.do(json.loads(removal.replace("&#34;", '"')), UNDO, {"type": "redo"})
    assert re.findall(r"data-votes>(\d+)", room.words) == ["1", "0", "1"]
    assert room.follows("Ben")


def test_each_sample_is_the_students_own_and_its_interval_is_the_textbooks():
    room = Class(None, "sample")
    for name in map(str, range(60)):
        room.hears(name, {"type": "draw sample"})
    study = room.study
    samples = asked.samples(
        Teaching(study, study.fit), study.document.view.question, room.teacher.results.students
    )
    truth, caught = np.polyfit(X, Y, 1)[0], 0
    for row, targets in zip(rows_of(room.teacher.results), samples.targets, strict=True):
        line = stats.linregress(X, targets)
        ends = line.slope + np.array([-1, 1]) * stats.t.ppf(0.975, 28) * line.stderr
        assert [float(cell) for cell in list(row.values())[1:]] == pytest.approx([line.slope, *ends])
        caught += ends[0] <= truth <= ends[1]
    assert len(set(samples.values[:, 1])) == 60
    assert f"<strong>{caught} of 60</strong>" in room.words
    assert len(marks(room.teacher, "missed", "samples", 1)[0]["x"]) == 60 - caught

    shown = marks(room.pupil("7"), "sample")
    assert shown[0]["y"] == pytest.approx(samples.targets[7], abs=0.01)
    del room.pupils["7"]
    room.do(REVEAL | {"value": True})
    assert marks(room.pupil("7"), "sample") == shown
    assert not marks(room.teacher, "truth", "samples")
    assert "catch" not in room.words


def test_a_point_is_marked_and_then_the_truth_is_shown():
    room = Class(None, "predict", revise("at", "45"))
    for name, y in ("Ada", 20), ("Ben", 33), ("Cy", 40):
        room.hears(name, {"type": "grip", "handle": "predicted", "x": 3, "y": y})
    assert marks(room.teacher, "marked")[0]["y"] == [20, 33, 40]
    assert not marks(room.teacher, "lowest")
    (truth,) = marks(room.do(REVEAL, NAMES).teacher, "lowest")
    assert (truth["x"], truth["y"]) == ([45], [pytest.approx(np.polyval(np.polyfit(X, Y, 1), 45))])
    assert ("nearest", "Ben", 33) in leaders(room)


def test_a_predicted_line_starts_from_the_fit_on_show_and_gets_no_score():
    room = Class(None, "predict", revise("point", False))
    (start,), (fit,) = (marks(room.pupil("Ada"), role) for role in ("guess", "curve"))
    assert start["y"][0] == pytest.approx(fit["y"][0], abs=0.01)
    room.hears("Ada", {"type": "grip", "handle": "curve/1", "y": 5})
    assert "lsviz-tally" not in "".join(say(room.pupil("Ada")))
    assert len(marks(room.teacher, "guesses")) == 1


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_can_be_asked_about(name, caplog):
    room = Class(example(name))
    for kind in "guess", "sample", "predict", "measure":
        room.do({"type": "ask class", "value": kind})
        around = json.loads(say(pupil := room.pupil("Ada"))[0])["around"]
        if kind == "measure":
            room.measures("Ada", *(room.study.columns[each][2] for each in room.study.document.pool.columns))
        elif kind == "sample":
            say(pupil, {"type": "draw sample", "to": room.to})
        elif around["levers"]:
            slider = around["levers"][0]["sliders"][0]
            room.hears("Ada", slider["command"] | {"value": slider["high"]})
        else:
            room.hears("Ada", {"type": "grip", "handle": "predicted", "y": 1})
        assert "1 of 1" in room.words, (name, pupil.message)
        assert "1 of 1" in room.do(REVEAL, LIST).words
    assert not caplog.records


def test_the_table_of_results_has_a_row_for_each_student_and_runs_no_formula():
    room = guessed().do({"type": "ask class", "value": "answer"})
    room.hears("=cmd|'/c calc'", {"type": "say", "value": '@SUM(A1), "é"\n+1'})
    rows = rows_of(room.teacher.results)
    assert [row["student"] for row in rows] == [*LINES, "'=cmd|'/c calc'"]
    assert list(rows[-1].values())[1:] == ["", "", "", '\'@SUM(A1), "é" +1']
    assert float(rows[3]["1. Which line fits best? [intercept]"]) == -9
    assert float(rows[3]["1. Which line fits best? [S]"]) == pytest.approx(squares(-9, 1))


def test_results_save_with_the_work_and_share_says_so_but_they_are_in_no_link_or_page():
    room = guessed()
    document, results = room.teacher.document, room.teacher.results
    opened = Class()
    opened.teacher = Player((work := storage.load_work(storage.to_file(document, results)))[0])
    opened.teacher.results = Results().joined(work[1])
    assert opened.do(NAMES).words == room.do(NAMES).words
    assert "nicknames and answers of 4 students. A link does not" in sharing.contents(
        room.study, results=results
    )
    for sent in storage.from_fragment(storage.to_fragment(room.study.document)), parcel(document).document:
        assert b"Ada" not in storage.dumps(sent)
    assert b"Ada" not in storage.to_file(example("Planets"), results)


def test_damaged_results_are_refused_in_words():
    room = guessed()
    file = storage.to_file(room.teacher.document, room.teacher.results)
    with pytest.raises(LsvizError, match="damaged"):
        storage.load_work(file.replace(b'["slope",0.8]', b'["slope",1e308]'))


@pytest.mark.parametrize("number", range(len(LESSONS)))
def test_a_lesson_asks_a_class_something_and_asks_nothing_of_someone_alone(number):
    room = Class()
    room.teacher = alone = Player(points(), starter=True)
    room.do({"type": "learn", "lesson": number})
    assert Learner.audience.fget(alone) is None
    scenes = alone.document.scenes
    assert any(scene.document.view.question for scene in scenes)
    for _ in scenes:
        assert "lsviz-class" not in room.words
        room.do({"type": "step", "by": 1})
    for scene in reversed(scenes):
        view = say(room.pupil("Ada"))[0]
        assert json.loads(view)["type"] == "view"
        assert 'data-answer=\\"closed' not in view
        assert ("lsviz-class" in room.words) == bool(scene.document.view.question)
        room.do({"type": "step", "by": -1})
