import gc
import weakref

import pytest

from lsviz.documents import storage
from lsviz.documents.commands.cells import LeaveOut
from lsviz.documents.commands.filtering import FilterBy, Limit
from lsviz.documents.commands.naming import NameColumns
from lsviz.documents.commands.remodelling import Remodel
from lsviz.documents.commands.scenes import KeepScene, Step
from lsviz.documents.commands.settings import Set
from lsviz.errors import LsvizError
from lsviz.player.learning import Learn, OpenBlank, OpenCells, OpenExample
from lsviz.session.commands import Undo
from lsviz.spec import Polynomial
from lsviz.ui.visits import requests
from lsviz.ui.visits.requests import ReadAgain
from lsviz.ui.visits.upload import Upload
from lsviz.ui.visits.visitor import Visitor
from lsviz.ui.visits.visitors import Visitors
from tests.classroom.desks import Class
from tests.documents.strategies import typing
from tests.session.sending import send

RUN = "t,d\n1,3\n2,5\n3,8\n4,9\n5,14\n"
FIRST_ROW = LeaveOut(frozenset([0]))


def opening(visitor, name, data):
    visitor.arrived = Upload(name, data.encode())
    return send(visitor, requests.Take(name, "data"))


def test_a_hidden_fit_stays_hidden_for_the_next_file():
    document = opening(send(Visitor(), Set("view.layers.hide_fit", True)), "run.csv", RUN).document
    assert (document.table.size, document.view.layers.hide_fit) == (5, True)


def test_a_refused_file_gives_way_to_the_open_one():
    visitor = opening(Visitor(), "run.csv", RUN)
    good = visitor.upload
    for last_row in "543":
        send(visitor, ReadAgain("last_row", last_row), Undo())
    assert opening(visitor, "notes.txt", "nothing here").upload.name == "notes.txt"
    assert send(visitor, Remodel(Polynomial())).upload is good


def test_reading_again_keeps_the_model_and_owns_up_to_dropped_edits():
    visitor = send(opening(Visitor(), "run.csv", RUN), Remodel(Polynomial()), FIRST_ROW)
    first = visitor.upload
    send(visitor, ReadAgain("last_row", "5"))
    assert (visitor.document.table.size, visitor.document.spec.model) == (4, Polynomial())
    assert "without your edits" in visitor.message.text
    assert send(visitor, Undo()).upload is first and visitor.document.edits.left_out == {0}


def test_choices_in_the_preview_overrule_only_what_they_must():
    def columns(*choices):
        table = send(visitor, *(ReadAgain(*choice) for choice in choices)).document.table
        return {name: list(cells) for name, cells in table.columns.items()}

    visitor = opening(Visitor(), "two.csv", "7;3\n1;2\n2;5\n3;7\n\nu;v\n1;9\n2;8\n")
    assert columns(("header_row", 1), ("cells", "B3:A2")) == {"7": [1, 2], "3": [2, 5]}
    assert columns(("cells", "A7:B8")) == {"u": [1, 2], "v": [9, 8]}
    assert columns(("cells", "A1:B3"), ("header_row", 6)) == {"u": [1, 2], "v": [9, 8]}
    columns(("kinds", {"u": "date"}), ("cells", "F1:G3"))
    assert visitor.upload is visitor.unread and visitor.upload.shown.lines[5] == ["u", "v"]
    columns(("cells", "A1:B4"), ("kinds", {"v": "number"}))
    assert visitor.unread is None and visitor.upload.options.kinds == {"u": "date", "v": "number"}


def test_a_filter_outlasts_another_reading_but_not_other_data():
    visitor = send(Visitor(), OpenCells(RUN), FilterBy(("t",)), Limit("filter", "t", "low", "3"))
    assert send(visitor, Remodel(Polynomial()), ReadAgain("last_row", "5")).document.shaping.filters
    document = send(visitor, OpenCells("t,d\n0,1\n1,2\n2,4")).document
    assert (document.shaping.filters, document.spec.model) == ((), Polynomial())


def test_playing_with_the_list_of_lessons_leaves_the_work_alone():
    visitor = send(Visitor(), OpenCells(RUN))
    own, number = visitor.document, visitor.acknowledged
    assert send(visitor, Learn(), FIRST_ROW, Learn(lesson=1), FIRST_ROW, Learn(False)).document is own
    assert not visitor.to_keep(number)["entries"]


def test_the_last_edit_is_kept_though_other_data_open_at_once():
    kept = send(Visitor(), OpenCells(RUN), FIRST_ROW, OpenExample("Planets")).to_keep(0)
    pasted, planets = kept["entries"]
    assert storage.loads(pasted["text"]).edits.left_out == {0} and kept["shown"] == planets["id"]
    assert pasted["name"] == "Pasted data · 5 rows · d against t · Line · 1 left out"
    assert not pasted["spare"] and planets["spare"]


