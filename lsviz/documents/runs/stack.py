"""Several tables, laid end to end as runs."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from itertools import filterfalse

import numpy as np
from msgspec.structs import replace

from lsviz import limits
from lsviz.analysis.runs.solving import check_count
from lsviz.documents.document import Document
from lsviz.documents.first_table import first_document
from lsviz.documents.numbering import with_row_numbers
from lsviz.documents.runs.record import Runs
from lsviz.documents.shaping import Shaping
from lsviz.documents.table import Table, column_of, is_blank
from lsviz.errors import LsvizError
from lsviz.spec import Spec
from lsviz.wording import counted, first_few, listed, unused_name

_KINDS = {"f": "numbers", "M": "dates", "O": "text"}
_MOST_NAMED = 5
_ROUTINE = re.compile(r'|[\d,]+ rows?|sheet ".*" of \d+')  # Of what the reader says about a file.


def usual_run(tables: Collection[Table]) -> Table:
    """The first that has the commonest columns. It goes on the board, so it must not be broken off."""
    commonest = Counter(table.layout for table in tables).most_common(1)[0][0]
    alike = [table for table in tables if table.layout == commonest]
    typical = np.median([table.size for table in alike])
    return next(table for table in alike if table.size >= typical / 2)


def mismatch(table: Table, usual: Table) -> dict[str, str]:
    """The usual columns that this table cannot supply, with the reason for each."""
    found = {}
    for name, cells in usual.columns.items():
        own, units = table.columns.get(name), (table.units.get(name), usual.units.get(name))
        if own is None:
            found[name] = f"It has no column “{name}”, as the others do. Give its columns the same names."
        elif own.dtype != cells.dtype and not is_blank(own).all():
            kinds = _KINDS[own.dtype.kind], _KINDS[cells.dtype.kind]
            found[name] = f"Its “{name}” holds {kinds[0]}, and the others' {kinds[1]}. Correct that column."
        elif all(units) and units[0] != units[1]:
            found[name] = f"Its “{name}” is in {units[0]}, and the others' in {units[1]}. Use one unit."
    return found


def stacked_runs(
    name: str,
    runs: Mapping[str, Table | LsvizError],
    request: Callable[[Table], Spec] = lambda table: first_document(table).spec,
) -> Document:
    """The table has the columns that most runs have. `request` says what to fit to one of those runs."""
    check_count(len(runs))
    tables = {run: each for run, each in runs.items() if isinstance(each, Table)}
    if not tables:
        first, error = next(iter(runs.items()))
        raise LsvizError(f"None of these could be read. {first}: {error}")
    usual = usual_run(tables.values())
    model_run = next(run for run, table in tables.items() if table is usual)
    sizes = [table.size for table in tables.values()]
    if sum(sizes) > limits.ROWS or sum(sizes) * (len(usual.columns) + 1) > limits.CELLS:
        raise LsvizError(f"Together these runs have {sum(sizes):,} rows, which is too many. Choose fewer.")

    spec, parts, faults = request(usual), [], []
    for run, table in runs.items():
        if isinstance(table, LsvizError):
            faults.append((run, str(table)))
            continue
        wrong = mismatch(table, usual)
        if wrong:
            first_in_use = min(wrong, key=lambda title: title not in (*spec.inputs, spec.y))
            faults.append((run, wrong[first_in_use]))
        own = {
            title: table.columns[title]
            if title not in wrong and table.columns[title].dtype == cells.dtype
            else column_of([None] * table.size, cells)
            for title, cells in usual.columns.items()
        }
        parts.append(with_row_numbers(own, spec.numbering))  # The count starts again in each run.
    columns = {title: np.concatenate([part[title] for part in parts]) for title in parts[0]}
    column = unused_name("run", columns)
    columns[column] = np.repeat(np.array(list(tables), dtype=object), sizes)
    stacked = Table(name, columns, usual.units, _about(runs, tables, usual), style=usual.style)
    shaping = Shaping(runs=Runs(column, model_run, tuple(faults)))
    return Document(stacked, replace(spec, numbering=None), shaping=shaping)


def _about(runs: Mapping[str, Table | LsvizError], tables: Mapping[str, Table], usual: Table) -> str:
    others = [*dict.fromkeys(n for table in tables.values() for n in table.columns if n not in usual.columns)]
    remarked = defaultdict(list)
    for run, table in tables.items():
        for remark in filterfalse(_ROUTINE.fullmatch, table.about.split("; ")):
            remarked[remark].append(run)
    remarks = [
        f"{remark} ({where[0] if len(where) == 1 else counted(len(where), 'run')})"
        for remark, where in remarked.items()
    ]
    parts = (
        counted(len(runs), "run"),
        f"{len(runs) - len(tables):,} could not be read" * (len(tables) < len(runs)),
        f"left out, since most runs lack them: {listed(first_few(others, _MOST_NAMED))}" * bool(others),
        *first_few(remarks, _MOST_NAMED),
    )
    return "; ".join(filter(None, parts))
