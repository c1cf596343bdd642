"""What if: the figures of the fit as it was, beside those of the fit as it is now."""

import math
from collections.abc import Iterator

from markupsafe import Markup

from lsviz.analysis.results.equation_terms import as_in_equation
from lsviz.analysis.results.fit import Fit
from lsviz.charts.html.equations import LEVEL, paragraphs, set_in
from lsviz.charts.html.markup import grid, join, tag
from lsviz.charts.stage import Stage, columns_at
from lsviz.charts.views.probe import handle_place, place_of
from lsviz.formulas.numbers import with_change

_MOST_COEFFICIENTS = 4
_MOST_PREDICTIONS = 3
_NOISE = 1e-7  # Two searches that reach one optimum agree to about this share of each value.

_Pair = tuple[str, float | None, float | None]


def what_if(stage: Stage) -> Markup:
    before, now = stage.before, stage.fit
    if before is None or now is None:
        return Markup()
    rows = changes(stage, before, now)
    was = None
    if not (_same_model(before, now) and _same_form(before, now)):
        equations = set_in(LEVEL, before, before.right_sides)
        key = equations.key if before.key != now.key else None
        was = tag("div", "Before:", *paragraphs(equations), key, class_="lsviz-before")
    table = grid(["What if", "before", "now", "change"], rows, "lsviz-change") if rows else None
    document = stage.study.document
    if document.before and document.as_pinned(document.before).fits_like(document):
        was = tag("div", "Now change a point or the model.")
    return join([table, was])


def changes(stage: Stage, before: Fit, now: Fit) -> list[list[str]]:
    """Each figure's name, old value, new value and change. Fits of different y have none in common."""
    if before.spec.y != now.spec.y:
        return []
    pairs = [
        *_predictions(stage, before, now),
        *_coefficients(before, now),
        ("R²", before.r_squared, now.r_squared),
        ("typical miss", before.typical_miss, now.typical_miss),
    ]
    return [[name, *with_change(old, _settled(old, new))] for name, old, new in pairs]


def _same_model(before: Fit, now: Fit) -> bool:
    old, new = before.spec, now.spec
    return (old.model, old.x, old.y, before.names) == (new.model, new.x, new.y, now.names)


def _same_form(before: Fit, now: Fit) -> bool:
    """The origins hold unless the points have moved far, or been filtered."""
    return (before.problem.working, before.key) == (now.problem.working, now.key)


def _coefficients(before: Fit, now: Fit) -> list[_Pair]:
    """Under another model a coefficient means something else, even where it keeps its name."""
    if not _same_model(before, now) or len(now.names) > _MOST_COEFFICIENTS:
        return []
    centres = [[(x.name, x.centre) for x in fit.centred_columns] for fit in (before, now)]
    rows = (as_in_equation(fit)[0] if centres[0] == centres[1] else fit.coefficients for fit in (before, now))
    pairs = list(zip(*rows, strict=True))
    if not _same_form(before, now):  # A slope is the same from any origin.
        units = [[scale.unit for scale in fit.dates.values()] for fit in (before, now)]
        has_slopes = now.family.is_straight and units[0] == units[1]
        pairs = [(old, new) for old, new in pairs if has_slopes and new.parameter in now.model.names[1:]]
    return [(new.name, old.value, new.value) for old, new in pairs]


def _predictions(stage: Stage, before: Fit, now: Fit) -> Iterator[_Pair]:
    axes, probe, curves = stage.study.axes, stage.view.probe, stage.series()
    if probe is None or len(axes) != 1 or len(curves) > _MOST_PREDICTIONS:
        return
    if (before.spec.x, before.spec.group, before.groups) != (now.spec.x, now.spec.group, now.groups):
        return
    for series in curves:
        if any(value not in before.columns[name][before.rows] for name, value in series.fixed.items()):
            continue
        at = columns_at(now, {axes[0]: handle_place(stage, probe)}, series)
        name = ", ".join([f"at {place_of(at[axes[0]])}", *map(str, series.fixed.values())])
        yield name, float(before.curve(at)[0]), float(now.curve(at)[0])


def _settled(old: float | None, new: float | None) -> float | None:
    return (
        old if old is not None and new is not None and abs(new - old) <= _NOISE * abs(old) < math.inf else new
    )
