"""New columns, filters, and several y columns as groups, behind one expander."""

import streamlit as st

from lsviz.documents.commands.filtering import HoldOut
from lsviz.documents.commands.stacking import Stack, stackable
from lsviz.documents.study import Study
from lsviz.ui.panels import filters, new_columns
from lsviz.ui.widgets import button, form, say


def show(study: Study) -> None:
    shaping = study.document.shaping
    section = st.expander("Shape the data", key="shaping", on_change="rerun")
    if not section.open:
        if shaping.filters:
            say("A filter is leaving rows out.")
        return
    with section:
        pages = {"New column": new_columns.show, "Filter": filters.show, "Several y": _several_y}
        page = st.pills(
            "Shape the data",
            list(pages),
            default="New column",
            required=True,
            key="shaping page",
            label_visibility="collapsed",
            persist_state="page",
        )
        pages[page](study)
        if shaping.hold_back:  # Its own controls are under Predict, which needs a fit.
            button("Bring back the test rows", HoldOut(), type="tertiary")


def _several_y(study: Study) -> None:
    choices = stackable(study)
    if len(choices) < 2:
        say("This needs two or more columns of numbers besides x.")
        return
    with form(Stack(), "names", "as_runs", clear_on_submit=True):
        st.multiselect(
            "Columns that measure the same thing", choices, key="names", placeholder="Choose two or more"
        )
        if not study.document.shaping.runs:
            st.checkbox("Each by itself, as runs", key="as_runs")
        st.form_submit_button("Fit them as groups")
    say("They are laid end to end in a new table, with one curve for each. Undo brings this one back.")
