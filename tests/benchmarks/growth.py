"""Each feature through the library, on a large table and on ten times that, beside a peer if it has one."""

import io
import tracemalloc
import warnings
from functools import cached_property

import numpy as np
import pandas as pd
import statsmodels.api as sm
from msgspec.structs import replace
from scipy.optimize import curve_fit
from threadpoolctl import threadpool_limits

import lsviz
from lsviz.analysis.selection.significance import group_tests
from lsviz.charts.stage import Stage
from lsviz.charts.views import checks
from lsviz.charts.working import working
from lsviz.documents import storage
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.export.files import FORMATS
from lsviz.session import wire
from lsviz.spec import Polynomial
from tests.benchmarks import rig
from tests.benchmarks.timing import seconds, verdict

SIZES = (20_000, 200_000)
STEADY = 12  # Ten, and a fifth for the scatter of timings.


class Data:
    def __init__(self, size):
        self.document = rig.document(size, Polynomial(3))
        self.table = pd.DataFrame(self.document.table.columns)
        self.grouped = self.table.assign(kind=np.array(list("abcd"))[np.arange(size) % 4])
        # The same columns as lsviz exports.
        self.listing = self.table.assign(
            fitted=self.table.x, residual=self.table.y, row=self.table.index, status="fitted"
        )
        self.line = sm.add_constant(self.table.x)
        self.text = self.table.to_csv(index=False).encode()
        self.saved = storage.dumps(self.document)

    @cached_property
    def workbook(self):
        self.table.to_excel(file := io.BytesIO(), index=False, engine="xlsxwriter")
        return file.getvalue()

    def fit(self, model="line", **settings):
        return lsviz.fit(self.grouped, model, **{"x": "x", "y": "y"} | settings)

    def stage(self):
        return Stage(study(self.document))

    def ols(self, design):
        return sm.OLS(self.table.y, design).fit()


def logistic(x, height, middle, rate):
    return height / (1 + np.exp(rate * (middle - x)))


def chart(data):
    return wire.encode(wire.drawing(data.stage()))


def check(data):
    stage = data.stage()
    return list(checks.evidence(stage, stage.fit))


def saved(data):
    """A new table each time, since lsviz remembers what it has written."""
    return storage.dumps(replace(data.document, table=Table("sample", data.document.table.columns, {})))


def exported(ending):
    return lambda data: FORMATS[ending].make(study(data.document))


# What lsviz does, then the peer's name and what it does.
FEATURES = {
    "Read CSV": (
        lambda data: lsviz.read_table(io.BytesIO(data.text)),
        "pandas",
        lambda data: pd.read_csv(io.BytesIO(data.text)),
    ),
    "Read a workbook": (
        lambda data: lsviz.read_table(io.BytesIO(data.workbook)),
        "pandas with calamine",
        lambda data: pd.read_excel(io.BytesIO(data.workbook), engine="calamine"),
    ),
    "A line": (lambda data: data.fit().stderr, "statsmodels", lambda data: data.ols(data.line).bse),
    "Degree 10": (
        lambda data: data.fit(Polynomial(10)).stderr,
        "statsmodels",
        lambda data: data.ols(np.vander(data.table.x / 5 - 1, 11)).bse,
    ),
    "A spline of 10 pieces": (
        lambda data: data.fit("spline 10").stderr,
        "statsmodels",
        lambda data: sm.OLS.from_formula("y ~ bs(x, df=12)", data.table).fit().bse,
    ),
    "Four groups": (
        lambda data: data.fit(group="kind").stderr,
        "statsmodels",
        lambda data: sm.OLS.from_formula("y ~ kind * x", data.grouped).fit().bse,
    ),
    "Huber's loss": (
        lambda data: data.fit(loss="huber").stderr,
        "statsmodels",
        lambda data: sm.RLM(data.table.y, data.line).fit().bse,
    ),
    "Least absolute": (
        lambda data: data.fit(loss="absolute").params,
        "statsmodels",
        lambda data: sm.QuantReg(data.table.y, data.line).fit().params,
    ),
    "Perpendicular": (lambda data: data.fit(loss="perpendicular").stderr,),
    "A logistic curve": (
        lambda data: data.fit("y = h/(1 + exp(k*(m - x)))").stderr,
        "curve_fit, 20% off",
        lambda data: curve_fit(logistic, data.table.x.values, data.table.y.values, (12, 4, 1.2)),
    ),
    "A cycle of unknown period": (lambda data: data.fit("fourier").stderr,),
    "Predict every row": (
        lambda data: data.fit().predict(data.table),
        "statsmodels",
        lambda data: data.ols(data.line).get_prediction(data.line).summary_frame(),
    ),
    "Notes": (lambda data: data.fit().notes,),
    "Suggest": (lambda data: lsviz.suggest(data.table, x="x", y="y"),),
    "Compare four groups": (lambda data: group_tests(data.fit(group="kind")),),
    "The chart": (chart,),
    "Check": (check,),
    "Working": (lambda data: list(working(data.fit(), by_columns=False)),),
    "Save": (saved,),
    "Open saved work": (lambda data: storage.loads(data.saved),),
    "Export CSV": (
        exported(".csv"),
        "pandas",
        lambda data: data.listing.to_csv(index=False),
    ),
    "Export a workbook": (
        exported(".xlsx"),
        "pandas",
        lambda data: data.listing.to_excel(io.BytesIO(), engine="xlsxwriter", index=False),
    ),
    "Export a report": (exported(".html"),),
    "Export a script": (exported(".py"),),
}


def timed(work, data):
    """Slow work is done only twice."""
    once = seconds(lambda: work(data), 2)
    return once if once > 0.3 else min(once, seconds(lambda: work(data)))


def peak(work, data):
    """Bytes that Python and NumPy held at most. What Arrow and calamine hold is not seen."""
    tracemalloc.start()
    work(data)
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def run(field):
    small, large = map(Data, SIZES)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for name, (work, *peer) in FEATURES.items():
            own = timed(work, large)
            time, memory = own / timed(work, small), peak(work, large) / peak(work, small)
            beside = f"{own / timed(peer[1], large):.2f} of {peer[0]}" if peer else ""
            result = f"time × {time:.1f}, memory × {memory:.1f}: {verdict(max(time, memory) <= STEADY)}"
            yield name, f"{own * 1000:,.0f} ms", beside, result
