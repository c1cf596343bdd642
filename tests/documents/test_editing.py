import numpy as np
import pytest

from lsviz import LsvizError, limits
from lsviz.documents.commands.cells import Add, Delete, LeaveOut, Move, Paste, Position, Restore
from lsviz.documents.commands.column_roles import with_roles
from lsviz.documents.commands.naming import with_column_names
from lsviz.documents.document import changed
from lsviz.documents.history import History
from lsviz.documents.opening import blank
from lsviz.documents.study import outline, study
from lsviz.documents.table import cell_text
from lsviz.examples import EXAMPLES, example
from lsviz.spec import Options, Uncertainty
from tests.documents.strategies import typing

CARS = example("Stopping distance")


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_is_fitted_well_by_its_model(name):
    fit = study(example(name)).fit
    assert fit.r_squared > 0.6
    assert not fit.solver_notes


def test_a_drag_keeps_only_the_digits_that_a_hand_can_mean():
    moved = Move(0, (Position("distance", 31.41592, pixel=0.3),)).apply(CARS)
    assert study(moved).columns["distance"][0] == 31.4
    assert CARS.table.columns["distance"][0] == 2


def test_a_dragged_date_lands_on_a_day():
    moved = Move(0, (Position("date", 86_400_000 * 7305.4, pixel=6e8),)).apply(example("Carbon dioxide"))
    assert cell_text(study(moved).columns["date"], 0) == "1990-01-01"


def test_typing_the_measured_value_back_is_no_edit():
    edited = typing((0, "distance", "9")).apply(CARS)
    assert study(edited).alterations == "1 edited"
    assert typing((0, "distance", "2.0")).apply(edited) == CARS


def test_an_added_point_takes_the_other_mean_and_its_neighbours_group():
    trees = study(
        Add((Position("girth", 12, 0.1), Position("volume", 30, 0.1))).apply(example("Cherry trees"))
    )
    assert trees.columns["height"][-1] == 76
    point = (Position("conc", 0.8, 0.01), Position("rate", 150, 1))
    assert study(Add(point, like=1).apply(example("Puromycin"))).columns["state"][-1] == "treated"


def test_pasted_cells_step_over_deleted_rows():
    pasted = Paste(0, ("speed", "distance"), "1\t10\n2\t20").apply(Delete(frozenset([1])).apply(CARS))
    assert study(pasted).columns["distance"][:3].tolist() == [10, 10, 20]


def test_restoring_a_blank_start_keeps_what_was_typed():
    typed = Paste(0, ("x", "y"), "1\t2\n2\t4\n3\t7").apply(blank())
    assert Restore().apply(LeaveOut(frozenset([2])).apply(typed)) == typed


def test_too_few_points_are_explained_and_one_more_recovers():
    one = Paste(0, ("x", "y"), "1\t2").apply(blank())
    assert "point" in str(study(one).problem)
    assert study(Paste(1, ("x", "y"), "3\t8").apply(one)).fit.values == pytest.approx([-1, 3])


def test_a_row_that_does_not_exist_is_refused():
    with pytest.raises(LsvizError, match="no row 51"):
        Delete(frozenset([50])).apply(CARS)


def test_choosing_x_as_y_swaps_them():
    spec = with_roles(outline(CARS), y="speed").spec
    assert (spec.x, spec.y) == (("distance",), "speed")


def test_history_is_bounded_in_steps_and_in_cells(monkeypatch):
    history = History(CARS)
    for step in range(limits.UNDO_STEPS + 5):
        history = history.then(changed(CARS, "view.title", str(step)))
    assert len(history.past) == limits.UNDO_STEPS
    assert history.undone().redone() == history

    monkeypatch.setattr(limits, "UNDO_CELLS", 150)
    history = history.then(example("Cherry trees")).then(example("Planets"))
    assert [document.table.name for document in history.past] == ["Cherry trees"]


def test_left_out_rows_are_out_of_the_fit():
    fit = study(LeaveOut(frozenset(range(10))).apply(CARS)).fit
    x, y = (CARS.table.columns[name][10:] for name in ("speed", "distance"))
    assert fit.values == pytest.approx(np.polyfit(x, y, 1)[::-1])


def test_an_uncertainty_stays_with_its_column():
    of_y, of_x = Uncertainty("constant", amount=5), Uncertainty("percent", amount=2)
    trees = changed(example("Cherry trees"), "spec.options.sigma", of_y)
    assert with_roles(outline(trees), x=("girth",)).spec.options.sigma == of_y
    assert with_roles(outline(trees), y="height").spec.options.sigma is None
    cars = changed(CARS, "spec.options", Options(of_y, of_x))
    assert with_roles(outline(cars), y="speed").spec.options == Options(of_x, of_y)


def test_a_blank_table_takes_names_and_more_columns():
    typed = Paste(0, ("x", "y"), "1\t2\n2\t4\n3\t6").apply(blank())
    named = with_column_names(typed, "height (cm), span, age")
    assert study(named).fit.equations("display") == ["span = 2·height (cm)"]
    assert (list(named.table.columns), named.table.units) == (
        ["height (cm)", "span", "age"],
        {"height (cm)": "cm"},
    )
    with pytest.raises(LsvizError, match="different names"):
        with_column_names(typed, "a, a")


@pytest.mark.parametrize(
    ("names", "first_row"),
    [
        ("id, age, height, span", {"id": 1, "height": 150, "span": 148}),
        ("height, span", {"height": 150, "span": 148}),
        ("height, reach, mass", {"height": 150, "reach": 148}),
        ("pupil, height, reach", {"pupil": 1, "height": 150, "reach": 148}),
        ("id, span, height", {"id": 1, "span": 150, "height": 148}),
    ],
)
def test_typed_values_stay_with_their_name_when_a_column_comes_or_goes(names, first_row):
    start = with_column_names(blank(), "id, height, span")
    typed = Paste(0, ("id", "height", "span"), "1\t150\t148\n2\t160\t163").apply(start)
    columns = study(with_column_names(typed, names)).columns
    assert {name: cells[0] for name, cells in columns.items() if not np.isnan(cells[0])} == first_row


def test_new_columns_outlast_another_column_and_stop_a_renaming_that_would_break_them():
    squared = changed(changed(blank(), "shaping.formulas", ("area = y^2",)), "spec.y", "area")
    assert with_column_names(squared, "x, y, z").spec == squared.spec
    with pytest.raises(LsvizError, match="uses the old names"):
        with_column_names(squared, "length, period")
