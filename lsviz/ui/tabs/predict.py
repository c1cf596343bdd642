"""The Predict tab: put the fit to use, forwards and backwards, and see how far it can be trusted."""

import streamlit as st

from lsviz.charts.stage import Stage
from lsviz.charts.views.probe import first_place
from lsviz.controls import audience, predicting
from lsviz.export.spreadsheets import as_cells
from lsviz.ui import copy_equation
from lsviz.ui.components import copy_button
from lsviz.ui.drawing import draw
from lsviz.ui.tabs import held_back
from lsviz.ui.widgets import control, field, say
from lsviz.uses import catalogue, runs, testing


def show(stage: Stage) -> None:
    fit, uses = stage.fit, {use.name: use for use in catalogue.offered(stage)}
    assert fit is not None
    uses.pop(runs.TITLE, None)  # It has a tab of its own.
    with st.container(key="predict-bar", horizontal=True, vertical_alignment="center", gap="medium"):
        name = st.segmented_control(
            "Question",
            list(uses),
            default=next(iter(uses)),
            required=True,
            key="predict page",
            label_visibility="collapsed",
            persist_state="page",
        )
        if len(stage.study.axes) == 1:
            _on_the_chart(stage)
    use = uses.get(name) or next(iter(uses.values()))
    question, answers = st.columns([1, 3])
    with question:
        draw(predicting.question(use, stage, fit))
        if use is testing.USE:
            held_back.choose(stage.study.document)
    with answers:
        for answer in use.answers(stage, fit):
            st.html(answer.html)
            if answer.full:
                copy_button("Copy the table", as_cells(answer.full), answer.title)
    say("Take the equation with you", "heading")
    copy_equation.show(fit, "predict")


def _on_the_chart(stage: Stage) -> None:
    most = max(2.0, stage.view.extend)
    field(
        st.slider,
        "Extend past the data",
        "view.extend",
        max_value=most,
        min_value=0.0,
        step=0.05,
        format="percent",
        width=280,
    )
    place, hint = first_place(stage.study), "Drag it along the curve to read off predictions."
    handle = audience.read_off(stage.study.document, place)
    control(
        st.checkbox, "A handle on the curve", handle.command, handle.on, {True: place, False: None}, help=hint
    )
