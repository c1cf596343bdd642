import json
import math
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

from lsviz import limits
from lsviz.formulas.algebra import columns, parameters
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.parse import FormulaError, parse_definition, parse_expression, parse_formula, quote
from lsviz.formulas.printing import show
from lsviz.formulas.tree import Call, Column, Number, Parameter

NIST = json.loads((Path(__file__).parents[1] / "data/nist/problems.json").read_text(encoding="utf-8"))


def reading(text, names=("x", "t", "y"), aliases=None):
    """The right side with every operator written in, and every column in angle brackets."""
    right = parse_formula(text, names, aliases).right
    return show(right, "text", {name: f"<{name}>" for name in columns(right)})


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("y = mx + b", "m*<x> + b"),
        ("y = ax² + bx + c", "a*<x>^2 + b*<x> + c"),
        ("y = a + bx + cx^2 + dx**3 + ex⁴", "a + b*<x> + c*<x>^2 + d*<x>^3 + e*<x>^4"),
        ("a₀ + a₁x + a_2x²", "a0 + a1*<x> + a_2*<x>^2"),
        ("y = 2 sin(wx)", "2*sin(w*<x>)"),
        ("A e^(-kt)", "A*exp(-k*<t>)"),
        ("Ae^-kt + c", "A*exp(-k*<t>) + c"),
        ("N0e^{−λt}", "N0*exp(-λ*<t>)"),
        ("Ae⁻ᵏᵗ", "A*exp(-k*<t>)"),
        ("axe^(-bx)", "a*<x>*exp(-b*<x>)"),
        ("e^2x + e^-0.5x", "exp(2*<x>) + exp(-0.5*<x>)"),
        ("1e-3x + 2e^x + 2e-x", "0.001*<x> + 2*exp(<x>) + 2*e - <x>"),
        ("2.5×10^-3x", "2.5*10^(-3)*<x>"),
        ("Y ~ a*X", "a*<x>"),
        ("Y = mX + b", "m*<x> + b"),
        ("Vmax x/(xmid + t0)", "Vmax*<x>/(xmid + t0)"),
        ("V_{max}·x ÷ K_x", "V_max*<x>/K_x"),
        ("min + (max - min)x", "min + (max - min)*<x>"),
        ("a max(x - c, 0) + pow(x, b)", "a*max(<x> - c, 0) + <x>^b"),
        ("a(x+1)(x-1)", "a*(<x> + 1)*(<x> - 1)"),
        ("Linf(1 - exp[-kt])", "Linf*(1 - exp(-k*<t>))"),
        ("A0(1 + x)", "A0*(1 + <x>)"),
        ("a√x + √(x+1) t", "a*sqrt(<x>) + sqrt(<x> + 1)*<t>"),
        ("Asin(2πft + φ)", "A*sin(2*pi*f*<t> + φ)"),
        ("bcos(2pix)", "b*cos(2*pi*<x>)"),
        ("a sin x cos 2x", "a*sin(<x>)*cos(2*<x>)"),
        ("sin w t + sin x / x", "sin(w*<t>) + sin(<x>)/<x>"),
        ("alnx + sin2x + sinωt", "a*log(<x>) + sin(2*<x>) + sin(ω*<t>)"),
        ("sin²x + cos^2(x) + tan(x)^2 + sin^2 3x", "sin(<x>)^2 + cos(<x>)^2 + tan(<x>)^2 + sin(3*<x>)^2"),
        ("sin⁻¹(x) + arctan x + asin(x)", "asin(<x>) + atan(<x>) + asin(<x>)"),
        ("LN(x) + log₁₀ x + log2(x) + Exp(x)", "log(<x>) + log10(<x>) + log2(<x>) + exp(<x>)"),
        ("a|x - b| + ||x| - 1|", "a*abs(<x> - b) + abs(abs(<x>) - 1)"),
        ("½at² + 1/2at^2", "0.5*a*<t>^2 + 1/2*a*<t>^2"),
        ("E/kt + (x-m)²/2s²", "E/(k*<t>) + (<x> - m)^2/(2*s^2)"),
        ("a/b x + x^2t", "a/b*<x> + <x>^2*<t>"),
        ("axt + cost*x", "a*<x>*<t> + cost*<x>"),
        ("ay*x", "ay*<x>"),
        ("E + I + N + S + beta + gamma + lambda + e", "E + I + N + S + beta + gamma + lambda + e"),
        ("a\u00a0*\u200bx\n+ b", "a*<x> + b"),
    ],
)
def test_reads_as_on_a_blackboard(text, meant):
    assert reading(text, aliases={"y": "y"}) == meant


