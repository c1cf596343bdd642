"""Best x: where the curve, or an expression of it, is greatest or least."""

import math
from collections.abc import Iterator

from lsviz.analysis.decisions.optimum import Best, Optimum
from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.prediction import axes, beyond_data
from lsviz.charts.html.readout import interval
from lsviz.charts.stage import Stage
from lsviz.charts.views.best import place
from lsviz.documents import goals
from lsviz.documents.goals import Goal
from lsviz.documents.mix import as_row
from lsviz.documents.table import cell_text
from lsviz.formulas.numbers import UNDEFINED, significant
from lsviz.formulas.parse import plainest
from lsviz.uses.answer import (
    BEYOND,
    MOST_SHOWN,
    Answer,
    Cell,
    Remark,
    Use,
    heading,
    hint,
    rounded,
    spoken,
    warnings,
)
from lsviz.wording import listed, with_unit

_EDGE = "at the edge of the data"
_Row = tuple[list[str], list[Cell]]  # As shown, and in full.


def example(fit: Fit) -> str:
    x, fitted = _likely_price(fit), goals.fitted_word(fit)
    return f"{x}*{fitted}" if x else f"abs({fitted} - 100)"


def _likely_price(fit: Fit) -> str | None:
    """As it is most easily typed."""
    numbers = [name for name in axes(fit) if name not in fit.dates]
    name = min(numbers, key=lambda name: "price" not in name.lower(), default=None)
    return name and plainest(name, spoken(fit, name), [goals.FITTED, *fit.spec.x, fit.spec.y])


def _hint(fit: Fit) -> list[Answer]:
    """Its examples are in the table's own names, so they work as they stand."""
    x, fitted = _likely_price(fit), goals.fitted_word(fit)
    use = f"{example(fit)} is least where the curve meets 100."
    if x:
        use = (
            f"If that is the number sold at a price, type revenue = {x}*{fitted}, "
            f"or for a cost of 4 each, profit = ({x} - 4)*{fitted}."
        )
    return hint(
        f"Find where {spoken(fit, fit.spec.y)} is greatest or least, with an interval.",
        f"Or type an expression, in which {fitted} stands for the curve. {use}",
    )


def _work_out(stage: Stage, fit: DiagnosedFit) -> list[Answer]:
    if not goals.is_asked(stage.study, fit):
        return _hint(fit)
    goal = goals.goal(stage.study, fit)
    optima = goals.optima(fit, goal)
    by = [goal.by] if goal.by else []
    shown = [[*by, "what", "at best", "95% interval", "note"]]
    full: list[list[Cell]] = [[*by, "what", "at best", "low", "high", "note"]]
    beyond = {label: _is_beyond(fit, goal, label, found) for label, found in optima.items()}
    for label, found in optima.items():
        for written, exact in _rows(fit, goal, found, beyond[label]):
            shown.append([label] * len(by) + written)
            full.append([*[label] * len(by), *exact])
    remarks = [*_remarks(fit, goal, optima), *warnings(fit, any(beyond.values()))]
    return [Answer("Best x", shown[: MOST_SHOWN + 1], full, remarks, _lead(fit, goal, optima))]


def _is_beyond(fit: Fit, goal: Goal, label: str, found: Optimum) -> bool:
    """Each varied x is within its own range, but their mix may be unlike any row."""
    if len(fit.spec.x) == 1 or not math.isfinite(found.value + sum(best.x for best in found.best)):
        return False
    at = {name: place(fit, name, best.x) for name, best in zip(goal.varied, found.best, strict=True)}
    values = {**at, **dict(goal.held), **({goal.by: label} if goal.by else {})}
    return bool(beyond_data(fit, as_row(fit, values))[0])


