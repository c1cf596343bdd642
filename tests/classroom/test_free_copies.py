"""What a student can do with data that they may move, and what the server does about it."""

import json

import pytest
from msgspec.structs import replace

from lsviz.documents.edits import Edits
from tests.classroom.desks import Class, Y, points, refusal, revise, say


def move(row, column="yield"):
    return {"type": "move", "row": row, "to": [{"column": column, "value": 9, "pixel": 1}]}


def free(document=None):
    return Class(document, "answer", revise("free", True))


def test_a_row_that_the_teacher_deleted_stays_out_of_reach():
    room = free(replace(points(), edits=Edits(deleted=frozenset([7])))).hears("Ada", move(0))
    pupil = room.pupil("Ada")
    preview = {"type": "preview", "number": 1, "action": move(7, "dose")}
    sent = [*say(pupil, {"type": "restore"}), *pupil.answer([json.dumps(preview)])]
    assert pupil.stage.study.fit.observed.tolist() == [*Y[:7], *Y[8:]]
    assert json.loads(sent[-1])["frame"] is None
    assert "teacher" in refusal(pupil, {"type": "restore"})
    assert "Restore original" not in sent[0]
    assert "Restore original" in say(pupil, move(0))[0]


@pytest.mark.parametrize("column", ["SECRET cost", "keeper", "no such column"])
def test_a_column_that_is_not_on_the_chart_cannot_be_felt_for(column):
    pupil = free().pupil("Ada")
    for command in move(0, column), {"type": "add", "at": move(0, column)["to"]}:
        assert refusal(pupil, command) == "That is not part of this question."


def test_their_moves_outlast_their_answer_and_the_teachers_zoom():
    room = free().hears("Ada", move(0), {"type": "say", "value": "It tilts"})
    assert room.pupil("Ada").stage.study.fit.observed[0] == 9
    room.do({"type": "zoom", "ranges": {"column/dose/linear": [0, 5]}}, revise("words", "And now?"))
    assert "And now?" in say(pupil := room.pupil("Ada"))[0]
    assert pupil.stage.study.fit.observed[0] == 9
    assert pupil.document.outlook == room.teacher.document.outlook
    assert "And now?" in say(pupil, {"type": "undo"})[0]
    assert pupil.stage.study.fit.observed[0] == Y[0]


def test_refusals_do_not_pile_up():
    pupil = free().pupil("Ada")
    entries = [{"number": n, "command": {"type": "cancel"}, "box": f"box {n}"} for n in range(1, 200)]
    view = json.loads(next(pupil.answer([json.dumps({"type": "commands", "entries": entries})])))
    assert "box 199" in view["refusals"] and len(view["refusals"]) <= 10
