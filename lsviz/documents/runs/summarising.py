"""A document's runs, or its many groups, worked out."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.notes.diagnostics import plain_findings
from lsviz.analysis.runs.solving import Run, check_count, fit_runs
from lsviz.analysis.runs.summary import Row, Summary, group_rows, row_of
from lsviz.arrays import Progress, Rows, Vector
from lsviz.documents.document import Document, changed
from lsviz.documents.levels import levels
from lsviz.documents.runs.record import Runs
from lsviz.documents.study import Study, outline
from lsviz.documents.table import Table, column_of, is_text, positions
from lsviz.errors import LsvizError
from lsviz.wording import listed

MANY_GROUPS = 6  # From so many, a row for each reads better than a row for each coefficient.
_MOST_DOTS, _CURVE_POINTS = 100, 48


class Sketch(NamedTuple):
    """What a small picture of one run takes."""

    points: tuple[Vector, Vector]
    curves: Sequence[tuple[Vector, Vector]] = ()


@dataclass(frozen=True, eq=False)
class RunsSummary(Summary):
    sketches: dict[str, Sketch] = field(default_factory=dict)
    remarks: Sequence[str] = ()
    coefficients: Sequence[str] = ()
    pictures: dict[str, str] = field(default_factory=dict)  # The sketches that have been drawn so far.


_last: WeakKeyDictionary[Table, tuple[Hashable, RunsSummary]] = WeakKeyDictionary()


def runs_of(study: Study) -> Runs | None:
    """Many groups count as runs."""
    runs, group = study.document.shaping.runs, study.spec.group
    if runs or not group:
        return runs
    count = len(study.fit.groups if study.fit else levels(study.columns[group][study.shown]).names)
    return Runs(group) if count >= MANY_GROUPS else None


def summary_key(document: Document) -> Hashable:
    """What it depends on besides the table. The run on the board matters only to rows that were added."""
    if document.shaping.runs and not document.edits.added:
        document = changed(document, "shaping.runs.chosen", "")
    return document.pinned(""), document.view.log_x, document.view.log_y


def summary_of(
    study: Study, call: Callable[..., RunsSummary] = lambda work, *given: work(*given)
) -> RunsSummary:
    """It is worked out once for the screen and the exports. `call` may do that elsewhere."""
    table, key = study.document.table, summary_key(study.document)
    known = _last.get(table)
    if known is None or known[0] != key:
        known = _last[table] = key, call(summarise, study)
    return known[1]


def summarise(study: Study, lenient: bool = True, progress: Progress | None = None) -> RunsSummary:
    runs, document = runs_of(study), study.document
    if runs is None:
        raise LsvizError("These data are not divided into runs. Open several files at once.")
    is_joint = study.spec.group == runs.column
    if is_joint and study.problem and document.spec.shared:
        raise study.problem
    whole = study if is_joint else outline(changed(document, "shaping.runs", None))
    joint, shaping = study.fit if is_joint else None, document.shaping
    if study.problem:  # A formula or a filter that is at fault must not be passed over.
        shaping.passing(shaping.widened(document.own_columns(), document.table.units), document.table.size)
    found, _ = runs.among(whole.columns, whole.shown, document.table.size)
    order = np.flatnonzero(whole.shown & (found.index >= 0))
    order = order[np.argsort(found.index[order], kind="stable")]
    parts = np.split(order, np.flatnonzero(np.diff(found.index[order])) + 1) if order.size else []
    check_count(len(parts))
    members = {found.names[found.index[part[0]]]: part for part in parts}
    rows = {name: Row(name, "No row of it is fitted.") for name in members}
    sketches: dict[str, Sketch] = {}
    last = joint

    if joint:
        rows |= {row.name: row for row in group_rows(joint)}
        for name, part in members.items():
            own = np.intersect1d(part, joint.rows)
            sketches[name] = _sketch(whole, own, joint, own)
    else:
        names, each = list(members), [_run(whole, part) for part in parts]
        spec = replace(document.spec, group=None) if is_joint else document.spec
        for place, fit in fit_runs(each, spec, whole.units, lenient, progress):
            name, part = names[place], parts[place]
            if isinstance(fit, LsvizError):
                rows[name], sketches[name] = row_of(name, fit), _sketch(whole, part)
                continue
            rows[name] = row_of(name, fit, [*(note.text for note in fit.solver_notes), *plain_findings(fit)])
            sketches[name], last = _sketch(whole, part[fit.rows], fit, fit.rows), fit
    for name, fault in runs.faults:
        if name not in found.names or (name in rows and not rows[name].values):
            rows[name] = Row(name, fault)
    coefficients = last.model.names if last else ()
    return RunsSummary([*rows.values()], runs.column, sketches, _remarks(last, joint), coefficients)


def _run(whole: Study, rows: Rows) -> Run:
    """Each holds back its own test rows, as it does on the board."""
    use = whole.use[rows] | whole.held_back[rows]
    if hold_back := whole.document.shaping.hold_back:
        shown = np.zeros(whole.shown.size, dtype=bool)
        shown[rows] = True
        use &= ~hold_back.chosen(whole.columns, shown, whole.spec)[rows]
    return Run({name: cells[rows] for name, cells in whole.columns.items()}, use)


def _remarks(fit: DiagnosedFit | None, joint: DiagnosedFit | None) -> list[str]:
    said = [f"{name} is in {scale.description}." for name, scale in fit.dates.items()] if fit else []
    if fit and fit.centred_columns:
        said.append(f"The coefficients count {listed([x.name for x in fit.centred_columns])} from 0.")
    if joint and joint.spec.shared:
        said.append(f"They share one value of {listed(joint.spec.shared)}.")
    if joint and joint.allowance:
        said.append(f"The errors allow for {joint.allowance.words}.")
    elif joint and joint.variance and not joint.outcome.variance_known:
        said.append("They are fitted together, so the errors assume that they share one scatter.")
    return said


@np.errstate(all="ignore")
def _sketch(whole: Study, rows: Rows, fit: DiagnosedFit | None = None, own: Any = None) -> Sketch:
    """`own` are the same rows in the fit's columns. With several x, it is observed against fitted."""
    spec, view = fit.spec if fit else whole.spec, whole.document.view
    step = 1 + len(rows) // _MOST_DOTS
    cells, y = whole.columns[spec.x[0]], whole.columns[spec.y][rows[::step]]
    if len(spec.x) > 1 or is_text(cells) or not len(rows):
        if fit is None or not len(rows):
            return Sketch((np.arange(len(y), dtype=float), positions(y)))
        fitted = fit.curve({name: fit.columns[name][own[::step]] for name in spec.inputs})
        return Sketch((fitted, y), [(np.sort(fitted)[[0, -1]],) * 2])

    def placed(x: Vector, y: Vector) -> tuple[Vector, Vector]:
        across, up = (np.log10(np.where(v > 0, v, np.nan)) for v in (x, y))
        return across if view.log_x else x, up if view.log_y else y

    x, curves = positions(cells[rows]), []
    drawn = x[x > 0] if view.log_x else x
    if fit and fit.outcome.solution.converged and drawn.size:
        along = (np.geomspace if view.log_x else np.linspace)(drawn.min(), drawn.max(), _CURVE_POINTS)
        at, column = {spec.x[0]: column_of(along, cells)}, spec.group
        groups = levels(fit.columns[column][own]).values[:, None] if column else ()
        places = [at | {str(column): np.repeat(group, len(along))} for group in groups] or [at]
        curves = [placed(along, fit.curve(place)) for place in places]
    return Sketch(placed(x[::step], positions(y)), curves)
