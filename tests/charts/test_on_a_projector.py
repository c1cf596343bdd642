"""What an audience reads on ordinary data."""

import numpy as np
import pytest

from lsviz.analysis.sentences.meaning import meaning
from lsviz.analysis.sentences.phrases import interval_end
from lsviz.charts.axes import Framing
from lsviz.charts.board import board
from lsviz.charts.html.equations import LEVEL, set_in
from lsviz.charts.layout.fonts import SCREEN, Type
from lsviz.charts.layout.panels import lay_out
from lsviz.charts.parts import Box
from lsviz.charts.pictures.finishing import finished_charts
from lsviz.charts.pictures.limited_axes import figure_stage
from lsviz.charts.stage import Stage
from lsviz.charts.views.one_x import curve_chart
from lsviz.documents.commands.remodelling import Remodel
from lsviz.documents.document import Document, changed
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.examples import example
from lsviz.formulas.dimensions import read_unit, written_unit
from lsviz.spec import Curve, Spec, Spline, Uncertainty

LENGTHS, PERIODS = np.linspace(0.2, 1.2, 6), np.array([0.91, 1.26, 1.56, 1.78, 2.02, 2.19])


def with_new_column(formula, unit="s"):
    name = f"T ({unit})"
    table = Table("pendulum", {"L (m)": LENGTHS, name: PERIODS}, {"L (m)": "m", name: unit})
    document = changed(Document(table, Spec(("L (m)",), name)), "shaping.formulas", (formula,))
    return study(changed(document, "spec.y", document.new_columns()[0].name))


@pytest.mark.parametrize("formula", ["T^2", '"T (s)"^2'])
def test_a_new_column_reads_as_people_write_it(formula):
    squared = with_new_column(formula)
    assert Stage(squared).y_axis().title == "T² (s²)"
    assert set_in(LEVEL, squared.fit, squared.fit.right_sides).lines[0].startswith("T² = ")
    assert "in s" in set_in(LEVEL, squared.fit, squared.fit.right_sides).key.split(",")[0]
    assert "a rise in T² of about 4.01 s²" in meaning(squared.fit)


@pytest.mark.parametrize(("formula", "unit"), [("C = T - 273.15", "K"), ("2*T", "°"), ("60*T", "s")])
def test_a_new_column_gets_no_unit_that_could_mislead(formula, unit):
    made = with_new_column(formula, unit)
    assert made.spec.y not in made.fit.units


@pytest.mark.parametrize(("choice", "has_terms"), [("auto", False), ("both", True)])
def test_a_room_is_spared_a_splines_terms_unless_it_asks(choice, has_terms):
    document = changed(changed(example("Old Faithful"), "spec.model", Spline()), "view.heading", choice)
    headline = board(Stage(study(document), presenting=True)).regions["equation"]
    assert "rises from" in headline
    assert ("B₁" in headline) == has_terms


def test_a_curve_reaches_points_that_crowd_at_its_start():
    doses = np.geomspace(0.1, 3000, 10)
    table = Table("assay", {"dose": doses, "response": 5 + 90 / (1 + 10 / doses) + np.tile([1, -1], 5)}, {})
    chart = curve_chart(Stage(study(Document(table, Spec(("dose",), "response", Curve("dose-response"))))))
    (curve,) = (mark for mark in chart.panels[0].marks if mark.role == "curve")
    assert np.nanmin(curve.y) < 8


@pytest.mark.parametrize(
    ("end", "written"), [(0.024, "0.024"), (-0.011, "-0.011"), (1e-15, "0.0"), (0.34, "0.3")]
)
def test_an_intervals_end_keeps_its_side_of_zero(end, written):
    assert str(interval_end(end, 4.0, 1.9)) == written


@pytest.mark.parametrize(
    ("unit", "written"), [("EUR/years", "EUR/year"), ("miles/hours", "miles/hour"), ("m/ms", "m/ms")]
)
def test_a_rate_is_per_one_year(unit, written):
    assert written_unit(read_unit(unit)) == written


