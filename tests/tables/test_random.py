"""Random tables written in random forms come back exactly, and random damage gives only a plain refusal."""

import contextlib
import csv
import datetime
import io
import random
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from lsviz.errors import LsvizError
from lsviz.tables import ReadOptions, default_roles, read, to_columns

pytestmark = pytest.mark.filterwarnings("error")

FILES = sorted(path for path in (Path(__file__).parents[1] / "data" / "files").rglob("*_*.*"))
NAMES = ["time", "mass (kg)", "Länge", "price", "depth [m]", "T in", "rate", "score"]
UNITS = ["s", "kg", "m/s", "°C", "mV"]
TITLES = ["Spring survey", "Second attempt, dry surface", "# Gain: 4", "Exported 2024-03-14 10:15", "Run 2"]
LABELS = ["north", "New York", "site 7", "Zürich", "b"]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%Y", "%B %d, %Y", "%Y-%m-%d %H:%M:%S"]


def random_table(rng):
    rows = rng.choice([5, 9, 30, 30, 2500])
    table = {}
    for name in rng.sample(NAMES, rng.randint(2, 5)):
        scale, digits = 10 ** rng.randint(0, 7), rng.choice([0, 1, 2, 3, 5])
        table[name] = [round(rng.uniform(-0.3, 1) * scale, digits) + 0.0 for _ in range(rows)]
    table[next(iter(table))][2] = 0.25  # Something has to settle the decimal mark.
    if rng.random() < 0.3:
        table = {
            "day": [datetime.datetime(2020, 1, 25) + datetime.timedelta(i) for i in range(rows)],
            **table,
        }
    if rng.random() < 0.3:
        labels = {"place": rng.choices(LABELS, k=rows)}
        table = labels | table if rng.random() < 0.5 else table | labels
    return pd.DataFrame(table)


def random_speller(rng, separator):
    decimal, date = rng.choice(".,"), rng.choice(DATES)
    group = rng.choice(["", "", "'", "\xa0" * (separator != " "), {".": ",", ",": "."}[decimal]])
    negative = rng.choice(["-{}", "-{}", "−{}", "({})", "{}-"])
    scientific = rng.random() < 0.15

    def spell(value):
        if not isinstance(value, float):
            return value if isinstance(value, str) else value.strftime(date)
        digits = f"{abs(value):.16E}" if scientific else f"{abs(value):,.5f}".rstrip("0").rstrip(".")
        digits = digits.translate({ord(","): group, ord("."): decimal})
        return negative.format(digits) if value < 0 else digits

    return spell


def surround(rng, table, spell, gaps):
    """The table's lines among titles, units, totals and so on. Some of its values become missing."""
    names, rows = list(table), [[spell(value) for value in row] for row in table.to_numpy(object)]
    numeric = [name for name in names if table[name].dtype == float]
    if rng.random() < 0.4:
        row = rng.choice([0, 1, len(rows) - 1])
        rows[row][names.index(numeric[-1])] = rng.choice(["NA", "#DIV/0!", "-", "broken", *gaps])
        table.loc[row, numeric[-1]] = np.nan
    header = [names]
    if rng.random() < 0.3:
        header.append([rng.choice(UNITS) if name in numeric else "-" for name in names])
    if rng.random() < 0.3:
        rows[3:3] = rng.choice([[[]], header, [[], *header], [["# paused"]]])
    titles = [[title] for title in rng.sample(TITLES, rng.choice([0, 0, 1, 3]))]
    total = ["Total", *(spell(float(table[name].sum())) if name in numeric else "-" for name in names[1:])]
    further = [[], ["Results"], ["run", "peak"], ["1", spell(7.5)], ["2", spell(8.5)]]
    below = rng.choice([[], [], [total], [[], total], further, [total, *further], [[], ["Source: our own"]]])
    return [*titles, *[[]] * rng.randint(0, 1), *header, *rows, *below]


