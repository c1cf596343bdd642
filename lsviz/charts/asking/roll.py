"""The answers to the question on show, and the ways of listing them that every kind shares."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import msgspec
from markupsafe import Markup

from lsviz.charts.audience import Audience
from lsviz.charts.html.markup import button, join, tag
from lsviz.documents.asking.question import Question
from lsviz.documents.asking.results import Answer, Topic
from lsviz.documents.commands.answers import RemoveAnswer, ShowAnswers
from lsviz.documents.study import Study
from lsviz.wording import counted

CROWD = 40  # More answers than this are drawn fainter.
_ENTRY = Markup("<li><span>{}{}</span>{}</li>")
_NAME = Markup("<b><bdi>{}</bdi></b> ")
_REMOVE = Markup('<button type="button" aria-label="Remove" title="Remove" data-action="{}">✕</button>')


class Entry(NamedTuple):
    student: str
    text: str
    row: int | None = None


@dataclass(frozen=True, eq=False)
class Roll:
    study: Study
    question: Question
    audience: Audience

    @cached_property
    def answers(self) -> dict[str, Answer]:
        given = self.audience.results.answers(Topic.of(self.study.document))
        return {who: answer for who, answer in given.items() if answer.is_given}

    @cached_property
    def names(self) -> dict[str, str]:
        return self.audience.results.names() if self.audience.named else {}

    def count(self) -> Markup:
        audience, answered = self.audience, len(self.answers)
        everyone = max(len(audience.results.students), answered)
        if not answered:
            return tag("p", "No answers yet.", class_="lsviz-answered", data_answered=0)
        switches = (
            button("Hide names" if audience.named else "Names", ShowAnswers("named", not audience.named)),
            button("Done" if audience.listed else "Edit", ShowAnswers("listed", not audience.listed)),
        )
        words = f"{answered} of {counted(everyone, 'student')}"
        return tag("p", tag("span", words), *switches, class_="lsviz-answered", data_answered=answered)

    def listing(self, entries: Iterable[Entry], kind: str = "") -> Markup:
        """Pass them in their order of arrival if they can be removed, so that none moves under a click."""

        def line(entry: Entry) -> Markup:
            name = self.names.get(entry.student)
            removal = msgspec.json.encode(RemoveAnswer(self.question.id, entry.student, entry.row)).decode()
            cross = _REMOVE.format(removal) if self.audience.listed else ""
            return _ENTRY.format(_NAME.format(name) if name else "", tag("bdi", entry.text), cross)

        lines = join(map(line, entries))
        return tag("ol", lines, class_=f"lsviz-entries {kind}".strip(), tabindex=0) if lines else Markup()

    def on_request(self, entries: Iterable[Entry]) -> Markup:
        """For answers that the chart shows already."""
        return self.listing(entries) if self.audience.listed or self.audience.named else Markup()
