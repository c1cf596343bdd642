"""The row above the board."""

import streamlit as st

from lsviz.charts.stage import Stage
from lsviz.ui import learn, present, share
from lsviz.ui.session import Session
from lsviz.ui.widgets import redo, undo


def show(session: Session, stage: Stage) -> None:
    history = session.history
    with st.container(key="header", horizontal=True, vertical_alignment="center"):
        learn.switch()
        st.space("stretch")
        st.button("Undo", icon=":material/undo:", type="tertiary", on_click=undo, disabled=not history.past)
        st.button(
            "Redo",
            icon=":material/redo:",
            type="tertiary",
            on_click=redo,
            disabled=not history.future,
        )
        share.show(session, stage)
        present.button(session)
