"""A table with only the cells that its fits read. Rows keep their numbers, so the others are left blank."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from lsviz.analysis.fitting.date_scales import date_scale
from lsviz.analysis.fitting.predictors import holds_categories
from lsviz.arrays import Columns, Mask, Vector, factorised
from lsviz.documents.document import Pin
from lsviz.documents.edits import Cell, Edits
from lsviz.documents.shaping import PASSES, Filter
from lsviz.documents.table import Table, Value, column_of, is_date, is_text, positions, values_of
from lsviz.documents.trimming.usage import Usage
from lsviz.wording import unused_name


class Cut:
    """`table` is the original with only what these fits of it read."""

    def __init__(self, original: Table, fits: Sequence[Usage]) -> None:
        self.original = original
        self._passes = unused_name(PASSES, {name for fit in fits for name in fit.study.columns})
        self._codes = _codes([fit.passing_as_opened for fit in fits if fit.is_filtered], original.size)
        self._columns = {
            name: _Column(name, original, readers)
            for name in original.columns
            if (readers := [fit for fit in fits if name in fit.names])
        }
        columns = {name: column.cells for name, column in self._columns.items()}
        # A file must have a column of numbers.
        if any(fit.is_filtered for fit in fits) or all(map(is_text, columns.values())):
            columns[self._passes] = self._codes
        self.table = _like(original, columns)
        self._tests: dict[tuple[Table, tuple[str, ...], bytes], Table] = {}

    def pin(self, fit: Usage, name: str = "") -> Pin:
        """The same fit, of `table`."""
        passing = np.unique(self._codes[fit.passing_as_opened]).tolist() or [self._codes.max(initial=0) + 1]
        filters = (Filter(self._passes, tuple(f"{code:.0f}" for code in passing)),) * fit.is_filtered
        shaping = replace(fit.shaping, filters=filters, test_table=self._test_table(fit, float(passing[0])))
        return Pin(name, fit.spec, self._edits(fit, float(passing[0])), shaping)

    def _edits(self, fit: Usage, passing: float) -> Edits:
        edits, size = fit.study.document.edits, self.original.size
        cells = [
            replace(cell, value=self._columns[cell.column].edited(fit, cell))
            for cell in edits.cells
            if cell.column in fit.names
        ]
        # A row that was edited only in a column that stays behind must still be marked as altered.
        name = fit.spec.y if fit.spec.y in self.table.columns else next(iter(self.table.columns))
        for row in sorted(edits.altered_rows(self.original) - {cell.row for cell in cells}):
            cells.append(
                Cell(row, name, next(iter(values_of(self.table.columns[name][row : row + 1])), None))
            )
        before = np.append(fit.passing_as_opened, np.ones(fit.passing.size - size, bool))
        crossed = np.flatnonzero(fit.passing != before).tolist()
        cells += [Cell(row, self._passes, passing * bool(fit.passing[row])) for row in crossed]
        return replace(edits, cells=tuple({(cell.row, cell.column): cell for cell in cells}.values()))

    def _test_table(self, fit: Usage, passing: float) -> Table | None:
        table, rows = fit.study.document.shaping.test_table, fit.passing_in_test_file
        if table is None or rows is None:
            return None
        columns = {
            name: _only(cells, rows, name == fit.spec.group)
            for name, cells in table.columns.items()
            if name in fit.names and name in self._columns
        }
        codes = passing * rows
        if fit.is_filtered or all(map(is_text, columns.values())):
            columns[self._passes] = codes
        return self._tests.setdefault((table, tuple(columns), codes.tobytes()), _like(table, columns))


class _Column:
    """Two things reach a chart from rows that it does not show: the order of groups, and the first date."""

    def __init__(self, name: str, table: Table, readers: Sequence[Usage]) -> None:
        self.name, opened = name, table.columns[name]
        rows = np.logical_or.reduce([fit.rows for fit in readers])
        self._shown = {fit: fit.shown for fit in readers}
        self._firsts: dict[Usage | None, set[int]] = {}  # None is for the table as it was opened.
        self._stand_ins: dict[Value, Value] = {}
        if is_date(opened):
            self._keep_origin(opened, rows, [fit for fit in readers if name in fit.spec.x])
        self.cells = _only(opened, rows, makes_groups=any(name == fit.spec.group for fit in readers))
        if grouped := [fit for fit in readers if name in (fit.spec.group, fit.study.colour_by)]:
            self._keep_order(opened, rows, grouped)

    def edited(self, fit: Usage, cell: Cell) -> Value:
        if self._shown[fit][cell.row]:
            return cell.value
        is_first = cell.row in self._firsts.get(fit, ())
        return self._stand_ins.get(cell.value, cell.value) if is_first else None

    def _keep_origin(self, opened: NDArray[Any], rows: Mask, fits: Sequence[Usage]) -> None:
        """An equation counts from the whole column's first date, in a unit that suits all of them."""
        edited = {fit: cells for fit in fits if (cells := fit.study.columns[self.name]) is not opened}
        for fit, cells in edited.items():
            self._shown[fit] = shown = _for_origin(cells, fit.study.in_any_run, is_edited=True)
            rows |= shown[: rows.size]
        if fits:
            rows |= _for_origin(opened, rows, bool(edited))

    def _keep_order(self, opened: NDArray[Any], rows: Mask, fits: Sequence[Usage]) -> None:
        """A group has its colour by the row where it first appears. One that is not shown gets a stand-in."""
        shown = {*values_of(opened[rows])}
        for fit in fits:
            shown.update(values_of(fit.study.columns[self.name][self._shown[fit]]))
        fresh = (value for value in _stand_ins(fits[0].study.columns[self.name]) if value not in shown)
        for reader, cells in ((None, opened), *((fit, fit.study.columns[self.name]) for fit in fits)):
            codes, firsts = np.unique(factorised(cells)[0], return_index=True)
            firsts = firsts[codes >= 0]
            self._firsts[reader] = set(firsts.tolist())
            for row, value in zip(firsts.tolist(), values_of(cells[firsts]), strict=True):
                if value not in shown and value not in self._stand_ins:
                    self._stand_ins[value] = next(fresh)
                if row < rows.size and not rows[row] and cells[row] == opened[row]:
                    self.cells[row] = column_of([self._stand_ins.get(value, value)], opened)[0]


