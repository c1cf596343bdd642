"""What runs in each worker's process."""

import _thread
import ctypes
import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from types import FrameType
from typing import TypeVar

from threadpoolctl import threadpool_limits

from lsviz.errors import LsvizError

T = TypeVar("T")


class State(ctypes.Structure):
    """Memory that a process shares with the server."""

    _fields_ = (("share_done", ctypes.c_double), ("has_begun", ctypes.c_bool), ("must_stop", ctypes.c_bool))


_state: State


def serve(line: Connection, bell: Connection, state: State) -> None:
    global _state
    _state = state
    signal.signal(signal.SIGINT, _abandon)
    threading.Thread(target=_listen, args=[bell], daemon=True).start()
    for module in ("lsviz.analysis.fit_columns", "lsviz.solver.nonlinear", "scipy.special"):
        import_module(module)
    threadpool_limits(1)
    gc.freeze()  # Makes the collection after each job quick.
    with suppress(OSError):
        line.send_bytes(b"ready")
        while line.poll(None):
            state.has_begun = True
            line.send_bytes(_outcome(line))
            drop_traces()


def drop_traces() -> None:
    """Cycles keep a visitor's numbers, and caches their labels. One without a bound holds only constants."""
    for module in [module for name, module in list(sys.modules.items()) if name.startswith("lsviz.")]:
        for value in vars(module).values():
            if hasattr(value, "cache_info") and value.cache_info().maxsize:
                value.cache_clear()
    gc.collect()


def _listen(bell: Connection) -> None:
    """However the server ends, the system closes its end of the pipe."""
    with suppress(EOFError, OSError):
        while bell.recv_bytes():
            _thread.interrupt_main()
    os._exit(0)


def _outcome(line: Connection) -> bytes:
    try:
        return pickle.dumps((_interruptibly(line.recv()), None))
    except (Exception, KeyboardInterrupt) as error:
        if not isinstance(error, LsvizError):
            error.add_note(traceback.format_exc())  # For the server's log.
        return pickle.dumps((None, error))


def _interruptibly(work: Callable[[], T]) -> T:
    return work()


def _abandon(_: int, frame: FrameType | None) -> None:
    """Half a message or half an import would spoil the process for the next job."""
    stack = [each.f_code for each, _ in traceback.walk_stack(frame)]
    is_importing = any(code.co_filename.startswith("<frozen importlib") for code in stack)
    if _state.must_stop and _interruptibly.__code__ in stack and not is_importing:
        raise KeyboardInterrupt


def report(share: float) -> None:
    _state.share_done = share
