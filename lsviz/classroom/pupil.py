"""A student's player. It shows what the teacher shows, and takes only what the question needs."""

from collections.abc import Callable

from lsviz.documents.asking.results import Answer, Heading, Response, Results, Topic, tidied
from lsviz.documents.commands.command import Command
from lsviz.documents.commands.scenes import bare
from lsviz.documents.document import Document
from lsviz.documents.history import History
from lsviz.documents.opening import blank
from lsviz.player.player import Locks, Player


class Say(Command, frozen=True):
    value: str = ""


class Pupil(Player):
    commands = (*Player.commands, Say)

    def __init__(self, student_id: str, hand_in: Callable[[Response], None]) -> None:
        super().__init__(blank(), Locks(data=True, reveal=True))
        self.student_id, self._hand_in = student_id, hand_in

    def follow(
        self, teachers: Document, results: Results, own_pace: bool = False, paused: bool = False
    ) -> bool:
        """Whether the student must be sent a new view."""
        before, self.history = self.document, History(bare(teachers))
        return before != self.document

    def carry_out(self, command: Command) -> None:
        if isinstance(command, Say) and (topic := Topic.of(self.document)):
            self._hand_in(Response(self.student_id, topic, Heading(""), Answer(tidied(command.value))))
