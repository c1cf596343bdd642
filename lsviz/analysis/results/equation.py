"""The fitted equation, with as many digits as it needs to reproduce the curve, and no more.

Rounding a number by δ moves the curve by at most δ times that number's largest influence on it. Digits go one
at a time to the worst offender until those moves together are too small to see.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from lsviz.analysis.fitting.outcome import Outcome
from lsviz.analysis.fitting.problem import Problem
from lsviz.arrays import Matrix, Vector
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate, gradient
from lsviz.formulas.numbers import to_figures
from lsviz.formulas.tree import Call, Column, Expr, Number, Parameter, fold
from lsviz.models.bound import BoundModel, Combination, Predictor, weighted_sum
from lsviz.models.response import WORKING
from lsviz.solver.centring import centred
from lsviz.solver.linear_model import LinearSolution
from lsviz.solver.separable import factors, product
from lsviz.solver.solution import Solution, stack

FEWEST_DIGITS, MOST_DIGITS = 4, 17
SHARE_OF_HEIGHT = 2e-4  # A fifth of a pixel on a tall chart.
SHARE_OF_MISS = 0.05
NEGLIGIBLE = 1e-6  # As a share of the tolerance. A term this small is rounding noise.
MOST_CANCELLING = 3_000  # Terms this many times larger than their sum are better written about a centre.


@dataclass(frozen=True, eq=False)
class Rounding:
    """The numbers of one fit, rounded. Shared parameters are rounded once, so that every group agrees."""

    problem: Problem
    outcome: Outcome

    def right_sides(self, groups: Sequence[str | None], labelled: bool) -> dict[str | None, Expr]:
        """y for each group, and for None one formula for all. `labelled` keeps the names of B-splines.

        That formula switches the numbers and not whole curves, which may be undefined in each other's rows.
        """
        problem, solution = self.problem, self.outcome.solution
        model = problem.model
        if isinstance(solution, LinearSolution) and (model.plain is None or solution.runaway):
            assert problem.form is not None
            whole = self._sum(solution, labelled)
            sides = {group: weighted_sum(self._within(whole, group), problem.form.offset) for group in groups}
        else:
            known = {Parameter(name): Number(value) for name, value in self._parameters().items()}
            written = model.written or model.plain or model.working
            sides = {g: _tidy(algebra.substitute(problem.groups.within(written, g), known)) for g in groups}
            if model.written is not None:
                return {
                    group: _tidy(fold(side, lambda leaf: leaf, _added_up)) for group, side in sides.items()
                }
            if model.plain is not None:
                return sides
        if model.inverse is None:
            return sides
        return {group: algebra.substitute(model.inverse, {WORKING: side}) for group, side in sides.items()}

    def _sum(self, solution: LinearSolution, labelled: bool) -> Combination:
        assert self.problem.form is not None
        terms = self.problem.form.terms
        if centred_columns(self.problem, solution):
            held = [terms[k] for k in solution.held]
            numbers = [*solution.coordinates.tolist(), *solution.held.values()]
            return self._round(solution, _gather([*solution.basis.terms, *held], numbers))
        plain = _gather(terms, solution.coefficients.tolist())
        model = self.problem.model
        if model.seasons:
            return self._round(solution, _in_calendar_order(self._spell(plain, _every_season(model)), model))
        return self._round(
            solution, self._spell(plain, model.spellings) if model.functions and not labelled else plain
        )

    def _spell(self, combination: Combination, spellings: dict[Expr, Combination]) -> Combination:
        spelled: Combination = defaultdict(float)
        for term, number in combination.items():
            parts: Combination = {algebra.ONE: number}
            for base in factors(term)[1]:
                spelling = spellings.get(base, {base: 1.0})
                parts = {algebra.mul(a, b): m * n for a, m in parts.items() for b, n in spelling.items()}
            for part, share in parts.items():
                spelled[part] += share
        return spelled

    def _round(self, solution: LinearSolution, combination: Combination) -> Combination:
        terms = tuple(combination)
        influence = solution.design if terms == solution.basis.terms else None
        if influence is None:
            influence = centred(terms).design(self.problem.variables, len(self.problem.target))
        numbers = shortest(list(combination.values()), self._reach(influence))
        return {term: number for term, number in zip(terms, numbers, strict=True) if number}

    def _parameters(self) -> dict[str, float]:
        problem, names = self.problem, self.problem.groups.names
        values = self.outcome.solution.values.tolist()
        curve, slopes = gradient(
            problem.working, problem.variables, dict(zip(names, values, strict=True)), names
        )
        reach = self._reach(np.nan_to_num(stack(slopes, len(problem.target))))
        # A parameter can have no slope and still matter, as a step's position does, so none is dropped.
        rounded = shortest(values, reach, droppable=False)
        # Slopes mislead at a step or beside a pole, so the rounded curve is checked.
        for digits in range(FEWEST_DIGITS + 1, MOST_DIGITS + 1):
            moved = (
                evaluate(problem.working, problem.variables, dict(zip(names, rounded, strict=True))) - curve
            )
            if np.all(np.abs(moved) <= 2 * self._tolerance):
                break
            rounded = [_closer(old, value, digits) for old, value in zip(rounded, values, strict=True)]
        return dict(zip(names, rounded, strict=True))

    def _reach(self, influence: Matrix) -> list[float]:
        """How far a unit change in each number can move the curve, in units of what may go unseen."""
        if np.ndim(self._tolerance):
            return [float(np.abs(column / self._tolerance).max()) for column in influence.T]
        return list((np.maximum(influence.max(axis=0), -influence.min(axis=0)) / self._tolerance).tolist())

    @cached_property
    def _tolerance(self) -> Vector | float:
        """How far the right side may move at each row."""
        problem, outcome = self.problem, self.outcome
        curve = problem.curve(outcome.solution, outcome.solution.residuals)
        tolerance: Vector | float = _unseen(curve, problem.target)
        if problem.model.inverse is not None:
            variables = {**problem.variables, WORKING.name: curve}
            y, (slope,) = gradient(problem.model.inverse, variables, {}, [WORKING])
            tolerance = np.fmin(tolerance, _unseen(y, problem.sample.observed) / np.abs(slope))
        if not outcome.exact and len(curve) > outcome.solution.factor.rank:
            miss = SHARE_OF_MISS * math.sqrt(outcome.misses @ outcome.misses / len(curve))
            tolerance = np.minimum(tolerance, miss if outcome.sigma is None else miss * outcome.sigma)
        return tolerance

    def _within(self, combination: Combination, group: str | None) -> Combination:
        if group is None:
            return combination
        groups = self.problem.groups
        switches = tuple(groups.switch(level) for level in groups.levels)
        own: Combination = defaultdict(float)
        for term, number in combination.items():
            switch, rest = split_switch(term, switches)
            if switch in (None, groups.switch(group)):
                own[rest] += number
        return own


def _added_up(function: str, args: list[Expr]) -> Expr:
    """The last season's figure is a sum of the others, which are rounded."""
    call = Call(function, tuple(args))
    is_known = all(isinstance(each, Number) for each in args)
    return Number(round(float(evaluate(call, {})), 14)) if is_known else call


