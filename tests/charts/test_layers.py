"""The teaching layers on the board, and the grips that move them."""

import re

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose

from lsviz.charts.axes import Framing
from lsviz.charts.board import board
from lsviz.charts.html import findings
from lsviz.charts.parts import Chart
from lsviz.charts.stage import Stage
from lsviz.documents import storage
from lsviz.documents.commands.cells import Move, Paste, Position, Restore
from lsviz.documents.commands.grips import Grip, occasion
from lsviz.documents.commands.settings import ClearLayers
from lsviz.documents.document import Document, changed
from lsviz.documents.opening import blank
from lsviz.documents.shaping import HoldBack
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.documents.teaching.layers import Landscape, Layers, Sampling
from lsviz.documents.teaching.teaching import Teaching
from lsviz.examples import EXAMPLES, example
from lsviz.export.rows import changes
from lsviz.session import wire
from lsviz.spec import Constraint, Formula, Line, Options, Polynomial, Spec, Spline, Uncertainty

CARS = example("Stopping distance")
SPEED, DISTANCE = CARS.table.columns.values()
EVERYTHING = Layers(
    guess=True,
    squares=True,
    flat=True,
    landscape=Landscape(on=True, method="levenberg-marquardt", step=3),
    parts=True,
    sampling=Sampling(on=True, drawn=5),
    degrees=True,
)


def points(x, y, model=None):
    columns = {"x": np.array(x, dtype=float), "y": np.array(y, dtype=float)}
    return Document(Table("points", columns, {}), Spec(("x",), "y", model or Line()))


def cars(**fields):
    return replace(CARS, spec=replace(CARS.spec, **fields))


def layered(document=CARS, **layers):
    return changed(document, "view.layers", Layers(**layers))


def drawn(document):
    return board(Stage(study(document)))


def marks(shown, role, chart="main"):
    (found,) = (each for each in shown.charts if each.name == chart)
    return [mark for panel in found.panels for mark in panel.marks if mark.role == role]


def words(shown):
    return re.sub("<[^>]+>", " ", shown.regions["layers"]).replace("&#39;", "'")


def guess(document):
    now = study(document)
    return Teaching(now, now.fit).guess


def gripped(document, *grips):
    for grip in grips:
        document = grip.apply(study(document))
    return document


