"""A trend, and a figure for each month, quarter or weekday.

The figures sum to zero, so each is a departure from the trend, and the last follows from the others.
Multiplied seasons are the same sum, fitted to log y. A line there grows by a steady percentage, which
overshoots a business that grows by a steady amount, so the logarithm of a line can stand in its place.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lsviz.arrays import Matrix, Rows, Vector
from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.calendar import DATE_PARTS
from lsviz.formulas.tree import Column, Expr, Number, Parameter
from lsviz.models import bases
from lsviz.models.bases import BasisTerm, Block
from lsviz.models.bound import BoundModel, Levels, Names, Predictor
from lsviz.models.cadence import cadence_of
from lsviz.models.season import PARTS, Season
from lsviz.spec import Line, Polynomial, Seasons, Spec

BOTH = "weekday and month"
MOST_ROWS = 4_000  # Enough to choose the form by.
PRICE = 4.0  # Of a parameter, in twice the log likelihood.
LEAN = 2.0  # To added seasons, whose straight trend is the safer one to extend.
_STEPS = 5  # Of Gauss and Newton, towards the line that seasons multiply.


def title(model: Seasons, x_count: int) -> str:
    trend = ("Level", "Trend", "Quadratic trend", "Cubic trend")[model.trend]
    return f"{trend} and {'' if model.combine == 'auto' else model.combine + ' '}seasons"


def choices(x: Predictor) -> tuple[str, ...]:
    """What these dates can have a figure for, the likeliest first. Each must come round again."""
    if x.epoch is None or len(days := np.unique(_days(x))) < 3:
        return ()
    gap, span = np.quantile(np.diff(days), 0.25), days[-1] - days[0]
    suits = {
        "weekday": gap < 6 and span >= 7,
        "month": gap < 45 and span >= 365,
        BOTH: gap < 6 and span >= 365,
        "quarter": gap < 200 and span >= 365,
    }
    return tuple(name for name, suited in suits.items() if suited)


def are_called_for(x: Predictor) -> bool:
    """Whether to offer them: the dates have a regular step, and go round a week or a year."""
    return bool(choices(x)) and cadence_of(np.round(_days(x) * 864e5).astype("datetime64[ms]")) is not None


def indicators(x: Predictor, each: str) -> Matrix:
    """A column for each season."""
    return np.vstack([season.values(x.values) for season in _seasons(x, each)]).T


def settle(
    spec: Spec, predictors: Sequence[Predictor], y: Vector, series: Rows, held: Seasons | None
) -> Seasons:
    """The model with nothing left to the data. `held` is what it was when a drag began, if one has."""
    model, x = spec.model, _dates(predictors)
    assert isinstance(model, Seasons)
    possible, is_positive = choices(x), bool(y.min() > 0)
    if not possible or model.each not in ("auto", *possible):
        raise LsvizError(_too_few(x, model.each))
    if model.combine == "multiplied" and not is_positive:
        raise LsvizError(
            f"Seasons can multiply only values above 0, and “{spec.y}” has {y.min():g}. "
            "Choose added seasons, or leave such rows out.",
        )
    if held and (is_positive or held.combine == "added"):
        return held
    # Within two years, a month's figure would mostly be its own noise.
    daily = ("weekday", "month", BOTH) if (x.high - x.low) >= 1.95 * (x.year or 0) else ("weekday",)
    kinds: Any = [model.each] if model.each != "auto" else daily if "weekday" in possible else possible[:1]
    ways: Any = [model.combine] if model.combine != "auto" else ["added", "multiplied"][: 1 + is_positive]
    grown: Any = {"added": ["auto"], "multiplied": growths(spec)}
    forms = [Seasons(each, way, model.trend, how) for each in kinds for way in ways for how in grown[way]]
    if len(forms) == 1:
        return forms[0]
    rows = np.sort(np.random.default_rng(0).permutation(len(y))[:MOST_ROWS])
    few = [replace(each, values=each.values[rows]) for each in predictors]
    return min(forms, key=lambda form: _score(form, few, y[rows], series[rows]))


def growths(spec: Spec) -> list[Any]:
    """How the trend under multiplied seasons may grow."""
    model = spec.model
    assert isinstance(model, Seasons)
    if model.trend != 1 or spec.options.log_y or spec.options.ridge:
        return ["percentage"]
    # A setting for a parameter would be lost in a form that lacks it, or means something else by it.
    named = {name.partition(" [")[0] for name in (*spec.shared, *(c.parameter for c in spec.constraints))}
    if model.growth == "auto" and named & {"trend", "slope"}:
        return ["amount" if "slope" in named else "percentage"]
    return ["amount", "percentage"] if model.growth == "auto" else [model.growth]


def bind(spec: Spec, columns: Names, predictors: Sequence[Predictor], levels: Levels) -> BoundModel:
    """For a settled model. Any other x gets a slope, or a step for each of its values."""
    model, dates = spec.model, _dates(predictors)
    assert isinstance(model, Seasons)
    seasons, on_a_line = _seasons(dates, model.each), model.growth == "amount"

    def block(_: Seasons, x: Predictor, alone: bool) -> Block:
        if x is not dates:
            return bases.line(Line(), x, False)
        trend = bases.polynomial(Polynomial(model.trend), x, alone).pieces
        if model.trend == 1:
            trend = () if on_a_line else (trend[0]._replace(label="trend"),)
        return Block(trend + tuple(term for season in seasons for term in _contrasts(season)))

    bound = bases.sum_of(block, lambda _: "seasonal")(spec, columns, predictors, levels)
    if on_a_line:
        bound = _on_a_line(bound, dates, seasons)
    multiplied = model.combine == "multiplied" or spec.options.log_y
    return replace(
        bound,
        left=algebra.call("log", Column(spec.y)) if multiplied else algebra.ZERO,
        seasons=seasons,
        quantities=dict(_quantities(seasons, multiplied)),
    )


def _on_a_line(bound: BoundModel, dates: Predictor, seasons: Sequence[Season]) -> BoundModel:
    """The logarithm of a line takes the intercept's place."""
    first, *others, last = bases.distinct_names([*bound.names, "slope"])
    line = algebra.add(Parameter(first), algebra.mul(Parameter(last), Column(dates.name)))
    apart = [first, *(name for season in seasons for name in season.names[:-1])]
    rest, _ = algebra.linear_terms(bound.working, apart) or (algebra.ZERO, {})
    every = (
        algebra.mul(figure, Column(label))
        for season in seasons
        for figure, label in zip(figures(season).values(), season.labels, strict=True)
    )
    return replace(
        bound,
        working=algebra.substitute(bound.working, {Parameter(first): algebra.call("log", line)}),
        written=algebra.mul(line, algebra.call("exp", algebra.add(*every, *[rest] * (rest != algebra.ZERO)))),
        names=(first, last, *others),
    )


