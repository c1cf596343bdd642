"""What stands around a student's board: the question, the few controls that it needs, and the receipt."""

from dataclasses import dataclass

from lsviz.charts.axes import column_title
from lsviz.charts.html.markup import tag
from lsviz.classroom import pupil_answers as replies
from lsviz.controls import audience, layers, sliders
from lsviz.controls.parts import Button, Choice, Field, Form, Group, Part, Text, named, words
from lsviz.documents.asking import asked
from lsviz.documents.asking.pooling import row_text
from lsviz.documents.asking.question import Question
from lsviz.documents.asking.results import LONGEST_ANSWER, Answer
from lsviz.documents.document import changed
from lsviz.documents.study import Study
from lsviz.documents.teaching.handles import handles
from lsviz.documents.teaching.teaching import Teaching
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import to_error

WAITING = Text(tag("p", "You are in. Watch the teacher's screen for now.", class_="lsviz-waiting"))
PAUSED = "The teacher has paused the class."


@dataclass(frozen=True)
class Desk:
    study: Study
    student: str
    answer: Answer | None
    paused: bool
    receipt: str  # What is said of an answer that has been given.

    def heading(self) -> Text:
        """A question with words of its own stands in for the caption, which may go on to answer it."""
        document, question = self.study.document, self.study.document.view.question
        if question is None:
            return Text(audience.caption(document))
        scene = None if document.scene is None else document.scenes[document.scene]
        lines = scene.caption.split("\n\n") if scene and scene.caption and not question.words else ()
        title = tag("h2", asked.words(self.study, question))
        return Text(
            tag("div", title, *(tag("p", each) for each in lines), class_="lsviz-caption", role="status")
        )

    def controls(self) -> list[Part]:
        question = self.study.document.view.question
        found: list[Part] = []
        if question:
            makers = {"answer": self._to_answer, "measure": self._to_measure, "sample": self._to_sample}
            found = makers.get(question.kind, self._to_drag)(question)
        return [_status(PAUSED, "paused"), *found[:-1]] if self.paused else found

    def levers(self) -> list[Part]:
        study, document, question = self.study, self.study.document, self.study.document.view.question
        if self.paused or asked.is_closed(document) or not study.fit:
            return []
        if question and question.kind in ("guess", "predict") and question.at is None:
            guessing = Teaching(study.showing(changed(document, "view.layers.guess", True)), study.fit)
            return sliders.coefficients(guessing) if question.kind == "guess" or not handles(guessing) else []
        return layers.in_use(study) if document.view.free else []

    def _standing(self, to_do: str, done: bool) -> Text:
        return _status(f"✓ {self.receipt}", "received") if done else _status(to_do, "open")

    def _to_drag(self, question: Question) -> list[Part]:
        fit = self.study.fit
        if asked.is_closed(self.study.document):
            return [_status("The fit is revealed, so answers are closed.", "closed")]
        if fit is None:
            return [_status("There is nothing to fit here yet.", "closed")]
        by_handles = "Drag the purple handles" + ", or use the sliders" * (question.kind == "guess")
        to_do = f"{by_handles}." if handles(Teaching(self.study, fit)) else "Move the sliders."
        return [self._standing(to_do if question.at is None else "Drag the purple dot.", bool(self.answer))]

    def _to_answer(self, question: Question) -> list[Part]:
        text, say = self.answer.text if self.answer else "", replies.Say(question.id)
        if question.choices:
            choice = Choice("Your answer", say, text, named(question.choices), "pills")
            return [choice, self._standing("", text in question.choices)]
        field = Field("Your answer", text, LONGEST_ANSWER, lines=2)
        return [Form("Send", say, [field], self.paused), self._standing("", bool(text))]

    def _to_measure(self, question: Question) -> list[Part]:
        document, answer, to = self.study.document, self.answer or Answer(), question.id
        teams = document.pool.teams if document.pool else ()
        fields = [
            Field(column_title(self.study, name), "", replies.LONGEST_NUMBER)
            for name in replies.asked_columns(self.study)
        ]
        rows: list[Part] = [
            Group(
                [
                    words(row_text(document, row), "plain"),
                    Button("Take back", replies.TakeBack(to, at), self.paused, look="secondary"),
                ],
                True,
            )
            for at, row in enumerate(answer.rows)
            if row
        ]
        return [
            *[Choice("Your team", replies.JoinTeam(to), answer.team, named(teams), "pills")] * bool(teams),
            Form("Send", replies.AddRow(to), fields, self.paused),
            Group(rows),
            self._standing("", bool(rows)),
        ]

    def _to_sample(self, question: Question) -> list[Part]:
        fit = self.study.fit
        if self.answer is None or fit is None:
            draw = Button("Draw my sample", replies.DrawSample(question.id), self.paused, look="primary")
            return [draw, self._standing("", False)]
        teaching = Teaching(self.study, fit)
        try:
            (name, value), (_, low), (_, high) = replies.sample_figures(
                teaching, question, self.student
            ).items()
        except LsvizError as why_not:
            return [_status(str(why_not), "closed")]
        truth = float(asked.sampler(teaching).truth[fit.names.index(name)])
        estimate, start, end = to_error([value, low, high], (high - low) / 2)
        found = f"Your sample gives {name} {estimate} (95% interval {start} to {end})."
        if not teaching.hidden:
            (true,) = to_error([truth], (high - low) / 2)
            found += f" It {'catches' if low <= truth <= high else 'misses'} the true {true}."
        return [
            words(found if low <= high else "Your sample could not be fitted.", "plain"),
            self._standing("", True),
        ]


def _status(text: str, standing: str) -> Text:
    return Text(tag("p", text, class_="lsviz-receipt", role="status", data_answer=standing))
