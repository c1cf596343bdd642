"""What an audience reads on ordinary data."""

import numpy as np
import pytest

from lsviz.analysis.sentences.meaning import meaning
from lsviz.analysis.sentences.phrases import interval_end
from lsviz.charts.axes import Framing
from lsviz.charts.board import board
from lsviz.charts.html.equations import LEVEL, set_in
from lsviz.charts.stage import Stage
from lsviz.charts.views.one_x import curve_chart
from lsviz.documents.document import Document, changed
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.examples import example
from lsviz.formulas.dimensions import read_unit, written_unit
from lsviz.spec import Curve, Spec, Spline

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
