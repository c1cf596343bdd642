"""Other requests, tried on a fit's rows. A sample stands for many, so the cost does not grow with them."""

import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from lsviz.analysis.fitting.problem import prepare
from lsviz.analysis.results.fit import Fit
from lsviz.arrays import Columns, Rows
from lsviz.errors import LsvizError
from lsviz.spec import Spec

SIMPLICITY = 2.0  # The least that a parameter pays beyond AIC, so that the simpler of a near tie wins.
TRIAL_ROWS = 500
ROWS_PER_PARAMETER = 5
SEARCH_ROUNDS = 60  # For all the searches that one fit's notes make. A simple curve takes two.
MOST_SEARCHED_GROUPS = 4
MOST_SEARCHED_PARAMETERS = 14


def sampled(fit: Fit, most: int, also: Iterable[int] = ()) -> Rows:
    """Positions among the fitted rows. Of many, a seeded draw that keeps each x's two ends."""
    if fit.n <= most:
        return np.arange(fit.n)
    drawn = np.random.default_rng(0).choice(fit.n, most, replace=False)
    # The inputs mark each group and each text value too, so none of those is lost.
    ends = [end for x in fit.problem.sample.inputs.values() for end in (x.argmin(), x.argmax())]
    return np.union1d(drawn, [*ends, *also]).astype(np.intp)


def score(aicc: float | None, n: int, rank: int) -> float:
    """Lower is better. On a handful of points AICc's own correction is lean enough towards simplicity."""
    if aicc is None:
        return math.inf
    return aicc + max(SIMPLICITY * rank - 2 * (rank + 1) * (rank + 2) / (n - rank - 2 or 1), 0.0)


class Trial:
    """`marked` are positions that a sample must keep."""

    def __init__(self, fit: Fit, marked: Iterable[int] = ()) -> None:
        self.fit, self._marked = fit, marked
        self._rounds = 0
        self._tried: dict[Spec, Fit | None] = {}

    @cached_property
    def rows(self) -> Rows:
        most = max(TRIAL_ROWS, ROWS_PER_PARAMETER * self.fit.rank)
        return self.fit.rows[sampled(self.fit, most, self._marked)]

    @cached_property
    def columns(self) -> Columns:
        return {name: cells[self.rows] for name, cells in self.fit.columns.items()}

    def attempt(self, spec: Spec) -> Fit | None:
        """By plain least squares, so that any two compare. None if that fails or would cost too much."""
        if spec not in self._tried:
            self._tried[spec] = self.without((), spec)
        return self._tried[spec]

    def without(self, rows: Iterable[int], spec: Spec) -> Fit | None:
        fit, use = self.fit, ~np.isin(self.rows, list(rows))
        options = replace(spec.options, loss="squares", sigma_x=None, absolute_sigma=False, errors="textbook")
        spec = replace(spec, options=options, quantities=())
        try:
            problem = prepare(self.columns, spec, use, fit.dates, True, fit.units)
            started = any(each.start is not None for each in problem.spec.constraints)
            searches = problem.form is None and problem.groups.names != fit.names and not started
            if searches and (
                len(fit.groups) > MOST_SEARCHED_GROUPS or len(problem.model.names) > MOST_SEARCHED_PARAMETERS
            ):
                return None
            if searches:
                self._count(0.0)
            # The fit itself gives the dates their origin, and its own model a start.
            start = fit if (spec.model, spec.group) == (fit.spec.model, fit.spec.group) or fit.dates else None
            progress = self._count if searches else None
            return Fit.of(
                self.columns, spec, use=use, units=fit.units, previous=start, progress=progress, lenient=True
            )
        except LsvizError:
            return None

    def _count(self, done: float) -> None:
        self._rounds += 0 < done < 1
        if self._rounds >= SEARCH_ROUNDS:
            raise LsvizError("The search for a cure has had its share of time.")
