"""Searches in the page's one Python, which report how far they are and give way to the user."""

import signal
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from types import FrameType
from typing import Any, Protocol

_PATIENCE_SECONDS = 0.3  # A quicker search shows no bar, and always finishes.
_REPORT_SECONDS = 0.1


class Watcher(Protocol):
    def goes_on(self, share_done: float) -> bool: ...
    def tick(self, on: bool) -> None:
        """While on, SIGINT comes several times a second. A search may go for long without reporting."""


class _GivingWay(BaseException):
    """Not an Exception, which the engine might take for a failed fit."""


class Search:
    """A job that is done on the spot. If it gives way it is unfinished, and can be run again."""

    queued = False

    def __init__(self, watcher: Watcher, function: Callable[..., Any], *args: Any, **named: Any) -> None:
        self.future: Future[Any] = Future()
        self.share_done = 0.0
        self._watcher, self._due = watcher, 0.0
        self._work: Callable[[], Any] = lambda: function(*args, **named, progress=self._report)
        self.run()

    def run(self) -> None:
        self._due = time.monotonic() + _PATIENCE_SECONDS
        usual = signal.signal(signal.SIGINT, self._on_tick)
        self._watcher.tick(True)
        try:
            self.future.set_result(self._work())
        except Exception as error:
            self.future.set_exception(error)
        except _GivingWay:
            pass
        finally:
            self._watcher.tick(False)
            signal.signal(signal.SIGINT, usual)

    def cancel(self) -> None:
        self.future.cancel()

    def _on_tick(self, _: int, frame: FrameType | None) -> None:
        """Half an import would spoil the next search."""
        stack = [each.f_code for each, _ in traceback.walk_stack(frame)]
        is_importing = any(code.co_filename.startswith("<frozen importlib") for code in stack)
        if self._work.__code__ in stack and not is_importing:
            self._report(self.share_done)

    def _report(self, share: float) -> None:
        self.share_done = share
        if time.monotonic() > self._due:
            self._due = float("inf")  # A tick may come while the watcher is asked.
            if not self._watcher.goes_on(share):
                raise _GivingWay
            self._due = time.monotonic() + _REPORT_SECONDS
