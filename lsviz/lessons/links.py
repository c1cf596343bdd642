"""What a link holds, so that whoever follows it starts at the beginning."""

from lsviz.documents import sharing, storage
from lsviz.documents.commands.scenes import at_scene, bare, is_same_work
from lsviz.documents.document import Document
from lsviz.errors import LsvizError
from lsviz.lessons import LESSONS

LESSON_PREFIX = "lsviz=lesson."  # A link that holds its own data has no dot.


def link_to(document: Document, lesson: int | None) -> tuple[str, str]:
    """The fragment, and what to tell the sender of where it opens."""
    if lesson is not None:
        return f"{LESSON_PREFIX}{lesson + 1}", "The link opens this lesson at its first step."
    sent, words = sharing.shareable(document), ""
    if any(is_same_work(bare(sent), scene.document) for scene in sent.scenes):
        sent, words = at_scene(sent, 0), "The link opens on the first scene."
    elif sent.scenes:
        words = "The link opens on this view. To have it start at the first scene, show that one."
    return storage.to_fragment(sent), words


def linked_lesson(fragment: str) -> int:
    numbers = {f"{LESSON_PREFIX}{lesson + 1}": lesson for lesson in range(len(LESSONS))}
    if fragment not in numbers:
        raise LsvizError("This link is to a lesson that is not here. Choose one under Learn.")
    return numbers[fragment]
