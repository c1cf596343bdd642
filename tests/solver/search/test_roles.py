import pytest

from lsviz.formulas.parse import parse_expression
from lsviz.solver.search.roles import plan
from lsviz.solver.search.separation import separate


@pytest.mark.parametrize(
    ("formula", "roles"),
    [
        ("c + a*exp(-k*x)*sin(w*x + p)", "w frequency, k rate"),
        ("a*cos(2*pi*(x - d)/T)", "T frequency"),
        ("2*sin(w*x + p)", "w frequency, p phase"),
        ("a*sin((w + c*x)*x + p)", "c chirp, w frequency"),
        ("h*exp(-((x - m)/s)^2)", "m position, s rate"),
        ("b + (a - b)/(1 + (x/c)^h)", "h exponent, c balance"),
        ("a*(1 + r)^x", "r growth"),
        ("a + b*max(x - m, 0)", "m break"),
        ("exp(a + b*x)", "b rate, a level"),
        ("x/(a + b*x)", "a size, b balance"),
        ("a*b*x + a*c*x^2", "a unknown"),
    ],
)
def test_only_nonlinear_parameters_are_drawn_and_each_by_its_role(formula, roles):
    sites = plan(separate(parse_expression(formula, ("x",))))
    assert ", ".join(f"{site.name} {site.role.name.lower()}" for site in sites) == roles
