"""What a student may change in a free copy: only what they can see."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from lsviz.controls.parts import Group, Part, Slider, Sliders
from lsviz.documents.commands.cells import Add, Delete, LeaveOut, Move
from lsviz.documents.commands.command import Command
from lsviz.documents.study import Study


def is_on_chart(study: Study, command: Move | Add | LeaveOut | Delete) -> bool:
    """The reply would tell of a row that is filtered out, or of another column."""
    match command:
        case Move(row, places):
            rows = frozenset([row])
        case Add(places, like):
            rows = frozenset(() if like is None else [like])
        case LeaveOut(rows) | Delete(rows):
            places = ()
    drawn = (*study.spec.inputs, study.spec.y)
    are_shown = all(row < study.shown.size and study.shown[row] for row in rows)
    return are_shown and all(place.column in drawn for place in places)


def is_offered(levers: Iterable[Part], command: Command) -> bool:
    """Whether one of those controls could have sent the command, with whatever was chosen in it."""
    return any(_sends(lever, command) for lever in _each(levers))


def _each(parts: Iterable[Part]) -> Iterator[Part | Slider]:
    for part in parts:
        if isinstance(part, Group):
            yield from _each(part.parts)
        else:
            yield from part.sliders if isinstance(part, Sliders) else [part]


def _sends(lever: Part | Slider, command: Command) -> bool:
    own, value = getattr(lever, "command", None), getattr(command, "value", None)
    if type(own) is not type(command) or not isinstance(own, Command):
        return False
    if isinstance(lever, Slider) and not (
        isinstance(value, int | float) and lever.low <= value <= lever.high
    ):
        return False
    sent: Command = replace(own, value=value) if hasattr(own, "value") else own
    return bool(command == sent)
