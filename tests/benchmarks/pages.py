"""Times that a visitor waits: the first page, a change of model, and a large upload."""

import subprocess
import sys
import tempfile
import threading
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm

from lsviz.spec import Polynomial
from tests.benchmarks import rig
from tests.benchmarks.timing import seconds, verdict
from tests.browser.driver import App, Server

DEGREES = (["ArrowRight"] * 4 + ["ArrowLeft"] * 4) * 3
MODELS = ["Line", "Polynomial"] * 8


def first_page(chromium, server, selector):
    """Milliseconds for a new visitor, with nothing cached."""
    page = rig.new_page(chromium)
    page.add_init_script(f"({rig.WATCH})({selector!r})")
    page.goto(server.url)
    page.wait_for_function("changes.length", polling=100)
    waited = page.evaluate("changes[0]")
    page.close()
    return waited


def first_pages(chromium):
    """The two apps take turns, so that a slow spell of the machine falls on both."""
    with Server() as server, rig.baseline(30) as peer_server:
        rig.wait_for_workers()
        sites = ((server, rig.CURVE), (peer_server, rig.BASELINE_CURVE))
        first, *later = ([first_page(chromium, *site) for site in sites] for _ in range(16))
    yield compared("First page, until painted: a server's first visitor", *first, 1)
    yield compared("First page, until painted: later visitors", *np.median(later, axis=0), 1)


def change_times(page, selector):
    clicks = [page.get_by_role("radio", name=model, exact=True).click for model in MODELS]
    return {
        "degree": np.median(rig.step_times(page, selector, "Degree", DEGREES)),
        "model": np.median(rig.change_times(page, selector, clicks)),
    }


def changes(chromium):
    with Server() as server:
        rig.wait_for_workers()
        for size, target in ((30, 2), (100_000, 5)):
            with rig.baseline(size) as peer_server:
                page = rig.new_page(chromium)
                page.goto(f"{peer_server.url}?models=1")
                page.wait_for_selector(rig.BASELINE_CURVE, state="attached")
                peer = change_times(page, rig.BASELINE_CURVE)
                page.close()
            with rig.opened(chromium, server, rig.document(size, Polynomial(3))) as app:
                own = change_times(app.page, rig.CURVE)
            for what in own:
                yield compared(
                    f"Change of {what}, until painted, {size:,} points", own[what], peer[what], target
                )


def compared(work, own, peer, target):
    result = f"{peer / own:.1f} times as fast, target {target}: {verdict(peer >= target * own)}"
    return work, f"{own:.0f} ms", f"baseline app {peer:.0f} ms", result


def read_and_fit(path):
    table = pd.read_csv(path)
    fit = sm.OLS(table.y, sm.add_constant(table.x)).fit()
    assert fit.bse.all() and fit.rsquared


def upload(chromium, path):
    """Seconds from choosing the file to the new curve, and the peak memory of the server and its workers."""
    with Server() as server:
        app = App(rig.new_page(chromium)).open(server.url).click("File")
        rig.wait_for_workers()
        processes = [server.process, *server.process.children(recursive=True)]
        peak, finished = [0], threading.Event()

        def sample_memory():
            while not finished.wait(0.05):
                peak[0] = max(peak[0], sum(process.memory_info().rss for process in processes))

        threading.Thread(target=sample_memory).start()
        app.page.evaluate(rig.WATCH, rig.CURVE)
        app.page.evaluate("addEventListener('change', () => (window.chosen = performance.now()), true)")
        app.page.locator("input[type=file]").set_input_files(path)
        app.page.wait_for_function("changes.length", polling=100)
        waited = app.page.evaluate("changes[0] - chosen") / 1000
        finished.set()
        app.page.close()
    return waited, peak[0] / 2**30


def command_line(path):
    script = (
        "import sys, pandas, statsmodels.api as sm; t = pandas.read_csv(sys.argv[1]);"
        "print(sm.OLS(t.y, sm.add_constant(t.x)).fit().summary())"
    )
    commands = ([sys.executable, "-m", "lsviz", "fit", path], [sys.executable, "-c", script, path])
    return (seconds(partial(subprocess.run, words, check=True, capture_output=True), 3) for words in commands)


def run(field):
    with rig.browser() as chromium, tempfile.TemporaryDirectory() as folder:
        yield from first_pages(chromium)
        yield from changes(chromium)
        for size in (100, 100_000, 1_000_000):
            path = Path(folder) / f"{size}.csv"
            pd.DataFrame(rig.sample(size)).to_csv(path, index=False, float_format="%.6f")
            own, peer = command_line(path)
            yield (
                f"`lsviz fit`, {size:,} rows",
                f"{own:.2f} s",
                f"a statsmodels script {peer:.2f} s",
                f"{own / peer:.2f} of its time",
            )
            if size > 100:
                peer = seconds(partial(read_and_fit, path))
                own, memory = upload(chromium, path)
                result = f"{own / peer:.1f} times its time"
                if size == 1_000_000:
                    result += f", target 4: {verdict(own <= 4 * peer)}"
                    result += f"; under 1.5 GB: {verdict(memory < 1.5)}"
                yield (
                    f"Upload to chart, {size:,} rows",
                    f"{own:.2f} s, {memory:.2f} GB",
                    f"read_csv and statsmodels {peer:.2f} s",
                    result,
                )
