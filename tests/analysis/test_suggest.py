import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from scipy import stats
from scipy.optimize import curve_fit
from statsmodels.datasets import nile

import lsviz
from lsviz.analysis.selection.suggest import MOST_ROWS, shortlist
from lsviz.charts.html.suggestions import caption
from lsviz.documents.commands.remodelling import Amend
from lsviz.documents.study import study
from lsviz.examples import example
from lsviz.spec import Curve, Fourier, Line, Polynomial, Spec
from tests.analysis.samples import fault
from tests.analysis.test_resting import work
from tests.benchmarks.suggestions import FAMILIES, recovers

X = np.linspace(1, 10, 40)


def noise(seed=0, shape=40):
    return np.random.default_rng(seed).normal(size=shape)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_top_suggestion_follows_the_true_curve(family):
    right, best = recovers(family, seed=100)
    assert right, best


def test_noise_shows_no_relation():
    found = [lsviz.suggest({"x": X, "y": noise(seed)}) for seed in range(10)]
    assert (
        sum(fits[0].spec.model == Polynomial(0) and "no clear relation" in fits.verdict for fits in found)
        >= 9
    )


def test_a_text_x_is_suggested_exactly_when_its_anova_shows_a_relation():
    kind, found = np.repeat(list("abcd"), 10), []
    for seed in range(40):
        y = noise(seed) + (kind == "b")
        found.append(stats.f_oneway(*y.reshape(4, 10)).pvalue)
        best = lsviz.suggest({"kind": kind, "y": y}, x="kind", y="y")[0]
        assert (best.spec.model == Line()) == (found[-1] < 0.05)
    assert any(0.02 < p < 0.05 for p in found)


def test_a_slope_that_only_just_passes_its_test_is_called_a_hint():
    y = noise() - np.polyval(np.polyfit(X, noise(), 1), X) + 0.105 * X
    assert 0.02 < stats.linregress(X, y).pvalue < 0.05
    assert "hint at a relation" in lsviz.suggest({"x": X, "y": y}).verdict


def test_a_line_wins_its_near_ties_and_the_tie_is_told():
    fits = lsviz.suggest({"x": X + 20, "y": X + 40 + 2 * noise(3)})
    assert fits[0].spec.model == Line()
    assert "cannot choose" in fits.verdict


@pytest.mark.parametrize(
    ("y", "model"),
    [
        (0 * X + 7, Polynomial(0)),
        (2 * X + 1, Line()),
        (X**2 - X + 1, Polynomial(2)),
        (3 * X**1.5, Curve("power")),
    ],
    ids=["flat", "line", "quadratic", "power"],
)
def test_exact_data_get_the_simplest_exact_model(y, model):
    assert lsviz.suggest({"x": X, "y": y})[0].spec.model == model


def test_a_curve_with_a_pole_inside_the_data_is_dropped():
    x = np.concatenate([X, -X - 2])
    table = {"x": x, "y": 5 * x / (1 + x)}
    assert lsviz.fit(table, "michaelis-menten").outcome.exact
    assert Curve("michaelis-menten") not in [fit.spec.model for fit in lsviz.suggest(table)]


def test_one_stray_point_is_not_a_peak():
    best = lsviz.suggest({"x": X, "y": noise() + 9 * (np.arange(40) == 20)})[0]
    assert best.spec.model == Polynomial(0)


def test_dates_get_a_trend_and_a_yearly_cycle():
    months = np.arange(96)
    y = 300 + months / 8 + 3 * np.sin(months * np.pi / 6) + noise(shape=96) / 2
    best = lsviz.suggest({"date": pd.date_range("2010-01-01", periods=96, freq="MS"), "y": y})[0]
    assert best.spec.model == Fourier(trend=1)


