from msgspec.structs import replace

from lsviz.documents.actions import LeaveOut
from lsviz.documents.document import changed
from lsviz.spec import Polynomial
from lsviz.ui.session import Session
from lsviz.ui.upload import Upload

RUN = "t,d\n1,3\n2,5\n3,8\n4,9\n5,14\n"


def test_a_hidden_fit_stays_hidden_for_the_next_file():
    session = Session()
    session.edit(lambda document: changed(document, "view.layers.hide_fit", True))
    session.open(Upload("run.csv", RUN))
    assert (session.document.table.size, session.document.view.layers.hide_fit) == (5, True)


def test_reading_again_keeps_the_model_and_owns_up_to_dropped_edits():
    session = Session()
    session.open(first := Upload("run.csv", RUN))
    session.edit(
        lambda document: LeaveOut(frozenset([0])).apply(changed(document, "spec.model", Polynomial()))
    )
    session.open(first.again(replace(first.options, last_row=5)))
    assert (session.document.table.size, session.document.spec.model) == (4, Polynomial())
    assert "without your edits" in session.message
    session.undo()
    assert session.upload is first and session.document.edits.left_out == {0}
