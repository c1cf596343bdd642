"""The models worth trying for one x. Costly ones get their turn only while the data ask for more."""

import math

import numpy as np

from lsviz.analysis.notes import shapes
from lsviz.analysis.notes.patterns import leaves_pattern
from lsviz.analysis.notes.soundness import SURE_REPEATS, misbehaves, periods, strays
from lsviz.analysis.notes.spectra import calls_for_peaks
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.selection.contest import Contest, scored
from lsviz.analysis.sentences.subjects import subject_of_x
from lsviz.analysis.sentences.titles import cycles_in
from lsviz.models import seasons
from lsviz.models.curves import CURVES
from lsviz.models.peaks import PROPOSED
from lsviz.spec import Curve, Fourier, Line, Model, Polynomial, Seasons, Spline

PEAKS = (
    ("gaussian", "lorentzian"),
    ("two gaussians", "two lorentzians"),
    ("three gaussians", "three lorentzians"),
)
WAVES = ("sine", "damped sine")
SPECIALISED = ("gompertz", "lorentzian", "smooth step")  # Each yields a tie to its commoner look-alike.
FLEXIBLE: tuple[Model, ...] = (Polynomial(4), Polynomial(5), *map(Spline, (3, 5, 8, 12, 20)))
LEAST_IN_CYCLE = 3
CLEARLY = 6.0
# For each of its faults past the data, a curve must miss the points by this much less than a rival.
CLOSER = 1.2
FAITHFUL = 0.005  # Of y's range. A named curve that misses by less needs no spline beside it.
ON_REQUEST = ("five-parameter logistic",)  # It is slow to find, and imitates most curves that level off.
LONGEST_LIFE = 3  # In spans of the data.


def try_curves(contest: Contest) -> None:
    flat = contest.flat.fit
    single = (name for name in CURVES if not any(name in names for names in (*PEAKS[1:], ON_REQUEST)))
    models = [Line(), Polynomial(2), Polynomial(3), *shapes.fitting_curves(flat, single)]
    for done, model in enumerate(models):
        contest.report(0.5 * done / len(models))
        _enter(contest, contest.attempt(model))
    _try_cycles(contest)
    line = contest.attempt(Line())
    for model in [*shapes.with_step(flat), *(shapes.with_step(line) if line else ())]:
        _enter(contest, contest.attempt(model), places=2)
    if line and not contest.ranking()[0].fit.outcome.exact:
        for spec in shapes.with_cycles(line, contest.whole):
            _enter(contest, contest.attempt_spec(spec), places=4 if cycles_in(spec.model) else 2)
    _try_seasons(contest)
    for done, (gaussians, lorentzians) in enumerate(PEAKS[1:]):
        contest.report(0.6 + 0.15 * done)
        leader = contest.ranking()[0].fit
        one_peak = _name(leader) in PEAKS[0] and not done
        imitates_peaks = (
            one_peak or (_waves(leader) and not leader.model.seasons and leader.rank > 2 * done + 3)
        ) and not leader.outcome.exact
        if imitates_peaks or leaves_pattern(leader):
            # The two shapes peak in the same places, so one search serves both.
            found = contest.attempt(Curve(gaussians))
            _enter(contest, found)
            _enter(contest, contest.attempt(Curve(lorentzians), previous=found))
            if found and contest.ranking()[0].fit is found and _is_patched(found):
                _enter(contest, contest.attempt(Curve(lorentzians)))
    leader = contest.ranking()[0].fit
    if leaves_pattern(leader) and calls_for_peaks(leader):
        _enter(contest, contest.attempt(PROPOSED))
    contest.report(0.9)
    leader = contest.ranking()[0].fit
    is_faithful = _name(leader) and (leader.typical_miss or 0.0) < FAITHFUL * np.ptp(leader.observed)
    if leaves_pattern(leader) and not (is_faithful and not faults(leader)):
        for model in FLEXIBLE:
            _enter(contest, contest.attempt(model))
    contest.report(1.0)


def _is_patched(peaks: Fit) -> bool:
    """Whether a Gaussian may have gone to mend another's tails, and so is no start for a Lorentzian."""
    signs = {(each.value or 0.0) > 0 for each in peaks.coefficients if each.parameter.startswith("height")}
    return len(signs) > 1 or leaves_pattern(peaks)


