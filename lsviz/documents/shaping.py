"""New columns, filters and the test set: what stands between the edited table and the fit."""

from collections.abc import Mapping
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from lsviz.analysis.results.prediction import among
from lsviz.arrays import Columns, Mask
from lsviz.documents.derived import SHOWN_DIGITS, Averaged, definitions, sigma_name, with_derived
from lsviz.documents.plates.plate import Plate
from lsviz.documents.runs.record import Runs
from lsviz.documents.table import Table, is_blank, is_text, positions, row_count
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import FULL_DIGITS, shown_between
from lsviz.formulas.parse import split_definition
from lsviz.spec import Record, Spec, Uncertainty

MOST_FORMULAS = 20
MOST_FILTERS = 20
# In trimmed work this column stands for every filter, so that neither a filter's own column nor its values
# need go. Its brackets keep a formula from taking a word for it.
PASSES = "(filter)"


class Filter(Record, frozen=True):
    """Keeps the rows that hold one of `values`, if any are given, and lie between the limits."""

    column: str
    values: tuple[str, ...] = ()
    low: float | None = None  # For dates, milliseconds since 1970, as on the chart.
    high: float | None = None

    @property
    def is_set(self) -> bool:
        return self != Filter(self.column)

    def passes(self, columns: Columns, digits: int) -> Mask:
        """A number passes if it lies between the limits as it is shown, to that many digits."""
        cells, ranged = columns.get(self.column), self.low is not None or self.high is not None
        if cells is None or (ranged and is_text(cells)):
            raise LsvizError(
                f"The filter on “{self.column}” does not suit this table. Remove it under Shape the data."
            )
        kept = among(cells, self.values) if self.values else np.ones(len(cells), bool)
        if ranged:
            low, high = shown_between(self.low, self.high, digits)
            kept &= (low <= positions(cells)) & (positions(cells) <= high)
        return kept


class HoldBack(Record, frozen=True):
    """A share of the rows that the fit does not get to see."""

    part: Literal["last", "random"] = "random"
    share: Annotated[float, Meta(gt=0, le=0.9)] = 0.2
    seed: Annotated[int, Meta(ge=0)] = 0

    def chosen(self, columns: Columns, shown: Mask, spec: Spec) -> Mask:
        """The last rows are those furthest along x, or with several x those lowest in the table."""
        complete = shown.copy()
        for name in (spec.y, *spec.x):
            complete &= ~is_blank(columns[name])
        rows = np.flatnonzero(complete)
        axes = [name for name in spec.x if not is_text(columns[name])]
        if self.part == "random":
            # Each row keeps its own draw, so that an edit or a larger share does not deal the rest again.
            rows = rows[np.argsort(np.random.default_rng(self.seed).random(shown.size)[rows])]
        elif len(axes) == 1:
            rows = rows[np.argsort(columns[axes[0]][rows], kind="stable")]
        held = np.zeros(shown.size, dtype=bool)
        held[rows[max(1, rows.size - max(1, round(self.share * rows.size))) :]] = True
        return held


class Shaping(Record, frozen=True):
    formulas: Annotated[tuple[str, ...], Meta(max_length=MOST_FORMULAS)] = ()  # Such as "area = pi*r^2".
    sigmas: tuple[tuple[str, Uncertainty], ...] = ()  # Of the columns that the formulas start from.
    filters: Annotated[tuple[Filter, ...], Meta(max_length=MOST_FILTERS)] = ()
    hold_back: HoldBack | None = None
    test_table: Table | None = None  # A second file, to test the fit on.
    runs: Runs | None = None
    plate: Plate | None = None

    @property
    def run_faults(self) -> tuple[tuple[str, str], ...]:
        """A file that could not be read has no rows to filter, so a choice of runs goes by its name."""
        if (runs := self.runs) is None:
            return ()
        choices = [rule.values for rule in self.filters if rule.column == runs.column and rule.values]
        return tuple((name, fault) for name, fault in runs.faults if all(name in each for each in choices))

    def widened(
        self, columns: Columns, units: Mapping[str, str] = {}, averaged: Averaged | None = None
    ) -> Columns:
        """The table's own columns, then the new ones."""
        return (
            with_derived(columns, self.formulas, dict(self.sigmas), units, averaged)
            if self.formulas
            else columns
        )

    def passing(self, columns: Columns, measured: int) -> Mask:
        """The rows past `measured` were added by hand, and do not vanish for a blank in another column."""
        kept = np.ones(row_count(columns), dtype=bool)
        names = [split_definition(text)[0] for text in self.formulas]
        new = {*names, *map(sigma_name, names)}
        made = definitions(self.formulas, tuple(name for name in columns if name not in names))
        circular = {name for each in made if each.has_mean for name in (each.name, sigma_name(each.name))}
        for rule in self.filters:
            if rule.is_set and rule.column in circular:
                raise LsvizError(
                    f"“{rule.column}” uses a mean of the rows that pass the filters, so it cannot be "
                    "filtered itself. Remove that filter, or type the mean as a number."
                )
            passes = rule.passes(columns, SHOWN_DIGITS if rule.column in new else FULL_DIGITS)
            passes[measured:] |= is_blank(columns[rule.column][measured:])
            kept &= passes
        return kept
