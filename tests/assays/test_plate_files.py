"""A plate as readers save it gives the same wells as a clean grid."""

import io

import numpy as np
import openpyxl
import pytest

from lsviz.cells.plate import WELLS
from lsviz.documents.commands.marking import ChooseSignal
from lsviz.tables import AmbiguousFile, ReadOptions, read
from tests.assays.plates import LETTERS, cells, elisa, grid, opened

READINGS = elisa()
TEXTS = cells(READINGS)
NUMBERS = "\t".join(map(str, range(1, 13)))
PREAMBLE = (
    "Software Version;3.11.19\nDate;04.01.2027\nWavelength;450;nm\nPlate Type;96 WELL PLATE\n\nResults\n"
)


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["Protocol"], ["Shake (s)", 5], ["Wavelength", 450], ["Flashes", 25]):
        book.active.append(row)
    sheet = book.create_sheet("Plate 1")
    for row in (["Reader", "Epoch"], [], [None, None, *range(1, 13)]):
        sheet.append(row)
    for letter, row in zip(LETTERS, READINGS, strict=True):
        sheet.append([None, letter, *(None if np.isnan(value) else value for value in row), 450])
    book.save(file)
    return file.getvalue()


FILES = {
    "clean": grid(TEXTS),
    "German": PREAMBLE + grid(TEXTS, ";").replace(".", ",") + "\nEnde;10:42:07\n",
    "UTF-16 with tabs": (PREAMBLE.replace(";", "\t") + grid(TEXTS, "\t", "<>")).encode("utf-16"),
    "an empty line": grid(TEXTS).replace("\nE", "\n\nE"),
    "Tecan with an empty line": grid(TEXTS, corner="<>").replace("\nE", "\n\nE"),
    "padded numbers": grid(TEXTS).replace(",1,2,3,", ",01,02,03,", 1),
    "SoftMax": f"##BLOCKS= 1\nPlate:\tPlate1\t1.3\tPlateFormat\n\tTemperature(C)\t{NUMBERS}\n"
    + "".join(f"\t{'23.4' * (not n)}\t" + "\t".join(row) + "\n" for n, row in enumerate(TEXTS))
    + "\n~End\n",
    "under a layout": "Layout\n" + grid([["STD1", "SPL1"] * 6] * 8) + "\n450\n" + grid(TEXTS),
    "dashes for empty wells": grid([[text or "-" for text in row] for row in TEXTS]),
    "workbook": workbook(),
}


@pytest.mark.parametrize("data", FILES.values(), ids=list(FILES))
def test_each_file_gives_the_same_wells(data):
    document = opened(data)
    assert document.plate and list(document.table.columns) == ["well", "signal"]
    assert tuple(document.table.columns["well"]) == WELLS
    np.testing.assert_array_equal(document.table.columns["signal"], READINGS.ravel())
    assert read(data, read(data).choices).table.equals(read(data).table)


def test_bare_readings_and_part_of_a_plate():
    full = np.nan_to_num(READINGS, nan=0.04)
    bare = "\n".join("\t".join(row) for row in cells(full))
    np.testing.assert_array_equal(read(bare, ReadOptions(plate=True)).table["signal"], full.ravel())
    chosen = read("Some words\n" + bare, ReadOptions(cells="A2:L9", plate=True))
    np.testing.assert_array_equal(chosen.table["signal"], full.ravel())
    part = read("<>,3,4\nB,0.1,0.2\nC,0.3,0.4\n\nEnd Time:,10:42\n", ReadOptions(plate=True)).table.dropna()
    assert dict(part.to_numpy()) == {"B3": 0.1, "B4": 0.2, "C3": 0.3, "C4": 0.4}


def test_an_overflow_is_no_number_and_is_named():
    texts = cells(READINGS)
    texts[2][2], texts[2][3] = "OVRFLW", ">4.000"
    reading = read(grid(texts))
    assert reading.table["signal"][26:28].isna().all()
    assert "no number for OVRFLW in C3 and >4.000 in C4" in reading.summary


def test_each_wavelength_is_a_column_to_choose():
    lines = (
        "\t".join([letter, *row, "450"]) + "\n" + "\t".join(["", *["0.04"] * 12, "570"]) + "\n"
        for letter, row in zip(LETTERS, TEXTS, strict=True)
    )
    document = opened(f"\t{NUMBERS}\n" + "".join(lines), ChooseSignal("signal 570"))
    np.testing.assert_array_equal(document.table.columns["signal 450"], READINGS.ravel())
    assert (document.own_columns()["net signal"] == 0.04).all()


def test_a_comma_that_could_mark_thousands_is_asked_about():
    data = grid([[f"{row + 1},{column + 101}" for column in range(12)] for row in range(8)], "\t")
    with pytest.raises(AmbiguousFile) as question:
        read(data)
    assert sorted(read(data, each).table["signal"][0] for each in question.value.answers.values()) == [
        1.101,
        1101,
    ]


@pytest.mark.parametrize("top", ["", NUMBERS + "\n", "product\t" + NUMBERS + "\n"])
def test_a_grid_that_could_be_a_table_stays_one_until_asked(top):
    rows = cells(np.nan_to_num(READINGS, nan=0.04))
    labels = [f"{letter}\t" * ("product" in top) for letter in LETTERS]
    data = top + "".join(label + "\t".join(row) + "\n" for label, row in zip(labels, rows, strict=True))
    assert read(data).may_be_plate
    assert read(data).table.equals(read(data, ReadOptions(plate=False)).table)
    assert read(data, ReadOptions(plate=True)).table["signal"][12] == READINGS[1, 0]


def test_other_tables_stay_tables():
    months = grid(TEXTS, corner="shop").replace("\nA,", "\nLeeds,")
    larger = (
        "," + ",".join(map(str, range(1, 25))) + "".join(f"\n{a}" + ",0.5" * 24 for a in "ABCDEFGHIJKLMNOP")
    )
    kinetic = (
        "Time,A1,A2\n" + "".join(f"0:{n:02}:00,0.{n},0.2\n" for n in range(12)) + "\nMax V\n" + grid(TEXTS)
    )
    for data in (months, larger, kinetic, grid(TEXTS) + "I" + ",0.5" * 12):
        assert "well" not in read(data).table
    assert "well" not in read(grid(TEXTS), ReadOptions(plate=False)).table
