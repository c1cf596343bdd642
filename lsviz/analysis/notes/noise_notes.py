"""Notes on the noise: runs, a fan, and uncertainties of the wrong size.

Runs and fans are not tested here. They are the clearest of the findings that automatic errors allow for, so a
note can call the intervals wrong only where the textbook's were asked for.
"""

import dataclasses
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace

from lsviz import numerics
from lsviz.analysis.fitting.fitted_weights import LABELS
from lsviz.analysis.notes.note import Cure, Note
from lsviz.analysis.notes.patterns import CORRELATION, Patterns
from lsviz.analysis.notes.soundness import is_sound
from lsviz.analysis.notes.trials import Trial
from lsviz.analysis.results.findings import CLEAR, Fan, Runs
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.residual_tests import spread_trend
from lsviz.arrays import Mask, Vector
from lsviz.formulas.numbers import significant

SPREAD_RATIO = 1.6  # The smallest worth a note, however certain a large table makes it.
SIZE_LEVEL = 0.001  # For each side.
_AS_GIVEN = " The errors take them as given."


def clear_runs(fit: Fit) -> Runs | None:
    parts = fit.findings.parts if fit.findings else ()
    found = (part.runs for part in parts if part.runs and part.runs.correlation > CORRELATION)
    return next((each for each in found if each.margin * len(parts) < CLEAR), None)


def runs(patterns: Patterns, found: Runs, cure: Cure | None) -> Note:
    order = patterns.order if found.column else np.arange(len(patterns.positions))
    longest = max(np.split(order, np.flatnonzero(np.diff(patterns.misses.values[order] > 0)) + 1), key=len)
    text = "Neighbouring points miss on the same side, so they are not independent."
    text += _if_ignored(patterns.fit, "The errors and intervals are too narrow.")
    return Note("runs", text, patterns.rows(np.sort(longest)), cure)


def fan(patterns: Patterns, trial: Trial) -> Note | None:
    fit = patterns.fit
    parts = fit.findings.parts if fit.findings else ()
    groups = fit.groups if len(parts) > 1 else [None] * len(parts)
    fans = [(part.fan, group) for part, group in zip(parts, groups, strict=True) if part.fan]
    fans = [pair for pair in fans if pair[0].margin * len(parts) < CLEAR and pair[0].ratio > SPREAD_RATIO]
    if not fans:
        return None
    found, group = min(fans, key=lambda pair: pair[0].margin)
    ends = ("low", "high") if found.centre is None else ("near its middle", "far from its middle")
    whose = "The" if group is None else f"In {group}, the"
    text = (
        f"{whose} misses are about {significant(found.ratio, 2)} times as large where "
        f"{found.column or fit.spec.y} is {ends[found.grows]}, so those points are less reliable than "
        "the fit takes them to be."
    )
    text += _if_ignored(fit, "The intervals are too narrow there, and too wide elsewhere.")
    along, inside = _along(patterns, found, group)
    loudest = inside & (along >= np.quantile(along[inside], 2 / 3))
    return Note("fan", text, patterns.rows(loudest), _even_spread(trial, found, group))


def wrong_size(patterns: Patterns) -> Note | None:
    """Judged after any bend is taken out, which would otherwise pass for scatter."""
    fit, options = patterns.fit, patterns.fit.spec.options
    if not (options.sigma and options.absolute_sigma and fit.loss.is_plain):
        return None
    misses = patterns.straightened if patterns.is_curved else patterns.misses
    ratio = math.sqrt(misses.rss / max(misses.dof, 1))
    above = float(numerics.chi2_above(misses.dof, misses.dof * ratio**2))
    if not min(above, 1 - above) < SIZE_LEVEL or not ratio or 1 / SPREAD_RATIO < ratio < SPREAD_RATIO:
        return None
    text = (
        f"The points scatter about {significant(max(ratio, 1 / ratio), 2)} times "
        f"{'more' if ratio > 1 else 'less'} than their uncertainties say. Check that those are standard "
        f"deviations, in the unit of {fit.spec.y}."
        + (_if_ignored(fit, "The errors and intervals are too narrow.") if ratio > 1 else _AS_GIVEN)
    )
    return Note(
        "uncertainties", text, cure=_with(fit, "Take their size from the scatter", absolute_sigma=False)
    )


def _if_ignored(fit: Fit, consequence: str) -> str:
    return f" {consequence}" if fit.spec.options.errors == "textbook" else ""


def _along(patterns: Patterns, found: Fan, group: str | None) -> tuple[Vector, Mask]:
    """What the noise grows with, and the points among which it does."""
    columns = {x.name: x.values[patterns.positions] for x in patterns.predictors}
    inside = np.ones(patterns.fit.n, dtype=bool) if group is None else patterns.fit.problem.members(group)
    return found.along(columns, patterns.curve), np.asarray(inside)[patterns.positions]


def _even_spread(trial: Trial, found: Fan, group: str | None) -> Cure | None:
    """It must close half of the fan and narrow the band. Of the first batch with any, the most even."""
    if (now := trial.attempt(trial.fit.request)) is None:
        return None
    for batch in _batches(trial.fit):
        left = {}
        for cure in batch:
            new = trial.attempt(cure.spec) if cure.spec else None
            if new and is_sound(new) and new.spec.options != now.spec.options:
                rest = _unevenness(Patterns.of(new), found, group)
                if rest < math.log(found.ratio) / 2 and _band_width(new) < _band_width(now):
                    left[cure] = rest
        if left:
            return min(left, key=left.__getitem__)
    return None


def _unevenness(patterns: Patterns, found: Fan, group: str | None) -> float:
    along, inside = _along(patterns, found, group)
    return abs(math.log(spread_trend(patterns.misses.only(np.flatnonzero(inside)), along[inside]).size))


def _band_width(fit: Fit) -> float:
    """Its root mean square at the points, with automatic errors from this fit's own misses."""
    alone = dataclasses.replace(fit.with_errors("auto"), origin=None)
    band = alone.band({name: cells[fit.rows] for name, cells in fit.columns.items()})
    if band.low is None or band.high is None:
        return math.inf
    return float(np.sqrt(np.ma.masked_invalid((band.high - band.low) ** 2).mean()))


def _batches(fit: Fit) -> Iterator[list[Cure]]:
    options, y = fit.spec.options, fit.spec.y
    if options.log_y:
        yield [_with(fit, f"Fit {y} itself", log_y=False)]
    if options.sigma_x or fit.loss.moves_x:
        return
    if options.sigma:
        yield [_with(fit, "Drop the uncertainties", sigma=None)]
    instead = ", not by the uncertainties" if options.sigma else ""
    labels = {name: f"Weight by the fitted value ({label}){instead}" for name, label in LABELS.items()}
    labels["equal"] = "Weight the points equally"
    yield [
        _with(fit, label, weighting=name, sigma=None)
        for name, label in labels.items()
        if name != options.weighting
    ]


def _with(fit: Fit, label: str, **options: Any) -> Cure:
    return Cure(label, replace(fit.request, options=replace(fit.request.options, **options)))
