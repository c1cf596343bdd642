"""The Predict tab: put the fit to use, forwards and backwards, and see how far it can be trusted."""

import numpy as np
import streamlit as st

from lsviz.analysis.result import Fit
from lsviz.charts.stage import Stage
from lsviz.documents.document import changed
from lsviz.documents.study import Study
from lsviz.documents.table import positions
from lsviz.errors import LsvizError
from lsviz.ui import copy_equation
from lsviz.ui.predicting import backwards, forwards, testing
from lsviz.ui.waiting import in_worker
from lsviz.ui.widgets import control, say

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
            _on_the_chart(stage, fit)
    _PAGES[page](stage, fit)
    say("Take the equation with you", "heading")
    copy_equation.show(fit, "predict")


def rivals(study: Study) -> tuple[Fit, ...]:
    """The models that fan out while the curve is extended."""
    document, fit = study.document, study.visible_fit
    if not document.view.extend or fit is None or len(study.axes) != 1:
        return ()
    from lsviz.analysis.rivals import equally_good  # Brings in the whole search.

    try:
        return in_worker(
            "Looking for equally good models", (document.table, document.pinned("")), equally_good, fit
        )
    except LsvizError:  # Too few points, or cancelled. The fit itself stands.
        return ()


def _on_the_chart(stage: Stage, fit: Fit) -> None:
    percent = round(100 * stage.view.extend)
    control(
        st.slider,
        "Extend past the data",
        "extend",
        percent,
        lambda document, percent: changed(document, "view.extend", percent / 100),
        min_value=0,
        max_value=max(200, percent),
        step=5,
        format="%d%%",
        width=280,
    )
    x = fit.columns[stage.study.axes[0]]
    control(
        st.checkbox,
        "A handle on the curve",
        "probe shown",
        stage.view.probe is not None,
        lambda document, on: changed(
            document, "view.probe", float(np.median(positions(x[fit.rows]))) if on else None
        ),
        help="Drag it along the curve to read off predictions.",
    )
