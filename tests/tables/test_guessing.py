"""Each rule of guessing: on a file that needs it, in other forms, and on look-alikes to leave alone."""

import csv
import io
import re
from pathlib import Path

import numpy as np
import pytest
import xlsxwriter

from lsviz.errors import LsvizError
from lsviz.tables import AmbiguousFile, ReadOptions, read

pytestmark = pytest.mark.filterwarnings("error")

FAULTS = Path(__file__).parents[1] / "data" / "faults"


def fault(name):
    return (FAULTS / f"{name}.csv").read_text(encoding="utf-8")


def saved(text, form):
    """Lines of commas or tabs, as they are, or as a German spreadsheet or a workbook would hold them."""
    if form == "plain":
        return text
    rows = list(csv.reader(text.splitlines(), delimiter="\t" if "\t" in text else ","))
    if form == "german":
        return "".join(re.sub(r"(?<=\d)\.(?=\d)", ",", ";".join(row)) + "\r\n" for row in rows).encode()
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for line, row in enumerate(rows):
            sheet.write_row(line, 0, row)
    return out.getvalue()


def checked(data, **options):
    """A reading, which its own choices must give again."""
    reading = read(data, ReadOptions(**options))
    assert read(data, reading.choices).table.equals(reading.table)
    return reading


def moments(column):
    return [str(moment)[:19].removesuffix(" 00:00:00") for moment in column]


in_each_form = pytest.mark.parametrize("form", ["plain", "german", "workbook"])
UNNAMED = ["Column 1", "Column 2", "Column 3", "Column 4"]


@in_each_form
@pytest.mark.parametrize(
    ("name", "names", "rows", "slope", "units"),
    [
        ("settings-row", ["Freq", "Gain", "Lag", "Flag"], 8, -0.00061713, []),
        ("named-total", ["name", "before", "after"], 7, 0.498824, []),
        ("flag-letters", ["Year", "NR,AA", "NR,BB", "NR,CC"], 12, 10.7972, []),
        ("filler-rows", ["Time", "Temp", "W1", "W2"], 8, None, ["s"]),
        ("stamp-glued", UNNAMED, 8, None, ["C", "C", "C"]),
        ("unpadded-clock", UNNAMED[:3], 12, 0.0202947, ["s"]),
        ("date-parts", ["Date", "Air (C)", "Year", "Month"], 12, None, ["C"]),
        ("second-header", ["Distance (km)", "StakeA", "StakeB", "Gain1"], 8, None, ["km"]),
        ("comment-names", UNNAMED[:2], 10, None, []),
        ("sparse-units", ["site", "height", "spread", "age"], 7, None, ["kg m^-3", "kg m^-2 a^-1"]),
        ("false-unit", ["freq/Hz", "Re(Y)/mS", "Phase(Y)/deg"], 6, None, ["Hz", "mS", "deg"]),
    ],
)
def test_files_that_were_misread(form, name, names, rows, slope, units):
    reading = checked(saved(fault(name), form))
    assert (list(reading.table)[:4], len(reading.table), [*reading.units.values()]) == (names, rows, units)
    if slope:
        x, y = reading.table.select_dtypes(float).to_numpy().T[:2]
        assert np.polyfit(x, y, 1)[0] == pytest.approx(slope, rel=1e-5)


@in_each_form
@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("Messung\n7,0,1\nZeit   Weg   Kraft", ["Zeit", "Weg", "Kraft"]),
        ("7,0,1\n2,2,5\nt,x,F", ["t", "x", "F"]),
        ("Site,Gain,Depth\nA7,2,5\nYear,Hour,Load", ["Year", "Hour", "Load"]),
        ("##NAME=Dye film 2\n##DATA=(XY..XY)", UNNAMED[:3]),
        ("# gain=4, offset=2, mode=fast", UNNAMED[:3]),
        ("# V (p=1 atm),x,F", ["V (p=1 atm)", "x", "F"]),
        ("# gain=4\n# t x F", ["t", "x", "F"]),
        ("Tiefe,,Masse\n[m],Probe,", ["Tiefe [m]", "Probe", "Masse"]),
    ],
)
def test_what_stands_above_the_rows(form, top, names):
    table = checked(saved(top + "".join(f"\n{i}.5,{i * i},{9 - i}" for i in range(8)), form)).table
    assert (list(table), len(table)) == (names, 8)


def test_a_short_line_above_rows_without_names_is_no_row():
    rows = "".join(f"{i} 1 2.5 3 4 5 6 7 8 {i * i}\n" for i in range(5))
    assert len(read(f"Alamosa\n37.7 105.9 2317 m version\n{rows}").table) == 5