def as_text(rng, table):
    separator = rng.choice(",;\t| ")
    lines = surround(rng, table, random_speller(rng, separator), [""] * (separator != " "))
    out, end = io.StringIO(), rng.choice(["\n", "\r\n", "\r"])
    if separator == " ":
        align = rng.choice([str.ljust, str.rjust])
        out.writelines("".join(align(cell, 28) for cell in line) + end for line in lines)
    else:
        margin, tail = [""] * rng.choice([0, 0, 1]), [""] * rng.choice([0, 0, 1])
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        writer = csv.writer(out, delimiter=separator, lineterminator=end, quoting=quoting)
        writer.writerows(margin + line + tail for line in lines)
    encodings = ["utf-8", "utf-8-sig", "utf-16", *["cp1252"] * ("−" not in out.getvalue())]
    return out.getvalue().encode(rng.choice(encodings))


def as_workbook(rng, table):
    out, top, left = io.BytesIO(), rng.randint(0, 3), rng.randint(0, 3)
    with xlsxwriter.Workbook(out, {"default_date_format": "dd/mm/yy"}) as book:
        if rng.random() < 0.5:
            book.add_worksheet().write_column(0, 0, ["Notes", "See the next sheet", 2024])
        sheet = book.add_worksheet()
        for i, line in enumerate(surround(rng, table, lambda value: value, [""])):
            sheet.write_row(top + i, left, line)
    return out.getvalue()


def round_trip(seed):
    rng = random.Random(seed)
    table = random_table(rng)
    data = (as_workbook if rng.random() < 0.15 else as_text)(rng, table)
    pd.testing.assert_frame_equal(read(data).table, table, check_exact=True, check_dtype=False)


@pytest.mark.parametrize("seed", range(200))
def test_a_random_table_in_a_random_form_comes_back(seed):
    round_trip(seed)


SCRAPS = [
    *',;\t| "\n\r#.-()%$:\0é',
    "\n\n",
    "1e999",
    "Total",
    "2024-02-30",
    "99:99",
    "1,234",
    "12/13/14",
    "NA",
]
SCRAPS += [
    "9" * 400,
    "5 kg",
    "1h 30m",
    "sep=;\n",
    "0000-00-00",
    "1e308",
    "-999",
    "25:61 PM",
    "9" * 30 + " days",
]
OPTIONS = {
    "separator": [",", " ", "tab", "ab", '"'],
    "decimal": [".", ",", "both"],
    "day_first": [True, False],
    "clock": ["m:s"],
    "header_row": [0, 1, 2, 5, 13, 10**30],
    "last_row": [1, 2, 5, 13, 10**30],
    "transpose": [True],
    "sheet": ["none"],
}


def damaged(rng):
    data = rng.choice(FILES).read_bytes()
    if rng.random() < 0.25:
        cells = [*SCRAPS, *"abc", *["", "1", "2.5", "2019", "2020", "s", "m", "2024-01-02", "1:30"] * 4]
        lines = [",".join(rng.choices(cells, k=rng.randint(0, 4))) for _ in range(rng.randint(1, 8))]
        return "\n".join(lines).encode()
    pieces = re.split(rb"([,;\t\n])", data)
    for _ in range(rng.choice([1, 3, 20])):
        at = rng.randrange(len(pieces) + 1)
        scrap = rng.choice(
            [rng.choice(SCRAPS).encode(), rng.randbytes(1), b"", rng.choice(FILES).read_bytes()[:60]]
        )
        pieces[at : at + rng.choice([0, 1, 1, 9])] = [scrap]
    return b"".join(pieces)


def survive(seed):
    rng = random.Random(seed)
    data = damaged(rng)
    options = {name: rng.choice(values) for name, values in OPTIONS.items() if rng.random() < 0.12}
    with contextlib.suppress(LsvizError):
        reading = read(data, ReadOptions(**options))
        table = reading.table
        assert table.columns.is_unique
        assert reading.summary.startswith(f"{len(table)} row")
        assert all(dtype in ("float64", "datetime64[us]", "str") for dtype in table.dtypes)
        assert not np.isinf(table.select_dtypes(float).to_numpy()).any()
        assert set(default_roles(to_columns(table))) <= {*table, "row number"}


@pytest.mark.parametrize("first", range(0, 600, 100))
def test_damage_gives_a_reading_or_a_refusal(first):
    for seed in range(first, first + 100):
        survive(seed)
