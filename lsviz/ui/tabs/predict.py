"""The Predict tab: put the fit to use, forwards and backwards, and see how far it can be trusted."""

from typing import Any

import streamlit as st

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.charts.stage import Stage
from lsviz.charts.views.probe import first_place
from lsviz.controls import audience, predicting, sliders
from lsviz.export.spreadsheets import as_cells
from lsviz.ui import copy_equation
from lsviz.ui.components import copy_button
from lsviz.ui.drawing import draw
from lsviz.ui.run import current
from lsviz.ui.tabs import held_back
from lsviz.ui.widgets import control, field, say
from lsviz.uses import catalogue, optimising, ranking, sliding, testing
from lsviz.uses.answer import Answer, Use

_PADDING, _PHONE_ROW, _ROW = 5, 56, 130  # In characters.


def show(stage: Stage) -> None:
    fit, uses = stage.fit, {use.name: use for use in catalogue.offered(stage)}
    assert fit is not None
    with st.container(key="predict-bar", horizontal=True, vertical_alignment="center", gap="medium"):
        use = uses.get(_question(list(uses))) or next(iter(uses.values()))
        if len(stage.study.axes) == 1 and use not in (ranking.USE, optimising.USE):
            _on_the_chart(stage)
    if use is sliding.USE:  # Their own readout follows the hand, which a table drawn by Streamlit cannot.
        with st.container(key="mix", horizontal=True):
            draw(sliders.of_x(stage.study, with_readout=True))
        for answer in use.answers(stage, fit):
            st.html(Answer("", remarks=answer.remarks).html)
            copy_button("Copy the table", as_cells(answer.full), answer.title)
    else:
        _ask_and_answer(use, stage, fit)
    say("Take the equation with you", "heading")
    copy_equation.show(fit, "predict")


def _question(names: list[str]) -> str:
    """One row of words, or a list where they would take more than one."""
    shared: dict[str, Any] = {"label_visibility": "collapsed", "persist_state": "page"}
    if sum(len(name) + _PADDING for name in names) > (_PHONE_ROW if current().narrow else _ROW):
        return str(st.selectbox("Question", names, key="predict list", filter_mode=None, width=280, **shared))
    return str(
        st.segmented_control("Question", names, default=names[0], required=True, key="predict page", **shared)
    )


def _ask_and_answer(use: Use, stage: Stage, fit: DiagnosedFit) -> None:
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
