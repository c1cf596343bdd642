"""One app for each user and port. The first start takes a lock, and later ones put their request to it.

They talk through a Unix socket or a named pipe, with a key from the user's own folder. No web page or other
computer can do that, and what passes is a file's contents: the app is never told a path to read.
"""

import hashlib
import secrets
import sys
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener

import msgspec
import platformdirs
from filelock import FileLock, Timeout

from lsviz.errors import LsvizError

_PATIENCE_SECONDS = 10
_WAITING = "Waiting for the lsviz that was started earlier. If it is stuck, close its window."
_CUT_OFF = (OSError, EOFError, AuthenticationError, msgspec.DecodeError)


class Open(msgspec.Struct, tag=True):
    settings: dict[str, object]  # Only those that were asked for.
    file: tuple[str, bytes] | None


class Stop(msgspec.Struct, tag=True):
    pass


class Reply(msgspec.Struct):
    text: str
    browse: str = ""
    refused: bool = False


class Instance:
    def __init__(self, port: int) -> None:
        # On Linux a home may be shared by many computers. Elsewhere the runtime folder is a temporary one.
        find = platformdirs.user_runtime_path if sys.platform == "linux" else platformdirs.user_cache_path
        try:
            with warnings.catch_warnings(action="ignore", category=platformdirs.RuntimeDirWarning):
                place = find("lsviz", appauthor=False, ensure_exists=True) / str(port)
        except OSError as error:
            raise LsvizError(f"There is no folder in which to note that lsviz is running: {error}") from None
        self._lock = FileLock(place.with_suffix(".lock"), blocking=False)
        self._key = place.with_suffix(".key")
        self._socket = place.with_suffix(".socket")

    def ask_or_claim(self, request: Open | Stop) -> Reply | None:
        """The running app's reply. If there is none, this process now holds the lock, until it ends."""
        hint = threading.Timer(_PATIENCE_SECONDS, print, [_WAITING], {"flush": True})
        hint.start()
        try:
            while True:
                with suppress(Timeout):
                    self._lock.acquire()
                    return None
                with suppress(*_CUT_OFF):  # It has only just started, or is ending.
                    key = self._key.read_bytes()
                    with Client(self._address(key), authkey=key) as line:
                        line.send_bytes(msgspec.msgpack.encode(request))
                        return msgspec.msgpack.decode(line.recv_bytes(), type=Reply)
                time.sleep(0.1)
        finally:
            hint.cancel()

    def listen(self, answer: Callable[[Open], Reply], stop: Callable[[], None]) -> None:
        key = secrets.token_bytes()
        self._socket.unlink(missing_ok=True)
        listener = Listener(self._address(key), authkey=key)
        self._key.touch(0o600)
        self._key.write_bytes(key)

        def serve() -> None:
            while True:
                with suppress(*_CUT_OFF), listener.accept() as line:
                    request = msgspec.msgpack.decode(line.recv_bytes(), type=Open | Stop)
                    reply = answer(request) if isinstance(request, Open) else Reply("lsviz has stopped.")
                    line.send_bytes(msgspec.msgpack.encode(reply))
                    if isinstance(request, Stop):
                        stop()

        threading.Thread(target=serve, daemon=True).start()

    def _address(self, key: bytes) -> str:
        pipe = rf"\\.\pipe\lsviz-{hashlib.sha256(key).hexdigest()}"
        return pipe if sys.platform == "win32" else str(self._socket)
