"""One table saved in 34 ways, and four files that cannot be read without asking."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from lsviz.tables import AmbiguousFile, default_roles, read, read_table, to_columns

FILES = Path(__file__).parents[1] / "data" / "files"
EXPECTED = json.loads((FILES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED["files"])
def test_every_form_gives_the_same_points(name):
    case = EXPECTED["files"][name]
    table = read_table(FILES / name)
    x, y = (case[role] or f"Column {case[f'{role}_position'] + 1}" for role in "xy")
    assert default_roles(to_columns(table)) == (x, y)
    points = table[[x, y]].dropna()
    assert points[x].tolist() == EXPECTED["time"]
    assert points[y].tolist() == EXPECTED["distance"]


@pytest.mark.parametrize("name", EXPECTED["files"])
def test_the_choices_give_the_same_table_again(name):
    data = (FILES / name).read_bytes()
    reading = read(data)
    assert read(data, reading.choices).table.equals(reading.table)


@pytest.mark.parametrize(
    ("name", "summary"),
    [
        ("01_plain.csv", "12 rows"),
        ("05_thousands_point.csv", "12 rows; decimal comma, points mark thousands"),
        ("10_title_rows.csv", "12 rows; 2 title lines skipped"),
        ("14_units_row.csv", "12 rows; units from line 2"),
        ("15_total_row.csv", "12 rows; a Total row and 1 line below skipped"),
        ("25_markdown.txt", "12 rows"),
        (
            "26_settings_beside_data.csv",
            "12 rows; 2 columns of settings beside the data skipped; no column names",
        ),
        ("27_missing_markers.csv", "16 rows; 3 missing-value markers read as blank"),
        ("32_second_table_below.txt", "12 rows; 4 lines below (a further table, after line 13) skipped"),
    ],
)
def test_summary(name, summary):
    assert read_table(FILES / name).attrs["summary"] == summary


@pytest.mark.parametrize(
    ("name", "units"),
    [
        ("01_plain.csv", []),
        ("09_cp1252.csv", ["s", "µm"]),
        ("14_units_row.csv", ["s", "m"]),
        ("23_currency_percent.csv", ["%", "$"]),
        ("28_logger_three_header_rows.txt", ["s", "m"]),
        ("29_title_units.xlsx", ["s", "m"]),
    ],
)
def test_units(name, units):
    assert list(read_table(FILES / name).attrs["units"].values()) == units


@pytest.mark.parametrize(
    ("name", "cause", "option", "column", "second_row"),
    [
        (
            "comma_three_digits.txt",
            "comma in 1,234 could mark decimals or thousands",
            "decimal",
            1,
            [1.418, 1418],
        ),
        ("mixed_marks.txt", "distance column mixes points and commas", "decimal", 1, [1.418, 1418, 1.418]),
        ("comma_does_two_jobs.csv", "Commas seem to mark both columns and decimals", "decimal", 1, [14]),
        (
            "day_or_month.csv",
            "01/04/2024 could be 1 April or January 4",
            "day_first",
            0,
            [np.datetime64("2024-04-02"), np.datetime64("2024-02-04")],
        ),
    ],
)
def test_an_ambiguous_file_gets_one_question(name, cause, option, column, second_row):
    data = (FILES / "ambiguous" / name).read_bytes()
    with pytest.raises(AmbiguousFile, match=cause) as raised:
        read(data)
    error = pickle.loads(pickle.dumps(raised.value))
    assert cause in error.question
    assert f"--{option.replace('_', '-')}" in str(error)
    assert "--" not in error.question
    assert [read(data, answer).table.iloc[1, column] for answer in error.answers.values()] == second_row
