"""The model to offer in place of one that leaves a pattern. Each is tried first, plainest first."""

import math
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from msgspec.structs import replace

from lsviz.analysis.notes import cures, shapes
from lsviz.analysis.notes.held_values import with_values_freed
from lsviz.analysis.notes.note import Cure
from lsviz.analysis.notes.overfitting import CLEARLY_BETTER
from lsviz.analysis.notes.patterns import Patterns
from lsviz.analysis.notes.soundness import is_sound, misbehaves, strays
from lsviz.analysis.notes.spectra import calls_for_peaks
from lsviz.analysis.notes.trials import SIMPLICITY, Trial
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.sentences.subjects import subject_of_x
from lsviz.arrays import Vector
from lsviz.models import seasons
from lsviz.models.families import HIGHEST_DEGREE, MOST_PIECES
from lsviz.models.peaks import PROPOSED
from lsviz.spec import MOST_PEAKS, Fourier, Line, Model, Peaks, Polynomial, Seasons, Spline

# Those whose search is quick. The plain ones have at most one parameter to search for.
PLAIN = ("exponential growth", "exponential decay", "exponential approach", "power", "logarithm")
OF_A_SUBJECT = ("michaelis-menten", "arrhenius")
SHAPELY = ("logistic", "dose-response", "smooth step", "gaussian", "broken line")
MOST_COLUMNS = 5
LEFT_OVER = 0.5  # A cure that leaves a pattern must cut the squared misses to this share.
SPLINE_LEAVES = (
    0.25  # A spline is offered over a curve that helps only if it leaves this share of its misses.
)


def _any(_: Fit) -> bool:
    return True


def better_model(trial: Trial, accepts: Callable[[Fit], bool] = _any) -> Cure | None:
    """Peaks are offered untried: a trial's sample would miss the narrow ones."""
    cure = _tried_cure(trial, accepts)
    new = trial.attempt(cure.spec) if cure and cure.spec else None
    is_makeshift = not new or isinstance(new.spec.model, Spline) or not _is_settled(new)
    # Narrow peaks pass for outliers, unless the model has peaks already.
    if is_makeshift and (accepts is _any or trial.fit.family.is_straight) and calls_for_peaks(trial.fit):
        return cures.switch(trial.fit, PROPOSED, "Find the peaks")
    return cure


def _tried_cure(trial: Trial, accepts: Callable[[Fit], bool]) -> Cure | None:
    """The best of the first batch in which any leaves no pattern; failing that, one that helps much."""
    fit = trial.fit
    now = trial.attempt(fit.request)
    if now is None:
        return None
    partial: tuple[Cure, Fit] | None = None
    for batch in _batches(trial):
        helpful = []
        for cure in filter(None, batch):
            cure = with_values_freed(trial, cure)
            new = trial.attempt(cure.spec) if cure.spec and cure.spec != fit.request else None
            if new and _gain(now, new) > CLEARLY_BETTER and _is_usable(new) and accepts(new):
                helpful.append((cure, new))
        helpful.sort(key=lambda pair: -_gain(now, pair[1]))
        for cure, new in helpful:
            is_last_resort = isinstance(new.spec.model, Spline) and not isinstance(fit.spec.model, Spline)
            rival = (
                partial[1].comparable_rss * (SPLINE_LEAVES if is_last_resort else 1) if partial else math.inf
            )
            if new.comparable_rss < rival and _is_settled(new):
                return cure
            if new.comparable_rss < min(
                rival, now.comparable_rss * (SPLINE_LEAVES if is_last_resort else LEFT_OVER)
            ):
                partial = partial if partial and _gain(partial[1], new) <= 0 else (cure, new)
    return partial[0] if partial else None


def _gain(old: Fit, new: Fit) -> float:
    """In AIC, with the lean to the simpler. AICc would forbid every cure for a handful of points."""
    if new.n != old.n or new.dof < 2:
        return -math.inf
    fall = 1e6 if new.outcome.exact else old.n * float(np.log(old.comparable_rss / new.comparable_rss))
    if old.problem.sigma is not None and new.problem.sigma is not None:  # Weights may follow the curve.
        fall += 2 * float(np.log(_sigma_in_y(old) / _sigma_in_y(new)).sum())
    return fall - (2 + SIMPLICITY) * (new.rank - old.rank)


def _sigma_in_y(fit: Fit) -> Vector:
    assert fit.problem.sigma is not None
    return fit.problem.sigma / fit.problem.left_slope(fit.observed, fit.problem.variables)


