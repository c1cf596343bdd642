"""A student's player. It shows what the teacher shows, and takes only what the question needs.

The teacher's document stays on this side. Only the view leaves, which holds what is drawn and no more.
"""

import logging
import zlib
from collections.abc import Callable, Iterable
from typing import Any

import msgspec
from msgspec.structs import replace

from lsviz.charts.audience import Audience
from lsviz.classroom import pupil_answers, pupil_reach, pupil_views
from lsviz.classroom.pupil_answers import REPLIES, Reply
from lsviz.classroom.pupil_controls import PAUSED, WAITING, Desk
from lsviz.controls import audience
from lsviz.controls.parts import Button, Group, Part
from lsviz.documents.asking import asked
from lsviz.documents.asking.pooling import sheet_of
from lsviz.documents.asking.question import LONGEST_WORDS
from lsviz.documents.asking.results import MOST_ROWS, Answer, Heading, Response, Results, Topic
from lsviz.documents.commands.cells import Add, Delete, LeaveOut, Move, Restore
from lsviz.documents.commands.command import Command, Edit
from lsviz.documents.commands.grips import Grip
from lsviz.documents.commands.looking import Turn, Zoom
from lsviz.documents.commands.scenes import Step, at_scene, bare
from lsviz.documents.document import Document, changed
from lsviz.documents.history import History
from lsviz.documents.opening import blank
from lsviz.documents.outlook import Outlook
from lsviz.documents.study import Study, outline
from lsviz.documents.table import Table, is_date
from lsviz.documents.teaching.layers import Guess
from lsviz.documents.teaching.teaching import Teaching
from lsviz.errors import LsvizError
from lsviz.player.player import Locks, Player
from lsviz.session.commands import COMMANDS, Aim, Numbered, Redo, Undo
from lsviz.session.jobs import Pending
from lsviz.session.session import Session

_NOTHING = blank()
_MOST_ADDED = 50  # Points, on data that are free.
_MOST_REFUSALS = 10
_GUESSING = ("curve", "parameter", "landscape")  # The handles that move a guess.
_NOT_ASKED = "That is not part of this question."
_MOVED_ON = "The class had moved on by then, so that was not sent."