@pytest.mark.parametrize(
    ("text", "value"),
    [("-2^2", -4), ("2^3^2", 512), ("2^-1*4", 2), ("8/2/2", 2), ("8-2-2", 4), ("2*-3", -6), ("e^1", math.e)],
)
def test_precedence(text, value):
    assert evaluate(parse_expression(text, []), {}) == value


@pytest.mark.parametrize(
    ("text", "names", "meant"),
    [
        ("a*Time (s) + b", ["Time (s)", "s"], "a*<Time (s)> + b"),
        ("a time(s)^2", ["Time (s)"], "a*<Time (s)>^2"),
        ('a*"Time (s)" + `Time (s)` + “time” + Time', ["Time (s)"], "a*<Time (s)>" + " + <Time (s)>" * 3),
        ("e^(-kt)", ["t (s)"], "exp(-k*<t (s)>)"),
        ("a*dry matter + dry_matter", ["Dry matter [g]"], "a*<Dry matter [g]> + <Dry matter [g]>"),
        ("a*dose 10 + dose 1", ["dose 1", "dose 10"], "a*<dose 10> + <dose 1>"),
        ("a*Sepal.Length + km/h", ["Sepal.Length", "km/h"], "a*<Sepal.Length> + <km/h>"),
        ("V[S]/(K + [S])", ["[S]"], "V*<[S]>/(K + <[S]>)"),
        ("a*x (m)", ["x (m)", "m"], "a*<x (m)>"),
        (
            'a*T^2.5 + 2020 + "2020" + "T^2"',
            ["T (s)", "T^2", "2020"],
            "a*<T (s)>^2.5 + 2020 + <2020> + <T^2>",
        ),
        ("a*µ + तापमान", ["μ", "तापमान"], "a*<μ> + <तापमान>"),
        ("ax1 + bx₂ + cx1x2", ["x1", "x2"], "a*<x1> + b*<x2> + c*<x1>*<x2>"),
        ("z = ax + by", ["x", "y", "z"], "a*<x> + b*<y>"),
        ("a*exp + exp(log) + max(max, 0)", ["exp", "log", "max"], "a*<exp> + exp(<log>) + max(<max>, 0)"),
        ("pi*e^2 + π", ["pi", "e"], "<pi>*<e>^2 + pi"),
        ("E e^(-N) + pi", ["E", "N", "PI"], "<E>*exp(-<N>) + pi"),
        ("a*lambda + gamma(I + 1)", ["lambda", "gamma", "I"], "a*<lambda> + <gamma>*(<I> + 1)"),
        ("mu + nu*u + tau", ["u"], "mu + nu*<u> + tau"),
        ("Vmax*m/(Km + m)", ["m"], "Vmax*<m>/(Km + <m>)"),
        ("v = V*S^h/(K^h + S^h)", ["S", "v", "k"], "V*<S>^h/(K^h + <S>^h)"),
        ("k = A*exp(-Ea/(8.314*T))", ["T", "k"], "A*exp(-Ea/(8.314*<T>))"),
        ("A*exp(-t/T)", ["t"], "A*exp(-<t>/T)"),
        ("A*exp(-kT)", ["t"], "A*exp(-k*<t>)"),
        ("Is*(exp(voltage/U0) - 1)", ["voltage", "S"], "Is*(exp(<voltage>/U0) - 1)"),
        ("a + u/(b*v + c*w)", ["u", "v", "w"], "a + <u>/(b*<v> + c*<w>)"),
    ],
)
def test_finds_the_columns(text, names, meant):
    assert reading(text, names) == meant


