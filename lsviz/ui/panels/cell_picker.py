"""The preview's cells and which of them are in use, as `web/app/cell_picker.js` draws them."""

from typing import Any, get_args

from lsviz.cells.addresses import column_letters, rectangle
from lsviz.typed.options import ColumnKind
from lsviz.ui.visits.requests import ReadAgain
from lsviz.ui.visits.upload import Upload
from lsviz.wording import counted

_HINTS = {
    "rest": "Drag over the cells to use, or click two corners. Click a line's number if it holds the names.",
    "begun": "Now click the opposite corner.",
}
_KINDS = {"f": "number", "M": "date"}


def picker_data(upload: Upload) -> dict[str, Any]:
    shown, place = upload.shown, upload.place
    lines, columns = rectangle(upload.options.cells) if upload.options.cells else (range(0), range(0))
    types: dict[Any, Any] = upload.reading.table.dtypes.to_dict() if upload.reading else {}

    def part(line: int) -> str:
        if place is None:
            return "row" if line in lines else ""
        return (
            "names"
            if line == place.names
            else "units"
            if line == place.units
            else "row" * bool(place.rows[line])
        )

    def heading(column: int) -> dict[str, Any]:
        name = place.columns.get(column, "") if place else ""
        kind = upload.options.kinds.get(name) or (
            _KINDS.get(types[name].kind, "text") if name in types else ""
        )
        is_after_gap = column > 0 and column - 1 not in shown.columns
        return {"letter": column_letters(column), "name": name, "kind": kind, "afterGap": is_after_gap}

    gaps = [line - before - 1 for before, line in zip([-1, *shown.lines], shown.lines, strict=False)]
    return {
        "command": ReadAgain(""),
        "columns": [heading(column) for column in shown.columns],
        "used": [column in (place.columns if place else columns) for column in shown.columns],
        "lines": [
            {
                "number": line + 1,
                "cells": cells,
                "part": part(line),
                "hidden": counted(gap, "more line") * bool(gap),
            }
            for (line, cells), gap in zip(shown.lines.items(), gaps, strict=True)
        ],
        "kinds": get_args(ColumnKind),
        "hints": _HINTS,
    }
