"""What a spreadsheet makes of text that it is handed, by file or by clipboard."""

import csv
import io
import math
import re
from collections.abc import Iterable

LONGEST_FORMULA = 8_191  # Characters, after the equals sign.
RUNS_AS_FORMULA = r"^(\s*[-=+@]|[\t\r])"
DEFUSED = r"'\1"


def defused(text: str) -> str:
    """An apostrophe goes before whatever a spreadsheet would run."""
    return re.sub(RUNS_AS_FORMULA, DEFUSED, text)


def as_cells(rows: Iterable[Iterable[str | float | None]], separator: str = "\t") -> str:
    """With the 15 digits that a spreadsheet keeps."""

    def written(cell: str | float | None) -> str:
        if isinstance(cell, str):
            return defused(cell)
        return f"{cell:.15g}" if cell is not None and math.isfinite(cell) else ""

    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(map(written, row) for row in rows)
    return text.getvalue()


def as_csv(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    """Without the mark at its start, Excel reads the file in the computer's own code page."""
    return as_cells(rows, ",").encode("utf-8-sig")
