"""The gestures on peaks, and their table in each place that the work goes to."""

import io
import json

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

import lsviz
from lsviz.charts.board import board
from lsviz.charts.pictures.finishing import finished_charts
from lsviz.charts.stage import Stage
from lsviz.documents.commands.peaks import CountPeaks, PlacePeak, RangePeaks, Seen
from lsviz.documents.commands.remodelling import Constrain, Derive
from lsviz.documents.document import Document, changed
from lsviz.documents.parcel import parcel
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.export import summary
from lsviz.export.files import FORMATS
from lsviz.models.peaks import PROPOSED
from lsviz.player.player import Player
from lsviz.session.session import Session
from lsviz.spec import Constraint, Peaks, Spec
from lsviz.tables import to_columns
from tests.peaks.spectra import CENTRES, raman
from tests.session.sending import send

TABLE = Table("raman.csv", to_columns(raman()), {})
FOUR = Document(TABLE, Spec(("shift",), "counts", Peaks(4, "lorentzian", 1)))


@pytest.fixture(scope="module")
def four():
    return study(FOUR)


def centres(session):
    return [start.centre for start in session.view()["peaks"].found.starts]


def test_clicks_in_quick_succession_all_count(four):
    seen = Seen.of(four)
    session = send(Session(FOUR), PlacePeak(seen, was=480), PlacePeak(seen, was=1350))
    assert_allclose([each.centre for each in session.document.spec.model.starts], CENTRES[1:3], atol=2)
    send(session, PlacePeak(seen, to=1340), PlacePeak(seen, to=700), PlacePeak(seen, was=700, to=490))
    assert_allclose(centres(session), CENTRES, atol=2)


def test_a_dragged_peak_settles_on_the_line_that_it_was_taken_to():
    session = Session(changed(FOUR, "spec.model.count", 1))
    assert centres(session) == pytest.approx([1350], abs=5)
    send(session, PlacePeak(session.view()["peaks"], was=1350, to=485))
    assert centres(session) == pytest.approx([480], abs=5)
    assert "only peak" in send(session, PlacePeak(session.view()["peaks"], was=480)).message.text


def test_fixed_values_and_formulas_follow_their_peaks():
    session = send(Session(FOUR), Constrain("fixed", "width4", 35), Constrain("fixed", "width1", 14))
    send(session, Derive("gap = centre3 - centre2\nlost = height1"))
    send(session, PlacePeak(session.view()["peaks"], was=480))
    assert session.document.spec.constraints == (Constraint("width3", fixed=35),)
    now = study(session.document)
    assert (now.fit.quantities[-1].name, round(now.fit.quantities[-1].value, -1)) in (
        ("gap", 40),
        ("gap", 50),
    )
    assert now.resting == ("lost = height0",)


def test_a_range_is_a_filter_that_takes_its_peaks_along(four):
    session = send(Session(FOUR), RangePeaks("shift", (1200.2, 850.1), 2, Seen.of(four)))
    (rule,) = session.document.shaping.filters
    assert (rule.low, rule.high) == (850, 1200)
    assert_allclose(centres(session), CENTRES[1:3], atol=2)
    assert "too few points" in send(session, RangePeaks("shift", (900, 905))).message.text
    assert_allclose(centres(send(session, RangePeaks("shift"), CountPeaks(None))), CENTRES, atol=2)


def test_the_drawn_peaks_add_up_to_the_curve_and_are_in_the_picture(four):
    (chart,) = finished_charts(Stage(four))
    marks = {role: [] for role in ("peak", "baseline", "curve", "handle")}
    for mark in chart.panels[0].drawn_marks():
        marks.get(mark.role, []).append(mark)
    (curve,), (base,) = marks["curve"], marks["baseline"]
    under = np.interp(curve.x, base.x, base.y)
    rises = (np.interp(curve.x, m.x, m.y - np.interp(m.x, base.x, base.y), 0, 0) for m in marks["peak"])
    assert_allclose(under + sum(rises), curve.y, atol=10)
    assert (len(marks["peak"]), marks["handle"]) == (4, [])


def test_a_hidden_fit_shows_no_peaks(four):
    hidden = four.showing(changed(FOUR, "view.layers.hide_fit", True))
    assert Seen.of(hidden) is None
    assert not board(Stage(hidden)).charts[0].panels[0].marks


def test_the_table_is_in_every_export(four):
    expected = lsviz.fit(raman(), FOUR.spec.model).peaks.to_numpy()
    sheet = openpyxl.load_workbook(io.BytesIO(FORMATS[".xlsx"].make(four)))["Peaks"]
    assert_allclose([row[1:11] for row in list(sheet.values)[1:5]], expected)
    assert_allclose(
        [row[1:11] for row in json.loads(summary.as_json(four))["answers"]["Peaks"]["table"][1:]], expected
    )
    assert "<h2>Peaks</h2>" in FORMATS[".html"].make(four).decode()
    script = {}
    exec(FORMATS[".py"].make(four).decode(), script)
    assert_allclose([script["results"][f"centre{k}"] for k in range(1, 5)], expected[:, 0], rtol=1e-7)


def test_a_live_page_keeps_what_was_said_of_a_proposed_peak():
    document = Constrain("fixed", "centre3", 1044).apply(changed(FOUR, "spec.model", PROPOSED))
    sent = parcel(document, False).document
    assert sent.spec == document.spec
    assert "share of the area" in str(Player(sent).view()["around"]["panels"]["Predict"])
