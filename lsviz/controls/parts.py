"""The kinds of control. Each sends its `command`, with what was chosen or typed as the `value`."""

from operator import attrgetter
from typing import Any, Literal

from markupsafe import Markup

from lsviz.charts.html.markup import tag
from lsviz.documents.commands.command import Command, ListEdit
from lsviz.documents.commands.settings import Set
from lsviz.documents.document import Document
from lsviz.spec import Record


class Part(Record, frozen=True, tag=str.lower):
    pass


class Switch(Part, frozen=True):
    label: str
    command: Command
    on: bool
    values: tuple[Any, Any] = (False, True)  # What off and on stand for.
    look: Literal["toggle", "tick"] = "toggle"
    disabled: bool = False


class Choice(Part, frozen=True):
    label: str
    command: Command
    chosen: Any
    options: list[tuple[str, Any]]  # The words for each, and what they stand for.
    look: Literal["menu", "pills"] = "menu"


class Several(Part, frozen=True):
    label: str
    command: ListEdit
    chosen: list[str]
    options: list[str]


class Kinds(Part, frozen=True):
    """A row of choices, each a command of its own, which shows on the board before the view is back."""

    label: str
    chosen: str
    commands: dict[str, Command]


class Box(Part, frozen=True):
    label: str
    command: Command
    text: str
    placeholder: str = ""
    look: Literal["plain", "narrow", "unlabelled", "cells", "lines"] = "plain"
    send: str = ""  # For "lines", where Enter starts a line: the words of a button that leaves the box.


class Button(Part, frozen=True):
    label: str
    command: Command
    disabled: bool = False
    again: bool = False  # The second click of a double one counts.
    look: Literal["primary", "secondary", "tertiary"] = "tertiary"


class Field(Record, frozen=True):
    label: str
    text: str
    longest: int
    lines: int = 1


class Form(Part, frozen=True):
    """For the player: boxes that a button sends as a list. A lone one of several lines is sent as text."""

    label: str
    command: Command
    fields: list[Field]
    disabled: bool = False


class Playing(Record, frozen=True):
    one: str
    all: str
    pause: int  # Milliseconds between moves.
    stride: int = 1  # Values in a move.
    last: int = 0  # One at a time goes as far as this, even past the slider's end.


class Slider(Record, frozen=True):
    command: Command
    label: str
    low: float
    high: float
    step: float
    value: float
    playing: Playing | None = None
    stops: list[str] | None = None  # For dates: the text that each whole value shows, and sends.


class Sliders(Part, frozen=True):
    name: str
    sliders: list[Slider]
    readout: list[str] | None = None  # Lines over them, which a gesture's frames keep up to date.


class Card(Record, frozen=True):
    title: str
    picture: str  # A data URL.
    command: Command
    detail: str = ""
    leading: bool = False


class Cards(Part, frozen=True):
    cards: list[Card]


class Gallery(Part, frozen=True):
    """Cards that stay folded away behind a label."""

    label: str
    cards: list[Card]


class Text(Part, frozen=True):
    html: Markup


class Group(Part, frozen=True):
    """It holds a place even when empty, so that what follows is not drawn afresh."""

    parts: list[Part]
    across: bool = False


def switch(label: str, path: str, document: Document, look: Literal["toggle", "tick"] = "toggle") -> Switch:
    """For one field of the document, such as "view.log_x"."""
    return Switch(label, Set(path), attrgetter(path)(document), look=look)


def named(names: Any) -> list[tuple[str, Any]]:
    """Options that stand for themselves."""
    return [(name, name) for name in names]


def typed(number: float | None) -> str:
    return "" if number is None else f"{number:.15g}"


def words(text: str, kind: str = "quiet") -> Text:
    """A line of plain text: "quiet", "plain", "heading" or "problem"."""
    return Text(tag("p", text, class_=f"lsviz-{kind}", role="alert" if kind == "problem" else None))
