import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lsviz
from lsviz.analysis.fit_columns import fit_columns
from lsviz.spec import Formula, Fourier, Polynomial, Spec, Spline, Term, Terms
from tests.analysis.samples import FIVE, codes, noisy

TABLE = noisy(np.sqrt, n=12, noise=0.05)


def changed(column, value, row=2):
    table = TABLE.astype({column: object}) if isinstance(value, str) else TABLE.copy()
    table.loc[row, column] = value
    return table


@pytest.mark.parametrize(
    ("table", "model", "settings", "words"),
    [
        (changed("s", 0), "line", {"sigma": "s"}, "uncertainty of “y” must be a number above zero"),
        (changed("s", np.nan), "line", {"sigma": "s"}, "uncertainty of “y”"),
        (changed("s", -1), "line", {"sigma": 1, "sigma_x": "s"}, "uncertainty of “x”"),
        (changed("y", 0), "line", {"sigma": "counts"}, "uncertainty of “y”"),
        (changed("y", "n.d"), "line", {}, "“n.d”, which is not a number"),
        (changed("x", "3..2"), "line", {}, "“3..2”, which is not a number"),
        (changed("x", np.inf), "line", {}, "not a finite number"),
        (changed("y", 1e200), "line", {}, "too large"),
        (changed("x", 0), Terms((Term("1"), Term("log(x)"))), {}, r"ln\(x\) is undefined"),
        (changed("x", 0), "y = a + b/x", {"group": "kind"}, "1/x is undefined"),
        (changed("x", 0), "y = a*log(x)^2 + exp(b*log(x) + 1/x)", {}, "the model is undefined"),
        (changed("x", 0), "y = a*log(x) + x^b", {"group": "kind"}, "the model is undefined"),
        (changed("y", -1), "line", {"log_y": True}, r"ln\(y\) is undefined"),
        (changed("y", -1), "y^2 = a*x", {}, "cannot be got back"),
    ],
)
def test_the_row_to_blame_is_named_by_its_place_in_the_table(table, model, settings, words):
    table = table.assign(y=table.y.mask(table.index == 0))
    with pytest.raises(lsviz.LsvizError, match=f"^Row 3.*{words}") as caught:
        lsviz.fit(table, model, **settings)
    assert caught.value.rows == (2,)
    assert lsviz.fit(table.drop(2), model, **settings).n == 10


@pytest.mark.parametrize(
    ("table", "model", "settings", "words"),
    [
        (FIVE[:0], "line", {}, "no points yet"),
        (FIVE[:1], "line", {}, "needs at least 2 points, and has only 1"),
        (FIVE.assign(x=3), "line", {"x": "x", "y": "y"}, "Every point has the same “x”"),
        (FIVE.assign(y=np.nan), "line", {"x": "x", "y": "y"}, "No row has a value"),
        (FIVE, "line", {"x_min": 9}, "Widen the range"),
        (FIVE, "line", {"x": "time"}, "no column called “time”"),
        (FIVE, "line", {"x": "y", "y": "y"}, "both x and y"),
        (FIVE, "line", {"sigma": -1}, "above zero"),
        (FIVE, "line", {"sigma": [1, 2]}, "column's name"),
        (FIVE, "line", {"sigma_x": 1}, "uncertainties in y beside"),
        (FIVE, "line", {"loss": "cauchy"}, "cauchy"),
        (FIVE, "line", {"weights": "y"}, "no setting called “weights”"),
        (FIVE, "line", {"fixed": {"m": 1}}, "It has intercept, slope"),
        (FIVE, "line", {"fixed": {"slope": np.nan}}, "not a finite number"),
        (FIVE, "line", {"bounds": {"slope": (2, 1)}}, "both above 2 and below 1"),
        (FIVE, "line", {"bounds": {"slope": 2}}, "bounds as"),
        (FIVE, "line", {"quantities": "g = 1/slop"}, "slope"),
        (FIVE, "quadratik", {}, "Did you mean quadratic"),
        (FIVE, "polynomial 21", {}, "20"),
        (FIVE, Polynomial(0, intercept=False), {}, "no terms"),
        (FIVE, Terms(()), {}, "no terms"),
        (FIVE, Terms((Term("k*x"),)), {}, "“k” in the term"),
        (FIVE, Terms((Term("x", "a*b"),)), {}, "exactly one unknown"),
        (FIVE, "y = 2*x", {}, "nothing to fit"),
        (FIVE, "abs(y) = a*x", {}, "cannot get y back"),
        (FIVE, "log(y) = a*x", {"log_y": True}, "already changes y"),
        (FIVE, "power", {"ridge": 1}, "Ridge needs"),
        (TABLE, "power", {"x": ["x", "z"]}, "exactly one x"),
        (TABLE, "line", {"x": ["x", "z"], "loss": "perpendicular"}, "exactly one x"),
        (TABLE, "line", {"y": "kind"}, "Choose a column of numbers"),
        (TABLE, "line", {"x": "kind", "group": "kind"}, "one use"),
        (TABLE, Spline(50, products=True), {"x": ["x", "z"]}, "more than 200 parameters"),
        (noisy(np.sqrt), "line", {"group": "z"}, "at most 30"),
        (TABLE.assign(y=pd.Timestamp("2020-01-01")), "line", {"x": "x", "y": "y"}, "dates"),
        ({"x": [1, 2], "y": [1]}, "line", {}, "must be a table"),
        ({"y": list("abcde")}, Formula("a*x"), {}, "left side"),
    ],
)
def test_refusals_say_what_is_wrong(table, model, settings, words):
    with pytest.raises(lsviz.LsvizError, match=words):
        lsviz.fit(table, model, **settings)


