import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lsviz
from lsviz.analysis.results.normal_equations import System
from lsviz.charts.parts import Space
from lsviz.charts.working import working
from tests.analysis.samples import fault
from tests.export.cases import CASES, case

THREE = {"x": [0, 2, 4], "y": [1, 1.9, 3.2]}
SOLVED = [name for name in CASES if name != "all fixed"]


def written(fit, **notation):
    """All the words and formulas, with matrices as [a, b; c, d]."""
    parts = []
    for section in working(fit, **notation):
        for words, shown in section.steps:
            parts += [
                words,
                *([] if isinstance(shown, Space) else [shown] if isinstance(shown, str) else shown),
            ]
    text = "\n".join(parts).replace(r"\begin{bmatrix} ", "[").replace(r" \end{bmatrix}", "]")
    return re.sub(" +", " ", text.replace(" & ", ", ").replace(r" \\ ", "; ").replace(r"^\top", "ᵀ"))


@pytest.mark.parametrize(
    "expected",
    [
        "A = [1, 0; 1, 2; 1, 4]",
        "Aᵀ A = [3, 6; 6, 20]",
        "Aᵀ y = [6.1; 16.6]",
        "= [0.833333, 0.333333, -0.166667; -0.25, 0, 0.25]",
        "= [0.933333; 0.55]",
        "= [0.149071; 0.057735]",
        "= [0.0666667; -0.133333; 0.0666667]",
        "Aᵀ r = [0; 0]",
        "rᵀ r &= 0.0266667; yᵀ r &= 0.0266667",
        r"\hat yᵀ \hat y &= 14.823333; yᵀ \hat y &= 14.823333",
        "= 0.989101",
        r"(2,\ 2.03333)",
        "20 - 12 &&= 8",
        "16.6 - 12.2 &&= 4.4",
        "= 0.994535",
        r"s_x = \sqrt{\frac{S_{xx}}{n - 1}} = 2",
        r"0.994535 \cdot \frac{1.10604}{2} = 0.55",
        "C = (Aᵀ A )^{-1} = [0.833333, -0.25; -0.25, 0.125]",
        r"0.163299 \sqrt{0.125} = 0.057735",
        r"\frac{s}{\sqrt{S_{xx}}} = 0.057735",
        r"\frac{\bar x^2}{S_{xx}}} = 0.149071",
        "= [0.833333, 0.333333, -0.166667; 0.333333, 0.333333, 0.333333; -0.166667, 0.333333, 0.833333]",
    ],
)
def test_the_worked_example(expected):
    assert expected in written(lsviz.fit(THREE))


def test_points_as_columns():
    text = written(lsviz.fit(THREE), by_columns=True)
    for expected in ("X = [1, 1, 1; 0, 2, 4]", "X Xᵀ = [3, 6; 6, 20]", "w = (X Xᵀ )^{-1} X y", r"\tfrac12"):
        assert expected in text


@pytest.mark.parametrize("name", SOLVED)
def test_the_equations_shown_hold_under_every_option(name):
    fit = case(name).fit
    system = System(fit)
    if fit.spec.options.loss == "absolute":
        pulls = system.signs / (1 if fit.sigma is None else fit.sigma)
        assert not system.balance(system.matrix, pulls).any()
        assert system.touched.sum() == len(system.free)
        return
    assert_allclose(system.balance(system.matrix), system.penalty * system.w, rtol=1e-5, atol=1e-9)
    if fit.is_linear:
        rounding = 1e-15 * np.abs(system.matrix * system.w).sum(axis=1).max()
        assert_allclose(system.matrix @ system.w, system.fitted, atol=rounding)
        assert_allclose(system.pseudo_inverse(np.arange(fit.n)) @ system.y, system.w, rtol=1e-5)
    if fit.is_linear and name not in ("far line", "sextic in years"):
        assert_allclose(system.gram @ system.w, system.moments, rtol=1e-6)


@pytest.mark.parametrize("name", CASES)
def test_every_kind_of_fit_is_written_briefly(name):
    for by_columns in (False, True):
        text = written(case(name).fit, by_columns=by_columns)
        assert text.count("{") == text.count("}")
        assert "nan" not in text.split() and len(text) < 8000


def test_weighted_sums_give_the_weighted_line():
    table = {"x": [1, 2, 3, 4, 5], "y": [10.2, 9.7, 10.9, 10.4, 11.3], "s": [0.1, 0.1, 0.2, 0.4, 0.4]}
    text = written(lsviz.fit(table, sigma="s"))
    sxx, sxy, _ = map(float, re.findall(r"&&= ([-.\d]+)(?:;|\\end)", text))
    assert sxy / sxx == pytest.approx(0.182324, abs=2e-6)
    assert "rᵀ W r &= 35.9726" in text


def test_a_plane_has_its_normal_with_y_first():
    table = {"u": [0, 1, 0, 1], "v": [0, 0, 1, 1], "y": [5, 7, 2, 4]}
    assert "b = 5\nn = [-1; 2; -3]" in written(lsviz.fit(table, x=["u", "v"], y="y"))


