"""Zooming and turning. They are kept with the work and its scenes, but are no steps of undo."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from lsviz.documents.commands.command import Command
from lsviz.documents.outlook import MOST_AXES, Angle, End, Outlook, SpaceName, Zoomed


class Zoom(Command, frozen=True):
    # By the name of the axis. None at all shows everything.
    ranges: Annotated[dict[str, tuple[End, End]], Meta(max_length=MOST_AXES)]

    def apply(self, outlook: Outlook) -> Outlook:
        zoom = (Zoomed(axis, low, high) for axis, (low, high) in sorted(self.ranges.items()) if low < high)
        return replace(outlook, zoom=tuple(zoom))


class Turn(Command, frozen=True):
    space: SpaceName
    to: Angle

    def apply(self, outlook: Outlook) -> Outlook:
        return replace(outlook, angles=tuple(sorted((dict(outlook.angles) | {self.space: self.to}).items())))
