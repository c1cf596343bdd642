"""Which controls stand around the player's board, and where. `web/player` draws them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from lsviz.analysis.selection.suggest import Shortlist
from lsviz.charts.html.markup import tag
from lsviz.charts.stage import Stage
from lsviz.controls import audience, layers, model, predicting, sliders, sources, suggestions
from lsviz.controls.parts import Box, Button, Cards, Choice, Group, Part, Text, named, switch, words
from lsviz.controls.roles import roles
from lsviz.controls.runs import runs_panel
from lsviz.documents.commands.command import Command
from lsviz.documents.commands.naming import NameColumns
from lsviz.documents.commands.scenes import ReturnToView
from lsviz.documents.document import Document
from lsviz.documents.study import Study
from lsviz.examples import EXAMPLES, FIRST
from lsviz.lessons import LESSONS
from lsviz.player.learning import Learn, OpenBlank, OpenCells, OpenExample, lesson_title
from lsviz.player.locks import Locks
from lsviz.session.commands import Redo, Undo
from lsviz.session.table_page import listed_columns, page_count
from lsviz.uses import assay, optimising
from lsviz.uses.answer import Use
from lsviz.uses.catalogue import offered

_SHOWN = {
    "Residual bars": "residual_bars",
    "95% confidence band": "confidence_band",
    "Logarithmic x": "log_x",
    "Logarithmic y": "log_y",
}
_WELCOME = tag(
    "p",
    tag("strong", "Find the line or curve that fits your data."),
    " This is an example. For your own, open ",
    tag("b", "Data"),
    ".",
)


class Suggest(Command, frozen=True):
    pass


class TurnPage(Command, frozen=True):
    value: int


class ChooseUse(Command, frozen=True):
    value: str = ""


@dataclass(frozen=True)
class Standing:
    """What the controls depend on, apart from the work."""

    locks: Locks
    starter: bool
    lesson: int | None
    can_undo: bool
    can_redo: bool
    page: int
    suggested: Shortlist | None
    uses: Collection[Use]  # Those that have been asked. One stays while its box is emptied and filled again.
    use: str  # The name of the one that is open.


def around(stage: Stage, standing: Standing) -> dict[str, Any]:
    study = stage.study
    document, in_lesson = study.document, standing.lesson is not None
    panels = {
        "Concentrations": [] if in_lesson else _concentrations(stage),
        "Runs": [] if in_lesson else runs_panel(stage),
        "Data": [] if in_lesson else _data(study, standing),
        "Model": [] if in_lesson else _model(study, standing),
        "Teach": [] if in_lesson else layers.switches(study, False, not standing.locks.reveal),
        "Table": _table(study, standing),
        "Predict": [] if in_lesson else _predict(stage, standing),
        "Changes": [] if in_lesson else _changes(document),
        "Learn": _lessons() if standing.starter else [],
    }
    questions = [] if in_lesson else audience.questions(study)
    history: list[Part] = [
        Button("Undo", Undo(), not standing.can_undo, again=True),
        Button("Redo", Redo(), not standing.can_redo, again=True),
    ]
    return {
        "title": document.view.title if standing.lesson is None else lesson_title(standing.lesson),
        "actions": [Group(questions[:2], True), Group(history, True)],
        "scene": _scene(document, standing),
        # Look ahead comes and goes, and above the chart it would move all that follows.
        "levers": layers.in_use(study) if in_lesson else sliders.in_use(study) + questions[2:],
        "panels": {name: parts for name, parts in panels.items() if parts},
        "lesson": standing.lesson,
        "mayReveal": not standing.locks.reveal,
    }


def _scene(document: Document, standing: Standing) -> list[Part]:
    if not document.scenes:
        return [Text(_WELCOME)] if standing.starter and document.table.name == FIRST else []
    steps, number = audience.steps(document), standing.lesson
    if number is not None and document.scene == len(document.scenes) - 1 and number + 1 < len(LESSONS):
        steps[-1] = Button("Next lesson", Learn(lesson=number + 1), look="primary")
    if len(document.scenes) == 1 and document.scene == 0:
        steps = []
    if number is not None:
        steps.insert(0, Button("Leave the lesson", Learn(False)))
    elif document.set_aside:
        steps.insert(0, Button("Back to my changes", ReturnToView()))
    return [Text(audience.caption(document)), Group(steps, across=True)]


def _changes(document: Document) -> list[Part]:
    """The button beside the scenes only goes to and fro between two."""
    buttons: list[Part] = [
        Button(f"{place + 1}. {view.describe(view.view.title)}", ReturnToView(place))
        for place, view in enumerate(document.set_aside)
    ]
    return [words("Views that you changed and left."), Group(buttons)] if len(buttons) > 1 else []


def _data(study: Study, standing: Standing) -> list[Part]:
    table = study.document.table
    columns: list[Part] = [part for part in roles(study) if part]
    if not standing.starter:
        return columns if len(study.listed_names()) > 2 else []
    example = table.name if table.credit and table.name in EXAMPLES else None
    names = Box("Column names", NameColumns(), ", ".join(table.columns))
    return [
        Box("Your own data", OpenCells(), "", "Copy cells in your spreadsheet and paste them here", "cells"),
        Button("Or start blank, and type", OpenBlank(), look="secondary") if table.size else names,
        Choice("An example", OpenExample(), example, named(EXAMPLES)),
        Group(sources.credit(table)),
        *columns,
    ]


def _model(study: Study, standing: Standing) -> list[Part]:
    found = model.parts(study, with_sliders=False)
    if standing.starter and not study.document.view.layers.hide_fit:
        if best := standing.suggested:
            found.append(Group([words(best.verdict, "plain"), Cards(suggestions.cards(study, best))]))
        else:
            found.append(Group([Button(suggestions.LABEL, Suggest(), look="secondary")]))
    ticks = (switch(label, f"view.{name}", study.document, "tick") for label, name in _SHOWN.items())
    return [*found, words("On the chart", "heading"), *ticks]


def _table(study: Study, standing: Standing) -> list[Part]:
    page, pages, remark = standing.page, page_count(study), listed_columns(study)[1]
    remarks = [
        *[words(remark)] * bool(remark),
        *([] if standing.starter else sources.credit(study.document.table)),
    ]
    turning: list[Part] = [
        Button("Earlier rows", TurnPage(page - 1), page == 1, again=True, look="secondary"),
        Text(tag("span", f"{page:,} of {pages:,}", class_="lsviz-place")),
        Button("Later rows", TurnPage(page + 1), page == pages, again=True, look="secondary"),
    ]
    return [Group(turning if pages > 1 else [], across=True), *remarks]


def _predict(stage: Stage, standing: Standing) -> list[Part]:
    """One question at a time, which also spares working out the others after every edit."""
    uses = {use.name: use for use in offered(stage) if use in standing.uses and use is not assay.USE}
    if not uses or not stage.fit:
        return []
    use = uses.get(standing.use) or next(iter(uses.values()))
    choice = Choice("Question", ChooseUse(), use.name, named(uses), "menu" if len(uses) > 3 else "pills")
    question = predicting.question(use, stage, stage.fit)
    answers: list[Part] = [Text(answer.html) for answer in predicting.answers(use, stage, stage.fit)]
    parts = answers + question if use is optimising.USE else question + answers  # Its question is long.
    return [choice if len(uses) > 1 else words(use.name, "heading"), Group(parts)]


def _concentrations(stage: Stage) -> list[Part]:
    answers = assay.USE.answers(stage, stage.fit) if stage.fit and stage.study.document.plate else ()
    return [Group([words(answer.title, "heading"), Text(answer.html)]) for answer in answers]


def _lessons() -> list[Part]:
    titles = (Button(lesson_title(number), Learn(lesson=number)) for number in range(len(LESSONS)))
    return [words("Short lessons on the live chart. Your own work waits for you."), Group(list(titles))]
