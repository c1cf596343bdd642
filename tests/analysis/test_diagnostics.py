import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import outlier_test

import lsviz
from lsviz.analysis.fit_columns import fit_columns
from lsviz.analysis.notes.patterns import Patterns
from lsviz.analysis.results import residual_tests
from lsviz.examples import example
from tests.analysis.samples import fault
from tests.benchmarks.suggestions import CLEAN, false_alarms

X = np.linspace(1, 10, 60)


def noise(seed=2, n=60):
    return np.random.default_rng(seed).normal(size=n)


def wandering(seed, n=200):
    return np.convolve(noise(seed, n + 30), 0.85 ** np.arange(31), "valid")


def codes(fit):
    return [note.code for note in fit.notes]


def cured(fit):
    cure = fit.notes[0].cure
    use = ~np.isin(np.arange(len(fit.columns[fit.spec.y])), cure.leave_out)
    return fit_columns(fit.columns, cure.spec or fit.spec, use=use)


@pytest.mark.parametrize(
    ("number", "expected", "rows"),
    [(1, [], None), (2, ["curved"], None), (3, ["outlier"], (2,)), (4, ["one-point"], (7,))],
)
def test_anscombes_quartet(number, expected, rows):
    fit = lsviz.fit(dict(example("Anscombe's quartet").table.columns), x=f"x{number}", y=f"y{number}")
    assert codes(fit) == expected
    if rows:
        assert fit.notes[0].rows == rows


@pytest.mark.parametrize(("family", "n"), CLEAN[:5])
def test_clean_data_seldom_get_a_note(family, n):
    assert false_alarms(family, n, 300) <= 0.05


def test_clean_planes_and_groups_seldom_get_a_note():
    noted = []
    for seed in range(200):
        a, b, e = np.random.default_rng(seed).normal(size=(3, 40))
        table = {"a": a, "b": b, "y": a + 2 * b + e, "g": ["p", "q"] * 20}
        noted += [
            lsviz.fit(table, x=["a", "b"], y="y").notes,
            lsviz.fit(table, x="b", y="y", group="g").notes,
        ]
    assert np.mean([bool(notes) for notes in noted]) <= 0.05


FAULTS = {
    "curved": ({"x": X, "y": X**2 + noise()}, "line", {}),
    "outlier": ({"x": X, "y": X + noise() + 9 * np.isin(range(60), [7, 40])}, "line", {}),
    "one-point": ({"x": np.append(X[:-1], 90), "y": noise()}, "line", {}),
    "fan": ({"x": X, "y": np.exp(X / 3 + noise() / 8)}, "exponential growth", {}),
    "overfit": ({"x": X[::5], "y": X[::5] + noise(n=12)}, "polynomial 9", {}),
    "undetermined": (
        {"a": X, "b": X + noise(1) / 100, "y": X + noise()},
        "line",
        {"x": ["a", "b"], "y": "y"},
    ),
}


@pytest.mark.parametrize("code", FAULTS)
def test_each_fault_gets_its_own_note_and_the_cure_removes_it(code):
    table, model, settings = FAULTS[code]
    fit = lsviz.fit(table, model, **settings)
    assert codes(fit) == [code]
    assert codes(cured(fit)) == []


REGION = np.repeat(["North", "South", "East", "West"], 15)
STEPS = np.repeat([0, 6, -3, 1], 15)


def test_an_unused_text_column_is_named_in_place_of_the_runs_that_it_makes():
    table = {"a": noise(1), "b": noise(3), "y": noise(1) + STEPS + noise()}
    assert codes(lsviz.fit(table, x=["a", "b"], y="y")) == ["runs"]
    fit = lsviz.fit(table | {"Shift": ["am", "pm"] * 30, "Region": REGION}, x=["a", "b"], y="y")
    (note,) = fit.notes
    assert note.text.endswith("South lies highest and East lowest.")
    assert (note.cure.label, note.rows) == ("Allow for Region", tuple(range(15, 30)))
    assert (cured(fit).spec.x, codes(cured(fit))) == (("a", "b", "Region"), [])


def test_a_named_curve_allows_for_a_column_with_a_curve_for_each():
    x = np.tile(X[::4], 4)
    fit = lsviz.fit({"x": x, "y": 20 * np.log(x) + STEPS + noise(), "Region": REGION}, "logarithm")
    assert (codes(fit), cured(fit).spec.group, codes(cured(fit))) == (["unused-column"], "Region", [])


def test_a_column_that_names_stretches_of_x_does_not_hide_a_bend():
    assert codes(lsviz.fit({"x": X, "y": X**2 + noise(), "Region": REGION})) == ["curved"]


def test_clean_data_seldom_get_a_note_however_many_text_columns_they_have():
    noted = []
    for seed in range(300):
        random = np.random.default_rng(seed)
        text = {f"t{k}": random.choice(list("abcde")[: 2 + k % 4], 60) for k in range(10)}
        noted.append(bool(lsviz.fit({"x": X, "y": X + random.normal(size=60)} | text).notes))
    assert np.mean(noted) <= 0.05


def test_the_test_of_a_text_column_is_the_analysis_of_covariance():
    table = pd.DataFrame({"x": noise(1), "y": STEPS / 8 + noise(), "g": REGION})
    p = smf.ols("y ~ x + g", table).fit().compare_f_test(smf.ols("y ~ x", table).fit())[1]
    found = residual_tests.gain_from(
        Patterns.of(lsviz.fit(table)).misses, pd.get_dummies(REGION).to_numpy(float)
    )
    assert found.p == pytest.approx(p)