def figures(season: Season) -> dict[str, Expr]:
    """Each season's departure from the trend, in the scale that is fitted."""
    *others, last = season.names
    own: dict[str, Expr] = {name: Parameter(name) for name in others}
    return own | {last: algebra.neg(algebra.add(*own.values()))}


def _quantities(seasons: Sequence[Season], multiplied: bool) -> Iterator[tuple[str, Expr]]:
    for season in seasons:
        for name, figure in figures(season).items():
            if multiplied:
                share = algebra.sub(algebra.call("exp", figure), algebra.ONE)
                yield f"{name}, %", algebra.mul(Number(100.0), share)
            elif not isinstance(figure, Parameter):
                yield name, figure


def _contrasts(season: Season) -> Iterator[BasisTerm]:
    last = Column(season.labels[-1])
    for name, label in zip(season.names[:-1], season.labels, strict=False):
        yield BasisTerm(name, algebra.sub(Column(label), last))


def _dates(predictors: Sequence[Predictor]) -> Predictor:
    for x in predictors:
        if x.epoch is not None:
            return x
    raise LsvizError("Seasons need dates as x. Choose a column of dates, or fit a cycle of waves.")


def _days(x: Predictor) -> Vector:
    return (x.epoch or 0.0) + x.values * (365.25 / (x.year or 1.0))


def _seasons(x: Predictor, each: str) -> tuple[Season, ...]:
    def season(part: str) -> Season:
        numbers = np.unique(DATE_PARTS[part](_days(x))).astype(int).tolist()
        return Season(x.name, part, tuple(numbers), x.epoch or 0.0, 365.25 / (x.year or 1.0))

    return tuple(map(season, each.split(" and ")))


def _too_few(x: Predictor, each: str) -> str:
    part = each.split()[-1]
    if part in PARTS and np.ptp(_days(x)) >= PARTS[part].days:
        return f"These dates are too far apart to give a figure for each {each}. Choose longer seasons."
    if np.ptp(_days(x)) >= 365:
        return "These dates are too far apart to show seasons. Fit a line or a curve."
    return (
        "Seasons must come round again to be told from the trend: that takes over a year of months or "
        "quarters, or over a week of days. Add earlier rows, or fit a line."
    )


def _score(form: Seasons, predictors: Sequence[Predictor], y: Vector, series: Rows) -> float:
    """Minus twice the log likelihood of y itself, with a price on each parameter. Each series is apart."""
    dates, multiplied = _dates(predictors), form.combine == "multiplied"
    scaled = {x.name: (x.values - x.low) / (x.high - x.low or 1.0) for x in predictors}
    along = scaled.pop(dates.name)
    trend = [along**power for power in range(1, form.trend + 1)]
    design = np.column_stack([*trend, indicators(dates, form.each), *scaled.values()])
    size = np.abs(y).max() or 1.0
    target, score = np.log(y / size) if multiplied else y / size, LEAN * multiplied
    for rows in (series == each for each in np.unique(series)):
        misses, rank = _misses(design[rows], target[rows], form.growth == "amount")
        if rows.sum() > rank:
            variance = max(float(np.mean(misses**2)), 1e-26)
            score += rows.sum() * math.log(variance) + PRICE * rank + 2 * multiplied * target[rows].sum()
    return float(score)


def _misses(design: Matrix, target: Vector, on_a_line: bool) -> tuple[Vector, int]:
    """And the rank. On a line, the first column runs from 0 to 1, and `rise` is log(last level / first)."""
    along, rise = design[:, 0].copy(), 0.0
    for _ in range(_STEPS if on_a_line else 1):
        line = 1 + math.expm1(rise) * along
        design[:, 0], left = math.exp(rise) * along / line, target - np.log(line)
        solved, _, rank, _ = np.linalg.lstsq(design, left)
        rise += float(np.clip(solved[0], -3, 3))
    return left - design @ solved, int(rank)
