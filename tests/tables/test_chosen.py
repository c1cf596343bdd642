"""A rectangle that the user chooses is taken as it is, and the preview shows enough to choose it."""

import csv
import io
import re
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl.utils import get_column_letter, range_boundaries

import lsviz
from lsviz.errors import LsvizError
from lsviz.tables import AmbiguousFile, ReadOptions, read
from lsviz.tables.preview import MOST_LINES, preview
from tests.tables.test_sheets import workbook

pytestmark = pytest.mark.filterwarnings("error")

FAULTS = Path(__file__).parents[1] / "data" / "faults"
# The rows as a person would pick them, the separator, and the line of names. Other files are plain.
TABLES = {
    "comment-names": ("A7:B16", ",", None),
    "counter-x": ("A3:C14", "\t", 1),
    "date-parts": ("A2:G13", "\t", 1),
    "false-unit": ("A2:C7", "\t", 1),
    "filler-rows": ("A4:D11", "\t", 3),
    "flag-letters": ("B2:M4", "\t", 1),
    "implied-time": ("B11:C20", "\t", 10),
    "one-column": ("A4:A10", ";", 2),
    "packed-jcamp": ("A9:F14", " ", None),
    "second-header": ("A3:C10", ",", 2),
    "settings-row": ("A5:D12", ",", None),
    "sparse-units": ("A3:F9", ",", 1),
    "stamp-glued": ("A1:D8", ",", None),
    "unpadded-clock": ("A1:C12", ",", None),
}


def value_of(cell):
    if found := re.fullmatch(r"(\d+):(\d+):(\d+)", cell):
        return 3600 * int(found[1]) + 60 * int(found[2]) + int(found[3])
    for spelling in ("%Y-%m-%d", "%m/%d/%Y %H:%M:%S"):
        if re.match(r"\d+[-/]\d+[-/]", cell) and spelling[2] in cell:
            return datetime.strptime(cell, spelling)
    number = re.fullmatch(r"(-?[\d.,]+(?:[eE][-+]?\d+)?)(?:C| [a-z]+)?", cell)
    return float(number[1].replace(",", ".")) if number else cell


@pytest.mark.parametrize("path", sorted(FAULTS.glob("*.csv")), ids=lambda path: path.stem)
def test_every_faulty_file_against_the_csv_module(path, monkeypatch):
    for guess in ("find_layout", "known_format", "surely_lies_sideways"):
        monkeypatch.delattr(f"lsviz.cells.reading.{guess}")
    encoding = "cp932" if path.stem == "encoding" else None
    cells, separator, names = TABLES.get(path.stem, (None, ",", 1))
    text = re.sub(r"(:\d\d) (\d)", r"\1,\2", path.read_text(encoding or "utf-8"))  # After a time stamp.
    lines = [[cell.strip() for cell in line] for line in csv.reader(io.StringIO(text), delimiter=separator)]
    left, top, right, bottom = range_boundaries(cells or f"A2:{get_column_letter(len(lines[0]))}{len(lines)}")

    def check(top, bottom, first, **options):
        chosen = f"{get_column_letter(left)}{first}:{get_column_letter(right)}{bottom}"
        table = lsviz.read_table(path, cells=chosen, encoding=encoding, **options)
        rows = [[value_of(cell) for cell in line[left - 1 : right]] for line in lines[top - 1 : bottom]]
        heads = lines[names - 1][left - 1 : right] if names else [f"Column {j + 1}" for j in range(right)]
        assert table[heads].to_numpy(object).tolist() == rows

    check(top, bottom, top, header_row=names or 0)  # The names are clicked, and the rows dragged over.
    if path.stem not in ("flag-letters", "second-header"):  # Years as names, and two lines of them.
        check(top + 1, bottom - 1, top + 1)
    check(top, bottom, names or top, **({"header_row": names} if path.stem == "flag-letters" else {}))


SHEET = [
    ["Lab report"],
    [],
    [None, "time", "distance", None, "load", "stretch"],
    [None, "s", "m", None, 10, 1.5],
    [None, 1, 2, None, 20, 2.5],
    [None, 2, 5, None, 30, 4.5],
    [None, 3, 7, None, "Total", 8.5],
    [],
    [None, 9, 9],
]
TEXT = "\n".join(",".join("" if cell is None else str(cell) for cell in row) for row in SHEET)


def columns(data, cells, **options):
    return read(data, ReadOptions(cells=cells, **options)).table.fillna(-1).to_dict("list")