def test_a_curve_forced_through_every_point_gets_one_note():
    assert codes(lsviz.fit({"x": X[:9], "y": noise(n=9)}, "polynomial 8")) == ["overfit"]
    assert codes(lsviz.fit({"x": X[:2], "y": noise(n=2)})) == ["exact"]


def test_two_outliers_do_not_hide_each_other():
    y = X[::3] + noise(n=20) / 2 + 8 * np.isin(range(20), [8, 11])
    assert lsviz.fit({"x": X[::3], "y": y}).notes[0].rows == (8, 11)


def test_rows_are_positions_in_the_table_past_blanks():
    y = X + noise() + 9 * (np.arange(60) == 30)
    y[:5] = np.nan
    (note,) = lsviz.fit({"x": X, "y": y}).notes
    assert (note.rows, note.text[:7]) == ((30,), "Row 31 ")


def test_wandering_misses_are_runs_and_not_a_bend_in_any_order_of_rows():
    x, order = np.arange(200.0), np.random.default_rng(0).permutation(200)
    found = [codes(lsviz.fit({"x": x[order], "y": (x + wandering(seed))[order]})) for seed in range(20)]
    assert all("runs" in each for each in found)
    assert sum("curved" in each for each in found) <= 2


def test_a_missed_season_is_cured_by_a_yearly_cycle():
    dates = pd.date_range("2015-01-01", periods=60, freq="MS")
    fit = lsviz.fit({"date": dates, "y": X + 2 * np.sin(np.arange(60) * np.pi / 6) + noise() / 4})
    assert (codes(fit), fit.notes[0].cure.label) == (["runs"], "Add a yearly cycle")
    assert cured(fit).typical_miss < 0.3


def test_a_bend_in_one_group_or_across_two_x_is_seen():
    group = np.tile(["a", "b"], 30)
    assert codes(lsviz.fit({"x": X, "y": X**2 * (group == "b") / 3 + noise(), "g": group}, group="g")) == [
        "curved"
    ]
    table = {"a": X, "b": noise(1), "y": X * noise(1) + noise() / 2}
    assert codes(lsviz.fit(table, x=["a", "b"], y="y")) == ["curved"]


def test_right_uncertainties_silence_a_fan():
    assert codes(lsviz.fit({"x": X, "y": X + X * noise(), "s": X}, sigma="s")) == []


def test_a_large_table_is_told_only_of_what_matters():
    x = np.random.default_rng(1).uniform(-1, 1, 200_000)
    assert codes(lsviz.fit({"x": x, "y": x + 0.1 * x**2 + noise(n=x.size)})) == []
    assert codes(lsviz.fit({"x": x, "y": x + 2 * x**2 + noise(n=x.size)})) == ["curved"]


@pytest.mark.parametrize("n", range(2, 10))
@pytest.mark.parametrize("model", ["constant", "line", "proportional", "exponential decay"])
def test_small_tied_and_extreme_tables_get_at_most_three_notes(n, model):
    for seed, scale in enumerate((1e-140, 1, 1, 1, 1e140)):
        x, y = np.random.default_rng(seed).integers(1, 4, (2, n))
        x[0] = 0
        assert len(lsviz.fit({"x": x, "y": y * scale}, model).notes) <= 3


def test_one_point_off_an_exactly_flat_line_is_an_outlier():
    assert codes(lsviz.fit({"x": [0, 1, 2, 3, 4], "y": [1, 1, 50, 1, 1]})) == ["outlier"]


def test_the_outlier_threshold_is_bonferronis():
    y = X[::8] + noise(n=8) + 12 * (np.arange(8) == 3)
    p = outlier_test(sm.OLS(y, sm.add_constant(X[::8])).fit())[3, 2]
    misses = Patterns.of(lsviz.fit({"x": X[::8], "y": y})).misses
    assert residual_tests.outliers(misses, 1.001 * p).tolist() == [3]
    assert residual_tests.outliers(misses, 0.999 * p).tolist() == []


def test_the_test_of_runs_holds_its_level():
    basis = Patterns.of(lsviz.fit({"x": X[::3], "y": noise(n=20)}, "cubic")).misses.basis
    samples = (residual_tests.Misses.off(noise(seed, 20), basis) for seed in range(3000))
    p = np.array([residual_tests.neighbour_correlation(misses, np.arange(20)).p for misses in samples])
    assert np.mean(p < 0.05) == pytest.approx(0.05, abs=0.012)


def test_a_peak_that_runs_away_from_the_data_is_noted():
    fit = lsviz.fit(dict(example("Stopping distance").table.columns), "gaussian")
    assert {"undetermined", "at-limit", "no-convergence"} & set(codes(fit))


def test_a_weak_parameter_is_not_offered_its_own_estimate():
    (note,) = lsviz.fit(fault("weak-km"), "michaelis-menten").notes
    assert note.cure is None and "known from elsewhere" in note.text


@pytest.mark.parametrize("loss", ["huber", "absolute"])
def test_a_robust_fit_names_the_rows_that_it_resisted(loss):
    (note,) = lsviz.fit(fault("overload"), loss=loss).notes
    assert note.rows == note.cure.leave_out == (4,) and "still count it" in note.text


def test_a_row_near_the_curve_is_not_called_far_from_it():
    fit = lsviz.fit(dict(example("US population").table.columns), "logistic")
    assert "outlier" not in codes(fit)


def test_no_two_notes_offer_one_cure():
    x = np.linspace(0, 10, 200)
    for seed in range(4):
        y = x + 0.03 * x**2 + np.convolve(noise(seed, n=203) / 5, np.ones(4), "valid")
        cures = [note.cure for note in lsviz.fit({"x": x, "y": y}).notes if note.cure]
        assert len(cures) == len({cure.label for cure in cures})
