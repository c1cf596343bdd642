"""A formula as a tree. Every model becomes one, so evaluating and printing are each written once."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Number:
    value: float


@dataclass(frozen=True, slots=True)
class Column:
    name: str


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str


@dataclass(frozen=True, slots=True)
class Call:
    function: str  # A key of `functions.FUNCTIONS`; operators are functions too.
    args: tuple["Expr", ...]


Expr = Number | Column | Parameter | Call