@pytest.mark.parametrize("words", ["Bob,absent,absent,absent", "Bob,the probe was changed here"])
def test_words_among_the_rows_start_no_table(words):
    assert read(f"n,a,b,c\nAl,1,2,3\n{words}\n" + "Cy,4,5,7\nDi,5,7,9\n" * 3).table["a"][0] == 1


def test_words_in_an_empty_margin_are_no_rows():
    text = "\tt\tV\n\t0\t1.5\n\t1\t2.5\nRUN2\tTABLE\n\t2\t4.5\nEND\tLEVEL\t0.28\n"
    assert read(text).table.to_dict("list") == {"t": [0, 1, 2], "V": [1.5, 2.5, 4.5]}


PARTS = "a,1.2,50\nb,2.4,70\nc,4.1,65\n"


@in_each_form
@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        (PARTS + "Total,7.7,185", 3),
        (PARTS + "Summe,7.7,61.7", 3),
        (PARTS + "Fund A total,7.71,185", 3),
        (PARTS + "Mean,2.57,61.7", 3),
        ("Insgesamt,7.7,185\n" + PARTS, 3),
        (f"{PARTS}Subtotal,7.7,185\n{PARTS}Subtotal,7.7,185\nGrand total,15.4,370", 6),
        (f"North total,7.7,185\n{PARTS}South total,7.7,185\n{PARTS}", 6),
        (f"d,3,9\nSubtotal,3,9\n{PARTS}Subtotal,7.7,185", 4),
        (PARTS + "Fund A total,2.57,61.7", 4),
        (PARTS + "Total Energies,9.5,12", 4),
        (PARTS + "Mean Streets,9.5,12", 4),
        ("Total,1.5,2\nTotal,2.5,7\nTotal,4,5", 3),
    ],
)
def test_a_total_is_dropped_only_if_it_adds_up(form, rows, kept):
    assert len(checked(saved(f"item,x,y\n{rows}", form)).table) == kept


def test_one_of_many_rows_may_add_up_by_chance():
    rows = "".join(f"Oak,1.5\nElm,2\nTotal Oil,{i}.5\n" for i in range(9))
    assert len(read(f"firm,y\n{rows}").table) == 27


def test_totals_beside_their_year():
    rows = "".join(f"{y},Men,{y % 7 + 1}\n{y},Women,4\n{y},Total,{y % 7 + 5}\n" for y in range(2020, 2024))
    assert set(checked(f"year,sex,count\n{rows}").table["sex"]) == {"Men", "Women"}


@pytest.mark.parametrize(
    "rows",
    [
        "Total,9.5,300\n" + PARTS,
        *(PARTS + last for last in ("Total,9.5,300", "Average,9,1", "World total,90,300", "UK total,7.7,64")),
    ],
)
def test_a_likely_total_that_does_not_add_up_gets_a_question(rows):
    with pytest.raises(AmbiguousFile, match=r"on line \d does not add up.*--keep-totals") as raised:
        read(text := f"item,x,y\n{rows}")
    without, whole = (read(text, answer) for answer in raised.value.answers.values())
    assert (list(without.table["item"]), len(whole.table)) == (["a", "b", "c"], 4)
    assert "skipped" in without.summary
    assert read(text, without.choices).table.equals(without.table)


def second_column(*cells, name="v"):
    return read(f"i\t{name}\n" + "".join(f"{i}\t{cell}\n" for i, cell in enumerate(cells))).table[name]


def test_flags_after_numbers():
    assert read("age,sex,unit,geo\tA\tB\nY5,F,NR,AD\t1\t2 p\nY5,M,NR,AD\t3\t5").table["B"].tolist() == [2, 5]
    np.testing.assert_array_equal(second_column("1,5 p", "2,5\xa0bep", ": c", "4"), [1.5, 2.5, np.nan, 4])
    assert second_column("9a", "9b", "10c").tolist() == ["9a", "9b", "10c"]
    assert np.isnan(second_column("900", "950", "1.2 bn")[2])
    assert np.isnan(second_column("900 m", "950 m", "1.2 b")[2])


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (fault("one-column"), [0.91, 1.18, 1.43, 1.61, 1.8, 2.02, 2.23]),
        ("3,05\r\n-2,5\r\n4\r\n", [3.05, -2.5, 4]),
        ("Masse\n1,25 kg\n1,05 kg\n2,50 kg", [1.25, 1.05, 2.5]),
        ("Zeit\n" + "1,05\n2,75\n" * 9000, [1.05, 2.75] * 9000),
    ],
    ids=range(4),
)
def test_one_column_of_decimal_commas(text, values):
    assert checked(text).table.to_numpy().T.tolist() == [values]


