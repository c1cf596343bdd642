"""The periods that follow the data, and how the same model would have done on the last ones."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from lsviz import limits
from lsviz.analysis.fitting.date_scales import since_1970
from lsviz.analysis.fitting.predictors import is_missing, labels
from lsviz.analysis.results.fit import Band, Fit
from lsviz.analysis.results.prediction import axes
from lsviz.analysis.results.statistics import CONFIDENCE
from lsviz.analysis.results.totals import Timing, Total, Totals
from lsviz.arrays import Columns, Mask, Rows, Vector
from lsviz.errors import LsvizError
from lsviz.models import seasons
from lsviz.models.cadence import Cadence, cadence_of
from lsviz.spec import Seasons

MOST_TESTED = 1 / 3  # Of the periods.
LEAST_CHANCE = 0.01  # Of another trend, for it to count.
_LAST_DATE = np.datetime64("9999-12-31")


class Backtest(NamedTuple):
    """The arrays run over the rows that were hidden from the model."""

    periods: int
    observed: Vector
    modelled: Vector
    repeated: Vector
    cycle: str  # What is repeated: the last "year", "week" or "day", or else "value".


class Rival(NamedTuple):
    """The kind of trend that was not chosen, with the chance that it is the right one."""

    growth: str
    chance: float
    totals: Totals


@dataclass(frozen=True, eq=False)
class Timeline:
    """A fit's rows, by series and period. A series is a group, or a value of a text x."""

    fit: Fit
    name: str  # Of x.
    cadence: Cadence
    last: int  # The period that the data end with.

    @property
    def kinds(self) -> tuple[str, ...]:
        """The columns that tell series apart."""
        return tuple(name for name in self.fit.spec.inputs if name != self.name)

    @cached_property
    def past(self) -> Timing:
        fit, sample = self.fit, self.fit.problem.sample
        x = fit.columns[self.name][fit.rows] if fit.dates else sample.predictors[0].values
        return Timing(sample.series, self.cadence.periods(x))

    @cached_property
    def firsts(self) -> Rows:
        """A row of the table for each series."""
        return self.fit.rows[np.unique(self.past.series, return_index=True)[1]]

    @cached_property
    def going(self) -> Rows:
        """The series that have a future. One that has been silent for a year or the like has ended."""
        series, periods = self.past
        return np.unique(series[periods > periods.max() - self.cadence.usual_count])

    @property
    def series_names(self) -> list[str]:
        texts = [labels(self.fit.columns[name][self.firsts]) for name in self.kinds]
        return [", ".join(parts) for parts in zip(*texts, strict=True)] or [""]

    @cached_property
    def has_repeats(self) -> bool:
        """Whether a series usually has several rows in a period."""
        return bool(np.unique(self._keys(self.past.periods)).size < 0.9 * self.fit.n)

    def next(self, count: Any) -> "Forecast":
        most = min(limits.FORECAST_PERIODS, limits.FORECAST_ROWS // len(self.going))
        if isinstance(count, bool) or not isinstance(count, Integral) or not 1 <= int(count) <= most:
            raise LsvizError(f"Give a whole number of {self.cadence.unit}s ahead, from 1 to {most:,}.")
        periods = self.last + 1 + np.arange(int(count))
        x = self.cadence.at(periods)
        if x.dtype.kind == "M" and not x[0] <= x[-1] <= _LAST_DATE:
            raise LsvizError("That goes past the year 9999. Give a smaller number.")
        series = np.repeat(self.going, len(x))
        rows = {self.name: np.tile(x, len(self.going))}
        rows |= {name: self.fit.columns[name][self.firsts[series]] for name in self.kinds}
        return Forecast(self, x, rows, Timing(series, np.tile(periods, len(self.going))))

    @np.errstate(all="ignore")
    def backtest(self, count: int) -> Backtest | None:
        """None if the rows before the last periods are too few for this model."""
        fit, periods = self.fit, self.past.periods
        count = min(count, int(MOST_TESTED * np.unique(periods).size))
        cut = int(periods.max()) - count
        hidden, use = periods > cut, fit.used
        use[fit.rows[hidden]] = False
        if not count:
            return None
        try:
            earlier = Fit.of(fit.columns, fit.request, use=use, previous=fit, lenient=True)
            modelled = earlier.curve({name: fit.columns[name][fit.rows[hidden]] for name in fit.spec.inputs})
        except LsvizError:
            return None
        if not earlier.outcome.solution.converged or earlier.undetermined:
            return None
        cycles = (each for each in self.cadence.repeats if each[1] <= cut + 1 - periods.min())
        cycle, length = next(cycles, ("value", 1))
        repeated = self._repeated(cut, length)[hidden]
        scored = np.isfinite(modelled + repeated)
        if not scored.any():
            return None
        return Backtest(count, fit.observed[hidden][scored], modelled[scored], repeated[scored], cycle)

    def _repeated(self, cut: int, length: int) -> Vector:
        """For each row, its series' last value up to the cut that is a whole number of cycles earlier."""
        periods = self.past.periods
        slots = np.unique(self._keys(periods % length), return_inverse=True)[1]
        latest = np.full(slots.max() + 1, periods.min() - 1)
        np.maximum.at(latest, slots[periods <= cut], periods[periods <= cut])
        sources = periods == latest[slots]
        sums: Vector = np.bincount(slots, self.fit.observed * sources) / np.bincount(slots, sources)
        return sums[slots]

    def _keys(self, periods: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(periods * len(self.firsts) + self.past.series)


@dataclass(frozen=True, eq=False)
class Forecast:
    timeline: Timeline
    x: NDArray[Any]  # One for each period.
    rows: Columns  # Series after series.
    timing: Timing

    @cached_property
    def band(self) -> Band:
        return self.timeline.fit.band(self.rows)

    @cached_property
    def totals(self) -> Totals:
        return Totals(self.timeline.fit, self.rows, self.timeline.past, self.timing)

    @cached_property
    def backtest(self) -> Backtest | None:
        return self.timeline.backtest(len(self.x))

    def total(self, chosen: Mask | None = None) -> Total:
        """Of these rows, or all. With several rows to a period, one value for each is no total."""
        if self.timeline.has_repeats:
            return Total(np.nan)
        chosen = np.ones(len(self.timing.series), bool) if chosen is None else chosen
        own = self.totals.of(chosen)
        return _widened(own, self.rival.totals.of(chosen), self.rival.chance) if self.rival else own

    @cached_property
    @np.errstate(all="ignore")
    def rival(self) -> Rival | None:
        """Steady amounts and steady percentages look alike in the data, and part ways beyond them."""
        fit, asked = self.timeline.fit, self.timeline.fit.spec.model
        if not isinstance(asked, Seasons) or asked.combine == "added" or fit.observed.min() <= 0:
            return None
        if (
            len(seasons.growths(fit.request)) < 2
            or fit.spec.options.errors == "textbook"
            or fit.outcome.exact
        ):
            return None
        settled = fit.problem.sample.settled[asked]
        assert isinstance(settled, Seasons)
        growth = "amount" if settled.growth == "percentage" else "percentage"
        spec = replace(fit.request, model=replace(settled, combine="multiplied", growth=growth))
        try:
            other = Fit.of(fit.columns, spec, use=fit.used, previous=fit, lenient=True)
        except LsvizError:
            return None
        chance = float(1 / (1 + np.power(other.comparable_rss / fit.comparable_rss, fit.dof / 2)))
        if not (other.outcome.solution.converged and chance >= LEAST_CHANCE):
            return None
        return Rival(growth, min(chance, 0.5), Totals(other, self.rows, self.timeline.past, self.timing))


def _widened(own: Total, other: Total, chance: float) -> Total:
    """To hold the 95% interval of a mixture of the two, each taken as normal."""
    if own.low is None or own.high is None or other.low is None or other.high is None:
        return own
    tail = (1 - CONFIDENCE) / 2
    widths = 2 * NormalDist().inv_cdf(1 - tail)
    first, second = (
        NormalDist((low + high) / 2, (high - low) / widths)
        for low, high in ((own.low, own.high), (other.low, other.high))
    )
    if not (first.stdev and second.stdev):
        return own
    places = np.linspace(min(own.low, other.low), max(own.high, other.high), 200)
    below = [(1 - chance) * first.cdf(place) + chance * second.cdf(place) for place in places.tolist()]
    low, high = np.interp([tail, 1 - tail], below, places).tolist()
    return Total(own.value, min(low, own.low), max(high, own.high))


def end_of(fit: Fit, shown: Mask | None = None) -> tuple[str, Cadence, int] | None:
    """The fields of its timeline, if x is regular. A `shown` row belongs to the past even if left out."""
    if len(axes(fit)) != 1:
        return None
    (name,) = axes(fit)
    x, known = fit.columns[name], fit.used
    if x.dtype.kind == "O":  # Numbers with a slip among them.
        x = np.full(len(known), np.nan)
        x[fit.rows] = fit.problem.sample.predictors[0].values
    if shown is not None:
        others = shown & ~is_missing(x) & ~is_missing(fit.columns[fit.spec.y])
        if (end := fit.spec.options.x_max) is not None:
            others &= (since_1970(x) if x.dtype.kind == "M" else x) <= end
        known = known | others
    if not (cadence := cadence_of(x[known])):
        return None
    # But one that stands far off was left out for its mistyped date.
    periods, fitted = np.unique(cadence.periods(x[known])), cadence.periods(x[fit.rows])
    later = periods[periods >= fitted.max()]
    breaks = np.flatnonzero(np.diff(later) > cadence.usual_count)
    return name, cadence, int(later[breaks[0] if len(breaks) else -1])


def forecast(fit: Fit, count: int) -> Forecast:
    if len(axes(fit)) != 1:
        raise LsvizError(
            "A forecast needs exactly one x of dates or numbers. Give the rows to predict instead."
        )
    if end := end_of(fit):
        return Timeline(fit, *end).next(count)
    raise LsvizError(
        f"“{axes(fit)[0]}” has no regular step, so it has no next values. Give the rows to predict instead."
    )
