"""The totals side by side: the flat line's, the guess's and the fit's, and what they say of each other."""

import math

from markupsafe import Markup

from lsviz.charts.html.markup import tag
from lsviz.charts.stage import Stage
from lsviz.charts.styles import FIT, GUESS, QUIET, WALK
from lsviz.charts.teaching.canvas import Canvas
from lsviz.documents.asking.results import Topic
from lsviz.documents.teaching.teaching import Teaching
from lsviz.formulas.numbers import significant

_FLAT, _GUESS, _PLAIN, _BEST = "flat line", "your guess", "least squares", "best fit"
_COLOURS = {_FLAT: QUIET, _GUESS: GUESS, _PLAIN: QUIET, _BEST: FIT}
_ROUNDING = 1e-14  # Of the flat line's total.
_ROW = Markup(
    '<tr data-total="%s"><th scope="row">%s</th>'
    '<td><div style="width:%.1f%%;background:%s"></div></td><td>%s</td></tr>'
)


def add(canvas: Canvas) -> None:
    teaching = canvas.teaching
    layers = teaching.layers
    if not (layers.shows_guess or layers.squares or layers.flat or layers.landscape.on):
        return
    totals = _totals(teaching)
    if not totals or (canvas.stage.is_students and totals.keys() == {_GUESS}):  # Their headline has it.
        return
    # Against the flat line even when it is not shown, so that a lone bar shrinks as the guess improves.
    longest = max(filter(math.isfinite, [_flat_total(teaching), *totals.values()]), default=0) or 1
    rows = (
        _ROW % (name, name, 100 * min(1, total / longest), _COLOURS.get(name, WALK), written(total))
        for name, total in totals.items()
    )
    title = tag("caption", teaching.objective.distance.total)
    if totals.keys() != {_BEST} or not _class_has_guessed(canvas.stage):  # Or it heads the class's totals.
        canvas.words.append(tag("table", title, tag("tbody", *rows), class_="lsviz-tally"))
    if verdict := " ".join(filter(None, [_comparison(teaching, totals), _share_removed(teaching, totals)])):
        canvas.say(verdict, "verdict")
    if caveats := _caveats(teaching):
        canvas.words.append(tag("p", " ".join(caveats), class_="lsviz-quiet"))


def _class_has_guessed(stage: Stage) -> bool:
    topic, audience = Topic.of(stage.study.document), None if stage.is_students else stage.audience
    return bool(audience and topic and topic.kind == "guess" and audience.results.answers(topic))


def _totals(teaching: Teaching) -> dict[str, float]:
    layers, objective = teaching.layers, teaching.objective
    totals = {}
    if layers.flat:
        totals[_FLAT] = _flat_total(teaching)
    if layers.shows_guess:
        totals[_GUESS] = teaching.guess_total
        if steps := len(teaching.path) - 1:
            totals[f"step {steps}"] = objective.total(teaching.path[-1])
    if not teaching.hidden:
        if layers.squares and teaching.least_squares and not objective.distance.is_plain:
            totals[_PLAIN] = objective.total(teaching.least_squares.values)
        totals[_BEST] = teaching.best_total
    exact = teaching.fit.outcome.exact
    rounding = max(teaching.best_total, _ROUNDING * _flat_total(teaching)) if exact else 0.0
    return {name: 0.0 if total <= rounding else float(total) for name, total in totals.items()}


def _flat_total(teaching: Teaching) -> float:
    objective = teaching.objective
    return float(objective.summed(objective.flat_misses))


def written(total: float) -> str:
    return "undefined" if math.isnan(total) else significant(total, 5)


def _comparison(teaching: Teaching, totals: dict[str, float]) -> str:
    if not math.isfinite(totals.get(_GUESS, 0)):
        return "Your guess has no finite value at some of the points."
    if _GUESS not in totals or not totals.get(_BEST) or len(teaching.path) > 1:
        return ""
    ratio = totals[_GUESS] / totals[_BEST]
    if abs(ratio - 1) < 5e-4:
        return "Your guess is as good as the best fit."
    if ratio < 1:
        return "Your guess has the smaller total."
    if ratio < 2:
        return f"Your guess's total is {significant(100 * (ratio - 1), 2)}% above the best."
    return f"Your guess's total is {significant(ratio, 2)} times the best."


def _share_removed(teaching: Teaching, totals: dict[str, float]) -> str:
    name = _GUESS if teaching.hidden else _BEST
    if not totals.get(_FLAT) or name not in totals or not teaching.objective.distance.is_plain:
        return ""
    share, subject = 1 - totals[name] / totals[_FLAT], "Your guess" if teaching.hidden else "The fit"
    if not share >= 0:
        return f"{subject} does worse than the flat line."
    return f"{subject} removes {share:.1%} of the flat line's squares." + (
        "" if teaching.hidden else " That share is R²."
    )


def _caveats(teaching: Teaching) -> list[str]:
    """Wherever the total is not simply the area on the screen, or not what the fit minimises."""
    fit = teaching.fit
    options = fit.spec.options
    reasons = {
        "Each residual is divided by its σ before it is counted.": options.sigma,
        "Each residual is weighted by the best curve's height there.": options.weighting != "equal",
        "Residuals are drawn in y, but counted in the function of y that is fitted.": fit.model.inverse,
        fit.loss.caveat: fit.loss.caveat,
        "Ridge also keeps the coefficients small, so it does not make S least.": options.ridge,
    }
    return [reason for reason, applies in reasons.items() if applies]
