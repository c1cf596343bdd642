"""What is asked under Predict reaches every place that the work goes to, with statsmodels' numbers."""

import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from lsviz.charts.stage import Stage
from lsviz.documents.commands.settings import Ask
from lsviz.documents.document import changed
from lsviz.documents.parcel import parcel
from lsviz.documents.study import study
from lsviz.examples import example
from lsviz.export import summary
from lsviz.export.files import FORMATS
from lsviz.player.player import Player
from lsviz.uses.catalogue import kept_answers

NAME = "=HYPERLINK<b>x"
PLAIN = changed(example("Stopping distance"), "spec.options.errors", "textbook")
X, Y = PLAIN.spec.x[0], PLAIN.spec.y
ASKED = Ask(f"measured {Y}", f"A{NAME}: 60").apply(Ask(f"at {X}", "12\n30").apply(PLAIN))


def expected():
    columns = PLAIN.table.columns
    ols = smf.ols("y ~ x", pd.DataFrame({"x": columns[X], "y": columns[Y]})).fit()
    frame = ols.get_prediction(pd.DataFrame({"x": [12, 30]})).summary_frame()
    return frame.drop(columns="mean_se").to_numpy()


def test_the_workbook_has_a_sheet_for_each_answer():
    book = openpyxl.load_workbook(io.BytesIO(FORMATS[".xlsx"].make(study(ASKED))))
    rows = list(book["Predictions"].iter_rows(min_row=2, max_row=3, min_col=2, max_col=6, values_only=True))
    np.testing.assert_allclose(rows, expected())
    assert (book["Values of x"]["A2"].value, book["Values of x"]["A2"].data_type) == (f"A{NAME}", "s")


def test_the_report_and_the_command_line_have_them():
    report = FORMATS[".html"].make(study(ASKED)).decode()
    assert "<h2>Predictions</h2>" in report
    assert "A=HYPERLINK&lt;b&gt;x" in report
    _, *rows = json.loads(summary.as_json(study(ASKED)))["answers"]["Predictions"]["table"]
    np.testing.assert_allclose([row[1:6] for row in rows], expected())
    assert "beyond the data" in summary.as_text(study(ASKED))


def test_an_example_is_no_part_of_the_work():
    assert kept_answers(Stage(study(PLAIN))) == []
    assert "Predict" not in Player(PLAIN).view()["around"]["panels"]


def test_a_hidden_fit_answers_nothing():
    assert kept_answers(Stage(study(changed(ASKED, "view.layers.hide_fit", True)))) == []


def test_a_faulty_question_says_why_and_stops_no_export():
    report = FORMATS[".html"].make(faulty := study(Ask(f"at {X}", "fast").apply(PLAIN))).decode()
    assert "Line 1" in report
    assert "y from x" in openpyxl.load_workbook(io.BytesIO(FORMATS[".xlsx"].make(faulty))).sheetnames


@pytest.mark.parametrize("everything", [False, True])
def test_a_live_page_takes_only_the_questions_in_sight(everything):
    sent = parcel(Ask("at salary", "90000").apply(ASKED), everything)
    assert sent.document.questions == ASKED.questions
    assert "what you typed under Predict" in " ".join(sent.remarks)
    player = Player(sent.document)
    assert "beyond the data" in str(player.view()["around"]["panels"]["Predict"])
