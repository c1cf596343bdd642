"""What a fit says, as one sentence in the columns' own names and units. It claims no cause."""

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.statistics import Estimate
from lsviz.analysis.sentences.meaning_curves import may_be_zero, named_curve
from lsviz.analysis.sentences.meaning_peaks import peaks
from lsviz.analysis.sentences.meaning_seasons import seasons
from lsviz.analysis.sentences.phrases import MOST_LISTED, Phrases
from lsviz.analysis.sentences.readings import (
    SAMPLES,
    Reading,
    are_clear,
    curve_at,
    differ,
    is_worse_than_flat,
    links,
    rows_at,
    turning_point,
)
from lsviz.models.bases import INTERCEPT
from lsviz.models.bound import Predictor, indicator, numbered
from lsviz.spec import Curve, Fourier, Peaks, Polynomial, Seasons
from lsviz.wording import listed

MOST_SLOPES = 2
SLIGHT = 0.05  # A turn smaller than this share of the curve's range is not worth a word.
WILD = 0.25  # A swing this far beyond that range, between the points, would belie any sentence.
ONE_TURN = 1.2  # The longest period that is told, in spans of the data.
SUDDEN = 0.9  # The share of its range by which a curve that steps moves at once.
_SEARCHED = ("period", "omega", "centre")
_ANGLES = np.linspace(0, 2 * np.pi, 96, endpoint=False)


@np.errstate(all="ignore")
def meaning(fit: Fit) -> str:
    """Empty where the fit's numbers are not a result."""
    if is_worse_than_flat(fit) or not fit.outcome.solution.converged or not np.isfinite(fit.rss):
        return ""
    say, model = Phrases(fit), fit.spec.model
    readable = not fit.undetermined and not fit.at_limit
    straight = fit.family.is_straight or (
        isinstance(model, Polynomial) and (model.degree, model.basis, model.products) == (1, "powers", False)
    )
    if readable and straight and say.predictors:
        return _slopes(say)
    high, low = float(fit.fitted.max()), float(fit.fitted.min())
    if high - low <= 1e-12 * max(abs(high), abs(low)):
        return f"The fitted {say.y} is {say.number(high, say.y_unit, 4)} throughout."
    if isinstance(model, Seasons):
        return (readable and seasons(say, model)) or _share(say)
    searched = not fit.is_linear and any(name.startswith(_SEARCHED) for name in fit.model.names)
    linked = links(fit, searched)
    if not linked.any():
        x = say.bare(fit.spec.x[0]) if len(fit.spec.x) == 1 else "these columns"
        is_clouded = fit.allowance and links(fit.textbook, searched).any()
        why = f": {_could_come_from(fit, 'pattern')}" if is_clouded else ""
        return f"This model shows no clear link between {say.y} and {x}{_in_any_group(say)}{why}."
    # Part of one turn does not show that anything repeats.
    spans = [x.high - x.low for x in say.predictors]
    readable &= not any(
        (e.value or 0.0) > ONE_TURN * spans[0]
        for e in say.estimates("period")
        if fit.model.cycles or isinstance(model, Curve)
    )
    sentence = None
    if readable and straight:
        sentence = _steps(say)
    elif isinstance(model, Peaks) and not fit.undetermined:
        sentence = peaks(say)
    elif readable and isinstance(model, Curve) and linked.all():
        sentence = named_curve(say, model.name)
    elif readable and isinstance(model, Fourier) and say.has_one_curve and not fit.spec.options.log_y:
        sentence = _cycle(say, model)
    return sentence or (_shape(say) if say.has_one_curve else _share(say))


def _could_come_from(fit: Fit, what: str) -> str:
    """Why a link that the textbook's errors call clear is not."""
    assert fit.allowance
    cause = "slow drift in the misses" if fit.allowance.runs else fit.allowance.words
    return f"the {what} could come from {cause}"


def _in_any_group(say: Phrases) -> str:
    count = len(say.fit.groups)
    return "" if count < 2 else " in either group" if count == 2 else " in any group"


