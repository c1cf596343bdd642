"""Which of the textbook's assumptions a fit's misses contradict. Clean data pass in about 93% of draws."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lsviz import numerics
from lsviz.analysis.results.noise_models import extents, order_along, shares
from lsviz.analysis.results.residual_tests import (
    ROUNDING,
    TREND_DOF,
    Misses,
    neighbour_correlation,
    spread_trend,
)
from lsviz.analysis.results.scores import Scores
from lsviz.arrays import Rows, Vector
from lsviz.solver.solution import Variables

# Each test's level. A needless allowance can triple a width, so together they flag 7% of clean tables.
RUNS_LEVEL, FAN_LEVEL, WAIST_LEVEL, GROUPS_LEVEL, SIGMA_LEVEL = 0.035, 0.025, 0.004, 0.015, 0.01
# The least effects that matter, however certain a large table makes them.
LEAST_CORRELATION, LEAST_RATIO, LEAST_EXCESS = 0.05, 1.15, 1.1
UNLIKELY_LEVEL = 1e-4  # For runs in an order that is unlikely to be that of time.
WANDERING = 0.3  # The correlation of neighbouring x above which it does not.
CLEAR = 0.25  # A finding is clear, and worth a note, at this share of its test's level.
LEAST_DOF = 10  # With fewer, runs cannot be told from a bend, and only a clear fan counts.
MOST_COLUMNS = 8  # That are each tried as the cause of a fan.
FAN_ROWS = 5_000
GROSS, MOST_GROSS = (
    8.0,
    3,
)  # A miss of this many σ of the others tilts the curve, and the tilt looks like a fan.
MOST_SERIES = 50  # Values of a text column that can each have a scatter, whose cost grows as their cube.
SORTED = 0.9  # The share of steps in one direction that makes a column look sorted.


class Fan(NamedTuple):
    """What the noise changes with."""

    column: str | None  # None for the curve's height.
    centre: float | None  # If so, with the distance from this value.
    grows: bool
    ratio: float = 1.0  # The scatter in the noisiest third, over that in the quietest.
    margin: float = 1.0  # The p-value, as a share of the test's level.

    def along(self, variables: Variables, curve: Vector) -> Vector:
        values = curve if self.column is None else variables[self.column]
        values = values if self.centre is None else np.abs(values - self.centre)
        return values if self.grows else -values


class Runs(NamedTuple):
    """The order in which neighbours miss together."""

    column: str | None  # None for the table's own.
    apart: bool  # Each series runs by itself, as sites do. Weekdays do not.
    order: Rows
    is_likely: bool  # To be the order of time.
    correlation: float = 0.0
    margin: float = 1.0


def exceeds_sigma(fit: Scores) -> bool:
    return bool(
        fit.outcome.variance_known
        and fit.rss > LEAST_EXCESS * fit.dof
        and numerics.chi2_above(fit.dof, fit.rss) < SIGMA_LEVEL
    )


@dataclass(frozen=True, eq=False)
class Evidence:
    misses: Misses
    columns: dict[str, Vector]  # Each numeric x.
    categories: dict[str, Rows]  # Each text x and the group column, with their values numbered.
    curve: Vector
    observed: Vector
    is_linear: bool
    is_grouped: bool

    def alone(self, rows: Rows, misses: Misses) -> Self:
        """For the rows of one group."""
        columns = {name: values[rows] for name, values in self.columns.items()}
        own = replace(self, misses=misses, columns=columns, categories={}, is_grouped=False)
        return replace(own, curve=self.curve[rows], observed=self.observed[rows])

    @cached_property
    def mixes(self) -> Rows:
        """A number for each mix of categories."""
        codes = np.zeros(len(self.curve), np.int64)  # 32 bits, as in a live page, would soon overflow.
        for each in self.categories.values():
            codes = codes * (each.max() + 1) + each
        return codes

    def uneven_category(self) -> str | None:
        """The text column whose values differ most clearly in their scatter."""
        few = {name: codes for name, codes in self.categories.items() if codes.max() < MOST_SERIES}
        p, name = min(((self.levene(codes), name) for name, codes in few.items()), default=(1.0, None))
        return name if p * max(len(few), 1) < GROUPS_LEVEL else None

    def levene(self, series: Rows) -> float:
        """The p-value, on a power of the misses that is close to normal and tames outliers."""
        telling = self.misses.leverage < 1 - 1e-9
        series, sizes = series[telling], np.abs(self.misses.standardised[telling]) ** (2 / 3)
        counts = np.bincount(series)
        means, seen = np.bincount(series, sizes) / np.maximum(counts, 1), counts > 0
        count = int(seen.sum())
        if count < 2 or self.misses.dof < 2 * count:
            return 1.0
        between, within = counts @ (means - sizes.mean()) ** 2, np.sum((sizes - means[series]) ** 2)
        # Misses are not independent where their series has few degrees of freedom, which inflates F.
        f = between / (count - 1) / within * (self.misses.dof - count)
        ratio = (means[seen].max() / means[seen].min()) ** 1.5
        return float(numerics.f_above(count - 1, self.misses.dof - count, f)) if ratio > LEAST_RATIO else 1.0

    def fan(self, series: Rows) -> Fan | None:
        """Within each of these series."""
        if self.misses.dof < TREND_DOF:
            return None
        misses, rows = self.misses, np.arange(len(series))
        if len(rows) > FAN_ROWS:
            rows = np.random.default_rng(0).integers(len(rows), size=FAN_ROWS)
            misses = Misses(misses.values[rows], misses.basis[rows])
        for _ in range(MOST_GROSS):
            worst = np.abs(misses.standardised).argmax()
            if misses.standardised[worst] ** 2 <= misses.dof / (1 + (misses.dof - 1) / GROSS**2):
                break
            kept = np.delete(np.arange(len(rows)), worst)
            before, misses, rows = misses.rss, misses.only(kept), rows[kept]
            if misses.rss < ROUNDING**2 * before:
                return None
        columns = {name: x[rows] for name, x in list(self.columns.items())[:MOST_COLUMNS]}
        height, series = self.curve[rows], series[rows]
        trends = [Fan(name, None, True) for name in (None, *columns)]
        if len(columns) == 1:
            (x,) = columns.values()
            if _one_way(np.diff(height[np.argsort(x)]), flat=True) == 1:  # The two tests would be the same.
                del trends[not self.is_linear]
        waists = [Fan(name, float(np.median(x)), True) for name, x in columns.items()]
        best, found = CLEAR if self.misses.dof < LEAST_DOF else 1.0, None
        for fans, level in ((trends, FAN_LEVEL), (waists, WAIST_LEVEL)):
            for fan in fans:
                along = fan.along(columns, height)
                if series.any():
                    along = shares(along, series, extents(along, series))
                ratio, p = spread_trend(misses, along)
                if p * len(fans) / level < best and not 1 / LEAST_RATIO < ratio < LEAST_RATIO:
                    best = p * len(fans) / level
                    found = fan._replace(grows=ratio > 1, ratio=max(ratio, 1 / ratio), margin=best)
        return found

    def runs(self) -> Runs | None:
        if self.misses.dof < LEAST_DOF:
            return None
        orders = self._orders(apart=True)
        if self.categories and not self.is_grouped:
            orders += self._orders(apart=False)
        likely, found = sum(runs.is_likely for runs in orders), []
        for runs in orders:
            size, p = neighbour_correlation(self.misses, runs.order)
            margin = p / (RUNS_LEVEL / likely if runs.is_likely else UNLIKELY_LEVEL)
            if margin < 1 and size > LEAST_CORRELATION:
                found.append(runs._replace(correlation=size, margin=margin))
        return max(found, key=lambda runs: runs.correlation, default=None)

    def _orders(self, apart: bool) -> list[Runs]:
        """Along a lone x, and down the table, which may be in the order of time."""
        columns, series = self.columns.values(), self.mixes * apart
        listed = np.argsort(series, kind="stable")
        orders, inside = [], np.diff(series[listed]) == 0
        steps = [np.diff(x[listed])[inside] for x in columns]
        if len(columns) == 1:
            ((name, x),) = self.columns.items()
            order = listed if (steps[0] > 0).all() else order_along(x, self.observed, series)
            # In a table that is not in the order of x, runs along x are a lack of fit, not a drift.
            steadiness = _one_way(steps[0], flat=True)
            orders.append(Runs(name, apart, order, steadiness >= SORTED))
            if steadiness == 1:
                return orders
        # Sorting by y makes runs of any noise. A steady trend looks the same, but then some x is steady too.
        is_ranked = _one_way(np.diff(self.observed[listed])[inside], flat=True) >= SORTED
        if not is_ranked or any(_one_way(step, flat=False) >= SORTED for step in steps):
            # Rows in which every x jumps about are probably in no order, and runs would not upset a slope.
            wanders = (np.diff(x[listed]).var() < 2 * (1 - WANDERING) * x.var() for x in columns)
            orders.append(Runs(None, apart, listed, not columns or any(wanders)))
        return orders


def _one_way(steps: Vector, flat: bool) -> float:
    """The share of the steps that go in their commoner direction. With `flat`, zeros count as doing so."""
    up, down = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return float(max(up, down) / max(up + down if flat else len(steps), 1))
