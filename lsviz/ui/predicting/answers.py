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
from lsviz.formulas import numbers
from lsviz.formulas.numbers import UNDEFINED, alike, rounded_by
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


def rounded(value: float, *intervals: tuple[float | None, float | None]) -> list[str]:
    """A value and its intervals, all with the digits that the narrowest leaves meaningful."""
    known = [(math.nan, math.nan) if low is None or high is None else (low, high) for low, high in intervals]
    reaches = (abs(end - value) for ends in known for end in ends)
    reach = min((each for each in reaches if 0 < each < math.inf), default=None)
    row = [value, *(end for ends in known for end in ends)]
    middle, *ends = alike(rounded_by(each, reach) if reach else numbers.rounded(each, 6) for each in row)
    limits = ["" if "∞" in end else end for end in ends]
    pairs = zip(limits[::2], limits[1::2], strict=True)
    return [middle, *(UNDEFINED if UNDEFINED in pair else interval(*pair) for pair in pairs)]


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
