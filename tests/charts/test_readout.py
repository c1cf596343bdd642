"""The figures and words beside the chart agree with each other, and say what they rest on."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import lsviz
from lsviz.analysis.fit_columns import fit_columns
from lsviz.analysis.sentences.meaning import meaning
from lsviz.charts.board import board
from lsviz.charts.html import findings, readout
from lsviz.charts.stage import Stage
from lsviz.charts.views import checks
from lsviz.documents.document import changed
from lsviz.documents.study import study
from lsviz.examples import example
from lsviz.spec import Spec
from tests.analysis.samples import fault

SALES, WEAK = fault("drifting-sales"), fault("weak-km")


def rows(html):
    return [re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row) for row in str(html).split("<tr>")[2:]]


def test_the_anova_keeps_the_textbook_f_and_gives_the_other_its_own_row():
    fit = lsviz.fit(SALES)
    peer = sm.OLS(fit.observed, sm.add_constant(fit.inputs(fit.columns)["month"])).fit()
    explained, *_, allowed = rows(checks.anova_table(fit))
    assert float(explained[4]) == pytest.approx(peer.fvalue, rel=1e-3)
    dof = allowed[2].removeprefix("1 and ")
    assert allowed[0].startswith("Allowing for")
    assert stats.f.sf(float(allowed[4]), 1, float(dof)) == pytest.approx(fit.anova.p, rel=0.02)
    assert f"{dof} df" in rows(readout.coefficients(fit, tests=True))[1][4]
    assert len(rows(checks.anova_table(fit.textbook))) == 3


def test_the_choice_of_errors_comes_before_the_table_and_goes_both_ways():
    for errors, label in ("auto", "Use textbook errors"), ("textbook", "Use automatic errors"):
        html = readout.coefficients(lsviz.fit(SALES, errors=errors))
        assert html.index(label) < html.index("<table")
    assert "<button" not in readout.coefficients(lsviz.fit(WEAK, errors="textbook"))


def test_hiding_the_notes_hides_the_offer_of_other_errors_as_lessons_need():
    textbook = changed(example("US population"), "spec.options.errors", "textbook")
    for hidden in (False, True):
        stage = Stage(study(changed(textbook, "view.layers.hide_notes", hidden)))
        assert ("Use automatic errors" in board(stage).regions["coefficients"]) != hidden


def test_a_drag_shows_no_interval_that_its_end_will_replace():
    start = lsviz.fit(WEAK, "michaelis-menten")
    frame = fit_columns(start.columns, start.spec, previous=start)
    assert all("<span>…</span>" in row[3] for row in rows(readout.coefficients(frame))[:2])
    assert 'data-was="at least 46"' in readout.coefficients(frame)
    assert "levels off at about" in meaning(frame) and "(" not in meaning(frame)
    line = lsviz.fit(WEAK)
    assert "…" not in readout.coefficients(fit_columns(line.columns, line.spec, previous=line))


def test_an_open_interval_reads_alike_in_the_table_the_sentence_and_the_room():
    fit = lsviz.fit(WEAK, "michaelis-menten", quantities=["kcat = 50*Vmax"])
    for row in fit.coefficients:
        assert f"({readout.estimate_cells(row)[3]})" in meaning(fit)
    assert "kcat = 4600 (at least 2300)" in readout.derived(fit)


def test_the_footnote_tells_of_weights_and_of_a_shared_scatter():
    def footnote(option, value):
        document = changed(example("Puromycin"), f"spec.options.{option}", value)
        return board(Stage(study(document))).regions["footnote"]

    assert "Weighted by 1/ŷ²." in footnote("weighting", "1/y^2")
    assert "share one scatter" in footnote("errors", "textbook")
    assert "Weighted" not in footnote("errors", "textbook")


def test_a_link_that_only_the_allowance_clouds_is_given_its_reason():
    fit = lsviz.fit(SALES)
    assert meaning(fit).endswith("but the rise could come from slow drift in the misses.")


def test_a_minus_stays_with_its_currency():
    columns = {"x": np.arange(4.0), "y": np.array([1.0, 3, 0, 3])}
    fit = fit_columns(columns, Spec(("x",), "y"), units={"y": "$"})
    assert "−\N{WORD JOINER}$" in findings.sentence(fit)