@pytest.mark.parametrize(
    ("text", "names", "aliases", "meant"),
    [
        ("y = mx + b", ["speed", "dist"], {"x": "speed", "y": "dist"}, "m*<speed> + b"),
        ("y = aX₁ + b x_2", ["p", "q", "r"], {"x1": "p", "x2": "q", "y": "r"}, "a*<p> + b*<q>"),
        ("a*x", ["x", "t"], {"x": "t"}, "a*<x>"),
        ("y = mx", ["Y", "X"], {"x": "Y", "y": "X"}, "m*<X>"),
        ("y = mx", ["t", "X"], {"x": "t", "y": "X"}, "m*<t>"),
        ("F = kx", ["t", "x (m)", "F (N)"], {"x": "t"}, "k*<x (m)>"),
        ("y = ax² + bx + c", ["A", "B", "C"], {"x": "A", "y": "B"}, "a*<A>^2 + b*<A> + c"),
        ("y = mx", ["m (kg)", "w"], {"x": "m (kg)", "y": "w"}, "m*<m (kg)>"),
        ("(x - x1)^2", ["t"], {"x": "t", "x1": "t"}, "(<t> - x1)^2"),
        ("f(t) = at + b", ["day", "mass"], {"x": "day", "y": "mass"}, "a*<day> + b"),
    ],
)
def test_aliases(text, names, aliases, meant):
    assert reading(text, names, aliases) == meant


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("a*t", None),
        ("= a*t", None),
        ("f(t) = a*t", None),
        ("y = a*t", Column("N (cells)")),
        ("N(t) = a*t", Column("N (cells)")),
        ("N (cells) ~ a*t", Column("N (cells)")),
        ("ln N = a*t", Call("log", (Column("N (cells)"),))),
        ("log(y) = a*t", Call("log", (Column("N (cells)"),))),
        ("1/Y = a*t", Call("div", (Number(1), Column("N (cells)")))),
    ],
)
def test_left_side(text, left):
    equation = parse_formula(text, ["t", "N (cells)"], {"x": "t", "y": "N (cells)"})
    assert equation == (left, Call("mul", (Parameter("a"), Column("t"))))


@pytest.mark.parametrize(
    "name",
    [
        "<img src=x onerror=…>",
        "**a**",
        "$x_1$",
        "%{y}",
        "=1+1",
        'say "hi"',
        "sin",
        "pi",
        "e",
        "a\nb",
        "",
        "x²",
    ],
)
def test_any_name_can_be_quoted(name):
    equation = parse_formula(f"{quote(name)} = a*{quote(name)}^2", ["x", name])
    assert equation.left == Column(name)
    assert show(equation.right, "text") == f"a*{quote(name)}^2"
    assert columns(equation.right) == (name,)


@pytest.mark.parametrize("problem", NIST, ids=lambda problem: problem["name"])
def test_nist_formulas_have_their_certified_parameters(problem):
    header = (Path(__file__).parents[1] / "data/nist" / problem["file"]).read_text().split()[0]
    equation = parse_formula(f"{problem['response']} = {problem['formula']}", header.split(","))
    assert set(parameters(equation.right)) == set(problem["parameters"])
    assert columns(equation.left) == ("y",)