@pytest.mark.parametrize(
    "text",
    [
        "1,2\n2,5\n4,4",
        "hour,minute\n9,05\n8,30",
        "# x y\n3,2\n2,5\n4,4",
        "170,65\n182,100\n165,59",
        "Ready\n0,512\n10,007\n20,530\n30,541\n40,555",
    ],
)
def test_two_columns_of_whole_numbers(text):
    assert checked(text).table.shape[1] == 2


@pytest.mark.parametrize("text", ["Länge\n1,5\n2,7\n4,1", "17,5\n16,2\n18,1", "Pendel, 9b\n1,05\n1,25\n1,31"])
def test_one_column_or_two_gets_a_question(text):
    with pytest.raises(AmbiguousFile, match="one number with a decimal comma, or two") as raised:
        read(text)
    assert [read(text, answer).table.shape for answer in raised.value.answers.values()] == [(3, 1), (3, 2)]


@pytest.mark.parametrize(
    "text",
    [
        fault("packed-jcamp"),
        fault("packed-jcamp").replace("=Film", "=   Film   (second)"),
        fault("packed-jcamp").replace(" 1 1", "A0J3%T"),
        fault("comment-names").replace("##XUNITS", "##YFACTOR=1.5\n##XUNITS"),
        fault("comment-names").replace("1\n299", "1 299").replace("4\n297", "4 297"),
    ],
    ids=range(5),
)
def test_packed_jcamp_is_refused(text):
    with pytest.raises(LsvizError, match="Export the spectrum as CSV"):
        read(text)


def test_plain_jcamp_may_have_factors_of_one():
    assert len(read(fault("comment-names").replace("##XUNITS", "##YFACTOR= 1.000\n##XUNITS")).table) == 10


@in_each_form
@pytest.mark.parametrize(
    ("tail", "rows"),
    [("0\n" * 500, 4), ("0,,\n" * 3, 4), ("5\n6\n7\n", 7), ("4,,2\n" * 3, 7)],
    ids=range(4),
)
def test_filler_is_one_lone_value_over_and_over(form, tail, rows):
    assert len(checked(saved(f"t,a,b\n1,2.5,3\n2,3.5,5\n3,4.5,4\n4,6.5,9\n{tail}", form)).table) == rows


@pytest.mark.parametrize(
    ("names", "line", "expected"),
    [
        ("", "09:10:{i:02}.250 -> {y},7", UNNAMED[:3]),
        ("", "[2024-03-21 09:10:{i:02}] {y},7,8", UNNAMED),
        ("", "21.03.2024 09:10:{i:02} {y};7", UNNAMED[:3]),
        ("", "09:10:{i:02}: {y}\t7", UNNAMED[:3]),
        ("09:09:59.900 -> in,out\n", "09:10:{i:02}.250 -> {y},7", ["Column 1", "in", "out"]),
        ("in,out\n", "2024-03-21T09:10:{i:02} {y},7", ["Column 1", "in", "out"]),
        ("when,in,out\n", "2024-03-21 09:10:{i:02} {y}, 7", ["when", "in", "out"]),
    ],
)
@pytest.mark.parametrize("rows", [6, 3000])
def test_a_stamp_before_the_first_value(names, line, expected, rows):
    table = checked(names + "\n".join(line.format(i=i % 60, y=i + 0.5) for i in range(rows))).table
    assert list(table) == expected
    assert table.iloc[:, 1].tolist() == [i + 0.5 for i in range(rows)]
    assert table.iloc[0, 0] < table.iloc[1, 0]


@pytest.mark.parametrize("label", ["2024-03-2{} second run", "1{}:30 5 km race"])
def test_a_label_may_begin_with_a_date(label):
    assert read("what,y\n" + "".join(f"{label.format(i)},{i}\n" for i in range(5))).table.shape == (5, 2)


def test_a_stamp_before_one_decimal():
    text = "21.03.2024 09:10:00 20,05\n21.03.2024 09:10:05 20,5\n21.03.2024 09:10:10 21,25"
    assert checked(text).table["Column 2"].tolist() == [20.05, 20.5, 21.25]


