"""A note blames the right thing, and its cure has been tried."""

import re

import numpy as np
import pandas as pd
import pytest

import lsviz
from lsviz.analysis.notes import diagnostics, noise_notes, trials
from lsviz.analysis.results.findings import Fan
from lsviz.documents.document import changed
from lsviz.documents.study import study
from lsviz.examples import EXAMPLES, example
from lsviz.lessons import LESSONS
from lsviz.spec import Curve, Spline
from tests.analysis.samples import fault
from tests.analysis.test_diagnostics import codes, cured, noise, wandering
from tests.benchmarks.suggestions import notes_on_a_fan

X = np.arange(1.0, 61)


@pytest.mark.parametrize(("n", "skewed"), [(30, False), (100, True)])
def test_a_fan_is_not_blamed_on_an_outlier_or_a_bend(n, skewed):
    shares = notes_on_a_fan(n, range(100), skewed)
    assert max(shares["outlier"], shares["curved"]) <= 0.05
    assert shares["fan"] > 0.5


def test_the_top_of_a_short_dilution_series_is_no_outlier_unless_the_rest_scatter_evenly():
    x, draws = np.geomspace(0.1, 100, 11), np.random.default_rng(1).normal(size=(40, 11))

    def blamed(ys):
        return np.mean(["outlier" in codes(lsviz.fit({"x": x, "y": y})) for y in ys])

    assert blamed(2 * x * (1 + 0.08 * draws)) <= 0.1
    assert blamed(2 * x + 2 * draws[:10] + 30 * (x == x[-4])) >= 0.9


def test_a_slip_and_a_bend_are_still_seen_inside_a_fan():
    y = X * (2 + noise() / 10)
    assert "outlier" in codes(lsviz.fit({"x": X, "y": y + 60 * (X == 30)}))
    assert "curved" in codes(lsviz.fit({"x": X, "y": y + X**2 / 20}))


@pytest.mark.parametrize(("power", "weighting"), [(0.5, "1/y"), (1, "1/y^2")])
def test_a_fan_is_cured_by_the_weights_that_made_it(power, weighting):
    x = np.geomspace(1, 100, 200)
    fit = lsviz.fit({"x": x, "y": 10 * x + x**power * noise(n=200)})
    assert (codes(fit), cured(fit).spec.options.weighting, codes(cured(fit))) == (["fan"], weighting, [])


