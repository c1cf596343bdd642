"""The models that are text: a formula, a list of terms, or a named curve."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, count, product

import numpy as np
from msgspec.structs import replace

from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.parse import parse_expression, parse_formula, quote
from lsviz.formulas.printing import show
from lsviz.formulas.tree import Column, Expr, Parameter
from lsviz.formulas.vocabulary import Vocabulary
from lsviz.models.bases import INTERCEPT, check_size, distinct_names
from lsviz.models.bound import BoundModel, Levels, Names, PeakSum, Predictor, indicator, numbered
from lsviz.models.curves import CURVES
from lsviz.spec import Curve, Formula, Spec, Terms


@lru_cache(maxsize=128)
def with_terms_columns(spec: Spec, columns: Names) -> Spec:
    named = [name for basis in _bases(spec, columns) for name in algebra.columns(basis)]
    return replace(spec, x=tuple(dict.fromkeys([*spec.x, *named])))


@lru_cache(maxsize=128)
def with_formulas_columns(spec: Spec, columns: Names) -> Spec:
    left, right = sides(spec, columns)
    on_left, on_right = algebra.columns(left), algebra.columns(right)
    y = next((name for name in (spec.y, *on_left) if name in on_left and name not in on_right), on_left[0])
    if y in on_right:
        raise LsvizError(f"“{y}” is on both sides of the formula. Write the right side with other columns.")
    used = [name for name in (*on_right, *on_left) if name != y] or [x for x in spec.x if x != y][:1]
    resolved = replace(spec, y=y, x=tuple(name for name in dict.fromkeys([*spec.x, *used]) if name in used))
    try:
        if sides(resolved, columns) == (left, right):
            return resolved
    except LsvizError:
        pass
    # x2 would mean another column now that x1 is gone, so the columns are spelled out.
    return replace(resolved, model=Formula(f"{show(left, 'text')} = {show(right, 'text')}"))


@lru_cache(maxsize=128)
def sides(spec: Spec, columns: Names) -> tuple[Expr, Expr]:
    assert isinstance(spec.model, Formula)
    equation = parse_formula(spec.model.text, columns, spec.aliases)
    left = equation.left or Column(spec.y)
    if left == Column(""):
        raise LsvizError("The left side must say what to fit. Write y, or a column's name.")
    return left, equation.right


@lru_cache(maxsize=128)
def bind_formula(spec: Spec, columns: Names) -> BoundModel:
    left, right = sides(spec, columns)
    names = algebra.parameters(right)
    if not names:
        raise LsvizError("The formula has nothing to fit. Put a letter where a number is unknown, as in a*x.")
    if len(names) > 1 and not algebra.columns(right):
        column = f"“{spec.x[0]}”" if spec.x else "any column"
        raise LsvizError(f"This formula does not use {column}. Write x for it, as in k*x.")
    return BoundModel(right, names, "", left)


def first_formula(spec: Spec, axes: Names, columns: Names) -> Formula:
    """A line or a plane to start from, in which no name can be taken for a column that is not meant."""
    is_taken = Vocabulary(columns).matches

    def column(name: str, alias: str) -> str:
        return alias if is_taken(alias) in ([], [name]) else quote(name)

    def parameter(*wanted: str) -> str:
        return next(
            name for name in chain(wanted, (f"{wanted[0]}_{k}" for k in count(1))) if not is_taken(name)
        )

    slopes = [
        f"{parameter(f'b{k}', f'k{k}')}*{column(name, f'x{k}')}"
        for k, name in enumerate(spec.x, start=1)
        if name in axes
    ]
    if len(slopes) < 2 and axes in ((), spec.x[:1]):
        slopes = [f"{parameter('b', 'slope')}*{column(spec.x[0], 'x') if spec.x else 'x'}"]
    return Formula(f"{column(spec.y, 'y')} = {parameter('a', 'intercept')} + {' + '.join(slopes)}")


def bind_curve(spec: Spec, columns: Names, predictors: Sequence[Predictor], levels: Levels) -> BoundModel:
    model = spec.model
    assert isinstance(model, Curve)
    if model.name not in CURVES:
        raise LsvizError(f"There is no curve called “{model.name}”. Choose from: {', '.join(CURVES)}.")
    curve = CURVES[model.name]
    if len(predictors) != 1:
        raise LsvizError(f"“{curve.title}” needs exactly one x column. Choose one, or type a formula.")
    bound = curve.bind(predictors[0].name, np.array(predictors[0].ends))
    names = algebra.parameters(bound.expression)
    direction = "both" if model.both_ways else "same"
    peaks = PeakSum(predictors[0].name, *curve.peaks, direction=direction) if curve.peaks[0] > 1 else None
    return BoundModel(
        bound.expression, names, "", constraints=bound.constraints, quantities=bound.quantities, peaks=peaks
    )


@lru_cache(maxsize=128)
def bind_terms(spec: Spec, columns: Names, levels: Levels) -> BoundModel:
    """Σ ψ(α)·φ. A plain α is named after its term. A term with a text column has one for each value."""
    assert isinstance(spec.model, Terms)
    bases = _bases(spec, columns)
    rows: list[tuple[str, Expr, Expr]] = []
    for term, basis in zip(spec.model.terms, bases, strict=True):
        coefficient = parse_expression(term.coefficient, ())
        if len(algebra.parameters(coefficient)) != 1:
            raise LsvizError(f"The coefficient “{term.coefficient}” needs exactly one unknown, as in α².")
        name = algebra.parameters(coefficient)[0]
        for version in _for_each_level(basis, dict(levels), bases):
            label = INTERCEPT if version == algebra.ONE else show(version, "display")
            if name != "α":
                label = name
            elif coefficient != Parameter(name):
                label = numbered(name, len(rows) + 1)
            rows.append((label, coefficient, version))
            check_size(len(rows))
    names = distinct_names([label for label, _, _ in rows])
    parts = [
        algebra.mul(algebra.substitute(psi, {Parameter(algebra.parameters(psi)[0]): Parameter(name)}), phi)
        for name, (_, psi, phi) in zip(names, rows, strict=True)
    ]
    return BoundModel(algebra.add(*parts), names, "")


def _bases(spec: Spec, columns: Names) -> list[Expr]:
    assert isinstance(spec.model, Terms)
    if not spec.model.terms:
        raise LsvizError("This model has no terms. Tick or type at least one.")
    check_size(len(spec.model.terms))  # Before each is parsed.
    bases = [parse_expression(term.basis, columns, spec.aliases) for term in spec.model.terms]
    for term, basis in zip(spec.model.terms, bases, strict=True):
        if unknown := algebra.parameters(basis):
            raise LsvizError(
                f"“{unknown[0]}” in the term “{term.basis}” is not a column. Correct it, "
                "or type the model as a formula if it is a parameter."
            )
    return bases


def _for_each_level(basis: Expr, levels: Mapping[str, Names], bases: list[Expr]) -> list[Expr]:
    text = [name for name in algebra.columns(basis) if name in levels]
    # The first value is left out where the term without the text column already stands for it.
    choices = [levels[name][1 if _without(basis, name) in bases else 0 :] for name in text]
    check_size(math.prod(map(len, choices)))
    return [
        algebra.substitute(
            basis,
            {Column(name): Column(indicator(name, level)) for name, level in zip(text, chosen, strict=True)},
        )
        for chosen in product(*choices)
    ]


def _without(basis: Expr, column: str) -> Expr | None:
    marked = algebra.substitute(basis, {Column(column): Parameter(column)})
    linear = algebra.linear_terms(marked, [column])
    return linear[1][column] if linear else None