def _every_season(model: BoundModel) -> dict[Expr, Combination]:
    """The model sets each season against the last. An equation reads better with a figure for each."""
    pairs = ((Column(label), Column(each.labels[-1])) for each in model.seasons for label in each.labels[:-1])
    return {algebra.sub(own, last): {own: 1.0, last: -1.0} for own, last in pairs}


def _in_calendar_order(combination: Combination, model: BoundModel) -> Combination:
    labels = [label for season in model.seasons for label in season.labels]

    def place(term: Expr) -> int:
        return next((labels.index(name) for name in algebra.columns(term) if name in labels), -1)

    return {term: combination[term] for term in sorted(combination, key=place)}


def centred_columns(problem: Problem, solution: Solution) -> tuple[Predictor, ...]:
    """The x that the equation counts from a centre. No y has a say, so a drag cannot change its form."""
    if not isinstance(solution, LinearSolution) or problem.form is None or problem.model.functions:
        return ()
    if problem.model.seasons:
        return ()
    moved = [factors(term)[1] for term in set(solution.basis.terms) - set(problem.form.terms)]
    shifted = [x for x in problem.sample.predictors if x.centre and any(x.centred in each for each in moved)]
    # How many of its half spans each x reaches from 0, in powers of ten.
    reach = {
        x.centred: math.log10(2 * max(map(abs, x.ends)) / (np.ptp(x.ends) or 2 * abs(x.centre)))
        for x in shifted
    }
    cancelling = (sum(power * reach.get(base, 0) for base, power in each.items()) for each in moved)
    return tuple(shifted) if max(cancelling, default=0) > math.log10(MOST_CANCELLING) else ()


