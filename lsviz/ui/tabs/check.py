"""The Check tab: the evidence behind the notes."""

import streamlit as st

from lsviz.charts.html.markup import tag
from lsviz.charts.stage import Stage
from lsviz.charts.views import checks
from lsviz.ui.components import show_chart
from lsviz.ui.widgets import say


def show(stage: Stage) -> None:
    fit = stage.fit
    assert fit
    if not checks.has_misses(fit):
        say("The curve passes through every point, so there are no misses to check.")
    else:
        places = st.container(key="checks").columns(4)
        for place, (title, reading, chart) in zip(places, checks.evidence(stage, fit), strict=True):
            with place, st.container(gap=None):
                say(title, "heading")
                show_chart(chart, f"check/{title}", f"{title}. {reading}", 230)
                say(reading)
    left, right = st.columns([1, 2.4], gap="large")
    left.html(checks.further_scores(fit))
    with right:
        if table := checks.anova_table(fit):
            st.html(tag("div", table, class_="lsviz-wide"))
        else:
            say("An ANOVA table needs a linear model, plain least squares and points to spare.")
