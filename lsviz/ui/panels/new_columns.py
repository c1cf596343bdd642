"""Columns made from a formula, and the uncertainties that they carry along."""

import numpy as np
import streamlit as st

from lsviz.documents.commands.column_roles import ChooseX, ChooseY
from lsviz.documents.commands.reshaping import Define
from lsviz.documents.derived import Derived, sigma_name
from lsviz.documents.shaping import MOST_FORMULAS
from lsviz.documents.study import Study
from lsviz.documents.table import is_blank, is_date
from lsviz.formulas.parse import quote
from lsviz.spec import Uncertainty
from lsviz.ui.panels.inputs import uncertainty_input
from lsviz.ui.widgets import button, control, say


def show(study: Study) -> None:
    formulas, made = study.document.shaping.formulas, study.document.new_columns()
    for place, text in enumerate(formulas):
        change = Define(text, seen=(place, len(formulas)))
        control(st.text_input, f"New column {place + 1}", change, text, label_visibility="collapsed")
        usable = made[place] if made and made[place].name in study.columns else None
        with st.container(horizontal=True, gap="small"):
            if usable:
                taken = usable.name in (study.spec.y, *study.spec.x)
                button("Use as y", ChooseY(usable.name), type="tertiary", disabled=taken)
                button("Use as x", ChooseX((usable.name,), alone=True), type="tertiary", disabled=taken)
            button("Remove", change, type="tertiary")
        if usable:
            _remarks(study, usable)
    if len(formulas) < MOST_FORMULAS:
        date = next((name for name, cells in study.columns.items() if is_date(cells)), None)
        example = f"such as month({quote(date)})" if date else f"such as {quote(study.spec.y)}^2"
        control(st.text_input, "Add a column from a formula", Define(), "", placeholder=example)
    if sources := dict.fromkeys(source for each in made for source in each.sources):
        sigmas = dict(study.document.shaping.sigmas)
        if st.toggle("Carry uncertainties", bool(sigmas), disabled=bool(sigmas)) or sigmas:
            for source in sources:
                _sigma(study, source, sigmas.get(source))


def _remarks(study: Study, made: Derived) -> None:
    lost = study.shown & is_blank(study.columns[made.name])
    for source in made.sources:
        lost &= ~is_blank(study.columns[source])
    if rows := np.flatnonzero(lost).tolist():
        more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
        say(f"It cannot be worked out for row {rows[0] + 1}{more}, and is blank there.", "problem")
    if sigma_name(made.name) in study.columns:
        say(f"Its uncertainty is in “{sigma_name(made.name)}”.")


def _sigma(study: Study, source: str, rule: Uncertainty | None) -> None:
    columns = study.document.table.columns
    spare = [name for name in columns if study.columns[name].dtype == float and name != source]
    spare.sort(key=lambda name: (name in (*study.spec.x, study.spec.y), source not in name))
    uncertainty_input("source", source, rule, spare)
