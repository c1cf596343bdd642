"""Times that a visitor waits: the first page, and a change of model."""

import numpy as np

from lsviz.spec import Polynomial
from tests.benchmarks import rig
from tests.benchmarks.timing import verdict
from tests.browser.driver import Server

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
            with rig.baseline_page(chromium, size, "?models=1") as page:
                peer = change_times(page, rig.BASELINE_CURVE)
            with rig.opened(chromium, server, rig.document(size, Polynomial(3))) as app:
                own = change_times(app.page, rig.CURVE)
            for what in own:
                yield compared(
                    f"Change of {what}, until painted, {size:,} points", own[what], peer[what], target
                )


def compared(work, own, peer, target):
    result = f"{peer / own:.2f} times as fast, target {target}: {verdict(peer >= target * own)}"
    return work, f"{own:.0f} ms", f"baseline app {peer:.0f} ms", result


def run(field):
    with rig.browser() as chromium:
        yield from first_pages(chromium)
        yield from changes(chromium)
