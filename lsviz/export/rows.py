"""The table as it is exported: each row with what became of it and what the fit says there."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from lsviz.analysis.fitting.predictors import loosely_read
from lsviz.analysis.results.fit import Band, Fit
from lsviz.analysis.results.prediction import among
from lsviz.arrays import Mask, Rows, Vector
from lsviz.charts.html import readout
from lsviz.documents.study import Study
from lsviz.documents.table import cell_text, is_blank, is_text


@dataclass(frozen=True, eq=False)
class Listing:
    """Every row that is neither deleted nor filtered out. `band` is NaN where the model cannot be read."""

    rows: Rows
    columns: dict[str, NDArray[Any]]
    status: NDArray[Any]
    observed: Vector
    readable: Mask
    band: Band


class Change(NamedTuple):
    row: int
    what: str  # "edited", "added", "deleted" or "left out", or two of them.
    detail: str


def alterations(study: Study) -> str:
    return study.alterations or "none edited or left out"


def disclosure(study: Study) -> list[str]:
    """What every export says of the points."""
    return [f"Points: {alterations(study)}.", *(f"{line}." for line in readout.omissions(study))]


def listing(study: Study, fit: Fit) -> Listing:
    rows = np.flatnonzero(study.shown)
    columns = {name: cells[rows] for name, cells in study.columns.items()}
    encoding = fit.problem.sample.encoding
    # A row that was left out may hold a slip of the pen, or a group that was never fitted.
    inputs = {name: _numbers(columns[name]) for name in encoding.numeric}
    known = [~is_blank(cells) for cells in inputs.values()]
    known += [among(columns[name], levels) for name, levels in encoding.levels.items()]
    readable = np.logical_and.reduce([np.ones(rows.size, dtype=bool), *known])
    if (sigma := fit.spec.options.sigma) and sigma.kind == "column":
        inputs[sigma.column] = _numbers(columns[sigma.column])
    band = fit.band({name: cells[readable] for name, cells in (columns | inputs).items()})

    def placed(values: Vector) -> Vector:
        whole = np.full(rows.size, np.nan)
        whole[readable] = values
        return np.where(np.isfinite(whole), whole, np.nan)

    band = Band(placed(band.fit), *(None if ends is None else placed(ends) for ends in band[1:]))
    return Listing(rows, columns, _status(study, fit)[rows], _numbers(columns[fit.spec.y]), readable, band)


def changes(study: Study) -> list[Change]:
    """Each row that `alterations` counts."""
    table, edits = study.document.table, study.document.edits
    altered, edited = edits.altered_rows(table), edits.applied_to(table)
    details: dict[int, list[str]] = {}
    entered = () if table.size else (cell for cell in edits.undragged() if cell.row not in edits.measured)
    first = replace(edits, cells=tuple(entered)).applied_to(table)
    for row, name in ((cell.row, cell.column) for cell in edits.altered_cells(table)):
        if row in altered and not edits.is_added(table, row):
            before, after = (cell_text(version[name], row) or "blank" for version in (first, edited))
            details.setdefault(row, []).append(f"{name}: {before} → {after}")

    def change(row: int) -> Change:
        states = {
            "added" if edits.is_added(table, row) else "edited": row in altered,
            "deleted" if row in edits.deleted else "left out": row in edits.deleted or row in edits.left_out,
        }
        values = (f"{name}: {cell_text(study.columns[name], row) or 'blank'}" for name in plotted)
        return Change(
            row, ", ".join(what for what in states if states[what]), "; ".join(details.get(row, values))
        )

    plotted = (*study.spec.x, study.spec.y)
    gone = {row for row in edits.removed if row < table.size or row in edits.measured}
    return [change(row) for row in sorted(altered | gone | edits.left_out - edits.deleted)]


def _numbers(cells: NDArray[Any]) -> NDArray[Any]:
    return loosely_read(cells) if is_text(cells) else cells


def _status(study: Study, fit: Fit) -> NDArray[Any]:
    table, edits = study.document.table, study.document.edits
    status = np.full(study.shown.size, "outside the range", dtype=object)
    if plate := study.document.plate:
        status[~plate.holding(status.size, "standard")] = "not a standard"
    status[fit.rows] = "fitted"
    status[fit.missing] = "missing a value"
    status[study.held_back] = "test set"
    status[list(edits.left_out)] = "left out"
    for row in edits.altered_rows(table):
        status[row] = f"{'added' if edits.is_added(table, row) else 'edited'}, {status[row]}"
    return status