def test_two_points_give_the_line_without_errors():
    fit = lsviz.fit(FIVE[:2])
    assert fit.equation == "y = 10.7 - 0.5*x"
    assert [fit.covariance, fit.typical_miss, fit.coefficients[1].stderr, fit.band(fit.columns).low] == [
        None
    ] * 4
    assert "Add a point" in fit.solver_notes[0].text


def test_an_exact_fit_shows_zero_as_zero():
    x = np.arange(7.0)
    fit = lsviz.fit({"x": x / 10, "y": 3 * (x / 10) ** 2 + 2 * x / 10}, "quadratic")
    assert (fit.values[0], fit.coefficients[0].p, codes(fit)) == (0, None, ["exact"])
    assert fit.equation == "y = 2*x + 3*x^2"


def test_rounding_in_x_is_not_scatter():
    assert codes(lsviz.fit({"x": [2000.1, 2000.2, 2000.3, 2000.4], "y": [1, 2, 3, 4]})) == ["exact"]


@pytest.mark.parametrize("level", [7, 0.1, 0])
def test_constant_y_has_no_r_squared(level):
    fit = lsviz.fit(FIVE.assign(y=level), x="x", y="y")
    assert (fit.equation, fit.r_squared, fit.r, list(fit.values)) == (f"y = {level}", None, None, [level, 0])


def test_terms_that_cannot_be_told_apart_are_named_and_the_rest_keep_their_errors():
    fit = lsviz.fit(TABLE, Terms((Term("1"), Term("x"), Term("2x + 3"), Term("z"))))
    sound = lsviz.fit(TABLE, x=["x", "z"])
    assert fit.undetermined == ("intercept", "x", "2·x + 3")
    assert "intercept, x and 2·x + 3" in fit.solver_notes[0].text
    assert (fit.rank, fit.dof, fit.covariance) == (3, 9, None)
    assert_allclose(fit.stderr, [np.nan] * 3 + [sound.stderr["z"]])
    assert_allclose(fit.predict(TABLE), sound.predict(TABLE))


def test_the_same_column_in_two_units_is_undetermined():
    assert codes(lsviz.fit(TABLE.assign(z=TABLE.x + 273.15), x=["x", "z"])) == ["undetermined"]


def test_a_product_of_parameters_is_undetermined():
    fit = lsviz.fit(TABLE, "y = a*b*x^c", quantities="ab = a*b")
    assert fit.undetermined == ("a", "b")
    assert fit.quantities[0].stderr == pytest.approx(lsviz.fit(TABLE, "y = a*x^c").stderr["a"], rel=1e-5)


@pytest.mark.parametrize(("harmonics", "lost"), [(6, 1), (8, 9)])
@pytest.mark.parametrize("start", [1, 24_000])
def test_harmonics_that_the_sampling_cannot_see_are_undetermined(harmonics, lost, start):
    y = np.random.default_rng(0).normal(size=48)
    fit = lsviz.fit({"month": start + np.arange(48), "y": y}, Fourier(12, harmonics))
    assert (fit.rank, len(fit.undetermined)) == (12, lost)
    assert np.abs(fit.values).max() < 2
    assert_allclose(fit.fitted[:12], y.reshape(4, 12).mean(axis=0), atol=1e-9)


@pytest.mark.parametrize("model", ["y = a + b*x + c*(2*x + 3)", "y = a*b*x^c"])
def test_the_cure_for_undetermined_keeps_the_curve_and_brings_back_the_errors(model):
    fit = lsviz.fit(TABLE, model)
    cured = fit_columns(fit.columns, fit.solver_notes[0].cure.spec)
    assert_allclose(cured.fitted, fit.fitted)
    assert cured.covariance is not None


def test_a_request_without_x_is_refused():
    with pytest.raises(lsviz.LsvizError, match="at least one x"):
        fit_columns({"y": np.arange(3.0)}, Spec(y="y"))
