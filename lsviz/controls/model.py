"""The choice of model, and the few settings of the one that is chosen."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from lsviz.analysis.sentences.subjects import subject_of_x
from lsviz.charts.html.markup import tag
from lsviz.charts.html.thumbnails import thumbnail
from lsviz.controls import peaks, seasons, sliders, terms
from lsviz.controls.parts import Box, Card, Choice, Gallery, Group, Kinds, Part, Switch, Text, typed, words
from lsviz.documents.commands.remodelling import Adjust, Remodel, spans_decades
from lsviz.documents.study import Study
from lsviz.formulas.mistakes import FormulaError
from lsviz.formulas.parse import quote
from lsviz.formulas.printing import show as printed
from lsviz.models.curves import CURVES
from lsviz.models.families import family_of
from lsviz.models.peaks import PROPOSED
from lsviz.models.typed import first_formula
from lsviz.spec import Bumps, Curve, Formula, Fourier, Line, Model, Peaks, Polynomial, Seasons, Spline, Terms

_BASES = {
    "Powers of x": "powers",
    "Legendre": "legendre",
    "Chebyshev": "chebyshev",
    "Orthogonal on the data": "data",
}
_TRENDS = ("None", "A line", "A quadratic", "A cubic", "Degree 4", "Degree 5")
_SMOOTH: dict[str, Model] = {
    "Cubic spline": Spline(),
    "Quadratic spline": Spline(degree=2),
    "Straight pieces": Spline(degree=1),
    "Gaussian bumps": Bumps(),
}


def parts(study: Study, with_sliders: bool = True) -> list[Part]:
    model = study.document.spec.model
    settings = (sliders.model_size(study) if with_sliders else []) + _SETTINGS[type(model)](study, model)
    if isinstance(model, Fourier | Seasons):
        settings = seasons.made_of(study, model) + settings
    if len(study.axes) > 1 and hasattr(model, "products"):
        settings.append(_tick("Products of the x columns too", model, "products"))
    offered = {family_of(each).label: Remodel(each, recall=True) for each in _first_models(study)}
    return [Kinds("Model", family_of(model).label, dict(offered)), Group(settings)]


def _first_models(study: Study) -> tuple[Model, ...]:
    formula = first_formula(study.spec, study.axes, tuple(study.columns))
    return Line(), Polynomial(), _first_curve(study), Fourier(), Spline(), terms.first(study), formula


def _first_curve(study: Study) -> Model:
    subject = subject_of_x(study.fit) if study.fit and len(study.spec.x) == 1 else None
    if subject == "spectrum":
        return PROPOSED
    if subject == "dose" and spans_decades(study):
        return Curve("dose-response")
    return Curve("exponential decay" if _falls(study) else "exponential growth")


def _falls(study: Study) -> bool:
    fit = study.fit
    if fit is None or not study.axes:
        return False
    x = study.columns[study.axes[0]][fit.rows]
    return bool(fit.fitted[x.argmax()] < fit.fitted[x.argmin()])


def _tick(label: str, model: Model, name: str) -> Switch:
    return Switch(label, Adjust(type(model).__name__, name), getattr(model, name), look="tick")


def _line(study: Study, model: Line) -> list[Part]:
    return [_tick("With an intercept", model, "intercept")]


def _polynomial(study: Study, model: Polynomial) -> list[Part]:
    return [Choice("Built from", Adjust("Polynomial", "basis"), model.basis, list(_BASES.items()))]


def _fourier(study: Study, model: Fourier) -> list[Part]:
    dates = study.fit.dates if study.fit else {}
    unit = next((scale.unit for scale in dates.values()), study.document.table.units.get(study.spec.x[0], ""))
    label, usual = (
        f"Repeats every{f' ({unit})' if unit else ''}",
        "A year" if dates else "Found from the data",
    )
    trends = [(trend, degree) for degree, trend in enumerate(_TRENDS)]
    return [
        Box(label, Adjust("Fourier", "period"), typed(model.period), usual),
        Choice("On top of a trend", Adjust("Fourier", "trend"), model.trend, trends),
    ]


def _smooth(study: Study, model: Spline | Bumps) -> list[Part]:
    plain = Bumps() if isinstance(model, Bumps) else Spline(degree=model.degree)
    return [Choice("Made of", Remodel(Spline()), plain, list(_SMOOTH.items()))]


@cache
def _curves() -> list[Card]:
    cards = {
        name: Card(each.title, thumbnail([each.sketch()]), Remodel(Curve(name)))
        for name, each in CURVES.items()
    }
    x = np.linspace(0, 1, 120)
    y = np.array([0.5, 1, 0.6, 0.35]) @ (1 / (1 + ((x - np.c_[[0.15, 0.42, 0.55, 0.85]]) / 0.03) ** 2))
    listed = list(cards.values())
    listed.insert(list(cards).index("gaussian"), Card("Peaks", thumbnail([(x, y)]), Remodel(PROPOSED)))
    return listed


def _peaks(study: Study, model: Peaks) -> list[Part]:
    return [Gallery("Peaks", _curves()), *peaks.settings(study, model)]


def _curve(study: Study, model: Curve) -> list[Part]:
    if (curve := CURVES.get(model.name)) is None:
        return [Gallery("Choose a curve", _curves())]
    meanings = (tag("li", tag("b", name), f": {meaning}") for name, meaning in curve.meanings.items())
    about = tag(
        "div", tag("p", f"y = {curve.formula}"), tag("ul", *meanings), class_="lsviz-quiet lsviz-meanings"
    )
    return [Gallery(curve.title, _curves()), Text(about)]


def _formula(study: Study, model: Formula) -> list[Part]:
    box = Box("Formula", Adjust("Formula", "text"), model.text, "y = A e^(-kx) + c", "unlabelled")
    if fit := study.fit:
        left, right = (printed(side, "display") for side in (fit.model.left, fit.model.working))
        sources = f"From the table: {', '.join(fit.spec.x)}. Fitted: {', '.join(fit.model.names)}."
        return [box, words(f"Read as {left} = {right}"), words(sources)]
    hint = f"Use x, y or a column's name, such as {quote(study.spec.x[0])}. Other letters are fitted."
    return [box, *mistake(study), words(hint)]


def mistake(study: Study) -> list[Part]:
    """The formula at fault, with the place marked."""
    if not isinstance(error := study.problem, FormulaError):
        return []
    text, at = error.text, error.position
    return [
        Text(
            tag("p", text[:at], tag("mark", text[at : at + 1] or " "), text[at + 1 :], class_="lsviz-pointer")
        )
    ]


def _terms(study: Study, model: Terms) -> list[Part]:
    return terms.parts(study, model) + mistake(study)


_SETTINGS: dict[type, Callable[[Study, Any], list[Part]]] = {
    Line: _line,
    Polynomial: _polynomial,
    Curve: _curve,
    Peaks: _peaks,
    Fourier: _fourier,
    Seasons: seasons.settings,
    Spline: _smooth,
    Bumps: _smooth,
    Terms: _terms,
    Formula: _formula,
}
