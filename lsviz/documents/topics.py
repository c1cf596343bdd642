"""What each box under Predict is about. Its text is kept by that name, and waits while the columns differ."""

from lsviz.documents.document import Document
from lsviz.spec import Spec

SOLVE_FOR = "solve for"
RANKED = "ranked"


def at(spec: Spec) -> str:
    return f"at {'; '.join(spec.x)}"


def ahead(spec: Spec) -> str:
    return f"ahead of {''.join(spec.x[:1])}"


def measured(spec: Spec) -> str:
    return f"measured {spec.y}"


def when(name: str) -> str:
    return f"when {name}"


def slid(name: str) -> str:
    return f"slid {name}"


def goal(spec: Spec) -> str:
    return f"best {spec.y}"


def objective(spec: Spec) -> str:
    return f"best of {spec.y} {at(spec)}"


def varied(spec: Spec) -> str:
    return f"varied {at(spec)}"


def typed(document: Document, about: str, usual: str = "") -> str:
    return dict(document.questions).get(about, usual)


def in_sight(document: Document, spec: Spec) -> tuple[tuple[str, str], ...]:
    """Only the boxes that this fit has. The others may name columns that the sender has forgotten."""
    topics = {
        at(spec),
        ahead(spec),
        measured(spec),
        *map(when, spec.x),
        *(RANKED, goal(spec), objective(spec), varied(spec), *map(slid, spec.inputs)),
    }
    return tuple(
        (about, text)
        for about, text in document.questions
        if about in topics or (about == SOLVE_FOR and text in spec.x)
    )
