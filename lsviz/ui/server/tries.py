"""Finds a class by its code, slowly for an address that has tried many wrong ones.

A whole school may share one address, so nobody is locked out. The right code waits like the others,
or a quick answer would give it away.
"""

import asyncio
import time

from starlette.requests import HTTPConnection

from lsviz.classroom.room import Room
from lsviz.ui.visits.classes import CLASSES

FREE_TRIES = 20
WAIT_SECONDS = 1.0
_FORGIVEN_SECONDS = 3.0  # For each wrong try.
_MOST_ADDRESSES = 10_000
_clear_at: dict[str, float] = {}


async def find_class(connection: HTTPConnection) -> Room | None:
    """A class's own listener knows only that class."""
    address, now = connection.client.host if connection.client else "", time.monotonic()
    owed = max(_clear_at.get(address, now) - now, 0)
    room = CLASSES.get(connection.path_params["code"])
    room = room if getattr(connection.app.state, "room", room) is room else None
    if room is None:
        _clear_at.pop(address, None)
        _clear_at[address] = now + min(owed + _FORGIVEN_SECONDS, 2 * FREE_TRIES * _FORGIVEN_SECONDS)
        if len(_clear_at) > _MOST_ADDRESSES:
            del _clear_at[next(iter(_clear_at))]
    if owed > (FREE_TRIES - 1) * _FORGIVEN_SECONDS:
        await asyncio.sleep(WAIT_SECONDS)
    return room
