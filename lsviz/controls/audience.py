"""What an audience is offered around the board: What if, Read off, and the steps through scenes."""

from markupsafe import Markup

from lsviz.charts.html.markup import join, tag
from lsviz.charts.views.probe import first_place
from lsviz.controls.parts import Button, Part, Switch, Text
from lsviz.documents.commands.pins import WhatIf
from lsviz.documents.commands.scenes import Step
from lsviz.documents.commands.settings import Set
from lsviz.documents.document import Document
from lsviz.documents.mix import needs_sliders
from lsviz.documents.study import Study

_AHEAD = 0.5  # Of the data's span.


def what_if(document: Document) -> Switch:
    return Switch("What if", WhatIf(), document.before is not None)


def read_off(study: Study, place: float | None) -> Switch:
    label = "Sliders" if needs_sliders(study) else "Read off"
    return Switch(label, Set("view.probe"), study.document.view.probe is not None, (None, place))


def questions(study: Study) -> list[Part]:
    document, view = study.document, study.document.view
    found: list[Part] = [what_if(document)]
    if (place := first_place(study)) is not None:
        found.append(read_off(study, place))
        if len(study.axes) == 1 and (view.probe is not None or view.extend):
            found.append(Switch("Look ahead", Set("view.extend"), view.extend > 0, (0, _AHEAD)))
    return found


def caption(document: Document, lines: Markup | None = None) -> Markup:
    """`lines` take the place of the scene's own paragraphs."""
    scene = None if document.scene is None else document.scenes[document.scene]
    name = tag("h2", scene.name) if scene and scene.name else None
    if scene and lines is None:
        lines = join(tag("p", part) for part in scene.caption.split("\n\n"))
    return tag("div", name, lines, class_="lsviz-caption", role="status", tabindex=0 if scene else None)


def steps(document: Document) -> list[Part]:
    count = len(document.scenes)
    place = f"{count} kept" if document.scene is None else f"{document.scene + 1} of {count}"
    back, forward = (
        Button(label, step, disabled=step.target(document) is None, again=True, look="secondary")
        for label, step in (("Back", Step(-1)), ("Next", Step(1)))
    )
    return [back, Text(tag("span", place, class_="lsviz-place")), forward]
