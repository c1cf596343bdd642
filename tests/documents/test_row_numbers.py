import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lsviz
from lsviz.documents import storage
from lsviz.documents.commands.cells import Delete, LeaveOut, Move, Position
from lsviz.documents.commands.column_roles import ChooseX, Renumber
from lsviz.documents.commands.filtering import FilterBy, Limit
from lsviz.documents.commands.pins import AddPin, UsePin
from lsviz.documents.commands.reshaping import Define
from lsviz.documents.commands.stacking import Stack
from lsviz.documents.document import changed
from lsviz.documents.holdout import unseen_miss
from lsviz.documents.questions import rows_to_predict
from lsviz.documents.study import study
from lsviz.export.files import FORMATS
from lsviz.library import PandasFit
from lsviz.tables import read
from lsviz.tables.opening import from_reading
from tests.documents.strategies import typing
from tests.export.test_script import assert_same_fit

ROW = "row number"
Y = np.array([0.91, 1.18, 1.43, 1.61, 1.8, 2.02, 2.23])
ONE = from_reading("one", read("period\n" + "\n".join(map(str, Y))))
WIDE = from_reading("wide", read("row,a,b\n5,1,2\n9,2,4.5\n2,4,7\n7,5,8"))


def after(document, *commands):
    for command in commands:
        document = command.apply(document)
    return document


def line(x, y):
    return np.polyfit(x, y, 1)[::-1]


TIMED = after(ONE, Renumber("start", "0"), Renumber("step", "0,5"))


def test_a_single_column_opens_against_its_rows():
    assert_allclose(study(ONE).fit.values, line(np.arange(1, 8), Y))
    assert_allclose(lsviz.fit({"period": Y}).params, line(np.arange(1, 8), Y))


def test_a_start_and_a_step_come_back_from_a_link_and_are_predicted_in():
    fit = study(storage.from_fragment(storage.to_fragment(TIMED))).fit
    expected = np.polyval(np.polyfit(np.arange(7) / 2, Y, 1), [10])
    assert_allclose(fit.band(rows_to_predict(fit, "10")).fit, expected)
    assert_allclose(lsviz.fit({"y": Y}, row_start=0, row_step=0.5).predict({ROW: [10]})["fit"], expected)


def test_rows_keep_their_numbers_whatever_becomes_of_the_others():
    edited = after(
        TIMED,
        *(Delete(frozenset([1])), LeaveOut(frozenset([2])), typing((7, "period", "2.5"))),
        *(Move(3, (Position("period", 1.7, 0.01),)), FilterBy((ROW,)), Limit("filter", ROW, "low", "0.5")),
    )
    now = study(edited)
    assert_allclose(now.fit.values, line([1.5, 2, 2.5, 3, 3.5], [1.7, *Y[4:], 2.5]))
    assert_same_fit(study(edited, PandasFit.of))
    table = pd.read_csv(io.BytesIO(FORMATS[".csv"].make(now)))
    sheet = openpyxl.load_workbook(io.BytesIO(FORMATS[".xlsx"].make(now)))["Data"]
    assert table[ROW].tolist() == [cell.value for cell in sheet["A"][1:]] == [1, 1.5, 2, 2.5, 3, 3.5]
    assert "runs from 0 in steps of 0.5" in FORMATS[".html"].make(now).decode()


def test_it_is_apart_from_a_column_called_row_and_starts_again_in_each_group():
    numbered = after(WIDE, ChooseX((ROW,), alone=True), typing((4, "a", "6"), (4, "b", "11")))
    assert_allclose(study(numbered).fit.values, line(range(1, 6), [1, 2, 4, 5, 6]))
    long = study(Stack(("a", "b")).apply(numbered))
    assert long.columns[ROW].tolist() == [1, 2, 3, 4, 1, 2, 3, 4, 5, 5]
    assert long.fit.n == 10


def test_new_columns_pins_and_a_test_file_follow_it():
    timed = after(ONE, Define(value="t = 2x"), AddPin(), Renumber("step", "3"), ChooseX(("t",), alone=True))
    assert study(timed).columns["t"][:2].tolist() == [2, 8]
    expected = line(1 + 3 * np.arange(7), Y)
    assert_allclose(study(timed.as_pinned(timed.pins[0])).fit.values, expected)
    assert_allclose(study(UsePin(timed.pins[0].name).apply(timed)).fit.values, expected)
    miss = unseen_miss(study(changed(timed, "shaping.test_table", ONE.table)))
    assert miss.test == pytest.approx(miss.fitted)


def test_the_library_takes_it_by_name():
    table = {"a": Y[::-1], "b": Y}
    assert_allclose(lsviz.fit(table, x=ROW, y="b", row_step=2).params, line(1 + 2 * np.arange(7), Y))
    assert lsviz.fit({"y": Y}, "y = a*x^b").spec.x == (ROW,)
    assert lsviz.fit({"time": Y * np.nan, **table}, x="a").spec.y == "b"
    assert lsviz.suggest({"y": Y})[0].spec.x == (ROW,)


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"row_step": 0}, "a number of its own"), ({"x": "a", "row_start": 0}, "for the row's number")],
)
def test_a_start_or_a_step_that_cannot_apply_is_refused(settings, words):
    with pytest.raises(lsviz.LsvizError, match=words):
        lsviz.fit({"a": Y[::-1], "b": Y}, **settings)
