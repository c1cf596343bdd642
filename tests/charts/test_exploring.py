"""The Compare and Check tabs' contents, and all the findings over many kinds of request."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy import stats

from lsviz import limits
from lsviz.analysis.selection.significance import group_tests
from lsviz.analysis.sentences.meaning import meaning
from lsviz.charts.html import comparisons, findings
from lsviz.charts.layout.fonts import Type
from lsviz.charts.plotly.still import at_any_width
from lsviz.charts.stage import Stage
from lsviz.charts.views import checks
from lsviz.documents.commands import pins
from lsviz.documents.document import Document, changed
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.examples import example
from lsviz.models.model_names import model_from_text
from lsviz.spec import Options, Polynomial, Spec, Uncertainty

CARS = example("Stopping distance")


def test_pins_get_distinct_names_and_a_limit():
    document = CARS
    for row in range(limits.PINS):
        document = changed(pins.AddPin().apply(document), "edits.left_out", frozenset([row]))
    assert [pin.name for pin in document.pins[:2]] == ["Straight line", "Straight line (2)"]
    with pytest.raises(LsvizError, match="Remove one"):
        pins.AddPin().apply(document)


def test_a_pin_on_other_rows_shows_no_scores_until_it_is_refitted():
    def table(document):
        pinned = {pin.name: study(document.as_pinned(pin)).fit for pin in document.pins}
        return comparisons.fit_table(study(document).fit, pinned)

    edited = changed(
        changed(
            pins.AddPin().apply(changed(CARS, "spec.options.errors", "textbook")), "spec.model", Polynomial()
        ),
        "edits.left_out",
        frozenset({3}),
    )
    assert "Not comparable: other rows" in table(edited)
    assert "0.6511" not in table(edited)
    assert "F(1, 46)" in table(pins.RefreshPin(edited.pins[0].name).apply(edited))


def test_the_evidence_holds_every_row_in_its_right_place():
    stage = Stage(study(CARS))
    against, histogram, quantiles, influence = (e.chart.panels[0] for e in checks.evidence(stage, stage.fit))
    assert against.points.x + against.points.y == pytest.approx(CARS.table.columns["distance"])
    assert histogram.marks[0].y.sum() == 2 * 50
    expected, ordered = stats.probplot(stage.fit.residuals, fit=False)
    assert np.sort(quantiles.points.x) == pytest.approx(expected, abs=0.05)
    assert quantiles.points.y[np.argsort(quantiles.points.x)] == pytest.approx(ordered)
    assert influence.points.x[influence.points.y.argmax()] == 49


def test_a_number_and_its_unit_stay_on_one_line():
    assert "3.9\N{NO-BREAK SPACE}ft" in findings.meaning(Stage(study(example("Stopping distance"))))


def test_names_stay_text():
    name, x = "<img src=x>", np.arange(12.0)
    columns = {name: x, "y": x + x % 3, "g": np.array(["<b>", "c"] * 6, dtype=object)}
    stage = Stage(study(Document(Table("t", columns, {}), Spec((name,), "y", group="g"))))
    html = findings.meaning(stage) + comparisons.group_table(stage.fit, group_tests(stage.fit))
    assert "&lt;img" in html
    assert "<img" not in html
    assert "<b>" not in html


MODELS = [
    *(
        "constant",
        "line",
        "proportional",
        "cubic",
        "polynomial 9",
        "legendre 1",
        "fourier",
        "spline",
        "bumps",
    ),
    *("exponential decay", "power", "logistic", "gaussian", "sine", "1/y = a + b*x", "y = a*x + b*x"),
]
OPTIONS = [
    *(Options(), Options(log_y=True), Options(loss="huber"), Options(loss="absolute"), Options(ridge=1.0)),
    *(
        Options(loss="perpendicular"),
        Options(Uncertainty("percent")),
        Options(*[Uncertainty("constant")] * 2),
    ),
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    seed=st.integers(0, 10**6),
    n=st.sampled_from([3, 5, 8, 14, 40]),
    model=st.sampled_from(MODELS),
    options=st.sampled_from(OPTIONS),
    x=st.sampled_from([("a",), ("a",), ("tied",), ("date",), ("a", "tied"), ("kind",), ("a", "kind")]),
    y=st.sampled_from(["noise", "bent", "exact", "level"]),
    group=st.sampled_from([None, None, "g", "run"]),
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_every_fit_can_be_told_checked_and_compared(seed, n, model, options, x, y, group):
    random = np.random.default_rng(seed)
    a = random.uniform(1, 9, n)
    columns = {
        "a": a,
        "tied": random.integers(1, 4, n).astype(float),
        "date": np.datetime64("2020-01-01T00:00:00") + (a * 2e7).astype("timedelta64[s]"),
        "kind": random.choice(["p", "q", "r"], n).astype(object),
        "g": random.choice(["u", "v"], n).astype(object),
        "run": np.arange(n) % 2.0,
        "noise": random.lognormal(size=n),
        "bent": a**3 * random.lognormal(0, 0.1, n),
        "exact": 2 * a,
        "level": np.full(n, 7.0),
    }
    spec = Spec(x, y, model_from_text(model), options, group=group)
    stage = Stage(study(Document(Table("t", columns, {}), spec)))
    if (fit := stage.fit) is None:
        return
    words = [meaning(fit), *(note.text for note in fit.notes), checks.further_scores(fit)]
    words.append(checks.anova_table(fit) or "")
    if checks.has_misses(fit):
        assert all(at_any_width(each.chart, 230, Type(13))["data"] for each in checks.evidence(stage, fit))
    if fit.groups:
        tests = group_tests(fit)
        words += [comparisons.group_verdict(fit, tests), comparisons.group_table(fit, tests)]
    if other := study(replace(stage.study.document, spec=replace(spec, model=Polynomial()))).fit:
        words += [
            comparisons.fit_table(fit, {"other": other}),
            comparisons.fit_verdict(fit, {"other": other}),
        ]
    assert not any(slip in text for text in words for slip in ("nan", "None", "{"))