@pytest.mark.parametrize("data", [TEXT, workbook(SHEET)], ids=["text", "sheet"])
def test_tables_side_by_side(data):
    left = {"time": [1, 2, 3], "distance": [2, 5, 7]}
    for cells in ("B3:C7", "B5:C7", "c7 : b3", "$B$3:$C$7", "A2:D8"):
        reading = read(data, ReadOptions(cells=cells))
        assert (reading.table.to_dict("list"), reading.units) == (left, {"time": "s", "distance": "m"})
    assert columns(data, "E3:F6") == {"load": [10, 20, 30], "stretch": [1.5, 2.5, 4.5]}
    assert columns(data, "B3:C", last_row=7) == left
    assert columns(data, "E4:F5", header_row=0) == {"Column 5": [10, 20], "Column 6": [1.5, 2.5]}


def test_nothing_is_dropped_or_turned():
    assert columns(TEXT, "E:ZZ") == {"load": [10, 20, 30, -1], "stretch": [1.5, 2.5, 4.5, 8.5]}
    assert columns(TEXT, "B3:C")["time"] == [1, 2, 3, -1, 9]
    assert len(columns("x,y\nabout 1,2\n2,3\n3,5\n4,6", "A2:B5")["y"]) == 4
    assert len(columns("x,y\nabout 1,2\n2,3\nx,y\n# note\n3,5\n4,6\n5,7\n6,8\n7,9", "A3:B10")["y"]) == 8
    sideways = "t,1,2,3,4,Total\nd,2,4,5,9,20"
    assert len(columns(sideways, "A1:F2", header_row=0)) == 6
    assert columns(sideways, "A1:F2", transpose=True) == {"t": [1, 2, 3, 4, -1], "d": [2, 4, 5, 9, 20]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cells": "B3"}, "such as B3:E40"),
        ({"cells": "B0:C4"}, "such as B3:E40"),
        ({"cells": "K1:M9"}, "nothing in K1:M9"),
        ({"cells": "A90:C99"}, "nothing in"),
        ({"cells": "B3:C3"}, "only names"),
        ({"cells": "B3:C7", "header_row": 7}, "no rows below line 7"),
        ({"cells": "B3:C7", "kinds": {"load": "text"}}, "Choose from: time, distance"),
    ],
    ids=str,
)
def test_a_wrong_choice(options, message):
    with pytest.raises(LsvizError, match=message):
        lsviz.read_table(io.StringIO(TEXT), **options)


def test_any_rectangle_keeps_its_lines_or_is_refused():
    rng = np.random.default_rng(0)
    for _ in range(80):
        (left, right), (top, bottom) = np.sort(rng.integers(1, 8, 2)), np.sort(rng.integers(1, 11, 2))
        cells = f"{get_column_letter(left)}{top}:{get_column_letter(right)}{bottom}"
        block = [cell for row in SHEET[top - 1 : bottom] for cell in row[left - 1 : right]]
        numbers = [cell for cell in block if isinstance(cell, int | float)]
        try:
            table = read(TEXT, ReadOptions(cells=cells, decimal=".")).table
        except LsvizError:
            assert not numbers, cells
            continue
        kept = [*pd.to_numeric(table.to_numpy(object).ravel(), errors="coerce"), *table]
        assert all(number in kept or str(number) in kept for number in numbers), cells


def test_a_long_file_shows_where_each_table_begins_and_ends():
    beside = [f"{i},{i * i},," + (f"{i},7" if i < 700 else ",") for i in range(3000)]
    text = "\n".join(["a,b,,c,d", *beside, "", "e,f", *(f"{i},1" for i in range(3000))])
    lines = preview(text, ReadOptions(), None).lines
    assert len(lines) < MOST_LINES and {0, 700, 3000, 3002, 6002} <= set(lines)
    assert (lines[700], lines[3002][:2]) == (["699", "488601", "", "699", "7"], ["e", "f"])


def test_a_file_whose_separator_is_in_question_has_a_preview():
    with pytest.raises(AmbiguousFile):
        read("7,3\n1,2\n2,5")
    assert preview("7,3\n1,2\n2,5", ReadOptions(), None).lines[0] == ["7", "3"]


def test_a_wide_file_shows_its_last_columns():
    assert preview("\n".join([",".join(map(str, range(200)))] * 3), ReadOptions(), None).lines[2][-1] == "199"
