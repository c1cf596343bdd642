"""Where the table is, and what the user can change about it."""

import io

import pytest
import xlsxwriter

from lsviz.errors import LsvizError
from lsviz.tables import ReadOptions, read, read_table

pytestmark = pytest.mark.filterwarnings("error")

POINTS = "1,2\n2,5\n3,4\n"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,a,a 2\n1,2,3\n2,3,5", ["a", "a 3", "a 2"]),
        ("Wavelength,1,2\n400,.1,.2\n410,.2,.4", ["Wavelength", "1", "2"]),
        ("2019,2020\n5,6\n7,9", ["2019", "2020"]),
        ("year,built\n1990,2000\n1991,2010", ["year", "built"]),
        ("time,10 mM,20 mM\n1,2,3\n2,4,5", ["time", "10 mM", "20 mM"]),
        ("Country,1/22/20,1/23/20\nA,1,2\nB,3,5", ["Country", "1/22/20", "1/23/20"]),
        ('"time\n(s)","height\n(m)"\n' + POINTS, ["time (s)", "height (m)"]),
        (
            "Mass (g),Length (cm),\n,Trial 1,Trial 2\n1,2,3\n2,3,5",
            ["Mass (g)", "Length (cm) Trial 1", "Length (cm) Trial 2"],
        ),
        ("# x y\n" + POINTS, ["x", "y"]),
        ("# Track survey\n" + POINTS, ["Column 1", "Column 2"]),
        ("Gain,4\nPoints,3\n1.5,2\n" + POINTS, ["Column 1", "Column 2"]),
        ("3\n1 2\n2 5\n3 4", ["Column 1", "Column 2"]),
        ('"speed" "dist"\n"1" 4 2\n"2" 7 4', ["Column 1", "speed", "dist"]),
        ("+---+---+\n| a | b |\n+---+---+\n| 1 | 2 |\n| 3 | 5 |\n+---+---+", ["a", "b"]),
        ("x,y,,Operator,Bob\n1,2,,Gain,4\n" + POINTS, ["x", "y"]),
        ("x,y,note\n1,2,\n2,5,odd one\n3,4,\n", ["x", "y", "note"]),
    ],
)
def test_names(text, names):
    assert list(read(text).table) == names


@pytest.mark.parametrize(
    ("below", "summary"),
    [
        ("Mittelwert,3.67", '3 rows; the summary row "Mittelwert" skipped'),
        ("Ergebnis,11", "3 rows; a Total row skipped"),
        (",11", "3 rows; a Total row skipped"),
        ("\n6,11", "3 rows; a Total row skipped"),
        ("6,11", "4 rows"),
        ("Subtotal,11\n4,6", '4 rows; the summary row "Subtotal" skipped'),
        ("\nslope,1.2\nintercept,3", "3 rows; 2 lines below skipped"),
        ("x,y\n4,6", "4 rows; 1 repeated header line skipped"),
        ("sensor reset\n4,6", "4 rows; notes on line 5 skipped"),
        ("#3.5,9\n4,6", "4 rows; notes on line 5 skipped"),
        ("\n4,", "4 rows; 1 empty row skipped"),
        ("run,peak\n1,9\n2,9", "3 rows; 3 lines below (a further table, after line 4) skipped"),
        ("4.5,1,300", "4 rows; more values than names in row 4"),
    ],
)
def test_what_follows_the_rows(below, summary):
    assert read(f"x,y\n{POINTS}{below}").summary == summary


def test_of_runs_with_the_same_names_the_first_is_read_however_short():
    assert len(read(f"Run 1\nx,y\n{POINTS}\nRun 2\nx,y\n{POINTS * 9}").table) == 3


def test_max_is_a_name_unless_it_stands_among_statistics():
    people = "name,h,w\nAnn,1,2\nBob,2,5\nCy,3,4\n"
    assert len(read(people + "Max,3,5").table) == 4
    assert len(read(people + "Average,2,3.67\nMax,3,5").table) == 3


