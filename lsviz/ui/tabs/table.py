"""The Table tab: the same rows as the chart, to type in."""

import streamlit as st

from lsviz.charts.stage import Stage
from lsviz.session.table_page import listed_columns, page_count, table_page
from lsviz.ui.components import mount
from lsviz.ui.run import current
from lsviz.ui.widgets import say


def show(stage: Stage) -> None:
    study, both = stage.study, st.container(key="rows")
    place, pages = both.container(), page_count(study)
    page = both.pagination(pages, key=f"page/{id(study.document.table)}") if pages > 1 else 1
    if remark := listed_columns(study)[1]:
        say(remark)
    with place:
        mount("table", "table", table_page(stage, page) | {"aim": current().aim})
