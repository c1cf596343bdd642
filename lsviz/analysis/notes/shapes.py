"""Models that the data's subject or a fit's misses point to, for one x. Nothing here fits."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from lsviz.analysis.notes.patterns import BEND_SHARE, Patterns
from lsviz.analysis.notes.soundness import LEAST_REPEATS, SURE_REPEATS
from lsviz.analysis.results import residual_tests
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.residual_tests import Finding, Misses
from lsviz.analysis.sentences.subjects import subject_of_x
from lsviz.analysis.sentences.titles import STEP
from lsviz.arrays import Matrix
from lsviz.formulas.parse import quote
from lsviz.formulas.vocabulary import Vocabulary
from lsviz.solver.search.spectrum import most_cycles, strongest
from lsviz.spec import Constraint, Curve, Formula, Fourier, Model, Spec, Term, Terms

FROM_ZERO = ("power", "logarithm")  # These depend on where x is zero, which for dates is arbitrary.
OF_A_DOSE = ("michaelis-menten", "hill", "dose-response")
LEAST_ON_A_STEP = 3
MOST_CYCLES = 3
MOST_HARMONICS = 4
WAVE_LEVEL = 0.001
SHARPNESS = 15
CALENDAR = (1.0, 7 / 365.25, 1 / 365.25)  # In years.


def fitting_curves(fit: Fit, names: Iterable[str]) -> list[Model]:
    """Those that do not belong to another subject than x's."""
    subject = subject_of_x(fit)
    foreign = {
        *(() if subject == "temperature" else ["arrhenius"]),
        *(OF_A_DOSE if subject in ("time", "temperature") else ()),
        *(FROM_ZERO if fit.dates else ()),
    }
    return [Curve(name) for name in names if name not in foreign]


def with_step(fit: Fit) -> list[Model]:
    """A flat or straight line, with a jump in the gap between points where that gains most.

    The place is written into the term, since no slope leads a solver to it and it has no standard error.
    """
    patterns, (x,) = Patterns.of(fit), fit.problem.sample.predictors
    order = np.argsort(x.values[patterns.positions])
    along, misses = x.values[patterns.positions][order], patterns.misses
    weights = patterns.weighted(np.ones(len(order)))[order]
    imitated = np.cumsum(weights[:, None] * misses.basis[order], axis=0)
    new = np.cumsum(weights**2) - (imitated**2).sum(axis=1)
    gains = np.cumsum(weights * misses.values[order]) ** 2 / np.maximum(new, residual_tests.ROUNDING)
    gaps = np.flatnonzero(np.diff(along))
    gaps = gaps[LEAST_ON_A_STEP - 1 : len(gaps) + 1 - LEAST_ON_A_STEP]
    if not len(gaps):
        return []
    before, after = along[gaps[gains[gaps].argmax()] + np.arange(2)].tolist()
    place = x.neat((before + after) / 2, (after - before) / 2)
    trend = ["1", quote(x.name)][: len(fit.model.names)]
    return [Terms(tuple(map(Term, [*trend, f"{STEP}{quote(x.name)} {_less(place)})"])))]


class Cycle(NamedTuple):
    period: float
    harmonics: int = 1
    is_known: bool = False  # From the calendar.


def with_cycles(line: Fit, asked: Fit) -> list[Spec]:
    """The cycles in a line's misses, such as a week's and a year's, on trends of each low degree.

    A period that the calendar does not give is a parameter, so that the intervals allow for its error.
    """
    request, cycles = asked.request, _Periodogram(line).cycles()
    if len(cycles) < 2:  # For anything but dates, the model finds one period itself.
        models = [Fourier(c.period, c.harmonics, trend) for c in cycles if line.dates for trend in range(3)]
        return [replace(request, model=model) for model in models]
    (x,), waves, starts = line.problem.sample.predictors, [], []
    column, own = quote(x.name), Vocabulary(tuple(asked.columns)).unused
    for number, cycle in enumerate(sorted(cycles, reverse=True), 1):
        turns = f"{column}/{cycle.period:.7g}"
        if not cycle.is_known:  # About the centre, the period hardly disturbs the other parameters.
            starts.append(Constraint(own(f"period{number}"), start=float(f"{cycle.period:.7g}")))
            turns = f"({column} {_less(x.centre)})/{starts[-1].parameter}"
        for k in range(1, cycle.harmonics + 1):
            tail = f"{number}_{k}" if k > 1 else str(number)
            waves += [
                f"{own('a' + tail)}*sin({2 * k}*pi*{turns})",
                f"{own('b' + tail)}*cos({2 * k}*pi*{turns})",
            ]
    trend = [own("intercept"), f"{own('slope')}*{column}", f"{own('bend')}*{column}^2"]
    started = {each.parameter: each for each in (*request.constraints, *starts)}
    return [
        replace(request, model=Formula(" + ".join([*trend[:size], *waves])), constraints=(*started.values(),))
        for size in (1, 2, 3)
    ]


