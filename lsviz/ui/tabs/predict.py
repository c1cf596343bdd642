"""The Predict tab: one question of the fit at a time, from those that the data call for."""

from typing import Any

import streamlit as st

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.charts.stage import Stage
from lsviz.charts.views.probe import first_place
from lsviz.controls import audience, deciding, predicting
from lsviz.documents.mix import needs_sliders
from lsviz.documents.study import Study
from lsviz.export.spreadsheets import as_cells
from lsviz.ui import copy_equation
from lsviz.ui.components import copy_button
from lsviz.ui.drawing import draw
from lsviz.ui.run import current
from lsviz.ui.tabs import held_back
from lsviz.ui.widgets import control, field, say
from lsviz.uses import backwards, catalogue, forwards, ranking, sliding, testing
from lsviz.uses.answer import Use

_PADDING, _PHONE_ROW, _ROW = 5, 56, 130  # In characters.


def show(stage: Stage) -> None:
    fit, uses = stage.fit, {use.name: use for use in catalogue.offered(stage)}
    assert fit is not None
    first = catalogue.likeliest(stage, fit).name
    with st.container(key="predict-bar", horizontal=True, vertical_alignment="center", gap="medium"):
        use = uses.get(_question(list(uses), first)) or uses[first]
        _switches(use, stage, fit)
    _ask_and_answer(use, stage, fit)
    if use is forwards.USE:
        say("Take the equation with you", "heading")
        copy_equation.show(fit, "predict")


def _question(names: list[str], first: str) -> str:
    """One row of words, or a list where they would take more than one."""
    shared: dict[str, Any] = {"label_visibility": "collapsed", "persist_state": "page"}
    if sum(len(name) + _PADDING for name in names) > (_PHONE_ROW if current().narrow else _ROW):
        place = names.index(first)
        return str(
            st.selectbox("Question", names, place, key="predict list", filter_mode=None, width=280, **shared)
        )
    return str(
        st.segmented_control("Question", names, default=first, required=True, key="predict page", **shared)
    )


def _switches(use: Use, stage: Stage, fit: DiagnosedFit) -> None:
    if use is ranking.USE:
        draw([deciding.keep_ranking(stage, fit)])
    elif use is sliding.USE:
        _read_off(stage.study, "On the chart, and in Present")
    elif use in (forwards.USE, backwards.USE) and len(stage.study.axes) == 1:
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
        if not needs_sliders(stage.study):
            _read_off(
                stage.study, "A handle on the curve", "Drag it along the curve to read off predictions."
            )


def _read_off(study: Study, label: str, hint: str | None = None) -> None:
    place = first_place(study)
    switch = audience.read_off(study, place)
    control(st.checkbox, label, switch.command, switch.on, {True: place, False: None}, help=hint)


def _ask_and_answer(use: Use, stage: Stage, fit: DiagnosedFit) -> None:
    parts = predicting.question(use, stage, fit)
    if use is sliding.USE:
        question, beside = st.container(key="mix", horizontal=True), st.container()
    elif parts or use is testing.USE:
        question, beside = st.columns([1, 3])
    else:
        question = beside = st.container()
    with question:
        draw(parts)
        if use is testing.USE:
            held_back.choose(stage.study.document)
    with beside, st.container(key="answers"):
        for answer in predicting.answers(use, stage, fit):
            st.html(answer.html)
            if answer.full:
                copy_button("Copy the table", as_cells(answer.full), answer.title)
