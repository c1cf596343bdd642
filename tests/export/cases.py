"""One fit of each kind of model and option, for everything that restates a fit in another form."""

from functools import cache

import numpy as np

from lsviz.documents.document import Document
from lsviz.documents.edits import Cell, Edits
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.library import PandasFit, make_spec
from lsviz.spec import Bumps, Fourier, Line, Peaks, Polynomial, Seasons, Spline, Term, Terms

_random = np.random.default_rng(7)
_x = np.round(np.sort(_random.uniform(0.5, 10, 36)), 2)
_z = np.round(_random.uniform(1, 5, 36), 2)
_kind = np.array(["a", "b", "c"] * 12, dtype=object)
_noise = _random.normal(0, 0.25, 36)
_noise[[5, 20]] += 2.5
TABLE = Table(
    "trial.csv",
    {
        "x": _x,
        "y": np.round(2 + 9 * _x / (2 + _x) + 0.3 * _z + (_kind == "b") + _noise, 3),
        "z": _z,
        "wave": np.round(3 * np.sin(2.3 * _x + 0.4) + _noise / 2, 3),
        "error": np.round(_random.uniform(0.2, 0.6, 36), 2),
        "kind": _kind,
        "fan": np.round(2 * _x + _x**2 * np.random.default_rng(1).normal(0, 0.1, 36), 3),
        "uneven": np.round(2 * _x + np.resize([0.1, 2], 36) * np.random.default_rng(2).normal(size=36), 3),
        "batch": np.array([1.0, 2.5] * 18),
        "far": 1e9 + _x,
        "year": 2000 + 2 * _x,
        "day": np.datetime64("2019-03-01") + np.round(_x * 150).astype("timedelta64[D]"),
        "month": np.arange("2021-01", "2024-01", dtype="datetime64[M]").astype("datetime64[D]"),
        "workday": np.busday_offset("2024-01-01", np.arange(36)),
        "moment": np.datetime64("2024-05-01T09:00:00") + np.round(_x * 3000).astype("timedelta64[s]"),
    },
    {"y": "m"},
)
SATURATION = "y = c + V*x/(K + x)"