def _less(place: float) -> str:
    return f"{'+' if place < 0 else '-'} {abs(place):.15g}"


class _Periodogram:
    def __init__(self, line: Fit) -> None:
        self.patterns, (x,) = Patterns.of(line), line.problem.sample.predictors
        self.x, self.span = x.values[self.patterns.positions] - x.low, x.high - x.low
        self.calendar = [x.year * share for share in CALENDAR] if x.year else []
        self.most = most_cycles(self.x)

    def cycles(self) -> list[Cycle]:
        found: list[Cycle] = []
        while len(found) < MOST_CYCLES and (cycle := self._next(self._without(found))):
            found.append(cycle)
            for k, each in enumerate(found):  # Each period was biased by the cycles not yet known.
                found[k] = self._refined(self._without([*found[:k], *found[k + 1 :]]), each)
        return found

    def _next(self, misses: Misses) -> Cycle | None:
        frequencies = strongest(self.x, misses.values[None], self.most)[0][0]
        peaks = (Cycle(2 * np.pi / frequency) for frequency in frequencies)
        strong = (self._refined(misses, peak) for peak in peaks if self._is_strong(misses, peak))
        cycle = next((each for each in strong if self._repeats(misses, each)), None)
        if cycle is None:
            return None
        for period in self.calendar:
            drifts = np.abs(self.span / cycle.period - np.arange(1, 4) * self.span / period)
            if drifts.min() < 0.25 and period * LEAST_REPEATS <= self.span:
                cycle = Cycle(period, int(drifts.argmin()) + 1, is_known=True)
        for k in range(
            cycle.harmonics + 1, min(MOST_HARMONICS, int(0.95 * self.most * cycle.period / self.span)) + 1
        ):
            left = self._less(misses, cycle)
            if self._gain(left, Cycle(cycle.period / k)).p < WAVE_LEVEL:
                cycle = cycle._replace(harmonics=k)
        return cycle

    def _is_strong(self, misses: Misses, cycle: Cycle) -> bool:
        gain = self._gain(misses, cycle)
        return gain.p * len(self.x) < WAVE_LEVEL and gain.size > BEND_SHARE

    def _repeats(self, misses: Misses, cycle: Cycle) -> bool:
        """A true cycle is a sharp line in the spectrum. Bumps and drifts raise its neighbours too."""
        count, left = self.span / cycle.period, self._less(misses, cycle)
        flanks = [
            self._gain(left, Cycle(self.span / (count + k))).size for k in (-2, -1, 1, 2) if count + k > 0.5
        ]
        # Among dates a slow wave is a drift, unless it is the year's.
        is_yearly = self.calendar and abs(count - self.span / self.calendar[0]) < 0.25
        least = SURE_REPEATS if self.calendar and not is_yearly else LEAST_REPEATS
        return count >= least and misses.rss - left.rss > SHARPNESS * left.rss * float(np.median(flanks))

    def _gain(self, misses: Misses, cycle: Cycle) -> Finding:
        return residual_tests.gain_from(misses, self._waves(cycle))

    def _refined(self, misses: Misses, cycle: Cycle) -> Cycle:
        for reach in () if cycle.is_known else (0.2, 0.05, 0.01, 0.002):  # In cycles across the data.
            counts = self.span / cycle.period + np.linspace(-reach, reach, 9)
            near = (cycle._replace(period=float(self.span / count)) for count in counts)
            cycle = max(near, key=lambda each: self._gain(misses, each).size)
        return cycle

    def _without(self, cycles: list[Cycle]) -> Misses:
        misses = self.patterns.misses
        for cycle in cycles:
            misses = self._less(misses, cycle)
        return misses

    def _less(self, misses: Misses, cycle: Cycle) -> Misses:
        return misses.with_terms(self._waves(cycle).T, 2 * cycle.harmonics)

    def _waves(self, cycle: Cycle) -> Matrix:
        # The phase keeps a column from vanishing when the points fall on its zeros.
        angles = [1 + 2 * np.pi * k * self.x / cycle.period for k in range(1, cycle.harmonics + 1)]
        return np.column_stack([self.patterns.weighted(wave(a)) for a in angles for wave in (np.sin, np.cos)])
