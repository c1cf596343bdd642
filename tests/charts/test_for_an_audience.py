"""The prediction handle, the figures of "what if", and pictures."""

import html
import re
from dataclasses import replace as replace_fields

import numpy as np
import pytest
import statsmodels.api as sm
from msgspec.structs import replace

from lsviz.charts.board import board
from lsviz.charts.html.what_if import changes, what_if
from lsviz.charts.layout.fonts import Type
from lsviz.charts.parts import Axis, Box, Chart, Mark, Panel
from lsviz.charts.plotly.picture import picture, with_squares
from lsviz.charts.plotly.still import at_any_width
from lsviz.charts.stage import Stage
from lsviz.charts.views.probe import first_place
from lsviz.documents.commands.cells import LeaveOut
from lsviz.documents.commands.figure_edits import SizeFigure
from lsviz.documents.document import Document, changed
from lsviz.documents.figure_settings import PRESETS
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.examples import EXAMPLES, example
from lsviz.session.wire import encode
from lsviz.spec import Formula, Polynomial, Spec

CARS = example("Stopping distance")
SPEED, DISTANCE = (CARS.table.columns[name] for name in ("speed", "distance"))


def staged(document, before=None):
    return Stage(study(document), before=study(before).fit if before else None)


def marks(document, probe, role):
    chart = board(staged(changed(document, "view.probe", probe))).charts[0]
    return [mark for mark in chart.panels[0].marks if mark.role == role]


def reading(document, probe):
    return board(staged(changed(document, "view.probe", probe))).charts[0].readings[0]


def sized(stage, preset):
    return picture(
        replace_fields(stage, study=stage.study.showing(SizeFigure(preset).apply(stage.study.document)))
    ).figure


def words(figure):
    return html.unescape(
        " ".join(note["text"].replace("<br>", " ") for note in figure["layout"]["annotations"])
    )


def test_the_handle_reads_the_prediction_interval():
    expected = sm.OLS(DISTANCE, sm.add_constant(SPEED)).fit().get_prediction([1, 21]).summary_frame().iloc[0]
    stick, handle = marks(CARS, 21.0, "probe")
    assert [handle.y[0], stick.y[0], stick.y2[0]] == pytest.approx(
        expected[["mean", "obs_ci_lower", "obs_ci_upper"]].tolist()
    )
    assert reading(CARS, 21.0) == ("At 21: 65 ft (95%: 33 to 97)", {})
    assert "beyond the data" in reading(CARS, 26.0).heading


def test_each_group_has_its_own_reading():
    document = example("Puromycin")
    heading, by_group = reading(document, 0.4)
    assert (heading, list(by_group)) == ("At 0.4, with 95% intervals:", ["treated", "untreated"])
    heights = [mark.y[0] for mark in marks(document, 0.4, "probe") if mark.handle]
    assert [float(text.split()[0]) for text in by_group.values()] == pytest.approx(heights, abs=0.5)


def test_the_handle_stays_in_reach_where_the_curve_has_no_value():
    document = changed(CARS, "spec.model", Formula("y = a*sqrt(x - 3.9)"))
    (handle,) = marks(document, 3.0, "probe")
    assert np.isfinite(handle.y[0])
    assert handle.text.endswith("no value")


def test_what_if_gives_the_change_in_each_figure():
    stage = staged(changed(LeaveOut(frozenset([48])).apply(CARS), "view.probe", 20.0), before=CARS)
    old, new = np.polyfit(SPEED, DISTANCE, 1), np.polyfit(np.delete(SPEED, 48), np.delete(DISTANCE, 48), 1)
    shown = {
        name: [float(cell.replace("−", "-")) for cell in cells]
        for name, *cells in changes(stage, stage.before, stage.fit)
    }
    for name, was, now in (("slope", old[0], new[0]), ("at 20", np.polyval(old, 20), np.polyval(new, 20))):
        assert shown[name] == pytest.approx([was, now, now - was], rel=5e-3)


def test_what_if_compares_no_coefficients_across_models():
    stage = staged(changed(CARS, "spec.model", Polynomial(2)), before=CARS)
    assert [row[0] for row in changes(stage, stage.before, stage.fit)] == ["R²", "typical miss"]
    assert "distance = −17.58 + 3.932·speed" in what_if(stage)


def test_what_if_compares_no_figures_across_columns():
    stage = staged(replace(CARS, spec=Spec(x=("distance",), y="speed")), before=CARS)
    assert "<table" not in what_if(stage)


def test_a_handle_past_the_chart_waits_on_a_whole_day_and_what_if_reads_there():
    document = changed(example("Carbon dioxide"), "view.probe", 1e300)
    stage = staged(document, before=document)
    place = changes(stage, stage.before, stage.fit)[0][0]
    assert re.fullmatch(r"at \d{4}-\d\d-\d\d", place)
    assert reading(document, 1e300).heading.startswith(f"At {place[3:]}, beyond the data:")


def test_what_if_names_the_group_of_each_earlier_equation():
    before = example("Puromycin")
    assert "untreated: " in what_if(staged(changed(before, "spec.model", Polynomial(2)), before))


def test_a_picture_carries_the_title_the_equation_and_the_alterations():
    document = changed(LeaveOut(frozenset([1, 2])).apply(CARS), "view.title", "Brakes")
    text = words(sized(staged(document), "Paper"))
    assert re.search(r"Brakes distance = .*speed .*n = 48. Points: 2 left out", text)


def test_a_hidden_fit_is_in_no_picture_and_no_figure():
    document = changed(changed(CARS, "view.layers.hide_fit", True), "view.probe", 20.0)
    stage = staged(document, before=CARS)
    figure = sized(stage, "Slide")
    assert (words(figure), what_if(stage), first_place(stage.study)) == ("", "", None)
    assert [trace.get("uid") for trace in figure["data"] if trace["x"]] == ["points"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_words_of_every_example_leave_the_chart_half_the_picture(name):
    stage = staged(changed(example(name), "view.title", name))
    for size in PRESETS:
        figure = sized(stage, size)
        margin = figure["layout"]["margin"]
        assert margin["t"] + margin["b"] < 0.5 * figure["layout"]["height"]
        assert "scattergl" not in encode(figure)


def test_an_equation_too_long_to_show_is_named_and_never_cut():
    name = "a long name for the column " * 3
    x = np.linspace(1, 2, 40)
    table = Table("t", {name: x, "y": np.sin(9 * x)}, {})
    text = words(sized(staged(Document(table, Spec(x=(name,), y="y", model=Polynomial(12)))), "Paper"))
    assert text.startswith("y: univariate linear polynomial fit")


def test_squares_are_square_in_the_picture():
    square = Mark("residual", "squares", np.array([2.0]), np.array([10.0]), y2=np.array([30.0]))
    panel = Panel(Axis("x", "x", (0, 10)), Axis("y", "y", (0, 100)), [square])
    (outline,) = with_squares(panel, Box(0, 0, 800, 400)).marks
    assert np.ptp(outline.x[:-1]) * 80 == pytest.approx(np.ptp(outline.y[:-1]) * 4)


def test_a_still_curve_is_not_joined_across_a_pole():
    x = np.linspace(-1, 1, 50)
    panel = Panel(Axis("x", "x", (-1, 1)), Axis("y", "y", (-5, 5)), [Mark("curve", "line", x, 1 / x)])
    curve = at_any_width(Chart("main", [panel]), 300, Type(13))["data"][-1]
    assert np.flatnonzero(np.isnan(curve["y"])).tolist() == [25]
