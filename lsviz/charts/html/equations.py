"""The equation, typeset. Unseen words and brackets make its text read as it looks, aloud or copied."""

from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup, escape

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.sentences.symbols import symbols
from lsviz.analysis.sentences.titles import MEANS, title_on
from lsviz.charts.html.markup import tag
from lsviz.documents.study import Study
from lsviz.documents.table import is_text
from lsviz.formulas.tree import Column, Expr, leaves
from lsviz.formulas.typeset import Medium, typeset
from lsviz.spec import Bumps, Curve, Fourier, Peaks, Polynomial, Seasons, Spline
from lsviz.wording import listed

_MOST_EQUATIONS = 12
_MOST_PLAIN_TERMS = 4
_MOST_STACKED = 2  # Lines. More would take the chart's room.


def _unseen(words: str) -> str:
    return f'<span class="lsviz-said">{words}</span>'


def _text(words: str) -> str:
    return str(escape(words))


LEVEL = Medium(_text, f"<sup>{_unseen(' to the power {1}')}{{0}}{_unseen('{2}')}</sup>")
STACKED = Medium(
    _text,
    LEVEL.raised,
    f'<span class="lsviz-fraction"><span>{_unseen("{1}")}{{0}}{_unseen("{2} over ")}</span>'
    f"<span>{_unseen('{4}')}{{3}}{_unseen('{5}')}</span></span>",
    f'<span class="lsviz-root">{_unseen("√(")}{{0}}{_unseen(")")}</span>',
)


class Equations(NamedTuple):
    lines: list[str]  # In the medium's own markup.
    key: str  # Plain text.


def set_in(medium: Medium, fit: Fit, sides: Mapping[str | None, Expr], left: Expr | None = None) -> Equations:
    """`sides` holds each right side under its label."""
    labels = (leaf.name for side in sides.values() for leaf in leaves(side) if isinstance(leaf, Column))
    names, key = symbols(fit, labels)
    start = typeset(left or Column(fit.spec.y), medium, names)
    lines = [
        f"{medium.escape(f'{label}: ') if label else ''}{start} = {typeset(side, medium, names)}"
        for label, side in sides.items()
    ]
    return Equations(lines, "where " + "; ".join(key) if key else "")


def in_html(fit: Fit, sides: Mapping[str | None, Expr], left: Expr | None = None) -> Equations:
    return set_in(STACKED if len(sides) <= _MOST_STACKED else LEVEL, fit, sides, left)


def paragraphs(equations: Equations, class_: str | None = None) -> list[Markup]:
    return [tag("p", Markup(line), class_=class_) for line in equations.lines]


def heading(study: Study) -> str:
    """What a room reads over the chart. Left to itself, it is spared terms that only a computer can use."""
    chosen, model = study.document.view.heading, study.spec.model
    if chosen != "auto":
        return chosen
    if study.document.view.layers.hide_notes:
        return "equation"
    is_opaque = isinstance(model, Spline | Bumps | Seasons | Peaks) or (
        isinstance(model, Polynomial) and model.basis != "powers"
    )
    lines = len(study.fit.groups) if study.fit else 0
    is_tall = lines > (1 if isinstance(model, Curve) else 2)  # The stack would crowd out the chart.
    is_long = (isinstance(model, Fourier) and model.trend) or (study.fit and is_unreadable(study.fit))
    return "sentence" if is_opaque or is_long or is_tall or not study.axes else "both"


def is_unreadable(fit: Fit) -> bool:
    """Splines, bumps, seasons, peaks and categories give long sums that say less than their table does."""
    has_categories = any(is_text(fit.columns[name]) for name in fit.spec.x)
    is_long = len(fit.model.names) > _MOST_PLAIN_TERMS and fit.outcome.solution.converged
    return is_long and (has_categories or isinstance(fit.spec.model, Spline | Bumps | Seasons | Peaks))


def on_request(fit: Fit) -> Markup:
    """What is fitted, with the equation a click away."""
    spec, (lines, key) = fit.spec, set_in(LEVEL, fit, fit.right_sides)
    names = symbols(fit).names
    y, *x = (names.get(name, name) for name in (spec.y, *spec.x))
    kind = title_on(spec, fit.columns)
    words = f"Mean {y} for each {x[0]}" if kind == MEANS else f"{kind}: {y} against {listed(x)}"
    full = [*paragraphs(Equations(lines, key)), tag("span", key, class_="lsviz-where") if key else None]
    folded = tag("details", tag("summary", "Equation"), *full, class_="lsviz-on-request")
    return tag("div", tag("p", words), folded, class_="lsviz-equations")


def equation(fit: Fit, folded: bool = True, sentence: Markup | None = None) -> Markup:
    equations = in_html(fit, fit.right_sides)
    if not fit.outcome.solution.converged:
        equations.lines.insert(0, "Not a result: the fit did not settle.")
    return headline(equations, folded, sentence)


def headline(equations: Equations, folded: bool = True, sentence: Markup | None = None) -> Markup:
    """Of very many groups' equations, the later ones are a click away: they would fill the screen."""
    parts = paragraphs(equations)
    if folded and len(parts) > _MOST_EQUATIONS:
        shown, others = parts[: _MOST_EQUATIONS // 2], parts[_MOST_EQUATIONS // 2 :]
        parts = [*shown, tag("details", tag("summary", f"{len(others)} more equations"), *others)]
    key = tag("span", equations.key, class_="lsviz-where") if equations.key else None
    plain = tag("div", sentence, class_="lsviz-plainly") if sentence else None
    return tag("div", *parts, key, plain, class_="lsviz-equations")
