import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lsviz
from lsviz.documents.commands.column_roles import ChooseY
from lsviz.documents.commands.reshaping import Define
from lsviz.documents.shaping import Filter, Shaping
from lsviz.documents.study import study
from lsviz.examples import example
from lsviz.tables import to_columns
from tests.analysis.samples import fault

WHEN = pd.Series([*pd.date_range("1890-12-28", "2060-01-05", periods=3000).round("s"), pd.NaT])
DATED = {"Month": WHEN.to_numpy(), "a": np.ones(3001), "y": np.ones(3001), "Season": np.ones(3001)}
PARTS = {
    part: getattr(WHEN.dt, part) for part in ("year", "quarter", "month", "day", "hour", "minute", "second")
} | {"weekday": WHEN.dt.day_of_week + 1, "dayofyear": WHEN.dt.day_of_year, "week": WHEN.dt.isocalendar().week}


@pytest.mark.parametrize("part", PARTS)
def test_the_parts_of_a_date(part):
    made = Shaping((f"{part}(Month)",)).widened(DATED)[f"{part}(Month)"]
    assert_array_equal(made, PARTS[part].astype(float))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("season(Month)", "no function called season.*A date has year"),
        ("fortnight(Month)", "no function called fortnight"),
        ("mnth(Month)", "Did you mean month"),
        ("month(a)", "needs a column of dates"),
        ("day(Month - Month)", "needs a column of dates"),
    ],
)
def test_other_functions_of_a_date_are_refused(text, words):
    with pytest.raises(lsviz.LsvizError, match=words):
        Shaping((text,)).widened(DATED)


def test_a_model_is_sent_to_a_new_column_for_a_part_of_a_date():
    with pytest.raises(lsviz.LsvizError, match="only in a new column"):
        lsviz.fit(DATED, "y = c + b*month(Month)")


def test_a_new_column_reads_degrees_once():
    shaping = Shaping(("s = sin(i)", "rad = i*pi/180", "again = sin(rad)"))
    made = shaping.widened({"i": np.array([30.0, 90])}, {"i": "deg"})
    assert_allclose([made["s"], made["again"]], [[0.5, 1]] * 2)


@pytest.mark.parametrize(
    ("rule", "count"),
    [
        (Filter("T^2", low=1.96), 9),
        (Filter("T^2", high=1.2544), 2),
        (Filter("1/T", high=0.714286, low=0.714286), 1),
        (Filter("1/T", high=0.7142857, low=0.7142857), 0),
        (Filter("T", low=1.4000001), 8),
    ],
)
def test_a_filter_compares_numbers_as_they_are_shown(rule, count):
    shaping = Shaping(("T^2", "1/T"), filters=(rule,))
    assert shaping.passing(shaping.widened(to_columns(fault("teams"))), 12).sum() == count


def test_the_range_of_x_keeps_an_end_that_rounding_has_moved():
    table = fault("teams")
    assert lsviz.fit({"x": table["T"] ** 2, "y": table["L"]}, x_min=1.96).n == 9
    kelvin = np.array([273.25, 273.35, 283.15, 293.15])
    assert lsviz.fit({"x": kelvin - 273.15, "y": kelvin}, x_max=0.2).n == 2


@pytest.mark.parametrize(
    ("name", "typed", "kept"),
    [
        ("Stopping distance", "y^2", "distance^2"),
        ("Stopping distance", "ratio = y/x", "ratio = distance/speed"),
        ("Stopping distance", "ln( speed )", "ln( speed )"),
        ("Cherry trees", "x1^2 x2", "girth^2*height"),
        ("Carbon dioxide", "month(x)", "month(date)"),
        ("Anscombe's quartet", "y - x2", "y1 - x2"),
    ],
)
def test_x_and_y_mean_the_columns_that_had_those_parts_then(name, typed, kept):
    document = Define(value=typed).apply(example(name))
    assert document.shaping.formulas == (kept,)
    made = document.new_columns()[0].name
    assert_array_equal(study(ChooseY(made).apply(document)).columns[made], study(document).columns[made])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("cost x 2", r"write \* in place of x"),
        ("average(cost)", "Did you mean mean"),
        ("sold*2", "Did you mean.*Units sold"),
    ],
)
def test_a_spreadsheets_habits_are_met_with_the_right_spelling(text, words):
    with pytest.raises(lsviz.LsvizError, match=words):
        Shaping((text,)).widened({"cost": np.ones(3), "Units sold in the week": np.ones(3)})
