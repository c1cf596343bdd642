"""The classes that this server is running, by their codes."""

import threading
from collections.abc import Callable

from lsviz import limits
from lsviz.classroom.room import Room
from lsviz.classroom.room_keys import as_code
from lsviz.errors import LsvizError


class Classes:
    def __init__(self) -> None:
        # Serves a room until it leaves this list. Given a port, it opens one, and says which.
        self.serve: Callable[[Room, int | None], int | None] = lambda room, port: None
        self.lock = threading.RLock()
        self._rooms: dict[str, Room] = {}
        self._ports: dict[str, int | None] = {}

    def get(self, typed: str) -> Room | None:
        return self._rooms.get(as_code(typed))

    def port(self, room: Room) -> int | None:
        """None if the class is reached through the app's own address."""
        return self._ports.get(room.code)

    def open(self, room: Room, port: int | None) -> None:
        with self.lock:
            if len(self._rooms) >= limits.CLASSES:
                raise LsvizError(f"This server is running {limits.CLASSES} classes already. Try again later.")
            self._rooms[room.code] = room
            try:
                self._ports[room.code] = self.serve(room, port)
            except LsvizError:
                self.close(room)
                raise

    def close(self, room: Room) -> None:
        with self.lock:
            if self._rooms.get(room.code) is room:
                del self._rooms[room.code]
                self._ports.pop(room.code, None)


CLASSES = Classes()