class Pupil(Player):
    commands = (*COMMANDS, *REPLIES)
    receipt_words = "Your answer has reached the teacher."

    def __init__(self, student_id: str, hand_in: Callable[[Response], None]) -> None:
        """`hand_in` may refuse a response, with an LsvizError."""
        super().__init__(_NOTHING, Locks(reveal=True))
        self.student_id, self._hand_in = student_id, hand_in
        self.own_pace = self.paused = False
        self._teachers = _NOTHING
        self._source: Document | None = None  # The teacher's view that this student is in.
        self._common = _NOTHING  # That view as every student gets it.
        self._topic: Topic | None = None
        self._answer: Answer | None = None

    def follow(
        self, teachers: Document, results: Results, own_pace: bool = False, paused: bool = False
    ) -> bool:
        """Whether the student must be sent a new view. Others' answers seldom call for one."""
        own_pace = own_pace and bool(teachers.scenes)
        is_new = (own_pace, paused) != (self.own_pace, self.paused)
        source, earlier = self._source, self.results
        if teachers is not self._teachers or own_pace != self.own_pace:
            source = pupil_views.own_scene(teachers, source) if own_pace else pupil_views.followed(teachers)
        self._teachers, self.results, self.own_pace, self.paused = teachers, results, own_pace, paused
        # At their own pace some measure while others look on, who would be sent a view for every row.
        has_rows = source and not own_pace and sheet_of(source, results) is not sheet_of(source, earlier)
        if source is not self._source or has_rows:
            is_new |= self._enter(source)
        if self._given() != self._answer:  # The teacher has removed it.
            self._start()
            return True
        return is_new

    @property
    def is_locked(self) -> bool:
        return self.paused or not self._common.view.free

    @property
    def audience(self) -> Audience:
        fixed = self.paused or asked.is_closed(self.document) or (self.is_locked and not self._is_dragged)
        return Audience(
            self.results, self.student_id, fixed, as_given=self.document.edits == self._common.edits
        )

    def with_class(self, document: Document) -> Document:
        return document  # Its rows are in already.

    def as_drawn(self, document: Document) -> Document:
        return document

    def aim_at(self, table: Table) -> Aim:
        """It names the question too, so that a late answer cannot count for the next one."""
        return Aim(str(zlib.crc32(msgspec.json.encode((table.name, list(table.columns), self._topic)))))

    def dispatch(self, entries: Iterable[Numbered]) -> None:
        """Raises `Pending` during a search, and leaves the commands that are still to be sent again."""
        for entry in (each for each in entries if each.number > self.acknowledged):
            try:
                self._await_fit()
            except Pending:
                raise
            except Exception:  # A fault in fitting must not bar Undo.
                logging.getLogger(__name__).exception("Fitting failed")
            super().dispatch([entry])
            self.refusals = dict(list(self.refusals.items())[-_MOST_REFUSALS:])

    def view(self) -> dict[str, Any]:
        self._await_fit()
        view, stage = Session.view(self), self.stage  # Not the player's, which has the table.
        assert stage
        desk, document = self._desk(stage.study), self.document
        history: list[Part] = [
            Button("Undo", Undo(), not self.can_undo, again=True),
            Button("Redo", Redo(), not self.history.future, again=True),
        ]
        steps = audience.steps(document) if self.own_pace and len(document.scenes) > 1 else []
        around: dict[str, Any] = {
            "title": document.view.title,
            "actions": [Group([], True), Group([] if self.is_locked else history, True)],
            "scene": [Group([desk.heading(), *desk.controls()]), Group(steps, True)]
            if self._source
            else [WAITING],
            "levers": desk.levers(),
            "panels": {},
            "lesson": None,
            "mayReveal": False,
        }
        return view | {"around": around, "refusals": self.refusals}

    def applied(self, command: Edit | Grip) -> Document:
        """Previews come this way too."""
        document = self.document
        if self.paused or not self._takes(command):
            raise LsvizError(PAUSED if self.paused else self._why_not(command))
        if isinstance(command, Grip) and command.handle == asked.MARK:
            return changed(document, "view.layers.guessed", Guess.of(document.spec, {asked.MARK: command.y}))
        if isinstance(command, Restore):  # To what they were given, and not to what the teacher deleted.
            if document.edits == self._common.edits:
                raise LsvizError("The teacher made those changes, so they stay.")
            return replace(document, edits=self._common.edits)
        return super().applied(command)

    def carry_out(self, command: Command) -> None:
        question = self.document.view.question
        match command:
            case Zoom() | Turn():
                super().carry_out(command)
            case _ if self.paused:
                raise LsvizError(PAUSED)
            case Step():
                if self.own_pace and (index := command.target(self.document)) is not None:
                    self._enter(at_scene(self._teachers, index))
            case Reply():
                if not (question and (question.id, question.kind) == (command.to, REPLIES[type(command)])):
                    raise LsvizError(_MOVED_ON)
                study = self.fits.study(self.document)
                self._give(command.made(study, question, self.student_id, self._answer or Answer()), study)
                if question.kind == "measure":
                    self.history = History(self._with_answer().seen_like(self.document))
            case Undo() | Redo():
                if not self.is_locked:
                    self._go_on(self.history.undone() if command == Undo() else self.history.redone())
            case Edit() | Grip():
                after = self.applied(command)
                self._go_on(History(after) if self.is_locked else self.history.then(after))
            case _:
                raise LsvizError(_NOT_ASKED)

    def _read(self, entry: Numbered) -> Command:
        try:
            command = super()._read(replace(entry, aim=None))
        except msgspec.ValidationError:  # Not worth a line in the teacher's log.
            raise LsvizError(_NOT_ASKED) from None
        is_late = entry.aim and entry.aim.table != self.aim.table
        if is_late and isinstance(command, Edit | Grip) and not isinstance(command, Step):
            raise LsvizError(_MOVED_ON)
        return command

    @property
    def _is_dragged(self) -> bool:
        return bool(self._topic and self._topic.kind in ("guess", "predict"))

    def _desk(self, study: Study) -> Desk:
        return Desk(study, self.student_id, self._answer, self.paused, self.receipt_words)

    def _given(self) -> Answer | None:
        return self.results.answers(self._topic).get(self.student_id)

    def _enter(self, source: Document | None) -> bool:
        """Whether anything that the student sees has changed. New words or a zoom let their play go on."""
        before, was_in = self._common, self._source is not None
        self._source = source
        self._common = common = pupil_views.for_students(source, self.results) if source else _NOTHING
        self._topic = Topic.of(common)
        if _substance(common) != _substance(before):
            self._start()
            return True

        def reworded(step: Document) -> Document:
            return changed(replace(step, scenes=common.scenes), "view.question", common.view.question)

        if (common.scenes, common.view.question) != (before.scenes, before.view.question):
            past, future = (tuple(map(reworded, each)) for each in (self.history.past, self.history.future))
            self.history = History(reworded(self.document), past, future)
        if common.outlook != before.outlook:
            self.history = self.history.seen(common.outlook)
        return _dressing(common) != _dressing(before) or was_in != (source is not None)

    def _start(self) -> None:
        self._answer, self._by_hand = self._given(), False
        self.history = History(self._with_answer())
        self.refusals.clear()

    def _with_answer(self) -> Document:
        answer, common = self._answer or Answer(), self._common
        spec = outline(common).spec if answer.values else common.spec
        return pupil_views.with_answer(common, spec, self.student_id, self._topic, answer)

    def _await_fit(self) -> None:
        """Only here, so that no command stops halfway. "Where will it go?" starts from where the fit is."""
        study, topic, layers = self.fits.study(self.document), self._topic, self.document.view.layers
        is_unmarked = topic and topic.kind == "predict" and topic.model and not layers.guessed
        if is_unmarked and study.fit and not layers.hide_fit:
            self.history = History(Teaching(study, study.fit).guessing(study.fit.values))

    def _takes(self, command: Edit | Grip) -> bool:
        document, question = self.document, self.document.view.question
        if isinstance(command, Grip):
            handle = command.handle.partition("/")[0]
            if question and self._is_dragged:
                own = _GUESSING if question.at is None else (asked.MARK,)
                return handle in own and not asked.is_closed(document)
            return not self.is_locked and handle != asked.MARK
        if self.is_locked:
            return False
        if isinstance(command, Add) and self._has_added_enough:
            return False
        study = self.fits.study(document)
        if isinstance(command, Move | Add | LeaveOut | Delete):
            return pupil_reach.is_on_chart(study, command)
        return isinstance(command, Restore) or pupil_reach.is_offered(self._desk(study).levers(), command)

    @property
    def _has_added_enough(self) -> bool:
        return self.document.edits.added - self._common.edits.added >= _MOST_ADDED

    def _why_not(self, command: Edit | Grip) -> str:
        if isinstance(command, Add) and self._has_added_enough:
            return f"You can add {_MOST_ADDED} points. Undo one first."
        if isinstance(command, Grip) and asked.is_closed(self.document):
            return "The fit has been revealed, so answers are closed."
        is_about_points = isinstance(command, Move | Add | LeaveOut | Delete)
        return "The data are locked." if is_about_points and self.is_locked else _NOT_ASKED

    def _go_on(self, history: History) -> None:
        """A guess is handed in whenever it is let go."""
        after, question = history.present, self.document.view.question
        guessed = after.view.layers.guessed
        if question and self._is_dragged and guessed and guessed != self.document.view.layers.guessed:
            study = self.fits.study(after)
            self._give(pupil_answers.dragged(study, question), study)
        self.history = history

    def _give(self, answer: Answer, study: Study) -> None:
        document, topic, question = study.document, self._topic, study.document.view.question
        assert topic and question
        sheet, is_longer = self.results.sheet(topic), len(answer.rows) > len((self._answer or Answer()).rows)
        if is_longer and sheet and len(sheet.arrivals) >= MOST_ROWS:
            raise LsvizError("The class's table is full.")
        held = document.pool.columns if document.pool and topic.kind == "measure" else ()
        columns = tuple(name if name in pupil_answers.asked_columns(study) else "" for name in held)
        dates = tuple(name for name in columns if name in study.columns and is_date(study.columns[name]))
        heading = Heading(asked.words(study, question)[:LONGEST_WORDS], document.table.name, columns, dates)
        response = Response(self.student_id, topic, heading, answer)
        self._hand_in(response)
        self.results, self._answer = self.results.with_response(response), answer


def _substance(document: Document) -> object:
    plain = changed(replace(bare(document), outlook=Outlook()), "view.question", None)
    return plain, Topic.of(document), document.scene


def _dressing(document: Document) -> object:
    scene = None if document.scene is None else document.scenes[document.scene]
    return (
        document.view.question,
        document.outlook,
        scene and (scene.name, scene.caption, len(document.scenes)),
    )
