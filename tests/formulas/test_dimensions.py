"""Units that follow from a formula, against those of the textbooks."""

import pytest

from lsviz.formulas.dimensions import Units, read_unit, written_unit
from lsviz.formulas.parse import parse_expression
from lsviz.formulas.tree import Column


@pytest.mark.parametrize(
    ("formula", "x", "y", "expected"),
    [
        ("2*pi*sqrt(x/g)", "m", "s", {"g": "m/s²"}),
        ("a + b*x", "m", "s^2", {"4*pi^2/b": "m/s²", "-a/b": "m", "b/9.81": "", "100*b": ""}),
        ("u*x + a*x^2/2", "s", "m", {"u": "m/s", "a": "m/s²", "u^2/(2*a)": "m", "u + a": ""}),
        ("A*exp(-k*x)", "min", "Bq", {"A": "Bq", "k": "min⁻¹", "log(2)/k": "min"}),
        ("V*x/(K + x)", "mol/L", "mol L-1 s-1", {"K": "mol/L", "V/K": "s⁻¹"}),
        ("a/(1 + b*x)", "Pa", "g", {"a": "g", "b": "Pa⁻¹"}),
        ("a*x + 1", "s", "m", {"a": "m/s"}),
        ("top*(x/E)^h/(1 + (x/E)^h)", "nM", "%", {"top": "%", "E": "nM", "h": ""}),
        ("a*x^b", "kg", "W", {"a": "", "b": ""}),
        ("A*exp(-E/(x + 273.15))", "°C", "Hz", {"E": "K"}),
        ("c*x", "kg·K", "J", {"c": "J/(kg·K)"}),
        ("c*x", "s", "J/kg K", {"c": "(J/kg K)/s"}),
        ("h - 4.9*x^2 + v*x", "s", "m", {"h": "m", "v": "m/s"}),
        ("a*exp(k*x)", "s", "", {"a": "", "k": "s⁻¹", "a*k": ""}),
    ],
)
def test_units(formula, x, y, expected):
    units = Units({name: read_unit(unit) for name, unit in (("x", x), ("y", y)) if unit})
    units.learn(Column("y"), parse_expression(formula, ("x",)))
    assert {text: written_unit(units.of(parse_expression(text, ()))) for text in expected} == expected
