"""Bringing one run onto the board, sharing parameters among runs, and opening their results as a table."""

from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from lsviz.analysis.runs.solving import check_sharing
from lsviz.arrays import Columns
from lsviz.documents import opening
from lsviz.documents.commands.command import Edit, ListEdit
from lsviz.documents.document import Document, changed
from lsviz.documents.edits import Cell
from lsviz.documents.levels import levels
from lsviz.documents.numbering import new_numbering
from lsviz.documents.runs.names import numbers_in
from lsviz.documents.runs.summarising import RunsSummary, required_runs, summary_of
from lsviz.documents.study import Study, outline, study
from lsviz.documents.table import Table, is_blank, values_of
from lsviz.errors import LsvizError
from lsviz.spec import Spec
from lsviz.wording import counted, first_few, listed, unused_name

_MOST_NAMED = 5


class ShowRun(Edit, frozen=True):
    aimed = True
    value: str = ""

    def apply(self, document: Document) -> Document:
        now = outline(document)
        runs = required_runs(now)
        if runs.column == document.spec.group and document.spec.shared:
            raise LsvizError(
                "The runs share a parameter, so they are one fit. Stop sharing it to see one alone."
            )
        found, _ = runs.among(now.columns, now.shown, document.table)
        if self.value not in found.names:
            raise LsvizError(dict(runs.faults).get(self.value, f"There is no run called “{self.value}”."))
        document = changed(_with_added_rows_named(now), "shaping.runs", replace(runs, chosen=self.value))
        return changed(document, "spec.group", None) if runs.column == document.spec.group else document


class ShareAmongRuns(ListEdit, frozen=True):
    """While they share a parameter, the runs are the groups of one fit."""

    aimed = True

    def apply(self, document: Document) -> Document:
        now = outline(document)
        runs, spec = required_runs(now), document.spec
        if spec.group not in (None, runs.column):
            raise LsvizError(f"Each run has a curve for each {spec.group}. Fit its rows together first.")
        shared = self.of(spec.shared if spec.group else ())
        if not shared and document.shaping.runs:
            return replace(document, spec=replace(spec, group=None, shared=()))
        document = replace(_with_added_rows_named(now), spec=replace(spec, group=runs.column, shared=shared))
        together = outline(document)
        check_sharing(len(levels(together.columns[runs.column][together.shown]).names))
        return document


class OpenResults(Edit, frozen=True):
    """The table of runs, to be fitted in its turn."""

    aimed = True

    def apply(self, document: Document) -> Document:
        is_joint = document.spec.group == required_runs(outline(document)).column
        summary = summary_of(
            outline(document), lambda work, now, earlier: work(study(document) if is_joint else now, earlier)
        )
        return opening.following(document, results_document(summary, document.table))


def results_document(summary: RunsSummary, source: Table) -> Document:
    """It starts with the number in the names as x, and as y the coefficient that differs most clearly."""
    rows = [row for row in summary.rows if row.values]
    if not rows:
        raise LsvizError("No run has a fit, so there are no results to open.")
    title, *header = summary.header
    cells = np.array([summary.cells(row)[1:-1] for row in rows], dtype=float)
    results = dict(zip(header[:-1], cells.T.copy(), strict=True))
    columns: dict[str, NDArray[Any]] = {title: np.array([r.name for r in rows], dtype=object)}
    units = {
        each: unit
        for name, unit in summary.units.items()
        for each in (name, f"{name} stderr")
        if each in results
    }
    for numbers in numbers_in([row.name for row in rows]):
        taken = {*columns, *results}
        name = unused_name(f"{numbers.name} number" if numbers.name in taken else numbers.name, taken)
        columns[name] = numbers.values
        units |= {name: numbers.unit} if numbers.unit else {}
    numbering = None if len(columns) > 1 else new_numbering({*columns, *results})
    x = numbering.name if numbering else list(columns)[1]
    y = max(summary.coefficients or summary.names, key=lambda name: _clearness(results, name))
    failed = len(summary.failed)
    called = f"Results of {source.stem}" + f", without {counted(failed, 'failed run')}" * bool(failed)
    read = "No number tells their names apart." if numbering else _as_read(columns[title], columns[x])
    about = f"{counted(len(rows), 'run')}. {read}"
    if failed:
        names = first_few([f"“{row.name}”" for row in summary.failed], _MOST_NAMED)
        about += f" Without {listed(names)}, which could not be fitted."
    notes = {header[-1]: np.array([row.note or None for row in rows], dtype=object)}
    columns |= results | (notes if any(row.note for row in rows) else {})
    table = Table(called, columns, units, about, style=source.style)
    return Document(table, Spec((x,), y if y in results else header[0], numbering=numbering))


def _as_read(names: NDArray[Any], x: NDArray[Any]) -> str:
    """So that 25_5C does not pass for 5 unseen."""
    known = np.isfinite(x)
    rest = "" if known.all() else f" Type the value for “{names[~known][0]}” in the table."
    return f"x comes from their names: “{names[known][0]}” gives {x[known][0]:.15g}.{rest}"


@np.errstate(all="ignore")
def _clearness(results: Columns, name: str) -> float:
    """How many errors a typical run lies from the middle one."""
    values, errors = results.get(name), results.get(f"{name} stderr")
    if values is None or errors is None or not (known := np.isfinite(values + errors)).any():
        return 0.0
    return float(np.median(np.abs(values[known] - np.median(values[known])) / errors[known]))


def _with_added_rows_named(now: Study) -> Document:
    """A point that was added to the run on the board stays with that run."""
    document, table = now.document, now.document.table
    runs = document.shaping.runs
    if not (runs and now.run and runs.column in table.columns):
        return document
    cells = now.columns[runs.column]
    found = levels(cells)
    name = values_of(found.values)[found.names.index(now.run)]
    rows = table.size + np.flatnonzero(is_blank(cells[table.size :]))
    named = [Cell(row, runs.column, name) for row in rows.tolist()]
    return replace(document, edits=document.edits.with_cells(table, named)) if named else document
