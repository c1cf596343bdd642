"""Models tried on the same rows, each with a score. The lowest wins."""

import dataclasses
import math
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from lsviz.analysis.fit_columns import fit_columns
from lsviz.analysis.notes.soundness import is_sound
from lsviz.analysis.notes.trials import SIMPLICITY, score
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.selection.significance import f_test
from lsviz.arrays import Progress, Rows
from lsviz.errors import LsvizError
from lsviz.models.families import CONSTANT
from lsviz.spec import Line, Model, Polynomial, Spec

USUAL_LEVEL = 0.05
RELATION_LEVEL = 0.02  # A winner that is the best of many faces a stricter test.
SAME_CURVE = 1e-6  # Of y's range.


@dataclass(frozen=True, eq=False)
class Contestant:
    fit: Fit
    score: float
    luck: float


class Contest:
    def __init__(self, whole: Fit, rows: Rows, progress: Progress | None) -> None:
        """`whole` is any fit of the table, and `rows` are those of its rows that the models meet."""
        spec = self.spec = whole.request
        names = (*spec.x, spec.y, spec.group, spec.options.sigma and spec.options.sigma.column)
        columns = self.columns = {name: whole.columns[name][rows] for name in names if name}
        self.whole, self.rows = whole, rows
        self.report = progress or (lambda share: None)
        self.entries: list[Contestant] = []
        # A polynomial would keep a step for each value of a text column.
        with_text = any(columns[name].dtype.kind == "O" for name in spec.x)
        flat = replace(spec, model=CONSTANT if with_text else Polynomial(0))
        # Whether there is a relation is judged against the mean, wherever the user holds the intercept.
        self.flat = scored(self._fit(replace(flat, constraints=(), shared=())))

    def attempt(self, model: Model, x: tuple[str, ...] = (), previous: Fit | None = None) -> Fit | None:
        return self.attempt_spec(replace(self.spec, model=model, x=x or self.spec.x), previous)

    def attempt_spec(self, spec: Spec, previous: Fit | None = None) -> Fit | None:
        """None if the model cannot be fitted here, or would pass through every point whatever they were."""
        try:
            fit = self._fit(spec, previous)
        except LsvizError:
            return None
        return fit if fit.dof and math.isfinite(fit.rss) else None

    def enter(self, fit: Fit | None, luck: float = 0.0, doubt: float = 0.0) -> None:
        if fit and is_sound(fit):
            self.entries.append(scored(fit, luck, doubt))

    def ranking(self) -> list[Contestant]:
        """A flat line leads unless the best of the others clearly beats it."""
        others: list[Contestant] = []
        for entry in sorted(self.entries, key=lambda entry: (entry.score, entry.fit.rank, entry.fit.rss)):
            if not any(_is_copy(entry.fit, other.fit) for other in (self.flat, *others)):
                others.append(entry)
        if not others or not self._beats_flat(others[0]):
            return [self.flat, *others]
        return others

    def hints_at_relation(self) -> bool:
        """Whether a plain line's own table would show one."""
        lines = (entry for entry in self.entries if entry.fit.request == replace(self.spec, model=Line()))
        return any(self._passes(entry, USUAL_LEVEL) for entry in lines)

    def _fit(self, spec: Spec, previous: Fit | None = None) -> Fit:
        # Dates count from the whole table's origin, as they will when the model is chosen.
        start = previous or self.whole
        fit = fit_columns(self.columns, spec, units=self.whole.units, previous=start, lenient=True)
        return dataclasses.replace(fit, origin=None)  # Or the whole table would travel with it.

    def _beats_flat(self, entry: Contestant) -> bool:
        if self.flat.fit.outcome.exact or entry.fit.outcome.exact:
            return not self.flat.fit.outcome.exact
        if entry.score < self.flat.score - 2 * SIMPLICITY:
            return True
        # AICc is harsh on a handful of points, where a test can still see a relation.
        level = RELATION_LEVEL if len(self.entries) > 1 else USUAL_LEVEL
        return self._passes(entry, level * math.exp(-entry.luck / 2))

    def _passes(self, entry: Contestant, level: float) -> bool:
        test = f_test(self.flat.fit, entry.fit)
        return test is not None and test.p < level


def scored(fit: Fit, luck: float = 0.0, doubt: float = 0.0) -> Contestant:
    """`luck` is what the model would gain on pure noise by choosing among many places, periods or terms.

    `doubt` is any other reason to prefer its rivals.
    """
    if fit.outcome.exact:
        return Contestant(fit, exact_score(fit.rank) + luck / 10, luck)
    return Contestant(fit, score(fit.aicc, fit.n, fit.rank) + luck + doubt, luck)


def exact_score(rank: int) -> float:
    return -1e9 + 10 * SIMPLICITY * rank


def _is_copy(fit: Fit, other: Fit) -> bool:
    """The same curve in other words, as a power of 1 is a line."""
    if fit.outcome.exact and other.outcome.exact:
        return True
    alike = math.isclose(fit.rss, other.rss, rel_tol=1e-3)
    return alike and bool(np.abs(fit.fitted - other.fitted).max() <= SAME_CURVE * np.ptp(fit.observed))
