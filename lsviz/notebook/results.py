"""The work as the library's own values: a `Fit`, and a DataFrame."""

from dataclasses import fields

import numpy as np
import pandas as pd

from lsviz.documents.study import Study
from lsviz.library import PandasFit


def library_fit(study: Study) -> PandasFit | None:
    fit = study.fit
    return PandasFit(**{each.name: getattr(fit, each.name) for each in fields(fit)}) if fit else None


def edited_table(study: Study, given: pd.DataFrame | None) -> pd.DataFrame:
    """The rows that are offered to the fit. The `given` table lends its index, and its untouched columns."""
    rows, document = np.flatnonzero(study.use), study.document
    if given is None:
        table = pd.DataFrame({name: cells[rows] for name, cells in study.columns.items()}, index=rows)
    else:
        table = given.reset_index(drop=True)
        for place, kind in enumerate(given.dtypes):
            if document.edits.added and kind.kind in "iu":  # With a blank they would be floats.
                table.isetitem(place, table.iloc[:, place].convert_dtypes().array)
        table = table.reindex(rows)
        touched, own = {cell.column for cell in document.edits.cells}, list(document.table.columns)
        for name, cells in study.columns.items():
            if name not in own:
                levels = table.columns.nlevels
                table[(name, *[""] * (levels - 1)) if levels > 1 else name] = cells[rows]
            elif name in touched:
                table.isetitem(own.index(name), cells[rows])
        table.index = _lengthened(given.index, document.edits.added)[rows]
    table.attrs["units"] = dict(study.units)
    return table


def _lengthened(index: pd.Index, count: int) -> pd.Index:
    if not count:
        return index
    if index.dtype.kind not in "iu":
        return index.append(pd.Index([f"added {i + 1}" for i in range(count)], name=index.name))
    first = index.max() + 1 if len(index) else 0
    return index.append(pd.RangeIndex(first, first + count, name=index.name))
