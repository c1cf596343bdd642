"""A class with no sockets: the teacher's session, its room, and what each side's browser would keep."""

import json
import secrets
from concurrent.futures import Future
from functools import partial

import msgspec
import pytest

from lsviz import limits
from lsviz.classroom.room import TurnedAway
from lsviz.classroom.room_keys import code_of
from lsviz.classroom.room_seat import Knock
from lsviz.documents import sharing, storage
from lsviz.errors import LsvizError
from lsviz.examples import EXAMPLES, FIRST
from lsviz.session import conversation, fits
from lsviz.session.commands import Numbered
from lsviz.session.jobs import Pending
from lsviz.ui.visits import workers
from lsviz.ui.visits.classes import CLASSES
from lsviz.ui.visits.visitors import Visitors
from tests.classroom.desks import REVEAL, guess, revise
from tests.classroom.scripted import question_in

KEY = "a key that a teacher's browser made"
START = {"type": "start class", "key": KEY}
ASK, KEEP = {"type": "ask class", "value": "answer"}, {"type": "keep scene"}
TWO_QUESTIONS = (ASK, KEEP, {"type": "ask afresh"}, KEEP, {"type": "step", "by": -1})
GUESS = ASK | {"value": "guess"}
GROWTH = {"type": "open cells", "value": "hours\tcells\n1\t2\n2\t4.2\n3\t7.9\n4\t16.5\n5\t31\n6\t65"}
MARKS = {"type": "open cells", "value": "hours\tmark\n1\t4711\n2\t5\n3\t7"}


@pytest.fixture(autouse=True)
def no_classes(monkeypatch):
    monkeypatch.setattr(CLASSES, "_rooms", {})
    monkeypatch.setattr(CLASSES, "serve", lambda room, port: None)


def do(teacher, *commands):
    for command in commands:
        teacher.dispatch([Numbered(teacher.acknowledged + 1, command)])
        teacher.view()
    return teacher


def teaching(*commands, visitors=None):
    return do((visitors or Visitors()).admit().visitor, *commands)


def rule(name, value=True):
    return {"type": "set rule", "rule": name, "value": value}


def resumed(kept, is_restart=True, seconds_ago=0):
    """In a new session, from what the browser had."""
    if is_restart:
        CLASSES._rooms.clear()
    entry = next((each for each in kept["entries"] if each["id"] == kept["shown"]), None)
    work = entry and {"id": entry["id"], "text": entry["text"], "own": True}
    place = msgspec.to_builtins(kept["place"]) if is_restart else {}
    taught = {"text": kept["class"]["text"], "seconds_ago": seconds_ago}
    return teaching({"type": "resume", "work": work, "place": place, "taught": taught})


def said(teacher):
    return [sorted(answer.text for answer in sheet.answers.values()) for sheet in teacher.results.sheets]


class Phone:
    def __init__(self, teacher=None):
        self.knock, self.count, self.unsent = Knock(secrets.token_hex()), 0, []
        if teacher:
            self.join(teacher)

    def join(self, teacher):
        self.seat = teacher.room.admit(self.knock)
        self.seat.greet()
        self._hear(self.seat.serve(self.unsent, False, False))
        return self._hear(self.seat.serve([], False, True))

    def offline(self, **command):
        self.count += 1
        self.unsent.append(Numbered(self.count, command))
        return self

    def do(self, **command):
        return self._hear(self.offline(**command).seat.serve(self.unsent, True, False))

    def say(self, text):
        return self._hear(self.say_offline(text).seat.serve(self.unsent, True, False))

    def say_offline(self, text):
        return self.offline(type="say", to=self.question, value=text)

    def catch_up(self):
        return self._hear(self.seat.serve(None, True, True))

    def _hear(self, replies):
        for reply in map(json.loads, replies):
            if reply["type"] == "view":
                self.view, self.question = reply, question_in(reply)
            elif reply["type"] == "receipt":
                self.knock = Knock(self.knock.secret, reply["receipt"], reply["heard"])
                self.unsent = [each for each in self.unsent if each.number > reply["heard"]]
        return self


def test_a_code_is_found_however_it_is_typed_and_uses_all_its_letters():
    code = teaching(START).room.code
    assert CLASSES.get(code.upper().replace("-", " ")) and not CLASSES.get(code[:-1])
    codes = [code_of(str(n)).replace("-", "") for n in range(500)]
    assert [len(set(letters)) for letters in zip(*codes, strict=True)] == [20] * 10


def test_answers_reach_the_teacher_as_news_and_are_no_part_of_undo():
    teacher = teaching(ASK, START, {"type": "set", "path": "view.title", "value": "Cars"})
    assert not teacher.has_news
    Phone(teacher).say("It rises")
    assert teacher.has_news
    do(teacher, {"type": "undo"})
    assert said(teacher) == [["It rises"]] and not teacher.has_news


