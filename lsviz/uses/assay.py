"""A plate's result: each sample's concentration, and how well the curve gives back each standard."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.inverse import MOST_READINGS, Crossing, read_backwards
from lsviz.analysis.results.memory import remembered
from lsviz.cells.plate import WELLS
from lsviz.charts.stage import Stage
from lsviz.documents.plates.plate import CONCENTRATION, NET, Plate
from lsviz.documents.plates.selection import in_words
from lsviz.documents.study import Study
from lsviz.errors import LsvizError
from lsviz.formulas.numbers import UNDEFINED, significant
from lsviz.uses.answer import Answer, Cell, Remark, Use, heading, rounded, warnings
from lsviz.uses.replicates import percent
from lsviz.wording import counted, first_few, listed

# The usual limits for a ligand-binding assay, in percent.
MOST_CV = 20
RECOVERY = (80, 120)

_MOST_NAMED = 5
# A pair's own spread makes its interval some ten times as wide, and a plate has forty pairs to go wrong.
_FALSE_ALARMS = 0.001


@dataclass(frozen=True)
class _Set:
    """The wells of one sample or standard, read off the curve."""

    name: str
    amount: float
    rows: list[int]
    readings: list[float]
    crossings: list[Crossing]  # Of their mean.
    singly: list[list[Crossing]]
    notes: list[str]

    @property
    def mean(self) -> float | None:
        return float(np.mean(self.readings)) if self.readings else None

    def cv(self, near: float) -> float | None:
        """Of the concentrations that the wells give one by one."""
        if len(self.singly) < 2 or not all(self.singly):
            return None
        own = np.array([_nearest(each, near).x for each in self.singly])
        return float(100 * own.std(ddof=1) / own.mean()) if own.mean() > 0 else None


def _is_offered(stage: Stage, fit: DiagnosedFit) -> bool:
    return stage.study.document.plate is not None


def _work_out(stage: Stage, fit: DiagnosedFit) -> list[Answer]:
    study, plate = stage.study, stage.study.document.plate
    assert plate
    if fit.spec.inputs != (CONCENTRATION,):
        raise LsvizError(
            f"To read the samples off the curve, make “{CONCENTRATION}” the only x, with no groups."
        )
    if np.unique(fit.columns[CONCENTRATION][fit.rows]).size < max(
        len(fit.names) - len(fit.spec.constraints), 2
    ):
        raise LsvizError("There are too few standards for this curve. Mark more, or choose a simpler curve.")
    key = plate, study.document.edits
    return remembered(fit, "assay", key, lambda: _answers(study, fit, plate))


def _answers(study: Study, fit: DiagnosedFit, plate: Plate) -> list[Answer]:
    samples, standards = (list(plate.replicates(kind).items()) for kind in ("sample", "standard"))
    sets = list(_sets(study, fit, plate, samples + standards))
    recoveries = _standards(fit, sets[len(samples) :])
    faults = [remark for remark in recoveries.remarks if remark.kind == "problem"]
    return [_samples(study, fit, plate, sets[: len(samples)], faults), recoveries]


def _sets(
    study: Study, fit: DiagnosedFit, plate: Plate, sets: list[tuple[tuple[str, float], list[int]]]
) -> Iterator[_Set]:
    """The whole plate in one search, whose cost is in its steps and hardly in its size."""
    edits, y = study.document.edits, study.columns[fit.spec.y]
    filtered = np.flatnonzero(plate.holding(y.size, "standard") & ~study.shown)  # No filter hides a sample.
    unused = edits.left_out | edits.deleted | {*filtered.tolist()}
    readings = [[float(y[n]) for n in rows if n not in unused and np.isfinite(y[n])] for _, rows in sets]
    if any(len(own) > MOST_READINGS for own in readings):
        raise LsvizError(
            f"A sample or standard can have up to {MOST_READINGS} wells. Mark fewer as the same one."
        )
    asked = [each for own in readings if own for each in (own, *([value] for value in own))]
    found = iter(read_backwards(fit, CONCENTRATION, asked, false_alarms=_FALSE_ALARMS) if asked else ())
    for ((name, amount), rows), own in zip(sets, readings, strict=True):
        notes = [f"{in_words(out)} left out"] if (out := [row for row in rows if row in unused]) else []
        unread = {
            row: plate.note(study.columns, row) for row in rows if row not in unused and np.isnan(y[row])
        }
        for note in dict.fromkeys(unread.values()):
            notes.append(
                f"{note or 'no reading'} in {in_words([row for row in unread if unread[row] == note])}"
            )
        yield _Set(name, amount, rows, own, next(found) if own else [], [next(found) for _ in own], notes)


def _nearest(crossings: list[Crossing], x: float) -> Crossing:
    return min(crossings, key=lambda each: abs(each.x - x))


def _samples(study: Study, fit: DiagnosedFit, plate: Plate, sets: list[_Set], faults: list[Remark]) -> Answer:
    """No number is given outside the standards, where nothing has tested the curve."""
    doses = fit.columns[CONCENTRATION][fit.rows]
    low, high = float(doses[doses > 0].min()), float(doses.max())
    at_low, at_high = fit.curve({CONCENTRATION: np.array([low, high])}).tolist()
    title = heading(fit, CONCENTRATION)
    shown = [["sample", "wells", "dilution", title, "95% interval", "CV", "note"]]
    results = [title, "low", "high", "out of range", "CV (%)", "note"]
    full: list[list[Cell]] = [["sample", "wells", "n", f"mean {fit.spec.y}", "dilution", *results]]
    for each in sets:
        within, times, notes = [x for x in each.crossings if low <= x.x <= high], each.amount, each.notes
        values: list[float | None] = [None, None, None]
        texts, cv, limit = [UNDEFINED, UNDEFINED], None, None
        if len(within) == 1:
            x, start, end = within[0][:3]
            values = [x * times, None if start is None else max(start, 0) * times, end and end * times]
            texts, cv = rounded(x * times, (values[1], values[2])), each.cv(x)
            if cv is None and len(each.readings) > 1:
                notes = ["one well is off the curve", *notes]
            elif within[0].repeats_disagree and not _scattered(cv):
                notes = ["its wells disagree, so the interval is wide", *notes]
        elif within:
            notes = ["the curve gives it more than once", *notes]
        elif each.mean is not None:
            is_above = abs(each.mean - at_high) < abs(each.mean - at_low)
            texts[0] = limit = (
                f"{'>' if is_above else '<'} {significant((high if is_above else low) * times)}"
            )
            notes = [f"{'above' if is_above else 'below'} the standards", *notes]
        note, wells = "; ".join([*_scattered(cv), *notes]), in_words(each.rows)
        shown.append([each.name, wells, f"{times:.6g}", *texts, percent(cv), note])
        finite = (None if value == math.inf else value for value in values)
        full.append([each.name, wells, len(each.readings), each.mean, times, *finite, limit, cv, note])
    if len(shown) == 1:
        return Answer("Samples", remarks=[Remark("No wells are marked as samples yet.", "plain")])
    if all(row[2] == "1" for row in shown[1:]):
        shown = [[*row[:2], *row[3:]] for row in shown]
    remarks = [
        *_doubts(fit, at_high < at_low),
        *faults,
        Remark(
            f"{_blank(study, fit, plate)} Concentrations are of the undiluted samples. "
            "The interval allows for the scatter of the wells and the uncertainty of the curve."
        ),
        *(warnings(fit, beyond=False) if fit.allowance else ()),  # The rest would wait for the fit's notes.
    ]
    return Answer("Samples", shown, full, remarks, _tally(shown[1:]))


def _tally(rows: list[list[str]]) -> str:
    """The table scrolls, so what needs a second look is named above it."""
    noted = first_few(list(dict.fromkeys(row[0] for row in rows if row[-1])), _MOST_NAMED)
    return (
        f"{counted(len(rows), 'sample')}."
        + f" See the note{'s' * (len(noted) > 1)} on {listed(noted)}." * bool(noted)
    )


def _standards(fit: DiagnosedFit, sets: list[_Set]) -> Answer:
    title, (least, most) = heading(fit, CONCENTRATION), RECOVERY
    shown = [[title, "wells", "found", "recovery", "CV", "note"]]
    full: list[list[Cell]] = [
        [title, "wells", "n", f"mean {fit.spec.y}", "found", "recovery (%)", "CV (%)", "note"]
    ]
    poor = []
    for each in sorted(sets, key=lambda each: -each.amount):
        found = recovery = cv = None
        notes, nominal = each.notes, f"{each.amount:.6g}"
        if each.amount and each.crossings:
            found = _nearest(each.crossings, each.amount).x
            recovery, cv = 100 * found / each.amount, each.cv(found)
        if each.amount and each.readings and not least <= (recovery or 0) <= most:
            notes = ["off the curve" if recovery is None else f"outside {least}–{most}%", *notes]
            poor.append(nominal)
        note, wells = "; ".join([*_scattered(cv), *notes]), in_words(each.rows)
        shown.append([nominal, wells, significant(found), percent(recovery, 0), percent(cv), note])
        full.append([each.amount, wells, len(each.readings), each.mean, found, recovery, cv, note])
    which = f"the standard{'s' * (len(poor) > 1)} at {listed(poor)}"
    unsure = f"The curve does not give back {which}, so samples near there are less sure."
    meaning = "Recovery is the concentration that the curve gives for a standard, over its true one."
    return Answer("Standards", shown, full, [*[Remark(unsure, "problem")] * bool(poor), Remark(meaning)])


def _scattered(cv: float | None) -> list[str]:
    return [f"CV over {MOST_CV}%"] * (cv is not None and cv > MOST_CV)


def _doubts(fit: DiagnosedFit, falls: bool) -> Iterator[Remark]:
    if not fit.outcome.solution.converged:
        yield Remark("The search for the curve did not settle. Choose a simpler curve.", "problem")
    if falls:
        yield Remark(
            "The signal falls as the concentration rises, as in a competitive assay. If it should rise, "
            "mark the standards again, dragging from the other end.",
            "problem",
        )


def _blank(study: Study, fit: DiagnosedFit, plate: Plate) -> str:
    edits = study.document.edits
    rows = plate.blanks(study.columns, edits.left_out | edits.deleted)
    made_from = {each.name: each.sources for each in study.document.new_columns()}
    if NET not in made_from.get(fit.spec.y, (fit.spec.y,)):
        return f"The curve is of {fit.spec.y}, and not of the {NET}."
    reference = f"Each well is {plate.signal} less {plate.reference}. " * bool(plate.reference)
    if not rows:
        return f"{reference}No blank is subtracted."
    level = significant(float(plate.readings(study.columns)[rows].mean()))
    wells = ", ".join(WELLS[row] for row in sorted(rows))
    return f"{reference}The {NET} has the blank subtracted: {level}, from {wells}."


USE = Use("Concentrations", _work_out, _is_offered, _is_offered)
