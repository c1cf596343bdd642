"""The saved picture and its settings."""

import html
import random
import re

import numpy as np
import pytest
import statsmodels.api as sm
from msgspec.structs import replace

from lsviz.analysis.results.statistics import Estimate
from lsviz.charts.layout.fonts import PRINT, Type
from lsviz.charts.parts import Box
from lsviz.charts.pictures.results import stated
from lsviz.charts.plotly.picture import picture
from lsviz.charts.stage import Stage
from lsviz.documents import storage
from lsviz.documents.commands import figure_edits as edits
from lsviz.documents.commands.column_roles import ChooseY
from lsviz.documents.commands.settings import Set
from lsviz.documents.document import Document, changed
from lsviz.documents.figure_settings import AxisLimits, FigureSettings
from lsviz.documents.opening import set_up_like
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.examples import EXAMPLES, example
from lsviz.session.wire import encode
from lsviz.spec import Polynomial, Spec, Uncertainty

CARS = example("Stopping distance")
LENGTH = np.linspace(0.2, 1.1, 10)
PERIOD = 2 * np.pi * np.sqrt(LENGTH / 9.81) + 0.004 * np.array([1, -1, 2, 0, -2, 1, -1, 2, -2, 0])
PENDULUM = changed(
    Document(
        Table("t", {"L": LENGTH, "T": PERIOD}, {"L": "m", "T": "s"}),
        Spec(("L",), "T2", quantities=("g = 4*pi^2/slope",)),
    ),
    "shaping.formulas",
    ("T2 = T^2",),
)


def after(document, *commands):
    for command in commands:
        document = command.apply(document)
    return document


def drawn(document, *commands):
    return picture(Stage(study(after(document, *commands))))


def texts(made):
    return [html.unescape(note["text"]) for note in made.figure["layout"]["annotations"]]


def box_of(made):
    notes = made.figure["layout"]["annotations"]
    return next((html.unescape(note["text"]).split("<br>") for note in notes if note.get("name")), None)


def legend(made):
    return [trace for trace in made.figure["data"] if trace.get("showlegend")]


def test_the_box_states_g_as_a_lab_report_does():
    line = sm.OLS(PERIOD**2, sm.add_constant(LENGTH)).fit()
    g = 4 * np.pi**2 / line.params[1]
    made = drawn(PENDULUM, Set("spec.options.errors", "textbook"))
    assert box_of(made) == [f"g = {g:.2f} ± {g * line.bse[1] / line.params[1]:.2f} m/s²"]


@pytest.mark.parametrize(
    ("value", "error", "unit", "expected"),
    [
        (9.8123, 0.047, "m/s²", "9.81 ± 0.05 m/s²"),
        (9.8123, 0.0142, "", "9.812 ± 0.014"),
        (-2536.0, 962.0, "g", "−2540 ± 960 g"),
        (6.626e-34, 5.2e-36, "J·s", "(6.63 ± 0.05)×10⁻³⁴ J·s"),
        (2.0, 0.3, "%", "2.0 ± 0.3%"),
        (9.81, None, "m/s²", "9.81 m/s²"),
    ],
)
def test_a_value_ends_where_its_error_does(value, error, unit, expected):
    assert stated(Estimate("a", value, error, None, None, None, None, "a", None), unit) == expected


def test_an_estimate_with_no_upper_limit_gets_no_error():
    assert stated(Estimate("a", 50, 30, 21, np.inf, None, None, "a", None), "s") == "50 s (95%: at least 21)"


def test_a_result_takes_the_name_and_unit_that_it_is_given_for_this_model_only():
    named = after(CARS, edits.ListResults(("slope",)), edits.RenameResult("slope", "k (s)"))
    assert box_of(drawn(named)) == ["k = 3.9 ± 0.4 s"]
    assert box_of(drawn(named, ChooseY("speed")))[0].endswith("mph/ft")
    assert box_of(drawn(changed(named, "spec.model", Polynomial(2)))) is None
    assert box_of(drawn(changed(PENDULUM, "spec.quantities", ("g (N/kg) = 4*pi^2/slope",))))[0].endswith(
        " N/kg"
    )


