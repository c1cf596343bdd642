"""Learn: the list of lessons, and a lesson's steps in place of the controls of Fit."""

import streamlit as st

from lsviz.controls import layers
from lsviz.documents.study import Study
from lsviz.lessons import LESSONS
from lsviz.player.learning import Learn, lesson_title
from lsviz.ui import classroom
from lsviz.ui.drawing import draw
from lsviz.ui.run import current
from lsviz.ui.scenes import stepper
from lsviz.ui.widgets import button, control, say


def switch() -> None:
    visitor, modes = current().visitor, {"Fit": False, "Learn": True}
    control(
        st.segmented_control,
        "Mode",
        Learn(),
        visitor.learning,
        modes,
        required=True,
        label_visibility="collapsed",
    )


def show(study: Study) -> None:
    number, document = current().visitor.lesson, study.document
    if number is None:
        _contents()
        return
    with st.container(key="lesson"):
        button("All lessons", Learn(), icon=":material/arrow_back:", type="tertiary")
        say(lesson_title(number))
        stepper(document)
        with st.container():
            draw(layers.in_use(study))
        if document.scene == len(document.scenes) - 1 and number + 1 < len(LESSONS):
            button("Next lesson", Learn(lesson=number + 1), type="primary")
        classroom.start("lesson", type="tertiary")


def _contents() -> None:
    say("Short lessons on the live chart. Your own work waits under Fit.")
    with st.container(key="lessons", gap=None):
        for number in range(len(LESSONS)):
            label = lesson_title(number).replace(".", "\\.", 1)  # Not a Markdown list.
            button(label, Learn(lesson=number), type="tertiary")
