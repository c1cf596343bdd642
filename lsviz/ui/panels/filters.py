"""Keeping only some rows: by value, by range or by date."""

import streamlit as st

from lsviz.analysis.fitting.predictors import levels_of
from lsviz.arrays import factorised
from lsviz.documents.commands.filtering import FilterBy, KeepValues, Limit
from lsviz.documents.shaping import MOST_FILTERS, Filter
from lsviz.documents.study import Study
from lsviz.documents.table import is_date, is_text
from lsviz.ui.panels.inputs import limit_input
from lsviz.ui.widgets import control, literal, say

_MOST_LISTED = 1_000
_FEW_NUMBERS = 12


def show(study: Study) -> None:
    rules = {rule.column: rule for rule in study.document.shaping.filters}
    control(
        st.multiselect,
        "Keep rows by",
        FilterBy(),
        list(rules),
        options=list(dict.fromkeys([*study.columns, *rules])),
        max_selections=MOST_FILTERS,
        select_all=False,
        placeholder="Choose a column",
    )
    for name, rule in rules.items():
        if name in study.columns:
            _rule(study, rule)
    if any(rule.is_set for rule in rules.values()):
        present = study.shown.size - len(study.document.edits.deleted)
        say(f"Keeping {int(study.in_any_run.sum()):,} of {present:,} rows.")


def _rule(study: Study, rule: Filter) -> None:
    cells = study.columns[rule.column]
    if not is_text(cells):
        limit_input(
            literal(f"{rule.column} from"), Limit("filter", rule.column, "low"), rule.low, is_date(cells)
        )
        limit_input(
            literal(f"{rule.column} up to"), Limit("filter", rule.column, "high"), rule.high, is_date(cells)
        )
    distinct = factorised(cells)[1]
    if is_text(cells) or rule.values or len(distinct) <= min(_FEW_NUMBERS, len(cells) / 2):
        control(
            st.multiselect,
            literal(f"{rule.column} is"),
            KeepValues(column=rule.column),
            list(rule.values),
            options=list(dict.fromkeys([*levels_of(distinct[:_MOST_LISTED]), *rule.values])),
            accept_new_options=len(distinct) > _MOST_LISTED,
            placeholder="Anything",
        )
