"""New columns, filters, and several y columns as groups or replicates, behind one expander."""

import streamlit as st

from lsviz.documents.commands.filtering import HoldOut
from lsviz.documents.commands.replicating import Replicate
from lsviz.documents.commands.stacking import Stack, stackable
from lsviz.documents.study import Study
from lsviz.ui.panels import filters, new_columns
from lsviz.ui.run import current
from lsviz.ui.widgets import button, say


def show(study: Study) -> None:
    shaping = study.document.shaping
    section = st.expander("Shape the data", key="shaping", on_change="rerun")
    if not section.open:
        if shaping.filters:
            say("A filter is leaving rows out.")
        return
    with section:
        pages = {"New column": new_columns.show, "Filter": filters.show, "Several y": _several_y}
        if study.document.plate:  # Its wells are marked as replicates on the plate.
            del pages["Several y"]
        page = st.pills(
            "Shape the data",
            list(pages),
            default="New column",
            required=True,
            key="shaping page",
            label_visibility="collapsed",
            persist_state="page",
        )
        pages.get(page, new_columns.show)(study)
        if shaping.hold_back:  # Its own controls are under Predict, which needs a fit.
            button("Bring back the test rows", HoldOut(), type="tertiary")


def _several_y(study: Study) -> None:
    choices = stackable(study)
    if len(choices) < 2:
        say("This needs two or more columns of numbers besides x.")
        return
    key = f"several y/{current().visitor.names.get(study.document.table, '')}"
    st.multiselect("Columns that measure the same thing", choices, key=key, placeholder="Choose two or more")
    button("Fit them as groups", Stack(), {"names": key})
    button("Fit them as replicates", Replicate(), {"names": key})
    if not study.document.shaping.runs:
        button("Fit each by itself, as runs", Stack(as_runs=True), {"names": key})
    say(
        "Groups get a curve each, replicates share one, and runs get a row each. Undo brings this table back."
    )
