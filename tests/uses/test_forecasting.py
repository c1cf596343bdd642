"""A forecast is part of the work."""

import calendar
import gc
import io
import re
import runpy
import weakref

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lsviz
from lsviz.charts.board import board
from lsviz.charts.html import readout
from lsviz.charts.stage import Stage
from lsviz.cli import fit_command
from lsviz.controls import model
from lsviz.documents.commands.cells import LeaveOut
from lsviz.documents.commands.settings import Ask
from lsviz.documents.document import Document, changed
from lsviz.documents.parcel import parcel
from lsviz.documents.shaping import Filter, Shaping
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.export import summary
from lsviz.export.files import FORMATS
from lsviz.player.player import Player
from lsviz.spec import Fourier, Line, Seasons, Spec
from lsviz.tables import to_columns
from lsviz.uses.catalogue import kept_answers, likeliest
from tests.analysis.sales import monthly
from tests.export.office import recalculate

SALES = monthly(45).assign(Number=np.arange(45.0))
PLAIN = Document(Table("sales.csv", to_columns(SALES), {}), Spec(("Month",), "Sales", Seasons()))
ASKED = Ask("ahead of Month", "15").apply(PLAIN)


def answers(document):
    return {answer.title: answer for answer in kept_answers(Stage(study(document)))}


def test_next_year_has_its_own_total_in_every_export():
    ahead = lsviz.fit(SALES, "seasons").forecast(15)
    book = openpyxl.load_workbook(io.BytesIO(FORMATS[".xlsx"].make(study(ASKED))), data_only=True)
    totals = dict(book["Forecast total"].iter_rows(min_row=2, max_row=3, max_col=2, values_only=True))
    assert totals == pytest.approx({"Next 15 months": ahead.fit.sum(), "Year 2025": ahead.fit[3:].sum()})
    page = Player(parcel(ASKED, False).document).view()["around"]["panels"]["Predict"]
    for text in (FORMATS[".html"].make(study(ASKED)).decode(), summary.as_text(study(ASKED)), str(page)):
        assert "Year 2025" in text
        assert "better than repeating the year before" in text


def test_the_workbooks_forecast_and_totals_follow_a_coefficient(tmp_path):
    both = pd.concat([SALES.assign(Region="north"), monthly(45, seed=2).assign(Region="south")])
    spec = Spec(("Month",), "Sales", Seasons(combine="multiplied", growth="percentage"), group="Region")
    asked = study(Ask("ahead of Month", "15").apply(Document(Table("sales.csv", to_columns(both), {}), spec)))
    book = openpyxl.load_workbook(io.BytesIO(FORMATS[".xlsx"].make(asked)))
    next(row for row in book["Fit"] if row[0].value == "intercept [south]")[1].value += np.log(2)
    book.save(tmp_path / "doubled.xlsx")
    sheets = pd.read_excel(recalculate(tmp_path) / "doubled.xlsx", sheet_name=None, engine="openpyxl")
    ahead = lsviz.fit(both, spec.model, x="Month", y="Sales", group="Region").forecast(15)
    values = ahead.fit * np.where(ahead.Region == "south", 2, 1)
    assert list(sheets["Forecast"].Month) == list(ahead.Month)
    np.testing.assert_allclose(sheets["Forecast"].Sales, values)
    year = sheets["Forecast total"].set_index(["period", "Region"]).loc["Year 2025", "All together"]
    total = values[ahead.Month.dt.year == 2025].sum()
    assert [year["total Sales"], year["per month"]] == pytest.approx([total, total / 12])


def test_the_command_and_its_script_give_the_forecast(tmp_path, capsys):
    SALES[["Month", "Sales"]].to_csv(table := tmp_path / "sales.csv", index=False)
    script = tmp_path / "sales.py"
    words = [str(table), "--model", "seasons", "--forecast", "12", "--export", str(script)]
    fit_command.run(fit_command.parser().parse_args(words))
    assert "From Oct 2024 to Sep 2025" in capsys.readouterr().out
    runpy.run_path(str(script))
    total = float(capsys.readouterr().out.rpartition("forecast total:")[2])
    assert total == pytest.approx(lsviz.fit(SALES, "seasons").forecast(12).fit.sum())