def _slopes(say: Phrases) -> str:
    fit, names = say.fit, say.fit.model.names
    own = names[names[0] == INTERCEPT :]
    slopes = [(x, say.estimates(name)) for x, name in zip(say.predictors, own, strict=False)]
    if len(fit.spec.x) == 1:
        text = _slope(say, *slopes[0])
        return f"{text[0].upper()}{text[1:]}."
    slopes.sort(key=lambda slope: -abs(slope[1][0].t or 0))
    told = slopes[: 1 if fit.groups else MOST_SLOPES]
    others = [say.bare(name) for name in fit.spec.x if name != told[0][0].name]
    held = listed(others) if len(told) == 1 and len(others) < 3 else "the other columns"
    text = f"Allowing for {held}, {'; '.join(_slope(say, *slope) for slope in told)}."
    clear = [
        say.bare(x.name)
        for x, (first, *_) in slopes[len(told) :]
        if first.p is not None and not may_be_zero(first)
    ]
    for name, levels in fit.problem.sample.encoding.levels.items():
        steps = [step for level in levels[1:] for step in say.estimates(indicator(name, level))]
        if INTERCEPT in names and any(step.p is not None and step.p < 0.05 / len(steps) for step in steps):
            clear.append(say.bare(name))
    return f"{text} It also goes with {listed(clear)}." if clear and not fit.groups else text


def _slope(say: Phrases, x: Predictor, estimates: list[Estimate]) -> str:
    step, each = say.step(x)
    logged = say.fit.spec.options.log_y
    if not any(estimate.value for estimate in estimates):
        return f"the fitted {say.y} does not change with {say.bare(x.name)}"
    clear = [estimate for estimate in estimates if not may_be_zero(estimate)]
    values = [estimate.value or 0.0 for estimate in clear] or [0.0]
    sign = 1 if min(values) > 0 else -1 if max(values) < 0 else 0

    def change(slope: float) -> float:
        return (sign or 1) * (100 * float(np.expm1(slope * step)) if logged else slope * step)

    amount = say.amount(clear or estimates, "%" if logged else say.y_unit, change)
    direction = {1: "a rise", -1: "a fall", 0: "a change"}[sign]
    text = f"{each} goes with {direction} in {say.y} of {amount}"
    if not clear:
        unlinked = f"there is no clear link with {say.bare(x.name)}"
        textbook = Phrases(say.fit.textbook).estimates(estimates[0].parameter) if say.fit.allowance else []
        if all(map(may_be_zero, textbook)):
            return f"{unlinked}: {text}" if len(estimates) == 1 else unlinked + _in_any_group(say)
        if len(estimates) > 1:
            return f"{unlinked}{_in_any_group(say)}: {_could_come_from(say.fit, 'slopes')}"
        return f"{text}, but {_could_come_from(say.fit, 'rise' if (estimates[0].value or 0) > 0 else 'fall')}"
    if unclear := [say.group(estimate.group) for estimate in estimates if estimate not in clear]:
        own = f" for {say.group(clear[0].group)}" if len(clear) == 1 else ""
        rest = listed(unclear) if len(unclear) <= MOST_LISTED else f"the other {len(unclear)}"
        return f"{text}{own}, but there is no clear link for {rest}"
    return text


def _steps(say: Phrases) -> str | None:
    """For a line whose only x is text: the mean of each kind."""
    fit = say.fit
    levels = fit.problem.sample.encoding.levels
    if len(levels) > 1:
        return None
    (name,) = levels
    cells = fit.columns[name][fit.rows[[fit.fitted.argmax(), fit.fitted.argmin()]]]
    high, low = say.ends(float(fit.fitted.max()), float(fit.fitted.min()))
    return f"On average, {say.y} is highest for {cells[0]} ({high}) and lowest for {cells[1]} ({low})."


