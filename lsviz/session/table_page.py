"""A page of the table, as the browser receives it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lsviz.arrays import Rows
from lsviz.charts.axes import titled
from lsviz.charts.stage import Stage
from lsviz.documents.derived import SHOWN_DIGITS
from lsviz.documents.table import cell_text
from lsviz.formulas.numbers import FULL_DIGITS, significant


def table_page(stage: Stage, rows: Rows, names: Sequence[str], is_last: bool) -> dict[str, Any]:
    study, fit = stage.study, stage.fit
    table, edits = study.document.table, study.document.edits
    digits = {name: FULL_DIGITS if name in study.document.own_names else SHOWN_DIGITS for name in names}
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
                "editable": name in table.columns,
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
        "edited": [(cell.row, cell.column) for cell in edits.cells if table.size],
        "count": study.shown.size,
        "next": study.shown.size if is_last else None,
    }
