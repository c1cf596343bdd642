"""What each box under Predict is about. Its text is kept by that name, and waits while the columns differ."""

from lsviz.documents.document import Document
from lsviz.spec import Spec

SOLVE_FOR = "solve for"


def at(spec: Spec) -> str:
    return f"at {'; '.join(spec.x)}"


def ahead(spec: Spec) -> str:
    return f"ahead of {'; '.join(spec.x)}"


def measured(spec: Spec) -> str:
    return f"measured {spec.y}"


def when(name: str) -> str:
    return f"when {name}"


def typed(document: Document, about: str, usual: str = "") -> str:
    return dict(document.questions).get(about, usual)


def in_sight(document: Document, spec: Spec) -> tuple[tuple[str, str], ...]:
    """Only the boxes that this fit has. The others may name columns that the sender has forgotten."""
    topics = {
        at(spec),
        ahead(spec),
        measured(spec),
        *map(when, spec.x),
    }
    return tuple(
        (about, text)
        for about, text in document.questions
        if about in topics or (about == SOLVE_FOR and text in spec.x)
    )
