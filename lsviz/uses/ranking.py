"""What matters: each x ranked by the change that it makes in y, and any sign that flips, explained."""

import math

from lsviz.analysis.decisions.drivers import Driver, drivers
from lsviz.analysis.decisions.flips import Flip, flips
from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.memory import once_for_a_fit
from lsviz.charts.stage import Stage
from lsviz.documents import topics
from lsviz.formulas.numbers import UNDEFINED, significant
from lsviz.uses.answer import Answer, Cell, Remark, Use, heading, rounded, spoken, warnings
from lsviz.wording import listed, with_unit

NO, YES = "no", "yes"
_MOST_FLIPS = 3
_HOW = (
    "Each column is moved while the others stay as they are: a number across the middle 80% of its values, "
    "and text between its two most different values. A fit shows what goes together, not what causes what."
)


def is_kept(stage: Stage, fit: Fit) -> bool:
    """Past two x no one chart shows the fit, so the ranking goes with it unless it is turned down."""
    return topics.typed(stage.study.document, topics.RANKED, YES if len(fit.spec.x) > 2 else NO) == YES


def _work_out(_: Stage, fit: DiagnosedFit) -> list[Answer]:
    return [_answer(fit)]


@once_for_a_fit  # A page is drawn many times for one.
def _answer(fit: DiagnosedFit) -> Answer:
    found = drivers(fit)
    flipped = flips(fit, found)
    turned = {flip.driver.name for flip in flipped}
    change = f"change in {heading(fit, fit.spec.y)}"
    shown = [["column", "going from", change, "95% interval", "note"]]
    full: list[list[Cell]] = [["column", "from", "to", change, "low", "high", "note"]]
    for each in found:
        name, note = heading(fit, each.name), _note(each, each.name in turned)
        value, interval = (UNDEFINED,) * 2 if math.isnan(each.change) else rounded(each.change, each.ends)
        sign = "+" * (each.change > 0 and bool(value.strip("0.")))
        shown.append([name, " to ".join(_move(fit, each)), sign + value, interval, note])
        move = _move(fit, each) if each.name in fit.dates else (each.start, each.end)
        full.append([name, *move, each.change, *each.ends, note])
    remarks = [Remark(_explained(fit, flip), "plain") for flip in flipped[:_MOST_FLIPS]]
    remarks += [
        Remark(f"The sign of {flip.driver.name} flips because of {listed(flip.causes)}.", "plain")
        for flip in flipped[_MOST_FLIPS:]
    ]
    remarks += [Remark(_HOW), *warnings(fit, False)]
    return Answer("What matters", shown, full, remarks, _lead(fit, found))


def _lead(fit: Fit, found: list[Driver]) -> str:
    first, second = found[:2]
    if not any(each.is_clear and abs(each.change) > 0 for each in found):
        return "No one column makes a clear difference."
    if any(math.isnan(each.change) and each.start != each.end for each in found):
        return ""
    most = f"{spoken(fit, first.name)} matters most"
    if abs(first.change) - abs(second.change) < math.hypot(first.reach, second.reach):
        return f"{most}, but {spoken(fit, second.name)} is too close for the order to be sure."
    return f"{most}."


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
    driver, unit = flip.driver, fit.units.get(fit.spec.y, "")
    x, y, cause, *lesser = (spoken(fit, name) for name in (driver.name, fit.spec.y, *flip.causes))
    seems, really = ("higher", "lower") if flip.alone > 0 else ("lower", "higher")

    def more(name: str, rises: bool) -> str:
        return ("earlier", "later")[rises] if name in fit.dates else ("lower", "higher")[rises]

    start, end = _move(fit, driver)
    alone = with_unit(significant(abs(flip.alone), 3), unit)
    allowed = with_unit(rounded(driver.change, driver.ends)[0].removeprefix("−"), unit)  # As in the table.
    where = f"where {x} is {end if isinstance(driver.end, str) else more(driver.name, True)}"
    reason = f"its values that go with {seems} {y} are commoner {where}"
    if flip.rises is not None:
        reason = f"it tends to be {more(flip.causes[0], flip.rises)} {where}, and that goes with {seems} {y}"
    doubt = "" if driver.is_clear else ", though that could be chance"
    rest = f" A smaller part comes from {listed(lesser)}." if lesser else ""
    return (
        f"Looking at {x} alone, {y} is {alone} {seems} at {end} than at {start}. "
        f"Between rows that are otherwise alike, it is {allowed} {really}{doubt}. "
        f"The reason is {cause}: {reason}.{rest}"
    )


USE = Use("What matters", _work_out, is_kept, lambda _, fit: len(fit.spec.x) > 1)
