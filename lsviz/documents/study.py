"""A document worked out: its edited columns, the rows in play, and the fit or the reason there is none."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace as replace_fields

from lsviz.analysis.fit_columns import DiagnosedFit, fit_columns
from lsviz.analysis.fitting.problem import resolve
from lsviz.analysis.fitting.sample import Origins, are_much_alike, take_sample
from lsviz.arrays import Columns, Mask, Rows
from lsviz.documents.column_units import shown_units
from lsviz.documents.document import Document
from lsviz.documents.edits import Edits
from lsviz.documents.plates.plate import CONCENTRATION
from lsviz.documents.shaping import PASSES
from lsviz.documents.table import is_text, positions, row_count
from lsviz.errors import LsvizError, ShortGroup
from lsviz.spec import Line, Spec


@dataclass(frozen=True, eq=False)
class Study:
    document: Document
    columns: Columns
    units: dict[str, str]
    spec: Spec  # With the x and y that the model really uses. `fit.spec` also lacks what rests.
    shown: Mask  # Not deleted, and past the filters.
    held_back: Mask
    use: Mask  # Offered to the fit, which also drops blanks and rows outside its range of x.
    fit: DiagnosedFit | None
    problem: LsvizError | None
    run: str = ""  # The one on the board, if there are several.
    other_runs: Mask | None = None  # The rows that would be shown with another.

    @property
    def visible_fit(self) -> DiagnosedFit | None:
        """The fit, unless a teacher has hidden it. Whatever draws or prints a result starts here."""
        return None if self.document.view.layers.hide_fit else self.fit

    @property
    def resting(self) -> tuple[str, ...]:
        """The settings that this model cannot take, such as "slope fixed at 2"."""
        return self.fit.problem.resting if self.fit else ()

    @cached_property
    def axes(self) -> tuple[str, ...]:
        """The x columns that can lie along an axis."""
        return tuple(name for name in self.spec.x if not is_text(self.columns[name]))

    @cached_property
    def colour_by(self) -> str | None:
        return self.spec.group or next((name for name in self.spec.x if name not in self.axes), None)

    @property
    def alterations(self) -> str:
        return self.document.edits.summary(self.document.table)

    def listed_names(self) -> list[str]:
        """The columns, without the one that stands for a sender's filters."""
        fitted = (*self.spec.inputs, self.spec.y)
        return [name for name in self.columns if name in fitted or not name.startswith(PASSES)]

    def listed_rows(self) -> Rows:
        """The table's rows. One that the user has typed in stays, even if it no longer passes the filters."""
        edits, listed = self.document.edits, self.shown.copy()
        is_blanked = any(rule.column.startswith(PASSES) for rule in self.document.shaping.filters)
        if not is_blanked:
            listed[list({cell.row for cell in edits.cells} - edits.deleted)] = True
        return np.flatnonzero(listed if self.other_runs is None else listed & ~self.other_runs)

    @property
    def in_any_run(self) -> Mask:
        return self.shown if self.other_runs is None else self.shown | self.other_runs

    @property
    def rows_in_other_runs(self) -> int:
        return 0 if self.other_runs is None else int(self.other_runs.sum())

    def showing(self, document: Document) -> "Study":
        """The same fit under another view."""
        return replace(self, document=document)


