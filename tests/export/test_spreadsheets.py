import pytest

from lsviz.export.spreadsheets import defused


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", " =1+1", "\t1", "\r1"])
def test_text_that_would_run_gets_an_apostrophe(text):
    assert defused(text) == f"'{text}"


@pytest.mark.parametrize("text", ["", "a = 1", "2020-01-01", "−1"])
def test_other_text_is_left_alone(text):
    assert defused(text) == text
