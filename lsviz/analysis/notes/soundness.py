"""Whether a fit that lsviz itself tried is one to put before the user."""

import numpy as np

from lsviz.analysis.notes.convergence import solver_notes
from lsviz.analysis.notes.overfitting import has_run_away
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.sentences.readings import curve_at
from lsviz.arrays import Vector
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.tree import Call, Expr, fold
from lsviz.spec import Fourier

UNUSABLE = {"no-convergence", "at-limit", "undetermined"}
GRID = 400
LEAST_UNDER_PEAK = 3
LEAST_REPEATS = 1.5  # For a cycle with a trend or harmonics, which in fewer can imitate any curve.
SURE_REPEATS = 2.5
PAST = 0.5  # How far beyond the data a curve is watched, in their spans.
NEAR = 0.1
TURN = 0.02  # Of the curve's range.
BOLT = 2.0


def is_sound(fit: Fit) -> bool:
    return not UNUSABLE & {note.code for note in solver_notes(fit)} and not has_run_away(fit)


def periods(fit: Fit) -> list[float]:
    """Those that the fit itself found."""
    return [e.value for e in (*fit.coefficients, *fit.quantities) if e.parameter == "period" and e.value]


def misbehaves(fit: Fit) -> bool:
    """Whether the curve has a pole, a cycle that never repeats, or a feature that the points do not show."""
    x = fit.problem.sample.lone_x
    if fit.family.is_straight or fit.model.seasons or x is None:
        return False
    if _never_repeats(fit):
        return True
    grid = np.linspace(x.low, x.high, GRID)
    low, high = fit.observed.min(), fit.observed.max()
    for group in fit.groups or [None]:
        own = x.values[fit.problem.members(group)]
        inside = np.concatenate([own, grid[(own.min() < grid) & (grid < own.max())]])
        if not (np.abs(curve_at(fit, inside, group) - (low + high) / 2) <= 1.5 * (high - low)).all():
            return True
        around = np.concatenate([inside, *_beyond(own, NEAR)])
        if not fit.is_linear and (_has_pole(fit, around, group) or _is_spike(fit, own, group)):
            return True
    return False


def strays(fit: Fit) -> bool:
    """Whether a curve that is no wave turns back just past the data, or bolts. They show neither."""
    x, size = fit.problem.sample.predictors[0], np.ptp(fit.fitted)
    for group in fit.groups or [None]:
        own = x.values[fit.problem.members(group)]
        # From a little inside, where a polynomial's turn may be too slight for the points to deny.
        for path in _beyond(own, PAST, start=-NEAR):
            curve = curve_at(fit, path, group)
            heading = np.sign(curve[1] - curve[0]) * curve
            if not (np.maximum.accumulate(heading) - heading <= TURN * size).all():
                return True
        if any(not np.ptp(curve_at(fit, path, group)) <= BOLT * size for path in _beyond(own, NEAR)):
            return True
    return False


def _beyond(x: Vector, spans: float, start: float = 0.0) -> list[Vector]:
    """Paths outwards from each end. An x that is never negative stays well above 0."""
    low, high = x.min(), x.max()
    steps = np.linspace(start, spans, 25) * (high - low)
    return [np.maximum(low - steps, 0.8 * low if low >= 0 else -np.inf), high + steps]


def _never_repeats(fit: Fit) -> bool:
    model, x = fit.spec.model, fit.problem.sample.predictors[0]
    found, repeats = periods(fit), 1.0
    if isinstance(model, Fourier):
        found = found or [model.period or x.year or 0.0]
        repeats = LEAST_REPEATS if model.trend or model.harmonics > 1 else 1.0
    covered = (x.high - x.low) * (fit.n + 1) / fit.n  # Twelve months cover a year.
    return any(abs(period) * repeats > covered * 1.01 for period in found)


def _has_pole(fit: Fit, x: Vector, group: str | None) -> bool:
    """A divisor that changes sign. The pole may be too narrow for any grid to land on."""
    divisors: list[Expr] = []

    def note_divisor(function: str, args: list[Expr]) -> Expr:
        if function == "div":
            divisors.append(args[1])
        return Call(function, tuple(args))

    fold(fit.expression(group), lambda leaf: leaf, note_divisor)
    params = dict(zip(fit.names, fit.values, strict=True))
    values = (evaluate(divisor, {fit.spec.x[0]: x}, params) for divisor in divisors)
    return any(np.min(each) < 0 < np.max(each) for each in values)


def _is_spike(fit: Fit, x: Vector, group: str | None) -> bool:
    """A peak so narrow that it only excuses a stray point or two."""
    own = {e.parameter: e.value or 0.0 for e in fit.coefficients if e.group in (group, None)}
    peaks = (
        (centre, own.get(name.replace("centre", "width"), np.inf))
        for name, centre in own.items()
        if name.startswith("centre")
    )
    return any(
        len(np.unique(x[np.abs(x - centre) < 1.5 * abs(width)])) < LEAST_UNDER_PEAK for centre, width in peaks
    )
