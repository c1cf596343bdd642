"""What one fit reads: its columns, its rows, and those of its settings that apply. Nothing is solved."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn

from msgspec.structs import replace

from lsviz.analysis.fitting.peak_plans import with_peaks_chosen
from lsviz.analysis.fitting.problem import Problem, prepare, resolve
from lsviz.analysis.fitting.sample import Origins
from lsviz.arrays import Columns, Mask
from lsviz.documents.derived import sigma_name
from lsviz.documents.document import Document, changed
from lsviz.documents.edits import Edits
from lsviz.documents.holdout import second_file
from lsviz.documents.levels import levels
from lsviz.documents.runs.record import Runs
from lsviz.documents.shaping import Shaping
from lsviz.documents.study import Study, study
from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.parse import parse_definition, split_definition
from lsviz.spec import Spec, Uncertainty


@dataclass(frozen=True, eq=False)
class Usage:
    study: Study
    spec: Spec  # With only the columns that the model reads, and without the settings that rest.
    shaping: Shaping  # With only the new columns that it reads, and no filters or test file.
    names: frozenset[str]  # Of the table's columns and the new ones.
    results: frozenset[str]  # The names of its parameters and derived quantities.
    # The rows that pass the filters, whether or not they are deleted.
    passing: Mask
    passing_as_opened: Mask
    passing_in_test_file: Mask | None  # None without one that suits.

    @property
    def rows(self) -> Mask:
        """Of the table. Deleted and edited ones are among them, so that Restore original tells the truth."""
        size = self.passing_as_opened.size
        return self._of_plate(self.passing_as_opened | self.study.in_any_run[:size])

    @property
    def shown(self) -> Mask:
        return self._of_plate(self.study.in_any_run)

    def _of_plate(self, rows: Mask) -> Mask:
        """Blanks and samples are read whatever the filters say, and wells that are not marked never are."""
        if (plate := self.shaping.plate) is None:
            return rows
        return (rows & plate.holding(rows.size, "standard")) | plate.holding(rows.size, "blank", "sample")

    @property
    def is_filtered(self) -> bool:
        return any(rule.is_set for rule in self.study.document.shaping.filters)


def usage(document: Document) -> Usage:
    """LsvizError if a formula or a filter is at fault, since it cannot then be told what is meant."""
    shaping, table = document.shaping, document.table
    problems: list[Problem] = []

    def only_prepare(columns: Columns, spec: Spec, use: Mask, units: Any, **more: Any) -> NoReturn:
        problem = prepare(columns, spec, use, more.get("origins", Origins()), True, units)
        problems.append(problem if problems else with_peaks_chosen(problem))  # That is a search.
        raise LsvizError("Not fitted.")

    def passing(each: Document) -> Mask:
        return shaping.passing(shaping.widened(each.own_columns(), table.units), table.size)

    masks = passing(document), passing(replace(document, edits=Edits()))
    outlined, results = study(document, only_prepare), set()
    spec = resolve(outlined.columns, document.spec)
    has_settings = spec.constraints or spec.quantities or spec.shared
    for run in _other_runs(outlined) if has_settings else ():  # What rests in one run may apply in another.
        if not all(problem.resting for problem in problems):
            break
        study(changed(document, "shaping.runs.chosen", run), only_prepare)
    if outlined.problem and not problems and table.size and has_settings:
        raise outlined.problem  # Any of those may be left over from other columns or groups.
    if problems:
        applying = {
            part: tuple(dict.fromkeys(each for problem in problems for each in getattr(problem.spec, part)))
            for part in ("constraints", "quantities", "shared")
        }
        # The other options name nothing, and may apply again.
        options = replace(spec.options, sigma_x=problems[0].spec.options.sigma_x)
        spec = replace(problems[0].spec, model=spec.model, options=options, **applying)
    for problem in problems:
        results |= {*problem.groups.parameters, *problem.groups.names}
        results |= {each.quantity for each in problem.definitions}
    sigma, sigma_x = (rule and _plain(rule) for rule in (spec.options.sigma, spec.options.sigma_x))
    spec = replace(spec, options=replace(spec.options, sigma=sigma, sigma_x=sigma_x))
    drawn = spec if problems else outlined.spec  # With no fit, the chart may borrow other columns.
    names = {*spec.inputs, spec.y, *drawn.inputs, drawn.y, *(r.column for r in (sigma, sigma_x) if r)}
    names.update(filter(None, document.pool.columns) if document.pool else ())  # Students are asked for them.
    names.update([shaping.runs.column] if shaping.runs else ())
    names.update(document.plate.sources if document.plate else ())
    needed = replace(_with_sources(document, names), runs=_runs(outlined))
    tested = None
    with suppress(LsvizError):
        tested = second_file(outlined, shaping.test_table)[1] if shaping.test_table else None
    return Usage(
        outlined, spec, needed, frozenset(names & outlined.columns.keys()), frozenset(results), *masks, tested
    )


def _other_runs(outlined: Study) -> tuple[str, ...]:
    runs, rows = outlined.document.shaping.runs, outlined.other_runs
    return levels(outlined.columns[runs.column][rows]).names if runs and rows is not None else ()


def _runs(outlined: Study) -> Runs | None:
    """A fault may quote a file's cells, and the run that was chosen may since have been filtered out."""
    runs, faults = outlined.document.shaping.runs, outlined.document.shaping.run_faults
    if runs is None:
        return None
    named = levels(outlined.columns[runs.column]).names if runs.column in outlined.columns else ()
    unread = tuple((name, "Its file could not be read.") for name, _ in faults if name not in named)
    return Runs(runs.column, outlined.run, unread)


def _with_sources(document: Document, names: set[str]) -> Shaping:
    """The new columns among `names`, to which it adds all that they are made from."""
    shaping, own = document.shaping, document.own_names
    made = [split_definition(text)[0] for text in shaping.formulas]
    uncertain = {
        source
        for each in document.new_columns()
        if sigma_name(each.name) in names.difference(own)
        for source in each.sources
    }
    sigmas = tuple((name, _plain(rule)) for name, rule in shaping.sigmas if name in uncertain)
    names.update(rule.column for _, rule in sigmas)
    names.update([name for name in made if sigma_name(name) in names.difference(own)])
    for place in reversed(range(len(made))):
        if made[place] in names:
            _, formula = parse_definition(shaping.formulas[place], (*own, *made[:place]), allows_dates=True)
            names.update(algebra.columns(formula))
    formulas = tuple(text for name, text in zip(made, shaping.formulas, strict=True) if name in names)
    return Shaping(formulas, sigmas, hold_back=shaping.hold_back, plate=document.plate)


def _plain(rule: Uncertainty) -> Uncertainty:
    return rule if rule.kind == "column" else replace(rule, column="")
