"""A document as a live page."""

from lsviz import limits
from lsviz.classroom.homework import Homework
from lsviz.documents.document import Document
from lsviz.errors import LsvizError
from lsviz.examples import FIRST, example
from lsviz.live import packing
from lsviz.live.runtime import Progress, quietly
from lsviz.live.top import top
from lsviz.live.work import at_first_scene
from lsviz.player.player import Locks, Player


def make(document: Document | None, locks: Locks | None = None, progress: Progress = quietly) -> bytes:
    """With no document, the starter page."""
    progress(0.0, "Drawing the first picture")
    first = at_first_scene(document or example(FIRST))
    own = top(Homework(first) if locks and locks.homework else Player(first, locks, starter=document is None))
    page = own.encode() + packing.shared_parts(progress)
    if len(page) > limits.PAGE_BYTES:
        raise LsvizError(
            f"A live page holds up to {limits.PAGE_BYTES / 1e6:.0f} MB, so that it passes as mail, and this "
            f"work would make {len(page) / 1e6 + 0.05:.1f} MB. Send fewer rows, columns or scenes, "
            "or send the report or the .lsviz file."
        )
    return page
