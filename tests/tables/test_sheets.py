"""Tables as analysts and students keep them: subtotals, merged cells, footnotes and stacked headers."""

import io
from datetime import date

import pytest
import xlsxwriter

from lsviz.errors import LsvizError
from lsviz.tables import ReadOptions, default_roles, read, to_columns

pytestmark = pytest.mark.filterwarnings("error")

NORTH, SOUTH = "a,1,5\nb,2,7\nc,4,6\n", "d,3,9\ne,5,8\nf,7,16\n"


def workbook(rows, merged=()):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "mmm yy"}) as book:
        sheet = book.add_worksheet()
        for cells in merged:
            sheet.merge_range(cells, "")
        for line, row in enumerate(rows):
            sheet.write_row(line, 0, row)
    return out.getvalue()


def columns(data):
    return read(data).table.to_dict("list")


@pytest.mark.parametrize(
    ("north", "south"),
    [
        ("Total North,7,18", "Total South,15,33"),
        ("North average,2.3333,6", "South average,5,11"),
        (",7,18", ",15,33"),
        ("\nTotal North,7,18\n", "\nTotal South,15,33\n"),
    ],
)
def test_subtotals_are_not_fitted(north, south):
    reading = read(f"item,x,y\n{NORTH}{north}\n{SOUTH}{south}\n")
    assert reading.table["y"].tolist() == [5, 7, 6, 9, 8, 16]
    assert "2 summary rows" in reading.summary


@pytest.mark.parametrize("below", ["", "all,22,51\n"])
@pytest.mark.parametrize("with_labels", [True, False])
def test_subtotals_that_look_like_rows_are_told_by_closing_every_section(with_labels, below):
    lines = f"item,x,y\n{NORTH}North,7,18\n{SOUTH}South,15,33\n{below}".splitlines()
    text = "\n".join(line if with_labels else line.partition(",")[2] for line in lines)
    reading = read(text)
    assert reading.table["y"].tolist() == [5, 7, 6, 9, 8, 16]
    assert "summary rows" in reading.summary
    assert read(text, reading.choices).table.equals(reading.table)


def test_a_subtotal_may_repeat_its_sections_year():
    rows = [
        "2023,1,5",
        "2023,2,7",
        "2023,4,6",
        "2023,7,18",
        "2024,3,9",
        "2024,5,8",
        "2024,7,16",
        "2024,15,33",
    ]
    assert columns("\n".join(["year,x,y", *rows]))["y"] == [5, 7, 6, 9, 8, 16]


@pytest.mark.parametrize(
    "rows",
    [
        "1,5 2,7 4,6 7,18 8,19 9,25 10,24",
        "1,5 2,7 4,6 7,18 3,9 5,8 7,16 15,33 16,35 17,40",
        "1,2 2,4 3,6 6,12 1,3 2,6 3,9 6,18",
        "1,2 1,3 2,5 4,10 8,20 16,40 32,80 64,160",
    ],
)
def test_rows_that_may_add_up_by_chance_are_kept(rows):
    assert len(read("\n".join(["x,y", *rows.split()])).table) == len(rows.split())


@pytest.mark.parametrize("row", ["Total fat,7,3", "Average,3,6", ",2,6"])
def test_a_row_that_does_not_add_up_is_kept(row):
    assert len(read(f"item,x,y\n{NORTH}{row}\n{SOUTH}").table) == 7


def test_a_grade_midway_between_two_rows_is_no_mean():
    assert len(read(f"grade,x,y\nGood,20,3\nPoor,30,5\nAverage,25,4\n{SOUTH}").table) == 6


def test_statistics_directly_under_the_rows():
    text = ",h,w\n,150,50\n,153,51\n,159,58\nMean,154,53\nSt. Dev.,4.6,4.4\nCorrelation,0.96,\n"
    assert columns(text) == {"h": [150, 153, 159], "w": [50, 51, 58]}


def test_a_merged_label_belongs_to_each_of_its_rows():
    rows = [["Sales by region"], ["Region", "Month", "Sold"], [None, None, "kg"]]
    for region, first in (("North", 1), ("South", 5)):
        rows += [[None if i else region, date(2024, i + 1, 1), first + i * i] for i in range(3)]
    reading = read(workbook(rows, ["A1:C1", "A2:A3", "A4:A6", "A7:A9"]))
    assert reading.table["Region"].tolist() == ["North"] * 3 + ["South"] * 3
    assert reading.units == {"Sold": "kg"}
    assert "4 merged cells filled from above" in reading.summary


def test_two_lines_of_names_over_units():
    reading = read("Mass,Time,,Period\n,first,second,\ng,s,s,s\n10,1.1,1.2,0.1\n20,2.1,2.3,0.2\n")
    assert reading.units == {"Mass": "g", "first": "s", "second": "s", "Period": "s"}
    assert reading.summary == "2 rows; units from line 3"


@pytest.mark.parametrize(
    ("upper", "lower", "names"),
    [
        ("Day,Inputs,,Results,", ",Spend,Price,Sold,Margin", "Day,Spend,Price,Sold,Margin"),
        (
            "Day,Plan,,Actual,",
            ",Sold,Price,Sold,Margin",
            "Day,Plan Sold,Plan Price,Actual Sold,Actual Margin",
        ),
        (",Plan,,Actual,", "Day,,sd,,sd", "Day,Plan,Plan sd,Actual,Actual sd"),
        ("Day,Ad,Unit,Results,", ",spend,price,Sold,Margin", "Day,Ad spend,Unit price,Sold,Margin"),
    ],
)
def test_a_heading_joins_all_of_its_names_or_none(upper, lower, names):
    assert list(columns(f"{upper}\n{lower}\n1,5,2,7,3\n2,6,4,9,1\n3,8,3,4,2")) == names.split(",")


