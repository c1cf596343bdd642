"""Peaks from Python, against NIST's certified values and lmfit."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import voigt_profile

import lsviz
from lsviz.analysis.fit_columns import fit_columns
from lsviz.analysis.notes.spectra import calls_for_peaks
from lsviz.spec import Peaks, Spec
from lsviz.tables import to_columns
from tests.analysis.nist import NONLINEAR
from tests.benchmarks.peaks import PEERS, by_lmfit, spectrum
from tests.peaks.spectra import CENTRES, raman
from tests.solver.search.problems import generated

GAUSS = [problem for problem in NONLINEAR if str(problem).startswith("Gauss")]
LINE = Spec(("x",), "y")


@pytest.mark.parametrize("problem", GAUSS, ids=str)
def test_nist_s_peaks_are_found_and_measured(problem):
    """NIST's baseline is an exponential. Without it, the certified peaks are the least squares."""
    table, b = problem.table, problem.certified("value")
    expected = np.array([[centre, height, width] for height, centre, width in b[2:].reshape(2, 3)])
    expected[:, 2] *= 2 * np.sqrt(np.log(2))
    columns = ["centre", "height", "width"]
    bare = table.assign(y=table.y - b[0] * np.exp(-b[1] * table.x))
    exact = lsviz.fit(bare, "2 peaks", x="x", y="y", fixed={"baseline": 0})
    assert_allclose(exact.peaks[columns], expected, rtol=1e-6)
    assert_allclose(lsviz.fit(table, "peaks", x="x", y="y").peaks[columns], expected, rtol=0.03)


@pytest.mark.parametrize("shape", PEERS)
def test_the_table_is_lmfit_s(shape):
    x, y, baseline, truth, _ = spectrum(3, shape, 3, 300)
    theirs = by_lmfit(x, y, shape, baseline, truth)
    own = lsviz.fit({"x": x, "y": y}, Peaks(3, shape, 1), errors="textbook").peaks
    for name, their_name in {
        "centre": "center",
        "height": "height",
        "width": "fwhm",
        "area": "amplitude",
    }.items():
        values = [theirs.params[f"p{k}_{their_name}"] for k in range(3)]
        assert_allclose(own[name], [each.value for each in values], rtol=1e-4)
        assert_allclose(own[f"{name} stderr"], [each.stderr for each in values], rtol=2e-3)
    areas = [theirs.uvars[f"p{k}_amplitude"] for k in range(3)]
    shares = [100 * area / sum(areas) for area in areas]
    assert_allclose(own[["share", "share stderr"]], [(each.n, each.s) for each in shares], rtol=2e-3)


@pytest.mark.parametrize("seed", range(6))
def test_five_merged_peaks_need_no_starts(seed):
    problem = generated("five overlapping Gaussians", seed)
    assert lsviz.fit({**problem.columns, "y": problem.y}, "5 peaks").rss <= problem.rss


def test_twenty_peaks_need_no_starts():
    x, y, _, truth, bar = spectrum(0, "lorentzian", rows=1_000)
    fit = lsviz.fit({"x": x, "y": y}, "20 lorentzian peaks on a sloping baseline")
    assert fit.rss <= bar
    assert_allclose(fit.peaks.centre, truth[:, 1], atol=3)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_number_shape_baseline_and_direction_are_proposed(sign):
    fit = lsviz.fit(raman().assign(counts=lambda table: sign * table.counts), "peaks")
    assert fit.spec.model == Peaks(4, "lorentzian", 1)
    assert_allclose(fit.peaks.centre, CENTRES, atol=2)
    assert (sign * fit.peaks.height > 0).all()


@pytest.mark.parametrize(("seed", "shape"), [(5001, "lorentzian"), (5002, "gaussian")])
def test_a_crowded_spectrum_is_proposed_no_richer_a_shape_or_baseline_than_it_has(seed, shape):
    x, y, *_ = spectrum(seed, shape)
    assert lsviz.fit({"x": x, "y": y}, "peaks").spec.model == Peaks(20, shape, 1)


def test_lines_of_another_shape_are_not_proposed_as_many():
    x = np.linspace(0, 100, 500)
    lines = sum(area * voigt_profile(x - at, 1, 0.7) for area, at in [(3e5, 20), (1e5, 45), (2e5, 80)])
    y = np.random.default_rng(0).poisson(lines + 2000 * np.exp(-x / 60))
    assert_allclose(lsviz.fit({"x": x, "y": y}, "peaks").peaks.centre, [20, 45, 80], atol=0.1)


