"""A formula for a spreadsheet, guarded where its arithmetic would give an error and lsviz's a number.

A spreadsheet has no infinity, so 1/(1 + (c/x)^h) fails at x = 0, as does a steep logistic in its tail. It
also refuses 0^0. The formula is tried on the data, at 0 and well past the data, and only the parts that
need a guard there get one.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.arrays import Vector
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.functions import FUNCTIONS
from lsviz.formulas.printing import show
from lsviz.formulas.tree import Call, Column, Expr, Leaf, fold

_HUGE = "1E+300"
_SPANS_PAST = (1, 3, 10)
_MOST_ROWS = 5_000
_MOVED_ROWS = 20

_Part = tuple[Expr, tuple[str, ...], Any]  # With its guards, the columns that it reads, and its values.


@np.errstate(all="ignore")
def guarded(expr: Expr, fit: Fit, names: Mapping[str, str], values: Mapping[str, float]) -> str:
    """`names` holds the cell of each column and parameter, and `values` the parameters' values."""
    if fit.is_linear and (fit.model.functions or fit.model.seasons):
        return show(expr, "excel", names)
    rows, written = _trial_rows(fit, algebra.columns(expr)), dict(names)
    defined = np.isfinite(evaluate(expr, rows, values))

    def text(part: Expr) -> str:
        return show(part, "excel", written)

    def standing_for(formula: str) -> Expr:
        name = f"\0\0{len(written)}"
        written[name] = formula
        return Column(name)

    def finite(part: Expr, columns: tuple[str, ...], value: Any, infinite: Any) -> Expr:
        if not (columns and infinite.any()):
            return part
        huge = "-" * bool(value[infinite][0] < 0) + _HUGE
        if zero := next((name for name in columns if not rows[name][infinite].any()), None):
            return standing_for(f"IF({written[zero]}=0,{huge},{text(part)})")
        # Adding 0 times the cell keeps text in it an error.
        return standing_for(f"IFERROR({text(part)},{huge}+0*{written[columns[0]]})")

    def on_leaf(leaf: Leaf) -> _Part:
        return leaf, algebra.columns(leaf), evaluate(leaf, rows, values)

    def on_call(function: str, args: list[_Part]) -> _Part:
        numbers = [value for _, _, value in args]
        result = FUNCTIONS[function].apply(*numbers)
        parts = [finite(*arg, np.isinf(arg[2]) & np.isfinite(result) & defined) for arg in args]
        part: Expr = Call(function, tuple(parts))
        if function == "pow" and np.any((numbers[0] == 0) & (numbers[1] == 0)):
            part = standing_for(f"IF({text(parts[1])}=0,1,{text(part)})")
        return part, tuple(dict.fromkeys(name for _, columns, _ in args for name in columns)), result

    return text(fold(expr, on_leaf, on_call)[0])


def _trial_rows(fit: Fit, columns: tuple[str, ...]) -> dict[str, Vector]:
    given = {name: fit.problem.variables[name] for name in columns}
    blocks = [{name: x[:: fit.n // _MOST_ROWS + 1] for name, x in given.items()}]
    few = {name: x[:: fit.n // _MOVED_ROWS + 1] for name, x in given.items()}
    for x in fit.problem.sample.predictors:
        past = (x.high - x.low) * np.array(_SPANS_PAST)
        places = (0.0, x.low, x.high, *(x.low - past), *(x.high + past)) if x.name in given else ()
        blocks += [few | {x.name: np.full_like(few[x.name], place)} for place in places]
    return {name: np.concatenate([block[name] for block in blocks]) for name in columns}
