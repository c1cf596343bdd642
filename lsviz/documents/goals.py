"""The question under Best x, read from the document and worked out for each curve."""

from dataclasses import dataclass

from lsviz.analysis.decisions.objective import Objective
from lsviz.analysis.decisions.optimum import Optimum, optimum
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.memory import remembered
from lsviz.analysis.results.prediction import axes, categories
from lsviz.documents import topics
from lsviz.documents.mix import as_row, mix
from lsviz.documents.study import Study
from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.parse import parse_definition, quote
from lsviz.formulas.tree import Column, Expr

GREATEST, LEAST, OFF = "greatest", "least", "off"
FITTED = "fitted"
ALL = " all "  # Not a column's name, which is read without the spaces around it.
MOST_VARIED = 30


@dataclass(frozen=True)
class Goal:
    way: str  # GREATEST or LEAST.
    name: str
    expr: Expr  # With y's name for the fitted value.
    varied: tuple[str, ...]
    held: tuple[tuple[str, float | str], ...]
    by: str | None  # The column whose values each have a curve, and an answer.

    @property
    def is_curve(self) -> bool:
        return isinstance(self.expr, Column)


def way(study: Study, fit: Fit) -> str:
    """Typing an expression is enough to ask."""
    chosen = topics.typed(study.document, topics.goal(fit.spec))
    return chosen if chosen in (GREATEST, LEAST, OFF) else GREATEST if typed(study, fit).strip() else OFF


def is_asked(study: Study, fit: Fit) -> bool:
    return bool(axes(fit)) and way(study, fit) != OFF


def typed(study: Study, fit: Fit) -> str:
    return topics.typed(study.document, topics.objective(fit.spec))


def fitted_word(fit: Fit) -> str:
    return quote(fit.spec.y) if FITTED in fit.spec.x else FITTED


def split_by(fit: Fit) -> str | None:
    return fit.spec.group or next(iter(categories(fit)), None)


def varied(study: Study, fit: Fit) -> tuple[str, ...]:
    """As chosen. Or else the one x that the expression names, as price in price*fitted, or all of them."""
    chosen = topics.typed(study.document, topics.varied(fit.spec))
    if chosen in axes(fit):
        return (chosen,)
    try:
        named = [name for name in algebra.columns(_read(study, fit)[1]) if name != fit.spec.y]
    except LsvizError:
        named = []
    return (named[0],) if len(named) == 1 and chosen != ALL else axes(fit)


def goal(study: Study, fit: Fit) -> Goal:
    free, by = varied(study, fit), split_by(fit)
    if len(free) > MOST_VARIED:
        raise LsvizError(f"At most {MOST_VARIED} columns can be varied together. Choose one under Vary.")
    held = tuple(pair for pair in mix(study, fit).items() if pair[0] not in (*free, by))
    return Goal(way(study, fit), *_read(study, fit), free, held, by)


def optima(fit: Fit, wanted: Goal) -> dict[str, Optimum]:
    """By the label of each curve. The chart and the table share one search."""
    labels = categories(fit)[wanted.by] if wanted.by else ("",)
    return remembered(
        fit, "optima", wanted, lambda: {label: optimum(_objective(fit, wanted, label)) for label in labels}
    )


def _objective(fit: Fit, wanted: Goal, label: str) -> Objective:
    values = {**dict.fromkeys(wanted.varied, 0.0), **dict(wanted.held)}
    inputs = fit.inputs(as_row(fit, values | ({wanted.by: label} if wanted.by else {})))
    held = {name: float(own[0]) for name, own in inputs.items() if name not in wanted.varied}
    sign = 1 if wanted.way == GREATEST else -1
    return Objective(fit, wanted.expr, sign, wanted.varied, held, label if fit.spec.group else None)


def _read(study: Study, fit: Fit) -> tuple[str, Expr]:
    spec, text = fit.spec, typed(study, fit).strip()
    if not text:
        return spec.y, Column(spec.y)
    name, expr = parse_definition(text, dict.fromkeys([FITTED, *spec.x, spec.y]), spec.aliases)
    if FITTED not in spec.x:
        expr = algebra.substitute(expr, {Column(FITTED): Column(spec.y)})
    used = algebra.columns(expr)
    for each in used:
        if each in fit.dates or each in categories(fit):
            kind = "dates" if each in fit.dates else "text"
            raise LsvizError(f"“{each}” holds {kind}, so it cannot be in the expression. Take it out.")
    if spec.y not in used:
        raise LsvizError(f"The expression does not use the curve. Write {fitted_word(fit)} for its value.")
    return spec.y if isinstance(expr, Column) else name, expr
