"""A class's rows beside the teacher's own edits and Undo."""

import json

import numpy as np
import pytest

from lsviz.documents import sharing, storage
from lsviz.documents.opening import blank
from lsviz.documents.parcel import parcel
from lsviz.documents.study import study
from lsviz.export.files import FORMATS
from lsviz.lessons import LESSONS
from tests.classroom.desks import Class, X, points, refusal, revise, say

UNDO, REDO = {"type": "undo"}, {"type": "redo"}
PEOPLE = {"Ada": (160, 158), "Ben": (171, 175), "Cy": (183, 181), "Di": (166, 169)}


def measured(*more):
    room = Class(blank(), "measure", revise("columns", "height, span"), *more)
    for name, row in PEOPLE.items() if not more else ():
        room.measures(name, *row)
    return room


def shown(room):
    found = room.study
    return [
        tuple(row)
        for row in np.column_stack([found.columns[name] for name in ("height", "span")])[found.shown]
    ]


def typed(row, column, text):
    return {"type": "type", "cells": [{"row": row, "column": column, "text": text}]}


def test_points_arrive_and_the_fit_is_theirs():
    room = measured()
    assert room.study.fit.values == pytest.approx(np.polyfit(*zip(*PEOPLE.values(), strict=True), 1)[::-1])
    assert not room.study.alterations
    assert not room.follows("Ada")
    assert json.loads(say(room.teacher)[0])["table"]["next"] is None


def test_an_edit_stays_on_its_row_as_others_come_and_go_and_undo_loses_no_row():
    room = measured().do(typed(2, "span", "185"), typed(4, "height", "150"), typed(4, "span", "149"))
    room.measures("Ed", 190, 195).hears("Ada", {"type": "take back", "row": 0}).measures("Ada", 161, 159)
    room.teacher.results = room.teacher.results.without_student("id Ben")
    after = [(183, 185), (166, 169), (150, 149), (190, 195), (161, 159)]
    assert shown(room) == after
    assert room.study.alterations == "1 edited"
    assert shown(room.do(UNDO, UNDO, UNDO)) == [(183, 181), (166, 169), (190, 195), (161, 159)]
    room.measures("Flo", 155, 156)
    assert shown(room.do(REDO, REDO, REDO)) == [*after, (155, 156)]
    room.do({"type": "delete", "rows": [5]}, {"type": "restore"})
    assert shown(room) == [(183, 181), *after[1:], (155, 156)]
    room.do(*[UNDO] * 7)
    assert not room.study.shown.size
    assert len(shown(room.do(REDO, REDO))) == 5


def test_the_rows_stay_when_the_view_asks_something_else_and_in_other_scenes():
    room = measured().do(
        {"type": "keep scene"}, {"type": "ask class", "value": "guess"}, {"type": "keep scene"}
    )
    assert room.follows("Ada")
    room.do({"type": "step", "by": -1}).measures("Ed", 190, 195).do({"type": "step", "by": 1})
    assert not room.teacher.document.set_aside
    say(pupil := room.pupil("Ada"))
    assert pupil.stage.study.fit.n == room.study.fit.n == 5


def test_what_if_compares_with_the_rows_before_the_teachers_change():
    room = measured().do({"type": "what if"}, typed(2, "span", "200")).measures("Ed", 190, 195)
    x, y = np.transpose([*PEOPLE.values(), (190, 195)])
    assert room.study.fit.values[1] == pytest.approx(np.polyfit(x, np.where(x == 183, 200, y), 1)[0])
    assert room.teacher.stage.before.values[1] == pytest.approx(np.polyfit(x, y, 1)[0])


def test_renamed_columns_keep_their_rows():
    room = (
        measured().do({"type": "name columns", "value": "height, reach, foot"}).measures("Ed", 190, 195, 28)
    )
    assert room.study.columns["reach"].tolist() == [158, 175, 181, 169, 195]
    assert np.isnan(room.study.columns["foot"]).sum() == 4


