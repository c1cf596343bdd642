import numpy as np
import pytest
from numpy.testing import assert_array_equal

from lsviz.documents.entries import Entry, read_entries
from lsviz.errors import LsvizError
from lsviz.tables import ReadOptions, read_cell

NUMBERS, DATES, WORDS = np.empty(0), np.empty(0, "datetime64[us]"), np.empty(0, object)


def read(texts, like, **style):
    entries = [Entry(f"Line {number}", text) for number, text in enumerate(texts, 1)]
    return read_entries(entries, like, ReadOptions(**style))


@pytest.mark.parametrize(
    ("like", "texts"),
    [
        (NUMBERS, ["1.5", " 1,5 ", "", "NA", "$3", "(4)", "1.234", "1,234.5", "5 kg", "1:30:00", "1e999"]),
        (DATES, ["2030-01-05", "5 Jan 2030", "", "31/01/2030", "2030-01-05 10:30", "NA"]),
        (WORDS, ["a", " ", "3", "NA"]),
    ],
)
def test_a_column_reads_as_its_cells_do_alone(like, texts):
    alone = np.array([read_cell(text, like) for text in texts], dtype=like.dtype)
    assert_array_equal(read(texts, like), alone, strict=True)


@pytest.mark.parametrize(
    ("text", "like", "style", "value"),
    [
        ("$3,000", NUMBERS, {"decimal": "."}, 3000),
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
        (["1", "3,000"], NUMBERS, "decimals or thousands"),
        (["1", "2*"], NUMBERS, "not a number"),
        (["1", "2030-01-05"], NUMBERS, "not a number"),
        (["2030-01-05", "03/04/2030"], DATES, "day or the month first"),
        (["2030-01-05", "31 Feb 2030"], DATES, "not a date"),
    ],
)
def test_a_doubt_or_a_slip_is_refused_by_its_place(texts, like, words):
    with pytest.raises(LsvizError, match=f"Line 2: .*{words}"):
        read(texts, like)
