"""The starter page reads pasted cells as the app does, or refuses them."""

import csv
import io
import random
from pathlib import Path

import numpy as np
import pytest

from lsviz import limits
from lsviz.documents.bundled import bundled
from lsviz.documents.pasted import from_cells
from lsviz.errors import LsvizError
from lsviz.tables import read, to_columns
from lsviz.tables.opening import from_reading
from tests.tables.test_random import damaged, random_speller, random_table, surround

pytestmark = pytest.mark.filterwarnings("error")

ROOT = Path(__file__).parents[2]
FILES = sorted(p for p in (ROOT / "tests/data").glob("f*/*") if p.suffix in (".csv", ".txt", ".tsv"))
HEADINGS = ["x", "mass (kg)", "Date", "Time", "Year", "Month", "id", "a, b", "", "2020", "Total", "t / s"]
SPELLINGS = [
    "{n}", "{n}.{k}", "{n},{k}", "{n},{k:03}", "{n}.{k:03}", "{n},{k:03}.5", "{n} {k:03},5", "{k}%", "5 %",
    "${n},{k:03}", "{k},50 €", "({k})", "{k} kg", "{n}e-{m}", "{k}*", "20{n:02}", "{m}", "{k}\xa0000",
    "2024-{m:02}-{n:02}", "{n}/{m}/2024", "{m}/{n}/24", "{n}.{m}.2024", "Mar {n}, 2024", "2024{m:02}{n:02}",
    "2024-01-0{m} {n}:00", "{n}:{m:02}", "{n}:{m:02}:00", "{m}h {n}m", "2020 Q{m}", "45{k:03}", "Mär {n}",
    "Week {n}", "site {m}", "Paris, TX", "a;b", 'say "{m}"', "two\nlines", "é{m}", "TRUE", "Feb", "",
]  # fmt: skip
STRAYS = [
    "",
    "",
    "",
    " ",
    "NA",
    "#DIV/0!",
    "-",
    "-999",
    "broken",
    "Total",
    "MÉDIA",
    "Итого",
    "7",
    "ab " * 50,
]


def contents(columns):
    return [(name, cells.dtype, repr(cells.tolist())) for name, cells in columns.items()]


def facts(document):
    table = document.table
    return document.spec, table.name, table.units, table.about, table.style, contents(table.columns)


def is_taken(text):
    try:
        document = from_cells(text, "Pasted")
    except LsvizError:
        return False
    assert facts(document) == facts(from_reading("Pasted", read(text))), text
    return True


def written(lines, separator="\t"):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(lines)
    return out.getvalue()


def spreadsheet(rng):
    columns, strays = rng.choices(SPELLINGS, k=rng.randint(1, 5)), rng.choice([0, 0, 0.1])
    lines = [rng.choices(HEADINGS, k=len(columns))] if rng.random() < 0.7 else []
    for n in range(1, rng.choice([3, 7, 16])):
        cells = (column.format(n=n, k=rng.randint(0, 999), m=rng.randint(1, 4)) for column in columns)
        lines.append([rng.choice(STRAYS) if rng.random() < strays else cell for cell in cells])
    return written(lines, rng.choice("\t\t\t,;"))


def report(rng):
    table, separator = random_table(rng)[:40].copy(), rng.choice("\t\t,;")
    return written(surround(rng, table, random_speller(rng, separator), [""]), separator)


def wreck(rng):
    return damaged(rng).decode(errors="replace")


@pytest.mark.parametrize(("make", "least"), [(spreadsheet, 60), (report, 5), (wreck, 20)])
def test_generated_cells_are_read_as_in_the_app_or_refused(make, least):
    assert sum(is_taken(make(random.Random(seed))) for seed in range(120)) >= least


def test_real_files_are_read_as_in_the_app_or_refused():
    assert sum(is_taken(path.read_bytes().decode(errors="replace")) for path in FILES) > len(FILES) / 2


@pytest.mark.parametrize(
    ("text", "x", "y", "units"),
    [
        ("t (s)\td [m]\n0,5\t1.234,5\n1\t\n", [0.5, 1], [1234.5, np.nan], {"t (s)": "s", "d [m]": "m"}),
        ("1\t2\n\n3\t5", [1, 3], [2, 5], {}),
        ("rate\tcost\n5%\t$1,200\n7.5%\t($30)", [5, 7.5], [1200, -30], {"rate": "%", "cost": "$"}),
        ('who\ta\tb\n"Lee,\n""Jo"""\t1\t4\nAl\t2\t3', [1, 2], [4, 3], {}),
        ("y\tday\n1\t13/02/2024\n3\t01/03/2024", np.array(["2024-02-13", "2024-03-01"], "M8"), [1, 3], {}),
        ("Lee, Jo, Dr\t1\t4\nRay, Al, Dr\t2\t3", [1, 2], [4, 3], {}),
        ("a;b\n1,5;2\n2,5;7", [1.5, 2.5], [2, 7], {}),
        ("a,b\n1.5,2\n2.5,7", [1.5, 2.5], [2, 7], {}),
    ],
)
def test_plain_tables(text, x, y, units):
    document = from_cells(text, "Pasted")
    np.testing.assert_array_equal(document.table.columns[document.spec.x[0]], x)
    np.testing.assert_array_equal(document.table.columns[document.spec.y], y)
    assert document.table.units == units and is_taken(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Spring survey\n\nx\ty\n1\t2\n2\t5\n3\t6", "1 title line"),
        ("x\ty\n1\t2\n2\t5\n3\t6\nTotal\t13", "a Total row"),
        ("x\ty\n1\t2\n2\t5\n3\t6\n\nrun\tpeak\n1\t7\n2\t8", "a further table"),
        ("day\ty\n03/04/2024\t1\n05/04/2024\t2", "could be 3 April or March 4"),
        ("x\ty\n1\t1,234\n2\t2,345", "could mark decimals or thousands"),
        ("x\t1\t2\t3\t4\t5\ny\t2\t5\t6\t9\t9", "along the rows"),
        ("1,5 2,5\n2,5 3,5", "what separates the columns"),
        ("1\t2\n" * limits.PASTED_CHARACTERS, "too many cells"),
    ],
    ids=lambda text: text[:20],
)
def test_a_refusal_names_the_cause_and_points_to_the_app(text, cause):
    with pytest.raises(LsvizError, match=f"{cause}.* the lsviz app"):
        from_cells(text, "Pasted")


@pytest.mark.parametrize("path", sorted(ROOT.glob("lsviz/*/*.csv")), ids=lambda path: path.stem)
def test_bundled_files_are_read_as_in_the_app(path):
    expected = to_columns(read(path.read_bytes()).table)
    assert contents(bundled(f"lsviz.{path.parent.name}", path.stem)) == contents(expected)
