"""Keeping scenes and stepping through them, for talks and lessons alike."""

import streamlit as st

from lsviz.controls import asking, audience
from lsviz.documents.commands import scenes
from lsviz.documents.document import LONGEST_LABEL, Document
from lsviz.ui.drawing import draw
from lsviz.ui.run import current, drawn
from lsviz.ui.widgets import button, control, form, literal, say


def stepper(document: Document) -> None:
    """The scene's name and caption, with Back and Next. While it is shown, stepping.js takes keys."""
    if not document.scenes:
        return
    with st.container(key="stepper"):
        visitor = current().visitor
        st.html(asking.caption(document, visitor.learning) if visitor.room else audience.caption(document))
        with st.container(key="steps", horizontal=True, vertical_alignment="center", width="content"):
            draw(audience.steps(document))


def menu(document: Document) -> None:
    if current().visitor.learning:  # A lesson's scenes go when it closes, and would take a new one with them.
        return
    popover = st.popover("Scenes", key="scenes", type="tertiary", on_change="rerun")
    if not popover.open:
        return
    with popover, st.container(key="scene-list", width=360, gap="xsmall"):
        _new_scene(document)
        with st.container(gap="xsmall"):
            for index in range(len(document.scenes)):
                _entry(document, index)
        if document.scene is not None:
            _details(document, document.scene)
        if document.set_aside:
            button("Return to my unsaved view", scenes.ReturnToView(), type="tertiary")
        if others := document.set_aside[1:]:
            with st.expander("Other unsaved views", type="compact"):
                for place, view in enumerate(others, 1):
                    button(literal(view.describe()), scenes.ReturnToView(place), type="tertiary")


def _new_scene(document: Document) -> None:
    with form(scenes.KeepScene(), "name", "caption", clear_on_submit=True):
        if not document.scenes:
            say("Keep views as scenes, then step through them in Present with the arrow keys.")
        for part in ("name", "caption"):
            label = f"{part.capitalize()} of a new scene"
            st.text_input(
                label, key=part, placeholder=label, max_chars=LONGEST_LABEL, label_visibility="collapsed"
            )
        st.form_submit_button("Keep this view")


def _entry(document: Document, index: int) -> None:
    scene, number, on_show = document.scenes[index], index + 1, index == document.scene
    which = scenes.Which.of(document, index)
    with st.container(
        key=f"row-{index}", horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False
    ):
        label = literal(f"{number}. {scene.name}")
        label = f"**{label}**" if on_show and scene.name else label
        button(label, scenes.ShowScene(which), type="tertiary", width="stretch")
        for words, icon, command, possible in (
            (f"Move scene {number} up", "arrow_upward", scenes.MoveScene(which, -1), index > 0),
            (f"Move scene {number} down", "arrow_downward", scenes.MoveScene(which, 1), number < which.among),
            (f"Delete scene {number}", "delete", scenes.DeleteScene(which), True),
        ):
            button(words, command, icon=f":material/{icon}:", type="tertiary", disabled=not possible)


def _details(document: Document, index: int) -> None:
    """In one place for every scene, so that what is being typed outlasts a change of scene."""
    scene = document.scenes[index]
    with st.container(border=True, gap="xsmall"):
        say(f"Scene {index + 1}, on show")
        control(st.text_input, "Name", scenes.ReviseScene("name"), scene.name, max_chars=LONGEST_LABEL)
        control(
            st.text_area, "Caption", scenes.ReviseScene("caption"), scene.caption, max_chars=LONGEST_LABEL
        )
        visitor, study = current().visitor, drawn().study
        draw(asking.question(study, visitor.results, in_scene=True))
        unchanged = scenes.bare(visitor.document) == scene.document
        button("Replace with this view", scenes.ReviseScene("document"), disabled=unchanged)
