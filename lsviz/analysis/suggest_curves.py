"""The models worth trying for one x. Costly ones get their turn only while the data ask for more."""

import math

import numpy as np

from lsviz.analysis.contest import Contest
from lsviz.analysis.dates import DateScale
from lsviz.analysis.result import Fit
from lsviz.arrays import Columns, Vector
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.tree import Call, Expr, fold
from lsviz.models.curves import CURVES
from lsviz.spec import Curve, Fourier, Line, Model, Polynomial, Spline

PEAKS = (
    ("gaussian", "lorentzian"),
    ("two gaussians", "two lorentzians"),
    ("three gaussians", "three lorentzians"),
)
WAVES = ("sine", "damped sine")
# These depend on where x is zero, which for dates is arbitrary.
FROM_ZERO = ("power", "logarithm", "michaelis-menten", "hill", "dose-response", "arrhenius")
SPECIALISED = ("arrhenius", "gompertz", "lorentzian")  # Each yields a tie to its commoner look-alike.
GRID = 400
LEAST_UNDER_PEAK = 3
LEAST_IN_CYCLE = 3


def try_curves(contest: Contest) -> None:
    dated = bool(contest.flat.fit.dates)
    skipped = {name for pair in PEAKS[1:] for name in pair}.union(FROM_ZERO if dated else ())
    models: list[Model] = [Line(), Polynomial(2), Polynomial(3)]
    models += [Curve(name) for name in CURVES if name not in skipped]
    for done, model in enumerate(models):
        contest.report(0.5 * done / len(models))
        _enter(contest, contest.attempt(model))
    _try_cycles(contest)
    for done, (gaussians, lorentzians) in enumerate(PEAKS[1:]):
        contest.report(0.6 + 0.15 * done)
        leader = contest.ranking()[0].fit
        peaked = leader.spec.model in map(Curve, PEAKS[done]) and not leader.outcome.exact
        if contest.leaves_pattern(leader) or peaked:
            # The two shapes peak in the same places, so one search serves both.
            found = contest.attempt(Curve(gaussians))
            _enter(contest, found)
            _enter(contest, contest.attempt(Curve(lorentzians), previous=found))
    contest.report(0.9)
    if contest.leaves_pattern(contest.ranking()[0].fit):
        for model in (Polynomial(4), Polynomial(5), *map(Spline, (3, 5, 8, 12, 20))):
            _enter(contest, contest.attempt(model))
    contest.report(1.0)


def _try_cycles(contest: Contest) -> None:
    """A cycle on a trend, with more harmonics and a higher degree for as long as they help."""
    for harmonics, trend in ((1, 1), (2, 0), (2, 1), (1, 2), (2, 2), (2, 3), (3, 0), (3, 2), (4, 1)):
        leader = contest.ranking()[0].fit
        waving = isinstance(leader.spec.model, Fourier) or leader.spec.model in map(Curve, WAVES)
        if (harmonics, trend) == (1, 1) or waving or (harmonics < 3 and contest.leaves_pattern(leader)):
            _enter(contest, contest.attempt(Fourier(harmonics=harmonics, trend=trend)))


def _enter(contest: Contest, fit: Fit | None) -> None:
    if fit and not _misbehaves(fit):
        contest.enter(fit, _luck(fit))


def _luck(fit: Fit) -> float:
    """The best of m chances gains about 2·ln m on noise alone. A line is not one of many: it comes first."""
    model, x = fit.spec.model, fit.problem.sample.predictors[0]
    if isinstance(model, Line):
        return 0.0
    name = model.name if isinstance(model, Curve) else ""
    places = (
        sum(parameter.startswith(("centre", "breakpoint")) for parameter in fit.model.names) if name else 0
    )
    periods = [e.value for e in (*fit.coefficients, *fit.quantities) if e.parameter == "period" and e.value]
    # A wave with few points in each cycle has many more ways to meet them.
    waves = sum(1 if period * fit.n > LEAST_IN_CYCLE * (x.high - x.low) else 3 for period in periods)
    chances = (places * max(len(fit.groups), 1) / 2 + waves) * math.log(fit.n)
    return 2 * (1 + chances) + (name in SPECIALISED)


def _misbehaves(fit: Fit) -> bool:
    """Whether the curve has a pole inside the data, or does something between the points that they do not."""
    if isinstance(fit.spec.model, Line):
        return False
    x = fit.problem.sample.predictors[0]
    grid = np.linspace(x.low, x.high, GRID)
    low, high = fit.observed.min(), fit.observed.max()
    for group in fit.groups or [None]:
        own = x.values[fit.problem.members(group)]
        inside = np.concatenate([own, grid[(own.min() < grid) & (grid < own.max())]])
        curve = fit.curve(_rows(fit, inside, group))
        if not (np.abs(curve - (low + high) / 2) <= 1.5 * (high - low)).all():
            return True
        if not fit.is_linear and (_has_pole(fit, inside, group) or _is_spike(fit, own, group)):
            return True
    return False


def _rows(fit: Fit, x: Vector, group: str | None) -> Columns:
    name = fit.spec.x[0]
    scale: DateScale | None = fit.dates.get(name)
    rows = {name: scale.dates(x) if scale else x}
    return rows | {fit.spec.group: np.full(len(x), group, dtype=object)} if fit.spec.group else rows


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
    own = {e.parameter: e.value or 0.0 for e in fit.coefficients if e.group == group}
    peaks = (
        (centre, own[name.replace("centre", "width")])
        for name, centre in own.items()
        if name.startswith("centre")
    )
    return any(
        len(np.unique(x[np.abs(x - centre) < 2.5 * abs(width)])) < LEAST_UNDER_PEAK for centre, width in peaks
    )
