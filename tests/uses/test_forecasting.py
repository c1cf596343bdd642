"""A forecast is part of the work."""

import gc
import io
import weakref

import numpy as np
import openpyxl
import pytest

import lsviz
from lsviz.charts.board import board
from lsviz.charts.stage import Stage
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
from lsviz.spec import Fourier, Seasons, Spec
from lsviz.tables import to_columns
from lsviz.uses.catalogue import kept_answers
from tests.analysis.sales import monthly

SALES = monthly(45).assign(Number=np.arange(45.0))
PLAIN = Document(Table("sales.csv", to_columns(SALES), {}), Spec(("Month",), "Sales", Seasons()))
ASKED = Ask("ahead of Month", "15").apply(PLAIN)


def answers(document):
    return {answer.title: answer for answer in kept_answers(Stage(study(document)))}


def test_next_year_has_its_own_total_in_every_export():
    ahead = lsviz.fit(SALES, "seasons").forecast(15)
    book = openpyxl.load_workbook(io.BytesIO(FORMATS[".xlsx"].make(study(ASKED))))
    totals = dict(book["Forecast total"].iter_rows(min_row=2, max_row=3, max_col=2, values_only=True))
    assert totals == pytest.approx({"Next 15 months": ahead.fit.sum(), "Year 2025": ahead.fit[3:].sum()})
    page = Player(parcel(ASKED, False).document).view()["around"]["panels"]["Predict"]
    for text in (FORMATS[".html"].make(study(ASKED)).decode(), summary.as_text(study(ASKED)), str(page)):
        assert "Year 2025" in text
        assert "better than repeating the year before" in text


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
