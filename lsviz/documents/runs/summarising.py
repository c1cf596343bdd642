"""A document's runs, or its many groups, worked out."""

import dataclasses
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.fitting.sample import Origins
from lsviz.analysis.notes.diagnostics import plain_findings
from lsviz.analysis.runs.solving import Run, check_count, common_origins, fit_runs
from lsviz.analysis.runs.summary import Row, Summary, clock_remarks, group_rows, row_of, with_odd_forms_noted
from lsviz.arrays import Progress, Rows
from lsviz.documents.document import Document, changed
from lsviz.documents.levels import Levels, levels
from lsviz.documents.parameter_units import units_of
from lsviz.documents.runs.record import Runs
from lsviz.documents.runs.sketching import Sketch, sketch
from lsviz.documents.study import Study, origins_as_opened, outline
from lsviz.documents.table import Table, is_text
from lsviz.errors import LsvizError
from lsviz.wording import listed

MANY_GROUPS = 6  # From so many, a row for each reads better than a row for each coefficient.


@dataclass(frozen=True, eq=False)
class RunsSummary(Summary):
    sketches: dict[str, Sketch] = field(default_factory=dict)
    remarks: Sequence[str] = ()
    coefficients: Sequence[str] = ()
    pictures: dict[str, str] = field(default_factory=dict)  # The sketches that have been drawn so far.
    solved: dict[tuple[str, bytes], Row] = field(default_factory=dict)  # By each run's name and fingerprint.


_last: WeakKeyDictionary[Table, tuple[Hashable, RunsSummary]] = WeakKeyDictionary()


def runs_of(study: Study) -> Runs | None:
    """Many groups count as runs."""
    runs, group = study.document.shaping.runs, study.spec.group
    if runs or not group:
        return runs
    count = len(study.fit.groups if study.fit else levels(study.columns[group][study.shown]).names)
    return Runs(group) if count >= MANY_GROUPS else None


def required_runs(study: Study) -> Runs:
    if runs := runs_of(study):
        return runs
    raise LsvizError("These data are not divided into runs. Open several files at once.")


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
        known = _last[table] = key, call(summarise, study, known and known[1])
    return known[1]


def summarise(
    study: Study, earlier: RunsSummary | None = None, lenient: bool = True, progress: Progress | None = None
) -> RunsSummary:
    """A run that has not changed since the `earlier` summary is not fitted again."""
    runs, document = required_runs(study), study.document
    is_joint = study.spec.group == runs.column
    if is_joint and study.problem and document.spec.shared:
        raise study.problem
    whole = study if is_joint else outline(changed(document, "shaping.runs", None))
    if study.problem:  # A formula or a filter that is at fault must not be passed over.
        shaping = document.shaping
        shaping.passing(shaping.widened(document.own_columns(), document.table.units), document.table.size)
    found, _ = runs.among(whole.columns, whole.shown, document.table)
    order = np.flatnonzero(whole.shown & (found.index >= 0))
    order = order[np.argsort(found.index[order], kind="stable")]
    parts = np.split(order, np.flatnonzero(np.diff(found.index[order])) + 1) if order.size else []
    check_count(len(parts))
    members = {found.names[found.index[part[0]]]: part for part in parts}
    if is_joint and study.fit:
        summary = _together(study, study.fit, members)
    else:
        summary = _apart(whole, runs.column, members, earlier or RunsSummary([]), lenient, progress)
    rows = {name: Row(name, "It has too few points that can be fitted.") for name in members}
    rows |= {row.name: row for row in summary.rows}
    for name, fault in document.shaping.run_faults:
        if name not in found.names or (name in rows and not rows[name].values):
            rows[name] = Row(name, fault)
    for name, words in _alterations(document, found).items():
        if name in rows:
            rows[name] = dataclasses.replace(rows[name], note=f"Points: {words}. {rows[name].note}".strip())
    return dataclasses.replace(summary, rows=with_odd_forms_noted([*rows.values()]), title=runs.column)


def _together(study: Study, fit: DiagnosedFit, members: Mapping[str, Rows]) -> RunsSummary:
    own = {name: np.intersect1d(part, fit.rows) for name, part in members.items()}
    sketches = {name: sketch(study, study.columns, rows, fit) for name, rows in own.items()}
    return RunsSummary(group_rows(fit), sketches=sketches, **_described(study, fit, fit))


