"""Present mode: the board alone and enlarged, between a line of controls and the scene's caption."""

from functools import partial

import streamlit as st

from lsviz.charts.html.equations import heading
from lsviz.charts.html.markup import tag
from lsviz.charts.plotly.picture import caveats
from lsviz.charts.stage import Stage
from lsviz.controls import asking, audience, layers, sliders
from lsviz.controls.parts import Group
from lsviz.documents.commands.settings import Set
from lsviz.documents.study import Study
from lsviz.session.commands import Redo, Undo
from lsviz.ui import classroom, scenes
from lsviz.ui.components import mount
from lsviz.ui.drawing import draw
from lsviz.ui.panels import labels, model
from lsviz.ui.run import current
from lsviz.ui.widgets import button, control, field

_HEADINGS = {"Equation": "equation", "Sentence": "sentence", "Both": "both"}


def way_in(study: Study) -> None:
    """The header's part: the button, and the switches of whatever was left on."""
    document = study.document
    if document.before:
        draw([audience.what_if(document)])
    if document.view.probe is not None:
        draw([audience.read_off(study, document.view.probe)])
    scenes.menu(document)
    mount("door", "door", False, width="content")


def undo_and_redo(with_icons: bool = False) -> None:
    visitor = current().visitor
    for label, command, possible in (
        ("Undo", Undo(), visitor.can_undo),
        ("Redo", Redo(), visitor.history.future),
    ):
        icon = f":material/{label.lower()}:" if with_icons else None
        button(label, command, again=True, icon=icon, type="tertiary", disabled=not possible)


def above(study: Study) -> None:
    document, view = study.document, study.document.view
    with st.container(key="presenting", horizontal=True, vertical_alignment="center"):
        st.html(tag("h1", view.title, class_="lsviz-title") if view.title else tag("span"))
        with st.container(key="remote", horizontal=True, vertical_alignment="center", width="content"):
            classroom.menu()
            draw(audience.questions(study))
            undo_and_redo()
            choose = partial(model.show, with_sliders=False)
            for title, show in (("Model", choose), ("Labels", _look), ("Teach", _teach)):
                menu = st.popover(title, key=f"remote/{title}", type="tertiary", on_change="rerun")
                if menu.open:
                    with menu, st.container(width=320):
                        show(study)
            scenes.menu(document)
            mount("door", "door", True, width="content")


def below(stage: Stage) -> None:
    with st.container():
        if lines := caveats(stage):
            st.html(tag("p", "; ".join(lines), class_="lsviz-caveats"))
    with st.container(key="levers", horizontal=True):
        draw((sliders if current().visitor.lesson is None else layers).in_use(stage.study))
    scenes.stepper(stage.study.document)


def _teach(study: Study) -> None:
    classroom.start()
    visitor, parts = current().visitor, layers.switches(study, with_sliders=False)
    if visitor.lesson is not None:  # The settings then stand under the board, and cannot be drawn twice.
        parts = [part for part in parts if not isinstance(part, Group)]
    draw([*asking.question(study, visitor.results), *parts])


def _look(study: Study) -> None:
    labels.show(study)
    control(st.pills, "Over the chart", Set("view.heading"), heading(study), _HEADINGS, required=True)
    field(st.checkbox, "Residual bars", "view.residual_bars")
    field(st.checkbox, "95% confidence band", "view.confidence_band")
