"""The test set of a study, from its held-back rows or from a second file, and the fit's real miss on it."""

import numpy as np

from lsviz.analysis.results.prediction import Miss, miss_on
from lsviz.arrays import Columns, Mask
from lsviz.documents.derived import definitions
from lsviz.documents.numbering import with_row_numbers
from lsviz.documents.study import Study
from lsviz.documents.table import Table, column_of, is_date
from lsviz.errors import LsvizError


def unseen_miss(study: Study) -> Miss | None:
    """None without a fit or a test set. LsvizError if the test set cannot be scored."""
    table = study.document.shaping.test_table
    if study.fit is None or (table is None and not study.held_back.any()):
        return None
    return miss_on(study.fit, *(second_file(study, table) if table else (study.columns, study.held_back)))


def second_file(study: Study, table: Table) -> tuple[Columns, Mask]:
    """It gets the same new columns and filters as the first, and may lack whatever the fit does not use."""
    shaping, spec, own = study.document.shaping, study.spec, study.document.table.columns
    sources = {each.name: each.sources for each in definitions(shaping.formulas, study.document.own_names)}
    used = (*spec.inputs, spec.y, *(f.column for f in shaping.filters if f.is_set))
    for name in (source for each in used for source in sources.get(each, (each,)) if source in own):
        if name not in table.columns:
            raise LsvizError(f"{table.name} has no column called “{name}”. Name its columns as in the data.")
        if is_date(table.columns[name]) != is_date(own[name]):
            raise LsvizError(f"“{name}” holds dates in only one of the two files. Write it alike in both.")
    blanks = np.full(table.size, None)
    alike = {
        name: table.columns[name] if name in table.columns else column_of(blanks, like)
        for name, like in own.items()
    }
    averaged = study.columns, study.shown  # A mean is the first file's, as it was for the fit.
    columns = shaping.widened(with_row_numbers(alike, spec.numbering), study.document.table.units, averaged)
    # A column of uncertainties that the file lacks is better left to the fit's own estimate.
    given = {name: cells for name, cells in columns.items() if name in table.columns or name not in own}
    return given, shaping.passing(columns, table.size)
