"""Numbers, dates, times and text, as they are written."""

import datetime
import io
import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import xlsxwriter

from lsviz.tables import AmbiguousFile, ReadOptions, read

pytestmark = pytest.mark.filterwarnings("error")


def column(*cells, name="v", **options):
    """The values and the whole reading of a pasted column, beside one that counts its rows."""
    text = f"i\t{name}\n" + "".join(f"{i}\t{cell}\n" for i, cell in enumerate(cells))
    reading = read(text, ReadOptions(**options))
    return reading.table[name].to_numpy(), reading


@pytest.mark.parametrize("mark", ".,")
def test_numbers_are_correctly_rounded(mark):
    rng = random.Random(0)
    cells = [f"{rng.randrange(10)}.{rng.randrange(10**25)}e{rng.randint(-300, 300)}" for _ in range(3000)]
    cells += ["9007199254740993", "2.2250738585072011e-308", "0.1", "4.9e-324"]
    values, _ = column(*(cell.replace(".", mark) for cell in cells))
    assert values.tolist() == [float(Fraction(cell)) for cell in cells]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("−2.5", -2.5),
        ("(1,234.50)", -1234.5),
        ("$(7.25)", -7.25),
        ("7.25-", -7.25),
        ("-€3.5", -3.5),
        ("1'234'567.5", 1234567.5),
        ("1 234.567", 1234.567),
        ("12,34,567", 1234567),
        ("1,234", 1234),
        ("+.5", 0.5),
        ("1.5D-03", 0.0015),
        ("2.5×10^-3", 0.0025),
        ("１２.５", 12.5),
        ('="007"', 7),
    ],
)
def test_spellings_of_a_number(cell, value):
    assert column("0.5", cell, "2")[0][1] == value


@pytest.mark.parametrize(
    "cell", ["about 4", "<0.5", "10²", "1/2", "3-4", "1.2.3", "5 kg", "50%", "(5", "2024-01-02"]
)
def test_a_stray_cell_is_named_and_the_column_stays_numeric(cell):
    values, reading = column("1.5", "2", cell, "4")
    np.testing.assert_array_equal(values, [1.5, 2, np.nan, 4])
    assert reading.summary == f'4 rows; "{cell}" in v left blank (row 3)'


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["5 kg", "6.5 kg", "7kg"], [5, 6.5, 7], "kg"),
        (["0", "12%", "13.5 %"], [0, 12, 13.5], "%"),
        (["1.104,50 €", "2,25 €", "3 €"], [1104.5, 2.25, 3], "€"),
        (["$1,200", "$3,400", "$5,600"], [1200, 3400, 5600], "$"),
    ],
)
def test_a_sign_on_the_values_becomes_their_unit(cells, values, unit):
    found, reading = column(*cells)
    assert (found.tolist(), reading.units) == (values, {"v": unit})


def test_numbers_in_different_units_are_not_put_on_one_scale():
    values, reading = column("900 mV", "950 mV", "1.1 V", "1.2 V")
    assert values[0] == "900 mV"
    assert "its units differ" in reading.summary


def test_three_digits_after_a_mark():
    assert column("1.234", "2.345")[0].tolist() == [1.234, 2.345]
    assert column("987", "1,234")[0].tolist() == [987, 1234]
    assert column("1.234", "2.345.678")[0].tolist() == [1234, 2345678]
    assert column("1.234", "2.345", decimal=",")[0].tolist() == [1234, 2345]
    for text in ("x;y\n1;1.234\n2;2.345", "x\ty\n1\t987\n2\t1.234"):
        with pytest.raises(AmbiguousFile, match=r"point in 1\.234"):
            read(text)


def test_a_code_for_no_value_is_blanked_only_far_from_the_rest():
    values, reading = column("315.7", "-99.99", "317.5", "318.1")
    assert np.isnan(values[1])
    assert "-99.99 in v read as missing (row 2)" in reading.summary
    assert column("315.7", "-99.99", "317.5", "318.1", keep_codes=True)[0][1] == -99.99
    assert column("-90", "-99", "-70", "-85")[0][1] == -99


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2024-03-14", "2024-03-14"),
        ("2024/3/14 9:05", "2024-03-14T09:05"),
        ("2024-03-14T09:05:07.25+01:00", "2024-03-14T09:05:07.25"),
        ("14/03/2024", "2024-03-14"),
        ("3/14/24 12:05 AM", "2024-03-14T00:05"),
        ("03/14/1999 1:05:07 pm", "1999-03-14T13:05:07"),
        ("04.03.2024", "2024-03-04"),
        ("14-Mar-98", "1998-03-14"),
        ("14. März 2024", "2024-03-14"),
        ("Thursday, March 14th, 2024", "2024-03-14"),
        ("Thu Mar 14 09:05:07 2024", "2024-03-14T09:05:07"),
        ("2024 Mar", "2024-03-01"),
        ("Mar-24", "2024-03-01"),
        ("2024-03", "2024-03-01"),
        ("2024M03", "2024-03-01"),
        ("03/2024", "2024-03-01"),
        ("2024 Q2", "2024-04-01"),
        ("29-Feb", "2000-02-29"),
        ("1659-01-01", "1659-01-01"),
    ],
)
def test_spellings_of_a_date(cell, moment):
    assert column(cell, cell)[0][0] == np.datetime64(moment)