@pytest.mark.parametrize(
    ("before", "after", "cure"),
    [
        ("y = a*", "sine(x)", "Did you mean sin?"),
        ("a*", "sqr (x)", "Did you mean sqrt?"),
        ("a*", "gamma(x)", "no function called gamma"),
        ("a*", "log3(x)", "no function called log3"),
        ("", "height(1 - x)", "write height*(…)"),
        ("a*", "(x + (1)", "Add a “)”"),
        ("a*", "[x + 1)", "Add a “]”"),
        ("a*", "|x", "Add a “|”"),
        ("a*x", ") + 1", "closes nothing"),
        ("1", ",5*x", "as 1.5"),
        ("a*", "exp(-0,5*x)", "decimal mark"),
        ("a", ", b", "A comma belongs only"),
        ("a*", "max(x)", "two values"),
        ("1 ", "000 x", "runs into"),
        ("x2", ".5", "runs into"),
        ("a*x +", "", "missing after “+”"),
        ("a + ", "* x", "missing before “*”"),
        ("a*(", ")", "missing before “)”"),
        ("y =", "", "formula is missing"),
        ("", "", "formula is missing"),
        ("y = a ", "= b", "one too many"),
        ("a*", "sin + 1", "as in sin(x)"),
        ("a*", "exp^(-x)", "as in exp(x)"),
        ("sin^", "n x", "after the function's brackets"),
        ("", "ln^-1 x", "write 1/ln(x)"),
        ("5", "% x", "0.05"),
        ("x ", "> 3", "step(x - c)"),
        ("a*", '"Time', "no partner"),
        ("a*", '"Tme (s)"', 'Did you mean "Time (s)"?'),
        ("a*", "time", '"Time (s)" or "Time (h)"'),
        ("", "yy2 = a*x", "left side names the column"),
        ("", "2 = a*x", "names no column"),
        ("y = b + a*", "Times", 'did you mean "Time (s)"?'),
        ("a*", "1e999", "too large"),
        ("x", ".real", "cannot use “.”"),
        ("", "__import__('os')", "no function called"),
    ],
)
def test_points_at_the_mistake(before, after, cure):
    with pytest.raises(FormulaError) as caught:
        parse_formula(before + after, ["x", "y", "Time (s)", "Time (h)", "os"])
    error = pickle.loads(pickle.dumps(caught.value))
    assert cure in str(error)
    assert (error.text, error.position) == (before + after, len(before))
    assert error.pointer == f"{before}{after}\n{' ' * len(before)}^"


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("x" * 10_000_000, "2,000 characters"),
        ("(" * 51 + "x" + ")" * 51, "50 deep"),
        ("sin " * 400 + "x", "50 functions"),
        ("x^" * 900 + "x", "50 functions"),
        ("x+" * 900 + "x", "250 terms"),
        ("+".join(f"a{i}" for i in range(201)), "200 parameters"),
    ],
    ids=lambda value: value[:16],
)
def test_refuses_past_a_limit(text, limit):
    with pytest.raises(FormulaError, match=limit):
        parse_formula(text, ["x"])


def test_accepts_up_to_the_limits():
    deep = parse_expression("abs(" * limits.FORMULA_DEPTH + "x" + ")" * limits.FORMULA_DEPTH, ["x"])
    assert evaluate(deep, {"x": -2}) == 2
    long = parse_expression(" + ".join(f"a{i}*x" for i in range(limits.PARAMETERS)), ["x"])
    assert evaluate(long, {"x": np.array([2.0])}, dict.fromkeys(parameters(long), 1)) == [400]
    assert parse_expression(show(long, "text"), ["x"]) == long


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("g = 4*pi^2/slope", "g", 2 * math.pi**2),
        ("half life (s) = ln 2/Slope", "half life (s)", math.log(2) / 2),
        ('"a=b" = mv²', "a=b", 75),
        (" v^2 ", "v^2", 25),
        ('"x=0" + 1', '"x=0" + 1', 8),
        ("ratio = Vmax [treated]/Vmax [control]", "ratio", 1.5),
    ],
)
def test_definitions(text, name, value):
    known = {"slope": 2, "m": 3, "v": 5, "x=0": 7, "Vmax [treated]": 6, "Vmax [control]": 4}
    found, expr = parse_definition(text, known)
    assert (found, evaluate(expr, known)) == (name, pytest.approx(value))


def test_the_manual_shows_how_formulas_are_really_read():
    manual = (Path(__file__).parents[2] / "docs/reference/formulas.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\| `(.+?)` \| `(.+?)` \|", manual, flags=re.MULTILINE)
    assert len(examples) > 20
    for typed, shown in examples:
        right = parse_formula(typed.replace("\\|", "|"), ["x", "y", "t", "Dose (mg)"]).right
        assert show(right, "display") == shown.replace("\\|", "|")


def test_a_definition_has_no_parameters():
    with pytest.raises(FormulaError, match="Did you mean slope") as caught:
        parse_definition("g = 1/slop", ["slope"])
    assert caught.value.position == 6
