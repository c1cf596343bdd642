"""A sheet's percentages are read as it shows them. LibreOffice saved the two margins files."""

import io
import re
import zipfile
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter

from lsviz import limits
from lsviz.errors import LsvizError
from lsviz.tables import read
from tests.tables.test_refusals import zipped

pytestmark = pytest.mark.filterwarnings("error")

HERE = Path(__file__).parent


def formatted(values, code):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        style = book.add_format({"num_format": code})
        book.add_worksheet("Cover").write("A2", 0.5, style)
        sheet = book.add_worksheet("R&D")
        sheet.write_column("A1", ["x", *range(len(values))])
        sheet.write("B1", "y")
        sheet.write_column("B2", values, style)
    return out.getvalue()


@pytest.mark.parametrize("count", [4, 6000])
@pytest.mark.parametrize("code", [9, 10, "0.0%", "0.0%;[Red](0.0%)"])
def test_a_workbook_is_read_as_its_csv_is(code, count):
    shown = [Decimal(i * i % 1999 - 70) / 10 for i in range(count)]
    reading = read(formatted([float(value / 100) for value in shown], code))
    expected = read("x,y\n" + "".join(f"{i},{value}%\n" for i, value in enumerate(shown)))
    pd.testing.assert_frame_equal(reading.table, expected.table, check_exact=True)
    assert reading.units == expected.units == {"y": "%"}


@pytest.mark.parametrize("code", ['0.00"%"', r"0.00\%", "0.00_%"])
def test_a_sign_that_is_only_written_multiplies_nothing(code):
    assert read(formatted([0.29, 0.07, 0.5], code)).table["y"].tolist() == [0.29, 0.07, 0.5]


def test_cells_without_addresses_and_with_words():
    with zipfile.ZipFile(io.BytesIO(formatted([0.29, "n/a", 0.07, 0.5], "0%"))) as book:
        parts = {name: re.sub(r' r="[AB]\d"', "", book.read(name).decode()) for name in book.namelist()}
    assert read(zipped(parts)).table["y"].dropna().tolist() == [29, 7, 50]


def test_a_mass_of_styles_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "STYLE_BYTES", 100)
    with pytest.raises(LsvizError, match="MB of styles"):
        read(formatted([0.29, 0.07, 0.5], "0%"))


@pytest.mark.parametrize("name", ["margins.ods", "margins.xls"])
def test_other_kinds_of_workbook(name):
    reading = read((HERE / name).read_bytes())
    assert reading.table.to_numpy().tolist() == [[1, 29, 29, 20], [2, 29, 29, 21], [3, 7, 112.5, 19]]
    assert reading.units == {"plan": "%", "margin": "%", "tax": "%"}
