"""Typed numbers are read as the table's file wrote its own."""

import io

import pandas as pd
import pytest

from lsviz import LsvizError
from lsviz.documents import storage
from lsviz.documents.commands.cells import Paste
from lsviz.documents.commands.filtering import Limit
from lsviz.documents.commands.grips import Grip
from lsviz.documents.commands.remodelling import Constrain
from lsviz.documents.commands.settings import Set
from lsviz.documents.commands.stacking import Stack
from lsviz.documents.questions import rows_to_predict, unknowns
from lsviz.documents.study import study
from lsviz.examples import example
from lsviz.tables import read
from lsviz.tables.opening import from_reading
from tests.documents.strategies import typing


def opened(data):
    """As it comes back from a link."""
    return storage.from_fragment(storage.to_fragment(from_reading("t", read(data))))


COMMAS = opened("x;y;pay\n1;0,5;31.500\n2;1,25;42.000\n3;2,5;38.250\n4;2,75;51.000")
POINTS = opened("x\ty\n1\t0.5\n2\t1.25\n3\t2.5\n4\t2.75")
CARS = example("Stopping distance")


def predicted_at(document, text):
    return rows_to_predict(study(document).fit, text, document.table.style)[document.spec.x[0]].tolist()


@pytest.mark.parametrize(
    ("document", "text", "value"),
    [(COMMAS, "1,185", 1.185), (COMMAS, "25,125", 25.125), (COMMAS, "1.185", 1.185), (POINTS, "1,185", 1185)],
)
def test_every_box_follows_the_table(document, text, value):
    read_as = {
        study(typing((0, "y", text)).apply(document)).columns["y"][0],
        Limit("fit", "x", "high", text).apply(document).spec.options.x_max,
        Constrain("high", "slope", text).apply(document).spec.constraints[0].high,
        Set("spec.options.ridge", text).apply(document).spec.options.ridge,
        Grip("parameter/slope", value=text).apply(study(document))
        == Grip("parameter/slope", value=value).apply(study(document))
        and value,
        *predicted_at(document, text),
        *unknowns(text, document.table.style)[0][1],
    }
    assert read_as == {value}


def test_one_number_may_always_have_a_decimal_comma():
    assert Limit("fit", "x", "high", "90,5").apply(POINTS).spec.options.x_max == 90.5
    assert study(Paste(0, ("y",), "1,5\n1,185").apply(POINTS)).columns["y"][:2].tolist() == [1.5, 1.185]


def test_a_point_is_in_doubt_where_thousands_suit_the_column():
    with pytest.raises(LsvizError, match=r"point in 40\.500 .* Type 40,500 or 40500"):
        typing((0, "pay", "40.500")).apply(COMMAS)


def test_a_file_that_shows_no_mark_settles_nothing():
    workbook = io.BytesIO()
    pd.DataFrame({"x": [1, 2, 3], "y": [0.5, 1.5, 2.25]}).to_excel(workbook, index=False)
    for data in (workbook.getvalue(), "x;y\n1;2\n2;5\n3;7"):
        with pytest.raises(LsvizError, match="decimals or thousands"):
            typing((0, "y", "1,185")).apply(opened(data))
    grouped = opened("x\ty\n1\t987\n2\t1,234\n3\t1,560")
    assert study(typing((0, "y", "1,185")).apply(grouped)).columns["y"][0] == 1185


def test_the_order_of_dates_is_kept_too_and_all_of_it_outlasts_stacking():
    dated = opened("day;a;b\n30/01/2024;1,5;2\n31/01/2024;2,5;3\n01/02/2024;3;5")
    typed = typing((0, "day", "03/04/2024"), (0, "value", "1,185")).apply(Stack(("a", "b")).apply(dated))
    columns = study(typed).columns
    assert (columns["day"][0], columns["value"][0]) == (pd.Timestamp("2024-04-03"), 1.185)


@pytest.mark.parametrize(
    ("document", "text", "values"),
    [
        (POINTS, "10,20", [10, 20]),
        (POINTS, "10,20, 30", [10, 20, 30]),
        (POINTS, "1.5,2.5", [1.5, 2.5]),
        (POINTS, "10,05", [10.05]),
        (POINTS, "40,000", [40_000]),
        (POINTS, "10,20; 30", [10.2, 30]),
        (COMMAS, "10,20", [10.2]),
        (COMMAS, "10,5, 20,5", [10.5, 20.5]),
        (COMMAS, "1.234,5", [1234.5]),
        (COMMAS, "10,20,30", [10, 20, 30]),
        (CARS, "0,10,20", [0, 10, 20]),
    ],
)
def test_a_comma_in_a_list(document, text, values):
    assert predicted_at(document, text) == values
    assert unknowns(f"A: {text}", document.table.style) == [("A", values)]


@pytest.mark.parametrize(
    ("document", "text", "cure"),
    [
        (CARS, "10,20", "10.20 or 10; 20"),
        (POINTS, "90,5", "90.5 or 90; 5"),
        (POINTS, "100,200", "100200 or 100; 200"),
        (POINTS, "50,100,150", "50100150 or 50; 100; 150"),
    ],
)
def test_a_list_with_two_readings_is_asked_about(document, text, cure):
    with pytest.raises(LsvizError, match=f"Line 1: {text} could be one number or a list. Type {cure}"):
        predicted_at(document, text)


def test_a_comma_parts_a_row_that_needs_two_numbers():
    rows = rows_to_predict(study(example("Cherry trees")).fit, "10,70\n10,5 70,5")
    assert (rows["girth"].tolist(), rows["height"].tolist()) == ([10, 10.5], [70, 70.5])
