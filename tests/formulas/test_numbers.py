import math
import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsviz.formulas.numbers import p_value, significant, to_error, with_change, with_error
from tests.formulas.trees import seeded


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (-17.579095, 4, "−17.58"),
        (2.5, 4, "2.5"),
        (-0.0, 4, "0"),
        (123456, 4, "123,500"),
        (999999.9, 4, "1,000,000"),
        (2.62e6, 3, "2,620,000"),
        (2024, 4, "2024"),
        (9.9999e11, 4, "1×10¹²"),
        (1234567, 8, "1,234,567"),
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
        (12345.6, 234, ("12,350", "230")),
        (-0.001, 5, ("0.0", "5.0")),
        (1.2343e-9, 5.1e-11, ("1.234×10⁻⁹", "0.051×10⁻⁹")),
        (1e9 + 0.123, 0.25, ("1,000,000,000.12", "0.25")),
        (1.5, 1e-20, ("1.5", "1.0×10⁻²⁰")),
        (1.23456, 0, ("1.235", "0")),
        (1.23456, None, ("1.235", "—")),
    ],
)
def test_with_error(value, error, texts):
    assert with_error(value, error) == texts


def read(text):
    """With the place of its last digit."""
    return Decimal(text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",+")).replace("×10", "e"))


@seeded
@given(st.floats(-1e200, 1e200), st.floats(1e-200, 1e200))
def test_rounding_loses_little_beside_the_error(value, error):
    shown_value, shown_error = (float(read(text)) for text in with_error(value, error))
    assert shown_value == pytest.approx(value, rel=1e-14, abs=0.051 * error)
    assert shown_error == pytest.approx(error, rel=0.051, abs=0)


@seeded
@given(st.floats(-9.9, 9.9), st.integers(-20, 20), st.floats(-3, 1))
def test_a_row_is_written_alike(mantissa, power, precision):
    value, error = mantissa * 10.0**power, 10.0 ** (power + precision)
    row = [value, error, value - 2 * error, value + 2 * error]
    texts = to_error(row, error)
    largest = max(abs(read(text)) for text in texts)
    assert [float(read(text)) for text in texts] == pytest.approx(row, abs=0.051 * error)
    assert len({read(text).as_tuple().exponent for text in texts}) == 1
    assert len({text.partition("×")[2] for text in texts}) == 1
    assert ("×" in texts[0]) == (not Decimal("1e-4") <= largest < 10**12)
    if 10_000 <= largest < 10**12 and not 1500 <= read(texts[0]) <= 2200:
        assert all(re.fullmatch(r"−?\d{1,3}(,\d{3})*(\.\d+)?", text) for text in texts)
    elif largest < 10_000:
        assert "," not in "".join(texts)


def test_a_year_has_no_comma_however_wide_its_interval():
    assert to_error([2031, 2012, 12_400], 19) == ["2031", "2012", "12,400"]
    assert to_error([9800, 7000, 12_600], 1400) == ["9,800", "7,000", "12,600"]


@pytest.mark.parametrize(
    ("old", "new", "texts"),
    [
        (2.5, 3.0, ["2.500", "3.000", "+0.500"]),
        (2_620_000, 2_620_150, ["2,620,000", "2,620,150", "+150"]),
        (1000, -0.012, ["1000.000", "−0.012", "−1000.012"]),
        (0.0, 0.0, ["0", "0", "0"]),
        (None, 2.0, ["—", "2", "—"]),
    ],
)
def test_with_change(old, new, texts):
    assert with_change(old, new) == texts


@pytest.mark.parametrize(
    ("p", "text"), [(0.0312, "0.031"), (0.5, "0.50"), (0.0496, "0.0496"), (3e-7, "< 0.0001"), (None, "—")]
)
def test_p_value(p, text):
    assert p_value(p) == text
