"""Several y columns of a wide sheet, laid end to end as the groups of one."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from msgspec.structs import replace

from lsviz import limits
from lsviz.documents.commands.command import Edit
from lsviz.documents.document import Document, changed
from lsviz.documents.edits import Cell, Edits
from lsviz.documents.numbering import with_row_numbers
from lsviz.documents.runs.record import Runs
from lsviz.documents.shaping import Shaping
from lsviz.documents.study import Study, outline
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.formulas.parse import quote
from lsviz.spec import Formula, Line
from lsviz.wording import unused_name

_MANY_COLUMNS = 6


class Stack(Edit, frozen=True):
    aimed = True
    names: tuple[str, ...] = ()
    as_runs: bool = False  # More columns than there can be groups always are.

    def apply(self, document: Document) -> Document:
        now = outline(document)
        choices = stackable(now)
        return stacked(now, [name for name in self.names if name in choices], self.as_runs)


def stackable(study: Study) -> list[str]:
    """The table's own columns of numbers that no x depends on."""
    made_from = {each.name: each.sources for each in study.document.new_columns()}
    taken = {source for name in study.spec.x for source in made_from.get(name, (name,))}
    columns = study.document.table.columns
    return [name for name in columns if study.columns[name].dtype == float and name not in taken]


def like_runs(study: Study) -> list[str]:
    """Many numbered columns in one unit, such as a plate reader's wells, if y is one of them."""
    document, y = study.document, study.spec.y
    if document.shaping.runs or document.plate or len(study.spec.x) != 1:
        return []
    numbered = (name for name in stackable(study) if any(map(str.isdigit, name)))
    alike = [name for name in numbered if study.units.get(name) == study.units.get(y)]
    return alike if y in alike and _MANY_COLUMNS <= len(alike) <= limits.RUNS else []


def stacked(
    study: Study, names: Sequence[str], as_runs: bool = False, group: str = "series", y: str = "value"
) -> Document:
    """Pins go, because they name the old table's rows, and so does whatever names one of these columns."""
    if study.document.edits.measured:
        raise LsvizError("Keep the class's rows as a table first, under Teach. Then stack its columns.")
    document = _with_numbers_written(study.document)
    table = document.table
    _check_size(document, len(names))
    others = [name for name in table.columns if name not in names]
    taken = {*others, *(each.name for each in document.new_columns())}
    group, y = unused_name(group, {*taken, y}), unused_name(y, taken)
    shaping = _surviving(document, others)
    second = document.shaping.test_table
    if second and all(name in second.columns and second.columns[name].dtype == float for name in names):
        shaping = replace(shaping, test_table=_long(second, names, group, y))

    if as_runs := as_runs or len(names) > limits.GROUPS:
        if shaping.runs:
            raise LsvizError(
                f"These are runs already. Fit up to {limits.GROUPS} columns as groups within them."
            )
        shaping = replace(shaping, runs=Runs(group))

    spec = replace(document.spec, x=study.spec.x, y=y, group=None if as_runs else group, shared=())
    if isinstance(spec.model, Formula) and "=" in spec.model.text:
        left, _, right = (part.strip() for part in spec.model.text.partition("="))
        if left != "y" or left in others:
            is_plain = left in (study.spec.y, quote(study.spec.y))
            spec = replace(spec, model=Formula(f"{quote(y)} = {right}") if is_plain else Line())
    if (sigma := spec.options.sigma) and sigma.kind == "column":  # It belonged to one of the columns.
        spec = replace(spec, options=replace(spec.options, sigma=None))
    return Document(
        _long(table, names, group, y, "runs" if as_runs else "groups"),
        spec,
        _moved(document.edits, table.size, names, group, y),
        shaping,
        replace(document.view, y_label="", figure=replace(document.view.figure, labels=())),
        scenes=document.scenes,
        set_aside=document.set_aside,
    )


def _with_numbers_written(document: Document) -> Document:
    """The row's number becomes a column of the table, so that it starts again for each group."""
    numbering, size = document.spec.numbering, document.table.size
    if numbering is None:
        return document

    def written(table: Table) -> Table:
        columns = with_row_numbers(table.columns, numbering)
        return Table(table.name, columns, table.units, table.about, table.credit, table.style)

    added = enumerate(document.own_columns()[numbering.name][size:].tolist(), size)
    cells = (*document.edits.cells, *(Cell(row, numbering.name, value) for row, value in added))
    second = document.shaping.test_table
    document = changed(document, "shaping.test_table", second and written(second))
    document = changed(changed(document, "edits.cells", cells), "spec.numbering", None)
    return replace(document, table=written(document.table))


def _check_size(document: Document, copies: int) -> None:
    rows = copies * (document.table.size + document.edits.added)
    if not 2 <= copies <= limits.RUNS:
        raise LsvizError(f"Choose from 2 to {limits.RUNS} columns to fit.")
    if (
        rows > limits.ROWS
        or rows * (len(document.table.columns) - copies + 2) > limits.CELLS
        or copies * document.edits.added > limits.ADDED_ROWS
    ):
        raise LsvizError("So many columns would make too long a table. Choose fewer.")


def _long(table: Table, names: Sequence[str], group: str, y: str, kind: str = "groups") -> Table:
    kept = [name for name in table.columns if name not in (*names, group, y)]
    columns = {name: np.tile(table.columns[name], len(names)) for name in kept}
    columns[group] = np.repeat(np.array(names, dtype=object), table.size)
    columns[y] = np.concatenate([table.columns[name] for name in names])
    units = {name: unit for name, unit in table.units.items() if name in kept}
    unit, *different = {table.units.get(name, "") for name in names}
    if unit and not different:
        units[y] = unit
    about = table.about if table.credit else f"{len(names)} columns laid end to end"
    return Table(f"{table.name}, as {kind}", columns, units, about, table.credit, table.style)


def _moved(edits: Edits, size: int, names: Sequence[str], group: str, y: str) -> Edits:
    """Every copy of the measured rows comes first, and then every copy of the added ones."""

    def places(row: int) -> list[int]:
        first, step = (row, size) if row < size else (row + (len(names) - 1) * size, edits.added)
        return [first + copy * step for copy in range(len(names))]

    cells = []
    for cell in edits.cells:
        if cell.column in names:
            cells.append(Cell(places(cell.row)[names.index(cell.column)], y, cell.value, cell.entered))
        else:
            cells += [Cell(row, cell.column, cell.value, cell.entered) for row in places(cell.row)]
    for added in range(size, size + edits.added):
        cells += [Cell(row, group, name) for row, name in zip(places(added), names, strict=True)]
    deleted, left_out = (
        frozenset(chain.from_iterable(map(places, rows))) for rows in (edits.deleted, edits.left_out)
    )
    return Edits(tuple(cells), len(names) * edits.added, deleted, left_out)


def _surviving(document: Document, others: Sequence[str]) -> Shaping:
    shaping, known, formulas = document.shaping, list(others), []
    for text, each in zip(shaping.formulas, document.new_columns(), strict=False):
        if set(each.sources) <= set(others):
            formulas.append(text)
            known.append(each.name)
    return Shaping(
        tuple(formulas),
        tuple(
            (name, rule)
            for name, rule in shaping.sigmas
            if name in others and (rule.kind != "column" or rule.column in others)
        ),
        tuple(rule for rule in shaping.filters if rule.column in known),
        shaping.hold_back,
        runs=shaping.runs if shaping.runs and shaping.runs.column in known else None,
    )
