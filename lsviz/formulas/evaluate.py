"""The value of a formula and its derivatives, over arrays that broadcast together.

Where a formula is undefined the result is NaN or infinite, without a warning: the caller knows which rows
to blame. The result has the shape of the columns and parameters that the formula uses, and may be one of
them, so do not write to it.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from lsviz.arrays import Vector
from lsviz.errors import LsvizError
from lsviz.formulas.functions import FUNCTIONS
from lsviz.formulas.tree import Column, Expr, Leaf, Number, Parameter, fold

Values = Mapping[str, Any]

# A value, and its derivatives by those variables that it depends on, under their positions.
_Dual = tuple[Any, dict[int, Any]]


def evaluate(expr: Expr, columns: Values, params: Values | None = None) -> Vector:
    with np.errstate(all="ignore"):
        return np.asarray(fold(expr, partial(_look_up, columns, {} if params is None else params), _apply))


def gradient(
    expr: Expr, columns: Values, params: Values, names: Sequence[str | Column | Parameter]
) -> tuple[Vector, list[Vector]]:
    """The value and its derivative by each name, all of one shape.

    A name is a parameter's if `params` has it, and otherwise a column's. Pass a node to say which.
    """
    # Plain pairs, since making and hashing nodes would take longer than a short table's arithmetic.
    variables = [
        (name, name in params) if isinstance(name, str) else (name.name, isinstance(name, Parameter))
        for name in names
    ]
    positions = {variable: position for position, variable in enumerate(variables)}

    def seed(leaf: Leaf) -> _Dual:
        position = (
            None if isinstance(leaf, Number) else positions.get((leaf.name, isinstance(leaf, Parameter)))
        )
        return _look_up(columns, params, leaf), {} if position is None else {position: 1.0}

    with np.errstate(all="ignore"):
        value, slopes = fold(expr, seed, partial(_chain, _product))
        if any(_undefined_alone(slope, value) for slope in slopes.values()):
            value, slopes = fold(expr, seed, partial(_chain, _product_where_zero_wins))
    value = np.asarray(value)
    return value, [_spread(slopes.get(positions[variable], 0.0), value.shape) for variable in variables]


def _look_up(columns: Values, params: Values, leaf: Leaf) -> Any:
    if isinstance(leaf, Number):
        return float(leaf.value)
    source = columns if isinstance(leaf, Column) else params
    if leaf.name not in source:
        raise LsvizError(f"The formula needs a value for “{leaf.name}”. Give one, or correct the name.")
    values = np.asarray(source[leaf.name])
    if values.dtype.kind not in "fiub":
        raise LsvizError(f"“{leaf.name}” does not hold numbers. Use a column of numbers in the formula.")
    return values.astype(np.float64, copy=False)


def _apply(function: str, args: list[Any]) -> Any:
    return FUNCTIONS[function].apply(*args)


def _chain(product: Callable[[Any, Any], Any], name: str, args: list[_Dual]) -> _Dual:
    function = FUNCTIONS[name]
    values = [value for value, _ in args]
    result = function.apply(*values)
    slopes: dict[int, Any] = {}
    for derivative, (_, inner_slopes) in zip(function.derivatives, args, strict=True):
        if not inner_slopes:
            continue
        outer = derivative(result, *values)
        for position, inner in inner_slopes.items():
            slope = product(outer, inner)
            slopes[position] = slopes[position] + slope if position in slopes else slope
    return result, slopes


def _product(outer: Any, inner: Any) -> Any:
    # Sums and lone parameters give a factor of exactly 1, which is not worth a pass over the rows.
    if isinstance(outer, float) and outer == 1:
        return inner
    if isinstance(inner, float) and inner == 1:
        return outer
    return outer * inner


def _undefined_alone(slope: Any, value: Any) -> bool:
    if isinstance(slope, float) and slope == slope:
        return False
    undefined = np.isnan(slope)
    return bool(np.count_nonzero(undefined) and (undefined & np.isfinite(value)).any())


def _product_where_zero_wins(outer: Any, inner: Any) -> Any:
    """Take 0·∞ as 0, which is the limit at a dose of 0 in (x/c)^h and in a logistic's overflowing tail."""
    return np.where((outer == 0) | (inner == 0), 0.0, outer * inner)


def _spread(slope: Any, shape: tuple[int, ...]) -> Vector:
    array = np.asarray(slope)
    return array if array.shape == shape else np.full(shape, array)
