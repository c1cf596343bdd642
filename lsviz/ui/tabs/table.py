"""The Table tab: the same rows as the chart, to type in."""

import math

import numpy as np
import streamlit as st

from lsviz.charts.axes import titled
from lsviz.charts.stage import Stage
from lsviz.documents.table import cell_text
from lsviz.formulas.numbers import significant
from lsviz.ui.board.components import mount
from lsviz.ui.session import current
from lsviz.ui.widgets import say

_PAGE_ROWS = 100
_MOST_COLUMNS = 30


def show(stage: Stage) -> None:
    study = stage.study
    document, spec, fit = study.document, study.spec, study.visible_fit
    rows = np.flatnonzero(study.shown)
    pages = max(1, math.ceil(rows.size / _PAGE_ROWS)) if document.table.size else 1
    place = st.container()
    page = 1
    if pages > 1:
        page = st.pagination(pages, key=f"page/{id(document.table)}")
        rows = rows[(page - 1) * _PAGE_ROWS : page * _PAGE_ROWS]
    names = list(study.columns)
    if len(names) > _MOST_COLUMNS:
        say(f"Showing {_MOST_COLUMNS} of {len(names):,} columns, the fitted ones first.")
        names = list(dict.fromkeys([*spec.x, spec.y, *names]))[:_MOST_COLUMNS]

    digits = {name: 15 if name in document.table.columns else 6 for name in names}
    results = {}
    if fit:
        on_page = np.flatnonzero(np.isin(fit.rows, rows))
        results = {
            int(fit.rows[i]): [significant(fit.fitted[i], 5), significant(fit.residuals[i], 3)]
            for i in on_page
        }
    data = {
        "acknowledged": stage.step,
        "table": current().name_of(document.table),
        "columns": [
            {
                "name": name,
                "title": titled(name, document.table.units.get(name, "")),
                "editable": name in document.table.columns,
            }
            for name in names
        ],
        "rows": [
            {
                "row": row,
                "cells": [cell_text(study.columns[name], row, digits[name]) for name in names],
                "results": results.get(row, ["", ""]),
                "used": row not in document.edits.left_out,
            }
            for row in rows.tolist()
        ],
        "edited": [(cell.row, cell.column) for cell in document.edits.cells if document.table.size],
        "next": study.shown.size if page == pages else None,
    }
    with place:
        mount("table", "table", data)
