"""`lsviz.fit_each`: one model for many tables, and a DataFrame of the results."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Unpack

import pandas as pd
from pandas.api.typing import DataFrameGroupBy

from lsviz.analysis.runs.solving import Run, check_count, common_origins, fit_runs
from lsviz.analysis.runs.summary import Row, Summary, clock_remarks, row_of, with_odd_forms_noted
from lsviz.arrays import Columns, Progress
from lsviz.documents.commands.runs import ShareAmongRuns
from lsviz.documents.numbering import with_row_numbers
from lsviz.documents.runs.stack import mismatch, stacked_runs, usual_run
from lsviz.documents.runs.summarising import summarise
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.library import AnyTable, Settings, as_frame, make_spec
from lsviz.spec import Model, Spec
from lsviz.tables import to_columns


def fit_each(
    tables: "Mapping[Any, AnyTable] | DataFrameGroupBy[Any, Any]",
    model: str | Model = "line",
    *,
    progress: Progress | None = None,
    **settings: Unpack[Settings],
) -> pd.DataFrame:
    """Fit one model to each of up to 500 tables, or groups of a `groupby`. The keywords are those of `fit`.

    The result has a row for each key: every parameter and quantity beside its "stderr", then "n",
    "r_squared" and "note". A run that fails has only its note. `shared` names parameters that have one value
    for all runs. `progress` is called with the share that is done.
    """
    if isinstance(tables, DataFrameGroupBy):
        check_count(tables.ngroups)
        keys = tables.keys if isinstance(tables.keys, list) else [tables.keys]
        named = [key for key in keys if isinstance(key, str)]  # Or they might be taken for x or y.
        tables = {key: part.drop(columns=named, errors="ignore") for key, part in tables}
    if not isinstance(tables, Mapping) or not tables:
        raise LsvizError('Give the runs by name, as in {"run 1": table, "run 2": table}.')
    check_count(len(tables))
    runs = [_table(key, table) for key, table in tables.items()]
    if not (read := [each for each in runs if isinstance(each, Table)]):
        raise LsvizError(str(runs[0]))
    usual = usual_run(read)
    spec = make_spec(usual.columns, model, **settings)
    is_joint = spec.shared and not spec.group
    rows = _sharing(runs, spec) if is_joint else _apart(runs, usual, spec, progress)
    summary = Summary(rows)
    if len(summary.failed) == len(rows) and len({row.note for row in rows}) == 1:  # The request is at fault.
        raise LsvizError(rows[0].note)
    title, *header = summary.header
    index = pd.Index(list(tables))
    frame = pd.DataFrame([summary.cells(row)[1:-1] for row in rows], index, header[:-1], dtype=float)
    frame[header[-3]] = frame[header[-3]].astype("Int64")
    dates = common_origins([Run(each.columns) for each in read]).dates
    clock = " ".join(clock_remarks({name: scale for name, scale in dates.items() if name in spec.x}))
    frame[header[-1]] = [f"{clock if row.values else ''} {row.note}".strip() for row in rows]
    return frame.rename_axis(title) if index.nlevels == 1 else frame


def _table(key: Hashable, table: AnyTable) -> Table | LsvizError:
    try:
        frame = as_frame(table)
    except LsvizError as error:
        return error
    if not frame.shape[1]:
        return LsvizError("This table has no columns.")
    return Table(str(key), to_columns(frame), frame.attrs.get("units", {}))


def _apart(
    runs: Sequence[Table | LsvizError], usual: Table, spec: Spec, progress: Progress | None
) -> list[Row]:
    rows = [Row("", str(each) if isinstance(each, LsvizError) else "") for each in runs]
    tables = {place: each for place, each in enumerate(runs) if isinstance(each, Table)}
    faults = {place: mismatch(each, usual) for place, each in tables.items()}

    def columns(place: int) -> Columns:
        """Without those that could pass for the others', as minutes could for seconds."""
        kept = {name: cells for name, cells in tables[place].columns.items() if name not in faults[place]}
        return with_row_numbers(kept, spec.numbering) if kept else kept

    places = list(tables)
    for k, fit in fit_runs([Run(columns(place)) for place in places], spec, usual.units, progress=progress):
        fault = " ".join(faults[places[k]].values())
        rows[places[k]] = Row("", fault) if fault and isinstance(fit, LsvizError) else row_of("", fit)
    return with_odd_forms_noted(rows)


def _sharing(runs: Sequence[Table | LsvizError], spec: Spec) -> list[Row]:
    names = [each.name if isinstance(each, Table) else "" for each in runs]
    if len(set(names)) < len(names) or "" in names:
        names = [f"run {place + 1}" for place in range(len(runs))]
    document = stacked_runs("", dict(zip(names, runs, strict=True)), lambda _: spec)
    document = ShareAmongRuns(spec.shared).apply(document)
    rows = {row.name: row for row in summarise(study(document, lenient=False)).rows}
    return [rows.get(name, Row(name, "This table has no rows.")) for name in names]
