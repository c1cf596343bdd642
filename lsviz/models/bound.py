"""A model once it has met the data: a tree in the data's columns, and what is known about it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from lsviz.arrays import Matrix, Vector
from lsviz.formulas import algebra
from lsviz.formulas.origins import counted_from
from lsviz.formulas.tree import Call, Column, Expr, Number
from lsviz.models.response import logarithm
from lsviz.models.season import Season
from lsviz.spec import Constraint, PeakStart

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

Combination = dict[Expr, float]  # Σ number·term
Names = tuple[str, ...]
Levels = tuple[tuple[str, Names], ...]  # Each x column that is text, with its values.


@dataclass(frozen=True, eq=False)
class Predictor:
    """A numeric x column, over the rows that are fitted."""

    name: str
    values: Vector
    low: float
    high: float
    year: float | None = None  # For dates, the length of a year in the column's unit.
    former: tuple[float, float] | None = None  # Its ends before it was edited, if they are much the same.
    epoch: float | None = None  # For dates, the days from 1970 to its origin.

    @property
    def ends(self) -> tuple[float, float]:
        """Those that the equation's origin comes from, which moving a point must not change."""
        return self.former or (self.low, self.high)

    @cached_property
    def centre(self) -> float:
        low, high = self.ends
        return self.neat(low / 2 + high / 2, (high - low) / 10)

    @property
    def centred(self) -> Expr:
        return counted_from(self.name, self.centre)

    @staticmethod
    def neat(value: float, precision: float) -> float:
        """A round number within half of `precision` of the value."""
        return round(value, -math.floor(math.log10(precision))) + 0.0 if precision > 0 else value


class FunctionSet(Protocol):
    """Functions of one column that are quick and stable to compute together, and long to write out.

    In a model's tree each of them stands as a Column with its label.
    """

    @property
    def column(self) -> str: ...

    @property
    def labels(self) -> tuple[str, ...]: ...

    @property
    def description(self) -> str: ...

    def values(self, x: Vector) -> Matrix:
        """One row for each label."""

    def spelled(self) -> list[Combination]:
        """Each function in terms that a spreadsheet can compute."""


@dataclass(frozen=True)
class Cycle:
    """A period that is a parameter, with a simpler model that is enough to find it."""

    parameter: str
    probe: Expr
    harmonics: int
    longest: float


@dataclass(frozen=True)
class PeakSum:
    """A model that is numbered peaks on a polynomial, which have a search of their own."""

    column: str
    count: int
    shape: str
    degree: int = 0
    origin: float = 0.0  # Of the polynomial's x.
    direction: str = "same"
    starts: tuple[PeakStart, ...] = ()


@dataclass(frozen=True, eq=False)
class BoundModel:
    """left = working + noise, where `left` is y or a function of y."""

    working: Expr
    names: tuple[str, ...]
    family: str  # "polynomial", or "" for a formula.
    left: Expr = algebra.ZERO
    inverse: Expr | None = None  # y in terms of `response.WORKING`, unless `left` is y itself.
    plain: Expr | None = None  # The curve as it was written, if `working` is its logarithm.
    functions: tuple[FunctionSet, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    quantities: Mapping[str, Expr] = field(default_factory=dict)
    cycles: tuple[Cycle, ...] = ()
    seasons: tuple[Season, ...] = ()
    peaks: PeakSum | None = None
    written: Expr | None = None  # y for a reader, where that is not `working` with its inverse.

    @property
    def separable(self) -> Expr:
        """`working`, arranged to show any parameters that enter linearly."""
        return self.working if self.plain is None else logarithm(self.plain)

    def variables(self, inputs: Mapping[str, Vector]) -> Mapping[str, Vector]:
        """The inputs, and the values of the function sets and seasons there."""
        variables = dict(inputs)
        for functions in self.functions:
            variables.update(zip(functions.labels, functions.values(inputs[functions.column]), strict=True))
        for season in self.seasons:
            variables.update(zip(season.labels, season.values(inputs[season.column]), strict=True))
        return variables

    @cached_property
    def spellings(self) -> dict[Expr, Combination]:
        return {
            Column(label): spelling
            for functions in self.functions
            for label, spelling in zip(functions.labels, functions.spelled(), strict=True)
        }


def weighted_sum(combination: Combination, start: Expr = algebra.ZERO) -> Expr:
    """Σ number·term as it is written by hand: a − 2/x, and not a + (−2)·(1/x)."""
    total = start
    for term, number in combination.items():
        if isinstance(term, Call) and term.function == "neg":
            term, number = term.args[0], -number
        if isinstance(term, Call) and term.function == "div" and term.args[0] == algebra.ONE:
            term, divisor = term.args
        else:
            divisor = algebra.ONE
        subtract = number < 0 and total != algebra.ZERO
        part = algebra.div(algebra.mul(Number(-number if subtract else number), term), divisor)
        total = algebra.sub(total, part) if subtract else algebra.add(total, part)
    return total


def numbered(symbol: str, number: int) -> str:
    return symbol + str(number).translate(_SUBSCRIPTS)


def indicator(column: str, level: str) -> str:
    """The name of the input that is 1 where a text column has this value, and 0 elsewhere."""
    return f"{column} = {level}"
