"""New columns from formulas, each with the uncertainty that it inherits from the measured ones."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lsviz import limits
from lsviz.analysis.fitting.predictors import column, holds_categories, loosely_read, numbers
from lsviz.analysis.fitting.sample import standard_deviations
from lsviz.arrays import Columns, Mask, Vector
from lsviz.documents.table import is_date, is_text, positions, row_count
from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.calendar import DATE_PARTS
from lsviz.formulas.evaluate import evaluate, gradient
from lsviz.formulas.known_units import converted, known_units
from lsviz.formulas.parse import parse_definition
from lsviz.formulas.tree import Call, Column, Expr, Leaf, Number, fold
from lsviz.spec import Uncertainty

DAY = 86_400_000
SHOWN_DIGITS = 6
_MOST_OPERATIONS = 500_000_000  # New columns are worked out in the server itself, where everybody waits.


class Derived(NamedTuple):
    name: str
    # In the table's own columns, so that one which enters twice is not taken for two measurements.
    formula: Expr

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(algebra.columns(self.formula))

    @property
    def has_mean(self) -> bool:
        return fold(self.formula, lambda _: False, lambda function, args: function == "mean" or any(args))


Averaged = tuple[Columns, Mask]  # The table that means are taken in, and the rows that count.


def sigma_name(name: str) -> str:
    return f"± {name}"


@lru_cache(maxsize=64)
def definitions(formulas: tuple[str, ...], own: tuple[str, ...]) -> tuple[Derived, ...]:
    """Each formula may use the table's `own` columns and the new ones before it."""
    found: list[Derived] = []
    for text in formulas:
        known = (*own, *(each.name for each in found))
        name, formula = parse_definition(text, known, allows_dates=True)
        if name in known:
            raise LsvizError(
                f"There is already a column called “{name}”. Give the new one its own name, as in new = …"
            )
        found.append(Derived(name, algebra.substitute(formula, {Column(n): expr for n, expr in found})))
    return tuple(found)


@np.errstate(all="ignore")
def with_derived(
    columns: Columns,
    formulas: Sequence[str],
    sigmas: Mapping[str, Uncertainty],
    units: Mapping[str, str],
    averaged: Averaged | None = None,
) -> Columns:
    """A value that cannot be worked out, such as the log of 0, is left blank."""
    size, result = row_count(columns), dict(columns)
    if size * (len(columns) + len(formulas)) > limits.CELLS:
        raise LsvizError("The table is too large for another column. Open a file with fewer columns.")
    wanted = definitions(tuple(formulas), tuple(columns))
    if size * sum(_operations(derived, sigmas) for derived in wanted) > _MOST_OPERATIONS:
        raise LsvizError("These formulas are too long for so many rows. Shorten them, or open fewer rows.")
    for derived in wanted:
        inputs = {name: _as_numbers(name, columns[name]) for name in derived.sources}
        uncertain = [name for name in inputs if name in sigmas]
        _check_dates(derived.formula, columns)
        formula = converted(derived.formula, known_units(derived.sources, units))
        if derived.has_mean and averaged:
            table, rows = averaged
            formula = _with_means(formula, {name: _as_numbers(name, table[name])[rows] for name in inputs})
        values, slopes = gradient(formula, inputs, {}, uncertain)
        result[derived.name] = _blank_where_undefined(values, size)
        if uncertain and sigma_name(derived.name) not in columns:
            # To first order, and taking the measured columns' errors as independent.
            shares = [
                slope * _sigma(sigmas[name], inputs[name], columns)
                for name, slope in zip(uncertain, slopes, strict=True)
            ]
            result[sigma_name(derived.name)] = _blank_where_undefined(
                np.hypot.reduce(shares, initial=0.0), size
            )
    return result


def _with_means(formula: Expr, inputs: Mapping[str, Vector]) -> Expr:
    def on_call(function: str, args: list[Expr]) -> Expr:
        call = Call(function, tuple(args))
        return Number(float(evaluate(call, inputs))) if function == "mean" else call

    return fold(formula, lambda leaf: leaf, on_call)


def _check_dates(formula: Expr, columns: Columns) -> None:
    """A part of a date needs a date: a column of them, or that column moved by some days."""

    def on_leaf(leaf: Leaf) -> bool:
        return isinstance(leaf, Column) and is_date(columns[leaf.name])

    def on_call(function: str, are_dates: list[bool]) -> bool:
        if function in DATE_PARTS and not are_dates[0]:
            raise LsvizError(
                f"{function}(…) needs a column of dates in its brackets. To multiply, write {function}*(…)."
            )
        if function in ("min", "max", "mean"):
            return all(are_dates)
        return are_dates == [True, False] if function == "sub" else function == "add" and sum(are_dates) == 1

    fold(formula, on_leaf, on_call)


def _operations(derived: Derived, sigmas: Mapping[str, Uncertainty]) -> int:
    """For one row: each step of the formula, and its slope against each uncertain column."""
    steps = len(derived.formula.steps) if isinstance(derived.formula, Call) else 1
    return steps * (1 + len(sigmas.keys() & derived.sources))


def _as_numbers(name: str, cells: NDArray[Any]) -> Vector:
    """Dates count in days, so that one minus another is a duration."""
    if not is_text(cells):
        return positions(cells) / DAY if is_date(cells) else cells
    if holds_categories(cells):
        raise LsvizError(f"“{name}” holds words, and a formula needs numbers or dates. Use another column.")
    return loosely_read(cells)


def _sigma(rule: Uncertainty, values: Vector, columns: Columns) -> Vector:
    if rule.kind == "column":
        return numbers(rule.column, column(columns, rule.column))
    return standard_deviations(rule, values)


def _blank_where_undefined(values: Vector, size: int) -> Vector:
    return np.where(np.isfinite(values), values, np.full(size, np.nan))