@pytest.mark.parametrize(
    ("freq", "label"),
    [
        ("ME", "Jan 2023"),
        ("QS", "2027 Q1"),
        ("QE", "2027 Q1"),
        ("QS-FEB", "Feb 2027"),
        ("D", "Mon 2021-01-25"),
    ],
)
def test_periods_are_named_as_people_name_them(freq, label):
    document = changed(ASKED, "table", Table("sales.csv", to_columns(monthly(24, freq=freq)), {}))
    assert answers(document)["Forecast"].shown[1][0] == label


def test_the_board_lists_every_season_in_the_sentences_units():
    names = re.findall(r"\w+(?=, %)|intercept", readout.coefficients(study(PLAIN).fit))
    assert names == [*calendar.month_name[1:], "intercept"]


def test_it_is_drawn_only_when_asked_for():
    def dots(document):
        panel = board(Stage(study(document))).charts[0].panels[0]
        return [mark.y[mark.x < panel.x.range[1]] for mark in panel.marks if mark.role == "forecast"]

    np.testing.assert_allclose(dots(ASKED), [lsviz.fit(SALES, "seasons").forecast(15).fit])
    assert dots(PLAIN) == dots(changed(ASKED, "view.layers.hide_fit", True)) == []


def test_a_month_that_is_left_out_is_still_in_the_past():
    before, after = (
        answers(each)["Forecast"].full[1] for each in (ASKED, LeaveOut(frozenset({44})).apply(ASKED))
    )
    assert before[0] == after[0] == "2024-10-01"
    assert before[1] != after[1]


def test_a_region_that_has_closed_has_no_forecast():
    both = pd.concat([SALES.assign(Region="north"), monthly(30, seed=2).assign(Region="south")])
    document = changed(
        changed(ASKED, "table", Table("sales.csv", to_columns(both), {})), "spec.group", "Region"
    )
    found, panel = answers(document), board(Stage(study(document))).charts[0].panels[0]
    assert {row[1] for row in found["Forecast"].full[1:]} == {"north"}
    assert found["Forecast"].remarks[0].text.endswith("in the last 12 months: south.")
    assert [mark.role for mark in panel.marks].count("forecast") == 1


def test_a_faulty_count_says_why():
    faulty = Ask("ahead of Month", "soon").apply(PLAIN)
    assert "whole number of months" in answers(faulty)["Forecast"].remarks[0].text
    assert board(Stage(study(faulty))).charts


def test_a_forecast_does_not_keep_its_fit_alive():
    stage = Stage(study(ASKED))
    kept_answers(stage)
    fit = weakref.ref(stage.fit)
    del stage
    gc.collect()
    assert fit() is None


def test_seasons_are_under_cycle_only_for_dates():
    waves = changed(PLAIN, "spec.model", Fourier(12))
    assert "Seasons" in str(model.parts(study(waves)))
    assert "Seasons" not in str(model.parts(study(changed(waves, "spec.x", ("Number",)))))


def test_a_mean_is_of_the_rows_in_the_table_and_survives_sharing():
    shaping = Shaping(("share = Sales/mean(Sales)",), filters=(Filter("Number", low=12),))
    document = changed(changed(PLAIN, "shaping", shaping), "spec.y", "share")
    document = changed(document, "edits.deleted", frozenset({20}))
    kept = SALES.Sales[12:].drop(20)
    for each in (document, parcel(document, False).document):
        np.testing.assert_allclose(study(each).fit.observed, kept / kept.mean())
    circular = changed(document, "shaping.filters", (Filter("share", low=1),))
    assert "cannot be filtered itself" in str(study(circular).problem)


def test_predict_opens_on_the_forecast_for_seasons_alone():
    stages = [Stage(study(each)) for each in (PLAIN, changed(PLAIN, "spec.model", Line()))]
    assert [likeliest(stage, stage.fit).name == "Forecast" for stage in stages] == [True, False]
