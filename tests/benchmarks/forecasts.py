"""Seasons and forecasts: their speed through each interface, and how often the total's interval holds it."""

import tempfile
import time
from functools import partial
from pathlib import Path
from timeit import repeat

import numpy as np
import pandas as pd

import lsviz
from lsviz.analysis.fit_columns import fit_columns
from lsviz.analysis.forecast import forecast
from lsviz.documents.document import Document
from lsviz.documents.table import Table
from lsviz.spec import Options, Seasons, Spec
from lsviz.tables import to_columns
from tests.benchmarks.timing import verdict

SHAPE = np.array([-0.2, -0.25, -0.05, 0.1, 0.32, 0.15, 0.0, -0.1, -0.05, 0.0, -0.12, 0.2])
CASES = {
    "independent, 36 months": {},
    "AR(1) 0.4, 36 months": {"runs": 0.4},
    "AR(1) 0.7, 36 months": {"runs": 0.7},
    "AR(1) 0.7, 96 months": {"runs": 0.7, "months": 96},
    "AR(1) 0.9, 96 months": {"runs": 0.9, "months": 96},
    "AR(1) 0.8 under as much independent noise, 96 months": {"runs": 0.8, "months": 96, "white": 1},
    "multiplied, scatter of 30%, 60 months": {"size": 0.3, "is_logged": True, "months": 60},
    "the same with AR(1) 0.6": {"size": 0.3, "is_logged": True, "months": 60, "runs": 0.6},
    "multiplied, on a rising line, 48 months": {"line": 0.015, "months": 48},
    "multiplied, on a falling line, 48 months": {"line": -0.01, "months": 48},
    "multiplied, on steady growth, 48 months": {"is_logged": True, "months": 48},
    "three regions that miss together, 48 months": {"regions": 3, "months": 48},
}


def coverage(
    draws, months=36, runs=0.0, white=0, size=0.05, is_logged=False, regions=1, errors="auto", line=0
):
    random, n, held = np.random.default_rng(0), months + 12, 0
    dates = (np.datetime64("2015-01") + np.arange(n)).astype("datetime64[us]")
    columns = {
        "month": np.tile(dates[:months], regions),
        "region": np.repeat(np.arange(regions), months) * 1.0,
    }
    group = "region" if regions > 1 else None
    spec = Spec(("month",), "sales", Seasons(), Options(errors=errors), group=group)
    for _ in range(draws):
        noise = random.normal(size=(regions, n))
        for k in range(1, n):
            noise[:, k] = runs * noise[:, k - 1] + np.sqrt(1 - runs**2) * noise[:, k]
        noise += (white + (regions > 1)) * random.normal(size=n)
        sales = 1 + 0.01 * np.arange(n) + np.resize(SHAPE, n) + size * noise
        if line:  # What the seasons multiply changes by this much a month.
            sales += np.log1p(line * np.arange(n)) - 0.01 * np.arange(n)
        sales = 1000 * (np.exp(sales) if is_logged or line else sales)
        ahead = forecast(fit_columns(columns | {"sales": sales[:, :months].ravel()}, spec), 12)
        total = ahead.total()
        held += total.low <= sales[:, months:].sum() <= total.high
    return held / draws


def daily(days):
    dates = pd.date_range("2015-01-01", periods=days)
    shape = (1 + 0.3 * (dates.day_of_week == 4)) * np.exp(SHAPE[dates.month - 1])
    noise = np.random.default_rng(0).normal(0, 0.04, days)
    return pd.DataFrame({"date": dates, "sales": np.linspace(1000, 2000, days) * shape * np.exp(noise)})


def monthly(months):
    dates, noise = pd.date_range("1985-01-01", periods=months, freq="MS"), np.random.default_rng(0).normal
    shape = np.exp(np.resize(SHAPE, months) + noise(0, 0.04, months))
    return pd.DataFrame({"date": dates, "sales": np.linspace(1000, 2000, months) * shape})


def with_statsmodels(table, count, period):
    """Holt and Winters, with a simulated interval for the total."""
    from statsmodels.tsa.exponential_smoothing.ets import ETSModel

    fit = ETSModel(table.sales, "mul", "add", seasonal="mul", seasonal_periods=period).fit(disp=False)
    return np.quantile(fit.simulate(count, anchor="end", repetitions=1000).sum(), [0.025, 0.975])


def with_lsviz(table, count):
    return lsviz.fit(table, "seasons").forecast(count)


SIZES = {
    "48 months": (monthly(48), 12, 12),
    "480 months": (monthly(480), 12, 12),
    "730 days": (daily(730), 14, 7),
    "7,300 days": (daily(7300), 140, 7),
}


def timings():
    for name, (table, count, period) in SIZES.items():
        works = partial(with_lsviz, table, count), partial(with_statsmodels, table, count, period)
        own, peer = (min(repeat(work, timer=time.process_time, number=1, repeat=3)) for work in works)
        shown = f"{own * 1e3:.0f} ms", f"statsmodels' ETS {peer * 1e3:.0f} ms"
        yield f"`fit` and `forecast`, {name}", *shown, f"{own / peer:.2f} of its time"


def interfaces():
    from tests.benchmarks import command, dragging, rig
    from tests.browser.driver import MAIN, Server

    with tempfile.TemporaryDirectory() as folder, Server() as server, rig.browser() as chromium:
        rig.wait_for_workers()
        for name, (table, count, _) in SIZES.items():
            table.to_csv(path := Path(folder) / "sales.csv", index=False)
            took = command.python("-m", "lsviz", "fit", path, "--model", "seasons", "--forecast", str(count))
            yield f"`lsviz fit --forecast`, {name}", f"{took:.2f} s", "", ""
            work = Document(Table("sales", to_columns(table), {}), Spec(("date",), "sales", Seasons()))
            with rig.opened(chromium, server, work) as app:
                app.click("Predict").click("Forecast")
                began = time.perf_counter()
                app.type("Months ahead" if "months" in name else "Days ahead", str(count))
                yield f"A forecast in the app, {name}", f"{time.perf_counter() - began:.2f} s", "", ""
                app.page.locator(MAIN).scroll_into_view_if_needed()
                rate = dragging.redraws(app)
            yield f"Drag with a forecast, {name}", f"{rate:.0f} a second", "", verdict(rate >= 30, 30)


def run(_field=None):
    yield from timings()
    yield from interfaces()
    for name, case in CASES.items():
        own, plain = (coverage(400, errors=errors, **case) for errors in ("auto", "textbook"))
        yield f"The total's interval holds it: {name}", f"{own:.0%}", f"textbook errors {plain:.0%}", ""
