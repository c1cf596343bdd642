"""Levenberg–Marquardt on many small tables at once, each from the best of some values that suited others.

It stands in for the search only where the minimum is plainly right. docs/reference/runs.md gives the rules.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lsviz.arrays import Mask, Matrix, Rows, Vector
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate, gradient
from lsviz.formulas.tree import Expr
from lsviz.solver.bounds import Bounds, limits
from lsviz.solver.search.search_rows import squares
from lsviz.solver.search.separation import separate
from lsviz.solver.search.structure import SHARP, WAVES, applies
from lsviz.solver.solution import defined

MOST_SEARCHED = 2
STEPS = 40
SETTLED = 1e-15  # The share of the sum of squares that a further step could remove.
EXPLAINED = 0.9  # The least share of y's variation. Another minimum could hide in more than is left.
EXACT = 1e-12  # With a smaller share left, rounding matters, and the polisher knows about that.
WEAKEST = 1e-6  # An eigenvalue of the scaled normal equations.
LEEWAY = 10.0  # In a parameter's own size: how far it may move before the sum of squares doubles.


def has_one_valley(expr: Expr, bounds: Bounds) -> bool:
    """Waves, corners and sums of like terms have rival minima that fit nearly as well."""
    model = separate(expr, bounds)
    is_simple = len(model.searched) <= MOST_SEARCHED and len(model.components) == 1
    return is_simple and not applies(expr, (*WAVES, "tan", *SHARP))


@dataclass(frozen=True, eq=False)
class Lockstep:
    """Each array has a row for each table. A short table is padded with points of no weight."""

    expr: Expr
    bounds: Bounds
    columns: Mapping[str, Matrix]
    y: Matrix
    weight: Matrix

    @np.errstate(all="ignore")
    def minima(self, tables: Rows, starts: Matrix) -> tuple[Matrix, Mask]:
        """Each table's values, in the order of the formula's parameters, and whether they can be trusted."""
        names = algebra.parameters(self.expr)
        low, high = limits(names, self.bounds)
        tried = np.array([self._costs(names, tables, start) for start in starts])
        begun = starts[np.where(np.isnan(tried), np.inf, tried).argmin(axis=0)]
        values, identity = begun.copy(), np.eye(len(names))
        costs, gram, pull, scale = self._linearise(names, tables, values)
        damping, settled = np.full(len(tables), 1e-2), np.zeros(len(tables), dtype=bool)
        live = np.flatnonzero(np.isfinite(costs))
        for _ in range(STEPS):
            move = np.linalg.solve(gram[live] + damping[live, None, None] * identity, pull[live, :, None])[
                ..., 0
            ]
            settled[live] = (np.vecdot(move, pull[live]) <= SETTLED * costs[live]) & (
                damping[live] <= WEAKEST
            )
            now = values[live]
            # A step stops short of a bound, where a scale such as EC50 has no slope to come back by.
            trial = np.clip(now + move / scale[live], now - 0.8 * (now - low), now + 0.8 * (high - now))
            trial, live = trial[~settled[live]], live[~settled[live]]
            if not live.size:
                break
            found = self._linearise(names, tables[live], trial)
            better = found[0] <= costs[live] * (1 + 1e-13)
            for kept, new in zip((values, costs, gram, pull, scale), (trial, *found), strict=True):
                kept[live[better]] = new[better]
            damping[live] = np.maximum(damping[live] * np.where(better, 0.1, 10.0), 1e-12)

        sizes, ways = np.linalg.eigh(np.where(settled[:, None, None], gram, identity))
        leeway = np.sqrt(costs[:, None] * (ways**2 / sizes[:, None, :]).sum(axis=2)) / scale
        left = costs / self._variation(tables)
        # The same curve may have a twin with other signs, and the search chose the usual one for the starts.
        searched = np.isin(names, separate(self.expr, self.bounds).searched)
        is_usual = ((values > 0) & (begun > 0)) | ~searched
        is_pinned = (leeway < LEEWAY * np.abs(values)) | ~searched
        is_close = (left > EXACT) & (left < 1 - EXPLAINED)
        return values, settled & is_close & (sizes[:, 0] > WEAKEST) & (is_usual & is_pinned).all(axis=1)

    def _variation(self, tables: Rows) -> Vector:
        y, weight = self.y[tables], self.weight[tables]
        return squares(weight * (y - np.average(y, axis=1, weights=weight**2, keepdims=True)))

    def _of(self, tables: Rows) -> dict[str, Matrix]:
        return {name: values[tables] for name, values in self.columns.items()}

    def _costs(self, names: Sequence[str], tables: Rows, start: Vector) -> Vector:
        curve = evaluate(self.expr, self._of(tables), dict(zip(names, start, strict=True)))
        return squares((self.y[tables] - curve) * self.weight[tables])

    def _linearise(self, names: Sequence[str], tables: Rows, values: Matrix) -> tuple[Matrix, ...]:
        """The costs and the normal equations, scaled so that no parameter's unit matters."""
        params = dict(zip(names, values.T[..., None], strict=True))
        curve, slopes = gradient(self.expr, self._of(tables), params, names)
        weight = self.weight[tables]
        misses, jacobian = (
            (self.y[tables] - curve) * weight,
            defined(np.stack(slopes, axis=1) * weight[:, None]),
        )
        gram = jacobian @ jacobian.mT
        scale = np.sqrt(gram.diagonal(0, 1, 2))
        costs = np.where(((scale > 0) & (scale < np.inf)).all(axis=1), squares(misses), np.inf)
        return (
            costs,
            gram / (scale[:, :, None] * scale[:, None, :]),
            np.matvec(jacobian, misses) / scale,
            scale,
        )