def test_a_bracket_in_a_term_or_a_formula_is_not_taken_for_the_results_unit():
    columns = {"area (m²)": LENGTH, "g": LENGTH**2, "price": PERIOD}
    table = Table("t", columns, {"area (m²)": "m²", "price": "EUR"})
    document = Document(table, Spec(("area (m²)", "g"), "price", quantities=("abs(g)",)))
    coefficient, unnamed = box_of(drawn(document, edits.ListResults(("area (m²)",))))
    assert re.fullmatch(r"coefficient of area \(m²\) = \S+ ± \S+ EUR/m²", coefficient)
    assert re.fullmatch(r"abs\(g\) = \S+ ± \S+", unnamed)


def test_a_hidden_fit_has_no_box():
    made = drawn(PENDULUM, edits.ListResults(("slope",)), Set("view.layers.hide_fit", True))
    assert (texts(made), made.box, legend(made)) == ([], None, [])


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_box_covers_no_point(name):
    names = tuple(each.parameter for each in study(example(name)).fit.coefficients[:3])
    made = drawn(example(name), edits.ListResults(names), edits.SizeFigure("Paper"))
    assert made.points and not any(made.box[0].meets(Box(x - 3, y - 3, 6, 6)) for _, x, y, _ in made.points)


def test_limits_are_read_as_the_table_is_and_hide_no_point_unsaid():
    made = drawn(CARS, edits.LimitAxis("speed", "low", "0"), edits.LimitAxis("speed", "high", "20,5"))
    assert made.figure["layout"]["xaxis"]["range"] == [0, 20.5]
    assert f"{(CARS.table.columns['speed'] > 20.5).sum()} points outside the axes." in texts(made)
    made = drawn(example("Carbon dioxide"), edits.LimitAxis("date", "low", "1 March 1990"))
    assert made.figure["layout"]["xaxis"]["range"][0].startswith("1990-03-01")


def test_limits_follow_their_column_and_rest_where_they_cannot_hold():
    limited = after(CARS, edits.LimitAxis("speed", "low", "0"), edits.LimitAxis("speed", "high", "100"))
    swapped = drawn(limited, ChooseY("speed")).figure["layout"]
    assert swapped["yaxis"]["range"] == [0, 100] != swapped["xaxis"]["range"]
    logged = drawn(limited, Set("view.log_x", True))
    assert logged.figure["layout"]["xaxis"]["range"][1] == 2 and "cannot reach 0" in logged.remarks[0]
    crossed = drawn(limited, edits.LimitAxis("speed", "low", "200"))
    assert (crossed.figure, len(crossed.remarks)) == (
        drawn(CARS).figure | {"data": crossed.figure["data"]},
        1,
    )


def test_points_are_labelled_by_name_or_with_their_own_words():
    made = drawn(example("Planets"), edits.LabelRows("1 - 2; 4"), edits.LabelPoint(3, "<b>red</b>"))
    assert {"Mercury", "Venus", "<b>red</b>"} <= set(texts(made))
    assert "<b>" not in encode(made)
    assert [row for row, *_, labelled in made.points if labelled] == [0, 1, 3]


@pytest.mark.parametrize(
    ("typed", "cause"), [("51", "no row 51"), ("two", "not a row's"), ("1-50", "At most 40")]
)
def test_rows_that_cannot_be_labelled_are_refused(typed, cause):
    with pytest.raises(LsvizError, match=cause):
        edits.LabelRows(typed).apply(CARS)


def test_the_settings_are_saved_and_outlast_new_rows_where_they_still_mean_something():
    work = after(CARS, edits.LabelPoint(3), edits.LimitAxis("speed", "low", "0"), edits.MoveBox((0.5, 1)))
    work = after(work, edits.RenameResult("slope", "k"), Set("view.figure.width", "8,5"))
    assert storage.from_fragment(storage.to_fragment(work)).view == work.view
    kept = set_up_like(work, CARS, same_sheet=False, same_rows=False).view.figure
    assert kept == replace(work.view.figure, labels=(), axes=()) and kept.width == 8.5


