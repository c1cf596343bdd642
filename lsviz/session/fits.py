"""The fits that a document needs. Only those that have changed are solved."""

from functools import partial
from typing import Any

from lsviz.analysis.fit_columns import DiagnosedFit, fit_columns, needs_search
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.memory import remembered
from lsviz.analysis.selection.rivals import equally_good
from lsviz.arrays import Columns
from lsviz.charts.stage import Stage
from lsviz.documents.document import Document
from lsviz.documents.study import Study, study
from lsviz.errors import LsvizError
from lsviz.session.jobs import Jobs
from lsviz.spec import Spec

_SEARCHING = "Searching for the best fit"


class Fits:
    def __init__(self, jobs: Jobs) -> None:
        self.jobs = jobs
        self._known: list[Study] = []

    @property
    def known(self) -> tuple[Study, ...]:
        return tuple(self._known)

    def stage(self, document: Document) -> Stage:
        """Raises `Pending` until every search that it needs has ended."""
        main = self.study(document)
        pins = {pin: self.study(document.as_pinned(pin)) for pin in (*document.pins, document.before) if pin}
        self._known = [main, *pins.values()]
        stage = Stage(
            main,
            pinned={pin.name: fit for pin in document.pins if (fit := pins[pin].fit)},
            before=pins[document.before].fit if document.before else None,
            rivals=() if document.before else self._rivals(main),  # Their dashes would bury the old curve.
        )
        self.jobs.drop_unfinished()
        return stage

    def study(self, document: Document) -> Study:
        for other in self._known:
            if other.document.fits_like(document):
                return other.showing(document)

        def solve(columns: Columns, spec: Spec, **settings: Any) -> DiagnosedFit:
            if not needs_search(columns, spec):
                return fit_columns(columns, spec, **settings)
            return self.jobs.result(_SEARCHING, document.fit_key, fit_columns, columns, spec, **settings)

        self._known.append(solved := study(document, solve))
        return solved

    def search_again(self) -> None:
        self.jobs.drop(_SEARCHING)
        self._known = []

    def _rivals(self, main: Study) -> tuple[Fit, ...]:
        """The models that fan out while the curve is extended."""
        document, fit = main.document, main.visible_fit
        if not document.view.extend or fit is None or len(main.axes) != 1:
            return ()
        find = partial(
            self.jobs.result, "Looking for equally good models", document.fit_key, equally_good, fit
        )
        try:
            return remembered(fit, "rivals", None, find)  # A whole class may share the fit.
        except LsvizError:  # Too few points, or cancelled. The fit itself stands.
            return ()