@pytest.mark.parametrize("mark", "\t;,")
def test_times_that_run_on_without_readings(mark):
    text = "t|a|b\n" + "".join(f"0:{i:02}:00" + f"|{i}.5|2" * (i < 4) + "\n" for i in range(60))
    assert read(text.replace("|", mark)).table["a"].dropna().tolist() == [0.5, 1.5, 2.5, 3.5]


def test_clocks_without_their_zeros():
    assert second_column("8:5:4", "8:5:11", "9:0:0").tolist() == [29104, 29111, 32400]
    assert moments(second_column("2024/3/14 8:5:4", "2024/3/14 8:5:11"))[0] == "2024-03-14 08:05:04"
    for ratios in (["1:2:4", "1:3:6", "1:5:10"], ["1:2", "1:5", "1:10"]):
        assert second_column(*ratios).tolist() == ratios


@in_each_form
@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("Jahr,Monat,Tag,y\n2023,12,31,1.5\n2024,2,29,2", ["2023-12-31", "2024-02-29"]),
        ("y,jour,mois,année\n1.5,31,12,2023\n2,29,2,2024", ["2023-12-31", "2024-02-29"]),
        ("Year,Month,y\n2023,Dec,1.5\n2024,February,2", ["2023-12-01", "2024-02-01"]),
        ("YEAR,DOY,HR,y\n2024,60,6,1.5\n2024,366,0,2", ["2024-02-29 06:00:00", "2024-12-31"]),
        ("year,month,day,y,min\n2024,1,2,1.5,5\n2024,1,3,2,7", ["2024-01-02", "2024-01-03"]),
        ("year,month,day,y\n2023,2,28,1.5\n2023,2,29,2", ["2023-02-28", "NaT"]),
        (
            "Datum,Uhrzeit,y\n2024-01-02,10:00,1.5\n2024-01-02,11:30,2",
            ["2024-01-02 10:00:00", "2024-01-02 11:30:00"],
        ),
        ("date,y\n45306,1.5\n45337,2", ["2024-01-15", "2024-02-15"]),
        ("Messdatum,y\n45306.25,1.5\n45337,2", ["2024-01-15 06:00:00", "2024-02-15"]),
        ("order_date,y\n45306,1.5\n,2", ["2024-01-15", "NaT"]),
        ("t,y\n20240115T061000,1.5\n20240116:0000,2", ["2024-01-15 06:10:00", "2024-01-16"]),
    ],
)
def test_dates_from_parts_and_from_numbers(form, text, dates):
    table = checked(saved(text, form)).table
    assert (moments(table.iloc[:, 0]), list(table)[1]) == (dates, "y")


@pytest.mark.parametrize(
    "text",
    [
        "year,month,y\n3,2,1.5\n4,11,2",
        "year,month,y\n2023,14,1.5\n2024,26,2",
        "year,month,y\n2023,6,1.5\n2024,6,2",
        "year,month,decimal,y\n2023,6,2023.46,1.5\n2023,7,2023.54,2",
        "Year,DOY,Temp\n2001,105,8.1\n2002,101,8.5\n2003,99,8.8",
        "Year,mm\n2001,5\n2001,7\n2002,9",
        "Year,Month,Day\n2001,4,15\n2002,4,11\n2003,3,29",
        "year,day,y\n2023,6,1.5\n2024,7,2",
        *(f"{name},y\n45306,1.5\n45337,2" for name in ("sales to date", "candidates", "Julian date", "day")),
        "date,y\n1850,1.5\n1900,2",
    ],
)
def test_numbers_that_are_no_dates(text):
    assert set(read(text).table.dtypes) == {np.dtype(float)}


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        *[("Ewe/V", "V"), ("time/s", "s"), ("t/s", "s"), ("speed/m/s", "m/s"), ("Z'/ohm", "ohm")],
        *[("mass/g", "g"), ("Force (Newtons)", "Newtons"), ("T (Deg C)", "Deg C"), ("Haze (NTU)", "NTU")],
        *[("Rain (Paris) (mm)", "mm"), ("Time(s)", "s"), ("B (Tesla)", "Tesla"), ("E (Pa)", "Pa")],
        *[("F(N)", "N"), ("f(Hz)", "Hz"), ("Radius/mm", "mm"), ("Stress/MPa", "MPa"), ("Cells/mL", None)],
        *[(name, None) for name in ("Re(Y)", "ln(V)", "mg/L", "price/kg", "Births/year", "dV/dT")],
        *[(name, None) for name in ("Rain (Paris)", "Rain (São Paulo)", "GDP (UK)", "Rain (Leeds, UK)")],
    ],
)
def test_the_unit_in_a_name(name, unit):
    assert read(f"x\t{name}\n1\t2\n2\t5").units.get(name) == unit


