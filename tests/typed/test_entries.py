import numpy as np
import pytest
from numpy.testing import assert_array_equal

from lsviz.errors import LsvizError
from lsviz.typed import Entry, ReadOptions, read_entries

NUMBERS, DATES, WORDS = np.empty(0), np.empty(0, "datetime64[us]"), np.empty(0, object)


def read(texts, like, **style):
    entries = [Entry(f"Line {number}", text) for number, text in enumerate(texts, 1)]
    return read_entries(entries, like, ReadOptions(**style))


@pytest.mark.parametrize(
    ("like", "values"),
    [
        (NUMBERS, {"1.5": 1.5, " 2,5 ": 2.5, "1.234": 1.234, "1,234.5": 1234.5, "−$1,200.50": -1200.5}),
        (NUMBERS, {"(4)": -4, "5 kg": 5, "0:01:30": 90, "": np.nan, "NA": np.nan, "1e999": np.nan}),
        (DATES, {"14 March 2024": "2024-03-14", "31/01/2030": "2030-01-31", "": "NaT", "n/a": "NaT"}),
        (DATES, {"2030-01-05 10:30": "2030-01-05T10:30", "5 Jan 2030": "2030-01-05"}),
        (WORDS, {"a": "a", " ": None, "12": "12", "NA": "NA"}),
    ],
)
def test_values_read_the_same_together_and_alone(like, values):
    expected = np.array(list(values.values()), dtype=like.dtype)
    assert_array_equal(read(values, like), expected, strict=True)
    assert_array_equal(np.concatenate([read([text], like) for text in values]), expected, strict=True)


@pytest.mark.parametrize(
    ("text", "like", "style", "value"),
    [
        ("$3,000", NUMBERS, {"decimal": "."}, 3000),
        ("£40,000", NUMBERS, {}, 40_000),
        ("-$5,000", NUMBERS, {}, -5000),
        ("-1,005", NUMBERS, {"decimal": "."}, -1005),
        ("3,000", NUMBERS, {"decimal": ","}, 3),
        ("3,000", NUMBERS, {"decimal": "both"}, 3),
        ("1.234", NUMBERS, {"decimal": ","}, 1.234),  # As lsviz itself shows it.
        ("1:30", NUMBERS, {"clock": "m:s"}, 90),
        ("03/04/2030", DATES, {"day_first": True}, np.datetime64("2030-04-03")),
        ("03/04/2030", DATES, {"day_first": False}, np.datetime64("2030-03-04")),
    ],
)
def test_the_file_settles_what_is_in_doubt(text, like, style, value):
    assert read([text], like, **style)[0] == value


@pytest.mark.parametrize(
    ("texts", "like", "words"),
    [
        (["1", "1,234"], NUMBERS, r"decimals or thousands. Type 1\.234 or 1234"),
        (["$1,234", "€1,234"], NUMBERS, "decimals or thousands"),
        (["1", "abc"], NUMBERS, "not a number"),
        (["", "2023-02-29"], DATES, "not a date"),
        (["", "12"], DATES, "not a date"),
        (["1", "2*"], NUMBERS, "not a number"),
        (["1", "2030-01-05"], NUMBERS, "not a number"),
        (["2030-01-05", "03/04/2030"], DATES, "day or the month first"),
        (["2030-01-05", "31 Feb 2030"], DATES, "not a date"),
    ],
)
def test_a_doubt_or_a_slip_is_refused_by_its_place(texts, like, words):
    with pytest.raises(LsvizError, match=f"Line 2: .*{words}"):
        read(texts, like)


def test_a_date_needs_its_year_if_its_column_has_one():
    def typed(among):
        return read(["Jan 25"], np.array([among], "datetime64[us]"))

    assert typed("2001-01-03") == np.datetime64("2001-01-25")
    with pytest.raises(LsvizError, match="needs its year"):
        typed("2024-12-01")
