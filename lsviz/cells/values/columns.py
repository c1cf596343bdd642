"""The cells of a table → columns of numbers, dates and text, with a remark for every change."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec.structs import replace

from lsviz.arrays import Mask, Vector
from lsviz.cells.layout.finding import Layout
from lsviz.cells.layout.header_lines import words_on
from lsviz.cells.layout.names import column_names, unique
from lsviz.cells.values.codes import find_codes
from lsviz.cells.values.decimal_mark import Marks
from lsviz.cells.values.moments import built_date, with_times
from lsviz.typed import dates, times
from lsviz.typed.kernels import (
    Cells,
    Dates,
    are_ascii,
    chained,
    distinct,
    extract,
    filled,
    joined,
    matches,
    normalised,
    patched,
    picked,
    replaced,
    to_floats,
    to_labels,
)
from lsviz.typed.kinds import (
    BLANK,
    DATE,
    MEASURE,
    MISSING,
    MONEY,
    NOT_AVAILABLE,
    NOTED,
    NUMBER,
    TEXT,
    TIME,
    Kinds,
    column_kind,
    fits,
)
from lsviz.typed.numerals import parse_numbers
from lsviz.typed.options import ReadOptions
from lsviz.typed.units import unit_in, unit_on_row
from lsviz.wording import counted, listed, numbered, quoted

NAMED_COLUMNS = 5
ORDINAL = -1  # A kind of column, but not of cell: Week 1, Week 2, Week 3.
_NUMBERED_LABEL = r"(?P<word>\pL+\.? ?)(?P<number>[0-9]+)"


@dataclass(frozen=True, eq=False)
class ReadColumns:
    columns: dict[str, Any]
    units: dict[str, str]
    remarks: list[str]
    choices: ReadOptions


class ColumnReader:
    """Reads one table, and collects on the way what the summary has to say."""

    def __init__(self, layout: Layout, options: ReadOptions) -> None:
        shape, columns = layout.shape, layout.columns
        self._layout, self._grid, self._rows, self._choices = layout, shape.grid, layout.rows, options
        unbroken = layout.rows[layout.header.start : layout.stop].all()  # Then nothing need be copied.
        self._selection = slice(layout.header.start, layout.stop) if unbroken else layout.rows
        self._names = dict(zip(columns, column_names(shape, layout.header, columns), strict=True))
        on_row = dict(zip(columns, words_on(shape, layout.header.units, columns), strict=True))
        self._headings = {j: f"{self._names[j]} {unit}" for j, unit in on_row.items()}
        names = set(self._names.values())
        self._units = {j: unit_on_row(unit) or unit_in(self._names[j], names) for j, unit in on_row.items()}
        self._remarks: list[str] = []
        self._strays: list[str] = []
        self._markers = 0
        for column in columns if layout.header.units is not None else []:
            if self._grid.kinds[column, layout.header.units] == NUMBER:  # A scope's "Increment", say.
                self._remarks.append(f"{self._names[column]} is given as {self._units.pop(column)}")

    def read(self) -> ReadColumns:
        kinds = {column: self._kind(column) for column in self._names}
        self._settle_marks([column for column, kind in kinds.items() if kind in (NUMBER, MEASURE)])
        self._settle_order([column for column, kind in kinds.items() if kind == DATE])
        readers = {TEXT: self._labels, DATE: self._dates, TIME: self._times, ORDINAL: self._ordinals}
        table = {self._names[j]: readers.get(kind, self._numbers)(j) for j, kind in kinds.items()}
        dated, clocks, labels = ([self._names[j] for j in kinds if kinds[j] == k] for k in (DATE, TIME, TEXT))
        table = self._with_whole_moments(table, dated, clocks, labels)
        table |= {name: to_labels(table[name]) for name in labels}
        self._note_unnamed_values()
        if self._markers:
            self._remarks.append(f"{counted(self._markers, 'missing-value marker')} read as blank")
        remarks = [*dict.fromkeys(self._remarks), *self._strays[:NAMED_COLUMNS]]
        if len(self._strays) > NAMED_COLUMNS:
            remarks.append(f"the like in {counted(len(self._strays) - NAMED_COLUMNS, 'more column')}")
        units = {
            self._names[j]: unit for j, unit in self._units.items() if unit and kinds[j] not in (TEXT, DATE)
        }
        return ReadColumns(table, units, remarks, self._choices)

    def _text(self, column: int) -> Cells:
        return self._grid.text(column, self._rows)

    def _kinds(self, column: int) -> Kinds:
        return self._grid.kinds[column, self._selection]

    def _kind(self, column: int) -> int:
        kinds = self._kinds(column)
        kind = column_kind(kinds)
        if (chosen := self._choices.kinds.get(self._names[column])) == "number":
            is_ordinal = kind == TEXT and _are_ordinals(self._text(column))
            return ORDINAL if is_ordinal else TIME if kind == TIME else NUMBER
        if chosen:
            return DATE if chosen == "date" else TEXT
        if kind == NUMBER and self._holds_dates(column):
            return DATE
        # Jan, Feb, Mar and Week 1, Week 2 are labels, unless there is nothing else to fit against.
        if kind == TEXT and len(self._layout.shape.value_columns) < 2:
            cells = self._text(column)
            are_months = not np.isnan(dates.month_numbers(distinct(filled(cells))[0])).any()
            return DATE if are_months else ORDINAL if _are_ordinals(cells) else TEXT
        if kind == TIME and matches(filled(self._text(column)[:100]), times.RATIO).all():
            return TEXT
        if kind == DATE and dates.are_seasons(filled(self._text(column)[:100])):
            return TEXT
        if kind == MEASURE:
            cells = picked(self._text(column), kinds >= MEASURE)
            counts = np.bincount(distinct(parse_numbers(cells)[2])[1])
            if len(counts) > 1 and not np.isnan(times.parse_times(cells, None)).any():
                return TIME
            if counts.max() < 0.8 * len(cells):
                self._remarks.append(f"{self._names[column]} kept as text, because its units differ")
                return TEXT
        return kind

    def _holds_dates(self, column: int) -> bool:
        values, heading = self._grid.values[column][self._selection], self._headings[column]
        if (kinds := self._kinds(column)).min() != NUMBER:
            values = values[kinds == NUMBER]
        # The values rule out most columns, and are at hand when their text is not.
        compact = dates.is_named_as_date(heading) and (values > 100_000).all()
        return (
            dates.are_compact(filled(self._text(column)))
            if compact
            else dates.are_spreadsheet_days(self._names[column], values)
        )

    def _settle_marks(self, columns: list[int]) -> None:
        marks = Marks(self._layout, {column: self._names[column] for column in columns})
        decimal, remark = marks.settle(self._choices)
        self._choices = replace(self._choices, decimal=decimal)
        if remark:
            self._remarks.append(remark)

    def _settle_order(self, columns: list[int]) -> None:
        day_first = dates.settle_order(chained(*map(self._text, columns)), self._choices) if columns else None
        self._choices = replace(self._choices, day_first=day_first)
        if day_first is not None:
            self._remarks.append(f"dates read with the {'day' if day_first else 'month'} first")

    def _labels(self, column: int) -> Cells:
        cells = self._text(column)
        absent: Mask = self._kinds(column) == MISSING
        if absent.any():  # A dash may be a label, but NA is not.
            absent[absent] = matches(picked(cells, absent), NOT_AVAILABLE)
            self._markers += int(absent.sum())
            cells = patched(cells, absent, "")
        if not are_ascii(cells):
            # Labels that look the same must make one group.
            cells = replaced(normalised(cells, "NFC"), "\N{NO-BREAK SPACE}", " ")
            if matches(cells, "(?s).*\ufffd.*").any():
                self._remarks.append(f"some letters in {self._names[column]} unreadable (save as UTF-8)")
        return cells

    def _numbers(self, column: int) -> Vector:
        kinds = self._kinds(column)
        values: Vector = self._grid.values[column][self._selection]
        if not (kinds == NUMBER).all():
            kind = MEASURE if (kinds == MEASURE).sum() > fits(kinds, NUMBER).sum() else NUMBER
            good = fits(kinds, kind)
            good[good] = self._take_unit(column, good, kinds)
            values[~good] = np.nan
            self._account_for(column, ~good)
            self._report(column, kinds == NOTED, "read without what follows the number")
        percent = self._grid.percent
        if percent is not None and 2 * percent[column, self._selection].sum() > (kinds == NUMBER).sum():
            self._set_unit(column, "%")
        for code, coded in [] if self._choices.keep_codes else find_codes(values):
            values[coded] = np.nan
            where = numbered("row", np.flatnonzero(coded))
            self._strays.append(f"{code:g} in {self._names[column]} read as missing ({where})")
        return values

    def _take_unit(self, column: int, good: Mask, kinds: Kinds) -> Mask:
        """Makes the commonest sign after or before the numbers their unit, and says which agree with it."""
        agree = np.ones(np.count_nonzero(good), bool)
        signed = (kinds[good] == MONEY) | (kinds[good] == MEASURE)
        if signed.any():
            _, currency, unit = parse_numbers(picked(picked(self._text(column), good), signed))
            signs, which = distinct(joined(currency, unit))
            commonest = np.bincount(which).argmax()
            self._set_unit(column, str(signs[commonest]))
            agree[signed] = which == commonest
        return agree

    def _set_unit(self, column: int, sign: str) -> None:
        self._units[column] = sign
        self._remarks.append(f"{sign} read as a unit")

    def _ordinals(self, column: int) -> Vector:
        self._remarks.append(f"{self._names[column]} read as the numbers in its labels")
        return to_floats(extract(self._text(column), _NUMBERED_LABEL)["number"])

    def _dates(self, column: int) -> Dates:
        cells = self._text(column)
        if dates.are_months_of_years(self._names[column], filled(cells)):
            cells = replaced(cells, " ", "-")
        parsed = dates.parse_dates(cells, self._choices.day_first)
        if column_kind(self._kinds(column)) == NUMBER:
            bare = np.isnat(parsed.values) & (self._kinds(column) == NUMBER)
            parsed.values[bare] = dates.from_numbers(self._grid.values[column][self._selection][bare])
        if parsed.in_utc:
            self._remarks.append(f"{self._names[column]} has several time zones, and is now in UTC")
        known = parsed.values[~np.isnat(parsed.values)].astype("datetime64[D]")
        if parsed.respelled and known.size:
            self._remarks.append(f"{self._names[column]} read as dates from {known.min()} to {known.max()}")
        self._account_for(column, np.isnat(parsed.values))
        return parsed.values

    def _times(self, column: int) -> Vector:
        cells, name = self._text(column), self._names[column]
        clock = times.likely_clock(cells, self._headings[column])
        if clock:
            clock = self._choices.clock or clock
            self._choices = replace(self._choices, clock=clock)
        seconds = times.parse_times(cells, clock)
        meaning = {None: "", "h:m": " from hours:minutes", "m:s": " from minutes:seconds"}[clock]
        days = times.past_midnight(seconds)
        self._remarks.append(
            f"{name} turned into seconds{meaning}{', counting on past midnight' * days.any().item()}"
        )
        self._units[column] = "s"
        self._account_for(column, np.isnan(seconds))
        return seconds + days

    def _with_whole_moments(
        self, table: dict[str, Any], dated: list[str], clocks: list[str], labels: list[str]
    ) -> dict[str, Any]:
        """The parts of a moment go last, so that a fit starts with what was measured."""
        parts = []
        for date, clock in pairwise(list(table)):
            on_a_clock = date in dated and clock in clocks and self._choices.clock != "m:s"
            if on_a_clock and (moments := with_times(table[date], clock, table[clock])) is not None:
                table[date] = moments
                parts.append(clock)
                self._remarks.append(f"{clock} added to {date}")
        unchosen = {name: table[name] for name in table if name not in self._choices.kinds}
        if not dated and (built := built_date(unchosen, labels)):
            name, parts = unique([*table, "Date"])[-1], built[1]
            table = {name: built[0], **table}
            self._remarks.append(f"{name} built from {listed(parts)}")
        return dict(sorted(table.items(), key=lambda item: item[0] in parts))

    def _note_unnamed_values(self) -> None:
        """A few rows that run past the names may have a separator inside a value."""
        longer = (self._grid.kinds[self._layout.past_names, :][:, self._selection] > TEXT).any(axis=0)
        if longer.any():
            where = "every row" if longer.all() else numbered("row", np.flatnonzero(longer))
            self._remarks.append(f"more values than names in {where}")

    def _account_for(self, column: int, blank: Mask) -> None:
        """Notes the cells that held something, and have come out blank."""
        kinds = self._kinds(column)
        self._markers += int(np.count_nonzero(kinds == MISSING))
        self._report(column, blank & (kinds != BLANK) & (kinds != MISSING), "left blank")

    def _report(self, column: int, changed: Mask, change: str) -> None:
        if (rows := np.flatnonzero(changed)).size:
            example = quoted(self._grid.cell(int(np.flatnonzero(self._rows)[rows[0]]), column))
            others = " and the like" if len(rows) > 1 else ""
            self._strays.append(
                f"{example}{others} in {self._names[column]} {change} ({numbered('row', rows)})"
            )


def _are_ordinals(cells: Cells) -> bool:
    """Whether the labels are one word with rising numbers. Labels that repeat are groups."""
    parts = extract(filled(cells), _NUMBERED_LABEL)
    numbers = to_floats(parts["number"])
    return len(numbers) > 2 and len(distinct(parts["word"])[0]) == 1 and bool((np.diff(numbers) > 0).all())
