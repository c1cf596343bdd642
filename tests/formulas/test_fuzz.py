"""Whatever is typed, the outcome is a FormulaError or a tree that evaluates, prints and reads back."""

import random

import pytest
from numpy.testing import assert_allclose

from lsviz.formulas import algebra
from lsviz.formulas.dialects import NOTATIONS
from lsviz.formulas.evaluate import evaluate, gradient
from lsviz.formulas.parse import FormulaError, parse_definition, parse_expression, parse_formula
from lsviz.formulas.printing import show

VALUES = [*"xtXyaeπω20½", "kt", "pi", ".5", "1e3", "x₁", "Time (s)", "max"]
SIGNS = [*"+-*/^()+-*/^()   |,=²−·√", "**", "sin", "ln ", "exp(", "min(", "e^", "⁻¹"]
ODD = [*"\"'`“”[]{}_.%\\~;ßİǅ①٣⁽⁾ᵉ\0\n\u200b\u0301\ud800😀", "1e999", "_{", "log10", "f(x)="]
NAMES = ["x", "t", "T", "y", "e", "max", "Time (s)", "x₁", "[S]", "1/t", "a b", "ß (s)", "", " ", "_", "2"]


def names_in(expr):
    return algebra.columns(expr), algebra.parameters(expr)


def check(generator):
    words = generator.choices([VALUES, SIGNS, ODD], [10, 9, 1], k=generator.randint(1, 9))
    text = "".join(map(generator.choice, words))
    names = generator.sample(NAMES, generator.randint(1, 5))
    aliases = {"x": names[0], "y": names[-1]}
    try:
        if generator.random() < 0.2:
            expr = parse_definition(text, names)[1]
        else:
            expr = parse_formula(text, names, aliases).right
    except FormulaError as error:
        assert 0 <= error.position <= len(text), text
        assert str(error).endswith((".", "?", "…")), text
        return False
    columns = {name: generator.uniform(0.5, 2) for name in names}
    params = {name: generator.uniform(0.5, 2) for name in algebra.parameters(expr)}
    value, _ = gradient(expr, columns, params, list(params))
    assert all(isinstance(show(expr, dialect), str) for dialect in NOTATIONS)
    again = parse_expression(show(expr, "text"), names, aliases)
    if names_in(again) == names_in(expr):  # Without its left side, a name may mean something else.
        assert_allclose(evaluate(again, columns, params), value, rtol=1e-6, atol=1e-9, err_msg=text)
    return True


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(4))
def test_random_text(seed):
    generator = random.Random(seed)
    accepted = sum(check(generator) for _ in range(1500))
    assert 200 < accepted < 1300
