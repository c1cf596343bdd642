"""Python's patterns read what Arrow's do, and no cell makes them backtrack for long."""

import random
import re
import subprocess
import sys
import time
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import product

import numpy as np
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from lsviz.errors import LsvizError
from lsviz.tables import read
from lsviz.tables.strings import as_cells
from lsviz.typed import Entry, ReadOptions, read_entries, unit_in
from lsviz.typed.dates import parse_dates
from lsviz.typed.kernels import as_texts
from lsviz.typed.kinds import classify_mixed, classify_uniform
from lsviz.typed.times import parse_times

NUMBERS, DATES = np.empty(0), np.empty(0, "datetime64[us]")
SPELLINGS = """
12.5|-1,5e-3|1,234|1.234.567,8|1 234\xa0567|1'000|1,23,456|($1,200.50)|12-|−3|５．５|3×10⁻⁴
2x10^3|1D5|$ -|- €|="007"|5 kg|9.8 m/s²|12%|3 dB|4 FT|20 °C|7 zł|USD 5|2*|3 ± 0.1|4 (p)|NA
#DIV/0!|-inf|nan|1_000|٣|1e999|12:30|1:02:03.5|-0:45|3:15 pm|2 days, 1:00:00|1h 30m|PT5M
2024-01-31|2024-01-31T10|2024-01-31 23:59:59.25|2024-01-31T10:30+05:30|31/01/24|03.04.2024
5 MÄRZ 2024|1 FÉV 2020|AOÛT 2021|Mon, Jan 5th, 2030 at 3:00 pm|2024年1月5日|2024Q3|Jan-24
2024-03|Tue Mar 5 10:00:00 UTC 2024
"""
SEEDS = re.findall(r"[^|\n]+", SPELLINGS)


def random_cell(rng):
    """A good spelling with up to two slips, made of pieces of the others."""
    text = rng.choice(SEEDS)
    for _ in range(rng.choice([0, 1, 1, 2])):
        other = rng.choice([*SEEDS, *["0123456789"] * 20, "\n"])
        at, start = rng.randint(0, len(text)), rng.randrange(len(other))
        text = text[:at] + other[start : start + rng.randint(0, 3)] + text[at + rng.randint(0, 2) :]
    return text.strip()


def typed(texts, like, **style):
    return read_entries([Entry("Here", text) for text in texts], like, ReadOptions(**style))


@pytest.mark.parametrize("seed", range(3))
def test_random_cells_mean_the_same_in_numpy_and_in_arrow(seed):
    rng = random.Random(seed)
    texts = [random_cell(rng) for _ in range(5000)]
    ours, arrows = as_texts(texts), pa.array(texts)
    assert_array_equal(classify_mixed(ours), classify_mixed(arrows))
    assert_array_equal(parse_times(ours, "m:s"), parse_times(arrows, "m:s"))
    assert_array_equal(parse_dates(ours, True).values, parse_dates(arrows, True).values)
    for i in range(len(texts)):
        np.testing.assert_equal(
            classify_uniform(ours[i : i + 1]), classify_uniform(as_cells(texts[i : i + 1])), texts[i]
        )


@pytest.mark.parametrize("seed", range(40))
def test_a_column_reads_the_same_typed_as_in_a_file(seed):
    rng = random.Random(seed)
    if seed % 2:
        form = rng.choice(
            ["%d/%m/%Y", "%m/%d/%y %H:%M", "%d %b %Y", "%B %d, %Y %I:%M %p", "%Y-%m-%dT%H:%M:%S"]
        )
        texts = [f"{datetime(2020, 1, 25) + timedelta(i * rng.uniform(0, 40)):{form}}" for i in range(30)]
    else:
        form = rng.choice(["{:.3f}", "{:,.2f}", "${:,.0f}", "({:,.1f})", "{:.2e} kg", "−{:,.4f}%"])
        texts = [form.format(10 ** rng.uniform(0, 7)) for _ in range(30)]
    texts[rng.randrange(1, 29)] = rng.choice(["", "NA", "-"])
    reading = read("n\tv\tw\n" + "".join(f"{i}\t{text}\t{i}\n" for i, text in enumerate(texts)))
    column = reading.table["v"].to_numpy()
    assert_array_equal(read_entries([Entry("Here", text) for text in texts], column, reading.choices), column)


@pytest.mark.parametrize(
    ("name", "unit"),
    [("height (cm)", "cm"), ("time / s", "s"), ("v [m/s]", "m/s"), ("sin(x)", ""), ("n", "")],
)
def test_a_heading_gives_the_unit_that_the_reader_finds(name, unit):
    assert unit_in(name) == read(f"x\t{name}\n1\t2\n3\t5\n").units.get(name, "") == unit


def seconds_to_read(texts):
    start = time.process_time()
    for like in (NUMBERS, DATES):
        with suppress(LsvizError):
            typed(texts, like)
    return time.process_time() - start


@pytest.mark.parametrize("length", [98, 100_000])
def test_a_hostile_cell_is_soon_refused(length):
    runs = [
        *"1 ,.-$*１¹",
        "1,",
        "1 ",
        "1'",
        "1:",
        "1d",
        "[a]",
        " *",
        "±1",
        "x10",
        "m/",
        "dB/",
        "fT/",
        "deg C/",
        "mon",
    ]
    cells = [
        (lead + run * length)[:length] + end for lead in ("", "1") for run in runs for end in (":", "1:", "!")
    ]
    assert seconds_to_read(cells) < 1


def test_no_short_unit_can_be_read_in_two_ways():
    letters = "abcdefghiklmnoprstuvyzABCDFGHJKLMNPSTVW"
    words = ["".join(word) for size in (1, 2, 3) for word in product(letters, repeat=size)]
    values = classify_mixed(pa.array([f"1 {word}" for word in words]))[1]
    units = np.array(words)[values == 1]
    assert {"dB", "db", "DB", "fT", "ft", "FT", "min"} <= set(units)
    assert max(seconds_to_read(["1 " + f"{unit}/" * 20 + "!"]) for unit in units) < 0.2


def test_a_cell_too_long_to_be_a_value_is_quoted_in_part():
    with pytest.raises(LsvizError, match=re.escape(f'"{"1" * 30}…" is not a number')):
        typed(["1" * 101], NUMBERS)


def test_typed_values_need_no_pandas_arrow_or_reader():
    check = "import sys, lsviz.typed; assert not {'pandas', 'pyarrow', 'lsviz.tables'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
