"""The one way in to a fit, for the app, the library and the command line."""

from functools import cached_property

import numpy as np

from lsviz.analysis.fitting.problem import prepare
from lsviz.analysis.fitting.sample import Origins
from lsviz.analysis.notes.convergence import solver_notes
from lsviz.analysis.notes.diagnostics import diagnose
from lsviz.analysis.notes.note import Note
from lsviz.analysis.results.fit import Fit
from lsviz.arrays import Columns
from lsviz.errors import LsvizError
from lsviz.models.families import family_of
from lsviz.spec import Spec


class DiagnosedFit(Fit):
    """A fit with its notes. They try other fits of the same rows, so `Fit` itself cannot hold them."""

    @cached_property
    def solver_notes(self) -> tuple[Note, ...]:
        return tuple(solver_notes(self))

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        return diagnose(self, self.solver_notes)


fit_columns = DiagnosedFit.of


@np.errstate(all="ignore")
def needs_search(columns: Columns, spec: Spec) -> bool:
    """Whether fitting will be a nonlinear search. A request that will be refused needs none."""
    family = family_of(spec.model)
    if family.is_straight or family.is_flexible:
        return False
    try:
        return prepare(columns, spec, None, Origins(), lenient=True).form is None
    except LsvizError as error:
        return bool(error.rows)  # The user may have left those rows out.