def study(
    document: Document,
    solve: Callable[..., DiagnosedFit] = fit_columns,
    lenient: bool = True,
    **settings: Any,
) -> Study:
    """`solve` stands in for `fit_columns`, and takes `settings` along with the data."""
    edits, spec = document.edits, document.spec
    shaping, columns = document.shaping, document.own_columns()
    shown = np.ones(row_count(columns), dtype=bool)
    shown[list(edits.deleted)] = False
    held_back = np.zeros(shown.size, dtype=bool)
    wanted = np.ones(shown.size, dtype=bool)
    wanted[list(edits.left_out)] = False

    others, run = None, ""
    fit, problem, units = None, None, document.table.units
    try:
        own, columns = columns, shaping.widened(columns, document.table.units)
        units = shown_units(document)
        if plate := document.plate:
            units = units | ({CONCENTRATION: plate.unit} if plate.unit else {})
            wanted &= plate.holding(shown.size, "standard")
            if len(plate.replicates("standard")) < 2:
                raise LsvizError("The curve appears once two or more standards are marked on the plate.")
        if shaping.filters and shown.any():
            shown &= shaping.passing(columns, document.table.size)
            if not shown.any():
                raise LsvizError("No row passes the filters. Loosen them under Shape the data.")
        if shaping.runs and shaping.runs.column != spec.group:
            found, chosen = shaping.runs.among(columns, shown, document.table)
            others, run = shown & (found.index != chosen), found.names[chosen] if chosen >= 0 else ""
            shown &= ~others
        if any(each.has_mean for each in document.new_columns()):
            columns = _with_own_means(document, own, columns, shown)
        if shaping.hold_back:
            held_back = shaping.hold_back.chosen(columns, shown, _drawable(columns, spec)) & wanted
        wanted &= ~held_back
        settings = {"profiled": "previous" not in settings} | settings  # A drag's frames cannot wait for it.
        if previous := settings.get("previous"):
            settings["origins"] = (previous.origin or previous).problem.sample.origins
        elif edits != Edits():
            settings["origins"] = origins_as_opened(document, columns)
        while fit is None:
            try:
                fit = solve(columns, spec, use=shown & wanted, units=units, lenient=lenient, **settings)
            except ShortGroup as short:  # A run that was broken off stops no other.
                are_runs = shaping.runs and shaping.runs.column == spec.group
                if not (are_runs and 0 < len(short.rows) < np.count_nonzero(shown & wanted)):
                    raise
                wanted[list(short.rows)] = False
        spec = fit.request
    except LsvizError as error:
        problem = error
        spec = _drawable(columns, spec)
    return Study(document, columns, units, spec, shown, held_back, shown & wanted, fit, problem, run, others)


def outline(document: Document) -> Study:
    """All but the fit, for a command that needs only the columns and the rows."""

    def unsolved(*_: Any, **__: Any) -> DiagnosedFit:
        raise LsvizError("Not fitted.")

    return study(document, unsolved)


def _with_own_means(document: Document, own: Columns, columns: Columns, shown: Mask) -> Columns:
    """A mean is of the rows on show. Each run keeps its own, even while the runs are one fit."""
    shaping, table, runs = document.shaping, document.table, document.shaping.runs
    columns = columns if shown.all() else shaping.widened(own, table.units, (own, shown))
    if runs and runs.column == document.spec.group and runs.column in columns:
        index = runs.levels(columns, table).index
        for rows in (index == place for place in np.unique(index[shown])):
            apart = shaping.widened(own, table.units, (own, shown & rows))
            new = {name: np.where(rows, apart[name], columns[name]) for name in apart if name not in own}
            columns = {**columns, **new}
    return columns


def origins_as_opened(document: Document, columns: Columns) -> Origins:
    """The origins that the fit had before any point was changed, but not one that a mistyped date set."""
    if document.edits == Edits() or document.edits.move_origins or not document.table.size:
        return Origins()
    opened = outline(replace_fields(document, edits=Edits()))
    try:
        dates, ends, _ = take_sample(opened.columns, opened.spec, opened.use, Origins()).origins
    except LsvizError:
        return Origins()

    def span(cells: Columns, name: str) -> tuple[float, float]:
        places = positions(cells[name])
        return float(np.fmin.reduce(places)), float(np.fmax.reduce(places))

    is_sound = all(are_much_alike(span(opened.columns, name), *span(columns, name)) for name in dates)
    return Origins(dates, ends) if is_sound else Origins()


def _drawable(columns: Columns, spec: Spec) -> Spec:
    """Columns that exist, so that the points stay on the chart while the model is at fault."""
    try:
        spec = resolve(columns, spec)
    except LsvizError:
        spec = replace_fields(spec, model=Line())
    numeric = [name for name, column in columns.items() if not is_text(column)]
    return replace_fields(
        spec,
        x=tuple(name for name in spec.x if name in columns) or (numeric[0],),
        y=spec.y if spec.y in numeric else numeric[-1],
        group=spec.group if spec.group in columns else None,
    )
