"""What a trend and its seasons say: the highest season, the lowest, and the trend beneath them."""

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.sentences.phrases import Phrases
from lsviz.analysis.sentences.readings import are_clear
from lsviz.arrays import Matrix
from lsviz.formulas.evaluate import gradient
from lsviz.formulas.numbers import significant
from lsviz.models.season import Season
from lsviz.models.seasons import figures
from lsviz.spec import Seasons

MOST_GROUPS = 3


def seasons(say: Phrases, model: Seasons) -> str:
    fit = say.fit
    if len(fit.groups) > MOST_GROUPS:
        shared = "; ".join(_departures(say, season, *fit.groups) for season in fit.model.seasons)
        return f"On average over the {len(fit.groups)} groups, {shared}."
    if fit.groups:
        told = (
            f"For {say.group(group)}, {_departures(say, fit.model.seasons[-1], group)}."
            for group in fit.groups
        )
        return " ".join(told)
    text = "; ".join(_departures(say, season, None) for season in fit.model.seasons)
    return f"{text[0].upper()}{text[1:]}.{_trend(say, model)}"


def _departures(say: Phrases, season: Season, *groups: str | None) -> str:
    fit = say.fit
    named = dict(zip(fit.names, fit.values, strict=True))
    own = (
        fit.problem.groups.within(figure, group) for group in groups for figure in figures(season).values()
    )
    found = zip(*(gradient(each, {}, named, fit.names) for each in own), strict=True)
    values, slopes = (np.mean(np.split(np.array(each), len(groups)), axis=0) for each in found)
    top, bottom, count = int(values.argmax()), int(values.argmin()), len(values)
    swing = slopes[[top]] - slopes[bottom]
    if not _is_clear(fit, swing, count * (count - 1) / 2):
        return f"no {season.part} is clearly above or below the trend in {say.y}"
    high, low = (f"{season.names[k]} is {_size(say, float(values[k]))}" for k in (top, bottom))
    return f"{high} above the trend, and {low} below it"


def _trend(say: Phrases, model: Seasons) -> str:
    if not model.trend:
        return ""
    fit = say.fit
    place, x = next((k, x) for k, x in enumerate(say.predictors) if x.name == fit.model.seasons[0].column)
    powers, slope = np.arange(1, model.trend + 1), np.zeros((1, len(fit.names)))
    place *= fit.is_linear
    slope[0, place + powers] = (x.high**powers - x.low**powers) / (x.high - x.low)
    rise = float(slope[0] @ fit.values)
    middle = 1.0 if fit.is_linear else fit.values[0] + rise * (x.low + x.high) / 2
    if not _is_clear(fit, slope * (x.high - x.low) / middle):
        return " The trend has no clear rise or fall."
    year = x.year or 1.0
    step, period = (year, "year") if x.high - x.low >= 0.9 * year else (year * 7 / 365.25, "week")
    if fit.is_linear:
        size, is_average = _size(say, rise * step), model.trend > 1
    elif is_average := len(fit.spec.x) > 1:  # The other x scale the line, so it has no one amount.
        size = f"{significant(100 * abs(rise) * step / middle, 2)}%"
    else:
        size = say.number(abs(rise) * step, say.y_unit)
    goes = "rises" if rise > 0 else "falls"
    return f" The trend in {say.y} {goes} by {size} a {period}{' on average' * is_average}."


def _is_clear(fit: Fit, slopes: Matrix, chances: float = 1) -> bool:
    """For a change in height with these derivatives. An exact fit has no errors, but it has rounding."""
    change = slopes @ fit.values
    return bool(
        abs(change[0]) > 1e-9 * np.ptp(fit.problem.target) and are_clear(fit, change, slopes, chances)[0]
    )


def _size(say: Phrases, change: float) -> str:
    if say.fit.model.inverse is None:
        return say.number(abs(change), say.y_unit)
    percent = abs(100 * float(np.expm1(change)))
    return f"{significant(percent, 2 if percent < 99.5 else 3)}%"