def test_an_answer_given_offline_goes_to_the_question_that_was_on_show():
    teacher = teaching(*TWO_QUESTIONS, START)
    phone = Phone(teacher).say_offline("first")
    do(teacher, {"type": "step", "by": 1})
    phone.join(teacher).say("second")
    assert said(teacher) == [["first"], ["second"]] and len(teacher.results.students) == 1


def test_a_restart_loses_nothing_that_came_after_the_last_keep():
    teacher = teaching(*TWO_QUESTIONS, START)
    early, asleep = Phone(teacher).say("kept"), Phone(teacher)
    do(teacher, {"type": "step", "by": 1}, rule("door_closed"))
    kept = teacher.to_keep(0)
    do(teacher, rule("door_closed", False))
    late = Phone(teacher).do(type="nickname", value="Ada").say("late")
    early.catch_up().say("not kept")
    asleep.say_offline("unsent")

    again = resumed(kept)
    assert again.room.code == teacher.room.code and said(again) == [["kept"]]
    for phone in (early, late, asleep):
        phone.join(again)
    assert said(again) == [["kept", "unsent"], ["late", "not kept"]]
    assert list(again.results.names().values()) == ["Student 1", "Student 2", "Ada"]
    with pytest.raises(TurnedAway, match="door is closed"):
        Phone(again)


def test_an_unsent_answer_is_never_filed_under_another_question():
    teacher = teaching(ASK, START)
    phone = Phone(teacher).say_offline("about the first")
    again = resumed(do(teacher, {"type": "ask afresh"}).to_keep(0))
    assert "moved on" in phone.join(again).view["message"]["text"]
    assert said(again) == []


def test_a_receipt_does_not_bring_back_what_the_teacher_removed():
    teacher = teaching(ASK, START)
    rude, gone = Phone(teacher).say("rude"), Phone(teacher).say("ruder")
    question = teacher.document.view.question.id
    do(teacher, {"type": "remove answer", "question": question, "student": rude.seat.student_id})
    do(teacher, {"type": "remove student", "student": gone.seat.student_id})
    gone.say("in flight")
    again = resumed(teacher.to_keep(0))
    rude.join(again)
    with pytest.raises(TurnedAway, match="removed"):
        gone.join(again)
    assert said(again) == [[]] and len(again.results.students) == 1


def test_nobody_can_pose_as_another_or_forge_a_way_past_the_door():
    teacher = teaching(ASK, START)
    honest = Phone(teacher).say("mine")
    do(teacher, rule("door_closed"))
    receipt = honest.knock.receipt
    for knock in (Knock(honest.seat.student_id, receipt), Knock("x" * 20, "é " + receipt.partition(" ")[2])):
        with pytest.raises(TurnedAway, match="door is closed"):
            teacher.room.admit(knock)
    assert honest.join(teacher) and said(teacher) == [["mine"]]


def test_other_work_is_not_shown_until_the_teacher_says_so():
    teacher = teaching(MARKS, {"type": "learn", "lesson": 0}, START)
    phone = Phone(teacher)
    do(teacher, {"type": "learn", "value": False})
    assert teacher.is_private and "4711" not in json.dumps(phone.catch_up().view)
    again = resumed(teacher.to_keep(0))
    with pytest.raises(TurnedAway, match="Waiting"):
        phone.join(again)
    do(again, {"type": "show to class"})
    assert "4711" in json.dumps(phone.join(again).view)


def test_results_go_with_the_work_but_no_secret_does_and_a_link_has_neither():
    teacher = teaching(ASK, START)
    teacher.to_keep(0)
    phone = Phone(teacher).say("It rises")
    (entry,) = teacher.to_keep(teacher.acknowledged)["entries"]
    assert not teacher.to_keep(teacher.acknowledged)["entries"]
    assert said(teaching({"type": "open kept", "work": {"id": "", "text": entry["text"]}})) == [["It rises"]]
    assert not any(secret in entry["text"] for secret in (KEY, teacher.room.code, phone.knock.secret))
    link = storage.to_fragment(sharing.shareable(teacher.document))
    assert not teaching({"type": "open link", "text": link}).results


def test_a_new_tab_takes_up_the_class_only_when_its_own_tab_has_gone():
    teacher = teaching({"type": "learn", "lesson": 2}, ASK, START)
    kept, phone = teacher.to_keep(0), Phone(teacher).say("after the last keep")
    teacher.is_connected = True
    assert resumed(kept, is_restart=False).room is None and teacher.room
    teacher.is_connected = False
    second = resumed(kept, is_restart=False)
    assert second.room is phone.seat.room and teacher.room is None
    assert second.lesson == 2 and said(second) == [["after the last keep"]]


