import numpy as np
import pytest
from numpy.testing import assert_allclose

from lsviz.charts.board import board
from lsviz.charts.stage import Stage
from lsviz.documents.commands.cells import Add, LeaveOut, Move, Position
from lsviz.documents.document import Document, changed
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.examples import example
from lsviz.session.commands import Undo
from lsviz.session.previews import Preview, Previewer
from lsviz.session.session import Session
from lsviz.spec import Formula, Spec
from tests.session.sending import send

TREES = example("Cherry trees")
GIRTH, HEIGHT, VOLUME = (TREES.table.columns[name] for name in ("girth", "height", "volume"))
SITES = np.array(["north", "south"] * 15 + ["east"], dtype=object)
_WITH_SITES = Document(Table("", {**TREES.table.columns, "site": SITES}, {}), TREES.spec)
GROUPED = LeaveOut(frozenset([30])).apply(changed(_WITH_SITES, "spec.group", "site"))
CURVED = changed(TREES, "spec.model", Formula("a * girth^b * height^c"))
HIDDEN = changed(TREES, "view.layers.hide_fit", True)
CASES = {
    "plane": TREES,
    "groups": GROUPED,
    "curved": CURVED,
    "log": changed(CURVED, "view.log_y", True),
    "guess": changed(HIDDEN, "view.layers.guess", True),
}


def views(document):
    return board(Stage(study(document))).charts[1].panels[:2]


def slopes(rows=slice(None)):
    return np.linalg.lstsq(np.column_stack([np.ones(31), GIRTH, HEIGHT])[rows], VOLUME[rows])[0][1:]


def test_each_side_view_takes_out_the_other_x():
    first, second = views(TREES)
    assert_allclose(first.points.y, VOLUME - slopes()[1] * (HEIGHT - HEIGHT.mean()))
    assert_allclose(second.points.y, VOLUME - slopes()[0] * (GIRTH - GIRTH.mean()))
    assert first.y.title.endswith("adjusted")


def test_a_point_is_adjusted_within_its_group_and_one_of_an_unfitted_group_stays():
    y, south = views(GROUPED)[0].points.y, SITES == "south"
    assert_allclose(y[south], (VOLUME - slopes(south)[1] * (HEIGHT - HEIGHT[:30].mean()))[south])
    assert np.isfinite(y[30])


@pytest.mark.parametrize("name", ["plane", "curved", "log"])
def test_residual_sticks_run_from_the_points_to_the_curve(name):
    for view in views(CASES[name]):
        sticks, curve = (next(m for m in view.marks if m.role == role) for role in ("residual", "curve"))
        assert_allclose(sticks.y, view.points.y)
        assert_allclose(sticks.y2, np.interp(sticks.x, curve.x, curve.y), rtol=1e-3)


@pytest.mark.parametrize("document", [HIDDEN, changed(TREES, "spec.model", Formula("a * girth + height +"))])
def test_without_a_fit_on_show_the_points_are_as_measured(document):
    for view in views(document):
        assert_allclose(view.points.y, VOLUME)
        assert "adjusted" not in view.y.title


@pytest.mark.parametrize("name", CASES)
def test_a_dragged_point_lands_under_the_hand_in_one_step(name):
    session = Session(CASES[name])
    session.view()
    move = Move(27, (Position("height", 70, 0.1), Position("volume", 20, 0.05, "height")))
    frame = Previewer(session).answer(Preview(1, move))["frame"]
    assert frame["places"]["main"][1]["y"][27] == pytest.approx(20, abs=0.05)
    assert {"sheet", "held"} <= {mark.role for mark in frame["marks"]["surface"][0]}
    assert views(send(session, move).document)[1].points.y[27] == pytest.approx(20, abs=0.05)
    assert send(session, Undo()).document == CASES[name]


def test_an_added_point_lands_under_the_hand():
    add = Add((Position("girth", 10, 0.1), Position("volume", 60, 0.05, "girth")))
    assert views(send(Session(TREES), add).document)[0].points.y[31] == pytest.approx(60, abs=0.05)


def test_a_point_that_its_side_view_cannot_move_gets_no_wild_value():
    columns = {"a": np.array([0.0, 3, 6]), "b": np.array([0.0, 1.5, 0]), "y": np.array([1.0, 2, 3])}
    document = Document(Table("", columns, {}), Spec(("a", "b"), "y"))
    for row in range(3):
        for x in (-3.0, 0, 3, 6, 9):
            move = Move(row, (Position("a", x + 0.5, 0.01), Position("y", 4, 0.01, "a")))
            assert abs(send(Session(document), move).document.own_columns()["y"][row]) < 30
