"""From choosing a large file to its chart."""

import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm

from tests.benchmarks import rig
from tests.benchmarks.timing import seconds, verdict
from tests.browser.driver import App, Server

SERVERS = 3


def read_and_fit(path):
    table = pd.read_csv(path)
    fit = sm.OLS(table.y, sm.add_constant(table.x)).fit()
    assert fit.bse.all() and fit.rsquared


@contextmanager
def watching_memory(server):
    """Fills a list with the gigabytes that the server and its workers hold."""
    processes = [server.process, *server.process.children(recursive=True)]
    samples, finished = [], threading.Event()

    def sample():
        while not finished.wait(0.05):
            samples.append(sum(process.memory_info().rss for process in processes) / 2**30)

    threading.Thread(target=sample).start()
    try:
        yield samples
    finally:
        finished.set()


def upload(app, path):
    app.page.evaluate(rig.WATCH, rig.CURVE)
    app.page.locator("input[type=file]").set_input_files(path)
    app.page.wait_for_function("changes.length", polling=100)
    waited = app.page.evaluate("changes[0] - chosen") / 1000
    app.settle()
    return waited


def uploads(chromium, paths):
    """Seconds for each of five in a row on a fresh server, and the peak of memory."""
    with Server() as server:
        app = App(rig.new_page(chromium)).open(server.url).click("File")
        app.page.evaluate("addEventListener('change', () => (window.chosen = performance.now()), true)")
        rig.wait_for_workers()
        with watching_memory(server) as memory:
            times = [upload(app, paths[turn % 2]) for turn in range(5)]
        app.page.close()
    return times, max(memory)


def run(field):
    with rig.browser() as chromium, tempfile.TemporaryDirectory() as folder:
        for size in (100_000, 1_000_000):
            paths = [rig.sample_file(Path(folder), size, seed) for seed in (0, 1)]
            runs = []
            for _ in range(SERVERS):
                times, memory = uploads(chromium, paths)
                time.sleep(1)
                runs.append((times[0], min(times), seconds(lambda path=paths[0]: read_and_fit(path)), memory))
            first, best, peer, memory = np.median(runs, axis=0)
            for which, own in (("best of five", best), ("a server's first", first)):
                result = f"{own / peer:.1f} times its time"
                if size == 1_000_000:
                    result += f", target 4: {verdict(own <= 4 * peer)}"
                work = f"Upload to chart, {size:,} rows: {which}"
                yield work, f"{own:.2f} s", f"read_csv and statsmodels, best of five, {peer:.3f} s", result
            yield (
                f"Peak of memory in those five, {size:,} rows",
                f"{memory:.2f} GB",
                "",
                verdict(memory < 1.5, "1.5"),
            )