def shortest(values: Sequence[float], reach: Sequence[float], droppable: bool = True) -> list[float]:
    """Round so that Σ |change|·reach ≤ 1."""
    kept = [k for k, value in enumerate(values) if not (droppable and abs(value) * reach[k] < NEGLIGIBLE)]
    digits = dict.fromkeys(kept, FEWEST_DIGITS - 1)
    rounded, moves = [0.0] * len(values), dict.fromkeys(kept, 0.0)

    def add_digit(k: int) -> None:
        digits[k] += 1
        rounded[k] = to_figures(values[k], digits[k])
        moves[k] = abs(rounded[k] - values[k]) * reach[k] if rounded[k] != values[k] else 0.0

    for k in kept:
        add_digit(k)
        while moves[k] > 1:
            add_digit(k)
    while sum(moves.values()) > 1:
        add_digit(max(moves, key=moves.__getitem__))
    return rounded


def _closer(rounded: float, value: float, digits: int) -> float:
    """The value to this many digits, unless it has been given more already."""
    return min(rounded, to_figures(value, digits), key=lambda number: abs(number - value))


def _unseen(curve: Vector, data: Vector) -> float:
    height, size = float(curve.max() - curve.min()), float(np.abs(data).max() or np.abs(curve).max())
    if height <= 1e-14 * size:  # Unless that size is one wild reading's, which a robust fit has passed by.
        size = float(np.median(np.abs(data))) or size
    flat = height <= 1e-14 * size
    return SHARE_OF_HEIGHT * ((size if flat else height) or 1.0)


def _gather(terms: Sequence[Expr], numbers: Sequence[float]) -> Combination:
    combination: Combination = defaultdict(float)
    for term, number in zip(terms, numbers, strict=True):
        combination[term] += number
    return combination


@lru_cache(maxsize=1024)
def split_switch(term: Expr, switches: tuple[Expr, ...]) -> tuple[Expr | None, Expr]:
    scale, powers = factors(term)
    switch = next((base for base in powers if base in switches), None)
    if switch is None:
        return None, term
    return switch, product({base: power for base, power in powers.items() if base != switch}, scale)


def _tidy(expr: Expr) -> Expr:
    """Write x − (−2) as x + 2, a + (−2)·x as a − 2·x, and −(−2) as 2."""

    def on_call(function: str, args: list[Expr]) -> Expr:
        if function == "neg":
            return _unsigned(args[0]) or algebra.neg(args[0])
        if function in ("add", "sub") and (opposite := _unsigned(args[1])):
            return Call("sub" if function == "add" else "add", (args[0], opposite))
        return Call(function, tuple(args))

    return fold(expr, lambda leaf: leaf, on_call)


def _unsigned(expr: Expr) -> Expr | None:
    """−expr, if expr is a product that begins with a negative number."""
    outer: list[Call] = []
    while isinstance(expr, Call) and expr.function in ("mul", "div"):
        outer.append(expr)
        expr = expr.args[0]
    if not (isinstance(expr, Number) and expr.value < 0):
        return None
    expr = Number(-expr.value)
    for call in reversed(outer):
        expr = Call(call.function, (expr, call.args[1]))
    return expr
