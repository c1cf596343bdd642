"""The errors that are meant for the user."""

from collections.abc import Iterable


class LsvizError(Exception):
    """A plain message that names the cause and the cure.

    `rows` holds the table positions to blame, from 0, so that the page can offer to leave them out.
    """

    def __init__(self, message: str, rows: Iterable[int] = ()) -> None:
        super().__init__(message)
        self.rows = tuple(int(row) for row in rows)


class ShortGroup(LsvizError):
    """Its `rows` are too few for a curve of their own."""
