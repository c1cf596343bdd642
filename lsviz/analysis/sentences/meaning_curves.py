"""The sentence for each named curve."""

import re

from lsviz.analysis.results.statistics import Estimate
from lsviz.analysis.sentences.phrases import Phrases, at_rest, awaits_intervals

_PEAK = (
    "{y} peaks where {x} is {centre:place}, "
    "and the peak's width at half height is {full width at half height:x}."
)
_TWO_PEAKS = "{y} peaks where {x} is {centre1:place} and {centre2:place}."
_THREE_PEAKS = "{y} peaks where {x} is {centre1:place}, {centre2:place} and {centre3:place}."

# {name:kind} is a parameter or derived quantity, and its kind says how it is written and in which unit.
SENTENCES = {
    "exponential growth": "{y} doubles {doubling time:every}.",
    "exponential decay": "{y} halves {half-life:every}.",
    "exponential approach": (
        "{y} levels off at {limit:y}, and the gap to that level halves {half-life:every}."
    ),
    "two exponentials": (
        "{y} has a fast part with a half-life of {fast half-life:x}, "
        "and a slow part with one of {slow half-life:x}."
    ),
    "power": "Doubling {x} goes with {y} multiplied by {factor when x doubles:factor}.",
    "logarithm": "Doubling {x} goes with a change in {y} of {rise when x doubles:y}.",
    "logistic": (
        "{y} follows an S-curve whose plateau is {capacity:y}, "
        "and is at half of that where {x} is {midpoint:place}."
    ),
    "gompertz": (
        "{y} follows an S-curve whose plateau is {capacity:y}, "
        "and is steepest where {x} is {inflection:place}."
    ),
    "michaelis-menten": "{y} levels off at {Vmax:y}, and is at half of that where {x} is {Km:place}.",
    "hill": "{y} has a plateau of {plateau:y}, and is at half of that where {x} is {EC50:place}.",
    "dose-response": "{y} is halfway between its two levels where {x} is {EC50:place}.",
    "five-parameter logistic": "{y} is halfway between its two levels where {x} is {EC50:place}.",
    "gaussian": _PEAK,
    "lorentzian": _PEAK,
    "two gaussians": _TWO_PEAKS,
    "two lorentzians": _TWO_PEAKS,
    "three gaussians": _THREE_PEAKS,
    "three lorentzians": _THREE_PEAKS,
    "sine": "{y} repeats {period:every}, and swings to either side by {amplitude:y}.",
    "damped sine": "{y} swings with a period of {period:x}, and the swing halves {half-life:every}.",
    "arrhenius": (
        "With {x} taken in kelvin, the activation energy in kJ/mol is {activation energy in kJ/mol:number}."
    ),
    "broken line": (
        "The slope of {y} changes from {slope1:number} to {slope2:number} where {x} is {breakpoint:place}."
    ),
    "smooth step": "{y} steps by {jump:y}, and is halfway where {x} is {midpoint:place}.",
}
# What must clearly differ from 0 for a sentence to be true, beside its lengths.
_CLAIMED = re.compile(r"height\d?|amplitude|amount\d|change of slope|jump|exponent|slope")
_LEVELS = ("capacity", "limit", "plateau", "Vmax")
_POSITIVE = ("x", "every", "factor")
_SLOT = re.compile(r"\{([^:}]+)(?::(\w+))?\}")


def may_be_zero(estimate: Estimate) -> bool:
    """One with no interval, as in an exact fit, is taken as it is."""
    low, high = estimate.low, estimate.high
    return (low, high) != (None, None) and (low is None or low <= 0) and (high is None or high >= 0)


def named_curve(say: Phrases, name: str) -> str | None:
    """None where the sentence may not be true of this fit, such as a half-life for something that grows."""
    sentence, x = SENTENCES.get(name), say.predictors[0]
    if sentence is None:
        return None
    kinds = {slot: kind for slot, kind in _SLOT.findall(sentence) if kind}
    found = {slot: say.estimates(slot) for slot in kinds}
    judge = Phrases(at_rest(say.fit)) if awaits_intervals(say.fit) else say
    for slot, kind in kinds.items():
        lows = [estimate.low for estimate in judge.estimates(slot) if estimate.low is not None]
        for lowest in (*lows, *(estimate.value for estimate in found[slot])):
            if lowest is None or (kind in _POSITIVE and not lowest > 0):
                return None
    claimed = (e for e in (*judge.fit.coefficients, *judge.fit.quantities) if _CLAIMED.fullmatch(e.parameter))
    if any(map(may_be_zero, claimed)):
        return None
    heights = [e.value or 0 for e in say.fit.coefficients if e.parameter.startswith("height")]
    if heights and min(heights) < 0:
        if max(heights) > 0:
            return None
        sentence = sentence.replace("peak", "dip").replace("at half height is", "at half depth is")

    def fill(match: re.Match[str]) -> str:
        slot, kind = match.groups()
        if not kind:
            return say.y if slot == "y" else say.bare(x.name)
        if kind == "place":
            return say.places(found[slot])
        if kind == "every":
            return say.every(found[slot])
        return say.amount(found[slot], {"x": say.x_unit, "y": say.y_unit}.get(kind, ""))

    places = (estimate.value or 0.0 for slot in kinds if kinds[slot] == "place" for estimate in found[slot])
    inside = all(x.low <= place <= x.high for place in places)
    if sentence.startswith("{y}") and say.y[0].islower():  # A capital would make another name of t or pH.
        sentence = f"The fitted {sentence}"
    if not inside:
        sentence += " That reaches outside the data."
    elif any(_is_far_off(judge, slot) for slot in _LEVELS if slot in kinds):
        sentence += " The data end before the curve is level, so that height is poorly known."
    return _SLOT.sub(fill, sentence)


def _is_far_off(say: Phrases, level: str) -> bool:
    (found, *others), seen = say.estimates(level), say.fit.fitted
    return not others and found.is_lopsided and not seen.min() <= (found.value or 0) <= seen.max()