def test_each_team_has_its_curve():
    room = measured(revise("teams", "Red, Blue"))
    assert "team" in refusal(room.pupil("Ada"), {"type": "add row", "to": room.to, "value": ["1", "2"]})
    room.hears("Red", {"type": "join team", "value": "Red"})
    assert storage.from_fragment(storage.to_fragment(room.study.document)).pool.teams == ("Red", "Blue")
    rows = {"Red": [(1, 2), (2, 4.1), (3, 5.8)], "Blue": [(1, 9), (2, 7), (4, 4)]}
    for team, own in rows.items():
        room.hears(team, {"type": "join team", "value": team})
        for row in own:
            room.measures(team, *row)
            assert room.study.fit or team == "Red", room.study.problem
    fit = room.study.fit
    for team, own in rows.items():
        assert fit.values[fit.names.index(f"slope [{team}]")] == pytest.approx(
            np.polyfit(*np.transpose(own), 1)[0]
        )
    assert room.do({"type": "choose group"}).study.fit.values.size == 2


@pytest.mark.parametrize("text", ["1e308", "-1e200", "nan", "inf", "", "tall", "1" * 50, "=1+1"])
def test_what_is_no_measurement_is_refused(text):
    room = measured()
    assert refusal(room.pupil("Ed"), {"type": "add row", "to": room.to, "value": ["170", text]})
    assert len(shown(room)) == 4


@pytest.mark.parametrize("height", [17000, 1e100, -1700])
def test_a_wild_row_waits_off_the_chart_until_the_teacher_lets_it_in(height):
    room = measured().measures("Ed", height, 170)
    assert shown(room) == list(PEOPLE.values())
    assert f"height {height:.8g}" in room.words
    assert json.loads(say(room.do(revise("screened", False)).teacher)[0])["type"] == "view"
    assert shown(room)[-1] == (height, 170)


def test_a_student_has_only_so_many_rows():
    room = measured()
    say(room.pupil("Ed"), *[{"type": "add row", "to": room.to, "value": ["170", "170"]}] * 60)
    assert len(shown(room)) == 44


def test_no_row_or_correction_is_in_a_link_until_the_rows_are_kept_as_a_table():
    room = measured().do(typed(2, "span", "184.5"), {"type": "add pin"}, {"type": "keep scene"})
    document = sharing.shareable(room.study.document)
    for sent in storage.from_fragment(storage.to_fragment(document)), parcel(document).document:
        assert not any(number in storage.dumps(sent) for number in (b"184.5", b"171.0"))
        assert not study(sent).shown.size
    opened = Class()
    work, opened.teacher.results = storage.load_work(
        storage.to_file(room.teacher.document, room.teacher.results)
    )
    opened.teacher.go_to(opened.teacher.history.then(work))
    assert shown(opened) == shown(room)
    sent = storage.from_fragment(storage.to_fragment(room.do({"type": "keep rows"}).teacher.document))
    assert sent.table.columns["span"].tolist() == [158, 175, 184.5, 169]


def test_rows_can_join_a_table_and_every_export_has_them():
    room = Class(points(), "measure").measures("Ada", 31, 25.125).measures("Ben", 32, 20)
    room.do(typed(31, "yield", "26"))
    assert room.study.fit.n == X.size + 2
    assert room.study.alterations == "1 edited"
    files = {ending: kind.make(room.study) for ending, kind in FORMATS.items()}
    assert b"25.125" in files[".csv"]


def test_the_lessons_made_up_people_give_way_to_the_class():
    room = Class(LESSONS[-1].opening())
    assert room.study.fit.n == 12
    for name, row in PEOPLE.items():
        room.measures(name, *row)
    assert study(storage.from_fragment(storage.to_fragment(room.study.document))).fit.n == 12
    for _ in range(3):
        room.do({"type": "step", "by": 1})
        assert room.study.fit.observed.tolist() == [span for _, span in PEOPLE.values()]
        assert not room.study.alterations
