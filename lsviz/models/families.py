"""The kinds of model. Each is one record, which the fit, the cures, the words and the menus all read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as replace_fields
from typing import Any, NamedTuple

from msgspec.structs import replace

from lsviz.formulas.algebra import ZERO, call
from lsviz.formulas.known_units import converted, known_units
from lsviz.formulas.tree import Column
from lsviz.models import bases, peaks, response, seasons, typed
from lsviz.models.bound import BoundModel, Levels, Names, Predictor
from lsviz.models.curves import CURVES
from lsviz.spec import (
    Bumps,
    Curve,
    Formula,
    Fourier,
    Line,
    Model,
    Peaks,
    Polynomial,
    Seasons,
    Spec,
    Spline,
    Term,
    Terms,
)
from lsviz.wording import counted

CONSTANT = Terms((Term("1"),))
HIGHEST_DEGREE = 5  # Past this a spline behaves better.
MOST_PIECES = 50
_DEGREES = ("Flat line", "Straight line", "Quadratic", "Cubic", "Quartic")


class Slider(NamedTuple):
    name: str  # A field of the model's record.
    label: str
    low: float
    high: float
    step: float = 1


@dataclass(frozen=True, eq=False)
class Family:
    label: str  # In the menu.
    title: Callable[[Any, int], str]  # From the model's record, and the number of x columns.
    bind: Callable[[Spec, Names, Sequence[Predictor], Levels], BoundModel]
    sliders: tuple[Slider, ...] = ()
    words: Mapping[str, Model] = field(default_factory=dict)  # As `lsviz.fit` takes them.
    sized_words: Mapping[str, Model] = field(default_factory=dict)  # With a number for the first slider.
    # The next more flexible model, if any, given how many steps to go and the number of x columns.
    richer: Callable[[Any, int, int], Model | None] = lambda *_: None
    plainer: Callable[[Any], Sequence[Model]] = lambda _: ()  # Plainest first.
    with_named_columns: Callable[[Spec, Names], Spec] | None = None  # For a text that names its own.
    is_formula: bool = False  # It takes no text x, and keeps its form and its names when log y is fitted.
    is_straight: bool = False
    is_flexible: bool = False  # It is always linear, and can turn about once for each parameter.
    is_cyclic: bool = False
    settle: Callable[..., Model] | None = None  # Fills in what the record leaves to the data.


def _line_title(model: Line, x_count: int) -> str:
    shape = "Straight line" if x_count == 1 else "Plane" if x_count == 2 else "Linear model"
    return shape if model.intercept else f"{shape} through zero"


def _polynomial_title(model: Polynomial, x_count: int) -> str:
    shape = _DEGREES[model.degree] if model.degree < len(_DEGREES) else f"Polynomial of degree {model.degree}"
    crossed = f"{'Linear model' if model.degree == 1 else shape} with products"
    return crossed if model.products and x_count > 1 else shape


def _cycle_title(model: Fourier, x_count: int) -> str:
    trend = ("Straight trend", "Quadratic trend", "Cubic trend", "Trend")[min(model.trend, 4) - 1]
    shape = f"{trend} and cycle" if model.trend else "Cycle"
    return f"{shape}, {model.harmonics} harmonics" if model.harmonics > 1 else shape


def _raised(model: Model, name: str, steps: int) -> Model | None:
    degree = getattr(model, name) + steps
    return replace(model, **{name: degree}) if degree <= HIGHEST_DEGREE else None


FAMILIES: dict[type, Family] = {
    Line: Family(
        "Line",
        _line_title,
        bases.sum_of(bases.line, lambda _: ""),
        words={"line": Line(), "linear": Line(), "plane": Line(), "proportional": Line(intercept=False)},
        richer=lambda _, steps, x_count: Polynomial(1 + steps, products=x_count > 1),
        is_straight=True,
    ),
    Polynomial: Family(
        "Polynomial",
        _polynomial_title,
        bases.sum_of(
            bases.polynomial, lambda m: "polynomial" if m.basis == "powers" else "orthogonal-polynomial"
        ),
        (Slider("degree", "Degree", 0, 20),),
        {"constant": Polynomial(0)}
        | {word: Polynomial(k) for k, word in enumerate(("quadratic", "cubic", "quartic", "quintic"), 2)},
        {
            "polynomial": Polynomial(2),
            "legendre": Polynomial(3, "legendre"),
            "chebyshev": Polynomial(3, "chebyshev"),
            "orthogonal": Polynomial(3, "data"),
        },
        lambda m, steps, _: _raised(m, "degree", steps),
        lambda m: [replace(m, degree=m.degree // 2)] * (m.degree >= 8),
        is_flexible=True,
    ),
    Curve: Family(
        "Curve",
        lambda m, _: CURVES[m.name].title if m.name in CURVES else m.name,
        typed.bind_curve,
        is_formula=True,
    ),
    Peaks: Family("Curve", peaks.title, peaks.bind, is_formula=True),
    Fourier: Family(
        "Cycle",
        _cycle_title,
        bases.sum_of(bases.fourier, lambda _: "Fourier"),
        (Slider("harmonics", "Harmonics (detail)", 1, 12),),
        sized_words={"fourier": Fourier()},
        richer=lambda m, steps, _: _raised(m, "trend", steps),
        plainer=lambda m: [replace(m, harmonics=k) for k in sorted({1, max(m.harmonics // 2, 1)})],
        is_cyclic=True,
    ),
    Seasons: Family(
        "Cycle",
        seasons.title,
        seasons.bind,
        words={
            "seasons": Seasons(),
            "added seasons": Seasons(combine="added"),
            "multiplied seasons": Seasons(combine="multiplied"),
            "compound seasons": Seasons(combine="multiplied", growth="percentage"),
        },
        richer=lambda m, steps, _: _raised(m, "trend", steps) if m.trend + steps <= 2 else None,
        plainer=lambda _: [Line()],
        is_cyclic=True,
        settle=seasons.settle,
    ),
    Spline: Family(
        "Smooth",
        lambda m, _: f"{'Spline' if m.degree > 1 else 'Line'} in {counted(m.pieces, 'piece')}",
        bases.sum_of(bases.spline, lambda m: "spline" if m.degree > 1 else "piecewise"),
        (Slider("pieces", "Pieces", 1, 30),),
        sized_words={"spline": Spline(), "piecewise": Spline(degree=1)},
        richer=lambda m, *_: replace(m, pieces=min(m.pieces + 2, MOST_PIECES)),
        plainer=lambda m: [replace(m, pieces=m.pieces // 2)] * (m.pieces >= 4),
        is_flexible=True,
    ),
    Bumps: Family(
        "Smooth",
        lambda m, _: f"Sum of {counted(m.count, 'bump')}",
        bases.sum_of(bases.bumps, lambda _: "Gaussian-bump"),
        (Slider("count", "Bumps", 1, 30), Slider("width", "Width", 0.2, 3, 0.1)),
        sized_words={"bumps": Bumps()},
        richer=lambda m, *_: replace(m, count=min(m.count + 2, MOST_PIECES)),
        plainer=lambda m: [replace(m, count=m.count // 2)] * (m.count >= 6),
        is_flexible=True,
    ),
    Terms: Family(
        "Terms",
        lambda m, _: _DEGREES[0] if m == CONSTANT else f"Terms {', '.join(term.basis for term in m.terms)}",
        lambda spec, columns, _, levels: typed.bind_terms(spec, columns, levels),
        with_named_columns=typed.with_terms_columns,
    ),
    Formula: Family(
        "Formula",
        lambda m, _: m.text,
        lambda spec, columns, *_: typed.bind_formula(spec, columns),
        with_named_columns=typed.with_formulas_columns,
        is_formula=True,
    ),
}


def family_of(model: Model) -> Family:
    return FAMILIES[type(model)]


def bind(
    spec: Spec, columns: Names, predictors: Sequence[Predictor], levels: Levels, units: Mapping[str, str]
) -> BoundModel:
    """From a request and its data to a model that can be solved."""
    family, y = family_of(spec.model), Column(spec.y)
    model = family.bind(spec, columns, predictors, levels)
    left = y if model.left == ZERO else model.left
    is_typed = family.is_formula or family.with_named_columns
    if is_typed and (known := known_units((spec.y, *spec.x), units, isinstance(spec.model, Curve))):
        model, left = (
            replace_fields(model, working=converted(model.working, known, left)),
            converted(left, known),
        )
    if spec.options.log_y and left == y:
        left = call("log", y)
        if family.is_formula:
            model = replace_fields(model, working=call("log", model.working), plain=model.working)
    return replace_fields(model, left=left, inverse=None if left == y else response.invert(left, spec.y))
