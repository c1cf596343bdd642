"""Peaks on a polynomial baseline: their shapes, their parameters' names, and the model that they make."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.parse import parse_expression
from lsviz.formulas.tree import Column, Expr, Number, Parameter
from lsviz.models.bound import BoundModel, Levels, Names, PeakSum, Predictor
from lsviz.spec import MOST_PEAKS, Constraint, Model, Peaks, Spec
from lsviz.wording import counted

PROPOSED = Peaks(None, None, None)  # The data choose the number, the shape and the baseline.
BASELINE = ("baseline", "slope", "bend", "bend3", "bend4", "bend5")  # By degree.
FULL_WIDTH, AREA, SHARE = "full width at half height", "area", "percent of the area"
NUMBERED = re.compile(r"(height|centre|width|mix)(\d+)( \[.*\])?", re.DOTALL)
_DIRECTIONS = {"peak": "same", "dip": "down", "peaks and dip": "both"}
_MARGIN = 0.1  # How far past the data a centre may lie, in their spans.


class Shape(NamedTuple):
    """In the texts, # stands for a peak's number."""

    title: str
    formula: str
    width: str  # What that parameter is.
    full_width: str
    area: str
    half_width: float  # At half height, in widths.
    mix: tuple[float, float]  # The least and most of it that is Lorentzian.


SHAPES = {
    "gaussian": Shape(
        "Gaussian",
        "height#*exp(-((x - centre#)/width#)^2/2)",
        "the standard deviation",
        "sqrt(8*log(2))*abs(width#)",
        "sqrt(2*pi)*height#*abs(width#)",
        math.sqrt(2 * math.log(2)),
        (0, 0),
    ),
    "lorentzian": Shape(
        "Lorentzian",
        "height#/(1 + ((x - centre#)/width#)^2)",
        "the half width at half height",
        "2*abs(width#)",
        "pi*height#*abs(width#)",
        1.0,
        (1, 1),
    ),
    "pseudo-voigt": Shape(
        "Pseudo-Voigt",
        "height#*(mix#/(1 + ((x - centre#)/width#)^2) + (1 - mix#)*exp(-log(2)*((x - centre#)/width#)^2))",
        "the half width at half height",
        "2*abs(width#)",
        "height#*abs(width#)*(mix#*pi + (1 - mix#)*sqrt(pi/log(2)))",
        1.0,
        (0, 1),
    ),
}


def is_open(model: Model) -> bool:
    """Whether it is of peaks, with anything left for the data to choose."""
    return isinstance(model, Peaks) and None in (model.count, model.shape, model.baseline)


def settled(model: Peaks, like: Peaks) -> Peaks:
    """With whatever it leaves open as the other has it."""
    names = (name for name in ("count", "shape", "baseline") if getattr(model, name) is None)
    return replace(model, **{name: getattr(like, name) for name in names})


def title(model: Peaks, x_count: int = 1) -> str:
    shape = SHAPES[model.shape].title.replace("Pseudo", "pseudo") + " " if model.shape else ""
    peaks = counted(model.count, f"{shape}peak") if model.count else f"{shape}peaks"
    under = f" on a {'sloping' if model.baseline == 1 else 'curved'} baseline" if model.baseline else ""
    return f"{peaks[0].upper()}{peaks[1:]}{under}"


def from_words(words: str) -> Peaks | None:
    """Such as "peaks", "peaks 5" or "5 lorentzian peaks on a sloping baseline"."""
    shapes = "|".join(name.replace("-", " ") for name in SHAPES)
    found = re.fullmatch(
        rf"(?:(\d{{1,9}}) )?(?:({shapes}) )?(peaks and dip|peak|dip)s?(?: ?(\d{{1,9}}))?"
        r"(?: on a (flat|sloping|curved) baseline)?",
        words,
    )
    if not found or (found[1] and found[4]):
        return None
    number, shape, under = found[1] or found[4], found[2], found[5]
    if number and not 1 <= int(number) <= MOST_PEAKS:
        raise LsvizError(f"For the number of peaks, choose a whole number from 1 to {MOST_PEAKS}.")
    model = Peaks(int(number)) if number else PROPOSED
    named = {"shape": shape.replace(" ", "-")} if shape else {}
    degree = {"baseline": ("flat", "sloping", "curved").index(under)} if under else {}
    return replace(model, **named, **degree, direction=_DIRECTIONS[found[3]])


def unplaced(spec: Spec) -> Spec:
    """For other data, on which the places where peaks were put would mislead."""
    return replace(spec, model=replace(spec.model, starts=())) if isinstance(spec.model, Peaks) else spec


@lru_cache(maxsize=512)
def numbered(text: str, number: int) -> Expr:
    """One of a shape's texts, for one peak. It is in a column called x."""
    return parse_expression(text.replace("#", str(number)), ("x",))


def bind(spec: Spec, columns: Names, predictors: Sequence[Predictor], levels: Levels) -> BoundModel:
    """Whatever is still open stands at its plainest. `fitting.peak_plans` settles it before a fit."""
    model = spec.model
    assert isinstance(model, Peaks)
    if len(predictors) != 1:
        raise LsvizError("Peaks need exactly one x column. Choose one, or type a formula.")
    (x,), count, kind, degree = predictors, model.count or 1, model.shape or "gaussian", model.baseline or 0
    working, quantities = _trees(x.name, x.centred, count, kind, degree)
    names = algebra.parameters(working)
    span, gaps = x.high - x.low, np.diff(np.unique(x.values))
    narrowest = float(np.quantile(gaps, 0.1)) / 2 if gaps.size else 0.0
    limits = {
        "centre": (x.low - _MARGIN * span, x.high + _MARGIN * span),
        "width": (narrowest / SHAPES[kind].half_width, span),
        "mix": (0.0, 1.0),
    }
    parts = ((name, limits.get(name.rstrip("0123456789"))) for name in names)
    rules = [Constraint(name, low=ends[0], high=ends[1]) for name, ends in parts if ends]
    return BoundModel(
        working,
        names,
        "",
        constraints=tuple(rules),
        quantities=quantities,
        peaks=PeakSum(x.name, count, kind, degree, x.centre, model.direction, model.starts),
    )


@lru_cache(maxsize=64)
def _trees(column: str, centred: Expr, count: int, kind: str, degree: int) -> tuple[Expr, dict[str, Expr]]:
    shape, numbers = SHAPES[kind], range(1, count + 1)
    powers = [algebra.ONE, *(algebra.power(centred, Number(float(k))) for k in range(1, degree + 1))]
    baseline = map(algebra.mul, map(Parameter, BASELINE), powers)
    peaks = (algebra.substitute(numbered(shape.formula, k), {Column("x"): Column(column)}) for k in numbers)
    areas = [numbered(shape.area, k) for k in numbers]
    # Sizes, so that a peak and a dip do not cancel.
    total = algebra.add(*(algebra.call("abs", area) for area in areas))
    quantities: dict[str, Expr] = {}
    for k, area in zip(numbers, areas, strict=True):
        quantities |= {f"{FULL_WIDTH} {k}": numbered(shape.full_width, k), f"{AREA} {k}": area}
        if count > 1:
            share = algebra.div(algebra.call("abs", area), total)
            quantities[f"{SHARE} {k}"] = algebra.mul(Number(100.0), share)
    return algebra.add(*baseline, *peaks), quantities