def test_with_several_x_it_says_what_earns_its_place():
    a, b, c, d, e = noise(shape=(5, 100))
    table = {"a": a, "b (m)": b, "c": c, "d": d, "y": a + b + a * b + d**2 + e / 3}
    fits = lsviz.suggest(table, x=["a", "b (m)", "c", "d"], y="y")
    assert fits[0].spec.x == ("a", "b (m)", "d")
    assert fits.verdict.startswith("a, b (m), d, a·b (m) and d² earn their place; c adds nothing clear.")


def test_the_few_columns_that_matter_are_found_among_many():
    table = pd.DataFrame(noise(shape=(300, 40))).add_prefix("x_")
    y = table.x_3 - table.x_17 + table.x_38 + 0.3 * noise(1, 300)
    best = lsviz.suggest(table.assign(y=y), x=list(table), y="y")[0]
    assert best.spec.x == ("x_3", "x_17", "x_38")


def test_a_text_column_can_earn_its_place():
    region = np.tile(["north", "south"], 20)
    table = {"x": X, "region": region, "z": noise(1), "y": X + 4 * (region == "south") + noise()}
    assert lsviz.suggest(table, x=["x", "region", "z"], y="y")[0].spec.x == ("x", "region")
    assert lsviz.suggest(table, x="region", y="y")[0].spec.model == Line()


def test_a_large_table_is_sampled_but_the_result_fits_every_row():
    x = np.linspace(0, 5, 3 * MOST_ROWS)
    shares = []
    best = lsviz.suggest({"x": x, "y": 9 * np.exp(-x) + noise(shape=x.size) / 9}, progress=shares.append)[0]
    assert (best.n, best.params["rate"]) == (x.size, pytest.approx(1, abs=0.01))
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_settings_and_units_reach_the_fits():
    table = pd.DataFrame({"x": X, "y": X + noise(), "g": ["a", "b"] * 20})
    table.attrs["units"] = {"y": "m"}
    best = lsviz.suggest(table, group="g", loss="huber", x_min=2)[0]
    assert (best.groups, best.spec.options.loss, best.n, best.units) == (("a", "b"), "huber", 35, {"y": "m"})


def test_a_handful_of_points():
    assert lsviz.suggest({"x": [1, 2, 3, 4], "y": [3.1, 4.9, 7.2, 8.9]})[0].spec.model == Line()
    with pytest.raises(lsviz.LsvizError, match="at least 4 points"):
        lsviz.suggest({"x": [1, 2, 3], "y": [1, 3, 2]})


def chosen(document, found):
    """The fit that a click on the first card gives."""
    now = study(document)
    wanted = replace(found.fits[0].request, options=now.spec.options)
    return study(Amend.between(now.spec, wanted, document.spec, found.left_out).apply(document)).fit


@pytest.mark.parametrize(("row", "scatter"), [(0, 1), (14, 0), (29, 1)])
def test_one_typo_is_named_and_choosing_the_card_leaves_it_out(row, scatter):
    x = np.arange(1.0, 31)
    y = np.where(x == row + 1, 999, 2 * x + 1 + scatter * noise(shape=30))
    document = work("quadratic", {"x": x, "y": y})
    found = shortlist(document.table.columns, document.spec)
    assert found.verdict.startswith(f"Row {row + 1} looks like a slip")
    line = np.polyfit(np.delete(x, row), np.delete(y, row), 1)[::-1]
    assert found.fits[0].values == pytest.approx(line)
    assert chosen(document, found).values == pytest.approx(line)


def test_a_typo_is_found_among_several_x_and_outside_the_sample():
    a, b, e = noise(shape=(3, 3 * MOST_ROWS))
    y = np.where(np.arange(a.size) == 4_321, -9_999, a + e)
    found = shortlist({"a": a, "b": b, "y": y}, Spec(("a", "b"), "y"))
    assert (found.left_out, found.fits[0].spec.x) == ((4_321,), ("a",))


def test_the_furthest_planet_is_no_slip():
    planets = study(example("Planets"))
    found = shortlist(planets.columns, replace(planets.spec, options=Spec().options))
    assert (found.left_out, found.fits[0].spec.model) == ((), Curve("power"))


