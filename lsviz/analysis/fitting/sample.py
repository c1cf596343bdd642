"""The rows that a fit uses, checked once and turned into numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lsviz import limits
from lsviz.analysis.fitting.date_scales import YEAR, DateScale, date_scale, since_1970
from lsviz.analysis.fitting.predictors import (
    Encoding,
    column,
    holds_categories,
    is_missing,
    levels_of,
    numbers,
)
from lsviz.arrays import Columns, Mask, Rows, Vector, factorised
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import FULL_DIGITS, shown_between
from lsviz.models.bound import Predictor
from lsviz.models.families import family_of
from lsviz.spec import Model, Polynomial, Spec, Uncertainty

LARGEST = 1e150  # Past this, squares overflow.


class Origins(NamedTuple):
    """What an earlier fit counted each x from, so that the equation keeps its form as points change."""

    dates: Mapping[str, DateScale] = {}
    ends: Mapping[str, tuple[float, float]] = {}
    settled: Mapping[Model, Model] = {}  # What the data made of a model, which holds through a drag.


def are_much_alike(former: tuple[float, float], low: float, high: float, degree: int = 1) -> bool:
    """Whether the old ends' centre still suits. The higher a power, the nearer it must be to the true one."""
    return abs(former[0] - low) + abs(former[1] - high) <= (high - low) * min(1, 4 / max(degree, 1))


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Rows
    missing: Rows
    encoding: Encoding
    predictors: tuple[Predictor, ...]  # The x columns of numbers or dates.
    lone_x: Predictor | None  # The x, if there is only one and it is not text.
    categories: Columns  # The cells of the text x columns, and of the group column.
    observed: Vector
    sigma: Vector | None
    sigma_x: Vector | None
    settled: Mapping[Model, Model] = field(default_factory=dict)

    @cached_property
    def inputs(self) -> dict[str, Vector]:
        """Text takes a column for each of its values, so this waits until the model's size is checked."""
        return {x.name: x.values for x in self.predictors} | self.encoding.indicators(self.categories)

    @cached_property
    def series(self) -> Rows:
        """A number for each mix of the categories, in the order in which they first appear."""
        codes = np.zeros(len(self.rows), np.intp)
        for cells in self.categories.values():
            own, distinct = factorised(cells)
            codes = factorised(codes * float(len(distinct)) + own)[0]
        return codes

    @property
    def origins(self) -> Origins:
        return Origins(self.encoding.dates, {x.name: x.ends for x in self.predictors}, self.settled)

    @property
    def inherited(self) -> Origins:
        """For a fit of other rows, which finds its own ends unless these were handed down."""
        return Origins(self.encoding.dates, {x.name: x.former for x in self.predictors if x.former})

    def refuse(self, bad: Mask, problem: str, cure: str) -> None:
        refuse(self.rows, bad, problem, cure)


def take_sample(columns: Columns, spec: Spec, use: Mask | None, origins: Origins) -> Sample:
    names = dict.fromkeys([spec.y, *spec.x, *([spec.group] if spec.group else [])])
    whole = {name: column(columns, name) for name in names}
    rows, missing = _choose_rows(whole, spec, use)

    def taken(cells: NDArray[Any]) -> NDArray[Any]:
        return cells if len(rows) == len(cells) else cells[rows]

    cells = {name: taken(values) for name, values in whole.items()}
    needs_numbers = family_of(spec.model).is_formula
    text = [name for name in spec.x if not needs_numbers and holds_categories(cells[name])]
    numeric = tuple(name for name in spec.x if name not in text)
    scales = {
        name: origins.dates.get(name) or date_scale(whole[name])
        for name in numeric
        if whole[name].dtype.kind == "M"
    }
    for name in (spec.y, *numeric):
        if name not in scales:
            cells[name] = numbers(name, cells[name], rows)
    categories = {name: cells[name] for name in [*text, *([spec.group] if spec.group else [])]}
    levels = {name: _levels(name, cells[name], name == spec.group) for name in categories}
    encoding = Encoding(numeric, scales, levels)
    inputs = encoding.as_numbers(cells)

    observed = cells[spec.y]
    _extent(spec.y, observed, rows)

    def predictor(name: str) -> Predictor:
        low, high = _extent(name, inputs[name], rows)
        year, former = YEAR / scales[name].seconds if name in scales else None, origins.ends.get(name)
        degree = spec.model.degree if isinstance(spec.model, Polynomial) else 1
        kept = former if former and are_much_alike(former, low, high, degree) else None
        epoch = float(since_1970(scales[name].origin)) / 864e5 if name in scales else None
        return Predictor(name, inputs[name], low, high, year, kept, epoch)

    predictors = tuple(map(predictor, numeric))

    def sigma(uncertainty: Uncertainty | None, name: str, values: Vector) -> Vector | None:
        if uncertainty is None:
            return None
        if uncertainty.kind == "column":
            found = numbers(uncertainty.column, taken(column(columns, uncertainty.column)), rows)
        else:
            found = standard_deviations(uncertainty, values)
        # An x may be exact. A y that was exact would have infinite weight.
        allowed = (found > 1 / LARGEST if name == spec.y else found >= 0) & (found < LARGEST)
        cure = "Correct it" if uncertainty.kind == "column" else "Give the uncertainties another way"
        refuse(rows, ~allowed, f"the uncertainty of “{name}” must be a number above zero", cure)
        return found

    lone_x = predictors[0] if len(spec.x) == len(predictors) == 1 else None
    sigma_x = sigma(spec.options.sigma_x, lone_x.name, lone_x.values) if lone_x else None
    sigma_y = sigma(spec.options.sigma, spec.y, observed)
    sample = Sample(rows, missing, encoding, predictors, lone_x, categories, observed, sigma_y, sigma_x)
    if settle := family_of(spec.model).settle:
        model = settle(spec, predictors, observed, sample.series, origins.settled.get(spec.model))
        return replace(sample, settled={spec.model: model})
    return sample