def _cycle(say: Phrases, model: Fourier) -> str:
    fit, x = say.fit, say.predictors[0]
    waves = np.zeros((len(_ANGLES), len(fit.names)))  # The cycle's derivatives by the parameters.
    for k in range(1, model.harmonics + 1):
        for name, function in (("sin", np.sin), ("cos", np.cos)):
            waves[:, fit.names.index(f"{numbered(name, k)}({x.name})")] = function(k * _ANGLES)
    wave = waves @ fit.values
    swing = waves[[wave.argmax()]] - waves[wave.argmin()]
    chances = model.harmonics * (2 * model.harmonics + 1) * (fit.n if fit.model.cycles else 1)
    if fit.model.cycles:
        every = say.every(say.estimates("period"))
    else:
        every = f"every {say.number(model.period, say.x_span_unit)}" if model.period else "every year"
    text = (
        f"The cycle in {say.y} repeats {every}, and spans about {say.number(float(np.ptp(wave)), say.y_unit)}"
    )
    if not are_clear(fit, swing @ fit.values, swing, chances)[0]:
        text = f"There is no clear cycle in {say.y}"
    if not model.trend:
        return f"{text}."
    start, end = np.array([x.low, x.high]) - (x.centre if fit.model.cycles else 0.0)
    powers, trend = np.arange(1, model.trend + 1), np.zeros((1, len(fit.names)))
    trend[0, powers] = (end**powers - start**powers) / (end - start)
    slope = trend @ fit.values
    if not are_clear(fit, slope, trend)[0]:
        return f"{text}, with no clear rise or fall overall."
    step, each = say.step(x)
    rise = say.number(abs(slope[0]) * step, say.y_unit)
    return f"{text}; beneath it, {each} goes with an average {'rise' if slope[0] > 0 else 'fall'} of {rise}."


def _share(say: Phrases) -> str:
    fit = say.fit
    if fit.r_squared is None or fit.r_squared < 0:
        return ""
    percent = 100 if fit.outcome.exact else min(round(100 * fit.r_squared), 99)
    return f"The model accounts for {percent}% of the variation in {say.y}."


def _shape(say: Phrases) -> str:
    """For any one curve at all: where it goes. A turn counts only if it clearly passes both ends."""
    fit, x = say.fit, say.predictors[0]
    # The highest and lowest points join in, since a peak may be narrower than the samples' spacing.
    along = np.union1d(
        np.linspace(x.low, x.high, SAMPLES), x.values[[fit.fitted.argmax(), fit.fitted.argmin()]]
    )
    along = along[np.diff(along, prepend=-np.inf) > 1e-9 * (x.high - x.low)]
    curve = curve_at(fit, along)
    seen = min(fit.fitted.min(), fit.observed.min()), max(fit.fitted.max(), fit.observed.max())
    if not (np.abs(curve - sum(seen) / 2) <= (0.5 + WILD) * (seen[1] - seen[0])).all():
        return ""
    top, bottom, size = int(curve.argmax()), int(curve.argmin()), float(np.ptp(curve))
    path = [0, top, -1, bottom, 0, -1]
    clear = differ(fit, rows_at(fit, along[path])) & (np.abs(np.diff(curve[path])) > SLIGHT * size)
    peaks, dips, moves = clear[:2].all(), clear[2:4].all(), clear[4]
    if peaks != dips:
        place, height = turning_point(fit, along, top if peaks else bottom, 1 if peaks else -1)
        turns = "peaks at" if peaks else "is lowest,"
        return f"The fitted {say.y} {turns} about {say.height(height, size)}, near {say.place(place)}."
    if peaks or not moves:
        lowest, highest = say.ends(float(curve[bottom]), float(curve[top]))
        return f"Across the data, the fitted {say.y} moves between about {lowest} and {highest}."
    start, end = say.ends(float(curve[0]), float(curve[-1]))
    if (steps := np.abs(np.diff(curve))).max() > SUDDEN * size and (0 < steps.argmax() < len(steps) - 1):
        jump = Reading(float(along[steps.argmax() :][:2].mean()), np.nan, np.nan)
        return f"The fitted {say.y} steps from about {start} to {end}, near {say.place(jump)}."
    goes = "rises" if curve[-1] > curve[0] else "falls"
    return f"Across the data, the fitted {say.y} {goes} from about {start} to {end}."
