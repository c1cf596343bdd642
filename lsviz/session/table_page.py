"""A page of the table, as the browser receives it."""

import math
from typing import Any

import numpy as np

from lsviz.charts.axes import titled
from lsviz.charts.stage import Stage
from lsviz.documents.derived import SHOWN_DIGITS
from lsviz.documents.plates.plate import NET
from lsviz.documents.study import Study
from lsviz.documents.table import cell_text
from lsviz.formulas.numbers import FULL_DIGITS, significant

_PAGE_ROWS = 100
_MOST_COLUMNS = 30


def page_count(study: Study) -> int:
    return max(1, math.ceil(study.listed_rows().size / _PAGE_ROWS)) if study.document.table.size else 1


def listed_columns(study: Study) -> tuple[list[str], str]:
    """Their names, and a remark if they are not all."""
    spec, names = study.spec, study.listed_names()
    if spec.numbering and spec.numbering.start == spec.numbering.step == 1:  # Each line shows it already.
        names.remove(spec.numbering.name)
    if len(names) <= _MOST_COLUMNS:
        return names, ""
    remark = f"Showing {_MOST_COLUMNS} of {len(names):,} columns, the fitted ones first."
    return list(dict.fromkeys([*spec.x, spec.y, *names]))[:_MOST_COLUMNS], remark


def table_page(stage: Stage, page: int = 1) -> dict[str, Any]:
    study, fit = stage.study, stage.fit
    rows, names, pages = study.listed_rows(), listed_columns(study)[0], page_count(study)
    if pages > 1:
        rows = rows[(page - 1) * _PAGE_ROWS : page * _PAGE_ROWS]
    table, edits = study.document.table, study.document.edits
    digits = {
        name: FULL_DIGITS if name in study.document.own_names and name != NET else SHOWN_DIGITS
        for name in names
    }
    # A student's row could arrive in the empty one while the teacher was typing there.
    question = stage.view.question
    is_filling = question and question.kind == "measure" and stage.audience and stage.audience.results
    results = {}
    if fit:  # Without commas, like the cells beside them.
        results = {
            int(fit.rows[i]): [
                significant(fit.fitted[i], 5, commas=False),
                significant(fit.residuals[i], 3, commas=False),
            ]
            for i in np.flatnonzero(np.isin(fit.rows, rows))
        }
    return {
        "version": stage.version,
        "columns": [
            {
                "name": name,
                "title": titled(name, table.units.get(name, "")),
                "editable": name in table.columns and not stage.locked,
            }
            for name in names
        ],
        "rows": [
            {
                "row": row,
                "cells": [cell_text(study.columns[n], row, digits[n]) for n in names],
                "results": results.get(row, ["" if study.shown[row] else "filtered out", ""]),
                "used": row not in edits.left_out,
            }
            for row in rows.tolist()
        ],
        "edited": [(cell.row, cell.column) for cell in edits.altered_cells(table)],
        "count": study.shown.size,
        "next": study.shown.size if page == pages and not (stage.locked or is_filling) else None,
    }
