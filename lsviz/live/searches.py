"""Searches in the page's one Python, which report how far they are and give way to the user."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

_PATIENCE_SECONDS = 0.3  # A quicker search shows no bar, and always finishes.
_TICK_SECONDS = 0.1

Watcher = Callable[[float], bool]  # Hears the share that is done, and says whether to go on.


class _GivingWay(BaseException):
    """Not an Exception, which the engine might take for a failed fit."""


class Search:
    """A job that is done on the spot. If it gives way it is unfinished, and can be run again."""

    queued = False

    def __init__(self, watcher: Watcher, function: Callable[..., Any], *args: Any, **named: Any) -> None:
        self.future: Future[Any] = Future()
        self.share_done = 0.0
        self._watcher, self._due = watcher, 0.0
        self._work = lambda: function(*args, **named, progress=self._report)
        self.run()

    def run(self) -> None:
        self._due = time.monotonic() + _PATIENCE_SECONDS
        try:
            self.future.set_result(self._work())
        except Exception as error:
            self.future.set_exception(error)
        except _GivingWay:
            pass

    def cancel(self) -> None:
        self.future.cancel()

    def _report(self, share: float) -> None:
        self.share_done = share
        if share < 1 and time.monotonic() > self._due:
            self._due = time.monotonic() + _TICK_SECONDS
            if not self._watcher(share):
                raise _GivingWay