def test_blanks_and_labels_in_aligned_columns():
    table = read(
        "city        pop   area\nNew York    8.3    783\nParis              105\nRome        2.8   1285"
    ).table
    assert table.fillna(0).to_numpy().tolist() == [
        ["New York", 8.3, 783],
        ["Paris", 0, 105],
        ["Rome", 2.8, 1285],
    ]


@pytest.mark.parametrize("rows", [10, 9000])
def test_a_stray_quotation_mark_swallows_no_rows(rows):
    notes = {rows // 2: '"open', rows // 2 + 3: '5"'}
    table = read("x,y,note\n" + "".join(f"{i},{i * i},{notes.get(i, 'ok')}\n" for i in range(rows))).table
    assert table["x"].tolist() == list(range(rows))


@pytest.mark.parametrize("odd", ["", "# paused", "x,y", "Subtotal,5"])
def test_an_odd_line_deep_in_a_long_file(odd):
    lines = [f"{i},{i}.5" for i in range(20_000)]
    reading = read("\n".join(["x,y", *lines[:12_000], odd, *lines[12_000:]]))
    assert reading.table["y"].tolist() == [i + 0.5 for i in range(20_000)]
    assert "skipped" in reading.summary


@pytest.mark.parametrize(
    ("cell", "value"), [("1.234", 1234), ("", -1), ("inf", -1), ("oops", -1), ("(2,5)", -2.5)]
)
def test_an_odd_cell_deep_in_a_long_file(cell, value):
    lines = [f"{i};{cell if i == 12_000 else f'{i},5'}" for i in range(20_000)]
    values = read("\n".join(["x;y", *lines])).table["y"].fillna(-1)
    assert values.tolist() == [value if i == 12_000 else i + 0.5 for i in range(20_000)]


def test_the_user_can_choose_the_lines():
    text = f"x,y\n{POINTS}Total,11\n\nrun,peak,width\n1,9,2\n2,8,3\n"
    assert read(text).choices == ReadOptions(
        separator=",", decimal=".", header_row=1, last_row=4, transpose=False
    )
    assert read(text, ReadOptions(header_row=7)).table["peak"].tolist() == [9, 8]
    assert read(text, ReadOptions(last_row=3)).table["y"].tolist() == [2, 5]
    assert read(text, ReadOptions(last_row=5)).table["y"].tolist() == [2, 5, 4, 11]
    assert len(read("2019,2020\n5,6\n7,9", ReadOptions(header_row=0)).table) == 3


def test_any_separator_can_be_named():
    assert read("x~y\n1~2\n3~4", ReadOptions(separator="~")).table["y"].tolist() == [2, 4]
    assert read("x\t\ty\n1\t\t2\n1000.5\t5", ReadOptions(separator="space")).table["y"].tolist() == [2, 5]


def test_transposing_leaves_the_title_behind():
    reading = read("Run 2\n\ntime (s),0.5,1.25,2\ndistance,5,7,9\n", ReadOptions(transpose=True))
    assert reading.table.to_dict("list") == {"time (s)": [0.5, 1.25, 2], "distance": [5, 7, 9]}
    assert reading.units == {"time (s)": "s"}


def test_the_first_sheet_with_data_is_read_and_the_user_can_switch():
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        book.add_worksheet("Empty")
        book.add_worksheet("About").write_column(0, 0, ["Survey", 2024])
        for name, values in (("May", [2, 5, 4]), ("June", [7, 8, 6])):
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["x", 1, 2, 3])
            sheet.write_column(0, 1, ["y", *values])
    reading = read(out.getvalue())
    assert (reading.sheets, reading.summary) == (
        ("Empty", "About", "May", "June"),
        '3 rows; sheet "May" of 4',
    )
    assert read_table(io.BytesIO(out.getvalue()), sheet="June")["y"].tolist() == [7, 8, 6]
    with pytest.raises(LsvizError, match="Choose from: Empty, About, May, June"):
        read(out.getvalue(), ReadOptions(sheet="July"))
