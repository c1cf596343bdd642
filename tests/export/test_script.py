import ast
import os
import re
import subprocess
import sys

import numpy as np
import pytest

from lsviz.documents.edits import Cell, Edits
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.export.files import FORMATS, SCRIPT_VALUES
from lsviz.export.script_model import METHODS
from lsviz.tables import to_columns
from tests.analysis.samples import fault
from tests.export.cases import CASES, TABLE, case, odd_names, studied


def script(study):
    return FORMATS[".py"].make(study).decode()


def run(text):
    names = {}
    exec(text, names)
    return names


def assert_same_fit(study):
    names, fit = run(script(study)), study.fit
    assert names["results"] == pytest.approx(fit.params.to_dict(), rel=2e-6, abs=1e-12)
    if not fit.undetermined:
        assert names.get("errors", {}) == pytest.approx(fit.stderr.dropna().to_dict(), rel=1e-4)
        if fit.allowance:
            assert names["textbook_errors"] == pytest.approx(fit.textbook.stderr.dropna().to_dict(), rel=1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", CASES)
def test_the_script_finds_the_same_coefficients_and_errors(name):
    assert_same_fit(case(name))


@pytest.mark.parametrize("name", CASES)
def test_it_needs_only_numpy_and_scipy(name):
    nodes = list(ast.walk(ast.parse(script(case(name)))))
    imported = {n.names[0].name.split(".")[0] for n in nodes if isinstance(n, ast.Import)}
    assert imported - sys.stdlib_module_names <= {"numpy", "scipy"}
    assert not any(isinstance(node, ast.ImportFrom) for node in nodes)


@pytest.mark.parametrize(("name", "parameter"), [("line", "intercept"), ("formula", "c")])
def test_it_really_fits_the_data_that_it_holds(name, parameter):
    raised = script(case(name)).replace("\nnames = ", "\ny = y + 1\nnames = ")
    assert run(raised)["results"][parameter] - 1 == pytest.approx(case(name).fit.params[parameter])


def test_it_runs_as_a_file_and_says_what_was_altered(tmp_path):
    study = studied(TABLE, edits=Edits((Cell(0, "y", 9.0),), left_out=frozenset({3, 4})), x="x", y="y")
    (tmp_path / "fit.py").write_text(script(study), encoding="utf-8")
    printed = subprocess.run([sys.executable, "fit.py"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert f"slope = {study.fit.params['slope']:.10g} +/- " in printed
    assert "1 edited, 2 left out" in script(study).replace("\n#", "")


def test_it_prints_any_name_to_a_file_on_windows(tmp_path):
    study = studied(TABLE, "α*x + b", x="x", y="y")
    (tmp_path / "fit.py").write_text(script(study), encoding="utf-8")
    code_page = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.run([sys.executable, "fit.py"], cwd=tmp_path, capture_output=True, env=code_page)
    assert printed.stdout.decode().startswith("α = ")


def test_names_stay_text():
    study = odd_names()
    assert_same_fit(study)
    assert all(f"# {name}" in script(study) for name in ("=1+1", "<img src=x onerror=alert(1)>"))


@pytest.mark.parametrize("model", ["line", "spline 2", "michaelis-menten"])
@pytest.mark.parametrize(
    "name", ["model", "sigma", "np", "lambda", "A", "u", "Km", "misses", "print", "slopes"]
)
def test_a_column_may_have_the_name_of_anything_in_the_script(name, model):
    for x, y in ((name, "other"), ("other", name)):
        assert_same_fit(studied(Table("t", {x: TABLE.columns["x"], y: TABLE.columns["y"]}, {}), model))


def test_no_column_takes_a_name_that_any_script_uses():
    words = {word for name in CASES for word in run(script(case(name))) if word[0] != "_"}
    parameters = {
        word for name in CASES for each in case(name).fit.names for word in re.findall(r"\w+", each)
    }
    for word in words - parameters - {*TABLE.columns, "row_number"}:
        table = Table("t", {word: TABLE.columns["x"], "y": TABLE.columns["y"]}, {})
        assert f"\n# {word}\n" in script(studied(table))


@pytest.mark.parametrize(
    ("name", "methods", "modules"),
    [
        ("textbook", {"solve_linear", "covariance_root"}, set()),
        ("ridge", {"solve_linear", "solve_ridge"}, set()),
        (
            "absolute curve",
            {"slopes", "fit_absolute", "median_variance", "covariance_root"},
            {"scipy.optimize"},
        ),
        ("spline", {"b_splines", "solve_linear", "covariance_root"}, {"scipy.interpolate"}),
        ("all fixed", set(), set()),
    ],
)
def test_it_holds_only_the_methods_that_it_needs(name, methods, modules):
    text = script(case(name))
    assert run(text).keys() & METHODS.keys() == methods
    assert set(re.findall(r"(?m)^import (scipy.*)", text)) == modules


def test_too_many_rows_are_refused():
    x = np.arange(SCRIPT_VALUES / 2 + 1)
    with pytest.raises(LsvizError, match="room for 250,000 rows"):
        script(studied(Table("t", {"x": x, "y": np.sqrt(x)}, {})))


@pytest.mark.parametrize("loss", ["huber", "absolute"])
@pytest.mark.parametrize(("name", "model"), [("spike", "gaussian"), ("overload", "line")])
def test_a_wild_reading_does_not_capture_it(name, model, loss):
    assert_same_fit(studied(Table(name, to_columns(fault(name)), {}), model, loss=loss))


@pytest.mark.parametrize(("name", "model"), [("degrees", "a*cos(x)^2"), ("arrhenius-celsius", "arrhenius")])
def test_it_converts_units(name, model):
    assert_same_fit(studied(Table(name, to_columns(fault(name)), {}), model))