def _try_cycles(contest: Contest) -> None:
    """A cycle on a trend, with more harmonics and a higher degree for as long as they help."""
    for harmonics, trend in ((1, 1), (2, 0), (2, 1), (1, 2), (2, 2), (2, 3), (3, 0), (3, 2), (4, 1)):
        leader = contest.ranking()[0].fit
        if (harmonics, trend) == (1, 1) or _waves(leader) or (harmonics < 3 and leaves_pattern(leader)):
            fit = contest.attempt(Fourier(harmonics=harmonics, trend=trend))
            _enter(contest, None if fit and _is_sparse(fit) else fit)


def _try_seasons(contest: Contest) -> None:
    """Only where they clearly improve on their own trend."""
    if not seasons.are_called_for(contest.whole.problem.sample.predictors[0]):
        return
    for degree in (1, 2):
        fit, trend = contest.attempt(Seasons(trend=degree)), contest.attempt(Polynomial(degree))
        if fit and trend and scored(fit).score < scored(trend).score:
            _enter(contest, fit)


def _name(fit: Fit) -> str:
    return fit.spec.model.name if isinstance(fit.spec.model, Curve) else ""


def _waves(fit: Fit) -> bool:
    return fit.family.is_cyclic or _name(fit) in WAVES or bool(cycles_in(fit.spec.model))


def _enter(contest: Contest, fit: Fit | None, places: int = 0) -> None:
    """`places` counts what was searched for before the fit: 2 for each period or jump."""
    if fit and not misbehaves(fit):
        contest.enter(fit, _luck(fit) + places * math.log(fit.n), _doubt(fit))


def faults(fit: Fit) -> int:
    """In how many ways the curve is not to be trusted past the data."""
    model, x = fit.spec.model, fit.problem.sample.predictors[0]
    if fit.family.is_straight or cycles_in(model) or _name(fit) in WAVES:
        return 0
    if fit.family.is_cyclic:  # With a trend or harmonics, two turns of a wave can be any two bumps.
        return int(fit.rank > 4 and any(period * SURE_REPEATS > x.high - x.low for period in periods(fit)))
    return (model in FLEXIBLE) + strays(fit) + _has_unseen_part(fit)


def _doubt(fit: Fit) -> float:
    if count := faults(fit):
        return count * (CLEARLY + 2 * fit.n * math.log(CLOSER))
    # A curve of x's own subject wins its ties.
    subject = subject_of_x(fit)
    own = {"dose": shapes.OF_A_DOSE, "temperature": ("arrhenius",)}.get(subject or "", ())
    return -2.0 if _name(fit) in own else 0.0


def _has_unseen_part(fit: Fit) -> bool:
    """A peak outside the data, or a decay that outlasts them by far and so stands in for a level."""
    x = fit.problem.sample.predictors[0]
    lives = (each.value or 0.0 for each in fit.quantities if each.parameter == "slow half-life")
    centres = (each.value or 0.0 for each in fit.coefficients if each.parameter.startswith("centre"))
    return any(not 0 < life < LONGEST_LIFE * (x.high - x.low) for life in lives) or any(
        not x.low <= centre <= x.high for centre in centres
    )


def _is_sudden(fit: Fit) -> bool:
    """Whether an S-curve does most of its rising between two of many points, and so is a step."""
    distinct = np.unique(fit.problem.sample.predictors[0].values, return_index=True)[1]
    moves = np.abs(np.diff(fit.fitted[distinct]))[1:-1]
    return len(moves) > 10 and not fit.groups and bool(moves.max() > np.ptp(fit.fitted) / 2)


def _luck(fit: Fit) -> float:
    """The best of m chances gains about 2·ln m on noise alone. A line is not one of many: it comes first."""
    if fit.family.is_straight:
        return 0.0
    name = _name(fit)
    places = (
        sum(parameter.startswith(("centre", "breakpoint")) for parameter in fit.model.names) if name else 0
    )
    places += 2 * (bool(name) and not places and name not in WAVES and _is_sudden(fit))
    # A wave with few points in each cycle has many more ways to meet them.
    waves = len(periods(fit)) * (3 if _is_sparse(fit) else 1)
    chances = (places * max(len(fit.groups), 1) / 2 + waves) * math.log(fit.n)
    return 2 * (1 + chances) + (name in SPECIALISED)


def _is_sparse(fit: Fit) -> bool:
    x = fit.problem.sample.predictors[0]
    return any(period * fit.n < LEAST_IN_CYCLE * (x.high - x.low) for period in periods(fit))
