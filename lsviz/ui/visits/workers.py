"""Long searches run in other processes, where they can be cancelled and cannot hold up anyone's drag.

Nobody knows in advance which jobs are slow, so every new job is tried at once. If slow jobs fill all the
processes, the youngest gives way, and starts again when its turn comes. That happens to a job only once.

Each process has a thread and pipes of its own, and shares no lock, so its death harms no other.
"""

import atexit
import multiprocessing
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing import resource_tracker
from typing import Any, Generic, TypeVar

from lsviz.errors import LsvizError
from lsviz.ui.visits.worker_process import State, report, serve

T = TypeVar("T")

_WORKERS = 3  # Two for slow jobs, and one that they must leave to new ones.
_QUICK_SECONDS = 1.0
_MOST_SECONDS = 300
_TICK_SECONDS = 0.02
_TICKS_TO_STOP = 25
_STARTS_TRIED = 3
_TOO_LONG = "The search was too large to finish in 5 minutes. Try fewer rows or parameters."
_DIED = "The search was stopped, perhaps for lack of memory. Try again, or with fewer rows or parameters."
_context = multiprocessing.get_context("spawn")  # Forking a process with threads is unsafe.
_changed = threading.Condition()  # Guards the four lists.
_threads: list[threading.Thread] = []
_ready: list["_Worker"] = []
_waiting: list["_Task"] = []
_running: list["_Task"] = []


class Unfinished(LsvizError):
    """The job ran out of time, or its process died."""


@dataclass(eq=False)
class Job(Generic[T]):
    future: Future[T]  # Never marked as running, or it could not be cancelled.
    share_done: float = 0.0
    queued: bool = False  # Whether it waits for other people's searches.

    def cancel(self) -> None:
        self.future.cancel()


def start(function: Callable[..., T], *args: Any, **keywords: Any) -> Job[T]:
    """`function` also gets a `progress` keyword."""
    return _submit(partial(function, *args, **keywords, progress=report))


def warm_up() -> None:
    with _changed:
        while len(_threads) < _WORKERS:
            _threads.append(threading.Thread(target=_supervise, daemon=True))
            _threads[-1].start()


@atexit.register
def stop() -> None:
    with _changed:
        _threads.clear()
        for task in [*_waiting, *_running]:
            task.job.cancel()
        _changed.notify_all()


@dataclass(eq=False)
class _Task:
    """Apart from the job, so that whoever keeps the job does not keep its data."""

    job: Job[Any]
    work: Callable[[], Any]
    began: float = 0.0
    gave_way: bool = False

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began

    def settle(self, result: Any = None, error: BaseException | None = None) -> None:
        with suppress(InvalidStateError):  # It has been cancelled.
            self.job.future.set_exception(error) if error else self.job.future.set_result(result)


def _submit(work: Callable[[], T]) -> Job[T]:
    job: Job[T] = Job(Future())
    job.future.add_done_callback(_forget)
    with _changed:
        warm_up()
        _waiting.append(_Task(job, work))
        _announce()
    return job


def _forget(future: Future[Any]) -> None:
    with _changed:
        for task in [task for task in _waiting if task.job.future is future]:
            task.job.queued = False
            _waiting.remove(task)
    if future.cancelled():
        future.set_running_or_notify_cancel()  # Or `concurrent.futures.wait` would go on waiting.


def _announce() -> None:
    for task in _waiting:
        task.job.queued = task.gave_way or len(_running) >= _WORKERS
    _changed.notify_all()


def _slow() -> list[_Task]:
    return [task for task in _running if task.gave_way or task.seconds > _QUICK_SECONDS]


def _next_task() -> _Task | None:
    # A job that gave way never does so again, so it must leave a process that is ready for new ones.
    has_room = len(_slow()) < len(_ready) - 1
    old = [task for task in _waiting if task.gave_way and has_room]
    new = [task for task in reversed(_waiting) if not task.gave_way]  # Or a rush of slow ones would delay it.
    return next(iter(old + new), None)


def _must_give_way(task: _Task) -> bool:
    is_youngest = [other for other in _running if not other.gave_way][-1:] == [task]
    return is_youngest and len(_slow()) >= _WORKERS and any(not other.gave_way for other in _waiting)


def _is_wanted() -> bool:
    return threading.current_thread() in _threads


def _supervise() -> None:
    """Keeps one process alive and at work."""
    if sys.platform != "win32":  # A process inherits this, or Ctrl+C would print its traceback as it starts.
        resource_tracker.ensure_running()  # Starting the tracker would unblock it.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    failed_starts = 0
    while _is_wanted():
        failed_starts += 1
        with suppress(EOFError, OSError), closing(_Worker()) as worker:
            worker.wait_until_ready()
            failed_starts = 0
            while _is_wanted() and worker.process.is_alive():
                _take_turn(worker)
        if failed_starts >= _STARTS_TRIED:
            with _changed:
                while _waiting and not _ready:
                    _waiting.pop().settle(error=Unfinished(_DIED))
            time.sleep(1)


def _take_turn(worker: "_Worker") -> None:
    with _changed:
        if not (task := _next_task()):
            _changed.wait(1)  # Then see whether the idle process has died.
            return
        _waiting.remove(task)
        _running.append(task)
        task.began, task.job.queued = time.monotonic(), False
        _announce()
    try:
        _run(task, worker)
    except (EOFError, OSError):
        if worker.state.has_begun and not worker.state.must_stop:
            task.settle(error=Unfinished(_DIED))
        raise
    except Exception as error:  # The work or its outcome cannot be pickled.
        task.settle(error=error.with_traceback(None))
    finally:
        with _changed:
            _running.remove(task)
            if not task.job.future.done():  # It gave way, or the process died before it got the work.
                task.gave_way |= worker.state.must_stop
                task.job.share_done = 0.0
                _waiting.append(task)
            _announce()


def _run(task: _Task, worker: "_Worker") -> None:
    worker.begin(task.work)
    while not worker.line.poll(_TICK_SECONDS):
        task.job.share_done = min(max(worker.state.share_done, 0.0), 1.0)
        if task.seconds > _MOST_SECONDS:
            task.settle(error=Unfinished(_TOO_LONG))
        with _changed:
            gives_way = _must_give_way(task)
        if gives_way or task.job.future.done():
            worker.interrupt()
            return
    task.settle(*pickle.loads(worker.line.recv_bytes()))


class _Worker:
    """Its methods raise `EOFError` or `OSError` when the process must be replaced."""

    def __init__(self) -> None:
        self.state = _context.RawValue(State)
        self.line, far_line = _context.Pipe()
        far_bell, self._bell = _context.Pipe(duplex=False)
        self.process = _context.Process(target=serve, args=(far_line, far_bell, self.state), daemon=True)
        with far_line, far_bell:
            self.process.start()

    def wait_until_ready(self) -> None:
        self.line.recv_bytes()
        with _changed:
            _ready.append(self)
            _announce()

    def begin(self, work: Callable[[], Any]) -> None:
        self.state.share_done = self.state.has_begun = self.state.must_stop = 0
        self.line.send(work)

    def interrupt(self) -> None:
        """Spares the process if it can, since the next job would wait a second or two for a new one."""
        self.state.must_stop = True
        for _ in range(_TICKS_TO_STOP):
            self._bell.send_bytes(b"!")
            if self.line.poll(_TICK_SECONDS):
                self.line.recv_bytes()
                return
        raise TimeoutError

    def close(self) -> None:
        with _changed, suppress(ValueError):
            _ready.remove(self)
        self.process.kill()
        self.process.join()