def test_a_function_of_another_column_has_no_unit():
    assert read("h,G(h),wait (h)\n1,2,4\n2,5,3").units == {"wait (h)": "h"}


@in_each_form
@pytest.mark.parametrize("unit", ["W m⁻² sr⁻¹", "mol m-2 s-1", "t ha^-1", "m w.e. a^-1"])
def test_one_unit_under_many_names(form, unit):
    reading = checked(saved(f"a,b,c,d,e\n,,,,{unit}\n1,2,3,4,5.5\n2,4,7,9,6", form))
    assert (list(reading.table), reading.units) == (list("abcde"), {"e": unit})


@pytest.mark.parametrize(
    ("name", "cells", "ends"),
    [
        ("when", "Nov 22,Dez 22,Jan 23,Feb 23", ("2022-11-01", "2023-02-01")),
        ("when", "Jun 97,Jun 98,Jun 99", ("1997-06-01", "1999-06-01")),
        ("Monat", "Jun 19,Jun 20,Jun 21", ("2019-06-01", "2021-06-01")),
        ("when", "Jun 19,Jun 20,Jun 21", ("2001-06-19", "2001-06-21")),
        ("when", "Jan 15,Jan 29,Feb 12,Feb 26", ("2001-01-15", "2001-02-26")),
        ("when", "Jan 31,Feb 28,Mar 31,Apr 30", ("2001-01-31", "2001-04-30")),
    ],
)
def test_two_digits_after_a_month_are_a_year_or_a_day(name, cells, ends):
    table = checked(f"{name};y\n" + "".join(f"{cell};{k}\n" for k, cell in enumerate(cells.split(",")))).table
    assert tuple(table[name].iloc[[0, -1]].dt.strftime("%Y-%m-%d")) == ends


READINGS = np.array([[5, 10, 15, 20, 25, 30], [0.147, 0.242, 0.351, 0.451, 0.544, 0.647]]).T
MEAN, SPREAD = READINGS.mean(axis=0), READINGS.std(axis=0, ddof=1)


@pytest.mark.parametrize("form", ["plain", "german", "workbook"])
@pytest.mark.parametrize(
    ("foot", "rows"),
    [
        ({"Summe": READINGS.sum(axis=0), "Standardabweichung": SPREAD, "Anzahl": (6, 6)}, 6),
        ({"MW": MEAN, "s": SPREAD}, 6),
        ({"P7": MEAN}, 7),
        ({"P7": (SPREAD[0], 0.21)}, 7),
    ],
)
def test_statistics_at_the_foot_are_known_by_their_values(foot, rows, form):
    lines = {f"P{k}": row for k, row in enumerate(READINGS, 1)} | foot
    text = "Probe,c,E\n" + "".join(f"{label},{c:.4g},{e:.4g}\n" for label, (c, e) in lines.items())
    assert len(checked(saved(text, form)).table) == rows


def test_a_last_row_of_bare_sums_is_skipped_unless_the_points_lie_on_a_line_through_zero():
    for points, rows in ((READINGS, 6), (READINGS[:, [0, 0]] * [1, 2], 7)):
        text = "c,E\n" + "".join(f"{c:g},{e:g}\n" for c, e in (*points, points.sum(axis=0)))
        assert len(checked(text).table) == rows


def test_the_second_half_of_a_unit_is_no_unit():
    assert checked("Speed km/h,Dose µg/l,time/s\n1,2,3\n2,5,4\n3,4,7\n").units == {"time/s": "s"}


def test_one_sure_unit_makes_a_row_of_units():
    assert checked("c;Extinktion\nmg/l;E\n1;2\n2;5\n3;4\n").units == {"c": "mg/l", "Extinktion": "E"}


def test_a_year_that_is_written_once_holds_for_its_months():
    lines = (f"{2021 + k // 12 if k % 12 == 0 else ''};{k % 12 + 1};{k * k}\n" for k in range(30))
    dates = checked("Jahr;Monat;kWh\n" + "".join(lines)).table["Date"]
    assert (dates.to_numpy() == np.datetime64("2021-01") + np.arange(30)).all()


def test_units_with_powers_over_two_aligned_rows():
    text = "n  t    density  rate\n        kg m^-3  kg m^-2 a^-1\n1  2.5  3        4\n2  4.5  7        8"
    assert read(text).units == {"density": "kg m^-3", "rate": "kg m^-2 a^-1"}