def test_a_fan_that_no_weights_would_close_gets_no_cure():
    (note,) = lsviz.fit({"x": X, "y": 1_000 + X + X * noise() / 9}).notes
    assert (note.code, note.cure) == ("fan", None)


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("exponential growth", np.exp((X - 60) / 3)),
        ("michaelis-menten", X / (5 + X)),
        ("logistic", 1 / (1 + np.exp((25 - X) / 4))),
        ("gaussian", np.exp(-((X - 22) ** 2) / 4)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_named_curve_comes_before_a_spline_and_before_leaving_points_out(name, shape):
    fit = lsviz.fit({"x": X, "y": shape + noise() / 100})
    assert (cured(fit).spec.model, codes(cured(fit))) == (Curve(name), [])
    assert not any(note.cure and note.cure.leave_out for note in fit.notes)


def test_a_spline_is_offered_where_nothing_else_will_do():
    fit = lsviz.fit({"x": X, "y": np.sin(X**2 / 200) * X + noise() / 4})
    assert isinstance(cured(fit).spec.model, Spline)


def test_a_step_is_cured_by_a_step():
    fit = lsviz.fit({"x": X, "y": 9 * (X > 24) + noise() / 4})
    assert (fit.notes[0].cure.label, codes(cured(fit))) == ("Try a step", [])


@pytest.mark.parametrize("model", ["fourier", "line"])
def test_the_tide_is_found_after_one_cure(model):
    fit = cured(lsviz.fit(fault("tide"), model))
    assert fit.values[fit.names.index("period")] == pytest.approx(6.23, abs=0.01)


def test_a_cure_that_changes_nothing_is_not_offered():
    crop = fault("crop")
    assert not any(note.cure for note in lsviz.fit(crop[["field", "yield"]], x="field", y="yield").notes)
    assert cured(lsviz.fit(crop, x="field", y="yield")).spec.x == ("field", "dose")


def test_uncertainties_that_contradict_the_scatter_are_noted():
    fit = lsviz.fit(fault("calibration"), sigma=0.0001)
    assert (codes(fit), codes(cured(fit))) == (["uncertainties"], [])
    assert f"{np.sqrt(4080):.0f} times more" in fit.notes[0].text
    assert "less than" in lsviz.fit({"x": X, "y": X + noise()}, sigma=10).notes[0].text
    assert np.mean([bool(lsviz.fit({"x": X, "y": X + noise(k)}, sigma=1).notes) for k in range(100)]) <= 0.05


@pytest.mark.parametrize("errors", ["auto", "textbook"])
def test_only_the_textbooks_intervals_are_called_too_narrow(errors):
    fits = [
        lsviz.fit({"x": np.arange(200), "y": wandering(0)}, errors=errors),
        lsviz.fit({"x": X, "y": X + X * noise() / 9}, errors=errors),
        lsviz.fit(fault("calibration"), sigma=0.0001, errors=errors),
    ]
    assert [any("too narrow" in note.text for note in fit.notes) for fit in fits] == [errors != "auto"] * 3


def assert_notes_agree_with_the_errors(fit):
    found = fit.allowance
    for note in fit.notes:
        assert not re.search("too (narrow|wide)", note.text)
        assert note.code not in ("fan", "runs") or getattr(found, note.code)
        assert "times more" not in note.text or found.excess


@pytest.mark.parametrize("n", [7, 9, 11, 14, 25, 70])
def test_no_note_doubts_automatic_errors_on_seeded_data(n, monkeypatch):
    monkeypatch.setattr(diagnostics, "better_model", lambda *_: None)  # Which would take most of the time.
    seen = set()
    for seed in range(80):
        random = np.random.default_rng([n, seed])
        x = (np.linspace, np.geomspace)[seed % 2](1, 50, n)
        fan, runs, bend, slip, shuffled, grouped, weighted = random.random(7) < [0.5, *[0.3] * 6]
        y = x + (wandering(seed, n) if runs else noise(seed, n)) * (x / 10 if fan else 1) + bend * x**2 / 200
        y[n // 3] += 12 * slip
        order = random.permutation(n) if shuffled else np.arange(n)
        table = {"x": x[order], "y": y[order]} | ({"g": np.resize(["a", "b"], n)} if grouped else {})
        settings = {"group": "g" if grouped else None, "sigma": random.choice([0.1, 9]) if weighted else None}
        fit = lsviz.fit(table, **settings)
        assert_notes_agree_with_the_errors(fit)
        seen.update(codes(fit))
    assert "uncertainties" in seen and (n < 25 or {"fan", "runs"} <= seen)


def test_no_note_doubts_automatic_errors_in_an_example_or_a_lesson():
    scenes = (scene.document for lesson in LESSONS for scene in lesson.scenes())
    for document in (*map(example, EXAMPLES), *scenes):
        assert_notes_agree_with_the_errors(study(changed(document, "spec.options.errors", "auto")).fit)


def test_a_plain_fan_in_nine_points_is_allowed_for():
    x = np.arange(1.0, 10)
    fit = lsviz.fit({"x": x, "y": 9 * x + (-1) ** x * x / 5})
    assert codes(fit) == ["fan"] and fit.allowance.fan


def test_a_fan_is_named_by_its_own_column_and_group():
    a, b = X, np.random.default_rng(0).permutation(X)
    (note,) = lsviz.fit({"a": a, "b": b, "y": 9 * a + b * noise() / 9}, x=["a", "b"], y="y").notes
    assert "where b is high" in note.text and b[list(note.rows)].min() > 40
    x, loud = np.tile(X, 2), np.arange(120) >= 60
    table = {"x": x, "y": x + noise(n=120) * np.where(loud, x / 9, 1), "g": np.where(loud, "q", "p")}
    note = lsviz.fit(table, group="g").notes[0]
    assert note.text.startswith("In q, the misses")
    assert x[list(note.rows)].min() >= 40 and loud[list(note.rows)].all()


def test_weights_that_close_a_fan_but_widen_the_band_are_not_offered(monkeypatch):
    fit, fan = study(example("US population")).fit, Fan(None, None, grows=True, ratio=5.7)
    assert noise_notes._even_spread(trials.Trial(fit), fan, None) is None
    monkeypatch.setattr(noise_notes, "_band_width", lambda each: each.spec.options.weighting == "equal")
    assert noise_notes._even_spread(trials.Trial(fit), fan, None).spec.options.weighting == "1/y"


def test_cures_are_tried_on_a_sample_of_a_large_table(monkeypatch):
    x = np.linspace(0, 5, 50_000)
    fit = lsviz.fit(pd.DataFrame({"x": x, "y": np.exp(-x) + noise(n=x.size) / 50}))
    sizes, prepare = [], trials.prepare
    monkeypatch.setattr(
        trials, "prepare", lambda c, *a, **k: sizes.append(len(c["x"])) or prepare(c, *a, **k)
    )
    assert fit.notes[0].cure.spec.model.name.startswith("exponential")
    assert max(sizes) <= trials.TRIAL_ROWS + 2
