"""The note on misses that follow the calendar. One busy month makes neither a bend nor a run."""

from dataclasses import replace

import numpy as np

from lsviz.analysis.notes import cures
from lsviz.analysis.notes.note import Note
from lsviz.analysis.notes.patterns import Patterns
from lsviz.analysis.notes.soundness import is_sound
from lsviz.analysis.notes.trials import Trial
from lsviz.analysis.results.fit import Fit
from lsviz.models import seasons
from lsviz.models.season import PARTS
from lsviz.numerics import f_above
from lsviz.spec import Fourier, Polynomial, Seasons

LEVEL = 0.002
LEAST_SHARE = 0.15  # Of the squared misses.


def seasonal(patterns: Patterns, trial: Trial) -> Note | None:
    fit = patterns.fit
    x = next((each for each in patterns.predictors if each.name in fit.dates), None)
    if not x or fit.family.is_cyclic or not seasons.are_called_for(x):
        return None
    possible = seasons.choices(x)
    # A bend that the model lacks would hide the seasons, or in a short series pass for them.
    misses, tested = patterns.straightened, replace(x, values=x.values[patterns.positions])
    for part in possible[: 2 if "weekday" in possible else 1]:
        inside = seasons.indicators(tested, part).T
        rest = misses.with_terms(map(patterns.weighted, inside), len(inside))
        spent = misses.dof - rest.dof
        if min(spent, rest.dof) < 1 or rest.rss > (1 - LEAST_SHARE) * misses.rss:
            continue
        if rest.rss and f_above(spent, rest.dof, (misses.rss / rest.rss - 1) * rest.dof / spent) > LEVEL:
            continue
        trend = min(fit.spec.model.degree, 3) if isinstance(fit.spec.model, Polynomial) else 1
        cure = cures.switch(fit, Seasons(trend=trend), "Add seasons")
        linear = cures.switch(fit, Seasons(trend=trend, growth="percentage"))  # It needs no search.
        new = trial.attempt(linear.spec or fit.request)
        now = trial.attempt(fit.request)
        if not (new and now and is_sound(new) and new.comparable_rss < now.comparable_rss):
            continue
        if part == "month" and patterns.has_runs and _is_one_wave(trial, new, trend):
            return None  # The note on runs offers that.
        highest = inside[np.argmax(inside @ misses.values / inside.sum(axis=1))] == 1
        text = (
            f"The misses repeat every {PARTS[part].cycle}: some {part}s are high each time, and others low."
        )
        return Note("seasons", text, patterns.rows(highest), cure)
    return None


def _is_one_wave(trial: Trial, seasonal: Fit, trend: int) -> bool:
    """Whether a yearly wave does as well, with its fewer parameters."""
    wave = trial.attempt(cures.switch(trial.fit, Fourier(trend=trend)).spec or trial.fit.request)
    if wave is None:
        return False
    allowed = np.exp(2 * (seasonal.rank - wave.rank) / max(seasonal.dof, 1))
    return bool(wave.comparable_rss <= allowed * seasonal.comparable_rss)
