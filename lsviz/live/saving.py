"""The worker's reply when a page is asked to save."""

import logging
from collections.abc import Callable
from typing import NamedTuple

from lsviz.errors import LsvizError
from lsviz.player.player import Player
from lsviz.session import wire


class Saved(NamedTuple):
    name: str
    text: str
    remark: str = ""


def reply(make: Callable[[], Saved]) -> str:
    """As JSON, or else the reason why not."""
    try:
        return wire.encode(make()._asdict())
    except LsvizError as error:
        return wire.encode({"refusal": str(error)})
    except Exception:
        logging.getLogger(__name__).exception("Saving failed")
        return wire.encode({"refusal": "That could not be saved. Try another entry of Save."})


def top_of(still: Player, running: Player) -> str:
    from lsviz.live.top import top  # Few save, and the page starts sooner without it.

    still.fits = running.fits  # Nothing is searched for twice.
    return top(still)