def test_an_ended_class_stays_ended_and_the_next_can_start_without_its_answers():
    teacher = teaching(ASK, START)
    phone, code = Phone(teacher).say("period 1"), teacher.room.code
    again = resumed(do(teacher, {"type": "end class"}).to_keep(0))
    assert not (again.room or CLASSES.get(code)) and said(again) == [["period 1"]]
    do(again, START | {"key": KEY.upper()})
    Phone(again).say("period 2")
    assert again.earlier_students == {phone.seat.student_id}
    assert said(do(again, {"type": "clear results"})) == [["period 2"]]


def test_a_pause_holds_for_a_student_who_has_not_caught_up():
    teacher = teaching(ASK, START)
    phone = Phone(teacher)
    do(teacher, rule("paused"))
    phone.say("too late")
    do(teacher, rule("paused", False))
    assert said(teacher) == []
    phone.say("now")
    assert said(teacher) == [["now"]]


def test_names_are_hidden_until_the_teacher_shows_them():
    teacher = teaching(ASK, START)
    Phone(teacher).do(type="nickname", value="<b>Ada</b>").say("It rises")
    assert "Ada" not in teacher.view()["frame"]["regions"]["layers"]
    assert "&lt;b&gt;Ada" in do(teacher, rule("names_shown")).view()["frame"]["regions"]["layers"]
    do(teacher, {"type": "show answers", "how": "named", "value": False})
    assert "Ada" not in teacher.view()["frame"]["regions"]["layers"]


def test_yesterdays_class_comes_back_closed_and_can_be_reopened():
    teacher = teaching({"type": "learn", "lesson": 2}, ASK, START)
    phone = Phone(teacher).say("yesterday")
    again = resumed(teacher.to_keep(0), seconds_ago=86_400)
    assert again.room is None and said(again) == [["yesterday"]]
    phone.join(do(again, {"type": "reopen class"}))
    assert CLASSES.get(teacher.room.code) is again.room and not again.earlier_students


def test_a_class_has_limits_and_outlasts_its_teacher_for_a_time(monkeypatch):
    visitors = Visitors()
    teacher = teaching(START, visitors=visitors)
    room, before = teacher.room, visitors.bytes_held()
    Phone(teacher)
    visitors.most_bytes = visitors.bytes_held()
    assert visitors.most_bytes > before
    with pytest.raises(LsvizError, match="no room"):
        room.admit(Phone().knock, lambda: visitors.make_room_for_student(room))
    monkeypatch.setattr(limits, "STUDENTS", 1)
    with pytest.raises(TurnedAway, match="full"):
        Phone(teacher)
    visitors.drop_departed(0)
    assert CLASSES.get(room.code)
    monkeypatch.setattr(limits, "CLASS_SECONDS", 0)
    visitors.drop_departed(0)
    assert not CLASSES.get(room.code)


def test_at_their_own_pace_students_keep_their_scene_through_a_restart():
    teacher = teaching(*TWO_QUESTIONS, START, rule("own_pace"))
    behind, ahead = Phone(teacher), Phone(teacher).do(type="step", by=1)
    again = resumed(teacher.to_keep(0))
    behind.join(again).say("first")
    ahead.join(again).say("second")
    assert said(again) == [["first"], ["second"]]


def test_an_example_does_not_bring_the_scenes_of_private_work_along():
    teacher = teaching(START, rule("own_pace"))
    phone = Phone(teacher)
    do(teacher, MARKS, KEEP, {"type": "open example", "value": list(EXAMPLES)[1]})
    assert "4711" not in json.dumps(phone.catch_up().view)
    teacher = teaching(MARKS, KEEP, START | {"key": KEY * 2}, {"type": "open example", "value": FIRST})
    assert not teacher.is_private


def test_a_reopened_class_has_its_port_and_is_not_shown_what_was_opened_since(monkeypatch):
    taken = {8601}
    monkeypatch.setattr(CLASSES, "serve", lambda room, port: port or min({8601, 8602} - taken))
    teacher = teaching(ASK)
    teacher.may_open_port = True
    phone = Phone(do(teacher, START))
    taken.clear()
    do(teacher, {"type": "end class"}, MARKS, {"type": "reopen class"})
    assert CLASSES.port(teacher.room) == 8602
    with pytest.raises(TurnedAway, match="Waiting"):
        phone.join(teacher)
    again = resumed(do(teacher, {"type": "end class"}).to_keep(0))
    again.may_open_port = True
    assert CLASSES.port(do(again, {"type": "reopen class"}).room) == 8602


