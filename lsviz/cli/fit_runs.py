"""`lsviz fit` for several files, sheets, columns or values of a column: one row for each."""

import argparse
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import msgspec

from lsviz.analysis.runs.solving import check_count
from lsviz.cli import fit_options
from lsviz.cli.files import check_apart, contents
from lsviz.cli.progress import progress_bar
from lsviz.documents.commands.runs import ShareAmongRuns
from lsviz.documents.commands.stacking import stackable, stacked
from lsviz.documents.document import Document, changed
from lsviz.documents.runs.record import Runs
from lsviz.documents.runs.stack import stacked_runs
from lsviz.documents.runs.summarising import summarise, summary_of
from lsviz.documents.study import outline, study
from lsviz.errors import LsvizError
from lsviz.export import files
from lsviz.export.spreadsheets import as_csv
from lsviz.export.summary import answer_lines
from lsviz.tables.several import Source, read_runs, run_names
from lsviz.tables.workbooks.sheets import Workbook, is_workbook
from lsviz.uses.runs import answer

_ENDINGS = (".csv", ".xlsx", ".html")


def run(options: argparse.Namespace, paths: Sequence[Path]) -> None:
    _check(options, paths)
    with progress_bar() as show:
        document = _shared(_document(options, paths, show))
        fitting = partial(summarise, lenient=False, progress=lambda share: show(share, "Fitting the runs"))
        summary = summary_of(study(document, lenient=False), lambda _, *given: fitting(*given))
    if len(summary.failed) == len(summary.rows):
        notes = dict.fromkeys(row.note for row in summary.rows)
        each = (f"{row.name}: {row.note}" for row in summary.rows)
        raise LsvizError("\n".join(["No run could be fitted.", *(notes if len(notes) == 1 else each)]))
    table = answer(summary, figures=4)
    if options.export and options.export.suffix.lower() == ".csv":
        files.save(as_csv(table.full), options.export)
    elif options.export:  # Its chart is of the first run that has a fit.
        first = next(row.name for row in summary.rows if row.values)
        files.write(study(changed(document, "shaping.runs.chosen", first)), options.export)
    if about := document.table.about:
        print(about, file=sys.stderr if options.json else sys.stdout)
    if options.json:
        rows = [dict(zip(summary.header, row, strict=True)) for row in table.full[1:]]
        result = {"runs": rows, "units": summary.units, "remarks": summary.remarks}
        print(json.dumps(json.loads(msgspec.json.encode(result)), indent=2))
    else:
        print(*answer_lines(table), sep="\n")


def _check(options: argparse.Namespace, paths: Sequence[Path]) -> None:
    """Before any is read, since that may take a while."""
    check_count(len(paths))
    if any(path.suffix.lower() == ".lsviz" for path in paths):
        raise LsvizError("A .lsviz file holds its own work. Give it alone, with no --each option.")
    if (options.each or options.each_column) and len(paths) > 1:
        raise LsvizError("--each and --each-column divide one table into runs. Give one file.")
    if options.export and options.export.suffix.lower() not in _ENDINGS:
        raise LsvizError(f"To export runs, end {options.export.name} with one of {', '.join(_ENDINGS)}.")
    for path in paths if options.export else ():
        check_apart(options.export, path)


def _document(
    options: argparse.Namespace, paths: Sequence[Path], show: Callable[[float, str], None]
) -> Document:
    if options.each_column:
        wide = outline(fit_options.document_from(argparse.Namespace(**vars(options) | {"file": paths[0]})))
        return changed(stacked(wide, stackable(wide), as_runs=True), "spec.shared", wide.spec.shared)
    if options.each:
        # As the column of groups, it is not taken for x or y.
        asked = vars(options) | {"file": paths[0], "group": getattr(options, "group", options.each)}
        document = fit_options.document_from(argparse.Namespace(**asked))
        if options.each not in document.table.columns:
            raise LsvizError(
                f"There is no column “{options.each}”. Choose from: {', '.join(document.table.columns)}."
            )
        document = changed(document, "spec.group", getattr(options, "group", None))
        return changed(document, "shaping.runs", Runs(options.each))
    sources = list(_sources(paths, options.each_sheet))
    runs = read_runs(
        sources, fit_options.reading_choices(options), lambda share: show(share, "Reading the runs")
    )
    name = paths[0].name if len(paths) == 1 else f"{len(paths)} files"
    return stacked_runs(name, runs, partial(fit_options.request, options))


def _sources(paths: Sequence[Path], each_sheet: bool) -> Iterator[Source]:
    for name, path in zip(run_names(list(map(str, paths))), paths, strict=True):
        try:
            data = contents(path)
            sheets = Workbook(data).sheets if each_sheet and is_workbook(data) else ()
        except LsvizError as error:
            yield Source(name, error)
            continue
        yield from (Source(f"{name}, {sheet}" if paths[1:] else sheet, data, sheet) for sheet in sheets)
        yield from [Source(name, data)] * (not sheets)


def _shared(document: Document) -> Document:
    """With --group, it is the groups within each run that share."""
    spec = document.spec
    return ShareAmongRuns(spec.shared).apply(document) if spec.shared and not spec.group else document