def test_a_residuals_dot_stays_in_sight_past_the_axis_of_a_drag():
    cars = Stage(study(example("Stopping distance")))
    key = curve_chart(cars).panels[1].y.key
    held = Framing(cars.framing.chosen | {key: (-20.0, 20.0)}, mode="frozen")
    dots = curve_chart(Stage(cars.study, held, live=True)).panels[1].marks[-1]
    assert (dots.shape, dots.y.size, dots.y.min(), dots.y.max()) == ("dots", 50, -20, 20)


def test_a_currency_in_thousands_leaves_its_name():
    table = Table("t", {"area": LENGTHS, "price (k€)": PERIODS}, {"price (k€)": "k€"})
    fit = study(Document(table, Spec(("area",), "price (k€)"))).fit
    lines, key = set_in(LEVEL, fit, fit.right_sides)
    assert lines[0].startswith("price = ") and key == "where price is in k€"


def test_a_wide_interval_is_explained():
    regions = board(Stage(study(example("US population")))).regions
    assert "poorly known" in regions["meaning"] and "lopsided" in regions["footnote"]
    regions = board(Stage(study(example("Puromycin")))).regions
    assert "poorly known" not in regions["meaning"] and "lopsided" not in regions["footnote"]


def test_each_residual_has_its_groups_colour():
    solved = study(example("Puromycin"))
    chart, fit = curve_chart(Stage(solved)), solved.fit
    curves = [mark.colour for mark in chart.panels[0].marks if mark.role == "curve"]
    dots = {mark.colour: mark.y for mark in chart.panels[1].marks if mark.role == "bar"}
    for colour, state in zip(curves, ("treated", "untreated"), strict=True):
        assert dots[colour] == pytest.approx(fit.residuals[solved.columns["state"] == state])


def test_a_picture_gives_residuals_their_error_bars_where_an_x_repeats():
    x = np.repeat(LENGTHS, 2)
    table = Table("t", {"x": x, "y": x**2, "σ": np.full(12, 0.1)}, {})
    work = changed(Document(table, Spec(("x",), "y")), "spec.options.sigma", Uncertainty("column", "σ"))
    below = finished_charts(figure_stage(Stage(study(work))))[0].panels[1]
    (bars,) = (mark for mark in below.marks if mark.role == "error")
    assert bars.y2 == pytest.approx(study(work).fit.residuals + 0.1)


@pytest.mark.parametrize(
    ("doses", "is_log"),
    [([0.01, 0.1, 1, 10, 100], True), ([0, 0.1, 1, 10, 100], True), ([1, 2, 4, 8, 16], False)],
)
def test_doses_over_decades_get_a_log_axis_with_their_curve(doses, is_log):
    table = Table("t", {"dose": np.array(doses, float), "y": PERIODS[:5]}, {})
    dosed = Remodel(Curve("dose-response")).apply(Document(table, Spec(("dose",), "y")))
    assert dosed.view.log_x == is_log
    assert not Remodel(Curve("hill")).apply(changed(dosed, "view.log_x", False)).view.log_x


def test_a_long_sum_of_splines_or_categories_is_a_click_away():
    plots = Table("t", {"feed": np.array([*"abcde"] * 2, object), "gain (g)": np.arange(10.0) ** 2}, {})
    for work, title, term in (
        (changed(example("Old Faithful"), "spec.model", Spline()), "waiting against eruption", "B₁"),
        (Document(plots, Spec(("feed",), "gain (g)")), "Mean gain (g) for each feed", "feed = b"),
    ):
        shown, _, folded = str(board(Stage(study(work))).regions["equation"]).partition("<details")
        assert title in shown and term in folded and term not in shown


def test_three_x_are_not_flat_in_a_room():
    work = changed(example("Penguins"), "spec", Spec(("flipper", "bill length", "bill depth"), "mass"))
    layout = lay_out(board(Stage(study(work))).charts[0], Box(0, 0, 1216, 470), Type(19.5, SCREEN))
    assert all(panel.box.width < 2 * panel.box.height for panel in layout.panels)
