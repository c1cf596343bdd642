"""The Share menu."""

import streamlit as st

from lsviz.charts.stage import Stage
from lsviz.ui import keeping
from lsviz.ui.session import Session


def show(session: Session, stage: Stage) -> None:
    menu = st.popover("Share", key="share", on_change="rerun")
    if menu.open:
        with menu:
            keeping.link(session.document)
            keeping.save(session.document)
            keeping.start_over(session)
