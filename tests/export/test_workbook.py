import io

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

from lsviz.documents.document import changed
from lsviz.documents.edits import Cell, Edits
from lsviz.documents.figure_settings import AxisLimits
from lsviz.documents.study import study as studied_document
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.examples import example
from lsviz.export.files import FORMATS
from lsviz.spec import Polynomial, Spline
from tests.export.cases import CASES, ODD_LEVELS, TABLE, case, odd_names, studied
from tests.export.office import recalculate

EARLY = Table("t", TABLE.columns | {"day": TABLE.columns["day"] - np.timedelta64(60_000, "D")}, {})
OTHERS = {
    "odd names": odd_names,
    "before 1900": lambda: studied(EARLY, x="day", y="y"),
    "grouped quintic": lambda: studied(TABLE, Polynomial(5), x="year", y="y", group="kind", log_y=True),
    "many pieces": lambda: studied(TABLE, Spline(20), x="x", y="y"),
    "numbered categories": lambda: studied(TABLE, x=["x", "kind"], y="y", group="batch"),
}


def named(name):
    return OTHERS[name]() if name in OTHERS else case(name)


def workbook(study, **settings):
    return openpyxl.load_workbook(io.BytesIO(FORMATS[".xlsx"].make(study)), **settings)


def columns(sheet):
    return {title: list(cells) for title, *cells in zip(*sheet.values, strict=True)}


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """Each workbook's Data sheet after LibreOffice. openpyxl has first dropped the stored results."""
    folder = tmp_path_factory.mktemp("workbooks")
    for name in (*CASES, *OTHERS):
        workbook(named(name)).save(folder / f"{name}.xlsx")
    edited = workbook(case("formula"))
    next(row for row in edited["Fit"] if row[0].value == "V")[1].value = 20
    edited.save(folder / "changed.xlsx")
    out = recalculate(folder)
    return lambda name, sheet="Data": columns(
        openpyxl.load_workbook(out / f"{name}.xlsx", data_only=True)[sheet]
    )


@pytest.mark.parametrize("name", [*CASES, *OTHERS])
def test_recalculated_it_gives_the_fitted_values(recalculated, name):
    fit, data = named(name).fit, recalculated(name)
    assert_allclose(np.array(data["fitted"])[fit.rows], fit.fitted, rtol=1e-8, atol=1e-9)
    assert_allclose(np.array(data["residual"])[fit.rows], fit.residuals, atol=1e-7)


def test_the_fitted_values_follow_a_coefficient_cell(recalculated):
    params, x = case("formula").fit.params, TABLE.columns["x"]
    assert_allclose(recalculated("changed")["fitted"], params["c"] + 20 * x / (params["K"] + x))


def test_the_charts_curve_follows_a_coefficient_cell(recalculated):
    params, curve = case("formula").fit.params, recalculated("changed", "Curve")
    x, fitted = (np.array(cells) for cells in curve.values())
    assert_allclose(fitted, params["c"] + 20 * x / (params["K"] + x))


@pytest.mark.parametrize("name", ["dates", "grouped quintic", "many pieces", "numbered categories"])
def test_recalculated_the_chart_has_the_same_points_and_curve(recalculated, name):
    stored = workbook(named(name), data_only=True)
    assert_allclose(recalculated(name, "Curve")["fitted"], columns(stored["Curve"])["fitted"], rtol=1e-8)
    heights = [cell for cell in list(recalculated(name, "Points").values())[1] if cell is not None]
    assert_allclose(sorted(heights), sorted(named(name).fit.observed))


def test_groups_that_are_dates_are_named_in_the_chart():
    x, visits = np.arange(8.0), np.array(["2024-03-01", "2024-04-01"] * 4, "datetime64[us]")
    table = Table("t", {"x": x, "y": x**2, "visit": visits}, {})
    words = workbook(studied(table, x="x", y="y", group="visit"))["Points"]["G"]
    assert {"2024-03-01", "2024-04-01"} <= {cell.value for cell in words}


def test_the_chart_has_a_series_for_each_group_and_holds_words_as_words():
    document = example("Puromycin")
    for path, value in {
        "title": "=Data!A1",
        "log_x": True,
        "figure.axes": (AxisLimits("rate", 0, 333),),
    }.items():
        document = changed(document, f"view.{path}", value)
    book = workbook(studied_document(changed(document, "edits.left_out", frozenset({0}))))
    (chart,) = book["Fit"]._charts

    def cells(reference):
        sheet, area = reference.replace("$", "").split("!")
        found = book[sheet][area]
        return [cell for (cell,) in found] if ":" in area else found

    assert [cells(each.tx.strRef.f).value for each in chart.series] == [
        "treated",
        "untreated",
        "not fitted",
        "fit",
        "fit",
    ]
    assert [len(cells(each.yVal.numRef.f)) for each in chart.series[:2]] == [11, 11]
    title = cells(chart.title.tx.strRef.f)
    assert (title.value, title.data_type) == ("=Data!A1\nPoints: 1 left out.", "s")
    assert (chart.x_axis.scaling.logBase, chart.y_axis.scaling.min, chart.y_axis.scaling.max) == (10, 0, 333)


def test_results_are_stored_for_viewers_that_do_not_calculate():
    assert_allclose(
        columns(workbook(case("dates"), data_only=True)["Data"])["fitted"], case("dates").fit.fitted
    )


def test_dates_are_dates():
    assert columns(workbook(case("times"))["Data"])["moment"] == TABLE.columns["moment"].tolist()


def test_text_stays_text():
    book = workbook(odd_names())
    data = columns(book["Data"])
    assert list(data)[:3] == list(odd_names().columns)
    assert tuple(data["**a** $x_1$ %{y}"][:3]) == ODD_LEVELS
    formulas = [cell.value for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert formulas and not any(text in formula for formula in formulas for text in ("1+1", "HYPERLINK", "{"))


def test_it_says_what_was_altered():
    edits = Edits((Cell(0, "y", 9.0), Cell(1, "x", None)), deleted=frozenset({2}), left_out=frozenset({3}))
    book = workbook(studied(TABLE, edits=edits, x="x", y="y"))
    assert "2 edited, 1 deleted, 1 left out" in book["Fit"]["A2"].value
    assert columns(book["Changes"])["change"] == ["edited", "edited", "deleted", "left out"]
    data = columns(book["Data"])
    assert data["status"][:4] == ["edited, fitted", "edited, missing a value", "left out", "fitted"]
    assert data["fitted"][1] is None


@pytest.mark.parametrize(
    ("model", "note"), [(Spline(20), "n"), ("line", "n" * 5000)], ids=["formulas", "texts"]
)
def test_what_would_take_too_much_memory_is_refused(model, note):
    x = np.arange(60_000.0)
    notes = np.array([f"{note}{row}" for row in x], object)
    with pytest.raises(LsvizError, match=r"room for about \d\d,\d{3} rows of .*, and the table has 60,000"):
        workbook(studied(Table("t", {"x": x, "y": np.sqrt(x), "note": notes}, {}), model, x="x", y="y"))


def test_more_rows_than_excel_holds_are_refused():
    x = np.arange(1_048_576.0)
    with pytest.raises(LsvizError, match="Export it as CSV"):
        workbook(studied(Table("t", {"x": x, "y": np.sqrt(x)}, {})))
