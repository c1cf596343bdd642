import pytest

from lsviz.documents import storage
from lsviz.documents.commands.cells import LeaveOut
from lsviz.documents.commands.column_roles import ChooseY
from lsviz.documents.commands.looking import Turn, Zoom
from lsviz.documents.commands.remodelling import Remodel
from lsviz.documents.commands.scenes import KeepScene, Step
from lsviz.documents.outlook import Angle
from lsviz.examples import example
from lsviz.player.learning import OpenCells, OpenExample
from lsviz.session.commands import Present, Redo, Undo
from lsviz.session.session import Session
from lsviz.spec import Polynomial
from lsviz.ui.visits.visitor import Visitor
from tests.session.sending import send

TREES = example("Cherry trees")
TURN, EDIT = Turn("surface", Angle(70, 40)), LeaveOut(frozenset([0]))
ZOOM = Zoom({"column/girth/linear": (10, 12)})


def on_show(session):
    """The angle, and whether the first x is zoomed."""
    view = session.view()
    return view["frame"]["scenes"]["surface"]["angle"], session.stage.layouts["surface"].axes[0].range == (
        10,
        12,
    )


@pytest.mark.parametrize("then", [[EDIT], [Remodel(Polynomial(2))], [Undo()], [Undo(), Redo()], [Present(2)]])
def test_the_angle_and_the_zoom_outlast(then):
    assert on_show(send(Session(TREES), EDIT, TURN, ZOOM, *then)) == (TURN.to, True)


def test_another_y_keeps_the_angle_and_starts_unzoomed():
    session = send(Session(TREES), TURN, ZOOM, ChooseY("height"))
    assert (session.document.outlook.angle_of("surface"), session.view()["zoomed"]) == (TURN.to, False)


def test_looking_is_no_step_of_undo_and_leaves_redo():
    session = send(Session(TREES), EDIT, Undo(), TURN, ZOOM)
    assert not session.can_undo and send(session, Redo()).document.edits.left_out == {0}


def test_each_scene_has_its_own_outlook_in_a_file_and_in_a_link():
    talk = send(Session(TREES), KeepScene(), TURN, ZOOM, KeepScene()).document
    for again in (storage.loads(storage.dumps(talk)), storage.from_fragment(storage.to_fragment(talk))):
        session = Session(again)
        assert on_show(session) == (TURN.to, True)
        assert on_show(send(session, Step(-1))) == (Angle(), False)
        assert on_show(send(session, Undo())) == (TURN.to, True)


def test_a_scene_that_was_only_looked_at_is_no_unsaved_view():
    session = send(Session(TREES), KeepScene(), EDIT, KeepScene(), TURN, ZOOM, Step(-1))
    assert not session.document.set_aside


def test_looking_is_kept_with_work_but_is_not_work():
    visitor = send(Visitor(), OpenExample("Cherry trees"))
    opened = visitor.acknowledged
    assert not send(visitor, TURN).to_keep(opened)["entries"]
    assert not send(Visitor(), ZOOM).to_keep(0)["entries"]
    edited = send(visitor, OpenCells("a,b,y\n1,2,3\n2,1,4\n3,5,9\n4,4,7"), EDIT).acknowledged
    (entry,) = send(visitor, TURN).to_keep(edited)["entries"]
    assert storage.loads(entry["text"]).outlook.angle_of("surface") == TURN.to
