"""Each job from its files to its report, in the browser and by the command, at one and ten times its size."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks import assays, command, decisions, forecasts, peaks, rig, runs
from tests.browser.driver import App, Server, download, kept_work
from tests.browser.test_assay import choose

SEED = 9_001  # Nothing was developed on it.


def many_runs(scale):
    def steps(app):
        yield "Curve", app.click("Curve")
        yield "every row", app.until(lambda: app.page.locator(".lsviz-runs").get_by_text("EC50").count())

    return f"{20 * scale} runs", runs.plates(20 * scale, SEED), steps


def spectrum(scale):
    def steps(app):
        yield "Find the peaks", app.click("Find the peaks")

    x, y, *_ = peaks.spectrum(SEED, "lorentzian", 6, 1_000 * scale)
    return f"6 peaks, {len(x):,} rows", {"spectrum": pd.DataFrame({"shift": x, "counts": y})}, steps


def plate(_scale):
    def steps(app):
        yield "a drag", choose(app, "A1", "H2")
        yield "typing", app.type("Highest, or a list", "1000 pg/mL")
        yield "Then blank", app.click("Then blank")
        yield "Standards", app.click("Standards")
        yield "a drag", choose(app, "A3", "H12")
        yield "Samples", app.click("Samples")

    return "A plate of 40 samples", {"plate": assays.plate(SEED)[0]}, steps


def replicates(scale):
    def steps(app):
        yield "Fit them as replicates", app.click("Fit them as replicates")
        yield "Predict", app.click("Predict")

    x = np.arange(1.0, 12 * scale + 1)
    readings = np.random.default_rng(SEED).normal(2 * x, size=(3, len(x)))
    table = pd.DataFrame({"dose": x} | {f"Rep {k}": each for k, each in enumerate(readings, 1)})
    return f"{len(x)} doses in triplicate", {"doses": table}, steps


def forecast(scale):
    def steps(app):
        for name in ("Add seasons", "Predict", "The next 12 months"):
            yield name, app.click(name)

    return f"A forecast from {48 * scale} months", {"sales": forecasts.monthly(48 * scale)}, steps


def drivers(scale):
    def steps(app):
        for name in ("Add the other 5 columns", "Predict", "Sliders", "Best x"):
            yield name, app.click(name)

    table = pd.DataFrame(decisions.survey(500 * scale, 6)).rename(columns={"y": "Sales"})
    return f"Drivers, {len(table):,} rows of 6 x", {"survey": table}, steps


def saved(folder, tables):
    paths = [folder / f"{name}.csv" for name in tables]
    for path, table in zip(paths, tables.values(), strict=True):
        path.write_text(table if isinstance(table, str) else table.to_csv(index=False))
    return paths


def whole_job(app, paths, steps):
    app.click("File").page.locator('[data-testid="stSidebar"] input[type=file]').first.set_input_files(paths)
    app.page.wait_for_selector(".lsviz-opening[hidden]", state="attached")
    yield "opening", app.settle()
    yield from steps(app)
    yield "Share", app.click("Share")
    yield "Report", download(app, "Report (.html)")


def step_seconds(job):
    began = time.perf_counter()
    for name, _ in job:
        yield time.perf_counter() - began, name
        began = time.perf_counter()


def run(_field=None):
    sizes = [
        (job, scale) for job in (many_runs, spectrum, replicates, forecast, drivers) for scale in (1, 10)
    ]
    with tempfile.TemporaryDirectory() as place, Server() as server, rig.browser() as chromium:
        folder = Path(place)
        rig.wait_for_workers()
        peer = command.python("-c", command.PEER, rig.sample_file(folder, 100))
        for job, scale in [*sizes, (plate, 1)]:
            title, tables, steps = job(scale)
            with rig.new_page(chromium) as page:
                app = App(page).open(server.url)
                times = list(step_seconds(whole_job(app, saved(folder, tables), steps)))
                (work := folder / "work.lsviz").write_text(kept_work(app))
            own = command.python("-m", "lsviz", "fit", work, "--export", folder / "report.html")
            total, (longest, slowest) = sum(each for each, _ in times), max(times)
            yield (
                title,
                f"{len(times)} steps in {total:.1f} s ({slowest} {longest:.1f} s); command {own:.1f} s",
                f"a statsmodels script's line {peer:.1f} s",
                f"{own / peer:.2f} of its time",
            )
