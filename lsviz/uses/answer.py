"""A table of answers: rounded for a reader, and in full for a spreadsheet."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from markupsafe import Markup

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.results.fit import Fit
from lsviz.charts.axes import titled
from lsviz.charts.html.markup import grid, join, tag
from lsviz.charts.html.readout import interval
from lsviz.charts.stage import Stage
from lsviz.errors import LsvizError
from lsviz.formulas import numbers
from lsviz.formulas.numbers import UNDEFINED, alike, rounded_by
from lsviz.typed.units import without_unit

MOST_SHOWN = 200
BEYOND = "beyond the data"
_PHONE_WIDTH, _GAP = 48, 1  # In characters.

Cell = str | float | None


class Remark(NamedTuple):
    text: str
    kind: Literal["quiet", "plain", "problem"] = "quiet"


@dataclass(frozen=True)
class Answer:
    """Each table starts with its header. A last column that is empty below it is not shown."""

    title: str  # It also names a sheet, so it is short, fixed and unlike any other.
    shown: Sequence[Sequence[str]] = ()  # It may stop at MOST_SHOWN rows.
    full: Sequence[Sequence[Cell]] = ()
    remarks: Sequence[Remark] = ()
    lead: str = ""  # Above the table.

    @property
    def table(self) -> Sequence[Sequence[str]]:
        is_remarked = any(row[-1] for row in self.shown[1:])
        return self.shown if is_remarked else [row[:-1] for row in self.shown]

    @property
    def said(self) -> list[Remark]:
        cut = f"These are the first {len(self.shown) - 1:,} of {len(self.full) - 1:,} rows."
        return [*self.remarks, *[Remark(cut)] * (len(self.full) > len(self.shown) > 0)]

    @property
    def html(self) -> Markup:
        table = self.table and _grid(self.table)
        parts = (
            self.lead and tag("p", self.lead, class_="lsviz-plain"),
            table
            and tag("div", table, class_="lsviz-scroll", tabindex=0, role="group", aria_label=self.title),
            *(
                tag("p", text, class_=f"lsviz-{kind}", role="alert" if kind == "problem" else None)
                for text, kind in self.said
            ),
        )
        return tag("div", join(filter(None, parts)), class_="lsviz-answer")


def _grid(table: Sequence[Sequence[str]]) -> Markup:
    """Each cell of a wide one carries its column's title, for where the rows must wrap."""
    header, *rows = table
    is_noted = header[-1] == "note"
    unbroken = [[max(title.split() or [""], key=len) for title in header], *rows]
    widths = [max(map(len, column)) + _GAP for column in zip(*unbroken, strict=True)]
    kind = "lsviz-answers" + " lsviz-noted" * is_noted
    if len(header) < 3 or sum(widths) <= _PHONE_WIDTH:
        return grid(header, rows, kind)

    def line(row: Sequence[str]) -> Markup:
        cells = (tag("td", cell, data_title=title) for title, cell in zip(header[1:], row[1:], strict=True))
        return tag("tr", tag("th", row[0], scope="row", data_title=header[0]), join(cells))

    head = tag("thead", tag("tr", join(tag("th", title, scope="col") for title in header)))
    return tag("table", head, tag("tbody", join(map(line, rows))), class_=f"lsviz-grid {kind} lsviz-wide")


@dataclass(frozen=True)
class Use:
    name: str
    work_out: Callable[[Stage, DiagnosedFit], Sequence[Answer]]  # With nothing asked, an example or a hint.
    is_asked: Callable[[Stage, DiagnosedFit], bool]  # Then its answers are part of the work.
    is_offered: Callable[[Stage, DiagnosedFit], bool] = lambda *_: True

    def answers(self, stage: Stage, fit: DiagnosedFit) -> Sequence[Answer]:
        """What is wrong with a question stands where its answer would have been."""
        try:
            return self.work_out(stage, fit)
        except LsvizError as error:
            return [Answer(self.name, remarks=[Remark(str(error), "problem")])]


def hint(*texts: str) -> list[Answer]:
    return [Answer("", remarks=[Remark(text) for text in texts])]


def heading(fit: Fit, name: str) -> str:
    return titled(name, fit.units.get(name, ""))


def spoken(fit: Fit, name: str) -> str:
    """For a sentence, in which the unit goes with the number."""
    return without_unit(name, fit.units.get(name, ""))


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


def warnings(fit: DiagnosedFit, beyond: bool) -> list[Remark]:
    found = []
    if fit.allowance:
        found.append(Remark(f"The intervals allow for {fit.allowance.words}."))
    elif any(note.code == "runs" for note in fit.notes):
        narrow = "Neighbouring points miss the curve together, so these intervals are too narrow."
        found.append(Remark(narrow, "problem"))
    if beyond:
        found.append(Remark("Beyond the data, an interval holds only if the curve keeps its shape."))
    return found
