"""Edits to the new columns, and what must follow for the rest of the document to keep making sense."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Literal

from msgspec.structs import replace

from lsviz.documents.commands.command import Edit
from lsviz.documents.commands.settings import with_field
from lsviz.documents.derived import definitions, sigma_name
from lsviz.documents.document import Document, changed
from lsviz.documents.shaping import MOST_FORMULAS
from lsviz.documents.study import Study, outline
from lsviz.errors import LsvizError
from lsviz.formulas.mistakes import FormulaError
from lsviz.formulas.parse import parse_definition, split_definition
from lsviz.formulas.printing import show
from lsviz.models.families import family_of
from lsviz.spec import Line, Spec, Uncertainty


class Define(Edit, frozen=True):
    """Add a new column, or change the one whose formula `was` that. Empty text removes it."""

    was: str = ""
    value: str = ""
    seen: tuple[int, int] = (0, 0)  # Its place and the number of formulas, in case it has just been changed.

    def apply(self, document: Document) -> Document:
        formulas, (place, among) = document.shaping.formulas, self.seen
        if self.was in formulas:
            place = formulas.index(self.was)
        elif not self.was and len(formulas) < MOST_FORMULAS:
            place = len(formulas)
        elif not place < among == len(formulas):
            return document
        return with_formula(outline(document), place, self.value)


class SetUncertainty(Edit, frozen=True):
    """One part of the uncertainty in the fit's y or x, or in a column that new columns are made from."""

    of: Literal["sigma", "sigma_x", "source"]
    column: str
    part: Literal["kind", "column", "amount"]
    likeliest: str = ""  # The column to take it from, until another is chosen.
    value: str = "none"

    def apply(self, document: Document) -> Document:
        rule = dict(document.shaping.sigmas).get(self.column)
        rule = getattr(document.spec.options, self.of, rule)
        if self.part == "kind":
            column = self.likeliest if self.value == "column" else ""
            rule = None if self.value == "none" else Uncertainty("counts", column)
        rule = rule and with_field(rule, self.part, self.value, document.table.style)
        if self.of == "source":
            return with_sigma(outline(document), self.column, rule)
        return changed(document, f"spec.options.{self.of}", rule)


def with_formula(study: Study, place: int, text: str) -> Document:
    """Add a formula after the last, or change the one at `place`. Empty text removes it."""
    document, spec = study.document, study.spec
    formulas, before = list(document.shaping.formulas), document.new_columns()
    known = (*document.own_names, *(split_definition(each)[0] for each in formulas[:place]))
    formulas[place : place + 1] = [_spelled_out(text.strip(), known, spec)] if text.strip() else []
    shaping = replace(document.shaping, formulas=tuple(formulas))
    try:
        after = definitions(shaping.formulas, document.own_names)
    except LsvizError as error:
        if text.strip():
            raise
        if before:
            raise LsvizError(
                f"Another formula uses “{before[place].name}”. Remove that one first."
            ) from error
        return replace(document, shaping=shaping)
    heirs = {}
    if place < len(before):
        # Whatever part the column played passes to its new name, or back to a column that it was made from.
        old = before[place]
        free = [after[place].name] if text.strip() else [s for s in old.sources if s not in (*spec.x, spec.y)]
        heirs = {old.name: free[0]} if free else {}
    return _remembering_sigmas(_settled(replace(document, shaping=shaping), spec, heirs), spec)


def _spelled_out(text: str, known: Sequence[str], spec: Spec) -> str:
    """x and y give way to their columns' names, since the new column may itself become x or y."""
    with suppress(FormulaError):
        parse_definition(text, known, allows_dates=True)
        return text
    aliases = {alias: name for alias, name in spec.aliases.items() if name in known}
    formula = parse_definition(text, known, aliases, allows_dates=True)[1]
    return f"{text[: split_definition(text)[1]]} {show(formula, 'text')}".strip()


def with_sigma(study: Study, source: str, rule: Uncertainty | None) -> Document:
    """Say how uncertain a measured column is. If y is made from it, the fit is weighted to match."""
    sigmas = dict(study.document.shaping.sigmas) | {source: rule}
    document = changed(study.document, "shaping.sigmas", tuple(pair for pair in sigmas.items() if pair[1]))
    if any(each.name == study.spec.y and source in each.sources for each in document.new_columns()):
        document = changed(document, "spec.options.sigma", sigma_of(document, study.spec.y))
    return _settled(document, study.spec, {})


def sigma_of(document: Document, name: str) -> Uncertainty | None:
    """What the shaping knows of a column's uncertainty."""
    sigmas = dict(document.shaping.sigmas)
    if any(each.name == name and sigmas.keys() & each.sources for each in document.new_columns()):
        return Uncertainty("column", sigma_name(name))
    return sigmas.get(name)


def carrying_sigmas(document: Document, old: Spec) -> Document:
    """After a change of x or y from T to T², or back, the fit takes the uncertainties that go with it."""
    document, spec = _remembering_sigmas(document, old), document.spec
    made = {each.name for each in document.new_columns()}
    if spec.y != old.y and made & {spec.y, old.y}:
        document = changed(document, "spec.options.sigma", sigma_of(document, spec.y))
    if spec.x != old.x and old.options.sigma_x and len(spec.x) == 1 and made & {*spec.x, *old.x}:
        document = changed(document, "spec.options.sigma_x", sigma_of(document, spec.x[0]))
    return document


def _remembering_sigmas(document: Document, spec: Spec) -> Document:
    """Keep the uncertainties of those x and y that the formulas start from, and of no other column."""
    known = dict(document.shaping.sigmas)
    for name, rule in zip((spec.y, *spec.x), (spec.options.sigma, spec.options.sigma_x), strict=False):
        if rule and (rule.kind != "column" or rule.column in document.table.columns):
            known[name] = rule
    sources = {source for each in document.new_columns() for source in each.sources}
    return changed(document, "shaping.sigmas", tuple(pair for pair in known.items() if pair[0] in sources))


def _settled(document: Document, old: Spec, heirs: Mapping[str, str]) -> Document:
    """Try the shaping, so that a bad one is refused, and let go of the columns that no longer exist."""
    shaping = document.shaping
    columns = shaping.widened(document.own_columns())
    spec, options = document.spec, document.spec.options
    if not {*old.x, old.y} <= columns.keys():
        x, y = (heirs.get(name, name) for name in old.x), heirs.get(old.y, old.y)
        typed = family_of(spec.model).with_named_columns
        spec = replace(spec, x=tuple(x), y=y)
        if typed:  # It would read the lost column's name as a parameter.
            spec = replace(spec, model=Line())
        if not {*spec.x, spec.y} <= columns.keys():
            raise LsvizError("The fit uses this column. Choose another x or y first.")
    if spec.group not in (None, *columns):
        spec = replace(spec, group=None, shared=())
    for option, name in zip(("sigma", "sigma_x"), (heirs.get(n, n) for n in (old.y, *old.x)), strict=False):
        rule = getattr(options, option)
        if rule and rule.kind == "column" and rule.column not in columns:
            options = replace(options, **{option: sigma_of(document, name)})
    filters = tuple(rule for rule in shaping.filters if rule.column in columns)
    runs = shaping.runs if shaping.runs and shaping.runs.column in columns else None
    shaping = replace(shaping, filters=filters, runs=runs)
    return replace(document, spec=replace(spec, options=options), shaping=shaping)
