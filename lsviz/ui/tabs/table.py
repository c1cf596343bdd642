"""The Table tab: the same rows as the chart, to type in."""

import math

import streamlit as st

from lsviz.charts.stage import Stage
from lsviz.session.table_page import table_page
from lsviz.ui.components import mount
from lsviz.ui.run import current
from lsviz.ui.widgets import say

_PAGE_ROWS = 100
_MOST_COLUMNS = 30


def show(stage: Stage) -> None:
    study = stage.study
    document, spec, rows = study.document, study.spec, study.listed_rows()
    pages = max(1, math.ceil(rows.size / _PAGE_ROWS)) if document.table.size else 1
    both = st.container(key="rows")
    place = both.container()
    page = 1
    if pages > 1:
        page = both.pagination(pages, key=f"page/{id(document.table)}")
        rows = rows[(page - 1) * _PAGE_ROWS : page * _PAGE_ROWS]
    names = list(study.columns)
    if (
        numbering := spec.numbering
    ) and numbering.start == numbering.step == 1:  # Each line shows it already.
        names.remove(numbering.name)
    if len(names) > _MOST_COLUMNS:
        say(f"Showing {_MOST_COLUMNS} of {len(names):,} columns, the fitted ones first.")
        names = list(dict.fromkeys([*spec.x, spec.y, *names]))[:_MOST_COLUMNS]
    with place:
        mount("table", "table", table_page(stage, rows, names, page == pages) | {"aim": current().aim})