@pytest.mark.parametrize(("hidden", "chosen"), [(False, "Data"), (True, "Fit")])
def test_a_visible_sheet_called_data_is_preferred(hidden, chosen):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        for sheet in map(book.add_worksheet, ["Fit", "Data"]):
            sheet.write_column("A1", ["x", 1, 2, 3])
            sheet.write_column("B1", ["y", 5, 7, 6])
        if hidden:
            sheet.hide()
    assert read(out.getvalue()).choices.sheet == chosen


def test_uncertainties_under_the_names_are_no_names():
    reading = read("Mass / g,Length\n±0.1,± 0.05 cm\n1,2\n2,5\n3,4\n")
    assert reading.units == {"Mass / g": "g", "Length": "cm"}


@pytest.mark.parametrize("cell", ["9.4*", "9.4†", "9.4[12]", "9.4 (p)", "9.4 ± 0.2", "9.4+/-2%"])
def test_a_number_outlives_its_footnote(cell):
    reading = read(f"x,y\n1,2.5\n2,{cell}\n3,4.5\n")
    assert reading.table["y"].tolist() == [2.5, 9.4, 4.5]
    assert f'"{cell}" in y read without what follows the number (row 2)' in reading.summary


def test_a_footnote_does_not_hide_a_thousands_mark():
    assert columns("x\ty\n1\t3,437[1]\n2\t4,766,883\n3\t950")["y"] == [3437, 4766883, 950]


def test_an_accountants_dash_is_zero():
    assert columns("x\ty\n1\t $ 12.50 \n2\t $ -   \n3\t $ (3.00)")["y"] == [12.5, 0, -3]
    assert columns("x;y\n1;12,50 €\n2; -   € \n3;-3,00 €")["y"] == [12.5, 0, -3]


def test_raised_powers_of_ten():
    assert columns("x;y\n1;1,2×10⁻³\n2;2,5 × 10¹⁰\n3;4")["y"] == [1.2e-3, 2.5e10, 4]


def test_numbered_labels_are_x_only_if_they_rise_and_nothing_else_can_be():
    assert columns("w,y\nWeek 1,5\nWeek 2,7\nWeek 4,6")["w"] == [1, 2, 4]
    assert columns("w,y\nQ3,5\nQ4,7\nQ1,6")["w"] == ["Q3", "Q4", "Q1"]
    assert columns("w,x,y\nWeek 1,1,5\nWeek 2,3,7\nWeek 4,4,6")["w"][0] == "Week 1"


def test_the_refusal_names_a_column_that_was_meant_as_numbers():
    with pytest.raises(LsvizError, match=r'R holds text such as "1k"'):
        default_roles(to_columns(read("R,V\n470,2\n1k,3\n2.2k,4\n4.7k,5").table))


@pytest.mark.parametrize("save", [workbook, lambda rows: "\n".join(f'"{line}"' for [line] in rows)])
def test_whole_lines_in_one_column(save):
    data = save([["x,y"], ["1,2.5"], ["2,5.5"], ["3,4.5"]])
    assert columns(data) == {"x": [1, 2, 3], "y": [2.5, 5.5, 4.5]}
    assert "split" in read(data).summary


@pytest.mark.parametrize(
    "text",
    [
        "site\t\tx\ty\nAlexandria\t1\t2\nNew York\t2\t5\nOslo\t\t3\t4\n",
        "x\ty\n1\t\t2\n2\t\t5\n3\t\t4\n",
        "x\t\ty\n1\t\t2\n2.0000000\t5\n3\t\t4\n",
    ],
)
def test_tabs_that_only_line_up_the_columns(text):
    reading = read(text)
    assert reading.table[["x", "y"]].to_dict("list") == {"x": [1, 2, 3], "y": [2, 5, 4]}
    assert read(text, reading.choices).table.equals(reading.table)


def test_two_tabs_under_a_name_are_a_blank_cell():
    table = read("day\tin\tout\n1\t5\n2\t\t7\n3\t6\n4\t\t9\n").table
    assert table.fillna(0).to_dict("list") == {"day": [1, 2, 3, 4], "in": [5, 0, 6, 0], "out": [0, 7, 0, 9]}


def test_transposing_is_suggested_for_series_along_the_rows():
    text = "month,Jan,Feb,Mar,Apr\nsold,10,12,15,19\ncost,8,9,11,12\n"
    assert read(text).summary == "2 rows; transpose if the data run along the rows"
    assert read(text, ReadOptions(transpose=True)).summary == "4 rows; transposed"


@pytest.mark.parametrize("times", [[0, 1, 2, 3], [0.5, 1.25, 2, 4]])
def test_one_series_along_a_row_is_turned_unasked(times):
    text = f"time,{','.join(map(str, times))}\nsize,1.5,2.5,4.5,7.5\n"
    reading = read(text)
    assert reading.table.to_dict("list") == {"time": times, "size": [1.5, 2.5, 4.5, 7.5]}
    assert "transposed" in reading.summary
    assert read(text, reading.choices).table.equals(reading.table)
    assert len(read(text, ReadOptions(transpose=False)).table) <= 2


@pytest.mark.parametrize("separator", "\t;")
def test_decimal_commas_beside_an_empty_column_are_not_split(separator):
    text = "time|distance\n0,5|\n1,25|\n2,75|\n".replace("|", separator)
    assert columns(text)["time"] == [0.5, 1.25, 2.75]


def test_a_no_break_space_makes_no_new_group():
    assert set(columns("site,y\nNorth Hill,1\nNorth\xa0Hill,2\n")["site"]) == {"North Hill"}


def test_a_unit_in_full_width_brackets():
    assert read("時間（s）,y\n1,2\n2,5\n").units == {"時間（s）": "s"}
