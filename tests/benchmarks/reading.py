"""Reading a million rows, beside `pandas.read_csv` when it is told the file's form."""

import io
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from lsviz.tables import read
from tests.benchmarks.timing import seconds, verdict

ROWS = 1_000_000
REPEATS = 7


def run(field: Path | None) -> list[tuple[str, str, str, str]]:
    random = np.random.default_rng(0)
    x = np.sort(random.uniform(0, 1000, ROWS))
    table = pd.DataFrame({"time": x, "distance": 3 * x + random.normal(0, 50, ROWS)})
    short, full = table.to_csv(index=False, float_format="%.4f"), table.to_csv(index=False)
    european = "Trolley on a long track\n\n" + short.replace(",", ";").replace(".", ",")
    return [
        _compare("clean, 4 decimals", short, 1.5),
        _compare("clean, 17 digits", full, 1.5),
        _compare("decimal commas and a title", european, 2, sep=";", decimal=",", skiprows=2),
    ]


def _compare(form: str, text: str, target: float, **told: object) -> tuple[str, str, str, str]:
    data = text.encode()

    def with_pandas() -> pd.DataFrame:
        return pd.read_csv(io.BytesIO(data), **told)

    np.testing.assert_allclose(read(data).table, with_pandas(), rtol=1e-11)
    ours, theirs = seconds(partial(read, data), REPEATS), seconds(with_pandas, REPEATS)
    result = f"{ours / theirs:.2f} of pandas, {verdict(ours <= target * theirs, f'≤ {target:g}')}"
    return f"Read {ROWS:,} rows: {form}", f"{ours * 1000:.0f} ms", f"pandas {theirs * 1000:.0f} ms", result
