import keyword
import math
import re

import numpy as np
import pytest
import scipy.special
from hypothesis import assume, given
from hypothesis import strategies as st

from lsviz.errors import LsvizError
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.functions import NAMED_FUNCTIONS
from lsviz.formulas.parse import parse_expression
from lsviz.formulas.printing import identifiers, latex_name, show
from lsviz.formulas.tree import Call, Column, Number, Parameter
from tests.formulas.trees import COLUMNS, PARAMS, seeded, trees


def read(text):
    return parse_expression(text, COLUMNS)


def value_of(text):
    return evaluate(read(text), COLUMNS, PARAMS)


def value_in_python(code):
    variables = {name: np.float64(value) for name, value in (COLUMNS | PARAMS).items()}
    with np.errstate(all="ignore"):
        return eval(code, {"np": np, "scipy": scipy}, variables)


def value_in_latex(latex):
    for command, plain in [(r"\left", ""), (r"\right", ""), (r"\cdot", "*"), (r"\times", "*"), ("}{", "}/{")]:
        latex = latex.replace(command, plain)
    return value_of(latex.replace(r"\frac", "").replace("\\", ""))


def value_in_excel(formula):
    """Excel differs from the usual order only where a sign meets a power or two powers meet."""
    shape = formula.replace("E-", "")
    while True:
        assert not re.search(r"(^|[-+*/^(])-[\w.]+\^|\^[\w.]+\^", shape), formula
        if "(" not in shape:
            return value_of(formula)
        shape = re.sub(r"\w*\([^()]*\)", "u", shape, count=1)


READERS = {
    "text": value_of,
    "display": value_of,
    "python": value_in_python,
    "latex": value_in_latex,
    "excel": value_in_excel,
}


@pytest.mark.parametrize("dialect", READERS)
@seeded
@given(trees)
def test_what_is_printed_has_the_same_value(dialect, expr):
    value = evaluate(expr, COLUMNS, PARAMS)
    assume(np.isfinite(value))
    assert READERS[dialect](show(expr, dialect)) == pytest.approx(value, rel=1e-7)


@pytest.mark.parametrize("dialect", ["text", "display", "python"])
@pytest.mark.parametrize("name", NAMED_FUNCTIONS)
def test_every_function_reads_back(dialect, name):
    expr = Call(name, (Column("x"), Parameter("a"))[: NAMED_FUNCTIONS[name].arity])
    assert READERS[dialect](show(expr, dialect)) == evaluate(expr, COLUMNS, PARAMS)


@pytest.mark.parametrize(
    ("text", "dialect", "written"),
    [
        ("a + -3*x", "display", "a − 3·x"),
        ("a - (-3)*x^2", "display", "a + 3·x²"),
        ("a + (-b + x) - (x - -2)", "display", "a − b + x − (x + 2)"),
        ("((a*b)*(x/z))/(a*x)", "display", "a·b·x/z/(a·x)"),
        ("(-2)^x + x^-2 + x^0.5", "display", "(−2)^x + x⁻² + x^0.5"),
        ("x/1.5e-9 + 2e6*pi", "display", "x/(1.5×10⁻⁹) + 2×10⁶·π"),
        ("(e)^2 + min*e^x", "text", "(e)^2 + min*exp(x)"),
        ("-x^2", "excel", "-(x^2)"),
        ("exp(-(x - a)^2/b)", "excel", "EXP(-((x-a)^2/b))"),
        ("a^b^x - x^2", "excel", "a^(b^x)-x^2"),
        ("ln(x) + log2(x) + step(x - 1e-9) + pi", "excel", "LN(x)+LOG(x,2)+IF(x-1E-9>=0,1,0)+PI()"),
        ("-(a + x)/b1^2", "latex", r"-\frac{a + x}{b_{1}^{2}}"),
        ("(a/x)^(b + 1)*sqrt(tau)", "latex", r"\left(\frac{a}{x}\right)^{b + 1} \cdot \sqrt{\tau}"),
        ("lambda*x^-2 + np", "python", "lambda_*x**(-2.0) + np_"),
        ("x^2 + x^9 + 10^x", "python", "x**2 + x**9.0 + 10.0**x"),
        ("asin(x)", "display", "arcsin(x)"),
    ],
)
def test_spelling(text, dialect, written):
    assert show(read(text), dialect) == written


@seeded
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_numbers_keep_every_digit(value):
    for dialect in ("text", "excel", "python"):
        assert float(show(Number(np.float64(value)), dialect)) == value


def test_an_undefined_number_is_never_written_as_code():
    assert show(Number(-math.inf), "display") == "−∞"
    with pytest.raises(LsvizError):
        show(Number(math.nan), "python")


def test_names_can_be_overridden():
    assert show(read("a*x"), "excel", {"a": "$B$1", "x": "A2"}) == "$B$1*A2"
    assert show(read("a*x"), "python", {"a": "x"}) == "x*x_"


@pytest.mark.parametrize(
    ("name", "shown"),
    [("v (m/s)", "2·v (m/s)"), ("x + 1", "2·(x + 1)"), ("%{y}", "2·%{y}"), ("{0}", "2·{0}")],
)
def test_a_name_stays_text_and_holds_together(name, shown):
    assert show(Call("mul", (Number(2), Column(name))), "display") == shown


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("V_max", r"V_{\mathrm{max}}"),
        ("ω₀", r"\omega_{0}"),
        ("Time (s)", r"\text{Time (s)}"),
        ("$x_1$ %{y}", r"\text{\$x\_1\$ \%\{y\}}"),
        (r"\input<~", r"\text{\textbackslash{}input\textless{}\textasciitilde{}}"),
        ("area (µm²)", r"\text{area (\(\mu\)m\({}^2\))}"),
    ],
)
def test_latex_names(name, latex):
    assert latex_name(name) == latex


def test_identifiers_are_readable():
    names = ["Time (s)", "Time_s", "2020", "λ", "Größe", "max", "table"]
    assert list(identifiers(names, reserved=["table"]).values()) == [
        *["Time_s_", "Time_s", "x_2020", "lambda_", "Größe", "max_", "table_"]
    ]


@seeded
@given(st.lists(st.text(max_size=4) | st.sampled_from(["np", "np_", "if", "None", "value"]), unique=True))
def test_identifiers_are_safe_and_distinct(names):
    variables = set(identifiers(names).values())
    assert len(variables) == len(names)
    assert all(name.isidentifier() and not keyword.iskeyword(name) and name != "np" for name in variables)
