"""`lsviz fit`: fit a file and print the result."""

import argparse
import sys
from pathlib import Path

from lsviz.cli import fit_options
from lsviz.cli.files import check_apart, matching
from lsviz.errors import LsvizError


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("lsviz fit", description="Fit a model to a table.", allow_abbrev=False)
    parser.add_argument("file", type=Path, help="a table, or a .lsviz file with its own model")
    parser.add_argument("more", nargs="*", type=Path, metavar="FILE", help="more tables, each to be one run")
    each = parser.add_mutually_exclusive_group().add_argument
    each("--each-sheet", action="store_true", help="every sheet of a workbook is a run")
    each("--each-column", action="store_true", help="every column of numbers besides x is a run")
    each("--each", metavar="COL", help="every value of this column is a run")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--export", type=Path, metavar="PATH", help="write a .html, .xlsx, .csv or .py file")
    parser.add_argument("--forecast", metavar="N", help="the next N periods, their total and a test")
    fit_options.add_to(parser)
    return parser


def run(options: argparse.Namespace) -> None:
    paths = [each for path in (options.file, *options.more) for each in matching(path)]
    if paths != [options.file] or options.each_sheet or options.each_column or options.each:
        from lsviz.cli import fit_runs

        if options.forecast is not None:
            raise LsvizError("--forecast takes one table. For several series in it, add --group COL.")
        fit_runs.run(options, paths)
    else:
        _fit_one(options)


def _fit_one(options: argparse.Namespace) -> None:
    from lsviz.documents.document import changed
    from lsviz.documents.forecasting import with_forecast
    from lsviz.documents.study import study
    from lsviz.export import summary

    document = changed(fit_options.document_from(options), "view.layers.hide_fit", False)
    if options.export:
        check_apart(options.export, options.file)
    solved = study(document, lenient=fit_options.is_saved_work(options))
    if solved.problem:
        raise solved.problem
    if options.forecast is not None:
        solved = with_forecast(solved, options.forecast)
    if options.export:
        from lsviz.export.files import write

        write(solved, options.export)
    if about := solved.document.table.about:
        print(f"{options.file.name}: {about}", file=sys.stderr if options.json else sys.stdout)
    print(summary.as_json(solved) if options.json else summary.as_text(solved))
