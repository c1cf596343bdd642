"""The pieces of the Working tab, and its numbers and matrices in LaTeX."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from lsviz.arrays import Matrix, Rows, Vector
from lsviz.charts.parts import Space
from lsviz.formulas.numbers import significant
from lsviz.formulas.printing import latex_name
from lsviz.formulas.symbols import RAISED, UNRAISED

DIGITS = 6
MOST_ROWS = 6
MOST_COLUMNS = 5
_MOST_TABLE_ROWS = 10
_LONGEST_WHOLE, _MOST_WHOLE = 12, 100  # A matrix within this side and this many entries is never cut.


class Passage(NamedTuple):
    """A sentence of plain text, and what it introduces: formulas in LaTeX, a table or a picture."""

    words: str
    shown: Sequence[str] | Markup | Space = ()


class Section(NamedTuple):
    title: str
    steps: list[Passage]


@dataclass(frozen=True)
class Notation:
    """Points as the rows of A, minimising ‖r‖²; or as the columns of X = Aᵀ, minimising ½‖r‖²."""

    by_columns: bool
    letter: str
    weight: str  # "W", or nothing.

    @property
    def a(self) -> str:
        """The matrix with a row for each point."""
        return rf"{self.letter}^\top " if self.by_columns else f"{self.letter} "

    @property
    def at(self) -> str:
        return f"{self.letter} " if self.by_columns else rf"{self.letter}^\top "

    @property
    def gram(self) -> str:
        return self.at + self.weight + self.a

    @property
    def half(self) -> str:
        return r"\tfrac12 " if self.by_columns else ""

    @property
    def two(self) -> str:
        return "" if self.by_columns else "2"

    @property
    def point(self) -> str:
        return "column" if self.by_columns else "row"

    @property
    def term(self) -> str:
        return "row" if self.by_columns else "column"

    def inner(self, u: str, v: str) -> str:
        return rf"{u}^\top {self.weight}{v}"

    def turned(self, values: Matrix) -> Matrix:
        return values.T if self.by_columns else values


def number(value: float, digits: int = DIGITS) -> str:
    if not math.isfinite(value):
        return r"\text{undefined}"
    mantissa, _, power = significant(value, digits).replace("−", "-").partition("×10")
    raised = power.translate(str.maketrans(RAISED, UNRAISED))
    return mantissa.replace(",", "{,}") + rf" \times 10^{{{raised}}}" * bool(power)


def is_small(rows: int, columns: int) -> bool:
    return max(rows, columns) <= _LONGEST_WHOLE and rows * columns <= _MOST_WHOLE


def kept(count: int, most: int = MOST_ROWS, across: int = 1) -> Rows:
    """The positions shown along one side: all of a few, or else the first ones and the last."""
    return (
        np.arange(count)
        if count <= most or is_small(count, across)
        else np.array([*range(most - 2), count - 1])
    )


def table_rows(count: int, cells: Callable[[int], list[str]]) -> list[list[str]]:
    """The `cells` at each position that is kept, with a row of dots for the others."""
    rows = [cells(position) for position in kept(count, _MOST_TABLE_ROWS).tolist()]
    if len(rows) < count:
        rows.insert(-1, ["⋮"] * len(rows[0]))
    return rows


def matrix(values: Matrix, digits: int = DIGITS, shape: tuple[int, int] | None = None) -> str:
    """`shape` is that of the whole, if only the columns that are `kept` were worked out."""
    rows, columns = shape or values.shape
    shown = values[kept(rows, across=columns)]
    shown = shown if shape else shown[:, kept(columns, MOST_COLUMNS, rows)]
    return _bracketed([[number(value, digits) for value in row] for row in shown.tolist()], rows, columns)


def vector(values: Vector, digits: int = DIGITS) -> str:
    return matrix(values[:, None], digits)


def labels(names: Sequence[str]) -> str:
    return _bracketed([[latex_name(names[k])] for k in kept(len(names))], len(names), 1)


def _bracketed(cells: list[list[str]], rows: int, columns: int) -> str:
    if len(cells) < rows:
        cells.insert(-1, [r"\vdots"] * len(cells[0]))
    if len(cells[0]) < columns:
        for row in cells:
            row.insert(-1, r"\ddots" if row[0] == r"\vdots" else r"\cdots")
    body = r" \\ ".join(" & ".join(row) for row in cells)
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
