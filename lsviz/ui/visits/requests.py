"""The commands that only the app takes."""

from typing import Any, Literal

from lsviz.documents.commands.command import Command, ListEdit
from lsviz.spec import Record
from lsviz.tables import ReadOptions

Purpose = Literal["data", "test", "runs"]


class Take(Command, frozen=True):
    """Open the file that has just been sent."""

    name: str
    purpose: Purpose


class ReadAgain(Command, frozen=True):
    """With one choice changed."""

    option: str
    value: Any = None


class Answer(Command, frozen=True):
    """The question that a file has raised."""

    options: ReadOptions


class ChooseSheets(ListEdit, frozen=True):
    """Those of the open workbook that are runs. Only a visitor, who holds the file, can apply it."""


class OpenLink(Command, frozen=True):
    text: str


class Kept(Record, frozen=True):
    """Work from the browser's shelf."""

    id: str
    text: str
    title: str = ""
    own: bool = False  # This tab wrote it, and so may write over it.


class OpenKept(Command, frozen=True):
    work: Kept


class Place(Record, frozen=True):
    """Where a visitor is, apart from their work."""

    learning: bool = False
    lesson: int | None = None  # None on the list of lessons.
    step: int = 0
    scale: float = 0.0
    table: str = ""  # The name of the one on show, at which later commands were aimed.


class Taught(Record, frozen=True):
    """The browser's record of a class."""

    text: str
    seconds_ago: float = 0.0  # When it was last seen running.


class Resume(Command, frozen=True):
    """Carry on in a new session, in a new tab or after a restart. There is nothing to undo."""

    work: Kept | None
    place: Place = Place()
    taught: Taught | None = None


class Lost(Command, frozen=True):
    """Stands for a command that was too large for the browser to hold through a reload."""


class StartOver(Command, frozen=True):
    pass


REQUESTS = (Take, ReadAgain, Answer, ChooseSheets, OpenLink, OpenKept, Resume, StartOver, Lost)
