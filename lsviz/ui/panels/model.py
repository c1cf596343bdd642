"""The choice of model, and the coefficient functions that only the app offers."""

import streamlit as st

from lsviz.controls import model
from lsviz.documents.commands.remodelling import ShapeCoefficient
from lsviz.documents.study import Study
from lsviz.spec import Terms
from lsviz.ui.drawing import draw
from lsviz.ui.widgets import control, literal

_COEFFICIENTS = ("α", "α²", "e^α", "1/α")


def show(study: Study, with_sliders: bool = True) -> None:
    kinds, settings = model.parts(study, with_sliders)
    draw([kinds])
    with st.container():
        draw([settings])
        if isinstance(chosen := study.document.spec.model, Terms):
            _coefficient_functions(chosen)


def _coefficient_functions(chosen: Terms) -> None:
    shaped = any(term.coefficient != "α" for term in chosen.terms)
    if shaped or st.toggle("Coefficient functions", help="Fit α in α², e^α or a function that you type."):
        for basis, coefficient in {term.basis: term.coefficient for term in chosen.terms}.items():
            control(
                st.selectbox,
                f"Coefficient of {literal(basis)}",
                ShapeCoefficient(basis),
                coefficient,
                options=list(dict.fromkeys([*_COEFFICIENTS, coefficient])),
                accept_new_options=True,
            )
