"""What is wrong with a fit, in words.

Rules of thumb fire on clean data, so each note rests on a test and on an effect large enough to matter.
The deeper finding silences its symptoms: a bend also makes runs, and a widening spread makes outliers.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from lsviz.analysis.notes import cures, noise_notes
from lsviz.analysis.notes.better_models import better_model
from lsviz.analysis.notes.held_values import with_values_freed
from lsviz.analysis.notes.note import Cure, Note
from lsviz.analysis.notes.overfitting import CLEARLY_BETTER, has_run_away, overfit, run_away, tangled
from lsviz.analysis.notes.patterns import LEVEL, Patterns, misses_of
from lsviz.analysis.notes.seasonal import seasonal
from lsviz.analysis.notes.soundness import is_sound
from lsviz.analysis.notes.trials import Trial
from lsviz.analysis.notes.unused_columns import unused_column
from lsviz.analysis.results import residual_tests
from lsviz.analysis.results.fit import Fit
from lsviz.arrays import Rows
from lsviz.wording import listed

MOST_NOTES = 3
MOST_NAMED = 4
MOST_EXCUSED = 50  # Outliers that another model is asked to explain.
UNTRIED = ("unused-column", "overfit", "worse-than-flat", "undetermined")
DECISIVE_LEVERAGE = 0.8
ORDINARY = 0.75  # A miss that is not past this share of the others looks near the curve.
SPENT = 0.98  # In leverage.


@np.errstate(all="ignore")
def diagnose(fit: Fit, solvers: tuple[Note, ...]) -> tuple[Note, ...]:
    """The solver's own notes, and then others, up to three in all."""
    room = max(MOST_NOTES - len(solvers), 0)
    found = islice(filter(None, _notes(fit, solvers)), room)
    # Leaving points out is the last thing to try.
    notes = (*solvers, *sorted(found, key=lambda note: bool(note.cure and note.cure.leave_out)))
    overfitted = any(note.code == "overfit" for note in notes)  # Which says why the fit is exact.
    kept = (note for note in _with_tried_cures(fit, notes) if not (overfitted and note.code == "exact"))
    return tuple(_with_each_cure_once(kept))


@np.errstate(all="ignore")
def plain_findings(fit: Fit) -> list[str]:
    """For a table of many fits: a bend or outliers, in a few words and with no other model tried."""
    if fit.dof < 2 or fit.outcome.exact or not fit.outcome.solution.converged or fit.spec.options.ridge:
        return []
    misses, whole = misses_of(fit), Patterns.of(fit)
    wild = residual_tests.outliers(misses, LEVEL)
    wild = whole.without(wild).outliers(misses, wild)
    if whole.is_curved and whole.without(wild).is_curved:
        return ["The points bend away from the curve."]
    count = len(_visibly_far(fit, wild))
    return [f"{'One point lies' if count == 1 else f'{count:,} points lie'} far from the curve."] * bool(
        count
    )


def _with_each_cure_once(notes: Iterator[Note]) -> Iterator[Note]:
    offered: list[Cure | None] = []
    for note in notes:
        yield replace(note, cure=None) if note.cure in offered else note
        offered.append(note.cure)


def _with_tried_cures(fit: Fit, notes: tuple[Note, ...]) -> Iterator[Note]:
    """For the cures that follow from their findings, and were not chosen by trial."""
    trial = Trial(fit)
    for note in notes:
        if note.cure and note.cure.spec and note.code in UNTRIED:
            cure = with_values_freed(trial, note.cure)
            new = trial.attempt(cure.spec or fit.request)
            helps = new and (is_sound(new) or len(new.undetermined) < len(fit.undetermined))
            note = replace(note, cure=cure if helps else None)
        yield note


def _notes(fit: Fit, solvers: tuple[Note, ...]) -> Iterator[Note | None]:
    if not fit.outcome.solution.converged or fit.spec.options.ridge:
        return
    if has_run_away(fit):
        yield None if solvers else run_away(fit)
        return
    if too_many := overfit(fit):
        yield too_many
        return
    yield tangled(fit)
    found = list(_patterns(fit)) if fit.dof >= 2 and not fit.outcome.exact and np.isfinite(fit.rss) else []
    yield from found
    # Under the wrong shape, the fault is not the point's.
    if not any(note and note.code == "curved" and note.cure for note in found):
        yield _one_point(fit)


