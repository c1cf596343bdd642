"""Stepping through scenes, for talks and lessons alike."""

import streamlit as st

from lsviz.charts.markup import join, tag
from lsviz.documents.scenes import Step
from lsviz.ui.board.components import mount
from lsviz.ui.session import Session
from lsviz.ui.widgets import edit_button


def stepper(session: Session) -> None:
    """The scene's name and caption, with Back and Next. The arrow keys and a clicker step too."""
    document = session.document
    if not document.scenes:
        return
    with st.container(key="stepper"):
        count = len(document.scenes)
        place, words = f"{count} kept", []
        if document.scene is not None:
            scene = document.scenes[document.scene]
            place = f"{document.scene + 1} of {count}"
            words = [tag("strong", scene.name), tag("span", scene.caption)]
        st.html(tag("p", join(words), class_="lsviz-caption", role="status"))
        with st.container(key="steps", horizontal=True, vertical_alignment="center", width="content"):
            back, forward = Step(-1), Step(1)
            edit_button("Back", back.apply, key="step/back", disabled=back.target(document) is None)
            st.html(tag("span", place, class_="lsviz-place"), width="content")
            edit_button("Next", forward.apply, key="step/next", disabled=forward.target(document) is None)
        mount("stepping", "stepping", {})
