import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.numbers import p_value, significant, with_error
from lsviz.formulas.parse import parse_expression
from tests.formulas.trees import seeded


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (-17.579095, 4, "−17.58"),
        (2.5, 4, "2.5"),
        (-0.0, 4, "0"),
        (123456, 4, "123500"),
        (999999.9, 4, "1×10⁶"),
        (1234567, 8, "1234567"),
        (0.00012344, 4, "0.0001234"),
        (-6.02214e-23, 3, "−6.02×10⁻²³"),
        (-math.inf, 4, "−∞"),
        (math.nan, 4, "—"),
        (None, 4, "—"),
    ],
)
def test_significant(value, digits, text):
    assert significant(value, digits) == text


@pytest.mark.parametrize(
    ("value", "error", "texts"),
    [
        (-17.579, 6.758, ("−17.6", "6.8")),
        (9.8, 0.0996, ("9.80", "0.10")),
        (12345.6, 234, ("12350", "230")),
        (-0.001, 5, ("0.0", "5.0")),
        (1.2343e-9, 5.1e-11, ("1.234×10⁻⁹", "0.051×10⁻⁹")),
        (1e9 + 0.123, 0.25, ("1000000000.12", "0.25")),
        (1.5, 1e-20, ("1.5", "1×10⁻²⁰")),
        (1.23456, 0, ("1.235", "0")),
        (1.23456, None, ("1.235", "—")),
    ],
)
def test_with_error(value, error, texts):
    assert with_error(value, error) == texts


@seeded
@given(st.floats(-1e200, 1e200), st.floats(1e-200, 1e200))
def test_rounding_loses_little_beside_the_error(value, error):
    shown_value, shown_error = (evaluate(parse_expression(text, []), {}) for text in with_error(value, error))
    assert shown_value == pytest.approx(value, rel=1e-14, abs=0.051 * error)
    assert shown_error == pytest.approx(error, rel=0.051, abs=0)


@pytest.mark.parametrize(
    ("p", "text"), [(0.0312, "0.031"), (0.5, "0.50"), (0.0496, "0.0496"), (3e-7, "< 0.0001"), (None, "—")]
)
def test_p_value(p, text):
    assert p_value(p) == text
