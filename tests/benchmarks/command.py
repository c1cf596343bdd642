"""The command line, from start to finish."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks import rig
from tests.benchmarks.timing import seconds

PEER = (
    "import sys, pandas, statsmodels.api as sm; t = pandas.read_csv(sys.argv[1]);"
    "print(sm.OLS(t.y, sm.add_constant(t.x)).fit().summary())"
)


def python(*words):
    return seconds(partial(subprocess.run, [sys.executable, *words], check=True, capture_output=True), 3)


def run(field):
    with tempfile.TemporaryDirectory() as folder:
        for size in (100, 100_000, 1_000_000):
            path = rig.sample_file(Path(folder), size)
            own, peer = python("-m", "lsviz", "fit", path), python("-c", PEER, path)
            work = f"`lsviz fit`, {size:,} rows"
            yield work, f"{own:.2f} s", f"a statsmodels script {peer:.2f} s", f"{own / peer:.2f} of its time"