def _is_usable(fit: Fit) -> bool:
    return is_sound(fit) and not misbehaves(fit)


def _is_settled(fit: Fit) -> bool:
    patterns = Patterns.of(fit)
    return fit.outcome.exact or not (patterns.has_runs or patterns.is_curved)


def _batches(trial: Trial) -> Iterator[list[Cure | None]]:
    fit, model = trial.fit, trial.fit.spec.model
    one_step, two_steps = (_richer(fit, steps) for steps in (1, 2))
    if fit.family.is_straight:
        yield [cures.with_intercept(fit)]
    if not fit.problem.sample.lone_x:
        yield [one_step, two_steps] if fit.problem.sample.predictors else []
        yield [cures.allow_for(fit, name) for name in islice(_spare_numbers(trial), MOST_COLUMNS)]
        return
    if isinstance(model, Peaks):
        count, degree = model.count or 1, model.baseline or 0
        yield [
            cures.switch(fit, replace(model, count=min(count + 1, MOST_PEAKS)), "Add a peak"),
            cures.switch(fit, replace(model, shape="pseudo-voigt"), "Try pseudo-Voigt peaks"),
            cures.switch(fit, replace(model, baseline=min(degree + 1, 5)), "Free the baseline further"),
        ]
        return
    if isinstance(model, Fourier):
        finer = replace(model, harmonics=min(model.harmonics + 1, MOST_PIECES))
        yield [one_step, two_steps, cures.switch(fit, finer, "Add a harmonic")]
        if seasons.are_called_for(fit.problem.sample.lone_x):
            yield [cures.switch(fit, Seasons(trend=min(max(model.trend, 1), 3)), "Try seasons")]
    elif isinstance(model, Seasons):  # Any other model would lose them.
        yield [one_step, two_steps]
        return
    elif one_step and one_step.spec and (new := trial.attempt(one_step.spec)):
        # A parabola that turns just past the data stands in for a curve that levels off.
        yield [] if fit.family.is_straight and strays(new) else [one_step]
    dosed = ("dose-response",) * (subject_of_x(fit) == "dose")
    plain, shapely = (
        [cures.switch(fit, each) for each in shapes.fitting_curves(fit, names)]
        for names in (PLAIN + OF_A_SUBJECT + dosed, SHAPELY)
    )
    yield [*plain]
    yield [*_cycles(trial), *_steps(trial), *shapely, one_step or cures.switch(fit, Polynomial(2)), two_steps]
    most = min(len(trial.rows) // (4 * max(len(fit.groups), 1)), MOST_PIECES)
    for pieces in (3, 6, 12, 24):
        yield [cures.switch(fit, Spline(pieces))] if pieces <= most else []


def _richer(fit: Fit, steps: int) -> Cure | None:
    model = fit.spec.model
    if not (richer := fit.family.richer(model, steps, len(fit.spec.x))):
        return None
    if isinstance(model, Fourier | Seasons):
        return cures.switch(fit, richer, "Let the trend bend more" if model.trend else "Add a trend")
    return cures.switch(fit, richer)


def _cycles(trial: Trial) -> list[Cure]:
    fit, model = trial.fit, trial.fit.spec.model
    (x,) = fit.problem.sample.predictors
    yearly = x.year and x.high - x.low >= x.year and not fit.family.is_cyclic
    trend = min(model.degree if isinstance(model, Polynomial) else 1, HIGHEST_DEGREE)
    label = "Add a yearly cycle" if yearly else ""
    found = [cures.switch(fit, Fourier(harmonics=k, trend=trend), label) for k in (1, 2)]
    sums = shapes.with_cycles(line, fit) if (line := _plain(trial, Line())) else []
    return found + [Cure(cures.switch(fit, spec.model).label, spec) for spec in sums]


def _steps(trial: Trial) -> list[Cure]:
    bases = filter(None, (_plain(trial, base) for base in (Polynomial(0), Line())))
    return [cures.switch(trial.fit, model) for base in bases for model in shapes.with_step(base)]


def _plain(trial: Trial, model: Model) -> Fit | None:
    return trial.attempt(replace(trial.fit.request, model=model, constraints=()))


def _spare_numbers(trial: Trial) -> Iterator[str]:
    spec = trial.fit.spec
    taken = {spec.y, *spec.inputs, spec.options.sigma and spec.options.sigma.column}
    return (name for name, cells in trial.columns.items() if name not in taken and cells.dtype.kind in "fiM")