def test_peaks_point_one_way_unless_asked():
    x = np.linspace(-10, 10, 150)
    y = 5 * np.exp(-(x**2) / 18) - 2 * np.exp(-(x**2) / 2) + np.random.default_rng(0).normal(0, 0.02, x.size)

    def signs(model, **settings):
        return set(np.sign(lsviz.fit({"x": x, "y": y}, model, **settings).params.filter(like="height")))

    assert signs("2 peaks") == signs("two gaussians") == {1}
    assert -1 not in signs("three gaussians")
    assert signs("2 peaks and dips") == signs("two gaussians", start={"height1": 4, "height2": -1}) == {-1, 1}


def test_a_peak_that_is_wholly_of_one_shape_keeps_its_errors():
    fit = lsviz.fit(raman(), "4 pseudo-voigt peaks on a sloping baseline")
    assert (fit.peaks.mix == 1).any()
    assert (fit.peaks[["area stderr", "share stderr"]] > 0).all(axis=None)


def test_a_value_for_one_peak_holds_while_the_number_is_left_open():
    fit = lsviz.fit(raman(), "peaks", fixed={"centre3": 1044}, quantities="ratio = height4/height1")
    assert fit.peaks.centre[3] == 1044
    assert fit.quantities[-1].value == pytest.approx(2200 / 900, rel=0.05)


def test_groups_and_runs_each_get_their_peaks():
    tables = {"a": raman(120), "b": raman(120).assign(counts=lambda table: 2 * table.counts)}
    both = pd.concat(table.assign(g=name) for name, table in tables.items())
    areas = lsviz.fit(both, "peaks", x="shift", y="counts", group="g").peaks.area
    assert_allclose(areas["b"], 2 * areas["a"], rtol=1e-4)
    assert_allclose(lsviz.fit_each(tables, "peaks")["area 4"], areas[:, 4], rtol=1e-4)


def test_runs_keep_their_direction_and_tell_of_another_number_of_peaks():
    x, noise = np.linspace(0, 100, 80), np.random.default_rng(0).normal(0, 0.01, 80)
    left, right = (np.exp(-(((x - centre) / 6) ** 2) / 2) for centre in (30, 70))
    shapes = {"a": left, "b": -left, "c": left + right}
    tables = {name: pd.DataFrame({"x": x, "y": y + noise}) for name, y in shapes.items()}
    assert lsviz.fit_each(tables, Peaks(1, direction="up")).height1.min() >= 0
    notes = lsviz.fit_each(tables, Peaks()).note
    assert notes["c"].startswith("It has 2 Gaussian peaks, where others have 1 Gaussian peak.")


def test_a_spectrum_under_a_line_is_offered_peaks():
    assert "Find the peaks" in [note.cure.label for note in lsviz.fit(raman()).notes if note.cure]


def test_the_scatter_of_replicates_is_not_taken_for_peaks_in_any_order_of_rows():
    (decay,) = (problem.table for problem in NONLINEAR if str(problem) == "Chwirut1")
    for seed in range(20):
        assert not calls_for_peaks(fit_columns(to_columns(decay.sample(frac=1, random_state=seed)), LINE))
    assert calls_for_peaks(
        fit_columns(to_columns(pd.concat([raman()] * 3).set_axis(["x", "y"], axis=1)), LINE)
    )


@pytest.mark.parametrize(("model", "words"), [("21 peaks", "from 1 to 20"), ("line", "no table of peaks")])
def test_refusals(model, words):
    with pytest.raises(lsviz.LsvizError, match=words):
        _ = lsviz.fit(raman(), model).peaks


def test_narrow_lines_of_unequal_height_are_offered_peaks_and_not_called_outliers():
    x = np.linspace(10, 80, 3500)
    lines = zip([9000, 1500, 1100, 900], [26.6, 36.5, 50.1, 60], strict=True)
    counts = 100 + sum(height * np.exp(-0.5 * ((x - at) / 0.08) ** 2) for height, at in lines)
    fit = lsviz.fit(pd.DataFrame({"angle": x, "counts": np.random.default_rng(0).poisson(counts)}))
    assert next(note.cure.label for note in fit.notes if note.cure) == "Find the peaks"