def _only(cells: NDArray[Any], rows: Mask, makes_groups: bool) -> NDArray[Any]:
    kept = cells.copy()
    # Numbers with a slip among them are stored as text, and too many blanks would make them words.
    has_slip = is_text(cells) and not (makes_groups or holds_categories(cells))
    kept[~rows] = "0" if has_slip else column_of([None], cells)[0]
    return kept


def _for_origin(dates: NDArray[Any], kept: Mask, is_edited: bool) -> Mask:
    """The fewest rows that give the same scale. Edits keep it only while the ends stay near the old ones."""
    places = positions(dates)
    known = np.flatnonzero(np.isfinite(places))
    ends = kept.copy()
    if known.size:
        ends[known[[places[known].argmin(), places[known].argmax()]]] = True
    choices = (ends,) if is_edited else (kept, ends)
    return next(
        (rows for rows in choices if date_scale(dates[rows]) == date_scale(dates)), np.ones_like(kept)
    )


def _stand_ins(like: NDArray[Any]) -> Iterator[Value]:
    return (f"not sent {number}" if is_text(like) else -float(number) for number in count(1))


def _codes(masks: Sequence[Mask], size: int) -> Vector:
    """A number for each combination of filters that a row passes, and 0 if it passes none."""
    codes = np.zeros(size, np.intp)
    for mask in masks:
        codes = np.unique(np.append(2 * codes + mask, 0), return_inverse=True)[1][:-1]
    return codes.astype(float)


def _like(table: Table, columns: Columns) -> Table:
    """How a file was read is told with its titles and cells. Only an example's story is public."""
    units = {name: unit for name, unit in table.units.items() if name in columns}
    about = table.about if table.credit and table.columns.keys() <= columns.keys() else ""
    return Table(table.name, columns, units, about, table.credit, table.style)