def test_a_student_cannot_name_a_scene_that_the_class_has_not_reached():
    teacher = teaching(ASK, KEEP, GUESS, revise("words", "SECRET"), KEEP, {"type": "step", "by": -1}, START)
    knock = Phone(teacher).knock
    teacher = do(resumed(teacher.to_keep(0)), START)
    assert '"scene":0' in knock.receipt
    seat = teacher.room.admit(Knock(knock.secret, knock.receipt.replace('"scene":0', '"scene":1')))
    assert "SECRET" not in "".join(seat.serve([Numbered(1, guess(1, 1)[0])], False, False))
    assert not teacher.results.sheets


def test_the_reveal_closes_guesses_for_a_student_who_keeps_a_finger_down():
    teacher = teaching(GUESS, START)
    phone = Phone(teacher).do(**guess(1, 1)[1])
    before = teacher.results
    do(teacher, REVEAL)
    assert "closed" in phone.do(**guess(2, 2)[1]).view["message"]["text"]
    assert teacher.results == before
    do(teacher, {"type": "ask afresh"})
    phone.catch_up().do(**guess(2, 2)[1])
    assert len(teacher.results.sheets) == 2


def test_a_scene_that_asks_for_a_guess_hides_the_fit_though_the_view_had_hidden_it_already():
    teacher = teaching(KEEP, REVEAL | {"value": True}, GUESS | {"in_scene": True}, START, rule("own_pace"))
    assert "R²" not in json.dumps(Phone(teacher).view, ensure_ascii=False)


def measured(teacher, *rows):
    phone = Phone(teacher)
    for row in rows:
        phone.do(type="add row", to=phone.question, value=row.split())
    return do(teacher, {"type": "cancel"}).stage.study.fit.observed.tolist()


def test_a_correction_of_one_class_is_not_laid_on_the_rows_of_another():
    teacher = teaching({"type": "open blank"}, {"type": "ask class", "value": "measure"}, START)
    unused = {"type": "open kept", "work": {"id": "", "text": storage.dumps(teacher.document).decode()}}
    measured(teacher, "1 10", "2 20", "3 30")
    do(teacher, {"type": "type", "cells": [{"row": 1, "column": "y", "text": "21"}]})
    do(teacher, {"type": "delete", "rows": [0]}, {"type": "end class"})
    saved = unused | {"work": {"id": "", "text": storage.dumps(teacher.document, teacher.results).decode()}}
    assert do(teacher, saved).stage.study.fit.observed.tolist() == [21, 30]
    assert not do(teacher, {"type": "clear results"}).results.students
    assert measured(do(teacher, START | {"key": KEY * 2}), "1 5", "2 6", "3 8") == [5, 6, 8]

    other = teaching(unused, START | {"key": KEY * 3})
    measured(other, "1 5", "2 6", "3 8")
    assert do(other, saved).stage.study.fit.observed.tolist() == [5, 6, 8, 10, 20, 30]
    assert "corrections" in other.message.text


class Search:
    """In place of a worker. It ends when the test says so."""

    queued, share_done = False, 0.0

    def __init__(self, function, *args, **named):
        self.future, self._work = Future(), partial(function, *args, **named)
        self.cancel = self.future.cancel

    def finish(self):
        self.future.set_result(self._work())


def once_found(work):
    """What it gives, and how many searches it waited for."""
    for searches in range(10):
        try:
            return work(), searches
        except Pending as pending:
            pending.job.finish()
    raise AssertionError("It never stops searching.")


def test_a_students_search_runs_in_a_worker_and_the_teachers_are_not_made_again(monkeypatch):
    monkeypatch.setattr(workers, "start", Search)
    teacher = teaching(GROWTH, ASK, revise("free", True), START)
    curve = {"type": "remodel", "value": {"type": "formula", "text": "a*exp(b*hours)"}}
    for command in curve, {"type": "add pin"}, {"type": "leave out", "rows": [5]}:
        once_found(partial(conversation.view_after, teacher, [Numbered(teacher.acknowledged + 1, command)]))
    assert teacher.stage.pinned and not teacher.stage.fit.is_linear
    phone = Phone(teacher).offline(type="leave out", rows=[0]).say_offline("It bends")
    with pytest.raises(Pending):
        phone.seat.serve(phone.unsent, True, False)
    Phone(teacher).say("Meanwhile")
    assert once_found(partial(phone.seat.serve, phone.unsent, True, False))[1] == 1
    assert said(teacher) == [["It bends", "Meanwhile"]] and phone.seat.stage.fit.n == 4


def test_the_models_that_fan_out_are_found_once_for_the_whole_class(monkeypatch):
    asked = []
    monkeypatch.setattr(workers, "start", Search)
    monkeypatch.setattr(fits, "equally_good", lambda fit: asked.append(fit) or ())
    teacher = teaching(ASK, START)
    extend = Numbered(teacher.acknowledged + 1, {"type": "set", "path": "view.extend", "value": 1})
    once_found(partial(conversation.view_after, teacher, [extend]))
    Phone(teacher).say("one").say("two")
    assert len(asked) == 1