def _apart(
    whole: Study,
    column: str,
    members: Mapping[str, Rows],
    earlier: RunsSummary,
    lenient: bool,
    progress: Progress | None,
) -> RunsSummary:
    spec, view = whole.document.spec, whole.document.view
    spec = replace(spec, group=None) if spec.group == column else spec
    runs = dict(zip(members, _runs(whole, members.values()), strict=True))
    # Time is counted as on the board: by the whole column, as it was opened.
    dates = common_origins([Run(whole.columns)]).dates
    origins = Origins({**dates, **origins_as_opened(whole.document, whole.columns).dates})
    setting = repr((spec, whole.units, origins, view.log_x, view.log_y, lenient))
    keys = {name: (name, _fingerprint(run, column, setting)) for name, run in runs.items()}
    solved = {key: earlier.solved[key] for key in keys.values() if key in earlier.solved}
    sketches = {name: earlier.sketches[name] for name, _ in solved}
    pictures = {name: picture for name, picture in earlier.pictures.items() if name in sketches}
    names, last = [name for name in runs if name not in sketches], None
    for place, fit in fit_runs([runs[name] for name in names], spec, whole.units, lenient, progress, origins):
        name = names[place]
        columns, notes = runs[name].columns, []
        if isinstance(fit, LsvizError):
            sketches[name] = sketch(whole, columns, np.arange(len(members[name])))
        else:
            notes = [*(note.text for note in fit.solver_notes), *plain_findings(fit)]
            sketches[name], last = sketch(whole, columns, fit.rows, fit), fit
        solved[keys[name]] = row_of(name, fit, notes)
    described = earlier if sketches.keys() - names else RunsSummary([])
    return dataclasses.replace(
        described,
        rows=[*solved.values()],
        sketches=sketches,
        pictures=pictures,
        solved=solved,
        **(_described(whole, last, None) if last else {}),
    )


def _runs(whole: Study, parts: Iterable[Rows]) -> Iterator[Run]:
    """As on the board, each has its own means of columns and holds back its own test rows."""
    document, shaping = whole.document, whole.document.shaping
    measured = document.own_columns() if any(each.has_mean for each in document.new_columns()) else None
    for rows in parts:
        columns = {name: cells[rows] for name, cells in whole.columns.items()}
        if measured:
            columns |= shaping.widened({name: columns[name] for name in measured}, document.table.units)
        use = whole.use[rows] | whole.held_back[rows]
        if shaping.hold_back:
            shown = np.zeros(whole.shown.size, dtype=bool)
            shown[rows] = True
            use &= ~shaping.hold_back.chosen(whole.columns, shown, whole.spec)[rows]
        yield Run(columns, use)


def _fingerprint(run: Run, column: str, setting: str) -> bytes:
    digest = blake2b(repr((setting, *run.columns)).encode())
    for cells in (np.asarray(run.use), *(cells for name, cells in run.columns.items() if name != column)):
        digest.update(repr(cells.tolist()).encode() if is_text(cells) else cells.tobytes())
    return digest.digest()


def _alterations(document: Document, found: Levels) -> dict[str, str]:
    """The table leaves the app without its points, so each row must say what was done to them."""
    edits, table = document.edits, document.table
    touched = np.array([*edits.altered_rows(table), *edits.deleted, *edits.left_out], dtype=int)
    said = {}
    for place in set(found.index[touched].tolist()) - {-1}:
        rows = frozenset(touched[found.index[touched] == place].tolist())
        cells = tuple(cell for cell in edits.cells if cell.row in rows)
        own = replace(edits, cells=cells, deleted=edits.deleted & rows, left_out=edits.left_out & rows)
        if words := own.summary(table):
            said[found.names[place]] = words
    return said


def _described(study: Study, fit: DiagnosedFit, joint: DiagnosedFit | None) -> dict[str, Any]:
    known = units_of(study, fit)
    units = {
        name: unit
        for each in fit.estimates
        for name in (each.name, each.parameter)
        if (unit := known.get(each.parameter))
    }
    return {"units": units, "remarks": _remarks(fit, joint), "coefficients": fit.model.names}


def _remarks(fit: DiagnosedFit, joint: DiagnosedFit | None) -> list[str]:
    said = clock_remarks(fit.dates)
    if fit.centred_columns:
        said.append(f"The coefficients count {listed([x.name for x in fit.centred_columns])} from 0.")
    if joint and joint.spec.shared:
        said.append(f"They share one value of {listed(joint.spec.shared)}.")
    if joint and joint.allowance:
        said.append(f"The errors allow for {joint.allowance.words}.")
    elif joint and joint.variance and not joint.outcome.variance_known:
        said.append("They are fitted together, so the errors assume that they share one scatter.")
    return said
