"""Times, formulas and damage in each kind of workbook. LibreOffice saved the two shifts files."""

import contextlib
import datetime
import io
import random
import struct
from pathlib import Path

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900

from lsviz.errors import LsvizError
from lsviz.tables import read
from tests.tables.test_refusals import zipped
from tests.tables.test_workbooks import sheet_of

pytestmark = pytest.mark.filterwarnings("error")

HERE = Path(__file__).parent
XLS = (HERE / "shifts.xls").read_bytes()


@pytest.mark.parametrize("name", ["shifts.xls", "shifts.ods"])
def test_cells_are_read_as_the_sheet_shows_them(name, capsys):
    table = read((HERE / name).read_bytes()).table
    assert table["day"].tolist() == [datetime.datetime(2024, 1, day) for day in range(15, 19)]
    assert (table["clock"] / 3600).tolist() == [22, 23.5, 24, 25.25]
    assert (table["spent"] / 3600).tolist() == [0.5, 10.5, 20.5, 30.5]
    assert table["share"].tolist() == [29, 7, 112.5, 50]
    assert table["ratio"].fillna(-1).tolist() == pytest.approx([-1, 1, 1 / 2, 1 / 3])
    assert name.endswith("ods") or table["crew"].tolist() == ["Zürich", "Zürich", "Bern", "Bern"]
    assert capsys.readouterr().out == ""


def saved(rows, code="General", epoch=CALENDAR_WINDOWS_1900):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.epoch = epoch
    for row in rows:
        book.active.append(row)
        book.active.cell(book.active.max_row, 1).number_format = code
    book.create_sheet("Other")
    for row in [["a", "b"], [1, 2], [2, 4], [3, 7]]:
        book["Other"].append(row)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize("epoch", [CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904], ids=["1900", "1904"])
@pytest.mark.parametrize("first_day", [[22, 23.5], []], ids=["from the first day", "from the second"])
def test_times_that_pass_midnight_are_durations(epoch, first_day):
    hours = [*first_day, 24, 25.25, 47, 48, 50, 2000]
    table = read(saved([["t", "y"], *([hour / 24, 1] for hour in hours)], "h:mm", epoch)).table
    assert (table["t"] / 3600).tolist() == hours


def test_dates_in_1900_stay_dates():
    table = read(saved([["t", "y"], *([day, 1] for day in (1, 2, 3))], "yyyy-mm-dd")).table
    assert table["t"].tolist() == [datetime.datetime(1900, 1, day) for day in (1, 2, 3)]


@pytest.mark.parametrize("write", [saved, sheet_of], ids=["no values", "zeros"])
def test_formulas_that_were_never_calculated(write):
    with pytest.raises(LsvizError, match=r"column B have no stored values\. Open the workbook .* save it"):
        read(write([["x", "y"], *([i, f"=2*A{i + 1}"] for i in range(1, 6))]))
    reading = read(write([["x", "y"], [1, 2], [2, 5], [3, 7], ["=SUM(A2:A4)", "=SUM(B2:B4)"]]))
    assert reading.table["y"].tolist() == [2, 5, 7]
    assert "no stored value for 2 formulas" in reading.summary


def test_a_binary_workbook_is_refused_whatever_else_it_holds():
    with pytest.raises(LsvizError, match=r"save the table as \.xlsx"):
        read(zipped({"xl/workbook.bin": "", "workbook.xml": "<a/>"}))


def patched(at, form, *values, data=XLS):
    data = bytearray(data)
    struct.pack_into(form, data, at, *values)
    return bytes(data)


def test_sizes_that_an_old_workbook_declares_are_not_believed():
    dimensions = XLS.rindex(struct.pack("<HH", 0x200, 14))
    assert len(read(patched(dimensions + 4, "<IIHH", 0, 2**31 - 1, 0, 2**16 - 1)).table) == 4
    link = XLS.index(struct.pack("<H", 0x1B8), XLS.index(struct.pack("<HH", 0x200, 14)))
    assert len(read(patched(link + 4, "<4H", 0, 2**16 - 1, 0, 2**16 - 1)).table) == 4


def test_an_old_workbook_with_a_cell_far_outside_or_parts_in_circles():
    far_cell = patched(XLS.rindex(struct.pack("<HH", 0xFD, 10)) + 4, "<HH", 2**16 - 1, 2**16 - 1)
    directory, short_links = (512 * (struct.unpack_from("<i", XLS, at)[0] + 1) for at in (48, 60))
    for data in (far_cell, patched(short_links, "<i", 0), patched(directory + 128 + 68, "<ii", 2, 2)):
        with pytest.raises(LsvizError, match="damaged"):
            read(data)


def test_a_damaged_old_workbook_is_read_or_refused():
    rng = random.Random(0)
    for _ in range(50):
        with contextlib.suppress(LsvizError):
            read(patched(rng.randrange(8, len(XLS) - 4), "<i", rng.choice([0, 1, -1, 2**31 - 1, 65_535])))
