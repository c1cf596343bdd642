"""A port of a class's own, for a computer whose app listens only to itself."""

import asyncio
import socket
from contextlib import AbstractContextManager, nullcontext, suppress

import uvicorn
from starlette.types import ASGIApp

from lsviz import limits
from lsviz.errors import LsvizError

_ABOVE_THE_APP = 100  # Where no other lsviz looks for its port.
_TRIED = 10


class Listener(uvicorn.Server):
    def __init__(self, app: ASGIApp, apps_port: int, last_port: int) -> None:
        """It takes the port that the class had before a restart, if it can."""
        config = uvicorn.Config(
            app,
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws_max_size=limits.STUDENT_BYTES,
            ws_per_message_deflate=False,  # It would cost more than drawing a frame does.
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)
        first = min(apps_port + _ABOVE_THE_APP, 2**16 - _TRIED)
        self._socket = _bound(range(first, first + _TRIED), last_port)
        self.port: int = self._socket.getsockname()[1]

    async def serve_while(self, wanted: asyncio.Future[None]) -> None:
        wanted.add_done_callback(lambda _: setattr(self, "should_exit", True))
        await self.serve([self._socket])

    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()  # They are the app's.


def _bound(ports: range, preferred: int) -> socket.socket:
    for port in sorted(ports, key=lambda port: port != preferred):
        with suppress(OSError):
            return socket.create_server(("0.0.0.0", port), backlog=limits.STUDENTS)
    raise LsvizError(
        f"A class needs one of the ports {ports[0]} to {ports[-1]}, and all are in use. "
        "End another class, or close the program that holds them."
    )
