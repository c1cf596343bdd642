"""DataFrames as columns, the columns to start with, and cells typed into the table."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from lsviz.errors import LsvizError
from lsviz.tables import default_roles, read, to_columns
from tests.analysis.samples import fault

pytestmark = pytest.mark.filterwarnings("error")

DATES, WORDS = np.zeros(1, "datetime64[us]"), np.array(["a"], object)
DAY = np.array(["2024-03-01", "NaT"], "datetime64[us]")


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pd.array([1, None], "Int64"), np.array([1, np.nan])),
        (pd.array([1.5, None], "float64[pyarrow]"), np.array([1.5, np.nan])),
        ([Decimal("1.5"), None], np.array([1.5, np.nan])),
        ([None, None], np.array([np.nan, np.nan])),
        ([True, False], np.array([1.0, 0.0])),
        (pd.Categorical([2, 5]), np.array([2.0, 5.0])),
        (pd.to_timedelta(["90s", None]), np.array([90, np.nan])),
        ([datetime.date(2024, 3, 1), None], DAY),
        (pd.to_datetime(["2024-03-01", None]).tz_localize("Europe/Paris"), DAY),
        (pd.PeriodIndex(["2024-03", None], freq="M"), DAY),
        (pd.Categorical(["a", None]), np.array(["a", None])),
        (["a", 2], np.array(["a", "2"], object)),
    ],
)
def test_any_column_becomes_numbers_dates_or_text(column, expected):
    np.testing.assert_array_equal(to_columns(pd.DataFrame({"v": column}))["v"], expected, strict=True)


def test_names_become_distinct_text_and_floats_are_not_copied():
    table = pd.DataFrame(np.ones((3, 3)), columns=[2019, "a", "a"])
    columns = to_columns(table)
    assert list(columns) == ["2019", "a", "a 2"]
    assert np.shares_memory(columns["2019"], table[2019].to_numpy())


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("x,y,error\n1,5,.1\n2,7,.2\n3,8,.1", ("x", "y")),
        ("id,x,y\n1,5,.1\n2,7,.2\n3,8,.1", ("x", "y")),
        ("trial,y\n1,5\n2,7\n3,8", ("trial", "y")),
        ("site,gain,none,x,y\na,4,,1,5\nb,4,,2,7\nc,4,,4,8", ("x", "y")),
        ("x,y\n1,7\n2,7\n3,7", ("x", "y")),
        ("x,y\n7,1\n7,2\n7,4", ("x", "y")),
        ("sales,day\n5,2024-01-01\n7,2024-01-02", ("day", "sales")),
        ("year,month,rain\n2023,12,5\n2024,1,7", ("Date", "rain")),
        ("Pt,load,stretch\n0,5,.1\n1,7,.2\n2,8,.4", ("load", "stretch")),
        ("Messung,Zeit (s),U\n1,0,9\n2,0.5,7\n3,1,6\n4,1.5,2", ("Zeit (s)", "U")),
        ("Swings,Time (s),Error\n1,2,.1\n2,4.1,.2\n3,6.1,.1\n4,8.1,.3", ("Swings", "Time (s)")),
        ("day,time (s),pulse\n1,62,90\n2,64,97\n3,69,96\n4,70,92", ("day", "time (s)")),
        ("day,dose,effect\n1,10,9\n2,20,7\n3,30,6\n4,40,2", ("day", "dose")),
        ("dose,time\n1,10\n2,20\n3,30\n4,40", ("dose", "time")),
        ("period\n0.9\n1.2\n1.4", ("row number", "period")),
        ("row number\n0.9\n1.2\n1.4", ("row number (2)", "row number")),
        ("class,height\n7A,150\n7B,162\n7A,149\n7B,155", ("class", "height")),
        ("name,height\nAl,150\nBo,162\nCy,149\nDi,155", ("row number", "height")),
        ("Time,a,b\n,5,.1\n,7,.2\n,8,.4", ("row number", "a")),
        ("Notes,a,b\n,5,.1\n,7,.2\n,8,.4", ("a", "b")),
        ("x,t,b\n,5,.1\n,7,.2\n,8,.4", ("t", "b")),
        ("time,day,b\n,2024-01-01,.1\n,2024-01-02,.2\n,2024-01-03,.4", ("day", "b")),
        ("height,span\n150,148\n162,165\n149,151", ("height", "span")),
        ("area,rooms,Price\n90,3,200\n60,2,150\n120,5,260", ("area", "Price")),
        ("TV,Radio,Sales\n9,3,20\n6,2,15\n12,5,26", ("TV", "Sales")),
        ("day,visits,price\n2024-01-01,3,20\n2024-01-02,2,15\n2024-01-03,5,26", ("day", "visits")),
        ("load,stretch,solder\n9,3,20\n6,2,15\n12,5,26", ("load", "stretch")),
    ],
)
def test_default_roles(text, roles):
    assert default_roles(to_columns(read(text).table)) == roles


@pytest.mark.parametrize(
    ("name", "roles"), [("counter-x", ("T", "Volts")), ("implied-time", ("row number", "Pull"))]
)
def test_an_instruments_x(name, roles):
    assert default_roles(to_columns(fault(name))) == roles


def test_a_table_with_no_numbers_is_refused():
    with pytest.raises(LsvizError, match="needs a column of numbers"):
        default_roles({"name": WORDS, "day": DATES})