def test_cooling_levels_off_and_is_no_cycle():
    fits = lsviz.suggest(fault("cooling-as-cycle"))
    assert fits[0].predict({"minutes": [75.0]}).fit[0] == pytest.approx(22.7, abs=0.1)
    assert not any(fit.family.is_cyclic for fit in fits)


def test_a_curve_keeps_to_its_subject():
    models = [fit.spec.model for fit in lsviz.suggest(fault("arrhenius-for-weeks"))]
    assert models[0] == Curve("logistic")
    assert not {Curve("arrhenius"), Curve("hill"), Curve("michaelis-menten")} & set(models)
    kelvin = np.linspace(300, 400, 12)
    rate = 1e6 * np.exp(-5_000 / kelvin) + noise(shape=12) / 100
    assert lsviz.suggest({"T (K)": kelvin, "rate": rate})[0].spec.model == Curve("arrhenius")


def test_one_curve_is_suggested_once():
    fits = lsviz.suggest(fault("duplicate-suggestions"))
    assert [fit.spec.model for fit in fits if fit.outcome.exact] == [Line()]


@pytest.mark.parametrize("dated", [True, False])
def test_a_week_is_found_beside_a_year(dated):
    days = np.arange(900.0)
    truth = days / 100 + 8 * np.sin(days * 2 * np.pi / 365.25) + 4 * (days % 7 > 4)
    x = np.datetime64("2021-12-01") + days.astype("timedelta64[D]") if dated else days
    document = work("line", {"x": x[:800], "y": truth[:800] + noise(shape=800)})
    # Without its first rows the table's dates would count from another year.
    document = replace(document, edits=replace(document.edits, left_out=frozenset(range(40))))
    found = shortlist(document.table.columns, document.spec, use=study(document).use)
    assert caption(found.fits[0]) == "Straight trend and 2 cycles"
    assert chosen(document, found).values == pytest.approx(found.fits[0].values)
    assert np.abs(found.fits[0].curve({"x": x[800:]}) - truth[800:]).max() < 1


def test_a_sum_of_cycles_has_the_errors_of_fitted_periods():
    def waves(t, a, b, c, d, e, f, slow, fast):
        angles = 2 * np.pi * (t - 100) / slow, 2 * np.pi * (t - 100) / fast
        return a + b * t + c * np.sin(angles[0]) + d * np.cos(angles[0]) + e * np.sin(angles[1] + f)

    t, truth = np.arange(200.0), (3, 0.02, 2, 1, 1.5, 1, 31.7, 7.3)
    table = {"t": t, "y": waves(t, *truth) + noise(shape=200) / 2, "period1": t % 2}
    best = lsviz.suggest(table, x="t", y="y")[0]
    values, covariance = curve_fit(waves, t, table["y"], truth)
    periods = ["period10", "period2"]
    assert best.params[periods].to_numpy() == pytest.approx(values[-2:], rel=1e-7)
    assert best.stderr[periods].to_numpy() == pytest.approx(np.sqrt(np.diag(covariance))[-2:], rel=1e-4)


def test_the_nile_steps_down_after_1898():
    best = lsviz.suggest(nile.load().data)[0]
    assert (caption(best), best.names[1]) == ("Step", "step(year − 1898.5)")


def test_a_curve_that_levels_off_is_not_said_to_fall_just_past_the_data():
    for seed in range(3):
        best = lsviz.suggest({"x": X, "y": 10 * (1 - np.exp(-X / 4)) + noise(seed) / 2})[0]
        assert np.diff(best.curve({"x": np.array([10.0, 14])}))[0] > -0.2


def test_uncertainties_that_are_too_small_do_not_buy_detail():
    assert lsviz.suggest({"x": X, "y": 5 + X + noise()}, sigma=0.001)[0].rank == 2


def test_the_librarys_suggestions_leave_the_typo_out_too():
    best = lsviz.suggest({"x": X, "y": np.where(X[7] == X, 999, 2 * X + 1)})[0]
    assert (best.n, list(best.params)) == (39, pytest.approx([1, 2]))
