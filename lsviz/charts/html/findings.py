"""What the fit means and what is wrong with it, in sentences, with a button for each cure."""

import re

from markupsafe import Markup

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.notes.diagnostics import MOST_NOTES
from lsviz.analysis.notes.note import Note
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.sentences.meaning import meaning as what_it_says
from lsviz.analysis.sentences.phrases import at_rest, awaits_intervals
from lsviz.charts.html.drags import in_place_of, once_per_fit
from lsviz.charts.html.markup import button, join, tag
from lsviz.charts.stage import Stage
from lsviz.documents.commands.cells import LeaveOut
from lsviz.documents.commands.remodelling import Amend
from lsviz.documents.study import Study

_MOST_MARKED = 200


def problem(study: Study) -> Markup:
    """Why there is no fit."""
    if study.problem is None:
        return Markup()
    rows = frozenset(study.problem.rows)
    cure = None
    if 0 < len(rows) < study.use.sum():
        cure = button(
            "Leave out this row" if len(rows) == 1 else f"Leave out these {len(rows):,} rows", LeaveOut(rows)
        )
    return tag(
        "div",
        tag("p", str(study.problem)),
        cure,
        class_="lsviz-problem",
        data_rows=_marked(study.problem.rows),
    )


def _commented(stage: Stage) -> DiagnosedFit | None:
    return None if stage.view.layers.hide_notes else stage.fit


def notes(stage: Stage) -> Markup:
    fit = _commented(stage)
    return join(_note(stage.study, note) for note in (fit.notes[:MOST_NOTES] if fit else ()))


def _note(study: Study, note: Note) -> Markup:
    cure = None
    if note.cure:
        spec, rows = note.cure.spec, frozenset(note.cure.leave_out)
        change = Amend.between(study.spec, spec, study.document.spec) if spec else LeaveOut(rows)
        cure = button(note.cure.label, change)
    return tag(
        "div",
        tag("p", note.text),
        cure,
        class_="lsviz-note",
        data_code=note.code,
        data_rows=_marked(note.rows),
    )


def _marked(rows: tuple[int, ...]) -> str:
    return ",".join(map(str, rows[:_MOST_MARKED]))


def meaning(stage: Stage) -> Markup:
    words = in_words(stage)
    return tag("p", words) if words else Markup()


def in_words(stage: Stage) -> Markup:
    is_chosen = stage.presenting and stage.view.heading in ("sentence", "both")
    fit = stage.fit if is_chosen else _commented(stage)
    words = sentence(fit) if fit else ""
    if fit and awaits_intervals(fit) and (was := sentence(at_rest(fit))):
        return in_place_of(was, words)
    return join([words])


@once_per_fit
def sentence(fit: Fit) -> str:
    """What the fit means, with each number kept on one line with its sign and the word after it."""
    spaced = re.sub(r"(?<=\d) (?!\()", "\N{NO-BREAK SPACE}", what_it_says(fit) or "")
    return re.sub(r"−(?=\D)", "−\N{WORD JOINER}", spaced)
