"""The teacher's controls for the question that a view asks of a class."""

from functools import partial

from markupsafe import Markup

from lsviz.charts.html.markup import join, tag
from lsviz.controls import audience
from lsviz.controls.parts import Box, Button, Choice, Group, Part, Switch, typed, words
from lsviz.documents.asking import asked
from lsviz.documents.asking.question import Question
from lsviz.documents.asking.results import Results, Topic
from lsviz.documents.commands.asking import AskAfresh, AskClass, KeepRows, ReviseQuestion
from lsviz.documents.commands.column_roles import ChooseGroup
from lsviz.documents.commands.settings import Set
from lsviz.documents.document import Document
from lsviz.documents.study import Study
from lsviz.documents.teaching.teaching import Teaching

_KINDS = [
    ("Nothing", None),
    ("Guess", "guess"),
    ("Measure", "measure"),
    ("Sample", "sample"),
    ("Predict", "predict"),
    ("Answer", "answer"),
]


def question(study: Study, results: Results, in_scene: bool = False) -> list[Part]:
    """`in_scene`, they change the scene on show along with the view."""
    document, asking = study.document, study.document.view.question
    kind, revise = asking and asking.kind, partial(ReviseQuestion, in_scene)
    settings: list[Part] = []
    if asking:
        settings.append(
            Box("In these words", revise("words"), asking.words, asked.usual_words(study, asking))
        )
        settings += _settings(study, asking, in_scene)
    if kind not in ("measure", "sample"):
        settings.append(
            Switch("Students may move the points", revise("free"), document.view.free, look="tick")
        )
    afterwards: list[Part] = []
    if results.answers(Topic.of(document)):
        if kind in ("guess", "sample"):
            afterwards.append(words(f"The class's answers take the place of your own {kind}."))
        afterwards.append(Button("Ask again, with no answers", AskAfresh(in_scene)))
    if document.edits.measured - document.edits.deleted and not in_scene:
        afterwards.append(Button("Keep the class's rows as a table", KeepRows()))
    return [
        Choice("Ask the class", AskClass(in_scene), kind, list(_KINDS), "pills"),
        Group(settings),
        Group(afterwards),
    ]


def caption(document: Document, in_lesson: bool) -> Markup:
    """For a class's projector. What follows the first paragraph may answer the question, so it waits."""
    asking = document.view.question
    if document.scene is None or not (asking and asking.words):  # Then students read it all themselves.
        return audience.caption(document)
    task, *rest = (tag("p", part) for part in document.scenes[document.scene].caption.split("\n\n"))
    # A lesson's task names the controls of someone alone. Only where the teacher still does it is it kept.
    is_teachers = asking.kind == "answer" or (asking.kind == "predict" and asking.at is None)
    if rest and not asked.is_closed(document):
        rest = [tag("details", tag("summary", "What to notice" if in_lesson else "More"), *rest)]
    return audience.caption(document, join([task if is_teachers or not in_lesson else None, *rest]))


def _settings(study: Study, asking: Question, in_scene: bool) -> list[Part]:
    document, pool, revise = study.document, study.document.pool, partial(ReviseQuestion, in_scene)
    match asking.kind:
        case "answer":
            between = "; " if any("," in choice for choice in asking.choices) else ", "
            hint = "None: they write a sentence"
            return [
                Box("Choices, with commas between", revise("choices"), between.join(asking.choices), hint)
            ]
        case "measure" if pool:
            between = "; " if any("," in team for team in pool.teams) else ", "
            found: list[Part] = [
                Box("What they measure", revise("columns"), ", ".join(filter(None, pool.columns))),
                Box("Teams, with commas between", revise("teams"), between.join(pool.teams), "None"),
            ]
            by_team = document.spec.group == pool.team
            each = Switch("A curve for each team", ChooseGroup(), by_team, (None, pool.team), "tick")
            return [*found, each] if pool.teams else found
        case "predict" if len(study.axes) == 1:
            options = [("A point", True), ("The curve", False)]
            what = Choice("They mark", revise("point"), asking.at is not None, options, "pills")
            if asking.at is None:
                return [what, words("Then change the data, and the fit moves among their marks.")]
            return [what, Box(f"At {study.axes[0]}", revise("at"), asked.place(study, asking))]
        case "sample" if study.fit and not in_scene:
            source, path = asked.sampler(Teaching(study, study.fit)), "view.layers.sampling"
            size = Box("Points each", Set(f"{path}.size"), typed(source.sample_size), look="narrow")
            noise = Box("Their noise", Set(f"{path}.noise"), typed(source.noise), look="narrow")
            return [Group([size, noise], across=True)]
        case "guess" if asked.is_closed(document):
            return [words("The fit is on show, so guesses are closed.")]
    return []
