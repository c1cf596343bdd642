"""What matters: each x ranked by the change that it makes in y, and any sign that flips, explained."""

import math
from weakref import WeakKeyDictionary

from lsviz.analysis.decisions.drivers import Driver, drivers
from lsviz.analysis.decisions.flips import Flip, flips
from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.results.fit import Fit
from lsviz.charts.stage import Stage
from lsviz.documents import topics
from lsviz.formulas.numbers import UNDEFINED, significant
from lsviz.uses.answer import Answer, Cell, Remark, Use, heading, rounded, warnings
from lsviz.wording import listed, with_unit

_MOST_FLIPS = 3
_HOW = (
    "Each column is moved while the others stay as they are: a number across the middle 80% of its values, "
    "and text between its two most different values. A fit shows what goes together, not what causes what."
)
_ANSWERS: WeakKeyDictionary[Fit, Answer] = WeakKeyDictionary()  # A page is drawn many times for one fit.


def is_kept(stage: Stage, _: Fit) -> bool:
    return bool(topics.typed(stage.study.document, topics.RANKED))


def _work_out(_: Stage, fit: DiagnosedFit) -> list[Answer]:
    if fit not in _ANSWERS:
        _ANSWERS[fit] = _answer(fit)
    return [_ANSWERS[fit]]


def _answer(fit: DiagnosedFit) -> Answer:
    found = drivers(fit)
    flipped = flips(fit, found)
    turned = {flip.driver.name for flip in flipped}
    change = f"change in {heading(fit, fit.spec.y)}"
    shown = [["column", "going from", change, "95% interval", "note"]]
    full: list[list[Cell]] = [["column", "from", "to", change, "low", "high", "note"]]
    for each in found:
        name, note = heading(fit, each.name), _note(each, each.name in turned)
        ends = each.change - each.reach, each.change + each.reach
        value, interval = (UNDEFINED,) * 2 if math.isnan(each.change) else rounded(each.change, ends)
        shown.append([name, " to ".join(_move(fit, each)), "+" * (each.change > 0) + value, interval, note])
        move = _move(fit, each) if each.name in fit.dates else (each.start, each.end)
        full.append([name, *move, each.change, *ends, note])
    remarks = [Remark(_explained(fit, flip), "plain") for flip in flipped[:_MOST_FLIPS]]
    remarks += [
        Remark(f"The sign of {flip.driver.name} flips because of {listed(flip.causes)}.", "plain")
        for flip in flipped[_MOST_FLIPS:]
    ]
    return Answer("What matters", shown, full, [*remarks, Remark(_HOW), *warnings(fit, False)], _lead(found))


def _lead(found: list[Driver]) -> str:
    first, second = found[:2]
    if not any(each.is_clear and abs(each.change) > 0 for each in found):
        return "No one column makes a clear difference."
    if any(math.isnan(each.change) and each.start != each.end for each in found):
        return ""
    if abs(first.change) - abs(second.change) < math.hypot(first.reach, second.reach):
        return f"{first.name} matters most, but {second.name} is too close for the order to be sure."
    return f"{first.name} matters most."


def _move(fit: Fit, driver: Driver) -> list[str]:
    def written(value: float | str) -> str:
        if isinstance(value, str):
            return value
        return (
            fit.dates[driver.name].written(value) if driver.name in fit.dates else significant(value, digits)
        )

    digits = 4
    if not isinstance(driver.start, str) and not isinstance(driver.end, str) and driver.start < driver.end:
        size = max(abs(driver.start), abs(driver.end)) / (driver.end - driver.start)
        digits = max(digits, min(math.ceil(math.log10(size)) + 2, 15))
    return [written(driver.start), written(driver.end)]


def _note(driver: Driver, is_flipped: bool) -> str:
    if math.isnan(driver.change):
        return "it never varies" if driver.start == driver.end else "cannot be told from the other columns"
    notes = {"could be none": not driver.is_clear, "the curve turns": driver.turns, "sign flips": is_flipped}
    return "; ".join(note for note, applies in notes.items() if applies)


def _explained(fit: Fit, flip: Flip) -> str:
    driver, y, cause = flip.driver, fit.spec.y, flip.causes[0]
    seems, really = ("higher", "lower") if flip.alone > 0 else ("lower", "higher")

    def more(name: str, rises: bool) -> str:
        return ("earlier", "later")[rises] if name in fit.dates else ("lower", "higher")[rises]

    def size(change: float) -> str:
        return with_unit(significant(abs(change), 3), fit.units.get(y, ""))

    start, end = _move(fit, driver)
    where = f"where {driver.name} is {end if isinstance(driver.end, str) else more(driver.name, True)}"
    reason = f"its values that go with {seems} {y} are commoner {where}"
    if flip.rises is not None:
        reason = f"it tends to be {more(cause, flip.rises)} {where}, and that goes with {seems} {y}"
    doubt = "" if driver.is_clear else ", though that could be chance"
    helpers = f" A smaller part comes from {listed(flip.causes[1:])}." if flip.causes[1:] else ""
    return (
        f"Looking at {driver.name} alone, {y} is {size(flip.alone)} {seems} at {end} than at {start}. "
        f"Between rows that are otherwise alike, it is {size(driver.change)} {really}{doubt}. "
        f"The reason is {cause}: {reason}.{helpers}"
    )


USE = Use("What matters", _work_out, is_kept, lambda _, fit: len(fit.spec.x) > 1)