CASES = {
    "line": ("line", {}),
    "textbook": ("line", {"errors": "textbook"}),
    "fan": ("line", {"y": "fan"}),
    "uneven groups": ("line", {"y": "uneven", "group": "batch"}),
    "runs through categories": ("line", {"x": ["x", "kind"], "y": "wave"}),
    "robust runs": ("line", {"loss": "huber"}),
    "textbook sigma": ("line", {"sigma": "error", "errors": "textbook"}),
    "weighted by the curve": (SATURATION, {"weighting": "1/y^2"}),
    "weighted log y": ("line", {"weighting": "1/y", "log_y": True}),
    "through zero": (Line(intercept=False), {}),
    "plane": ("line", {"x": ["x", "z"]}),
    "three x": ("line", {"x": ["x", "z", "error"]}),
    "text x": ("line", {"x": ["x", "kind"]}),
    "row number": ("quadratic", {"x": "row number", "row_start": 0, "row_step": 0.25}),
    "cubic": ("cubic", {}),
    "far line": ("line", {"x": "far"}),
    "sextic in years": (Polynomial(6), {"x": "year"}),
    "products": (Polynomial(2, products=True), {"x": ["x", "z"]}),
    "legendre": (Polynomial(4, "legendre"), {}),
    "chebyshev": (Polynomial(3, "chebyshev"), {}),
    "orthogonal": (Polynomial(3, "data"), {}),
    "fourier": (Fourier(2.7, 2, 1), {"y": "wave"}),
    "unknown period": (Fourier(), {"y": "wave"}),
    "spline": (Spline(4), {}),
    "piecewise": (Spline(3, 1), {}),
    "bumps": (Bumps(4), {}),
    "terms": (Terms((Term("1"), Term("log(x)"), Term("1/x"))), {}),
    "squared coefficient": (Terms((Term("1"), Term("x", "α^2"))), {}),
    "unreached limit": ("y = a - exp(b)*x", {}),
    "undetermined": (Terms((Term("1"), Term("x"), Term("2x + 3"))), {}),
    "offset": ("y = a + b*x + z", {}),
    "formula": (SATURATION, {}),
    "special functions": ("y = a + b*erf(x/s) + c*step(x - 5)", {}),
    "sine": ("wave = a*sin(w*x + p)", {}),
    "named curve": ("michaelis-menten", {"quantities": "half = Km/2"}),
    "growth in years": ("exponential growth", {"x": "year"}),
    "changed left side": ("1/y = a + b/x", {}),
    "left side with x": ("y/x = a + b/x", {"sigma": "error"}),
    "dates": ("line", {"x": "day"}),
    "seasons": (Fourier(trend=1), {"x": "day"}),
    "months": ("compound seasons", {"x": "month"}),
    "quarters on a line": (
        Seasons("quarter", "multiplied", growth="amount"),
        {"x": "month", "group": "batch"},
    ),
    "quarters in groups": (Seasons("quarter", "added"), {"x": "month", "group": "batch"}),
    "working days": ("added seasons", {"x": ["workday", "z"]}),
    "peaks": (Peaks(1, "lorentzian", baseline=1), {}),
    "times": ("quadratic", {"x": "moment"}),
    "sigma": ("line", {"sigma": "error"}),
    "relative sigma": (SATURATION, {"sigma": "error", "absolute_sigma": False}),
    "percent": ("quadratic", {"sigma": "5%"}),
    "constant sigma": ("line", {"sigma": 0.5}),
    "counts": ("line", {"sigma": "counts"}),
    "errors in x": ("line", {"sigma": "error", "sigma_x": 0.2}),
    "curve with errors in x": (SATURATION, {"sigma": "error", "sigma_x": "3%"}),
    "perpendicular": ("line", {"loss": "perpendicular"}),
    "huber": ("quadratic", {"loss": "huber"}),
    "huber curve": (SATURATION, {"loss": "huber", "sigma": "error"}),
    "absolute": ("quadratic", {"loss": "absolute", "sigma": "error"}),
    "absolute curve": (SATURATION, {"loss": "absolute"}),
    "ridge": ("cubic", {"ridge": 0.5}),
    "weighted ridge": ("quadratic", {"ridge": 2, "sigma": "error", "group": "kind"}),
    "robust ridge": ("quadratic", {"ridge": 0.5, "loss": "huber"}),
    "log y": ("line", {"log_y": True, "sigma": "error"}),
    "log y curve": ("y = a*x^b", {"log_y": True}),
    "log y sum": (SATURATION, {"log_y": True}),
    "range": ("line", {"x_min": 2, "x_max": 8}),
    "fixed": ("quadratic", {"fixed": {"intercept": 4}}),
    "fixed in a curve": (SATURATION, {"fixed": {"c": 3}}),
    "all fixed": ("line", {"fixed": {"intercept": 4, "slope": 1}}),
    "bounded": ("line", {"bounds": {"slope": (None, 0.3)}}),
    "bounded curve": (SATURATION, {"bounds": {"K": (4, 9)}}),
    "groups": ("line", {"group": "kind"}),
    "numbered groups": ("line", {"group": "batch", "shared": "slope"}),
    "shared": (SATURATION, {"group": "kind", "shared": ["K", "c"]}),
    "grouped spline": (Spline(2), {"group": "kind"}),
}


def studied(table, model="line", edits=None, **settings):
    result = study(
        Document(table, make_spec(table.columns, model, **settings), edits or Edits()), PandasFit.of
    )
    assert result.fit, result.problem
    return result


@cache
def case(name):
    model, settings = CASES[name]
    return studied(TABLE, model, **{"x": "x", "y": "y"} | settings)


ODD_LEVELS = ('=HYPERLINK("a")', "</script><b>'b'\n{{ 7*7 }}", "<r>{=1} & <f></r>")


def odd_names():
    columns = {
        "=1+1": _x,
        "**a** $x_1$ %{y}": np.array(ODD_LEVELS * 12, dtype=object),
        "<img src=x onerror=alert(1)>": TABLE.columns["y"],
    }
    *x, y = columns
    edits = Edits((Cell(0, y, 5.0),), left_out=frozenset({7}))
    return studied(Table("<i>odd</i>.csv", columns, {}), edits=edits, x=x, y=y)