def test_new_names_and_steps_through_scenes_are_one_piece_of_work():
    visitor = send(Visitor(), KeepScene(), OpenBlank(), typing((0, "x", "1")), KeepScene())
    assert len(send(visitor, NameColumns("a, b"), Step(-1), Step(1)).to_keep(0)["entries"]) == 2


def test_a_step_to_a_scene_of_earlier_data_leaves_the_work_on_those_data_alone():
    visitor = send(Visitor(), OpenCells(RUN), KeepScene(), FIRST_ROW, OpenCells("a,b\n1,2\n3,4"), Step(1))
    first, second = (storage.loads(each["text"]) for each in visitor.to_keep(0)["entries"])
    assert first.edits.left_out == {0} and "a" in second.set_aside[0].table.columns


def test_a_replay_reaches_the_tables_that_it_opens_itself_and_owns_up_to_a_lost_undo():
    old, new = (send(Visitor(), requests.Resume(None, requests.Place(table="1"))) for _ in range(2))
    aim = send(old, OpenCells(RUN)).aim
    assert send(send(new, OpenCells(RUN)), FIRST_ROW, aim=aim).document.edits.left_out == {0}
    assert "restarted" in send(new, Undo(), Undo(), Undo()).message.text


def test_a_lessons_controls_do_not_reach_the_work():
    visitor = send(Visitor(), Learn(lesson=1))
    send(visitor, Learn(False), Set("spec.options.loss", "absolute"), aim=visitor.aim)
    assert visitor.document.spec.options.loss == "squares"


def test_a_new_session_carries_on_from_what_was_kept():
    old = send(Visitor(), OpenCells(RUN), Learn(lesson=2), Step(1))
    kept = old.to_keep(0)
    work = requests.Kept(kept["shown"], kept["entries"][0]["text"], own=True)
    new = send(send(Visitor(), requests.Resume(work, kept["place"])), FIRST_ROW, aim=old.aim)
    assert (new.lesson, new.document.scene, new.document.edits.left_out) == (2, 1, {0})
    assert send(new, Learn(False), Undo()).document.table.size == 5 and not new.document.edits.left_out


def test_a_departed_visitors_data_go_on_time_and_a_present_ones_stay():
    visitors = Visitors()
    gone, here = visitors.admit(), visitors.admit()
    here.line, token = object(), gone.token
    opening(gone.visitor, "run.csv", RUN).view()
    table = weakref.ref(gone.visitor.document.table)
    visitors.leave(gone)
    visitors.drop_departed(120)
    assert visitors.get(token) is gone
    visitors.drop_departed(0)
    del gone
    gc.collect()
    assert table() is None and visitors.get(token) is None and visitors.get(here.token)


def test_a_full_server_refuses_politely_and_lets_the_departed_go_first():
    visitors, large = Visitors(), "x,y\n" + "1,2\n3,5\n" * 50_000
    first, second = visitors.admit(), visitors.admit()
    first.line = second.line = object()
    opening(first.visitor, "large.csv", large)
    visitors.most_bytes = visitors.bytes_held() + 10**6
    before = second.visitor.document
    assert "no room" in opening(second.visitor, "large.csv", large).message.text
    assert second.visitor.document is before
    with pytest.raises(LsvizError, match="--memory"):
        visitors.make_room(2 * 10**6)
    first.line, first.left_at = None, first.left_at - 60
    assert opening(second.visitor, "large.csv", large).document.table.size == 100_000


def test_edits_outlast_another_reading_of_the_same_rows_and_no_other():
    visitor = opening(Visitor(), "run.csv", "x,y\n1,2\n2,4\n3,7\n4,9\n")
    edits = send(visitor, typing((0, "y", "3"))).document.edits
    assert send(visitor, ReadAgain("keep_codes", True)).document.edits == edits
    assert not visitor.message.text
    assert not send(visitor, ReadAgain("cells", "A1:B4")).document.edits.cells
    assert "Undo brings them back" in visitor.message.text


@pytest.mark.parametrize("is_shared", [True, False])
def test_a_class_in_the_starting_file_is_only_for_someone_at_this_computer(is_shared):
    teacher = Class(None, "answer").hears("Ada", {"type": "say", "value": "It tilts"}).teacher
    visitors = Visitors()
    visitors.opening = Upload("class.lsviz", storage.dumps(teacher.document, teacher.results))
    visit = visitors.admit()
    assert not visit.visitor.results
    visit.greet(is_shared)
    assert list(visit.visitor.results.names().values()) == ([] if is_shared else ["Ada"])
    assert visit.visitor.document.view.question == teacher.document.view.question
