"""A table of answers: rounded for the screen, and in full for a spreadsheet."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import streamlit as st

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.results.fit import Fit
from lsviz.charts.axes import titled
from lsviz.charts.html.markup import grid, tag
from lsviz.charts.html.readout import interval
from lsviz.charts.stage import Stage
from lsviz.documents.commands.settings import Ask
from lsviz.errors import LsvizError
from lsviz.export.spreadsheets import defused
from lsviz.formulas.numbers import UNDEFINED, significant, with_error
from lsviz.ui.components import copy_button
from lsviz.ui.widgets import Widget, control, say

MOST_SHOWN = 200
BEYOND = "beyond the data"


@contextmanager
def refusals() -> Iterator[None]:
    """Says what is wrong with a question, where its answer would have been."""
    try:
        yield
    except LsvizError as error:
        say(str(error), "problem")


def asked(widget: Widget, label: str, about: str, stage: Stage, usual: str = "", **settings: Any) -> str:
    """A box whose text is part of the work."""
    text = dict(stage.study.document.questions).get(about, usual)
    text = text if text in settings.get("options", [text]) else usual
    control(widget, label, Ask(about), text, **settings)
    return text


def heading(fit: Fit, name: str) -> str:
    return titled(name, fit.units.get(name, ""))


def rounded(value: float, low: float | None, high: float | None) -> tuple[str, str]:
    """A value and its interval, with the digits that the interval's width leaves meaningful."""
    if low is None or high is None or math.isnan(high - low):
        return significant(value, 6), UNDEFINED
    reach = min(high - value, value - low)
    middle, start, end = (with_error(each, reach)[0] for each in (value, low, high))
    return middle, interval(start if math.isfinite(low) else "", end if math.isfinite(high) else "")


def show_table(name: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """The last column holds remarks, and is dropped if there are none."""
    width = len(header) - (not any(row[-1] for row in rows))
    table = grid(header[:width], (row[:width] for row in rows), "lsviz-answers")
    st.html(tag("div", table, class_="lsviz-scroll", tabindex=0, role="group", aria_label=name))


def offer_copy(header: Sequence[str], rows: Sequence[Sequence[str | float | None]]) -> None:
    text = io.StringIO()
    lines = ([_for_spreadsheet(cell) for cell in row] for row in (header, *rows))
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(lines)
    with st.container(horizontal=True, vertical_alignment="center"):
        copy_button("Copy the table", text.getvalue())
        if len(rows) > MOST_SHOWN:
            say(f"Showing {MOST_SHOWN} of {len(rows):,} rows. The copy has them all.")


def warn(fit: DiagnosedFit, beyond: bool) -> None:
    if fit.allowance:
        say(f"The intervals allow for {fit.allowance.words}.")
    elif any(note.code == "runs" for note in fit.notes):
        say("Neighbouring points miss the curve together, so these intervals are too narrow.", "problem")
    if beyond:
        say("Beyond the data, an interval holds only if the curve keeps its shape.")


def _for_spreadsheet(cell: str | float | None) -> str:
    if isinstance(cell, str):
        return defused(cell)
    return f"{cell:.15g}" if cell is not None and math.isfinite(cell) else ""