def test_each_part_can_be_switched_off():
    made = drawn(CARS, *(Set(f"view.figure.{part}", False) for part in ("equation", "scores", "residuals")))
    assert texts(made) == [] and "yaxis2" not in made.figure["layout"]


@pytest.mark.parametrize("name", ["Penguins", "Cherry trees"])
def test_black_and_white_has_no_colour(name):
    made = drawn(example(name), Set("view.figure.black_and_white", True), Set("view.layers.squares", True))
    shown = encode(made.figure["data"])
    colours = [tuple(bytes.fromhex(digits)) for digits in re.findall(r'"#(\w{6})', shown)]
    colours += re.findall(r"rgba\((\d+), (\d+), (\d+)", shown)
    assert colours and all(len(set(colour)) == 1 for colour in colours)


def test_in_black_and_white_each_group_has_its_own_marker_and_dashes():
    made = drawn(example("Penguins"), Set("view.figure.black_and_white", True))
    groups = [entry for entry in legend(made) if entry["mode"] == "lines+markers"]
    curves = [t for t in made.figure["data"] if t.get("mode") == "lines" and t["line"]["color"] == "#000000"]
    assert len({entry["marker"]["symbol"] for entry in groups}) == 3
    assert len({curve["line"]["dash"] for curve in curves}) == len(curves) == 3


def test_teaching_layers_are_in_the_legend():
    made = drawn(CARS, *(Set(f"view.layers.{layer}", True) for layer in ("guess", "squares", "flat")))
    names = {entry["name"].replace("<br>", " ") for entry in legend(made)}
    assert {"best fit", "your guess", "mean", "squared residuals of your guess"} <= names


def test_error_bars_are_over_the_markers_with_caps_even_on_a_log_axis():
    document = changed(CARS, "spec.options.sigma", Uncertainty("constant", amount=5))
    data = drawn(document, Set("view.log_y", True)).figure["data"]
    bars = next(trace for trace in data if trace.get("marker", {}).get("symbol") == "line-ew")
    assert bars in data[[trace.get("uid") for trace in data].index("points") :]
    assert np.nanmin(bars["y"]) > 0 and bars["y"][1] == 2 + 5


@pytest.mark.parametrize("seed", range(40))
def test_no_setting_cuts_or_covers_the_stamp(seed):
    chance = random.Random(seed)
    document = example(chance.choice(["Stopping distance", "Cherry trees", "Penguins", "Carbon dioxide"]))
    document = changed(changed(document, "edits.left_out", frozenset({1, 2})), "view.title", "word " * seed)
    ends = [None, 0, -1e308, 1e308, 5e-324, 10, 10 + 1e-15, 8e11]
    settings = FigureSettings(
        *(chance.choice([5, 8.5, 17, 60]) for _ in "wh"),
        type_size=chance.choice([None, 5, 48]),
        marker_size=chance.choice([None, 24]),
        scores=chance.random() < 0.5,
        axes=tuple(AxisLimits(name, *chance.sample(ends, 2)) for name in document.table.columns),
        listed=tuple(each.parameter for each in study(document).fit.coefficients),
        box=chance.choice([None, (0, 0), (1, 0)]),
        labels=((0, "a long label " * 6), (10**9, "")),
    )
    made = drawn(changed(document, "view.figure", settings), Set("view.log_y", seed % 3 == 0))
    layout = made.figure["layout"]
    stamp, margin = layout["annotations"][-1], layout["margin"]
    lines, type = stamp["text"].split("<br>"), Type(stamp["font"]["size"], PRINT)
    assert " ".join(lines).startswith("Points: 2 left out.") and type.size > 5
    assert max(map(type.width, lines)) <= layout["width"] - margin["l"]
    assert 0 < -stamp["yshift"] <= margin["b"] - len(lines) * type.line
    assert made.box[0].bottom <= layout["height"] - margin["b"] + 0.01
