"""The Predict tab: put the fit to use, forwards and backwards, and see how far it can be trusted."""

import streamlit as st

from lsviz.charts.stage import Stage
from lsviz.charts.views.probe import first_place
from lsviz.controls import audience
from lsviz.ui import copy_equation
from lsviz.ui.predicting import backwards, forwards, testing
from lsviz.ui.widgets import control, field, say

_PAGES = {"y from x": forwards.show, "x from y": backwards.show, "Test the fit": testing.show}


def show(stage: Stage) -> None:
    fit = stage.fit
    assert fit is not None
    with st.container(key="predict-bar", horizontal=True, vertical_alignment="center", gap="medium"):
        page = st.segmented_control(
            "Question",
            list(_PAGES),
            default="y from x",
            required=True,
            key="predict page",
            label_visibility="collapsed",
            persist_state="page",
        )
        if len(stage.study.axes) == 1:
            _on_the_chart(stage)
    _PAGES[page](stage, fit)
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
