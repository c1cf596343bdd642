"""A class's results as CSV, with a row for each student."""

import csv
import io
from collections.abc import Iterator

import numpy as np

from lsviz.documents.asking.results import Answer, Results, Sheet
from lsviz.documents.table import LAST_DATE, cell_text, column_of
from lsviz.export.spreadsheets import defused

_DATES = np.empty(0, "datetime64[us]")


def make(results: Results) -> bytes:
    """The questions are numbered as they were first answered. Measured rows are as they were handed in."""
    names, students = results.names(), results.students.values()
    columns: dict[str, dict[str, str | float]] = {"student": dict(names)}
    if any(student.team for student in students):
        columns["team"] = {student.id: student.team for student in students}
    answered = (sheet for sheet in results.sheets if sheet.answers)
    for number, sheet in enumerate(answered, 1):
        for who, answer in sheet.answers.items():
            for part, value in _cells(sheet, answer):
                title = f"{number}. {sheet.heading.words}" + f" [{part}]" * bool(part)
                columns.setdefault(title, {})[who] = value
    file = io.StringIO()
    rows: list[list[str | float]] = [
        list(columns),
        *([cells.get(who, "") for cells in columns.values()] for who in names),
    ]
    csv.writer(file).writerows(
        [defused(c) if isinstance(c, str) else f"{c:.12g}" for c in row] for row in rows
    )
    return file.getvalue().encode(
        "utf-8-sig"
    )  # Without the mark, Excel reads it in the computer's own code page.


def _cells(sheet: Sheet, answer: Answer) -> Iterator[tuple[str, str | float]]:
    if sheet.topic.kind == "answer":
        yield "", answer.text
    yield from answer.values
    given = dict(answer.values)
    yield from ((f"score {name}" if name in given else name, value) for name, value in answer.figures)
    for number, row in enumerate(filter(None, answer.rows), 1):
        for name, value in zip(sheet.heading.columns, row, strict=False):
            if name:
                is_date = name in sheet.heading.dates
                shown = (
                    cell_text(column_of([value], _DATES), 0) if is_date and abs(value) < LAST_DATE else value
                )
                yield name + f", row {number}" * (number > 1), shown