def test_digits_are_dates_only_under_a_name_that_says_so():
    assert column("20240314", "20240315", name="Date")[0][1] == np.datetime64("2024-03-15")
    assert column("20240314", "20240315", name="sales")[0][1] == 20240315


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (["007", "1.50"], "text", ["007", "1.50"]),
        (["low", "2,5", "high"], "number", ["nan", "2.5", "nan"]),
        (["2024-01-02", "2024-01-03", "4"], "number", ["nan", "nan", "4.0"]),
        (["Week 1", "Week 2", "Week 4"], "number", ["1.0", "2.0", "4.0"]),
        (["0:00:30", "0:01:00"], "number", ["30.0", "60.0"]),
        (["20240314", "45306.5", "7"], "date", ["2024-03-14T00", "2024-01-15T12", "NaT"]),
        (["2024", "2023.5", "1700000000"], "date", ["2024-01-01T00", "2023-07-02T12", "2023-11-14T22"]),
        (["soon", "later", "2024-03-14"], "date", ["NaT", "NaT", "2024-03-14T00"]),
    ],
)
def test_the_user_can_say_what_a_column_holds(cells, kind, values):
    assert [str(value)[:13] for value in column(*cells, kinds={"v": kind})[0]] == values


def test_names_of_months_are_dates_only_if_nothing_else_can_be_x():
    assert read("month,sales\nDecember,5\nJanuary,7").table["month"][1] == datetime.datetime(2002, 1, 1)
    assert read("month,rain,sales\nDec,1,5\nJan,3,7").table["month"][1] == "Jan"


def test_the_old_excel_format():
    reading = read((Path(__file__).parent / "rates.xls").read_bytes())
    assert reading.table.iloc[1].tolist() == [datetime.datetime(2024, 2, 1), 3.925]
    assert reading.units == {"rate (%)": "%"}


def test_spans_of_years_are_not_months():
    assert column("2009-10", "2010-11", "2011-12")[0].tolist() == ["2009-10", "2010-11", "2011-12"]


def test_a_day_that_does_not_exist_is_named():
    assert '"2023-02-29" in v left blank (row 2)' in column("2023-02-28", "2023-02-29")[1].summary


def test_a_change_of_time_zone_keeps_the_true_interval():
    values, reading = column("2024-03-31T01:30+01:00", "2024-03-31T03:30+02:00")
    assert values[1] - values[0] == np.timedelta64(1, "h")
    assert "UTC" in reading.summary


def test_dates_in_both_orders_get_a_question():
    with pytest.raises(AmbiguousFile, match="two orders, such as 13/01/2024 and 01/14/2024"):
        column("13/01/2024", "01/14/2024")


@pytest.mark.parametrize(
    ("cells", "options", "seconds"),
    [
        (["0:00:30", "26:00:00.5"], {}, [30, 93600.5]),
        (["9:30 AM", "12:15 PM"], {}, [34200, 44100]),
        (["09:30", "10:00"], {}, [34200, 36000]),
        (["09:30", "10:00"], {"clock": "m:s"}, [570, 600]),
        (["1:02.5", "1:04"], {}, [62.5, 64]),
        (["23:59", "00:01"], {}, [86340, 86460]),
        (["30 s", "1 min", "1h 30m"], {}, [30, 60, 5400]),
        (["0 days 01:00:00", "2 days 00:00:01"], {}, [3600, 172801]),
    ],
)
def test_times_become_seconds(cells, options, seconds):
    values, reading = column(*cells, **options)
    assert (values.tolist(), reading.units) == (seconds, {"v": "s"})
    assert "turned into seconds" in reading.summary


def test_a_loggers_days_and_times_are_one_moment():
    table = read("Date,Time,T\n2024-01-01,10:00,1\n2024-01-01,11:30,2\n").table
    assert table["Date"].tolist() == [
        datetime.datetime(2024, 1, 1, 10),
        datetime.datetime(2024, 1, 1, 11, 30),
    ]


def test_labels_stay_text():
    labels = ["=1+1", "<b>x</b>", "none", "-", "Max", "é"]
    assert column(*labels[:-1], " e\u0301 ")[0].tolist() == labels


def test_a_workbooks_own_values_come_through():
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["when", "taken", "exact", "typed"])
        for row in (1, 2):
            sheet.write(
                row, 0, datetime.datetime(2024, 3, row, 9, 30), book.add_format({"num_format": "m/d/yy h:mm"})
            )
            sheet.write(row, 1, datetime.timedelta(hours=row * 20), book.add_format({"num_format": "[h]:mm"}))
            sheet.write_row(row, 2, [[1.234, 987][row - 1], f"{row},5"])
        sheet.write_formula(3, 2, "=1/0", value="#DIV/0!")
        sheet.write(3, 3, "3,5")
    table = read(out.getvalue()).table
    assert table.iloc[0].tolist() == [datetime.datetime(2024, 3, 1, 9, 30), 72000, 1.234, 1.5]
    assert table.iloc[1].tolist() == [datetime.datetime(2024, 3, 2, 9, 30), 144000, 987, 2.5]
    assert np.isnan(table["exact"][2])
