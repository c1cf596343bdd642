"""Least squares for any formula, with no starting values. docs/internals/methods.md has the method."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from lsviz.arrays import Progress, Vector
from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.origins import counted_from, far_origin
from lsviz.formulas.printing import show
from lsviz.formulas.tree import Column, Expr, Number, Parameter
from lsviz.solver.bounds import Bounds, allowed, limits
from lsviz.solver.search.descent import descend
from lsviz.solver.search.polish import Point, Polisher
from lsviz.solver.search.projection import Projection
from lsviz.solver.search.runaway import EXTREME, at_the_edge, decades, joint_runaways, runaways, suspects
from lsviz.solver.search.search_rows import SearchRows
from lsviz.solver.search.separation import Separation, separate
from lsviz.solver.search.shifts import carried_back, drift
from lsviz.solver.search.stages import DETAIL_ROWS, search
from lsviz.solver.search.structure import SHARP, applies
from lsviz.spec import Constraint

# A start from the user is given up if its minimum explains less than this share of y's variation.
WORTHWHILE = 0.05
# Sums of squares within this factor of each other are equally good.
AS_GOOD = 1.001


@dataclass(frozen=True)
class Optimum:
    values: dict[str, float]  # Every parameter, fixed ones too.
    converged: bool  # The curve has stopped improving, though a runaway parameter could go on for ever.
    at_limit: tuple[str, ...] = ()  # On a bound.
    runaway: tuple[str, ...] = ()  # The best value is 0 or infinite, and is never reached.


@np.errstate(all="ignore")
def solve_nonlinear(
    expr: Expr,
    columns: Mapping[str, Vector],
    y: Vector,
    *,
    sigma: Vector | None = None,
    constraints: Sequence[Constraint] = (),
    previous: Mapping[str, float] | None = None,
    progress: Progress | None = None,
) -> Optimum:
    """The values that minimise Σ((y − expr)/σ)², for finite arrays of at least one row.

    With `previous`, the nearest minimum to those values. An error's `rows` are positions in these arrays.
    """
    names = algebra.parameters(expr)
    # Of several constraints on one parameter the last counts, so a user's overrides a named curve's.
    rules = {rule.parameter: rule for rule in constraints if rule.parameter in names}.values()
    fixed = {rule.parameter: rule.fixed for rule in rules if rule.fixed is not None}
    if len(fixed) == len(names):
        return Optimum({name: fixed[name] for name in names}, converged=True)
    loose = [rule for rule in rules if rule.fixed is None]
    if fixed:
        expr = algebra.substitute(expr, {Parameter(name): Number(value) for name, value in fixed.items()})
    sample = SearchRows.of({name: columns[name] for name in algebra.columns(expr)}, y, sigma)
    solver = _Solver(expr, sample, _bounds(loose), progress or (lambda _: None))

    point = solver.continued(previous) if previous else None
    if point is None:
        point = solver.searched({rule.parameter: rule.start for rule in loose if rule.start is not None})
    runaway, values = solver.runaways(point)
    values |= fixed
    return Optimum(
        {name: values[name] for name in names},
        converged=bool(runaway) or solver.at_rest(point),
        at_limit=solver.on_bounds(point),
        runaway=runaway,
    )


def _cost(point: Point) -> float:
    return point.cost


def _bounds(rules: list[Constraint]) -> Bounds:
    bounds = []
    for rule in rules:
        low, high = allowed(rule)
        if not low <= high:
            raise LsvizError(
                f"The lowest value allowed for “{rule.parameter}” is above its highest. Swap them."
            )
        if (low, high) != (-np.inf, np.inf):
            bounds.append((rule.parameter, low, high))
    return tuple(bounds)


class _Solver:
    """A formula with no fixed parameter left in it, and its rows."""

    def __init__(self, expr: Expr, sample: SearchRows, bounds: Bounds, progress: Progress) -> None:
        self.expr, self.sample, self.bounds, self.progress = expr, sample, bounds, progress
        self.rounds = 0
        self.names = algebra.parameters(expr)
        self.polisher = Polisher(expr, self.names, sample, *limits(self.names, bounds))
        self.named = self.polisher.named

    @property
    def model(self) -> Separation:
        return separate(self.expr, self.bounds)

    def continued(self, previous: Mapping[str, float]) -> Point | None:
        """None if those values are no use here."""
        if not set(self.names) <= previous.keys():
            return None
        point = self.polisher.polish(previous, steps=25, tolerance=1e-9)
        if np.isfinite(point.cost) and not self.at_rest(point) and self.model.searched:
            # A curved valley, which is straight once the linear coefficients are projected out.
            problem = self._projection()
            searched = descend(problem, self._searched_part(point.values)[None], tolerance=1e-9).best
            point = min(point, self.polisher.polish(problem.all_values(searched)), key=_cost)
        return point if np.isfinite(point.cost) else None

    def searched(self, starts: dict[str, float]) -> Point:
        held = np.array([starts.get(name, np.nan) for name in self.model.searched], dtype=float)
        point = self._from(held)
        if not np.isnan(held).all() and not self._is_sound(point):
            point = min(point, self._from(np.full_like(held, np.nan)), key=_cost)
        if np.isnan(held).all() and (len(point.singular) < point.free or self._is_strained(point)):
            point = self._without_idlers(point)
        if np.isnan(held).all() and self._is_strained(point):
            for column in self.sample.columns:
                point = self._about_an_origin(column, point)
        if not np.isfinite(point.cost):
            raise self._undefined(point)
        self.progress(1.0)
        return point

    def on_bounds(self, point: Point) -> tuple[str, ...]:
        held = (point.values == self.polisher.low) | (point.values == self.polisher.high)
        return tuple(name for name, there in zip(self.names, held, strict=True) if there)

    def at_rest(self, point: Point) -> bool:
        # At a corner the slope never vanishes: it is enough that no step helps.
        return self.polisher.is_stationary(point) or (point.stalled and applies(self.expr, SHARP))

    def runaways(self, point: Point) -> tuple[tuple[str, ...], dict[str, float]]:
        """Their names, and the values to report."""
        at_rest = self.at_rest(point)
        doubtful = suspects(point, at_rest)
        if overflowed := at_the_edge(self.model, self.named(point.values), bool(doubtful.any())):
            return tuple(name for name in self.names if name in overflowed), self.named(point.values)
        suspected = [name for name, maybe in zip(self.names, doubtful, strict=True) if maybe]
        if not suspected or set(suspected).isdisjoint(self.model.searched):
            return (), self.named(point.values)
        step = None if at_rest else self._searched_part(point.step())
        reached = self._searched_part(point.values)
        problem = self._projection()
        found, tamed = runaways(problem, reached, suspected, step)
        if not found and not at_rest:
            found = joint_runaways(problem, reached)
        names = tuple(name for name in self.names if name in found)
        if np.array_equal(tamed, reached):
            return names, self.named(point.values)
        return names, Projection(self.model, self.sample).all_values(tamed)

    def _from(self, held: Vector) -> Point:
        return self.polisher.polish(search(self.model, self.sample, held, self._next_round))

    def _is_strained(self, point: Point) -> bool:
        """Whether the size of the numbers may have stopped the search."""
        return not (self.at_rest(point) and point.values.all() and decades(point.values) < EXTREME)

    def _without_idlers(self, point: Point) -> Point:
        """Search again with a parameter held still, if a coefficient can undo it, as b does m in b·r^(x − m).

        Nothing stops such a parameter from drifting until the coefficient overflows.
        """
        problem, reached = self._projection(), self._searched_part(point.values)
        places = [*filter(None, map(far_origin, self.sample.columns.values())), 1.0]
        for (index, name), place in product(enumerate(self.model.searched), places):
            batch = np.tile(reached, (4, 1))
            batch[1:, index] = place + np.array([0.0, 0.37, 1.0])
            here, *costs = problem.costs(batch)
            is_idle = np.ptp(costs) <= 1e-9 * costs[0] + problem.negligible and costs[0] <= AS_GOOD * here
            if is_idle and problem.low[index] <= place <= problem.high[index] and len(self.names) > 1:
                expr = algebra.substitute(self.expr, {Parameter(name): Number(place)})
                bounds = tuple(bound for bound in self.bounds if bound[0] != name)
                rest = _Solver(expr, self.sample, bounds, lambda _: self._next_round())
                with suppress(LsvizError):
                    found = self.polisher.polish(rest.named(rest.searched({}).values) | {name: place})
                    if found.cost <= AS_GOOD * point.cost and self.at_rest(found):
                        return found
                break
        return point

    def _about_an_origin(self, column: str, point: Point) -> Point:
        """The better of this point and what a search finds with the column counted from near its values."""
        x = self.sample.columns[column]
        if not (origin := far_origin(x)):
            return point
        moved = replace(self.sample, columns=self.sample.columns | {column: x - origin})
        nearby = _Solver(self.expr, moved, self.bounds, lambda _: self._next_round())
        found = nearby._from(np.full(len(self.model.searched), np.nan))
        if not found.cost < point.cost or suspects(found, nearby.at_rest(found)).all():
            return point
        rates = drift(self.expr, moved, self.named(found.values), column)
        if rates is None:
            return point
        starts = map(self.polisher.linearise, carried_back(found.values, rates, origin))
        carried = self.polisher.polish(self.named(min(starts, key=_cost).values))
        point = min(point, carried, key=_cost)
        if point.cost > AS_GOOD * found.cost + 1e4 * point.floor and not self.on_bounds(point):
            raise LsvizError(
                f"With “{column}” so far from 0, this formula needs numbers that a computer cannot hold. "
                f"Write ({show(counted_from(column, origin), 'text')}) in place of "
                f"{show(Column(column), 'text')}: the curve is the same."
            )
        return point

    def _next_round(self) -> None:
        self.rounds += 1
        self.progress(self.rounds / (self.rounds + 6))  # How many there will be is not known in advance.

    def _is_sound(self, point: Point) -> bool:
        weight, y = self.sample.weight, self.sample.y
        variation = np.sum((weight * (y - np.average(y, weights=weight**2))) ** 2)
        return bool(
            point.cost < (1 - WORTHWHILE) * variation and not suspects(point, self.at_rest(point)).any()
        )

    def _projection(self) -> Projection:
        return Projection(self.model, self.sample.thinned(DETAIL_ROWS))

    def _searched_part(self, values: Vector) -> Vector:
        return values[[self.names.index(name) for name in self.model.searched]]

    def _undefined(self, point: Point) -> LsvizError:
        """Blames the rows that fail whatever the values, as 0 does in log(x)."""
        trials = [point.values, *(np.full(len(self.names), value) for value in (0.7, -0.7))]
        failures = [
            ~np.isfinite(self.sample.y - evaluate(self.expr, self.sample.columns, self.named(values)))
            for values in trials
        ]
        if not failures[1].any():  # Ordinary values work, so the trouble is the size of the best ones.
            return LsvizError(
                "The best fit of this model needs numbers that a computer cannot hold. "
                "Try a simpler model, or bring x nearer to 1 by subtracting or dividing."
            )
        always = np.logical_and.reduce(failures)
        return LsvizError(
            "No values of the parameters were found for which the formula can be worked out on every row. "
            "Look for a logarithm, root or power of a negative number, or a division by 0.",
            rows=() if always.all() else np.flatnonzero(always).tolist(),
        )