def standard_deviations(uncertainty: Uncertainty, values: Vector) -> Vector:
    """σ for these values, by any rule but a column."""
    if uncertainty.kind == "counts":
        return np.sqrt(values)
    if uncertainty.kind == "percent":
        return np.abs(values) * (uncertainty.amount / 100)
    return np.full(len(values), uncertainty.amount, dtype=np.float64)


def _choose_rows(whole: Columns, spec: Spec, use: Mask | None) -> tuple[Rows, Rows]:
    blank = is_missing(whole[spec.y])
    for name, cells in whole.items():
        if name != spec.y:
            blank |= is_missing(cells)
    wanted = ~blank if use is None else use & ~blank
    filled = wanted.any()
    if spec.options.x_min is not None or spec.options.x_max is not None:
        wanted[wanted] = _in_range(whole, spec, np.flatnonzero(wanted))
    if not wanted.any():
        if filled:
            raise LsvizError("No points lie in the range of x that is to be fitted. Widen the range.")
        if blank.all() and len(blank):
            raise LsvizError(
                f"No row has a value in each of {', '.join(whole)}. Fill some in, or choose others."
            )
        if len(blank):
            raise LsvizError("Every point is left out or deleted. Bring some back, or use Undo.")
        raise LsvizError("There are no points yet. Add some, or type them in the table.")
    return np.flatnonzero(wanted), np.flatnonzero(blank if use is None else use & blank)


def _in_range(whole: Columns, spec: Spec, rows: Rows) -> Mask:
    cells, options = whole[spec.x[0]][rows], spec.options
    x = since_1970(cells) if cells.dtype.kind == "M" else numbers(spec.x[0], cells, rows)
    low, high = shown_between(options.x_min, options.x_max, FULL_DIGITS)
    # An x that was worked out, as T − 273.15 is, carries the rounding of larger numbers.
    slack = 1e-12 * min(abs(low), abs(high), np.ptp(x)) if len(x) and cells.dtype.kind != "M" else 0.0
    return (low - slack <= x) & (x <= high + slack)


def _extent(name: str, values: Vector, rows: Rows) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    if not -LARGEST < low <= high < LARGEST:
        refuse(rows, ~np.isfinite(values), f"“{name}” is not a finite number", "Correct it")
        refuse(rows, np.abs(values) >= LARGEST, f"“{name}” is too large to work with", "Use a larger unit")
    if 0 < max(-low, high) < 1 / LARGEST:
        raise LsvizError(f"The values of “{name}” are too small to work with. Use a smaller unit.")
    return low, high


def _levels(name: str, cells: NDArray[Any], is_group: bool) -> tuple[str, ...]:
    most = limits.GROUPS if is_group else limits.PARAMETERS
    # There may be millions, so they are counted before they are named.
    distinct = np.array([*set(cells)], dtype=object) if cells.dtype.kind == "O" else np.unique(cells)
    if len(distinct) > most:
        raise LsvizError(
            f"“{name}” has {len(distinct):,} different values, and lsviz can fit at most {most}. "
            "Choose a column with fewer, or filter the rows."
        )
    return levels_of(distinct)


def refuse(rows: Rows, bad: Mask, problem: str, cure: str) -> None:
    if bad.any():
        blamed = rows[bad]
        more = f" (and {len(blamed) - 1:,} more)" if len(blamed) > 1 else ""
        leave = "those rows" if more else "the row"
        raise LsvizError(f"Row {blamed[0] + 1}{more}: {problem}. {cure}, or leave {leave} out.", blamed)
