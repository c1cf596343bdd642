"""The shuffle test and the bootstrap, against SciPy and statsmodels."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from scipy.optimize import curve_fit

from lsviz.charts.board import board
from lsviz.charts.stage import Stage
from lsviz.documents.commands.grips import Grip
from lsviz.documents.commands.settings import ChooseSamples
from lsviz.documents.document import changed
from lsviz.documents.study import study
from lsviz.documents.teaching.draws import Draws
from lsviz.documents.teaching.layers import Sampling
from lsviz.documents.teaching.teaching import Teaching
from lsviz.examples import example
from lsviz.spec import Formula, Line, Options, Polynomial, Uncertainty
from tests.charts.test_layers import CARS, CASES, DISTANCE, SPEED, cars, drawn, gripped, marks, points, words

X = np.arange(20.0)
WEAK = 0.06 * X + np.random.default_rng(3).normal(size=20)


def sampled(document, kind, count=1_000, **more):
    return changed(document, "view.layers.sampling", Sampling(on=True, kind=kind, drawn=count, **more))


def draws(document):
    now = study(document)
    return Draws(Teaching(now, now.fit))


def slope(x, y, axis=-1):
    x, y = x - x.mean(axis, keepdims=True), y - y.mean(axis, keepdims=True)
    return (x * y).sum(axis) / (x * x).sum(axis)


def share(document):
    return int(re.search(r"from 0:\s+([\d,]+) of 1,000", words(drawn(document)))[1].replace(",", "")) / 1_000


@pytest.mark.parametrize(("x", "y"), [(X, WEAK), (X[:4], np.array([0.1, 0.3, 0.7, 0.9])), (SPEED, DISTANCE)])
def test_the_share_is_scipys_p_value(x, y):
    """With four points, two of the 24 orders tie with the real one."""
    exact = stats.permutation_test(
        (y,),
        lambda y, axis: np.abs(slope(x, y, axis)),
        permutation_type="pairings",
        alternative="greater",
        rng=0,
    ).pvalue
    shares = [share(sampled(points(x, y), "shuffle", seed=seed)) for seed in range(4)]
    assert np.mean(shares) == pytest.approx(exact, abs=3 * np.sqrt(exact / 3_000))


def test_the_interval_is_scipys_percentile_interval():
    wanted = stats.bootstrap((SPEED, DISTANCE), slope, paired=True, method="percentile", rng=0)
    said = re.search(r"slope at\s+([\d.]+) to ([\d.]+)", words(drawn(sampled(CARS, "bootstrap"))))
    assert_allclose([float(end) for end in said.groups()], wanted.confidence_interval, atol=0.08)


def test_a_shuffle_on_the_chart_has_the_same_values_and_its_own_line():
    shown = drawn(sampled(CARS, "shuffle", 73))
    (dots,), (line,) = marks(shown, "sample"), marks(shown, "latest")
    assert_allclose([dots.x, np.sort(dots.y)], [SPEED, np.sort(DISTANCE)])
    assert_allclose(line.y, np.polyval(np.polyfit(dots.x, dots.y, 1), line.x), atol=0.02)
    assert np.nansum(marks(shown, "count", "resamples")[0].y) == 2 * 73


def test_a_bootstrap_sample_on_the_chart_has_a_dot_as_large_as_its_count():
    shown = drawn(sampled(points(X, WEAK), "bootstrap", 2))
    repeated = [np.tile([dots.x, dots.y], round((dots.width / 9) ** 2)) for dots in marks(shown, "sample")]
    (x, y), (line,) = np.hstack(repeated), marks(shown, "latest")
    assert x.size == X.size
    assert_allclose(line.y, np.polyval(np.polyfit(x, y, 1), line.x), atol=0.001)


@pytest.mark.parametrize("model", [Polynomial(2), Formula("y = a*x^b")], ids=["linear", "curve"])
def test_each_weighted_bootstrap_sample_is_fitted_as_scipy_fits_it(model):
    document = cars(model=model, options=Options(sigma=Uncertainty("counts")))
    found = draws(sampled(document, "bootstrap", 60))
    rows = np.repeat(np.arange(SPEED.size), found.latest().astype(int))
    curve = (lambda x, a, b, c: a + b * x + c * x * x) if model == Polynomial(2) else lambda x, a, b: a * x**b
    wanted = curve_fit(curve, SPEED[rows], DISTANCE[rows], found.teaching.fit.values, DISTANCE[rows] ** 0.5)
    assert_allclose(found.values[-1], wanted[0], rtol=1e-4)


def test_rows_stay_in_their_groups():
    shuffle, boot = (draws(sampled(example("Penguins"), kind, 1)) for kind in ("shuffle", "bootstrap"))
    fit = shuffle.teaching.fit
    species = fit.columns[fit.spec.group][fit.rows]
    adelie = species == "Adelie"
    assert_allclose(np.sort(shuffle.latest()[adelie]), np.sort(fit.observed[adelie]))
    assert all(boot.latest()[species == name].sum() == np.sum(species == name) for name in fit.groups)


def test_a_second_x_is_tested_with_the_first_allowed_for():
    """Height goes with girth, so shuffling y itself would test something else."""
    trees = example("Cherry trees")
    girth, height, volume = trees.table.columns.values()
    wanted = sm.OLS(volume, sm.add_constant(np.column_stack([girth, height]))).fit().pvalues[2]
    assert share(sampled(trees, "shuffle", parameter="height")) == pytest.approx(wanted, abs=0.012)


def test_samples_with_one_x_are_counted_as_unfitted():
    found = draws(sampled(points([1, 2, 3], [1, 3, 2]), "bootstrap"))
    assert np.isnan(found.values[:, 1]).mean() == pytest.approx(3 / 27, abs=0.03)


@pytest.mark.parametrize(
    ("document", "kind", "why"),
    [
        (changed(CARS, "view.layers.hide_fit", True), "shuffle", "Reveal it first"),
        (changed(CARS, "view.layers.hide_fit", True), "bootstrap", "Reveal it first"),
        (CASES["Huber"], "bootstrap", "plain least squares"),
        (cars(model=Line(intercept=False)), "shuffle", "needs a free intercept"),
        (cars(model=Formula("y = a*x^b")), "shuffle", "The bootstrap works"),
        (points(np.arange(20_001), np.arange(20_001) % 7), "shuffle", "more than 20,000 rows"),
    ],
    ids=["hidden", "hidden too", "Huber", "no intercept", "curve", "large"],
)
def test_it_says_why_it_cannot_and_draws_nothing(document, kind, why):
    shown = drawn(sampled(document, kind))
    assert why in words(shown)
    assert len(shown.charts) == 1 and not marks(shown, "sample")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", CASES)
def test_any_model_is_sampled_or_told_why_not(name):
    now = study(CASES[name])
    for kind in ("shuffle", "bootstrap"):
        shown = board(Stage(now.showing(sampled(now.document, kind, 100))))
        assert (len(shown.charts) > 1 and shown.charts[-1].name == "resamples") != (
            "why not" in shown.regions["layers"]
        )
        assert not re.search(r"\b(nan|inf)\b", words(shown))


@pytest.mark.parametrize("kind", ["noise", "shuffle", "bootstrap"])
def test_one_more_than_a_full_set_takes_the_place_of_the_oldest(kind):
    full = sampled(CARS, kind, Sampling(kind=kind).full)
    more = gripped(full, Grip("samples", Sampling(kind=kind).full + 1))
    before, after = (
        (each.teaching.samples() if kind == "noise" else each).values for each in map(draws, (full, more))
    )
    assert_allclose(after[:-1], before[1:])
    assert not np.allclose(after[-1], before[-1])
    assert (
        ChooseSamples("shuffle" if kind == "noise" else "noise").apply(more).view.layers.sampling.drawn == 0
    )
