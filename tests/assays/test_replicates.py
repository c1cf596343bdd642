"""Columns as replicates, against pandas and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from lsviz.charts.board import board
from lsviz.charts.stage import Stage
from lsviz.documents.commands.cells import LeaveOut, Type, Typed
from lsviz.documents.commands.column_roles import ChooseGroup
from lsviz.documents.commands.replicating import Replicate, likely_replicates
from lsviz.documents.commands.settings import Set
from lsviz.documents.document import changed
from lsviz.documents.parcel import parcel
from lsviz.documents.study import outline, study
from lsviz.examples import EXAMPLES, example
from lsviz.formulas.parse import quote
from lsviz.spec import Formula, Uncertainty
from lsviz.uses.catalogue import kept_answers
from tests.assays.plates import opened

X = np.arange(1.0, 9)
READINGS = (2 * X + 0.06 * X**2)[:, None] + np.random.default_rng(1).normal(0, 0.2, (8, 3))
NAMES = ("rate 1 (mM/s)", "rate 2 (mM/s)", "rate 3 (mM/s)")


def sheet(names=NAMES, readings=READINGS, **more):
    return pd.DataFrame({"dose": X, **dict(zip(names, readings.T.round(3), strict=False)), **more}).to_csv(
        index=False
    )


def answers(document):
    solved = study(document)
    used = pd.DataFrame(solved.columns).iloc[solved.fit.rows].rename(columns={solved.spec.y: "y"})
    return {each.title: each.full[1:] for each in kept_answers(Stage(solved))}, used


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (sheet(), 3),
        (sheet(("Trial A", "Trial B"), READINGS * [1, 5, 1]), 2),
        (sheet(("Ann", "Bo", "Cy")), 3),
        (sheet(("p", "q", "r")).replace("p,q,r", "OD,OD,OD"), 3),
        (sheet(("sensor 1", "sensor 2"), READINGS * [1, 5, 1]), 0),
        (sheet(("measured", "predicted")), 0),
        (sheet(("close", "low", "high"), READINGS[:, :1] + [0, -0.1, 0.1]), 0),
    ],
)
def test_they_are_offered_where_the_headings_or_the_data_call_for_it(text, count):
    assert len(likely_replicates(outline(opened(text)))) == count


@pytest.mark.parametrize(
    "header",
    [
        "WT,,,KO,,",
        "WT,WT,WT,KO,KO,KO",
        "WT_1,WT_2,WT_3,KO_1,KO_2,KO_3",
        "WT:Y1,WT:Y2,WT:Y3,KO:Y1,KO:Y2,KO:Y3",
    ],
)
def test_two_conditions_in_triplicate_get_a_curve_each(header):
    body = pd.DataFrame(np.column_stack([X, READINGS, 2 * READINGS])).to_csv(index=False, header=False)
    document = opened(f"dose,{header}\n{body}")
    found, used = answers(Replicate(tuple(likely_replicates(outline(document)))).apply(document))
    assert len(used) == 48
    means = {(row[0], row[1]): row[3] for row in found["Replicates"]}
    assert [means[1, "WT"], means[1, "KO"]] == pytest.approx(READINGS[0].mean() * np.array([1, 2]))


def test_a_formula_follows_its_y_into_the_replicates():
    typed = changed(opened(sheet()), "spec.model", Formula(f"{quote(NAMES[0])} = a*dose + b"))
    fit = study(Replicate(NAMES).apply(typed)).fit
    assert fit.values == pytest.approx(np.polyfit(X, READINGS.round(3).mean(axis=1), 1))


def test_no_example_is_taken_for_replicates():
    assert [name for name in EXAMPLES if likely_replicates(outline(example(name)))] == []


def test_means_and_cvs_follow_edits_from_before_and_after():
    document = opened(sheet(), Type((Typed(0, NAMES[1], "2.5"),)), Replicate(NAMES), LeaveOut(frozenset([1])))
    assert (document.spec.y, document.spec.group) == ("rate (mM/s)", None)
    found, used = answers(parcel(document).document)
    assert used["y"][8] == 2.5
    expected = used.groupby("dose")["y"].agg(["count", "mean", "std"]).reset_index()
    np.testing.assert_allclose(
        found["Replicates"], expected.assign(cv=100 * expected["std"] / expected["mean"])
    )


@pytest.mark.parametrize("kind", ["plain", "weighted", "grouped"])
def test_lack_of_fit_matches_statsmodels(kind):
    document = opened(sheet(batch=list("abababab")), Replicate(NAMES), LeaveOut(frozenset([1])))
    if kind == "weighted":
        document = changed(document, "spec.options.sigma", Uncertainty("percent", amount=3))
    found, used = answers(ChooseGroup("batch").apply(document) if kind == "grouped" else document)
    weights = (0.03 * used["y"]) ** -2 if kind == "weighted" else 1.0
    formulas = ("y ~ dose * batch" if kind == "grouped" else "y ~ dose", "y ~ C(dose)")
    test = anova_lm(*(smf.wls(formula, used, weights=weights).fit() for formula in formulas)).iloc[1]
    lack, pure = found["Lack of fit"]
    assert lack[1:] == pytest.approx(list(test[["ss_diff", "df_diff", "F", "Pr(>F)"]]))
    assert pure[1:3] == pytest.approx(list(test[["ssr", "df_resid"]]))


def test_the_chart_shows_means_with_their_deviations():
    drawn = board(Stage(study(opened(sheet(), Replicate(NAMES), Set("view.replicates", "means")))))
    panel, readings = drawn.charts[0].panels[0], READINGS.round(3)
    marks = {mark.role: mark for mark in panel.marks}
    assert not panel.points.shown.any()
    np.testing.assert_allclose(marks["dot"].y, readings.mean(axis=1))
    np.testing.assert_allclose(marks["error"].y2 - marks["dot"].y, readings.std(axis=1, ddof=1))
    assert "lack of fit" in drawn.regions["meaning"]
