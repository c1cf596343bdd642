import html
import re

import numpy as np
import pytest

from lsviz.charts.html.equations import equation
from lsviz.documents.commands.figure_edits import LabelPoint, LimitAxis, ListResults
from lsviz.documents.document import changed
from lsviz.documents.edits import Cell, Edits
from lsviz.documents.shaping import Filter, HoldBack, Shaping
from lsviz.documents.study import study
from lsviz.documents.study import study as studied_document
from lsviz.documents.table import Table
from lsviz.examples import example
from lsviz.export.files import FORMATS
from lsviz.export.method import paragraph
from tests.export.cases import CASES, TABLE, case, studied
from tests.peaks.test_peaks_in_a_session import FOUR


def words(solved):
    body = FORMATS[".html"].make(solved).decode().split("<main>")[1].split("</main>")[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


@pytest.mark.parametrize("name", CASES)
def test_every_kind_of_fit_has_a_report(name):
    text = words(case(name))
    shown = " ".join(html.unescape(re.sub("<[^>]*>", " ", equation(case(name).fit, folded=False))).split())
    assert f"{case(name).spec.y} = " in shown and shown in text
    assert "variate" not in text and "coefficients count" not in text
    assert "Points: none edited or left out." in text


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("line", "A straight line was fitted to 36 points of y against x by ordinary least squares."),
        ("line", "allow for neighbouring points that miss together"),
        ("fan", "allow for uneven scatter"),
        ("formula", "profile-likelihood"),
        ("weighted by the curve", "the weight 1/ŷ²"),
        ("textbook", "Student's t with 34 degrees of freedom"),
        ("textbook sigma", "take the uncertainties as absolute"),
        ("relative sigma", "taking the uncertainties as relative"),
        ("shared", "with K and c common to all"),
        ("log y curve", "on the scale of ln(y)"),
        ("ridge", "No standard errors"),
        ("huber", "Huber's loss"),
        ("errors in x", "orthogonal distance regression"),
        ("fixed", "intercept was fixed at 4"),
        ("range", "x from 2 up to 8"),
        ("dates", "years since 2019-01-01"),
    ],
)
def test_the_method_tells_of_each_choice(name, phrase):
    assert phrase in paragraph(case(name), case(name).fit)


def test_filters_and_the_test_set_are_declared():
    shaping = Shaping(("twice = 2*x",), filters=(Filter("kind", ("a", "b")),), hold_back=HoldBack(share=0.25))
    text = words(study(changed(case("line").document, "shaping", shaping)))
    for phrase in (
        "twice = 2*x",
        "kind equal to a or b",
        "12 rows filtered out",
        "6 rows held back",
        "test set ±",
    ):
        assert phrase in text


def test_every_altered_row_is_listed():
    x, y = TABLE.columns["x"], TABLE.columns["y"]
    cells = (Cell(0, "y", 9.0), Cell(36, "x", 1.0), Cell(36, "y", 2.0))
    text = words(studied(TABLE, edits=Edits(cells, 1, frozenset({4}), frozenset({0, 9})), x="x", y="y"))
    assert "1 edited, 1 added, 1 deleted, 2 left out" in text
    assert text.endswith(
        f"1 edited, left out y: {y[0]} → 9 5 deleted x: {x[4]}; y: {y[4]} "
        f"10 left out x: {x[9]}; y: {y[9]} 37 added x: 1; y: 2"
    )


def test_a_large_table_makes_a_small_report():
    x = np.arange(200_000.0)
    edits = Edits(left_out=frozenset({3, *range(10, 5_000)}))
    large = studied(Table("t", {"x": x, "y": np.sin(x) + x / 1e5}, {}), edits=edits)
    assert "Rows left out: 4, 11–5000" in words(large)
    assert len(FORMATS[".html"].make(large)) < len(FORMATS[".html"].make(case("line"))) + 2_000_000


@pytest.mark.parametrize("bars", [True, False])
def test_the_caption_speaks_of_residuals_only_where_they_are_drawn(bars):
    solved = study(changed(case("line").document, "view.residual_bars", bars))
    assert ("with the residuals below" in words(solved)) == bars


def test_the_chart_has_the_figures_limits_box_and_labels():
    document = example("Stopping distance")
    for command in (LimitAxis("speed", "high", "24.5"), ListResults(("slope",)), LabelPoint(48, "skid")):
        document = command.apply(document)
    page = html.unescape(FORMATS[".html"].make(studied_document(document)).decode().partition("</main>")[0])
    assert all(
        part in page for part in (",24.5]", "slope = 3.9 ± 0.4 ft/mph", "skid", "1 point outside the axes.")
    )


def test_the_report_numbers_the_peaks_and_leaves_their_long_equation_for_later():
    page = html.unescape(FORMATS[".html"].make(study(FOUR)).decode().partition("</main>")[0])
    assert all(f'"text":"{number}"' in page.replace('": "', '":"') for number in (1, 2, 3, 4))
    assert page.index("<h2>Peaks</h2>") < page.index("<h2>Equation</h2>") < page.index('class="equation')
