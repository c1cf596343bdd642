"""One row for each run: its values and their errors, how well it fits, and whatever is amiss."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.fitting.date_scales import DateScale
from lsviz.analysis.results.statistics import about_mean, finite
from lsviz.analysis.runs.solving import Solved
from lsviz.errors import LsvizError
from lsviz.formulas.origins import far_origin
from lsviz.models import peaks
from lsviz.models.bases import distinct_names
from lsviz.models.curves import CURVES
from lsviz.solver.solution import whiten
from lsviz.spec import Curve, Peaks, Seasons

_PLAINLY_FITTED = 0.5  # In R².
_FLAT_LEVEL = 0.01

Pair = tuple[float | None, float | None]  # A value and its standard error.


class Form(NamedTuple):
    """What a run's own data chose, on which the meaning of its values depends."""

    words: str
    cure: str


@dataclass(frozen=True)
class Row:
    name: str
    note: str = ""
    values: Mapping[str, Pair] = field(default_factory=dict)  # Empty if it failed.
    n: int | None = None
    r_squared: float | None = None
    form: Form | None = None


def row_of(name: str, fit: Solved, notes: Sequence[str] | None = None) -> Row:
    """Without `notes`, it has those of the solver, which cost nothing."""
    if isinstance(fit, LsvizError):
        return Row(name, str(fit))
    said = [note.text for note in fit.solver_notes] if notes is None else [*notes]
    if not fit.outcome.solution.converged:
        return Row(name, " ".join(said))
    said += ["The curve is not clearly better than a flat line."] * (not said and _may_be_flat(fit))
    said += [f"The errors allow for {fit.allowance.words}."] if fit.allowance else []
    values = {each.name: (each.value, each.stderr) for each in fit.estimates}
    return Row(name, " ".join(said), values, fit.n, fit.r_squared, _form(fit))


def _form(fit: DiagnosedFit) -> Form | None:
    sample = fit.problem.sample
    match sample.settled.get(fit.spec.model, fit.spec.model):
        case Peaks() as model:
            return Form(peaks.title(model), "Set the number, shape and baseline")
        case Seasons(each, combine, trend, growth):
            grows = f" on a trend of a steady {growth}" * (combine == "multiplied" and trend == 1)
            return Form(f"{combine} seasons by {each}{grows}", "Choose one kind of seasons")
        case Curve(name) if CURVES[name].shifts:
            x = sample.predictors[0]
            origin = far_origin(np.array(x.ends))
            return Form(f"{x.name} counted from {origin:.15g}", "Subtract one origin in a new column")
    return None


def with_odd_forms_noted(rows: Sequence[Row]) -> list[Row]:
    """Their values stand in the same columns as the others', and mean something else."""
    forms = Counter(row.form for row in rows if row.form)

    def noted(row: Row) -> Row:
        if not row.form or row.form == (usual := forms.most_common(1)[0][0]):
            return row
        said = f"It has {row.form.words}, where others have {usual.words}. {usual.cure} to compare them."
        return replace(row, note=f"{said} {row.note}".strip())

    return list(map(noted, rows))


def clock_remarks(dates: Mapping[str, DateScale]) -> list[str]:
    return [f"{name} is in {scale.description}." for name, scale in dates.items()]


def _may_be_flat(fit: DiagnosedFit) -> bool:
    """A search finds some step or peak in the noise of a blank, with errors that look small."""
    anova = fit.anova if (fit.r_squared or 0) < _PLAINLY_FITTED else None
    return bool(anova and anova.p is not None and anova.p > _FLAT_LEVEL)


def group_rows(fit: DiagnosedFit) -> list[Row]:
    """The groups of one fit. What they share is in every row."""
    if not fit.outcome.solution.converged:
        return [row_of(group, fit) for group in fit.groups]
    problem, rows = fit.problem, []
    for group in fit.groups:
        members = problem.members(group)
        own = [each for each in fit.estimates if each.group in (group, None)]
        sigma = None if problem.sigma is None else problem.sigma[members]
        spread = about_mean(problem.target[members], sigma)
        misses = whiten(fit.outcome.solution.residuals[members], sigma)
        with np.errstate(all="ignore"):
            share = finite(float(1 - (misses @ misses) / (spread @ spread)))
        note = " ".join(
            f"{each.parameter} {words}."
            for each in own
            for names, words in ((fit.at_limit, "is at a limit"), (fit.undetermined, "is not determined"))
            if each.name in names
        )
        rows.append(Row(group, note, {e.parameter: (e.value, e.stderr) for e in own}, len(misses), share))
    return rows


@dataclass(frozen=True, eq=False)
class Summary:
    rows: Sequence[Row]
    title: str = "run"
    units: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def names(self) -> list[str]:
        """The parameters, and then the quantities."""
        return list(dict.fromkeys(name for row in self.rows for name in row.values))

    @property
    def failed(self) -> list[Row]:
        return [row for row in self.rows if not row.values]

    @property
    def header(self) -> list[str]:
        """A parameter that is called n keeps its name, and the count gets another."""
        pairs = [title for name in self.names for title in (name, f"{name} stderr")]
        *titles, first = distinct_names([*pairs, "n", "r_squared", "note", self.title])
        return [first, *titles]

    def cells(self, row: Row) -> list[str | float | None]:
        pairs = (cell for name in self.names for cell in row.values.get(name, (None, None)))
        return [row.name, *pairs, row.n, row.r_squared, row.note]