def _rows(fit: Fit, goal: Goal, found: Optimum, is_beyond: bool) -> Iterator[_Row]:
    for name, best in zip(goal.varied, found.best, strict=True):
        note = "makes no difference" if best.is_idle else _EDGE * abs(best.edge)
        if found.rival is not None:
            note = "; ".join(filter(None, [note, f"about as good near {_x(fit, name, found.rival)}"]))
        exact: list[Cell] = [
            None if not math.isfinite(each) else fit.dates[name].written(each) if name in fit.dates else each
            for each in best[:3]
        ]
        yield [heading(fit, name), *_rounded(fit, name, best), note], [heading(fit, name), *exact, note]
    name = heading(fit, goal.name) if goal.is_curve else goal.name
    if not math.isfinite(found.value):
        note = "no value within the data" if math.isnan(found.value) else "it runs off without limit"
        yield [name, UNDEFINED, UNDEFINED, note], [name, None, None, None, note]
        return
    note, ends = BEYOND * is_beyond, (found.low, found.high)
    yield [name, *rounded(found.value, ends), note], [name, found.value, *ends, note]
    if not goal.is_curve:
        name, y, ends = heading(fit, fit.spec.y), found.fitted, found.fitted_ends
        yield [name, *rounded(y, ends), ""], [name, y, *ends, ""]


def _x(fit: Fit, name: str, x: float) -> str:
    return fit.dates[name].written(x) if name in fit.dates else significant(x)


def _rounded(fit: Fit, name: str, best: Best) -> list[str]:
    if math.isnan(best.x):
        return [UNDEFINED, UNDEFINED]
    if name in fit.dates:
        ends = (_x(fit, name, end) if math.isfinite(end) else "" for end in (best.low, best.high))
        return [_x(fit, name, best.x), UNDEFINED if math.isnan(best.low) else interval(*ends)]
    x, ends_written = rounded(best.x, (best.low, best.high))
    return [significant(best.x, 6) if best.edge else x, ends_written]


def _subject(fit: Fit, goal: Goal) -> str:
    return spoken(fit, goal.name) if goal.is_curve else goal.name


def _lead(fit: Fit, goal: Goal, optima: dict[str, Optimum]) -> str:
    def said(name: str, value: str) -> str:
        unit = "" if name in fit.dates else fit.units.get(name, "")
        return f"{spoken(fit, name)} is {with_unit(value, unit)}"

    given = [said(name, cell_text(column, 0)) for name, column in as_row(fit, dict(goal.held)).items()]
    when = f", when {listed(given)}" if 0 < len(given) <= 3 else ", with the other columns held" * bool(given)
    (found, *others), claim = optima.values(), f"{_subject(fit, goal)} is {goal.way}"
    if others or len(goal.varied) > 3 or not math.isfinite(found.value + sum(b.x for b in found.best)):
        return f"Where {claim}{when}:"
    at = [said(name, _rounded(fit, name, b)[0]) for name, b in zip(goal.varied, found.best, strict=True)]
    return f"{'Within the data, ' * any(b.edge for b in found.best)}{claim} where {listed(at)}{when}."


def _remarks(fit: Fit, goal: Goal, optima: dict[str, Optimum]) -> Iterator[Remark]:
    every = [best for found in optima.values() for best in found.best]
    turn = "peak" if goal.way == goals.GREATEST else "dip"
    if fit.family.is_straight and goal.is_curve:
        cure = (
            f"To look for one, choose Polynomial under Model, or type an expression such as {example(fit)}."
        )
        yield Remark(f"A straight model has no {turn}, so its best lies {_EDGE}. {cure}", "plain")
    elif any(best.edge for best in every):
        where = "The best lies" if len(every) == 1 else "Where the best lies"
        joint = ", so" if len(every) == 1 else ","
        yield Remark(
            f"{where} {_EDGE}{joint} it is not a {turn}: a better value may lie further out. "
            "Only data from there can tell.",
            "plain",
        )
    if any(not best.edge and math.inf in (-best.low, best.high) for best in every):
        yield Remark(
            "An interval with an open end reaches the edge of the data, so the best may lie past it."
        )
    if len(goal.held) > 3:
        row = as_row(fit, dict(goal.held))
        yield Remark(f"Held: {'; '.join(f'{name} {cell_text(cells, 0)}' for name, cells in row.items())}.")
    if any(math.isfinite(found.low) for found in optima.values()):
        yield Remark(
            f"The interval of {_subject(fit, goal)} is for its average there. Single values scatter more."
        )


USE = Use(
    "Best x", _work_out, lambda stage, fit: goals.is_asked(stage.study, fit), lambda _, fit: bool(axes(fit))
)
