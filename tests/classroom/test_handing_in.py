"""Homework files, as they add up to a class."""

import json
from functools import reduce

from lsviz.documents import storage
from lsviz.documents.asking import asked
from lsviz.documents.asking.results import Results
from lsviz.documents.teaching.teaching import Teaching
from lsviz.live.homework import HomeworkHost
from lsviz.live.work import Work
from lsviz.player.player import Locks
from tests.classroom.desks import Class, say


def homework(kind):
    room = Class(None, kind)
    host = HomeworkHost(None, Work(room.teacher.document, Locks(homework=True), False))

    def hand_in(name, **reply):
        say(host, {"type": "give name", "value": name}, reply | {"to": room.to})
        return storage.load_work(json.loads(host.saved("lsviz"))["text"])[1]

    return room, hand_in


def test_two_students_at_one_computer_are_two_and_a_second_try_replaces_the_first():
    _, hand_in = homework("answer")
    tries = ("Ada", "a draft"), ("Ben", "mine"), ("ada", "better")
    files = [hand_in(name, type="say", value=words) for name, words in tries]
    together = reduce(Results.joined, files, Results())
    (sheet,), names = together.sheets, together.names()
    assert {names[who]: each.text for who, each in sheet.answers.items()} == {"Ada": "better", "Ben": "mine"}


def test_rows_count_once_in_whatever_order_a_students_files_are_opened():
    _, hand_in = homework("measure")
    one, two = (hand_in("Ada", type="add row", value=[each, each]) for each in "12")
    (sheet,) = reduce(Results.joined, [two, one, two], Results()).sheets
    assert [values for _, values in sheet.rows()] == [(1, 1), (2, 2)]


def test_the_teacher_sees_the_sample_that_the_student_drew():
    room, hand_in = homework("sample")
    (sheet,), study = hand_in("Ada", type="draw sample").sheets, room.study
    seen = asked.samples(Teaching(study, study.fit), study.document.view.question, sheet.answers)
    assert [dict(each.figures)["slope"] for each in sheet.answers.values()] == [seen.values[0, 1]]