def _patterns(fit: Fit) -> Iterator[Note | None]:
    misses = misses_of(fit)
    whole = Patterns.of(fit)
    wild = residual_tests.outliers(misses, LEVEL)
    wild = whole.without(wild).outliers(misses, wild)
    calm, trial = whole.without(wild), Trial(fit, wild[:MOST_EXCUSED])
    if repeating := seasonal(whole, trial):  # Before a column of months' names, which could not forecast.
        yield repeating
        return
    column, runs = unused_column(calm), noise_notes.clear_runs(fit)
    if not column and whole.is_curved and calm.is_curved:
        cure = better_model(trial)
        yield whole.curved(cure)
        if runs and whole.bend.size < 0.5 and whole.has_runs_beside_bend:
            yield noise_notes.runs(whole, runs, cure)
        return
    if not column and len(wild) and (whole.is_curved or whole.has_runs) and (cure := _excuse(trial, wild)):
        yield whole.curved(cure)
        return
    # An outlier at one end tilts the curve, which makes runs.
    drifting = calm.has_runs or bool(runs and not len(_visibly_far(fit, wild)))
    if len(wild) and drifting:
        # Runs make large misses ordinary, so only one that stands far clear of the rest still counts.
        sizes = np.abs(misses.values)
        wild = wild[sizes[wild] > 2 * np.partition(sizes, -2)[-2]]
    if column:
        yield column
    elif drifting and runs and not calm.is_curved:
        yield noise_notes.runs(calm, runs, better_model(trial))
    elif drifting and ((cure := better_model(trial)) or calm.is_curved):
        yield calm.curved(cure)  # Runs that are too few to be a drift, or not in the order of time.
    else:
        yield noise_notes.fan(calm, trial)
    if not column:
        yield noise_notes.wrong_size(calm)
    if len(wild := _visibly_far(fit, wild)):
        yield _outlier(fit, wild)


def _visibly_far(fit: Fit, wild: Rows) -> Rows:
    """Points can fail the test together, by being far from the curve that the others would give."""
    if not 0 < len(wild) < fit.n:
        return wild
    sizes = np.abs(fit.working_residuals)
    others = np.delete(sizes, wild)
    if sizes[wild].min() <= np.quantile(others, ORDINARY):
        wild = wild[sizes[wild] > others.max()]
    return wild


def _excuse(trial: Trial, wild: Rows) -> Cure | None:
    """A model that follows the outliers too, about as closely as this one follows the rest."""
    rows = trial.fit.rows[wild]
    rest = trial.without(rows, trial.fit.request)
    if rest is None or not rest.dof:
        return None
    marked = np.isin(trial.rows, rows)

    def explains(new: Fit) -> bool:
        as_close = new.comparable_rss / new.dof <= rest.comparable_rss / rest.dof * np.exp(
            CLEARLY_BETTER / rest.dof
        )
        # A parameter spent on one point explains nothing.
        return bool(as_close and (new.leverage[marked].min() < SPENT or new.rank <= rest.rank))

    return better_model(trial, explains)


def _outlier(fit: Fit, positions: Rows) -> Note:
    rows = fit.rows[positions]
    if len(rows) == 1:
        side = "above" if fit.residuals[positions[0]] > 0 else "below"
        far, them, slips = f"Row {rows[0] + 1} lies much further {side}", "it", "a slip"
    else:
        few = len(rows) <= MOST_NAMED
        which = f"Rows {listed([str(row + 1) for row in rows])}" if few else f"{len(rows):,} rows"
        far, them, slips = f"{which} lie much further from", "them", "slips"
    weighted = "" if fit.problem.sigma is None else ", given the weights"
    text = f"{far} the curve than chance explains{weighted}. "
    if fit.loss.reweight:
        text += f"The fit resists {them}, but R² and the typical miss still count {them}."
    else:
        text += f"Check {them} for {slips}."
    return Note("outlier", text, tuple(rows.tolist()), cures.leave_out(rows))


def _decisive(fit: Fit) -> int | None:
    """High leverage alone is ordinary at the end of a flexible curve, so the point must also stand apart."""
    position, predictors = int(fit.leverage.argmax()), fit.problem.sample.predictors
    leverage = fit.leverage[position]
    if fit.dof < 2 or leverage < DECISIVE_LEVERAGE or not predictors:
        return None
    if fit.is_linear and leverage > 1 - residual_tests.ROUNDING:
        return position
    chance = residual_tests.remoteness(np.column_stack([x.values for x in predictors]), position)
    return None if chance > LEVEL else position


def _one_point(fit: Fit) -> Note | None:
    if (position := _decisive(fit)) is None:
        return None
    row, cure = int(fit.rows[position]), cures.without_point(fit, position)
    # Where x thins out steadily, the fit would only come to rest on the next point.
    rest = Trial(fit).without(cure.leave_out, cure.spec or fit.request)
    return Note(
        "one-point",
        f"The fit rests on row {row + 1}: it stands so far from the others that the curve follows it "
        "wherever it is. Check it, and add points near it if you can.",
        (row,),
        cure if rest and (cure.spec or _decisive(rest) is None) else None,
    )