CASES = {name: example(name) for name in EXAMPLES} | {
    "weights": cars(options=Options(sigma=Uncertainty("percent"))),
    "errors in x": cars(options=Options(sigma=Uncertainty("constant"), sigma_x=Uncertainty("constant"))),
    "absolute": cars(options=Options(loss="absolute")),
    "Huber": cars(options=Options(loss="huber")),
    "ridge": cars(model=Polynomial(3), options=Options(ridge=1.0)),
    "log y": cars(options=Options(log_y=True)),
    "perpendicular spline": cars(model=Spline(), options=Options(loss="perpendicular")),
    "perpendicular dates": changed(
        example("Carbon dioxide"), "spec", Spec(("date",), "CO2", options=Options(loss="perpendicular"))
    ),
    "one parameter": cars(model=Line(intercept=False)),
    "all fixed": cars(constraints=(Constraint("intercept", fixed=0.0), Constraint("slope", fixed=3.0))),
    "runaway": cars(model=Formula("y = a - exp(b)*x")),
    "undetermined": cars(model=Formula("y = a + b + c*x")),
    "test set": changed(cars(model=Polynomial()), "shaping.hold_back", HoldBack()),
    "three x": changed(example("Penguins"), "spec", Spec(("flipper", "bill length", "bill depth"), "mass")),
    "text x": changed(example("Penguins"), "spec", Spec(("flipper", "species"), "mass")),
    "only text x": changed(example("Penguins"), "spec", Spec(("species",), "mass")),
    "two points": points([1, 2], [3, 5]),
    "one point": points([1], [3], Polynomial(0)),
    "level": points([1, 2, 3], [7, 7, 7]),
    "zero": points([1, 2, 3], [0, 0, 0], Formula("y = a*exp(b*x)")),
    "huge": points([1e100, 2e100, 4e100], [1e120, 3e120, 2e120]),
    "many": points(np.arange(5_000), np.sin(np.arange(5_000))),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", CASES)
def test_every_layer_draws_or_explains_itself_for_any_model(name):
    now = study(CASES[name])
    assert now.fit, now.problem
    wild = [
        Grip(f"parameter/{now.fit.names[-1]}", 1e300),
        Grip("landscape", -1e9, 1e9),
        Grip("curve/0", y=1e9),
    ]
    for layers in (
        EVERYTHING,
        replace(EVERYTHING, hide_fit=True),
        replace(EVERYTHING, landscape=Landscape(on=True, surface=True, method="gauss-newton", step=9)),
    ):
        plain = now.showing(changed(now.document, "view.layers", layers))
        for document in (plain.document, *(grip.apply(plain) for grip in wild)):
            shown = board(stage := Stage(now.showing(document)))
            assert "your guess" in words(shown)
            assert not re.search(r"\b(nan|inf)\b", words(shown))
            assert wire.encode(
                [*(wire.plot(chart, stage) for chart in shown.charts), wire.frame(shown, stage)]
            )
            for panel in (p for chart in shown.charts if isinstance(chart, Chart) for p in chart.panels):
                assert np.isfinite([panel.x.range, panel.y.range]).all()


def test_with_the_layers_off_nothing_is_added():
    shown = drawn(CARS)
    assert "layers" not in shown.regions
    assert [chart.name for chart in shown.charts] == ["main"]


def test_a_handle_moves_the_line_there_and_leaves_the_other_end():
    document = gripped(layered(guess=True), Grip("curve/0", y=10), Grip("curve/1", y=90))
    left, right = marks(drawn(document), "handle")
    assert_allclose([left.y[0], right.y[0]], [10, 90])
    assert_allclose(guess(document), np.polyfit([left.x[0], right.x[0]], [10, 90], 1)[::-1])


def test_a_handle_moves_only_its_own_groups_line():
    document = layered(example("Penguins"), guess=True)
    moved = ~np.isclose(guess(gripped(document, Grip("curve/2", y=3000))), guess(document), atol=1e-4)
    assert np.array(study(document).fit.names)[moved].tolist() == ["intercept [Gentoo]", "slope [Gentoo]"]


def test_the_landscape_and_the_guess_move_each_other():
    document = gripped(layered(guess=True, landscape=Landscape(on=True)), Grip("landscape", -10, 3))
    shown = drawn(document)
    (line,) = marks(shown, "guess")
    assert_allclose(line.y, -10 + 3 * line.x, atol=0.02)
    assert f"{np.sum((DISTANCE + 10 - 3 * SPEED) ** 2):,.0f}" in words(shown)
    (dot,) = marks(drawn(gripped(document, Grip("parameter/slope", 2))), "handle", "landscape")
    assert (dot.x[0], dot.y[0]) == (-10, 2)


def test_a_guess_is_dropped_with_its_model_and_survives_a_file():
    document = gripped(layered(guess=True), Grip("parameter/intercept", 5))
    assert guess(storage.loads(storage.dumps(document)))[0] == 5
    assert guess(changed(document, "spec.model", Polynomial()))[0] == 40


@pytest.mark.parametrize("handle", ["curve/9", "curve/-1", "curve/x", "parameter/other", "nothing"])
def test_a_grip_on_nothing_changes_nothing(handle):
    document = layered(guess=True)
    assert gripped(document, Grip(handle, 1, 1)) == document


def test_squares_stand_on_the_residuals_and_r_squared_is_the_share_removed():
    shown = drawn(layered(squares=True, flat=True))
    flat, best = (np.abs(mark.y - mark.y2) for mark in marks(shown, "squares"))
    assert_allclose(flat, np.abs(DISTANCE - DISTANCE.mean()), atol=0.01)
    assert_allclose(best, np.abs(DISTANCE - np.polyval(np.polyfit(SPEED, DISTANCE, 1), SPEED)), atol=0.01)
    assert f"removes {np.corrcoef(SPEED, DISTANCE)[0, 1] ** 2:.1%}" in words(shown)


def test_perpendicular_misses_stand_at_right_angles_to_the_line():
    document = layered(changed(CARS, "spec.options.loss", "perpendicular"), squares=True)
    (mark,) = marks(drawn(document), "miss")
    slope = study(document).fit.values[1]
    assert_allclose((mark.x2 - mark.x) + slope * (mark.y2 - mark.y), 0, atol=0.05)


def test_the_parts_add_up_to_the_fit():
    shown = drawn(layered(cars(model=Polynomial(3)), parts=True))
    parts = marks(shown, "part", "parts")
    assert len(parts) == 4
    assert_allclose(sum(p.y for p in parts), np.polyval(np.polyfit(SPEED, DISTANCE, 3), parts[0].x), atol=0.1)


def test_a_constant_that_would_dwarf_the_other_parts_is_named_and_not_drawn():
    shown = drawn(layered(example("Carbon dioxide"), parts=True))
    assert max(np.nanmax(part.y) for part in marks(shown, "part", "parts")) < 40
    assert "345.6" in words(shown)


def test_parts_that_rounding_would_swamp_are_not_drawn():
    document = changed(example("US population"), "spec.model", Polynomial(10))
    shown = drawn(layered(document, parts=True, guess=True))
    assert [chart.name for chart in shown.charts] == ["main"]
    assert "almost cancel" in words(shown)


def test_a_walk_played_to_its_end_stays_there_when_its_start_moves():
    document = layered(landscape=Landscape(on=True, method="levenberg-marquardt"))
    assert "Step 1 went down" in words(drawn(gripped(document, Grip("step", 1))))
    assert "At the best fit" in words(drawn(gripped(document, Grip("step", 20), Grip("landscape", 900, 60))))


def test_a_hidden_fit_leaves_no_trace_in_the_axes_or_the_marks():
    """The same values in another order have another fit, and must get the same frame and first guess."""

    def seen(y):
        document = changed(points(SPEED, y), "view.layers", replace(EVERYTHING, hide_fit=True))
        before = Stage(study(changed(document, "view.layers.hide_fit", False)))
        board(before)
        stage = Stage(study(document), Framing(before.framing.chosen, mode="grow"))
        shown = board(stage)
        main = shown.charts[0]
        assert not {"curve", "confidence", "residual"} & {m.role for p in main.panels for m in p.marks}
        assert not marks(shown, "lowest", "landscape") + marks(shown, "footprint", "landscape")
        ranges = [(p.x.range, p.y.range) for chart in shown.charts[:2] for p in chart.panels]
        return ranges, shown.regions["equation"], shown.regions["scores"], guess(document).tolist()

    assert seen(DISTANCE) == seen(np.random.default_rng(0).permutation(DISTANCE))


def test_a_hidden_landscape_shows_only_the_ground_near_the_guess():
    shown = drawn(layered(hide_fit=True, landscape=Landscape(on=True)))
    slopes = np.concatenate([mark.y for mark in marks(shown, "contour", "landscape")])
    assert np.nanmax(slopes) < np.polyfit(SPEED, DISTANCE, 1)[0] / 2


def test_a_grip_made_for_other_work_or_other_samples_is_dropped():
    document = layered(sampling=Sampling(on=True))
    grip = Grip("samples", 40, occasion=occasion(document))
    assert gripped(document, grip, grip).view.layers.sampling.drawn == 40
    for later in (example("Old Faithful"), changed(document, "view.layers.sampling.seed", 1)):
        assert gripped(later, grip) == later


def test_a_nonlinear_first_guess_passes_among_the_points():
    x = np.arange(150.0, 190, 4)
    document = points(x, x + np.resize([2, -2], x.size), Formula("y = a*exp(b*(x - 150))"))
    a, b = guess(document)
    assert 150 < np.median(a * np.exp(b * (x - 150))) < 190


def test_the_notes_and_the_sentence_can_be_hidden():
    stray = points(range(10), [0, 1.1, 2, 2.9, 4, 5.1, 30, 7, 8.1, 9])
    for hidden in (False, True):
        stage = Stage(study(layered(stray, hide_notes=hidden)))
        assert [bool(findings.notes(stage)), bool(findings.meaning(stage))] == [not hidden] * 2


def test_each_test_point_has_a_stick_to_the_curve():
    document = layered(changed(cars(model=Polynomial(2)), "shaping.hold_back", HoldBack()), degrees=True)
    held = study(document).held_back
    sticks = marks(drawn(document), "residual")[-1]
    assert_allclose(sticks.y, DISTANCE[held])
    assert_allclose(sticks.y2, np.polyval(np.polyfit(SPEED[~held], DISTANCE[~held], 2), SPEED[held]))


def test_an_exact_fit_has_a_total_of_zero():
    document = layered(points([0.2, 0.3, 0.7, 1.1], [0.91, 1.09, 1.67, 2.21], Polynomial(3)), squares=True)
    assert re.search(r"best fit\s+0\s", words(drawn(document)))


@pytest.mark.parametrize("loss", ["perpendicular", "absolute"])
def test_the_board_names_another_distance_and_clearing_the_layers_ends_it(loss):
    document = layered(cars(options=Options(loss=loss)), squares=True)
    assert loss in drawn(changed(document, "view.layers.squares", False)).regions["footnote"]
    assert ClearLayers().apply(document) == CARS
    assert ClearLayers().apply(layered(CASES["Huber"], squares=True)) == CASES["Huber"]


@pytest.mark.parametrize("name", ["Penguins", "Puromycin", "text x"])
def test_each_groups_guess_starts_at_a_height_of_its_own(name):
    shown = drawn(layered(CASES[name], guess=True))
    (mark,), (low, high) = marks(shown, "guess"), shown.charts[0].panels[0].y.range
    ends = np.sort(mark.y[np.flatnonzero(np.isnan(mark.y)) - 1])
    assert ends.size > 1 and np.diff(ends).min() > (high - low) / 15
    assert low < ends[0] and ends[-1] < high


@pytest.mark.parametrize(
    ("x", "degree", "said"),
    [
        ([-2, -1, 0, 1, 2], 2, "some of these parts: x."),
        ([-2, -1, 0, 1, 2], 1, "some of these parts: intercept."),
        ([-2, -1, 0, 1, 2], 0, "none of these"),
        ([1, 2, 3, 4, 7], 2, "all of these"),
    ],
)
def test_the_parts_that_a_higher_degree_changes_are_named(x, degree, said):
    assert said in words(drawn(layered(points(x, [3, 1, 4, 1, 9], Polynomial(degree)), parts=True)))


def test_a_point_typed_on_blank_is_marked_once_dragged_and_can_be_restored():
    typed = Paste(0, ("x", "y"), "1\t2\n2\t5\n3\t4").apply(blank())
    moved = typed
    for height in (3.5, 3.0):
        moved = Move(1, (Position("x", 2.0, 0.1), Position("y", height, 0.1))).apply(moved)
    moved = storage.loads(storage.dumps(moved))
    shown = drawn(moved)
    assert "1 edited" in shown.regions["alterations"] and shown.charts[0].panels[0].points.altered == {1}
    assert changes(study(moved)) == [(1, "edited", "y: 5 → 3")]
    assert set(Restore().apply(moved).edits.cells) == set(typed.edits.cells)
    assert not study(Paste(1, ("y",), "3").apply(moved)).alterations