def test_says_when_the_solver_takes_another_route():
    assert "measures x from the middle" in written(case("far line").fit)
    assert "QR factorisation" in written(case("undetermined").fit)
    assert "no inverse" in written(case("undetermined").fit)
    assert "do not apply" in written(case("absolute").fit)


def test_long_models_and_matrices_are_shortened():
    text = written(case("spline").fit)
    assert r" + \cdots + w_{7}" in text
    assert r"\vdots, \vdots, \vdots, \ddots, \vdots" in text


def test_names_stay_text():
    text = written(lsviz.fit({"$x_1$": [0, 1, 2, 3], r"\href{a}{b}": [1, 2, 2, 4]}))
    assert r"\text{\$x\_1\$}" in text
    assert r"\text{\textbackslash{}href\{a\}\{b\}}" in text


@pytest.mark.parametrize("sigma", [None, "10%"])
def test_three_points_show_r_at_a_right_angle_to_the_columns(sigma):
    fit = lsviz.fit(THREE, sigma=sigma)
    (space,) = (step.shown for part in working(fit) for step in part.steps if isinstance(step.shown, Space))
    arrows = {t["name"]: np.array([t[k][-1] - t[k][0] for k in "xyz"]) for t in space.traces if "name" in t}
    assert_allclose([arrows["r"] @ arrows[name] for name in ("intercept", "slope", "ŷ")], 0, atol=1e-12)
    assert_allclose(arrows["ŷ"] + arrows["r"], arrows["y"], atol=1e-12)
    assert arrows["r"] @ arrows["r"] == pytest.approx(fit.rss)


@pytest.mark.parametrize(
    "name", ["formula", "sine", "shared", "log y sum", "bounded curve", "squared coefficient"]
)
def test_the_iterations_fall_to_the_fit(name):
    fit = case(name).fit
    (table,) = (section.steps[0].shown for section in working(fit) if section.title == "The iterations")
    totals = [float(total) for total in re.findall(r"<td>([\d.]+)</td></tr>", table)]
    assert len(totals) > 1 and totals == sorted(totals, reverse=True)
    assert totals[-1] == pytest.approx(fit.rss, rel=1e-4)


def test_coefficient_functions_show_both_factors_of_each_condition():
    text = written(lsviz.fit({"x": [1, 2, 3, 4, 5], "y": [10.2, 9.7, 10.9, 10.4, 11.3]}, "y = a + b^2*x"))
    assert r"\psi_j'(\alpha_j) \sum_i \varphi_j(x_i)\, r_i = 0" in text
    assert "<td>0.538516</td><td>1.07703</td><td>0</td><td>0</td>" in text


def test_parameters_that_run_away_have_no_column():
    fit = lsviz.fit({"x": np.arange(12.0), "y": np.sqrt(np.arange(12.0))}, "sine")
    system = System(fit)
    assert fit.at_limit
    assert_allclose(system.matrix, fit.jacobian(fit.columns)[:, system.free])
    assert "has reached a limit" in written(fit)


def test_errors_are_called_the_textbooks_where_the_tables_differ():
    assert "textbook standard errors" in written(lsviz.fit(fault("drifting-sales")))
    assert "textbook standard errors" not in written(lsviz.fit(THREE))


@pytest.mark.parametrize("name", SOLVED)
def test_each_standard_error_follows_from_the_matrix_that_is_named(name):
    fit = case(name).fit
    system, text = System(fit), written(fit)
    steps = re.findall(r" = ([\d.]+) \\sqrt\{([\d.]+)\} = ([\d.]+)(?:;|\\end)", text.replace("{,}", ""))
    assert ("C = " in text) == bool(np.isfinite(fit.textbook.errors[system.free]).all())
    for s, diagonal, error in steps:
        assert float(s) * float(diagonal) ** 0.5 == pytest.approx(float(error), rel=1e-4)
    if "C = " in text and name not in ("far line", "sextic in years"):
        robust = np.ones(fit.n) if fit.sigma is None else fit.sigma**-2
        weights = robust if fit.loss.reweight else system.weights
        inverse = np.linalg.inv(system.matrix.T @ (weights[:, None] * system.matrix))
        assert_allclose(np.sqrt(fit.variance * np.diag(inverse)), fit.textbook.errors[system.free], rtol=1e-3)


@pytest.mark.parametrize("origin", [0, 1e9])
def test_p_is_the_hat_matrix_however_far_x_is(origin):
    x, sigma = np.array([0.0, 1, 3, 4, 8]), np.array([1.0, 2, 1, 3, 1])
    fit = lsviz.fit({"x": x + origin, "y": [1, 3, 2, 5, 9], "s": sigma}, "quadratic", sigma="s")
    design = np.vander(x, 3)
    assert_allclose(
        System(fit).projector(), design @ np.linalg.pinv(design / sigma[:, None]) / sigma, atol=1e-9
    )


@pytest.mark.parametrize("by_columns", [False, True])
def test_ten_points_are_shown_whole(by_columns):
    x = np.arange(10.0)
    assert "dots" not in written(lsviz.fit({"x": x, "y": np.sin(x)}, "quadratic"), by_columns=by_columns)
