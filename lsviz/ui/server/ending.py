"""The server ends at once: the browser has the work, and there is nothing to write to disk."""

import multiprocessing
import os
import signal


def end_on_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, end)


def end(*_: object) -> None:
    """An orderly exit would wait for every thread, and one may be in the middle of a large export."""
    for worker in multiprocessing.active_children():
        worker.kill()
    os._exit(0)
