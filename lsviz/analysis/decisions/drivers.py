"""How much each x matters: the change in y across its usual values, with the others as in each row."""

import math
from dataclasses import dataclass

import numpy as np

from lsviz import numerics
from lsviz.analysis.decisions.response import Inputs, Response, at_level, is_additive, typical_rows
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.prediction import categories
from lsviz.analysis.results.statistics import CONFIDENCE, multiplier
from lsviz.arrays import Matrix, Vector

USUAL = (0.1, 0.9)  # The quantiles between which an x is moved, so that one stray value cannot set its rank.
_PLACES = 41
_CELLS = 8_000_000  # Of all the tangents together.
_FEWEST_ROWS, _MOST_ROWS = 20, 1_000
_MANY_DOF = 1e6


@dataclass(frozen=True)
class Driver:
    name: str
    start: float | str  # A number as the model reads it, or a value of a text x.
    end: float | str
    change: float  # NaN if the data cannot tell it from the other columns'.
    reach: float  # Half the width of its interval, or NaN.
    turns: bool = False  # The curve is highest or lowest inside the usual values.

    @property
    def ends(self) -> tuple[float, float]:
        return self.change - self.reach, self.change + self.reach

    @property
    def is_clear(self) -> bool:
        return not abs(self.change) <= self.reach


@np.errstate(all="ignore")
def drivers(fit: Fit) -> list[Driver]:
    """The largest first. The group column counts as an x."""
    places = {name: _places(fit, name) for name in fit.spec.inputs}
    affordable = _CELLS // (sum(map(len, places.values())) * len(fit.names))
    rows = (
        np.arange(1)
        if is_additive(fit)
        else typical_rows(fit, min(max(affordable, _FEWEST_ROWS), _MOST_ROWS))
    )
    others = {name: values[rows] for name, values in fit.problem.sample.inputs.items()}
    found = [_driver(fit, name, own, others) for name, own in places.items()]
    return sorted(found, key=lambda each: math.inf if math.isnan(each.change) else -abs(each.change))


def _places(fit: Fit, name: str) -> list[float] | list[str]:
    if levels := categories(fit).get(name):
        return list(levels)
    values = fit.problem.sample.inputs[name]
    low, high = np.quantile(values, USUAL, method="nearest")
    if low == high:  # As for a column of 0 and 1 with few ones.
        low, high = values.min(), values.max()
    if fit.family.is_straight or low == high:
        return [float(low), float(high)]
    distinct = np.unique(values[(low <= values) & (values <= high)])
    even = np.linspace(low, high, _PLACES)
    if distinct.size == 2 or name in fit.dates:
        even = distinct[np.searchsorted(distinct, even)]
    elif not np.any(distinct % 1):  # A house has no 3.4 rooms.
        even = even.round()
    spaced: list[float] = np.unique(even).tolist()
    return spaced


def _driver(fit: Fit, name: str, places: list[float] | list[str], others: Inputs) -> Driver:
    is_text, n = name in categories(fit), len(next(iter(others.values())))
    settings = [at_level(fit, name, each) if isinstance(each, str) else {name: each} for each in places]
    again = np.tile(np.arange(n), len(places))
    inputs = {key: values[again] for key, values in others.items()}
    inputs |= {key: np.repeat([each[key] for each in settings], n) for key in settings[0]}
    y, tangent = Response(fit, inputs).linearised()
    y, tangent = y.reshape(len(places), n), tangent.reshape(len(places), n, -1)
    defined = np.isfinite(y).all(axis=0)
    if not defined.any() or places[0] == places[-1]:
        return Driver(name, places[0], places[-1], math.nan, math.nan)
    means, slopes = y[:, defined].mean(axis=1), tangent[:, defined].mean(axis=1)
    first, last = int(means.argmin()), int(means.argmax())
    is_steady = abs(means[-1] - means[0]) >= (1 - 1e-9) * np.ptp(means)
    if first == last or (is_steady and not is_text):
        first, last = 0, len(places) - 1
    elif not is_text:
        first, last = sorted((first, last))
    contrast = (slopes[last] - slopes[first])[None]
    if not fit.spec.options.ridge and np.isnan(fit.outcome.solution.factor.spread(contrast)[0]):
        return Driver(name, places[first], places[last], math.nan, math.nan)
    (error,), (dof,) = fit.errors_along(contrast)
    turns = not (is_text or is_steady)
    reach = math.nan
    if np.isfinite(error):
        reach = error * (_widened(fit, slopes, dof) if is_text or turns else multiplier(dof))
    return Driver(name, places[first], places[last], float(means[last] - means[first]), float(reach), turns)


def _widened(fit: Fit, slopes: Matrix, dof: float) -> float:
    """For two places that were picked as the furthest apart: Scheffé's multiplier, or Bonferroni's."""
    ways = np.nan_to_num((slopes[1:] - slopes[0]) @ fit.outcome.solution.factor.root)
    sizes: Vector = np.linalg.svd(ways, compute_uv=False)
    rank, pairs = int((sizes > 1e-3 * sizes.max(initial=0)).sum()), math.comb(len(slopes), 2)
    least = multiplier(dof)
    if rank < 2:
        return least
    most = float(numerics.t_quantile(dof, 1 - (1 - CONFIDENCE) / 2 / pairs))
    for _ in range(20):
        middle = (least + most) / 2
        is_enough = numerics.f_above(rank, min(dof, _MANY_DOF), middle**2 / rank) <= 1 - CONFIDENCE
        least, most = (least, middle) if is_enough else (middle, most)
    return most
