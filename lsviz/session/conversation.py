"""What a board says to its session, and the replies as text. A fault in drawing must not bar Undo."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from lsviz.charts.parts import Size
from lsviz.session import wire
from lsviz.session.commands import Numbered
from lsviz.session.jobs import Pending
from lsviz.session.previews import Preview, Previewer
from lsviz.session.session import Session
from lsviz.spec import Record

APOLOGY = "lsviz could not draw this. Your work is safe: undo the last change, or reload the page."


class Hello(Record, frozen=True, tag="hello"):
    tokens: tuple[str, ...] = ()  # The first that a server still knows is taken up.
    # Known this early, they save the first view from being laid out twice.
    sizes: dict[str, Size] = msgspec.field(default_factory=dict)


class Commands(Record, frozen=True, tag="commands"):
    entries: list[Numbered]


class Ping(Record, frozen=True, tag="ping"):
    pass


_decoder = msgspec.json.Decoder(Hello | Commands | Preview | Ping)


def read(text: str) -> object:
    """None for anything else."""
    with suppress(msgspec.MsgspecError, RecursionError):
        return _decoder.decode(text)
    return None


def view_after(session: Session, entries: list[Numbered]) -> str:
    """Raises `Pending` during a search."""
    session.dispatch(entries)
    version = session.acknowledged
    failure = {"type": "failure", "version": version, "message": wire.Message(version, APOLOGY, True)}
    return _or_else(session.view, failure)


def notes(session: Session) -> str:
    stage = session.stage
    none = {"type": "notes", "version": stage.version if stage else 0, "html": ""}
    return _or_else(lambda: wire.notes(stage) if stage else none, none)


def frame(previewer: Previewer, request: Preview) -> str:
    none = {"type": "frame", "number": request.number, "frame": None}
    return _or_else(lambda: previewer.answer(request), none)


def _or_else(make: Callable[[], dict[str, Any]], otherwise: dict[str, Any]) -> str:
    try:
        return wire.encode(make())
    except Pending:
        raise
    except Exception:
        logging.getLogger(__name__).exception("Drawing failed")
        return wire.encode(otherwise)
